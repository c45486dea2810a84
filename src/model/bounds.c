// The boxes from which a posed primitive's bounds are found without its vertices.
#include "model/finish.h"

#include <string.h>

typedef struct scratch {
    bool* referenced;             // by vertex, with room for the largest primitive
    uint32_t vertex_count;        // of the primitive at hand
    SN_ARRAY(sn_box) joint_boxes; // by joint
} scratch;

static inline void include_point(sn_box* box, sn_vec3 point) {
    box->min =
        (sn_vec3){SN_MIN(box->min.x, point.x), SN_MIN(box->min.y, point.y), SN_MIN(box->min.z, point.z)};
    box->max =
        (sn_vec3){SN_MAX(box->max.x, point.x), SN_MAX(box->max.y, point.y), SN_MAX(box->max.z, point.z)};
}

static sn_box include_referenced(sn_box box, const sn_vec3* points, const scratch* work) {
    for (uint32_t i = 0; points && i < work->vertex_count; i++) {
        if (work->referenced[i]) {
            include_point(&box, points[i]);
        }
    }
    return box;
}

static bool bound_targets(sn_model* model, const sn_primitive* primitive, const scratch* work,
                          sn_primitive_bounds* bounds) {
    sn_box* boxes = sn_arena_alloc(&model->arena, primitive->target_count, sizeof *boxes);
    for (uint32_t i = 0; boxes && i < primitive->target_count; i++) {
        boxes[i] = include_referenced((sn_box){{0, 0, 0}, {0, 0, 0}}, primitive->targets[i].positions, work);
    }
    bounds->target_boxes = boxes;
    return boxes != NULL;
}

static bool bound_joints(sn_model* model, const sn_primitive* primitive, scratch* work,
                         sn_primitive_bounds* bounds) {
    size_t total = (size_t)primitive->vertex_count * primitive->influence_count;
    uint32_t limit = 0;
    for (size_t i = 0; i < total; i++) {
        limit = SN_MAX(limit, primitive->joints[i] + 1u);
    }
    if (!SN_ARRAY_RESIZE(model->context, work->joint_boxes, limit)) {
        return false;
    }
    sn_box* by_joint = work->joint_boxes.items;
    for (uint32_t joint = 0; joint < limit; joint++) {
        by_joint[joint] = (sn_box)SN_BOX_EMPTY;
    }

    for (size_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
        size_t first = vertex * primitive->influence_count;
        for (size_t i = first; work->referenced[vertex] && i < first + primitive->influence_count; i++) {
            if (primitive->weights[i] > 0) {
                include_point(&by_joint[primitive->joints[i]], primitive->positions[vertex]);
            }
        }
    }

    uint32_t used_count = 0;
    for (uint32_t joint = 0; joint < limit; joint++) {
        used_count += !sn_box_is_empty(by_joint[joint]);
    }
    sn_joint_box* boxes = sn_arena_alloc(&model->arena, used_count, sizeof *boxes);
    for (uint32_t joint = 0; boxes && joint < limit; joint++) {
        if (!sn_box_is_empty(by_joint[joint])) {
            sn_vec3 center = sn_box_get_center(by_joint[joint]);
            boxes[bounds->joint_box_count++] = (sn_joint_box){
                .center = center, .joint = joint, .half_size = sn_vec3_sub(by_joint[joint].max, center)};
        }
    }
    bounds->joint_boxes = boxes;
    bounds->joint_limit = limit;
    return boxes != NULL;
}

static bool bound_primitive(sn_model* model, const sn_primitive* primitive, scratch* work,
                            sn_primitive_bounds* bounds) {
    *bounds = (sn_primitive_bounds){.box = SN_BOX_EMPTY};
    work->vertex_count = primitive->vertex_count;
    memset(work->referenced, 0, primitive->vertex_count * sizeof(bool));
    for (uint32_t i = 0; i < primitive->index_count; i++) {
        work->referenced[primitive->indices[i]] = true;
    }
    bounds->box = include_referenced(bounds->box, primitive->positions, work);
    return (primitive->target_count == 0 || bound_targets(model, primitive, work, bounds)) &&
           (primitive->influence_count == 0 || bound_joints(model, primitive, work, bounds));
}

bool sn_model_compute_bounds(sn_model* model) {
    sn_primitive_bounds* bounds = sn_arena_alloc(&model->arena, model->primitives.count, sizeof *bounds);
    model->primitive_bounds = bounds;
    uint32_t most_vertices = 0;
    for (uint32_t i = 0; i < model->primitives.count; i++) {
        most_vertices = SN_MAX(most_vertices, model->primitives.items[i].vertex_count);
    }
    scratch work = {.referenced = sn_alloc(model->context, most_vertices, sizeof(bool))};
    bool done = bounds && work.referenced;
    for (uint32_t i = 0; done && i < model->primitives.count; i++) {
        done = bound_primitive(model, &model->primitives.items[i], &work, &bounds[i]);
    }
    sn_free(model->context, work.referenced);
    sn_free(model->context, work.joint_boxes.items);
    return done;
}
