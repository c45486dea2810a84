// Where a frame's time goes.
#include "viewer/viewer.h"

// A time may be NULL, for none.
static void show_row(const char* label, const double* cpu_ms, const double* gpu_ms) {
    ui_next_cell();
    ui_text(UI_PLAIN, label);
    const double* times[] = {cpu_ms, gpu_ms};
    for (size_t i = 0; i < SN_COUNT_OF(times); i++) {
        ui_next_cell();
        if (times[i]) {
            ui_textf(*times[i] > 0 ? UI_PLAIN : UI_DIM, "%.2f", *times[i]);
        }
    }
}

void show_times(viewer* v) {
    static const char* const passes[SN_PASS_COUNT] = {"   Upload",  "   Pose",    "   List",   "   Raster",
                                                      "   Shade",   "   Forward", "   Output", "   Lights",
                                                      "   Shadows", "   Effects", "   Overlay"};
    static const char* const headings[] = {"Last frame", "CPU ms ", "GPU ms "};
    const sn_renderer_stats* stats = sn_renderer_get_stats(v->stage.renderer);
    ui_paragraph(UI_DIM, stats->device);
    ui_fact("Backend", "%s", stats->backend);
    ui_fact("Rasteriser", "%s", stats->raster == SN_RASTER_COMPUTE ? "compute" : "hardware");
    ui_fact("Samples", "%u", stats->sample_count);
    if (ui_begin_table("Passes", 3, headings)) {
        show_row("Panels", &v->panels_ms, NULL);
        show_row("Animate", &v->animate_ms, NULL);
        show_row("Extract", &v->extract_ms, NULL);
        show_row("Draw and wait", &v->draw_ms, &stats->gpu_ms);
        for (int pass = 0; pass < SN_PASS_COUNT; pass++) {
            show_row(passes[pass], &stats->pass_cpu_ms[pass], &stats->pass_ms[pass]);
        }
        ui_end_table();
    }
}
