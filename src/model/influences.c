// Bringing skin influences into their one form: weights that sum to one, and no stray joints.
#include "model/finish.h"

#include <float.h>

// Four weights stored as bytes can miss one by this much through rounding alone.
#define WEIGHT_SUM_TOLERANCE 0.01

static void normalize_weights(sn_builder* builder, uint32_t index) {
    const sn_primitive* primitive = &builder->model->primitives.items[index];
    uint32_t count = primitive->influence_count;
    uint32_t unweighted = SN_NONE, misweighted = SN_NONE;
    for (uint32_t vertex = 0; count > 0 && vertex < primitive->vertex_count; vertex++) {
        float* weights = (float*)primitive->weights + (size_t)vertex * count;
        if (count == 4 && primitive->vertex_count - vertex >= 4 &&
            sn_weights_are_four_normal(weights, FLT_EPSILON)) {
            vertex += 3;
            continue;
        }
        double sum = 0, magnitude = 0;
        for (uint32_t i = 0; i < count; i++) {
            magnitude += fabsf(weights[i]);
            weights[i] = SN_MAX(weights[i], 0);
            sum += weights[i];
        }
        if (sum == 0) {
            weights[0] = 1;
            unweighted = SN_MIN(unweighted, vertex);
            continue;
        }
        if (fabs(sum - 1) + (magnitude - sum) > WEIGHT_SUM_TOLERANCE) {
            misweighted = SN_MIN(misweighted, vertex);
        }
        double scale = 1 / sum;
        for (uint32_t i = 0; i < count; i++) {
            weights[i] = (float)(weights[i] * scale);
        }
    }

    if (unweighted != SN_NONE && !sn_builder_has_warned(builder, SN_WARNING_WEIGHTS_ZERO)) {
        sn_builder_warn(builder, SN_WARNING_WEIGHTS_ZERO, sn_builder_locate_primitive(builder, index).text,
                        "vertex %u has no skin weight; it follows its first joint", unweighted);
    }
    if (misweighted != SN_NONE && !sn_builder_has_warned(builder, SN_WARNING_WEIGHTS_NORMALIZED)) {
        sn_builder_warn(
            builder, SN_WARNING_WEIGHTS_NORMALIZED, sn_builder_locate_primitive(builder, index).text,
            "the skin weights of vertex %u are negative or do not sum to one; they were normalised",
            misweighted);
    }
}

uint32_t sn_primitive_find_joint_limit(const sn_primitive* primitive) {
    enum {
        RUN = 16 // compilers turn a loop of constant length into SIMD
    };
    const uint16_t* joints = primitive->joints;
    size_t total = (size_t)primitive->vertex_count * primitive->influence_count, at = 0;
    uint16_t lanes[RUN] = {0}, largest = 0;
    for (; at + RUN <= total; at += RUN) {
        for (size_t i = 0; i < RUN; i++) {
            lanes[i] = SN_MAX(lanes[i], joints[at + i]);
        }
    }
    for (; at < total; at++) {
        largest = SN_MAX(largest, joints[at]);
    }
    for (size_t i = 0; i < RUN; i++) {
        largest = SN_MAX(largest, lanes[i]);
    }
    return total > 0 ? largest + 1u : 0;
}

// Exporters leave any number beside a weight of zero. Those above all real joints become 0, so that nobody
// has to look at a weight before using its joint.
static bool clear_stray_joints(sn_model* model, sn_primitive* primitive) {
    size_t total = (size_t)primitive->vertex_count * primitive->influence_count;
    uint32_t limit = sn_primitive_find_joint_limit(primitive), weighted_limit = 0;
    for (size_t i = 0; i < total && weighted_limit < limit; i++) {
        if (primitive->joints[i] >= weighted_limit && primitive->weights[i] > 0) {
            weighted_limit = primitive->joints[i] + 1u;
        }
    }
    if (weighted_limit == limit) {
        return true;
    }
    // A copy, because another primitive may share these joints with other weights.
    uint16_t* joints = sn_arena_alloc(&model->arena, total, sizeof *joints);
    for (size_t i = 0; joints && i < total; i++) {
        joints[i] = primitive->joints[i] < weighted_limit ? primitive->joints[i] : 0;
    }
    primitive->joints = joints;
    return joints != NULL;
}

bool sn_builder_finish_influences(sn_builder* builder, uint32_t index) {
    normalize_weights(builder, index);
    return clear_stray_joints(builder->model, &builder->model->primitives.items[index]);
}
