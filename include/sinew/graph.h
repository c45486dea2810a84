// An animation graph: layers of state machines, with parameters, events and root motion, from plain data.
//
// The parts are made for designated initialisers: what is left out has the usual meaning, and `reserved` must
// be left out. They refer to things by name. A clip or joint with no name can be given as its index in
// digits.
#ifndef SINEW_GRAPH_H
#define SINEW_GRAPH_H

#include <sinew/motion.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A number that the game sets. A flag is one that is 0 or 1.
typedef struct sn_parameter {
    const char* name; ///< With no space and none of < > = !
    float value;      ///< At the start.
    bool trigger;     ///< It returns to 0 when a transition has used it.
    float ease;       ///< Seconds for weights and speeds to follow 63% of a change. Conditions do not wait.
    uint64_t reserved[4];
} sn_parameter;

/// One clip of a blend.
typedef struct sn_blend_clip {
    const char* clip;
    float x, y;         ///< Its place in a blend space.
    const char* weight; ///< Outside a blend space: the parameter that weighs it. NULL: 1.
    float phase;        ///< Where in it a looping blend's cycle starts, from 0 to 1.
    uint64_t reserved[4];
} sn_blend_clip;

/// A state plays one clip, a blend, or with neither nothing, so that the layers below show. The clips of a
/// blend stay in phase: they share one cycle, whose length is the weighted mean of theirs.
typedef struct sn_state {
    const char* name;
    const char* clip;
    uint32_t blend_count;
    const sn_blend_clip* blend;
    const char *x, *y; ///< The parameters of a blend space; only `x` in 1D.
    bool align;        ///< Find each clip's `phase`: that at which it moves most like the first.
    bool paced;        ///< The places are the clips' velocities: time the cycle so that feet do not slide.
    bool once;         ///< Hold the end; do not loop.
    float speed;       ///< 0 means 1. Negative plays in reverse.
    const char* speed_parameter; ///< Multiplies `speed`.
    uint64_t reserved[4];
} sn_state;

/// Of those that are due at the same moment, the first is taken.
typedef struct sn_transition {
    /// NULL: any state. That includes `to` only if `when` has a trigger, which then restarts it.
    const char* from;
    const char* to;
    /// Tests joined by "and", as in "attack and not tired and speed < 0.5". They are NAME (it is not 0), not
    /// NAME, and NAME compared to a number by < <= > >= == or !=. NULL: always.
    const char* when;
    /// Above 0: not before the state has played this many cycles. Up to 1 in a state that loops, it means
    /// this point of each cycle.
    float exit_time;
    float fade;  ///< Seconds.
    float start; ///< The share of its cycle that `to` skips.
    /// Instead, `to` starts at the phase of the state that it replaces. If both are the same one clip, that
    /// simply plays on.
    bool keep_phase;
    uint64_t reserved[4];
} sn_transition;

/// A joint and all below it. Later ones win.
typedef struct sn_branch {
    const char* joint;
    float weight;
    uint64_t reserved[4];
} sn_branch;

typedef struct sn_anim_layer {
    uint32_t state_count;
    const sn_state* states; ///< It starts in the first. With none, it plays what the animator is told to.
    uint32_t transition_count;
    const sn_transition* transitions;
    uint32_t mask_count;
    const sn_branch* mask; ///< With none, the whole model.
    const char* weight;    ///< A parameter. NULL: 1.
    const char* reference; ///< A clip. NULL: the rest pose.
    float reference_time;
    bool additive; ///< Add how it differs from the reference; do not override.
    uint64_t reserved[4];
} sn_anim_layer;

typedef struct sn_clip_event {
    const char* name;
    const char* clip;
    float time; ///< Seconds into the clip.
    uint64_t reserved[4];
} sn_clip_event;

/// A ready first layer, with the states "idle", "move", "jump", "air" and "fall". Those that it has no clip
/// for are left out. It adds the parameters "speed", the flag "grounded", which starts at 1, and the trigger
/// "jump", unless the graph has its own.
typedef struct sn_locomotion {
    size_t size;
    /// Clips. NULL: look for the usual names; "": do without. It needs a walk or a run.
    const char *idle, *walk, *run, *jump, *fall;
    /// At which the clips' feet do not slide. 0: the number "speed" in the clip's extras, else 1.4 and 4.
    float walk_speed, run_speed;
    float jump_start; ///< The share of the jump to skip, such as a crouch.
    float fade;       ///< Seconds.
} sn_locomotion;

typedef struct sn_graph_options {
    size_t size;
    const sn_locomotion* locomotion; ///< NULL: none.
    uint32_t parameter_count;
    const sn_parameter* parameters;
    uint32_t layer_count;
    /// From the bottom. With none and no locomotion, there is one without states.
    const sn_anim_layer* layers;
    uint32_t event_count;
    const sn_clip_event* events;
    uint32_t root_axes;     ///< Those of sn_root_axis to take out of the pose. 0: no root motion.
    const char* root_joint; ///< NULL: found as in sn_root_motion_options.
} sn_graph_options;

// clang-format off
#define SN_LOCOMOTION_INIT {sizeof(sn_locomotion), NULL, NULL, NULL, NULL, NULL, 0.0f, 0.0f, 0.0f, 0.2f}
#define SN_GRAPH_OPTIONS_INIT {sizeof(sn_graph_options), NULL, 0, NULL, 0, NULL, 0, NULL, 0, NULL}
// clang-format on

/// Fills in the clips that are NULL with the names that a graph would choose, or "". They live in the model.
SN_API void sn_locomotion_find_clips(sn_locomotion* locomotion, const sn_model* model);

/// It never changes, so any number of animators and threads can share one. It keeps its model alive.
typedef struct sn_graph sn_graph;

/// Copies what it needs. An error names the state or other part and the reason, and its pointer is the place
/// in `options`, such as /layers/0/transitions/2.
SN_API sn_status sn_graph_create(const sn_model* model, const sn_graph_options* options, sn_graph** graph,
                                 sn_diagnostic* error);

/// Animators keep their graph alive by themselves.
SN_API void sn_graph_retain(const sn_graph* graph);
SN_API void sn_graph_release(const sn_graph* graph);

#ifdef __cplusplus
}
#endif

#endif
