// Starting a renderer from the command line's options.
#include "stage.h"

#include "base/system.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    BACKEND_VULKAN,
    BACKEND_OPENGL
};

static bool read_size(const cli_option* option, const char* text) {
    sn_view* view = option->target;
    double sides[2];
    if (!cli_parse_numbers(text, strchr(text, 'X') ? 'X' : 'x', sides, 2)) {
        return false;
    }
    for (int i = 0; i < 2; i++) {
        if (sides[i] < option->least || sides[i] > option->most || sides[i] != floor(sides[i])) {
            return false;
        }
    }
    view->width = (uint32_t)sides[0];
    view->height = (uint32_t)sides[1];
    return true;
}

static bool read_point(const cli_option* option, const char* text) {
    double xyz[3];
    if (!cli_parse_numbers(text, ',', xyz, 3)) {
        return false;
    }
    *(sn_vec3*)option->target = (sn_vec3){(float)xyz[0], (float)xyz[1], (float)xyz[2]};
    return true;
}

static bool read_background(const cli_option* option, const char* text) {
    sn_view* view = option->target;
    if (strcmp(text, "transparent") == 0 || strcmp(text, "sky") == 0) {
        view->background = text[0] == 't' ? SN_BACKGROUND_TRANSPARENT : SN_BACKGROUND_SKY;
        return true;
    }
    const char* digits = text + (text[0] == '#');
    if (strlen(digits) != 6 || strspn(digits, "0123456789abcdefABCDEF") != 6) {
        return false;
    }
    unsigned long rgb = strtoul(digits, NULL, 16);
    view->background = SN_BACKGROUND_COLOR;
    view->background_color =
        (sn_vec3){(float)(rgb >> 16) / 255, (float)(rgb >> 8 & 255) / 255, (float)(rgb & 255) / 255};
    return true;
}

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

static bool read_png_path(const cli_option* option, const char* text) {
    const char* dot = strrchr(text, '.');
    bool has_extension = dot && !strchr(dot, '/');
    return cli_read_text(option, text) && (!has_extension || strcasecmp(dot, ".png") == 0);
}

void stage_add_options(stage* s, cli* line) {
    s->view = (sn_view)SN_VIEW_INIT;
    s->renderer_options = (sn_renderer_options)SN_RENDERER_OPTIONS_INIT;
    s->eye.x = s->target.x = NAN;
    s->fov_degrees = 35;
    s->exposure = 1;
    s->lod_pixels = s->renderer_options.lod_pixels;

    const char* point = "three numbers, as in 0,1.5,4";
    cli_add(line,
            (cli_option){"size", 0, "WxH", "The picture's size in pixels",
                         "a size such as 1920x1080, at most 32768 a side", read_size, &s->view, 1, 32768});
    cli_add(line, (cli_option){"eye", 0, "X,Y,Z", "Where the camera is; +Y is up", point, read_point, &s->eye,
                               0, 0});
    cli_add(line, (cli_option){"target", 0, "X,Y,Z", "What the camera looks at", point, read_point,
                               &s->target, 0, 0});
    cli_add(line,
            (cli_option){"fov", 0, "DEGREES", "The vertical field of view",
                         "an angle from 0.01 to 179 degrees", cli_read_number, &s->fov_degrees, 0.01, 179});
    cli_add_text(line, "environment", "FILE.hdr", &s->environment,
                 "An equirectangular light (default: a studio)");
    cli_add(line, (cli_option){"background", 0, "'#RRGGBB'|transparent|sky", "What is behind the model",
                               "'#RRGGBB' in quotes, transparent or sky", read_background, &s->view, 0, 0});
    cli_add(line, (cli_option){"exposure", 0, "FACTOR", "Multiplies the light (default: 1)",
                               "a factor from 0 to 1000000", cli_read_number, &s->exposure, 0, 1e6});
    cli_add_choice(line, "tonemap", "neutral|aces|agx|none", &s->tonemap, "Tone mapping (default: neutral)");
    cli_add(line, (cli_option){"msaa", 0, "N", "Samples a pixel; 1 is off", "1, 2, 4, 8, 16, 32 or 64",
                               read_sample_count, &s->renderer_options.sample_count, 0, 0});
    cli_add_flag(line, "no-shadows", &s->no_shadows, "Cast no shadows; this version casts none");
    cli_add_choice(line, "raster", "auto|hardware|compute", &s->raster, "The rasteriser (default: auto)");
    cli_add(line, (cli_option){"lod-error", 0, "PIXELS", "How far a crowd's levels of detail may be off",
                               "from 0 to 100 pixels", cli_read_number, &s->lod_pixels, 0, 100});
    cli_add_choice(line, "backend", "vulkan|opengl", &s->backend,
                   "The graphics API; this version has vulkan");
    cli_add_count(line, "device", &s->renderer_options.device, 0, 255,
                  "The GPU's number (default: the fastest)");
    cli_add_flag(line, "validate", &s->renderer_options.validate,
                 "Turn on the driver's validation; errors fail the run");
}

