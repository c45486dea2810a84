// An animator: one character's place in a graph, and what the game adjusts of its pose.
//
// Each frame, advance it, take its events and its motion, and compute its pose; or let a scene advance and
// pose it (sn_scene_add_animator). None of that allocates. An animator is for one thread at a time, and a
// call that fails changes nothing.
#ifndef SINEW_ANIMATOR_H
#define SINEW_ANIMATOR_H

#include <sinew/graph.h>
#include <sinew/ik.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sn_animator sn_animator;

/// `graph` is one of this model's, or NULL for an animator that only plays clips.
SN_API sn_status sn_animator_create(const sn_model* model, const sn_graph* graph, sn_animator** animator,
                                    sn_diagnostic* error);
SN_API void sn_animator_destroy(sn_animator* animator);

// ---- What plays. A fade is in seconds, and may interrupt another. Before the first advance there is none.

/// Fades to the state of this name, in the lowest layer that has one, or else loops the clip of this name in
/// layer 0. If that is playing already, and has not finished, it plays on.
SN_API sn_status sn_animator_play(sn_animator* animator, const char* name, float fade, sn_diagnostic* error);

/// Fades a layer to a clip, from the playback's time and at its speed, or for a clip of none to nothing.
/// Transitions from any state still apply.
SN_API sn_status sn_animator_play_clip(sn_animator* animator, uint32_t layer, const sn_playback* playback,
                                       float fade, sn_diagnostic* error);

/// Sets a parameter. For a trigger, 1 sets it and 0 withdraws it.
SN_API sn_status sn_animator_set(sn_animator* animator, const char* parameter, float value,
                                 sn_diagnostic* error);

/// 0 if there is no such parameter.
SN_API float sn_animator_get(const sn_animator* animator, const char* parameter);

/// What a layer plays, or is fading to.
typedef struct sn_layer_status {
    const char* state;    ///< Empty for a plain clip or nothing. It lives in the graph.
    sn_playback playback; ///< Of the heaviest clip.
    bool fading;
    bool finished; ///< It does not loop, and has reached its end.
} sn_layer_status;

/// A layer out of range plays nothing.
SN_API sn_layer_status sn_animator_get_status(const sn_animator* animator, uint32_t layer);

// ---- Each frame

/// Takes transitions, each at its own moment within `seconds`, and moves clips and fades on. Negative seconds
/// play clips backwards. 0 does nothing, and nor do seconds that are not finite.
SN_API void sn_animator_advance(sn_animator* animator, double seconds);

typedef struct sn_animator_event {
    const char* name; ///< It lives in the graph.
    uint32_t index;   ///< In the graph's `events`.
    uint32_t layer;
    float weight; ///< Its state's share of the layer, times the layer's weight: below 1 in a fade.
    uint64_t reserved[2];
} sn_animator_event;

/// Takes the oldest event that has not been taken; false if there is none. Events wait, and none is dropped.
/// Every state that plays gives its events, while it fades too. A blend gives those of its heaviest clip, and
/// when that changes, an event of one name in both clips still comes once.
SN_API bool sn_animator_take_event(sn_animator* animator, sn_animator_event* event);

/// The root motion since it was last taken.
SN_API sn_motion sn_animator_take_motion(sn_animator* animator);

/// Sets the whole of `pose`, which is of any rig of the model, or else is left alone. Only the adjustments
/// below use `placement`, which is as in ik.h.
SN_API void sn_animator_compute_pose(sn_animator* animator, const sn_mat4* placement, sn_pose* pose);

// ---- Adjustments, applied after the layers and in this order. Each holds until it is set again for the same
// name or node. Only setting one for the first time allocates. A `weight` of 0 in a struct ends it.

/// Holds the morph target of this name at `weight`, on every node that has one.
SN_API sn_status sn_animator_set_morph(sn_animator* animator, const char* name, float weight,
                                       sn_diagnostic* error);

/// Gives the morph target back to the clips.
SN_API void sn_animator_clear_morph(sn_animator* animator, const char* name);

typedef struct sn_joint_override {
    size_t size;
    sn_node_id node;
    sn_transform transform;        ///< In the parent's space.
    bool translate, rotate, scale; ///< Which parts of it count.
    bool additive;                 ///< Add it as sn_pose_add would; do not replace.
    float weight;
} sn_joint_override;

// clang-format off
#define SN_JOINT_OVERRIDE_INIT {sizeof(sn_joint_override), {SN_NONE}, SN_TRANSFORM_IDENTITY, false, true, false, \
    false, 1.0f}
// clang-format on

SN_API sn_status sn_animator_set_joint(sn_animator* animator, const sn_joint_override* joint,
                                       sn_diagnostic* error);

/// The ground is asked on the thread that computes the pose.
SN_API sn_status sn_animator_set_feet(sn_animator* animator, const sn_feet_goal* goal, sn_diagnostic* error);
SN_API sn_status sn_animator_set_look(sn_animator* animator, const sn_look_goal* goal, sn_diagnostic* error);
SN_API sn_status sn_animator_set_limb(sn_animator* animator, const sn_limb_goal* goal, sn_diagnostic* error);

#ifdef __cplusplus
}
#endif

#endif
