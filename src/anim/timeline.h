// Key times with an index, so that finding any time is as quick as finding the next one.
#pragma once

#include "base/memory.h"

typedef struct sn_timeline {
    const float* times;    // never decreasing, and followed by enough infinities for any search
    const uint32_t* cells; // for each equal slice of the time range, the key where its search starts
    double cells_per_second;
    uint32_t key_count;
    uint32_t first_step; // of the search: a power of two, and 1 for evenly spaced keys
} sn_timeline;

// Where a time falls.
typedef struct sn_span {
    uint32_t key;
    uint32_t next;  // the key after it, if there is one
    float fraction; // of the way from `key` to `next`
} sn_span;

// Copies `key_count` times, at least one. NULL if memory ran out.
const sn_timeline* sn_timeline_create(sn_arena* arena, const float* times, uint32_t key_count);

static inline uint32_t sn_timeline_get_cell(const sn_timeline* timeline, float time) {
    return (uint32_t)(((double)time - (double)timeline->times[0]) * timeline->cells_per_second);
}

// Finds the last key at or before `time`. An earlier time, or NaN, gives the first key.
static inline sn_span sn_timeline_find(const sn_timeline* timeline, float time) {
    const float* times = timeline->times;
    uint32_t last = timeline->key_count - 1;
    if (!(time >= times[0])) {
        return (sn_span){0, 0, 0.0f};
    }
    if (time >= times[last]) {
        return (sn_span){last, last, 0.0f};
    }
    uint32_t key = timeline->cells[sn_timeline_get_cell(timeline, time)];
    for (uint32_t step = timeline->first_step; step > 0; step /= 2) {
        key += step * (uint32_t)(times[key + step] <= time); // a branch here could not be predicted
    }
    double start = times[key];
    return (sn_span){key, key + 1, (float)(((double)time - start) / ((double)times[key + 1] - start))};
}
