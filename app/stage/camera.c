// The picture's size, and where it is seen from.
#include "stage/topics.h"

#include <math.h>
#include <string.h>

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

void stage_add_camera_options(stage* s, cli* line) {
    s->eye.x = s->target.x = NAN;
    s->fov_degrees = 35;

    line->topic = "Camera";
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
}

void stage_apply_camera(stage* s) {
    s->view.fov_y = (float)s->fov_degrees * SN_PI / 180;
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
