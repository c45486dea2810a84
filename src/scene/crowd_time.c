// A scene's clock, and members' clip times as functions of it. All that grows with time is an integer.
#include "scene/crowd.h"

#include <math.h>

// Of one step of the clock, in seconds: its ticks fit 63 bits.
#define LONGEST_STEP 0x1p40

void sn_scene_advance_clock(sn_scene* scene, double seconds) {
    double ticks =
        fmin(fmax(seconds, -LONGEST_STEP), LONGEST_STEP) * SN_TICKS_PER_SECOND + scene->spare_ticks;
    double whole_ticks = round(ticks);
    scene->ticks += (uint64_t)(int64_t)whole_ticks;
    scene->spare_ticks = ticks - whole_ticks;
}

static float get_duration(const sn_model* model, uint32_t clip) {
    return clip < model->clips.count ? model->clips.items[clip].duration : 0;
}

sn_timed_playback sn_playback_start(const sn_playback* playback, const sn_model* model, uint64_t ticks) {
    sn_playback now = *playback;
    sn_playback_advance(&now, model, 0);
    float duration = get_duration(model, now.clip.index);
    sn_timed_playback timed = {
        .start = ticks, .clip = now.clip.index, .time = (float)now.time, .speed = now.speed};
    if (now.loop && duration > 0) {
        double cycles_per_tick = (double)now.speed / duration / SN_TICKS_PER_SECOND;
        timed.cycles_per_tick = 2 * (uint64_t)(int64_t)((cycles_per_tick - trunc(cycles_per_tick)) * 0x1p63);
        timed.period = duration;
    } else if (now.loop) {
        timed.period = 1; // a loop of no length stands still, whatever its period
    }
    return timed;
}

// The twin of get_clip_time. Integers become floats in pieces of 24 bits, which no device rounds.
static float get_clip_time(const sn_timed_playback* timed, uint64_t ticks) {
    uint64_t elapsed = ticks - timed->start;
    if (timed->period > 0) {
        uint32_t cycle = (uint32_t)(elapsed * timed->cycles_per_tick >> 32);
        float time = timed->time + (float)((cycle + 0x80) >> 8) * 0x1p-24f * timed->period;
        return time >= timed->period ? time - timed->period : time;
    }
    float elapsed_ticks = (float)(int32_t)(elapsed >> 24) * 0x1p24f + (float)(elapsed & 0xffffff);
    return fmaxf(timed->time + elapsed_ticks * (1.0f / SN_TICKS_PER_SECOND) * timed->speed, 0);
}

sn_playback sn_playback_read(const sn_timed_playback* timed, const sn_model* model, uint64_t ticks) {
    float time = fminf(get_clip_time(timed, ticks), get_duration(model, timed->clip));
    return (sn_playback){{timed->clip}, timed->period > 0, timed->speed, time};
}
