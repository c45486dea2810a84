#include "viewer/arrangement.h"

#include <math.h>

static sn_box bound_nodes(const subject* s) {
    const sn_model_scene* scene = sn_model_get_scene(s->model, s->model_scene);
    const sn_mat4* matrices = sn_scene_get_node_matrices(s->scene, s->entity);
    sn_box box = SN_BOX_EMPTY;
    for (uint32_t i = 0; matrices && i < scene->node_count; i++) {
        const sn_mat4* matrix = &matrices[scene->nodes[i].index];
        box = sn_box_add_point(box, sn_mat4_transform_point(matrix, (sn_vec3){0, 0, 0}));
    }
    return box;
}

static exit_status place(arrangement* a) {
    if (a->crowd.count > 0) {
        a->bounds = grid_get_bounds(&a->crowd);
        return grid_start(&a->crowd, &a->model);
    }
    sn_measure measure;
    exit_status status = subject_place(&a->model, &measure);
    if (status == EXIT_DONE) {
        a->is_bare = sn_box_is_empty(measure.bounds);
        a->bounds = a->is_bare ? bound_nodes(&a->model) : measure.bounds;
    }
    return status;
}

// A model whose feet are near the origin's height is meant to stand there.
static float find_floor(sn_box bounds) {
    bool is_grounded = sn_box_is_empty(bounds) || fabsf(bounds.min.y) < 0.05f * sn_box_get_diagonal(bounds);
    return is_grounded ? 0 : bounds.min.y;
}

static sn_status extract(arrangement* a, sn_diagnostic* error) {
    sn_status status = sn_frame_create(a->model.context, &a->stage.frame, error);
    return status == SN_OK ? sn_scene_extract(a->model.scene, &a->stage.view, a->stage.frame, error) : status;
}

exit_status arrangement_build(arrangement* a) {
    exit_status status = place(a);
    if (status != EXIT_DONE) {
        return status;
    }
    a->floor_height = find_floor(a->bounds);
    status = stage_set_lights(&a->stage, &a->model, &a->bounds);
    sn_diagnostic error;
    if (status == EXIT_DONE && a->crowd.count > 0) {
        status = report_status(grid_add_empty_crowd(&a->crowd, &error), &error);
    }
    status = status == EXIT_DONE ? stage_set_views(&a->stage, &a->model, a->bounds) : status;
    if (a->crowd.count == 0 && !sn_box_is_empty(a->bounds)) {
        sn_vec3 room = sn_vec3_scale(sn_vec3_sub(a->bounds.max, a->bounds.min), 0.1f);
        a->bounds = (sn_box){sn_vec3_sub(a->bounds.min, room), sn_vec3_add(a->bounds.max, room)};
    }
    return status == EXIT_DONE ? report_status(extract(a, &error), &error) : status;
}

void arrangement_free(arrangement* a) {
    sn_frame_destroy(a->stage.frame);
    sn_scene_destroy(a->model.scene);
    *a = (arrangement){0};
}
