// Boxes around posed primitives, from the boxes that the model keeps for each joint and morph target.
#include "base/simd.h"
#include "model/model.h"

#include <sinew/anim.h>

#include <float.h>

// Of each coordinate: covers the rounding here, and in whatever poses the vertices themselves.
#define MARGIN (8.0f * FLT_EPSILON)

// In both, the fourth lanes mean nothing.
typedef struct extent {
    sn_quad center, half_size;
} extent;

typedef struct range {
    sn_quad min, max;
} range;

static inline extent get_extent(sn_box box) {
    sn_quad min = sn_quad_from_vec3(box.min) * 0.5f;
    sn_quad max = sn_quad_from_vec3(box.max) * 0.5f;
    return (extent){max + min, max - min};
}

// Holds every offset that the morph targets add to a vertex.
static extent bound_morphs(const sn_box* target_boxes, const float* weights, uint32_t count) {
    extent sum = {{0.0f}, {0.0f}};
    for (uint32_t target = 0; target < count; target++) {
        extent offsets = get_extent(target_boxes[target]);
        sum.center += offsets.center * weights[target];
        sum.half_size += offsets.half_size * fabsf(weights[target]);
    }
    return sum;
}

static inline range place(extent box, extent morphs, const sn_mat4* matrix) {
    sn_quad center = box.center + morphs.center;
    sn_quad half_size = box.half_size + morphs.half_size;
    sn_quad x = sn_quad_load(matrix->m);
    sn_quad y = sn_quad_load(matrix->m + 4);
    sn_quad z = sn_quad_load(matrix->m + 8);
    sn_quad middle = (x * center[0] + y * center[1]) + (z * center[2] + sn_quad_load(matrix->m + 12));
    sn_quad reach =
        sn_quad_abs(x) * half_size[0] + sn_quad_abs(y) * half_size[1] + sn_quad_abs(z) * half_size[2];
    return (range){middle - reach, middle + reach};
}

// A skinned vertex is a weighted mean of where its joints take it, so the union of their boxes holds it.
static range bound_joints(const sn_primitive_bounds* bounds, extent morphs, const sn_mat4* palette) {
    const sn_quad_mask vector_lanes = {-1, -1, -1, 0}; // as a float, `joint` is a slow denormal
    range all = {{FLT_MAX, FLT_MAX, FLT_MAX, 0.0f}, {-FLT_MAX, -FLT_MAX, -FLT_MAX, 0.0f}};
    for (uint32_t index = 0; index < bounds->joint_box_count; index++) {
        const sn_joint_box* joint = &bounds->joint_boxes[index];
        extent box;
        _Static_assert(sizeof box == sizeof *joint, "a joint's box is laid out as two quads");
        memcpy(&box, joint, sizeof box);
        box.center = (sn_quad)((sn_quad_mask)box.center & vector_lanes);
        range placed = place(box, morphs, &palette[joint->joint]);
        all = (range){sn_quad_min(placed.min, all.min), sn_quad_max(placed.max, all.max)};
    }
    return all;
}

sn_box sn_model_bound_primitive(const sn_model* model, sn_primitive_id primitive, const sn_mat4* matrices,
                                bool skinned, const float* weights) {
    static const sn_mat4 identity = SN_MAT4_IDENTITY;
    const sn_box empty = SN_BOX_EMPTY;
    if (primitive.index >= model->primitives.count) {
        return empty;
    }
    if (!matrices) {
        matrices = &identity;
        skinned = false;
    }
    const sn_primitive_bounds* bounds = &model->primitive_bounds[primitive.index];
    if (skinned ? bounds->joint_box_count == 0 : sn_box_is_empty(bounds->box)) {
        return empty;
    }
    uint32_t target_count = weights ? model->primitives.items[primitive.index].target_count : 0;
    extent morphs = bound_morphs(bounds->target_boxes, weights, target_count);
    range all =
        skinned ? bound_joints(bounds, morphs, matrices) : place(get_extent(bounds->box), morphs, matrices);
    sn_quad margin = sn_quad_max(sn_quad_abs(all.min), sn_quad_abs(all.max)) * MARGIN;
    return (sn_box){sn_quad_to_vec3(all.min - margin), sn_quad_to_vec3(all.max + margin)};
}
