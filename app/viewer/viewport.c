// The picture between the panels: its camera, clicks in it, and the lines over it.
#include "viewer/viewer.h"

#include <sinew/pick.h>

#include <math.h>

void viewport_fit(viewer* v) {
    v->stage.camera_node.index = SN_NONE;
    sn_view_fit(&v->camera, v->bounds);
    float size =
        fmaxf(sn_box_get_diagonal(v->bounds), sn_vec3_length(sn_vec3_sub(v->camera.eye, v->camera.target)));
    // However wide a crowd is, its members are one unit long.
    v->orbit.nearest = v->crowd.count > 0 ? 0.01f : size / 1000;
    v->orbit.farthest = size * 1000;
}

// The scene is drawn over the whole window, so the camera slides until its target is in the middle of
// `place`.
void viewport_aim(viewer* v, ui_rect place) {
    sn_view* view = &v->stage.view;
    sn_vec3 ahead = sn_vec3_sub(v->camera.target, v->camera.eye);
    float tangent = tanf(v->camera.fov_y / 2), pixel = 2 * tangent * sn_vec3_length(ahead) / place.height;
    sn_vec3 right = sn_vec3_cross(ahead, (sn_vec3){0, 1, 0}), up = sn_vec3_cross(right, ahead);
    sn_vec3_normalize(&right);
    sn_vec3_normalize(&up);
    float x = place.x + (place.width - (float)view->width) / 2,
          y = place.y + (place.height - (float)view->height) / 2;
    sn_vec3 slide = sn_vec3_add(sn_vec3_scale(right, -x * pixel), sn_vec3_scale(up, y * pixel));
    view->eye = sn_vec3_add(v->camera.eye, slide);
    view->target = sn_vec3_add(v->camera.target, slide);
    view->up = v->camera.up;
    view->fov_y = 2 * atanf(tangent * (float)view->height / place.height);
    view->projection = SN_PERSPECTIVE;
    view->z_near = view->z_far = 0;
    bool is_joint = v->selected_node != SN_NONE && v->shown->places[v->selected_node].is_joint;
    view->debug_joint.index = is_joint ? v->selected_node : SN_NONE;
}

static sn_vec3 get_origin(const sn_mat4* matrix) {
    return sn_mat4_transform_point(matrix, (sn_vec3){0, 0, 0});
}

// The drawn joint nearest to the cursor, within half a line of text.
static uint32_t pick_joint(const viewer* v, sn_vec2 cursor) {
    const subject* s = &v->shown->model;
    const sn_mat4* matrices = sn_scene_get_node_matrices(s->scene, s->entity);
    const sn_model_scene* scene = sn_model_get_scene(s->model, s->model_scene);
    sn_ray ray = sn_view_get_ray(&v->stage.view, cursor.x, cursor.y);
    sn_ray edge = sn_view_get_ray(&v->stage.view, cursor.x + ui_em(0.5f), cursor.y);
    uint32_t found = SN_NONE;
    float nearest = 1;
    for (uint32_t i = 0; matrices && i < scene->node_count; i++) {
        uint32_t node = scene->nodes[i].index;
        sn_vec3 joint = get_origin(&matrices[node]);
        float along = sn_vec3_dot(sn_vec3_sub(joint, ray.origin), ray.direction) /
                      sn_vec3_dot(ray.direction, ray.direction);
        sn_vec3 foot = sn_vec3_add(ray.origin, sn_vec3_scale(ray.direction, along));
        sn_vec3 rim = sn_vec3_add(edge.origin, sn_vec3_scale(edge.direction, along));
        float share = sn_vec3_length(sn_vec3_sub(joint, foot)) / sn_vec3_length(sn_vec3_sub(rim, foot));
        if ((v->shown->places[node].is_joint || v->shown->joint_count == 0) && along > 0 && share < nearest) {
            nearest = share;
            found = node;
        }
    }
    return found;
}

static void pick(viewer* v, sn_vec2 cursor) {
    const subject* s = &v->shown->model;
    uint32_t node = v->stage.look.shows_skeleton ? pick_joint(v, cursor) : SN_NONE, material = SN_NONE;
    sn_ray ray = sn_view_get_ray(&v->stage.view, cursor.x, cursor.y);
    sn_scene_hit found;
    if (node == SN_NONE && sn_scene_cast_ray_at(s->scene, &ray, s->entity, &found)) {
        node = v->stage.view.debug == SN_DEBUG_WEIGHTS ? found.hit.joint.index : found.hit.node.index;
        material =
            sn_primitive_get_material(sn_model_get_primitive(s->model, found.hit.primitive), s->variant)
                .index;
    }
    viewer_select(v, node, material);
    v->panels.nodes.reveals_choice = v->panels.wants_inspector = node != SN_NONE;
}

