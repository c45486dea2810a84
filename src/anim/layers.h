// The inside of masks, and weighted sums of poses.
#pragma once

#include "anim/rig.h"

#include <sinew/layers.h>

struct sn_mask {
    sn_context* context; // so that it can be destroyed after its rig
    const sn_rig* rig;
    sn_row rows[]; // a weight for each slot
};

// A weighted mean in the making, so that poses can be added one at a time. Start from {.pose = pose}.
typedef struct sn_pose_sum {
    sn_pose* pose;
    float first_weight; // above 0 while `pose` holds only the first, as it was given
    float heaviest;
} sn_pose_sum;

// `weight` is above 0, and all the weights come to one. The first `source` may be the sum's own pose.
void sn_pose_sum_add(sn_pose_sum* sum, const sn_pose* source, float weight);

// Makes the rotations unit.
void sn_pose_sum_finish(const sn_pose_sum* sum);

// Brings a weight to between 0 and 1. NaN becomes 0.
static inline float sn_weight_clamp(float weight) {
    return weight > 0.0f ? SN_MIN(weight, 1.0f) : 0.0f;
}

// The first of the node's morph targets that has this name, or SN_NONE.
uint32_t sn_node_find_target(const sn_model* model, sn_node_id node, const char* name);
