// Counting the times that a step passes. A count is the difference of one function at the step's two ends, so
// counts add up exactly, however the time is divided.
#include "anim/cycle.h"

#include "base/memory.h"

#include <math.h>

// In cycles. A step that was meant to reach the end of one does so, whatever its rounding.
#define SNAP 1e-12

// Beyond this many cycles, a double no longer counts them one by one.
#define MAX_LAPS 0x1p52

sn_cycle_step sn_cycle_step_make(double from, double cycles, bool loop) {
    sn_cycle_step step = {.from = from, .to = from + cycles, .loop = loop, .reverse = cycles < 0.0};
    if (step.to > SNAP && step.to < 1.0 - SNAP) {
        return step;
    }
    step.to = fmin(fmax(step.to, loop ? -MAX_LAPS : 0.0), loop ? MAX_LAPS : 1.0);
    double nearest = round(step.to);
    step.to = fabs(step.to - nearest) <= SNAP && fabs(cycles) > SNAP ? nearest : step.to;
    if (loop) {
        step.laps = floor(step.to);
        step.to = fmin(step.to - step.laps, 1.0 - 0x1p-53);
    }
    return step;
}

bool sn_cycle_step_from_playback(const sn_playback* playback, const sn_model* model, double seconds,
                                 sn_cycle_step* step) {
    const sn_clip* clip = sn_model_get_clip(model, playback->clip);
    double played = seconds * (double)playback->speed;
    if (!clip || clip->duration <= 0.0f || !isfinite(played + playback->time)) {
        return false;
    }
    sn_playback before = *playback, after = *playback;
    sn_playback_advance(&before, model, 0.0);
    sn_playback_advance(&after, model, seconds);
    double duration = clip->duration;
    double laps = playback->loop ? round((before.time + played - after.time) / duration) : 0.0;
    *step = (sn_cycle_step){before.time / duration, after.time / duration,
                            fmin(fmax(laps, -MAX_LAPS), MAX_LAPS), playback->loop, played < 0.0};
    return true;
}

sn_cycle_step sn_cycle_step_shift(sn_cycle_step step, double offset) {
    if (offset > 0.0) {
        bool from_wraps = step.from + offset >= 1.0;
        bool to_wraps = step.to + offset >= 1.0;
        step.from = step.from + offset - from_wraps;
        step.to = step.to + offset - to_wraps;
        step.laps += to_wraps - from_wraps;
    }
    return step;
}

// Whether play has left the place behind, or come to a stop on it.
static bool is_past(const sn_cycle_step* step, double at, double place) {
    return step->reverse ? at < place || (!step->loop && at <= 0.0)
                         : at > place || (!step->loop && at >= 1.0);
}

uint64_t sn_cycle_step_count_passes(const sn_cycle_step* step, double place) {
    double count = fabs(step->laps) + is_past(step, step->to, place) - is_past(step, step->from, place);
    return count > 0.0 ? (uint64_t)count : 0;
}

uint64_t sn_playback_count_passes(const sn_playback* playback, const sn_model* model, double seconds,
                                  float time) {
    sn_cycle_step step;
    if (!sn_cycle_step_from_playback(playback, model, seconds, &step)) {
        return 0;
    }
    double place = (double)time / sn_model_get_clip(model, playback->clip)->duration;
    return place >= 0.0 && place <= 1.0 ? sn_cycle_step_count_passes(&step, place) : 0;
}
