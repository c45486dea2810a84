// What surrounds the model, as light and as a background.
#include "stage/topics.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static bool read_background(const cli_option* option, const char* text) {
    sn_view* view = option->target;
    if (strcmp(text, "transparent") == 0 || strcmp(text, "sky") == 0) {
        view->background = text[0] == 't' ? SN_BACKGROUND_TRANSPARENT : SN_BACKGROUND_SKY;
        return true;
    }
    view->background = SN_BACKGROUND_COLOR;
    return cli_parse_color(text, &view->background_color);
}

// Six names with commas between them, or else one name.
static bool read_faces(const cli_option* option, const char* text) {
    stage_sky* sky = option->target;
    uint32_t count = 1;
    for (const char* at = text; *at; at++) {
        count += *at == ',';
    }
    count = count == STAGE_FACE_COUNT ? count : 1;
    for (uint32_t i = 0; i < count; i++, sky->face_count++) {
        stage_text face = {text, count > 1 ? strcspn(text, ",") : strlen(text)};
        if (face.length == 0) {
            return false;
        }
        sky->faces[sky->face_count % STAGE_FACE_COUNT] = face;
        text += face.length + 1;
    }
    return true;
}

static bool read_gradient(const cli_option* option, const char* text) {
    stage_sky* sky = option->target;
    for (size_t i = 0; i < SN_COUNT_OF(sky->colors); i++) {
        char field[16];
        size_t length = strcspn(text, ",");
        snprintf(field, sizeof field, "%.*s", (int)SN_MIN(length, sizeof field - 1), text);
        if (!cli_parse_linear_color(field, &sky->colors[i]) ||
            (text[length] == ',') != (i + 1 < SN_COUNT_OF(sky->colors))) {
            return false;
        }
        text += length + 1;
    }
    sky->has_colors = true;
    return true;
}

void stage_add_environment_options(stage* s, cli* line) {
    stage_sky* sky = &s->sky;
    sky->intensity = 1;

    line->topic = "Environment";
    cli_add_text(line, "environment", "FILE.hdr", &sky->panorama,
                 "An equirectangular .hdr or .exr light (default: a studio)");
    cli_add(line, (cli_option){"cubemap", 0, "PX,NX,PY,NY,PZ,NZ",
                               "Or a cube's faces: +X, -X, +Y, -Y, +Z, -Z. May be given a face at a time",
                               "six image files with commas between them", read_faces, sky, 0, 0});
    cli_add(line, (cli_option){"gradient", 0, "ZENITH,HORIZON,GROUND", "Or a sky of three colours",
                               "three colours, as in '#3a6fd8,#e8eef5,#5b5248'", read_gradient, sky, 0, 0});
    cli_add(line, (cli_option){"environment-rotation", 0, "DEGREES",
                               "Turn it counter-clockwise, as seen from above", "an angle in degrees",
                               cli_read_number, &sky->degrees, -1e9, 1e9});
    cli_add(line, (cli_option){"environment-intensity", 0, "FACTOR",
                               "Multiplies its light, and the sky (default: 1)", "a factor from 0 to 1000000",
                               cli_read_number, &sky->intensity, 0, 1e6});
    cli_add(line, (cli_option){"background", 0, "'#RRGGBB'|transparent|sky", "What is behind the model",
                               "'#RRGGBB' in quotes, transparent or sky", read_background, &s->view, 0, 0});
    cli_add(line, (cli_option){"sky-blur", 0, "AMOUNT", "Blurs that sky, from 0 to 1",
                               "an amount from 0 to 1", cli_read_number, &sky->blur, 0, 1});
}

exit_status stage_apply_environment(stage* s) {
    const stage_sky* sky = &s->sky;
    if ((sky->panorama != NULL) + (sky->face_count > 0) + sky->has_colors > 1) {
        return report_error(EXIT_USAGE, "give only one of --environment, --cubemap and --gradient");
    }
    if (sky->face_count > 0 && sky->face_count != STAGE_FACE_COUNT) {
        return report_error(EXIT_USAGE,
                            "--cubemap needs six files, for +X, -X, +Y, -Y, +Z and -Z in that order");
    }
    if (sky->blur > 0 && s->view.background != SN_BACKGROUND_SKY) {
        report_warning("--sky-blur has no effect without --background sky");
    }
    s->view.environment_rotation = (float)fmod(sky->degrees, 360) * SN_PI / 180;
    s->view.environment_intensity = (float)sky->intensity;
    s->view.sky_blur = (float)sky->blur;
    return EXIT_DONE;
}

// Leaves the panorama without pixels for the studio.
static sn_status make_panorama(const stage* s, sn_image* panorama, sn_diagnostic* error) {
    const stage_sky* sky = &s->sky;
    if (sky->has_colors) {
        return sn_image_paint_sky(s->context, sky->colors[0], sky->colors[1], sky->colors[2], panorama,
                                  error);
    }
    if (sky->face_count > 0) {
        char texts[STAGE_FACE_COUNT][SN_PATH_CAPACITY];
        const char* paths[STAGE_FACE_COUNT];
        for (int i = 0; i < STAGE_FACE_COUNT; i++) {
            paths[i] = stage_copy_text(sky->faces[i], texts[i]);
        }
        return sn_image_load_cube(s->context, paths, panorama, error);
    }
    return sky->panorama ? sn_image_load(s->context, sky->panorama, panorama, error) : SN_OK;
}

sn_status stage_load_environment(stage* s, sn_diagnostic* error) {
    sn_image panorama = {0};
    sn_status status = make_panorama(s, &panorama, error);
    if (status == SN_OK) {
        status = sn_renderer_set_environment(s->renderer, panorama.pixels ? &panorama : NULL, error);
        if (status != SN_OK) {
            sn_diagnostic_set_file(error, s->sky.panorama);
        }
    }
    sn_image_free(s->context, &panorama);
    return status;
}
