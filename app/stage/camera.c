// The picture's size, and where it is seen from.
#include "stage/topics.h"

#include <math.h>
#include <string.h>

enum {
    LONGEST_SIDE = 32768
};

bool stage_parse_size(const char* text, sn_view* view) {
    double sides[2];
    if (!cli_parse_numbers(text, strchr(text, 'X') ? 'X' : 'x', sides, 2)) {
        return false;
    }
    for (int i = 0; i < 2; i++) {
        if (sides[i] < 1 || sides[i] > LONGEST_SIDE || sides[i] != floor(sides[i])) {
            return false;
        }
    }
    view->width = (uint32_t)sides[0];
    view->height = (uint32_t)sides[1];
    return true;
}

static bool read_size(const cli_option* option, const char* text) {
    return stage_parse_size(text, option->target);
}

static bool read_point(const cli_option* option, const char* text) {
    return cli_parse_point(text, option->target);
}

void stage_add_size_option(stage* s, cli* line) {
    cli_add(line, (cli_option){"size", 0, "WxH", "The picture's size in pixels",
                               "a size such as 1920x1080, at most 32768 a side", read_size, &s->view, 0, 0});
}

void stage_add_camera_options(stage* s, cli* line) {
    s->eye.x = s->target.x = NAN;
    s->fov_degrees = 35;
    s->camera_node.index = SN_NONE;

    line->topic = "Camera";
    const char* point = "three numbers, as in 0,1.5,4";
    stage_add_size_option(s, line);
    cli_add(line, (cli_option){"eye", 0, "X,Y,Z", "Where the camera is; +Y is up", point, read_point, &s->eye,
                               0, 0});
    cli_add(line, (cli_option){"target", 0, "X,Y,Z", "What the camera looks at", point, read_point,
                               &s->target, 0, 0});
    cli_add(line, (cli_option){"fov", 0, "DEGREES", "The vertical field of view",
                               "an angle from 0.01 to 179 degrees", cli_read_number, &s->fov_degrees,
                               STAGE_LEAST_FOV, STAGE_MOST_FOV});
    // A benchmark has cameras of its own.
    if (!cli_has_option(line, "camera")) {
        cli_add_text(line, "camera", "C", &s->camera_text,
                     "Look through one of the file's cameras: an index or a name");
    }
}

exit_status stage_apply_camera(stage* s) {
    s->view.fov_y = (float)s->fov_degrees * SN_PI / 180;
    return s->camera_text && !(isnan(s->eye.x) && isnan(s->target.x))
               ? report_error(EXIT_USAGE, "--camera says where to look from; leave out --eye and --target")
               : EXIT_DONE;
}

sn_status stage_follow_camera(stage* s, sn_diagnostic* error) {
    return s->camera_node.index == SN_NONE
               ? SN_OK
               : sn_scene_aim_view(s->model->scene, s->model->entity, s->camera_node, &s->view, error);
}

bool stage_aim_view(sn_view* view, sn_box box, sn_vec3 eye, sn_vec3 target) {
    sn_view_fit(view, box);
    if (!isnan(target.x)) {
        view->eye = sn_vec3_add(view->eye, sn_vec3_sub(target, view->target));
        view->target = target;
    }
    if (isnan(eye.x)) {
        return true;
    }
    view->eye = eye;
    return sn_vec3_length(sn_vec3_sub(eye, view->target)) != 0;
}

exit_status stage_aim(stage* s, sn_box box) {
    return stage_aim_view(&s->view, box, s->eye, s->target)
               ? EXIT_DONE
               : report_error(
                     EXIT_USAGE,
                     "--eye is the point that the camera looks at; move it, or give another --target");
}
