// The box over the picture: how far a load has come, or else the last message.
#include "viewer/viewer.h"

#include <math.h>
#include <stdio.h>

#define NOTICE_SECONDS 3.0

// Shorter loads are not worth a flicker.
#define PROGRESS_DELAY 0.15

void viewer_notify(viewer* v, bool is_error, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(v->panels.notice, sizeof v->panels.notice, format, arguments);
    va_end(arguments);
    v->panels.shows_notice = true;
    v->panels.notice_is_error = is_error;
    v->panels.notice_end = is_error ? INFINITY : sn_clock_get_seconds() + NOTICE_SECONDS;
    ui_refresh();
}

static void show_progress(const char* label, float progress) {
    static const struct {
        const char* name;
        float start, end; // on the bar
    } stages[] = {
        [SN_LOAD_READING] = {"Reading the file", 0, 0.1f},
        [SN_LOAD_MESHES] = {"Decoding meshes", 0.1f, 0.25f},
        [SN_LOAD_CLIPS] = {"Decoding clips", 0.25f, 0.3f},
        [SN_LOAD_IMAGES] = {"Decoding images", 0.3f, 0.5f},
        [SN_LOAD_FINISHING] = {"Checking", 0.5f, 0.6f},
        [STAGE_OF_MEASURING] = {"Measuring", 0.6f, 0.65f},
        [STAGE_OF_PREPARING] = {"Preparing for the GPU", 0.65f, 1},
        [STAGE_OF_FILTERING] = {"Filtering the light", 0.1f, 1},
    };
    float whole, fraction = modff(progress, &whole);
    int at = (int)whole;
    ui_text(UI_PLAIN, label);
    ui_progress(stages[at].start + fraction * (stages[at].end - stages[at].start), stages[at].name);
}

void show_notice(viewer* v) {
    panels* p = &v->panels;
    const loader* l = &v->loader;
    double now = sn_clock_get_seconds();
    float progress = atomic_load(&l->progress);
    bool is_loading = l->phase != LOAD_IDLE && now > l->started + PROGRESS_DELAY;
    if (is_loading != (p->shown_progress >= 0)) {
        ui_refresh();
    }
    p->shown_progress = is_loading ? progress : -1;
    p->shows_notice &= now < p->notice_end;
    float width = fminf(ui_em(p->notice_is_error && !is_loading ? 32 : 20), v->viewport.width - ui_em(1));
    ui_rect place = {v->viewport.x + floorf((v->viewport.width - width) / 2), v->viewport.y + ui_em(0.6f),
                     width, 0};
    if (!(is_loading || p->shows_notice) || !ui_begin_panel("Notice", place, UI_PANEL_FLOATING)) {
        return;
    }
    if (is_loading) {
        show_progress(l->label.text, progress);
    } else {
        ui_paragraph(p->notice_is_error ? UI_ERROR : UI_PLAIN, p->notice);
        if (p->notice_is_error && ui_button("Dismiss")) {
            p->shows_notice = false;
        }
    }
    ui_end_panel();
}
