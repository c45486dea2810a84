// A camera's axes, depth and frustum.
#include "frame/camera.h"

#include "base/memory.h"

#include <math.h>

bool sn_camera_aim(sn_frame_camera* camera, sn_vec3 direction, sn_vec3 up) {
    const sn_vec3 ups[] = {up, {0, 0, -1}, {0, 1, 0}};
    sn_mat4 matrix;
    for (size_t i = 0; i < SN_COUNT_OF(ups); i++) {
        if (sn_mat4_look_at((sn_vec3){0, 0, 0}, direction, ups[i], &matrix)) {
            const float* m = matrix.m;
            camera->right = (sn_vec3){m[0], m[4], m[8]};
            camera->up = (sn_vec3){m[1], m[5], m[9]};
            camera->forward = (sn_vec3){-m[2], -m[6], -m[10]};
            return true;
        }
    }
    return false;
}

sn_vec2 sn_camera_get_depth_terms(const sn_frame_camera* camera) {
    float span = camera->z_far - camera->z_near;
    if (sn_camera_is_orthographic(camera)) {
        return (sn_vec2){camera->z_far / span, -1 / span};
    }
    float share = camera->z_near / span;
    return (sn_vec2){camera->z_near * (1 + share), -share};
}

static void add_plane(sn_frustum* frustum, sn_vec3 normal, float least) {
    frustum->planes[frustum->plane_count].normal = normal;
    frustum->planes[frustum->plane_count++].least = least;
}

sn_frustum sn_camera_get_frustum(const sn_frame_camera* camera, sn_vec3 eye) {
    sn_frustum frustum = {.origin = sn_vec3_add(eye, camera->position)};
    sn_vec3 across = sn_vec3_scale(camera->forward, camera->slope.x);
    sn_vec3 along = sn_vec3_scale(camera->forward, camera->slope.y);
    add_plane(&frustum, sn_vec3_add(across, camera->right), -camera->half_size.x);
    add_plane(&frustum, sn_vec3_sub(across, camera->right), -camera->half_size.x);
    add_plane(&frustum, sn_vec3_add(along, camera->up), -camera->half_size.y);
    add_plane(&frustum, sn_vec3_sub(along, camera->up), -camera->half_size.y);
    add_plane(&frustum, camera->forward, camera->z_near);
    if (isfinite(camera->z_far)) {
        add_plane(&frustum, sn_vec3_scale(camera->forward, -1), -camera->z_far);
    }
    return frustum;
}
