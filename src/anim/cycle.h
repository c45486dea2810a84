// Steps through a cycle, which runs from 0 to 1 whatever its length in seconds.
#pragma once

#include <sinew/motion.h>

sn_status sn_playback_check(const sn_playback* playback, const sn_model* model, sn_diagnostic* error);

typedef struct sn_cycle_step {
    double from, to; // within the cycle
    double laps;     // the whole cycles between them, negative in reverse
    bool loop;
    bool reverse;
} sn_cycle_step;

// The step of `cycles` from `from`. One that does not loop stops at either end.
sn_cycle_step sn_cycle_step_make(double from, double cycles, bool loop);

// The step that sn_playback_advance would take. False if the clip takes no time.
bool sn_cycle_step_from_playback(const sn_playback* playback, const sn_model* model, double seconds,
                                 sn_cycle_step* step);

// The same step in a looping cycle that starts `offset` into this one.
sn_cycle_step sn_cycle_step_shift(sn_cycle_step step, double offset);

// As sn_playback_count_passes, for a place from 0 to 1.
uint64_t sn_cycle_step_count_passes(const sn_cycle_step* step, double place);

// The move along a clip's path.
sn_motion sn_root_motion_measure_step(const sn_root_motion* root, sn_clip_id clip, const sn_cycle_step* step);

// None if the model has nothing that moves.
sn_node_id sn_root_motion_get_joint(const sn_root_motion* root);

static inline void sn_motion_accumulate(sn_motion* sum, sn_motion motion, float weight) {
    sum->translation = sn_vec3_add(sum->translation, sn_vec3_scale(motion.translation, weight));
    sum->yaw += motion.yaw * weight;
}

// One move and then another.
sn_motion sn_motion_chain(sn_motion first, sn_motion second);
