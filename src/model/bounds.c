// The boxes from which a posed primitive's bounds are found without its vertices.
#include "model/finish.h"

#include "base/simd.h"

// The fourth lanes mean nothing.
typedef struct quad_box {
    sn_quad min, max;
} quad_box;

typedef struct scratch {
    bool* referenced;               // by vertex, with room for the largest primitive
    uint32_t vertex_count;          // of the primitive at hand
    SN_ARRAY(quad_box) joint_boxes; // by joint
} scratch;

static quad_box to_quad_box(sn_box box) {
    return (quad_box){sn_quad_from_vec3(box.min), sn_quad_from_vec3(box.max)};
}

static sn_box from_quad_box(quad_box box) {
    return (sn_box){sn_quad_to_vec3(box.min), sn_quad_to_vec3(box.max)};
}

static inline void include_point(quad_box* box, sn_quad point) {
    box->min = sn_quad_min(box->min, point);
    box->max = sn_quad_max(box->max, point);
}

static sn_box include_referenced(sn_box start, const sn_vec3* points, const scratch* work) {
    quad_box box = to_quad_box(start);
    for (uint32_t i = 0; points && i < work->vertex_count; i++) {
        if (work->referenced[i]) {
            include_point(&box, sn_quad_from_vec3(points[i]));
        }
    }
    return from_quad_box(box);
}

// Whether the vertex has four influences, and its weights on the same joints as the one before.
static inline bool continues_run(const uint16_t* joints, const float* weights, size_t width) {
    return width == 4 && memcmp(joints, joints - 4, 4 * sizeof *joints) == 0 &&
           sn_quad_all((sn_quad_load(weights) > 0) == (sn_quad_load(weights - 4) > 0));
}

// Neighbouring vertices mostly share their joints, so a whole run of them is added at once.
static void include_by_joint(const sn_primitive* primitive, const bool* referenced, quad_box* by_joint) {
    // Copies, because the compiler must assume that writing a box changes the primitive.
    const sn_vec3* positions = primitive->positions;
    const uint16_t* joints = primitive->joints;
    const float* weights = primitive->weights;
    size_t vertex_count = primitive->vertex_count, width = primitive->influence_count;
    for (size_t first = 0, end; first < vertex_count; first = end) {
        quad_box run = to_quad_box((sn_box)SN_BOX_EMPTY);
        end = first;
        do {
            if (referenced[end]) {
                include_point(&run, sn_quad_from_vec3(positions[end]));
            }
            end++;
        } while (end < vertex_count && continues_run(joints + end * width, weights + end * width, width));

        for (size_t i = first * width; i < (first + 1) * width; i++) {
            if (weights[i] > 0) {
                quad_box* box = &by_joint[joints[i]];
                *box = (quad_box){sn_quad_min(box->min, run.min), sn_quad_max(box->max, run.max)};
            }
        }
    }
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

// Every vertex has a joint, so the joints' boxes also give the primitive's.
static bool bound_joints(sn_model* model, const sn_primitive* primitive, scratch* work,
                         sn_primitive_bounds* bounds) {
    uint32_t limit = sn_primitive_find_joint_limit(primitive);
    if (!SN_ARRAY_RESIZE(model->context, work->joint_boxes, limit)) {
        return false;
    }
    quad_box* by_joint = work->joint_boxes.items;
    for (uint32_t joint = 0; joint < limit; joint++) {
        by_joint[joint] = to_quad_box((sn_box)SN_BOX_EMPTY);
    }
    include_by_joint(primitive, work->referenced, by_joint);

    uint32_t used_count = 0;
    for (uint32_t joint = 0; joint < limit; joint++) {
        used_count += !sn_box_is_empty(from_quad_box(by_joint[joint]));
    }
    sn_joint_box* boxes = sn_arena_alloc(&model->arena, used_count, sizeof *boxes);
    for (uint32_t joint = 0; boxes && joint < limit; joint++) {
        sn_box box = from_quad_box(by_joint[joint]);
        if (!sn_box_is_empty(box)) {
            sn_vec3 center = sn_box_get_center(box);
            bounds->box = sn_box_union(bounds->box, box);
            boxes[bounds->joint_box_count++] =
                (sn_joint_box){.center = center, .joint = joint, .half_size = sn_vec3_sub(box.max, center)};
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
    bool* referenced = memset(work->referenced, 0, primitive->vertex_count * sizeof(bool));
    const uint32_t* indices = primitive->indices;
#pragma GCC unroll 8
    for (size_t i = 0; i < primitive->index_count; i++) {
        referenced[indices[i]] = true;
    }
    if (primitive->influence_count == 0) {
        bounds->box = include_referenced(bounds->box, primitive->positions, work);
    }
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