void stage_add_output_option(stage* s, cli* line, const char* help) {
    cli_add(line, (cli_option){"output", 'o', "OUT.png", help, "a file name that ends in .png", read_png_path,
                               &s->output, 0, 0});
}

typedef struct renderer_start {
    stage* stage;
    sn_status status;
    sn_diagnostic error;
} renderer_start;

static void start_renderer(void* data) {
    renderer_start* start = data;
    stage* s = start->stage;
    sn_image panorama = {0};
    sn_status status =
        s->environment ? sn_image_load(s->context, s->environment, &panorama, &start->error) : SN_OK;
    if (status == SN_OK) {
        status = sn_renderer_create(s->context, &s->renderer_options, &s->renderer, &start->error);
    }
    if (status == SN_OK) {
        status = sn_renderer_set_environment(s->renderer, s->environment ? &panorama : NULL, &start->error);
        if (status != SN_OK) {
            sn_diagnostic_set_file(&start->error, s->environment);
        }
    }
    if (status == SN_OK) {
        status = sn_frame_create(s->context, &s->frame, &start->error);
    }
    sn_image_free(s->context, &panorama);
    start->status = status;
}

exit_status stage_open(stage* s, subject* model, const char* file) {
    if (s->backend == BACKEND_OPENGL) {
        return report_error(EXIT_FAULT, "this version has no OpenGL backend; use --backend vulkan");
    }
    exit_status status = subject_start(model);
    if (status != EXIT_DONE) {
        return status;
    }
    s->context = model->context;
    s->view.fov_y = (float)s->fov_degrees * SN_PI / 180;
    s->view.exposure = (float)s->exposure;
    s->renderer_options.raster = (sn_raster)s->raster;
    s->renderer_options.lod_pixels = (float)s->lod_pixels;
    s->view.tonemap = (sn_tonemap)s->tonemap;

    // A window may be asked about only from the main thread.
    renderer_start start = {.stage = s};
    sn_thread thread = {0};
    if (s->renderer_options.surface) {
        start_renderer(&start);
    } else {
        sn_thread_start(&thread, start_renderer, &start);
    }
    status = subject_load(model, file);
    sn_thread_join(&thread);
    return status == EXIT_DONE ? report_status(start.status, &start.error) : status;
}

exit_status stage_aim(stage* s, sn_box box) {
    sn_view_fit(&s->view, box);
    if (!isnan(s->target.x)) {
        s->view.eye = sn_vec3_add(s->view.eye, sn_vec3_sub(s->target, s->view.target));
        s->view.target = s->target;
    }
    if (!isnan(s->eye.x)) {
        s->view.eye = s->eye;
        if (sn_vec3_length(sn_vec3_sub(s->eye, s->view.target)) == 0) {
            return report_error(
                EXIT_USAGE, "--eye is the point that the camera looks at; move it, or give another --target");
        }
    }
    return EXIT_DONE;
}

sn_status stage_draw(stage* s, sn_scene* scene, sn_diagnostic* error) {
    sn_status status = sn_scene_extract(scene, &s->view, s->frame, error);
    return status == SN_OK ? sn_renderer_draw(s->renderer, s->frame, error) : status;
}

sn_status stage_save(stage* s, sn_diagnostic* error) {
    return sn_renderer_save_png(s->renderer, s->output, error);
}

void stage_close(stage* s) {
    sn_frame_destroy(s->frame);
    sn_renderer_destroy(s->renderer);
}