void viewport_obey(viewer* v, const sn_input* input) {
    v->dragged = input->pressed[SN_KEY_MOUSE_LEFT] ? 0 : v->dragged + hypotf(input->drag.x, input->drag.y);
    if (input->released[SN_KEY_MOUSE_LEFT] && v->dragged < ui_em(0.3f)) {
        pick(v, input->cursor);
    }
    sn_input local = *input;
    local.height = v->camera.height;
    if (v->stage.camera_node.index == SN_NONE) {
        orbit_update(&v->orbit, &v->camera, &local);
    }
}

static sn_box bound_node(const subject* s, const sn_node* node, sn_node_id id, const sn_mat4* world) {
    const sn_mesh* mesh = sn_model_get_mesh(s->model, node->mesh);
    const float* weights = sn_pose_get_weights(sn_scene_get_pose(s->scene, s->entity), id);
    const sn_mat4* palette =
        node->skin.index != SN_NONE ? sn_scene_get_palette(s->scene, s->entity, node->skin) : NULL;
    sn_box box = SN_BOX_EMPTY;
    for (uint32_t i = 0; mesh && i < mesh->primitive_count; i++) {
        bool skinned = palette && sn_model_get_primitive(s->model, mesh->primitives[i])->influence_count > 0;
        box = sn_box_union(box, sn_model_bound_primitive(s->model, mesh->primitives[i],
                                                         skinned ? palette : world, skinned, weights));
    }
    return box;
}

// The node's axes, and a box around its mesh.
static sn_status outline_selection(viewer* v, sn_diagnostic* error) {
    static const sn_vec4 colors[] = {{1, 0.3f, 0.3f, 1}, {0.4f, 0.9f, 0.3f, 1}, {0.35f, 0.55f, 1, 1}};
    const subject* s = &v->shown->model;
    sn_node_id id = {v->selected_node};
    const sn_node* node = sn_model_get_node(s->model, id);
    const sn_mat4* matrices = v->crowd.count == 0 ? sn_scene_get_node_matrices(s->scene, s->entity) : NULL;
    if (!node || !matrices || !v->shown->places[id.index].is_in_scene) {
        return SN_OK;
    }
    const sn_mat4* world = &matrices[id.index];
    sn_line_style style = SN_LINE_STYLE_INIT;
    style.color = (sn_vec4){1, 0.6f, 0.15f, 1};
    sn_status status = sn_frame_add_box(v->stage.frame, bound_node(s, node, id, world), &style, error);
    sn_vec3 origin = get_origin(world);
    float length = 0.04f * sn_vec3_length(sn_vec3_sub(origin, v->stage.view.eye));
    style.on_top = true;
    style.width = ui_em(0.17f);
    for (int i = 0; i < 3 && status == SN_OK; i++) {
        sn_vec3 axis = sn_mat4_transform_direction(world, (sn_vec3){i == 0, i == 1, i == 2});
        sn_vec3_normalize(&axis);
        style.color = colors[i];
        status = sn_frame_add_lines(v->stage.frame,
                                    (sn_vec3[]){origin, sn_vec3_add(origin, sn_vec3_scale(axis, length))}, 1,
                                    &style, error);
    }
    return status;
}

sn_status viewport_add_guides(viewer* v, sn_diagnostic* error) {
    if (!panels_are_shown(v)) {
        return SN_OK;
    }
    sn_status status = SN_OK;
    float size = sn_box_get_diagonal(v->bounds);
    if (v->shows_grid && size > 0 && isfinite(size)) {
        // A cell is a power of ten of metres, and the lines pass through the origin.
        float spacing = powf(10, roundf(log10f(size / 20)));
        sn_vec3 middle = sn_box_get_center(v->bounds);
        sn_vec3 center = {roundf(middle.x / spacing) * spacing, v->floor_height,
                          roundf(middle.z / spacing) * spacing};
        sn_line_style style = SN_LINE_STYLE_INIT;
        style.color = (sn_vec4){0.6f, 0.62f, 0.66f, 0.22f};
        style.width = 1;
        status = sn_frame_add_grid(v->stage.frame, center, spacing, (uint32_t)ceilf(0.4f * size / spacing),
                                   &style, error);
    }
    return status == SN_OK ? outline_selection(v, error) : status;
}
