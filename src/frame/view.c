// From a view to a camera, and fitting a view to a box.
#include "frame/frame.h"

#include "base/diagnostic.h"

#include <math.h>

static bool aim_camera(sn_frame_camera* camera, sn_vec3 direction, const sn_view* view) {
    const sn_vec3 ups[] = {view->up, {0, 0, -1}, {0, 1, 0}};
    sn_mat4 matrix;
    for (size_t i = 0; i < SN_COUNT_OF(ups); i++) {
        if (sn_mat4_look_at((sn_vec3){0, 0, 0}, direction, ups[i], &matrix)) {
            const float* m = matrix.m;
            float slope = tanf(view->fov_y / 2);
            *camera = (sn_frame_camera){
                .right = {m[0], m[4], m[8]},
                .up = {m[1], m[5], m[9]},
                .forward = {-m[2], -m[6], -m[10]},
                .slope = {slope * (float)view->width / (float)view->height, slope},
            };
            return true;
        }
    }
    return false;
}

sn_status sn_frame_set_view(sn_frame* frame, const sn_view* view, sn_diagnostic* error) {
    sn_view chosen = SN_VIEW_INIT;
    sn_status status = sn_options_read(&chosen, view, "sn_view", error);
    if (status != SN_OK) {
        return status;
    }
    const char* fault = NULL;
    if (chosen.width == 0 || chosen.height == 0) {
        fault = "the view has no pixels";
    } else if (!(chosen.fov_y > 0 && chosen.fov_y < SN_PI)) {
        fault = "the field of view must lie between 0 and 180 degrees";
    } else if (!(chosen.exposure >= 0 && isfinite(chosen.exposure))) {
        fault = "the exposure must be a finite number, and not negative";
    } else if ((uint32_t)chosen.tonemap > SN_TONEMAP_NONE ||
               (uint32_t)chosen.background > SN_BACKGROUND_SKY) {
        fault = "the view's tone mapping or background is not a known one";
    } else if (!isfinite(sn_vec3_length(chosen.background_color))) {
        fault = "the background colour must be finite";
    } else if (!aim_camera(&frame->camera, sn_vec3_sub(chosen.target, chosen.eye), &chosen)) {
        fault = "the eye and the target must be finite, and not the same point";
    }
    if (fault) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "%s", fault);
    }
    frame->view = chosen;
    return SN_OK;
}

void sn_view_fit(sn_view* view, sn_box box) {
    const float yaw = 30 * SN_PI / 180, pitch = 15 * SN_PI / 180;
    const float margin = 1.06f;
    sn_vec3 back = {sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch)};
    sn_vec3 center = sn_box_is_empty(box) ? (sn_vec3){0, 0, 0} : sn_box_get_center(box);
    sn_vec3 half_size =
        sn_box_get_diagonal(box) > 0 ? sn_vec3_sub(box.max, center) : (sn_vec3){0.5f, 0.5f, 0.5f};

    sn_frame_camera camera;
    if (view->width == 0 || view->height == 0 || !aim_camera(&camera, sn_vec3_scale(back, -1), view)) {
        return;
    }
    // Far from the origin, a step smaller than this would leave the eye on the target.
    float distance = 1e-5f * sn_vec3_length(center);
    for (int i = 0; i < 8; i++) {
        sn_vec3 corner = {i & 1 ? half_size.x : -half_size.x, i & 2 ? half_size.y : -half_size.y,
                          i & 4 ? half_size.z : -half_size.z};
        float to_fit = fmaxf(fabsf(sn_vec3_dot(corner, camera.right)) / camera.slope.x,
                             fabsf(sn_vec3_dot(corner, camera.up)) / camera.slope.y);
        distance = fmaxf(distance, sn_vec3_dot(corner, back) + margin * to_fit);
    }
    view->target = center;
    view->eye = sn_vec3_add(center, sn_vec3_scale(back, distance));
}
