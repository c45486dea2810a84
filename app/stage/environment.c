// What surrounds the model, as light and as a background.
#include "stage/topics.h"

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

void stage_add_environment_options(stage* s, cli* line) {
    line->topic = "Environment";
    cli_add_text(line, "environment", "FILE.hdr", &s->environment,
                 "An equirectangular light (default: a studio)");
    cli_add(line, (cli_option){"background", 0, "'#RRGGBB'|transparent|sky", "What is behind the model",
                               "'#RRGGBB' in quotes, transparent or sky", read_background, &s->view, 0, 0});
}

sn_status stage_load_environment(stage* s, sn_diagnostic* error) {
    sn_image panorama = {0};
    sn_status status = s->environment ? sn_image_load(s->context, s->environment, &panorama, error) : SN_OK;
    if (status == SN_OK) {
        status = sn_renderer_set_environment(s->renderer, s->environment ? &panorama : NULL, error);
        if (status != SN_OK) {
            sn_diagnostic_set_file(error, s->environment);
        }
    }
    sn_image_free(s->context, &panorama);
    return status;
}
