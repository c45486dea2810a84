// From a view to a camera, and fitting a view to a box.
#include "frame/frame.h"

#include "base/diagnostic.h"

#include <math.h>

// The near plane's distance, as a share of the farthest thing in view. Reversed float depth is equally fine
// at every distance, so it can be this close.
#define NEAR_SHARE 1e-6f

static bool aim_camera(sn_frame_camera* camera, sn_vec3 direction, const sn_view* view) {
    *camera = (sn_frame_camera){.z_near = view->z_near,
                                .z_far = view->z_far > 0 ? view->z_far : INFINITY,
                                .width = view->width,
                                .height = view->height};
    bool is_orthographic = view->projection == SN_ORTHOGRAPHIC;
    float half_height = is_orthographic ? view->half_height : tanf(view->fov_y / 2);
    *(is_orthographic ? &camera->half_size : &camera->slope) =
        (sn_vec2){half_height * (float)view->width / (float)view->height, half_height};
    return sn_camera_aim(camera, direction, view->up);
}

static const char* find_lens_fault(const sn_view* view) {
    if ((uint32_t)view->projection > SN_ORTHOGRAPHIC) {
        return "the view's projection is not a known one";
    }
    if (view->projection == SN_PERSPECTIVE && !(view->fov_y > 0 && view->fov_y < SN_PI)) {
        return "the field of view must lie between 0 and pi radians, which is 180 degrees";
    }
    if (view->projection == SN_ORTHOGRAPHIC && !(view->half_height > 0 && isfinite(view->half_height))) {
        return "an orthographic view's half height must be finite, and above 0";
    }
    if (!(view->z_near >= 0 && isfinite(view->z_near) && (view->z_far == 0 || view->z_far > view->z_near))) {
        return "the near plane must not be behind the eye, and the far plane must be 0 or beyond it";
    }
    return NULL;
}

sn_status sn_view_read(const sn_view* view, sn_view* chosen, sn_frame_camera* camera, sn_diagnostic* error) {
    *chosen = (sn_view)SN_VIEW_INIT;
    sn_status status = sn_options_read(chosen, view, "sn_view", error);
    if (status != SN_OK) {
        return status;
    }
    const char* fault =
        chosen->width == 0 || chosen->height == 0 ? "the view has no pixels" : find_lens_fault(chosen);
    if (!fault && !aim_camera(camera, sn_vec3_sub(chosen->target, chosen->eye), chosen)) {
        fault = "the eye and the target must be finite, and not the same point";
    }
    return fault ? SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "%s", fault) : SN_OK;
}

sn_status sn_frame_set_view(sn_frame* frame, const sn_view* view, sn_diagnostic* error) {
    sn_view chosen;
    sn_status status = sn_view_read(view, &chosen, &frame->camera, error);
    if (status != SN_OK) {
        return status;
    }
    const char* fault = NULL;
    if (!(chosen.exposure >= 0 && isfinite(chosen.exposure))) {
        fault = "the exposure must be a finite number, and not negative";
    } else if ((uint32_t)chosen.tonemap > SN_TONEMAP_NONE ||
               (uint32_t)chosen.background > SN_BACKGROUND_SKY) {
        fault = "the view's tone mapping or background is not a known one";
    } else if (!isfinite(sn_vec3_length(chosen.background_color))) {
        fault = "the background colour must be finite";
    }
    if (fault) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "%s", fault);
    }
    status = sn_frame_set_look(frame, &chosen, error);
    if (status == SN_OK) {
        frame->view = chosen;
    }
    return status;
}

void sn_frame_fit_depth(sn_frame* frame, float farthest) {
    sn_frame_camera* camera = &frame->camera;
    frame->farthest = farthest;
    bool is_known = farthest > camera->z_near && isfinite(farthest);
    if (sn_camera_is_orthographic(camera)) {
        camera->z_far = fminf(camera->z_far, is_known ? 1.125f * farthest : 2 * camera->z_near + 1);
        return;
    }
    if (camera->z_near == 0) {
        camera->z_near = NEAR_SHARE * fminf(is_known ? farthest : 1 / NEAR_SHARE, camera->z_far);
    }
    // A far plane that cuts nothing off would only cost precision.
    camera->z_far = farthest < camera->z_far ? INFINITY : camera->z_far;
}

sn_status sn_view_set_camera(sn_view* view, const sn_camera* camera, const sn_mat4* world,
                             sn_diagnostic* error) {
    const float* m = world->m;
    sn_vec3 eye = {m[12], m[13], m[14]}, forward = {-m[8], -m[9], -m[10]};
    if (view->width == 0 || view->height == 0 || !sn_vec3_normalize(&forward) ||
        !isfinite(sn_vec3_length(eye))) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "the view has no pixels, or the camera's matrix gives it no place or direction");
    }
    float aspect = (float)view->width / (float)view->height;
    sn_view aimed = SN_VIEW_INIT;
    aimed.projection = camera->projection;
    aimed.fov_y = camera->aspect > aspect ? 2 * atanf(tanf(camera->fov_y / 2) * camera->aspect / aspect)
                                          : camera->fov_y;
    aimed.half_height = fmaxf(fabsf(camera->half_size.y), fabsf(camera->half_size.x) / aspect);
    aimed.z_near = camera->z_near;
    aimed.z_far = camera->z_far;
    if (find_lens_fault(&aimed)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "%s", find_lens_fault(&aimed));
    }
    view->projection = aimed.projection;
    view->fov_y = aimed.projection == SN_PERSPECTIVE ? aimed.fov_y : view->fov_y;
    view->half_height = aimed.projection == SN_ORTHOGRAPHIC ? aimed.half_height : view->half_height;
    view->z_near = aimed.z_near;
    view->z_far = aimed.z_far;
    view->eye = eye;
    view->up = (sn_vec3){m[4], m[5], m[6]};
    // Far enough ahead that rounding does not turn the view.
    float ahead = sn_vec3_length(eye) > 0 ? sn_vec3_length(eye) : 1;
    view->target = sn_vec3_add(eye, sn_vec3_scale(forward, ahead));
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
    float distance = 1e-5f * sn_vec3_length(center), half_height = 0;
    float aspect = (float)view->width / (float)view->height;
    bool is_orthographic = view->projection == SN_ORTHOGRAPHIC;
    for (int i = 0; i < 8; i++) {
        sn_vec3 corner = {i & 1 ? half_size.x : -half_size.x, i & 2 ? half_size.y : -half_size.y,
                          i & 4 ? half_size.z : -half_size.z};
        float height = margin * fmaxf(fabsf(sn_vec3_dot(corner, camera.right)) / aspect,
                                      fabsf(sn_vec3_dot(corner, camera.up)));
        float room = is_orthographic ? 2 * sn_vec3_length(half_size) : height / camera.slope.y;
        half_height = fmaxf(half_height, height);
        distance = fmaxf(distance, sn_vec3_dot(corner, back) + room);
    }
    view->half_height = is_orthographic ? half_height : view->half_height;
    view->target = center;
    view->eye = sn_vec3_add(center, sn_vec3_scale(back, distance));
}
