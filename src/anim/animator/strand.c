// One play of a state: the weights of its clips, the cycle that they share, and their pose and motion.
#include "anim/animator/animator.h"

// A state that is only still poses, and does not loop, is over in this many seconds.
#define INSTANT 1e-9

static float read_eased(const sn_parameter_value* values, uint32_t parameter, float otherwise) {
    return parameter == SN_NONE ? otherwise : values[parameter].eased;
}

static void weigh_by_parameters(sn_strand* strand, const sn_parameter_value* values) {
    const sn_graph_state* state = strand->state;
    double total = 0.0;
    for (uint32_t i = 0; i < state->clip_count; i++) {
        strand->weights[i] = SN_MAX(read_eased(values, state->clips[i].weight, 1.0f), 0.0f);
        total += strand->weights[i];
    }
    for (uint32_t i = 0; i < state->clip_count; i++) {
        strand->weights[i] = (float)(total > 0.0 ? strand->weights[i] / total : 1.0 / state->clip_count);
    }
}

// Cycles a second, at a speed of 1.
static double find_rate(const sn_strand* strand, sn_vec2 at) {
    const sn_graph_state* state = strand->state;
    double seconds = 0.0, timed_weight = 0.0, stride_x = 0.0, stride_y = 0.0;
    for (uint32_t i = 0; i < state->clip_count; i++) {
        double share = (double)strand->weights[i] * state->clips[i].duration;
        seconds += share;
        timed_weight += share > 0.0 ? strand->weights[i] : 0.0; // a still pose has no say
        if (state->paced) {
            stride_x += share * state->points[i].x;
            stride_y += share * state->points[i].y;
        }
    }
    if (seconds == 0.0) {
        return state->clip_count == 0 ? 1.0 : strand->loop ? 0.0 : 1.0 / INSTANT;
    }
    double stride_squared = stride_x * stride_x + stride_y * stride_y;
    return stride_squared > 0.0 ? sqrt(((double)at.x * at.x + (double)at.y * at.y) / stride_squared)
                                : timed_weight / seconds;
}

void sn_strand_refresh(sn_strand* strand, const sn_parameter_value* values) {
    const sn_graph_state* state = strand->state;
    sn_vec2 at = {read_eased(values, state->x, 0.0f), read_eased(values, state->y, 0.0f)};
    if (state->x != SN_NONE) {
        sn_blend_space_weigh(state->clip_count, state->points, at, strand->weights);
    } else {
        weigh_by_parameters(strand, values);
    }
    strand->heaviest = 0;
    for (uint32_t i = 1; i < state->clip_count; i++) {
        strand->heaviest = strand->weights[i] > strand->weights[strand->heaviest] ? i : strand->heaviest;
    }
    strand->rate = find_rate(strand, at) * strand->speed * read_eased(values, state->speed_parameter, 1.0f);
}

double sn_strand_get_time(const sn_strand* strand, uint32_t clip) {
    const sn_graph_clip* played = &strand->state->clips[clip];
    double phase = strand->phase + played->phase;
    return (phase >= 1.0 && strand->loop ? phase - 1.0 : phase) * played->duration;
}

double sn_strand_get_progress(const sn_strand* strand, double direction) {
    bool mirrors = strand->rate * direction < 0.0 && (strand->phase > 0.0 || !strand->loop);
    return mirrors ? 1.0 - strand->phase : strand->phase;
}

void sn_strand_assign(sn_strand* strand, const sn_graph_state* state, bool loop, float speed,
                      const sn_parameter_value* values) {
    strand->state = state;
    strand->loop = loop && !sn_state_is_still(state);
    strand->speed = speed;
    sn_strand_refresh(strand, values);
}

void sn_strand_seek(sn_strand* strand, double phase, double direction) {
    strand->phase = sn_cycle_step_make(phase, 0.0, strand->loop).to;
    strand->played = sn_strand_get_progress(strand, direction);
}

sn_motion sn_strand_measure_motion(const sn_strand* strand, const sn_root_motion* root,
                                   const sn_cycle_step* step) {
    sn_motion mean = {0};
    for (uint32_t i = 0; i < strand->state->clip_count; i++) {
        if (strand->weights[i] > 0.0f) {
            const sn_graph_clip* clip = &strand->state->clips[i];
            sn_cycle_step own = sn_cycle_step_shift(*step, clip->phase);
            sn_motion_accumulate(&mean, sn_root_motion_measure_step(root, clip->id, &own),
                                 strand->weights[i]);
        }
    }
    return mean;
}

void sn_strand_add_to_sum(const sn_strand* strand, const sn_root_motion* root, float weight, sn_pose_sum* sum,
                          sn_pose* spare) {
    for (uint32_t i = 0; i < strand->state->clip_count; i++) {
        float share = weight * strand->weights[i];
        if (share > 0.0f) {
            sn_pose* sampled = sum->heaviest > 0.0f ? spare : sum->pose;
            sn_clip_id clip = strand->state->clips[i].id;
            float time = (float)sn_strand_get_time(strand, i);
            sn_pose_sample(sampled, clip, time);
            if (root) {
                sn_root_motion_remove(root, clip, time, sampled);
            }
            sn_pose_sum_add(sum, sampled, share);
        }
    }
}
