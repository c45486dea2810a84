// Building a timeline's index.
#include "anim/timeline.h"

#include <math.h>
#include <string.h>

// Points each cell at the last key of the cells before it. Returns the most keys in one cell.
static uint32_t fill_cells(const sn_timeline* timeline, uint32_t* cells) {
    uint32_t most = 0;
    uint32_t passed = 0;
    for (uint32_t cell = 0; cell <= timeline->key_count; cell++) {
        uint32_t before = passed;
        while (passed < timeline->key_count &&
               sn_timeline_get_cell(timeline, timeline->times[passed]) == cell) {
            passed++;
        }
        cells[cell] = before > 0 ? before - 1 : 0;
        most = SN_MAX(most, passed - before);
    }
    return most;
}

const sn_timeline* sn_timeline_create(sn_arena* arena, const float* times, uint32_t key_count) {
    sn_timeline* timeline = sn_arena_alloc(arena, 1, sizeof *timeline);
    uint32_t* cells = sn_arena_alloc(arena, (size_t)key_count + 1, sizeof *cells);
    if (!timeline || !cells) {
        return NULL;
    }
    // One more cell than there are intervals, so that even keys never share a cell through rounding.
    double range = (double)times[key_count - 1] - (double)times[0];
    *timeline = (sn_timeline){times, cells, range > 0.0 ? key_count / range : 0.0, key_count, 1};
    uint32_t most = fill_cells(timeline, cells);
    while (timeline->first_step <= most / 2) {
        timeline->first_step *= 2;
    }

    size_t padded_count = (size_t)key_count + timeline->first_step;
    float* padded = sn_arena_alloc(arena, padded_count, sizeof *padded);
    if (!padded) {
        return NULL;
    }
    memcpy(padded, times, key_count * sizeof *times);
    for (size_t key = key_count; key < padded_count; key++) {
        padded[key] = INFINITY;
    }
    timeline->times = padded;
    return timeline;
}
