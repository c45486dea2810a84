// The inside of an animator.
#pragma once

#include "anim/graph/graph.h"
#include "anim/ik.h"

#include <sinew/animator.h>

// In one layer. When fades are interrupted more often, the lightest strands stop as they are, and fade as a
// pose.
#define SN_MAX_STRANDS 4u

// Up to this size, the poses that an animator works in lie on the stack, where they stay in the cache.
#define SN_MAX_STACK_ROWS 320u

// One play of one state.
typedef struct sn_strand {
    const sn_graph_state* state;
    float* weights;    // one for each of its clips; they sum to one
    double phase;      // in its cycle, from 0 to 1
    double played;     // cycles, in either direction
    double rate;       // cycles a second
    float speed;       // but for the state's parameter
    float held_weight; // its share of the layer when the latest fade began
    uint32_t heaviest; // of its clips
    uint32_t leader;   // the clip whose events it gives
    bool loop;
} sn_strand;

// A layer as it plays. The fade moves weight from all else to the last strand.
typedef struct sn_player {
    uint32_t strand_count;
    float frozen_weight;        // as a strand's `held_weight`
    double fade_seconds, faded; // `faded` is from 0 to 1
    sn_pose* frozen;
    sn_strand strands[SN_MAX_STRANDS];
} sn_player;

typedef struct sn_parameter_value {
    float value, eased;
    uint32_t spent_in; // of a trigger: one more than the last layer that used it in this advance, or 0
} sn_parameter_value;

// Occurrences of one event, evenly spaced, that wait to be taken.
typedef struct sn_event_run {
    sn_animator_event event;
    double moment, period; // on the animator's clock
    uint64_t count;
} sn_event_run;

// In the order that they are applied.
typedef enum sn_adjustment_kind {
    SN_ADJUST_MORPH,
    SN_ADJUST_JOINT,
    SN_ADJUST_FEET,
    SN_ADJUST_LOOK,
    SN_ADJUST_LIMB,
} sn_adjustment_kind;

typedef struct sn_adjustment {
    sn_adjustment_kind kind;
    uint32_t node, target; // with `kind`, these tell it from others
    union {
        float morph;
        sn_joint_override joint;
        sn_feet_goal feet;
        sn_look_goal look;
        sn_limb_goal limb;
    };
} sn_adjustment;

struct sn_animator {
    const sn_graph* graph;
    sn_player* players;         // one a layer; these two are part of the animator's own block
    sn_parameter_value* values; // one a parameter
    sn_event_run* runs;
    uint32_t run_count;
    bool changed;            // since the pose was last computed
    float unsettled_seconds; // likewise
    double clock;            // seconds in either direction; 0 before the first advance
    sn_motion motion;
    SN_ARRAY(sn_adjustment) adjustments;
    sn_pose* scratch[2]; // NULL where the stack serves
    sn_footing footing;
};

static inline sn_strand* sn_player_get_current(sn_player* player) {
    return &player->strands[player->strand_count - 1];
}

// A strand's share of its layer, when the fade has come so far.
static inline float sn_player_get_weight(const sn_player* player, uint32_t strand, double faded) {
    return (float)(strand + 1 == player->strand_count ? faded
                                                      : player->strands[strand].held_weight * (1.0 - faded));
}

static inline float sn_animator_get_layer_weight(const sn_animator* animator, uint32_t layer) {
    uint32_t parameter = animator->graph->layers[layer].weight;
    return parameter == SN_NONE ? 1.0f : sn_weight_clamp(animator->values[parameter].eased);
}

// After a parameter's eased value has changed.
void sn_animator_refresh(sn_animator* animator);

// ---- strand.c

// A single pose, which has no cycle to loop.
static inline bool sn_state_is_still(const sn_graph_state* state) {
    return state->clip_count == 1 && state->clips->duration <= 0.0f;
}

// Keeps its phase.
void sn_strand_assign(sn_strand* strand, const sn_graph_state* state, bool loop, float speed,
                      const sn_parameter_value* values);

// `direction` is that of the animator's time: 1 or -1.
void sn_strand_seek(sn_strand* strand, double phase, double direction);

// Sets its weights and its rate from the parameters.
void sn_strand_refresh(sn_strand* strand, const sn_parameter_value* values);

// Seconds into one of its clips.
double sn_strand_get_time(const sn_strand* strand, uint32_t clip);

// The share of its cycle that lies behind it, in the direction that it plays.
double sn_strand_get_progress(const sn_strand* strand, double direction);

sn_motion sn_strand_measure_motion(const sn_strand* strand, const sn_root_motion* root,
                                   const sn_cycle_step* step);

// Adds its clips to the sum, sampling all but a first one into `spare`.
void sn_strand_add_to_sum(const sn_strand* strand, const sn_root_motion* root, float weight, sn_pose_sum* sum,
                          sn_pose* spare);

// ---- fade.c

// Fades the layer to a new strand, and returns it. The caller sets its phase.
sn_strand* sn_animator_start(sn_animator* animator, uint32_t layer, const sn_graph_state* state, float fade);

void sn_player_end_fade(sn_player* player);

// ---- events.c

// Runs that an animator of this graph has room for.
size_t sn_graph_count_event_runs(const sn_graph* graph);

// A stretch of time in which a strand keeps its rate, and its weight changes evenly.
typedef struct sn_stretch {
    uint32_t layer;
    double start, seconds; // on the animator's clock
    float weights[2];      // at its two ends
} sn_stretch;

void sn_animator_collect_events(sn_animator* animator, sn_strand* strand, const sn_cycle_step* step,
                                const sn_stretch* stretch);

// ---- evaluate.c

// Room for a pose on the stack.
typedef union sn_stack_pose {
    sn_pose pose;
    sn_row rows[1 + SN_MAX_STACK_ROWS];
} sn_stack_pose;

// Working pose 0 or 1, as one of this rig. It holds nothing yet.
sn_pose* sn_animator_get_scratch(sn_animator* animator, uint32_t index, const sn_rig* rig,
                                 sn_stack_pose* room);

// ---- adjust.c

void sn_animator_adjust(sn_animator* animator, const sn_mat4* placement, sn_pose* pose);
