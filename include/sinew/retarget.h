// Playing one model's clips on another: by joint name, or adapted to other proportions, rest pose and axes.
#ifndef SINEW_RETARGET_H
#define SINEW_RETARGET_H

#include <sinew/anim.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sn_retarget_method {
    /// Adapts where the skeletons differ and both are humanoid, or there are `pairs`; else copies.
    SN_RETARGET_AUTO = 0,
    /// Each node takes the transform of the node with its name. For one skeleton in two files.
    SN_RETARGET_COPY = 1,
    /// Each joint turns as its match does in the model's space. Humanoids are matched by what their joints
    /// are, their limbs point the same way whatever the rest poses, and their feet keep to the ground.
    SN_RETARGET_ADAPT = 2,
} sn_retarget_method;

/// Two nodes by name. Pairing the limbs of a humanoid with unknown names makes it known.
typedef struct sn_joint_pair {
    const char* source; ///< NULL: the target is not moved.
    const char* target;
} sn_joint_pair;

typedef struct sn_retarget_options {
    size_t size;
    sn_retarget_method method;
    uint32_t pair_count;
    const sn_joint_pair* pairs; ///< They override the automatic matches.
    bool replaces_clips;        ///< For sn_model_borrow_clips: leave out the target's own.
} sn_retarget_options;

// clang-format off
#define SN_RETARGET_OPTIONS_INIT {sizeof(sn_retarget_options), SN_RETARGET_AUTO, 0, NULL, false}
// clang-format on

/// Makes a model that is `target` with the clips of `source` after its own, so they play wherever clips do
/// and as fast. It shares the target's other content, and does not need the source afterwards. Joints without
/// a match are listed in SN_WARNING_JOINTS_UNMATCHED, in the log and in its warnings. Morph weights and
/// visibility go along with their nodes; what clips drive of materials, lights and cameras does not.
SN_API sn_status sn_model_borrow_clips(const sn_model* target, const sn_model* source,
                                       const sn_retarget_options* options, sn_model** model,
                                       sn_diagnostic* error);

/// The same for poses that are made at run time. It keeps both models alive, and is for one thread at a time.
typedef struct sn_retarget sn_retarget;

/// Fails if no joint has a match.
SN_API sn_status sn_retarget_create(const sn_model* target, const sn_model* source,
                                    const sn_retarget_options* options, sn_retarget** retarget,
                                    sn_diagnostic* error);
SN_API void sn_retarget_destroy(sn_retarget* retarget);

/// SN_RETARGET_COPY or SN_RETARGET_ADAPT.
SN_API sn_retarget_method sn_retarget_get_method(const sn_retarget* retarget);

/// The source's node that a node of the target follows, or none.
SN_API sn_node_id sn_retarget_get_match(const sn_retarget* retarget, sn_node_id target_node);

/// Sets all of `target` from `source`, and allocates nothing. Poses of other models change nothing.
SN_API void sn_retarget_pose(sn_retarget* retarget, sn_pose* target, const sn_pose* source);

#ifdef __cplusplus
}
#endif

#endif
