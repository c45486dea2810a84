// What happens as a clip plays on: the times that it passes, and the way that it carries the character.
//
// These are pure steps, as in anim.h. Only sn_root_motion_create allocates.
#ifndef SINEW_MOTION_H
#define SINEW_MOTION_H

#include <sinew/anim.h>

#ifdef __cplusplus
extern "C" {
#endif

/// How often sn_playback_advance, given the same arguments, would pass `time`. Each pass is counted once
/// however the seconds are divided: by the step that leaves `time`, or at the end of the clip by the one that
/// arrives.
SN_API uint64_t sn_playback_count_passes(const sn_playback* playback, const sn_model* model, double seconds,
                                         float time);

/// A move, in the space that the model had when it began.
typedef struct sn_motion {
    sn_vec3 translation;
    float yaw; ///< About +Y. It may exceed a turn.
} sn_motion;

/// Moves the transform that places a model.
SN_API void sn_motion_apply(sn_motion motion, sn_transform* transform);

/// Flags, in the model's space.
typedef enum sn_root_axis {
    SN_ROOT_X = 1,
    SN_ROOT_Y = 2,
    SN_ROOT_Z = 4,
    SN_ROOT_YAW = 8,
    SN_ROOT_GROUND = 13, ///< X, Z and yaw.
} sn_root_axis;

typedef struct sn_root_motion_options {
    size_t size;
    sn_node_id joint; ///< None: of the nodes that clips translate, the one with the most below it.
    uint32_t axes;    ///< Those of sn_root_axis to take out of the pose.
} sn_root_motion_options;

// clang-format off
#define SN_ROOT_MOTION_OPTIONS_INIT {sizeof(sn_root_motion_options), {SN_NONE}, SN_ROOT_GROUND}
// clang-format on

/// The path of one joint in each clip of a model, from where the clip begins. It never changes, and keeps its
/// model alive.
typedef struct sn_root_motion sn_root_motion;

SN_API sn_status sn_root_motion_create(const sn_model* model, const sn_root_motion_options* options,
                                       sn_root_motion** root, sn_diagnostic* error);
SN_API void sn_root_motion_destroy(sn_root_motion* root);

/// The move that sn_playback_advance by `seconds` would make, through any number of loops and in either
/// direction. For a blend, take the weighted mean of its clips' moves.
SN_API sn_motion sn_root_motion_measure(const sn_root_motion* root, const sn_playback* playback,
                                        double seconds);

/// Takes the motion out of a pose that has just been sampled from `clip` at `time`, before any blending.
SN_API void sn_root_motion_remove(const sn_root_motion* root, sn_clip_id clip, float time, sn_pose* pose);

#ifdef __cplusplus
}
#endif

#endif
