// The editor's own camera, which orbits and flies.
#include "editor/editor.h"

#include "viewer/orbit.h"

#include <math.h>

#define RADIANS_PER_COUNT 0.003f // of the mouse, in flight
#define MAX_PITCH (89 * SN_PI / 180)
#define LEAST_SIZE 2.0f // metres: what is framed around a point

static float get_axis(const sn_input* input, int more, int less) {
    return (float)input->down[more] - (float)input->down[less];
}

static void fly(viewport* v, const sn_input* input) {
    sn_view* camera = &v->camera;
    sn_vec3 sight = sn_vec3_sub(camera->target, camera->eye);
    float yaw = atan2f(sight.x, -sight.z) + RADIANS_PER_COUNT * input->motion.x;
    float pitch = atan2f(sight.y, hypotf(sight.x, sight.z)) - RADIANS_PER_COUNT * input->motion.y;
    pitch = fminf(fmaxf(pitch, -MAX_PITCH), MAX_PITCH);
    sn_vec3 ahead = {sinf(yaw) * cosf(pitch), sinf(pitch), -cosf(yaw) * cosf(pitch)};
    sn_vec3 right = {cosf(yaw), 0, sinf(yaw)};

    sn_vec3 way = sn_vec3_add(sn_vec3_scale(ahead, get_axis(input, 'W', 'S')),
                              sn_vec3_scale(right, get_axis(input, 'D', 'A')));
    way.y += get_axis(input, 'E', 'Q');
    v->fly_speed = fminf(fmaxf(v->fly_speed * powf(1.25f, input->scroll), 0.01f), 1000);
    float distance =
        v->fly_speed * (input->down[SN_KEY_SHIFT] ? 4.0f : 1.0f) * fminf((float)input->seconds, 0.25f);
    camera->eye = sn_vec3_add(camera->eye, sn_vec3_scale(way, distance));
    camera->target = sn_vec3_add(camera->eye, sn_vec3_scale(ahead, sn_vec3_length(sight)));
}

// The picture fills the window, so it is slid until the target is amid what the panels leave.
static void aim_own_view(viewport* v) {
    sn_view* view = &v->view;
    sn_vec2 center = viewport_get_center(v);
    float metres = view_get_span(&v->camera, v->camera.target) / (float)view->height;
    sn_vec3 slide = {((float)view->width / 2 - center.x) * metres,
                     (center.y - (float)view->height / 2) * metres, 0};
    slide = sn_quat_rotate(sn_quat_look_along(sn_vec3_sub(v->camera.target, v->camera.eye)), slide);
    view->eye = sn_vec3_add(v->camera.eye, slide);
    view->target = sn_vec3_add(v->camera.target, slide);
    view->up = v->camera.up;
    view->fov_y = v->camera.fov_y;
    view->projection = SN_PERSPECTIVE;
    view->z_near = view->z_far = 0;
    view->mask = SN_MASK_ALL;
    view->effect_count = 0;
}

void camera_update(editor* e, const sn_input* input, bool may_orbit) {
    viewport* v = &e->viewport;
    bool holds_right = input->down[SN_KEY_MOUSE_RIGHT], was_flying = v->is_flying;
    v->is_flying = holds_right && !v->uses_world_camera;
    if (holds_right) {
        ui_set_cursor(SN_CURSOR_CAPTURED);
    }
    if (v->is_flying && was_flying) {
        fly(v, input);
    } else if (may_orbit && !v->uses_world_camera && !v->is_flying && !was_flying) {
        orbit rule = {.nearest = 0.01f, .farthest = 1e5f, .pans = v->pans};
        orbit_update(&rule, &v->camera, input);
        v->pans = rule.pans;
    }
    v->camera.width = input->width;
    v->camera.height = input->height;
    v->view = v->camera;
    // This also gives the environment, and how the picture is developed.
    if (sn_world_aim_view(e->world, (sn_entity){0}, &v->view, &e->error) != SN_OK && v->uses_world_camera) {
        v->uses_world_camera = editor_check(e, e->error.code);
    }
    if (!v->uses_world_camera) {
        aim_own_view(v);
    }
}

void camera_frame(editor* e, sn_entity top) {
    sn_scene* scene = sn_world_get_scene(e->world);
    sn_world_refresh(e->world, true);
    sn_scene_update(scene, 0);
    sn_box box = SN_BOX_EMPTY;
    sn_entity first = top.generation ? top : sn_scene_get_first_child(scene, top);
    for (sn_entity at = first; at.generation; at = sn_scene_get_next(scene, at, top)) {
        box = sn_box_union(box, sn_scene_get_bounds(scene, at));
    }
    sn_vec3 center = {0, 0, 0};
    float size = 4 * LEAST_SIZE;
    if (!sn_box_is_empty(box)) {
        center = sn_box_get_center(box);
        size = fmaxf(sn_box_get_diagonal(box), 0.01f) * (top.generation ? 1.5f : 0.8f);
    } else if (top.generation) {
        center = sn_mat4_transform_point(sn_world_get_matrix(e->world, top), center);
        size = 2 * LEAST_SIZE;
    }
    sn_view* camera = &e->viewport.camera;
    sn_vec3 back = sn_vec3_sub(camera->eye, camera->target);
    sn_vec3_normalize(&back);
    camera->target = center;
    camera->eye = sn_vec3_add(center, sn_vec3_scale(back, 0.7f * size / tanf(camera->fov_y / 2)));
    e->viewport.uses_world_camera = false;
}
