// Lists of key times.
#include "anim/times.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool sn_times_add(sn_context* context, sn_times* times, const sn_channel* channel) {
    size_t count = channel->key_count, size = count * sizeof(float);
    // Most channels have the times of the one before.
    if (times->count >= count && memcmp(times->items + times->count - count, channel->times, size) == 0) {
        return true;
    }
    if (!SN_ARRAY_RESIZE(context, *times, times->count + count)) {
        return false;
    }
    memcpy(times->items + times->count - count, channel->times, size);
    return true;
}

static int compare_times(const void* left, const void* right) {
    float a = *(const float*)left, b = *(const float*)right;
    return (a > b) - (a < b);
}

void sn_times_sort(sn_times* times) {
    if (times->count < 2) {
        return;
    }
    qsort(times->items, times->count, sizeof(float), compare_times);
    uint32_t count = 1;
    for (uint32_t i = 1; i < times->count; i++) {
        if (times->items[i] > times->items[count - 1]) {
            times->items[count++] = times->items[i];
        }
    }
    times->count = count;
}

bool sn_times_subdivide(sn_context* context, sn_times* times, float interval, uint32_t least, uint32_t most) {
    for (uint32_t key = 1, count = times->count; key < count; key++) {
        double start = times->items[key - 1], gap = times->items[key] - start;
        // A gap that is one interval but for rounding stays whole.
        uint32_t parts = (uint32_t)fmin(fmax(ceil(gap / interval - 0.01), least), most);
        for (uint32_t part = 1; part < parts; part++) {
            if (!SN_ARRAY_PUSH(context, *times, (float)(start + gap * part / parts))) {
                return false;
            }
        }
    }
    sn_times_sort(times);
    return true;
}
