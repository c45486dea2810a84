// Poses: their memory, their single values, and the checked way into the kernels.
#include "anim/rig.h"

#include "base/diagnostic.h"

#include <string.h>

_Static_assert(sizeof(sn_transform) == SN_BLOCK_ROWS * sizeof(float) &&
                   offsetof(sn_transform, rotation) == SN_ROTATION_ROW * sizeof(float) &&
                   offsetof(sn_transform, scale) == SN_SCALE_ROW * sizeof(float),
               "a block has one row for each float of a transform, in the same order");

sn_transform sn_rows_get_transform(const sn_row* pose, uint32_t slot) {
    const sn_row* block = pose + slot / SN_ROW_LANES * SN_BLOCK_ROWS;
    float numbers[SN_BLOCK_ROWS];
    for (uint32_t row = 0; row < SN_BLOCK_ROWS; row++) {
        numbers[row] = block[row].lanes[slot % SN_ROW_LANES];
    }
    sn_transform transform;
    memcpy(&transform, numbers, sizeof transform);
    return transform;
}

void sn_rows_set_transform(sn_row* pose, uint32_t slot, const sn_transform* transform) {
    sn_row* block = pose + slot / SN_ROW_LANES * SN_BLOCK_ROWS;
    float numbers[SN_BLOCK_ROWS];
    memcpy(numbers, transform, sizeof numbers);
    for (uint32_t row = 0; row < SN_BLOCK_ROWS; row++) {
        block[row].lanes[slot % SN_ROW_LANES] = numbers[row];
    }
}

// Copies the rows from `first` on, with those of visibility if they mean anything.
static void copy_rows(sn_pose* pose, const sn_row* source, bool can_hide, size_t first) {
    size_t end = (size_t)pose->rig->row_count + (can_hide ? pose->rig->block_count : 0);
    if (first < end) {
        memmove(pose->rows + first, source + first, (end - first) * sizeof(sn_row));
    }
    pose->can_hide = can_hide;
}

sn_status sn_pose_create(const sn_rig* rig, sn_pose** pose, sn_diagnostic* error) {
    *pose = NULL;
    if (!rig) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a pose needs a rig");
    }
    sn_pose* made =
        sn_alloc(rig->model->context, sizeof *made / sizeof(sn_row) + rig->row_count + rig->block_count,
                 sizeof(sn_row));
    if (!made) {
        return sn_fail_memory(error);
    }
    made->context = rig->model->context;
    made->rig = rig;
    copy_rows(made, rig->rest, rig->can_hide, 0);
    *pose = made;
    return SN_OK;
}

void sn_pose_destroy(sn_pose* pose) {
    if (pose) {
        sn_free(pose->context, pose);
    }
}

void sn_pose_copy(sn_pose* pose, const sn_pose* source) {
    if (source->rig->model == pose->rig->model) {
        copy_rows(pose, source->rows, source->can_hide, 0);
    }
}

void sn_pose_sample(sn_pose* pose, sn_clip_id clip, float time) {
    const sn_rig* rig = pose->rig;
    copy_rows(pose, rig->rest, rig->can_hide, 0);
    if (clip.index < rig->model->clips.count) {
        rig->kernels.sample(rig, clip.index, time, pose->rows);
    }
}

void sn_pose_blend(sn_pose* pose, const sn_pose* a, const sn_pose* b, float weight) {
    const sn_rig* rig = pose->rig;
    if (a->rig->model != rig->model || b->rig->model != rig->model) {
        return;
    }
    bool mixes = weight > 0.0f && weight < 1.0f;
    const sn_pose* nearer = weight >= 0.5f ? b : a;
    copy_rows(pose, nearer->rows, nearer->can_hide, mixes ? rig->row_count : 0);
    if (mixes) {
        rig->kernels.blend(rig, a->rows, b->rows, weight, pose->rows);
    }
}

sn_transform sn_pose_get_transform(const sn_pose* pose, sn_node_id node) {
    if (node.index >= pose->rig->node_count) {
        return (sn_transform)SN_TRANSFORM_IDENTITY;
    }
    return sn_rows_get_transform(pose->rows, pose->rig->places[node.index].slot);
}

void sn_pose_set_transform(sn_pose* pose, sn_node_id node, const sn_transform* transform) {
    if (node.index < pose->rig->node_count) {
        sn_rows_set_transform(pose->rows, pose->rig->places[node.index].slot, transform);
    }
}

static uint32_t count_weights(const sn_rig* rig, sn_node_id node) {
    return node.index < rig->node_count ? rig->places[node.index].weight_count : 0;
}

const float* sn_pose_get_weights(const sn_pose* pose, sn_node_id node) {
    if (count_weights(pose->rig, node) == 0) {
        return NULL;
    }
    return (const float*)(pose->rows + pose->rig->places[node.index].weight_row);
}

void sn_pose_set_weight(sn_pose* pose, sn_node_id node, uint32_t target, float weight) {
    if (target < count_weights(pose->rig, node)) {
        sn_rows_get_floats(pose->rows + pose->rig->places[node.index].weight_row)[target] = weight;
    }
}

void sn_pose_compute_world(const sn_pose* pose, const sn_mat4* placement, sn_mat4* world) {
    static const sn_mat4 identity = SN_MAT4_IDENTITY;
    pose->rig->kernels.compute_world(pose->rig, pose->rows, placement ? placement : &identity, world);
}
