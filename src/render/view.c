// What shaders are told of a camera.
#include "render/renderer.h"

#include <math.h>

// The twin of View in view.glsl.
typedef struct view_uniforms {
    sn_affine clip_rows;
    sn_vec3 top_left;
    float z_near;
    sn_vec3 step_across;
    float light_scale;
    sn_vec3 step_down;
    float exposure;
    uint32_t width, height;
    sn_vec2 depth_terms;
    sn_vec3 origin;
    uint32_t is_orthographic;
    _Alignas(16) sn_vec3 origin_across;
    float farthest;
    _Alignas(16) sn_vec3 origin_down;
    float sky_blur;
    sn_vec2 environment_turn;
} view_uniforms;

// A picture's plane: its top left corner, and what a pixel adds.
typedef struct pixel_grid {
    sn_vec3 top_left, across, down;
} pixel_grid;

static pixel_grid lay_out_pixels(const sn_frame_camera* camera, sn_vec3 center, sn_vec2 half_size) {
    sn_vec3 to_right_edge = sn_vec3_scale(camera->right, half_size.x);
    sn_vec3 to_top_edge = sn_vec3_scale(camera->up, half_size.y);
    return (pixel_grid){sn_vec3_add(center, sn_vec3_sub(to_top_edge, to_right_edge)),
                        sn_vec3_scale(to_right_edge, 2 / (float)camera->width),
                        sn_vec3_scale(to_top_edge, -2 / (float)camera->height)};
}

static sn_vec4 get_row(sn_vec3 axis, float unit, sn_vec3 origin) {
    return (sn_vec4){axis.x / unit, axis.y / unit, axis.z / unit, -sn_vec3_dot(axis, origin) / unit};
}

sn_affine sn_camera_get_rows(const sn_frame_camera* camera, sn_vec2 units) {
    return (sn_affine){{get_row(camera->right, units.x, camera->position),
                        get_row(camera->up, units.y, camera->position),
                        get_row(camera->forward, 1, camera->position)}};
}

void sn_renderer_upload_view(sn_renderer* renderer, const sn_frame* frame, const sn_frame_camera* camera) {
    const sn_view* view = &frame->view;
    bool is_orthographic = sn_camera_is_orthographic(camera);
    pixel_grid rays = lay_out_pixels(camera, camera->forward, camera->slope);
    pixel_grid origins = lay_out_pixels(camera, camera->position, camera->half_size);
    view_uniforms uniforms = {
        .clip_rows = sn_camera_get_rows(camera, is_orthographic ? camera->half_size : camera->slope),
        .top_left = rays.top_left,
        .step_across = rays.across,
        .step_down = rays.down,
        .origin = origins.top_left,
        .origin_across = origins.across,
        .origin_down = origins.down,
        .z_near = camera->z_near,
        .depth_terms = sn_camera_get_depth_terms(camera),
        .is_orthographic = is_orthographic,
        .light_scale = renderer->environment.light_scale * view->environment_intensity,
        .environment_turn = {cosf(view->environment_rotation), sinf(view->environment_rotation)},
        .farthest = frame->farthest,
        .sky_blur = view->sky_blur,
        .exposure = view->exposure,
        .width = camera->width,
        .height = camera->height,
    };
    sn_renderer_upload_buffer(renderer, SN_BUFFER_VIEW, &uniforms, sizeof uniforms);
}
