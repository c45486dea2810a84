// Which device draws, and how.
#include "stage/topics.h"

#include <math.h>

static bool read_sample_count(const cli_option* option, const char* text) {
    double count;
    int exponent;
    if (!cli_parse_numbers(text, ',', &count, 1) || count < 1 || count > 64 ||
        frexp(count, &exponent) != 0.5) {
        return false;
    }
    *(uint32_t*)option->target = (uint32_t)count;
    return true;
}

void stage_add_device_options(stage* s, cli* line) {
    s->lod_pixels = s->renderer_options.lod_pixels;

    line->topic = "Device";
    cli_add(line, (cli_option){"msaa", 0, "N", "Samples a pixel; 1 is off", "1, 2, 4, 8, 16, 32 or 64",
                               read_sample_count, &s->renderer_options.sample_count, 0, 0});
    cli_add_choice(line, "raster", "auto|hardware|compute", &s->raster, "The rasteriser (default: auto)");
    cli_add(line, (cli_option){"lod-error", 0, "PIXELS", "How far a crowd's levels of detail may be off",
                               "from 0 to 100 pixels", cli_read_number, &s->lod_pixels, 0, 100});
    cli_add_choice(line, "backend", "auto|vulkan|opengl", &s->backend,
                   "The graphics API (default: vulkan, else opengl)");
    cli_add_count(line, "device", &s->renderer_options.device, 0, 255,
                  "The GPU's number in 'sinew devices' (default: the fastest)");
    cli_add_flag(line, "validate", &s->renderer_options.validate,
                 "Turn on the driver's validation; errors fail the run");
}

exit_status stage_apply_device(stage* s) {
    s->renderer_options.backend = (sn_backend)s->backend;
    s->renderer_options.raster = (sn_raster)s->raster;
    s->renderer_options.lod_pixels = (float)s->lod_pixels;
    return EXIT_DONE;
}
