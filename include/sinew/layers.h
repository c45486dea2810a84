// Combining poses: blends of any number, blend spaces, and layers through masks.
//
// These are pure steps, as in anim.h. Poses and masks may be of any rigs of one model; a call that is given
// one of another model changes nothing. Only sn_mask_create allocates. On a scalar rig they run the portable
// SIMD.
#ifndef SINEW_LAYERS_H
#define SINEW_LAYERS_H

#include <sinew/anim.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Sets `pose` to the weighted mean of `count` poses, of which it may be one. Only the weights' proportions
/// matter. One that is not a finite number above 0 leaves its pose out, and with none left nothing changes.
/// Visibility is that of the heaviest.
SN_API void sn_pose_mix(sn_pose* pose, uint32_t count, const sn_pose* const* poses, const float* weights);

/// Writes the share that each point of a blend space has at the place `at`. The shares sum to one, change
/// smoothly with `at`, and give a point all at its own place. Between points on a line they are linear, so a
/// 1D space is one whose `y` are all 0.
SN_API void sn_blend_space_weigh(uint32_t count, const sn_vec2* points, sn_vec2 at, float* weights);

/// A weight from 0 to 1 for each node: for its transform, morph weights and visibility. Once its rig is gone,
/// it can only be destroyed.
typedef struct sn_mask sn_mask;

/// Makes a mask of zeros.
SN_API sn_status sn_mask_create(const sn_rig* rig, sn_mask** mask, sn_diagnostic* error);
SN_API void sn_mask_destroy(sn_mask* mask);

// A weight is clamped, and NaN is 0. A node out of range reads as 0 and is not written.
SN_API float sn_mask_get(const sn_mask* mask, sn_node_id node);
SN_API void sn_mask_set(sn_mask* mask, sn_node_id node, float weight);

/// Sets the node and all below it.
SN_API void sn_mask_set_branch(sn_mask* mask, sn_node_id node, float weight);

// In these two a node's share is `weight`, clamped, times the mask's. A node whose share is 0 keeps its bits.
// A NULL mask lets everything through, and only then are materials, lights and cameras affected.

/// Moves `pose` towards `layer`. A node whose share is 1 becomes the layer's exactly.
SN_API void sn_pose_override(sn_pose* pose, const sn_pose* layer, float weight, const sn_mask* mask);

/// Adds to `pose` how `layer` differs from `reference`, which is NULL for the rest pose. Rotations are added
/// about each node's own axes, and scales are multiplied. Visibility stays.
SN_API void sn_pose_add(sn_pose* pose, const sn_pose* layer, const sn_pose* reference, float weight,
                        const sn_mask* mask);

/// Sets the weight of the morph target of this name on every node that has one. False if none has.
SN_API bool sn_pose_set_morph(sn_pose* pose, const char* name, float weight);

#ifdef __cplusplus
}
#endif

#endif
