// Packing one channel's keys and times for the crowd shaders.
#include "render/crowd_rig.h"

#include "render/shaders/crowd_interface.h"

#include <math.h>
#include <string.h>

// How far a key may be from its even place, as a share of the interval, and still be found by arithmetic.
#define EVEN_TOLERANCE 1e-4

bool sn_packed_rig_append(sn_packed_rig* rig, size_t count, uint32_t* first) {
    *first = rig->cells.count;
    if (!SN_ARRAY_RESIZE(rig->context, rig->cells, *first + count)) {
        return false;
    }
    memset(rig->cells.items + *first, 0, count * sizeof(sn_rig_cell));
    return true;
}

// 0 unless the keys are evenly spaced.
static float get_keys_per_second(const sn_channel* channel) {
    const float* times = channel->times;
    double interval = ((double)times[channel->key_count - 1] - times[0]) / (channel->key_count - 1);
    bool even = interval > 1e-30;
    for (uint32_t key = 0; even && key < channel->key_count; key++) {
        even = fabs(times[0] + key * interval - times[key]) <= EVEN_TOLERANCE * interval;
    }
    return even ? (float)(1 / interval) : 0;
}

// Channels with the same times share one timeline, which then stays in the GPU's cache.
static bool add_timeline(sn_packed_rig* rig, const sn_channel* channel, uint32_t* first) {
    size_t bytes = channel->key_count * sizeof(float);
    const uint64_t key[2] = {sn_hash(channel->times, bytes, 0), bytes};
    *first = sn_table_find(&rig->timelines, key);
    if (*first != SN_NONE && memcmp(rig->cells.items + *first + 1, channel->times, bytes) == 0) {
        return true;
    }
    if (!sn_packed_rig_append(rig, 1 + (channel->key_count + 3ull) / 4, first)) {
        return false;
    }
    rig->cells.items[*first] = (sn_rig_cell){.floats = {channel->times[0], get_keys_per_second(channel)}};
    memcpy(rig->cells.items + *first + 1, channel->times, bytes);
    return sn_table_put(&rig->timelines, key, *first);
}

static void scale_cell(sn_rig_cell* cell, float factor) {
    for (int i = 0; i < 4; i++) {
        cell->floats[i] *= factor;
    }
}

static void scale_tangents(sn_rig_cell* values, const sn_channel* channel) {
    for (size_t key = 0; key + 1 < channel->key_count; key++) {
        float seconds = channel->times[key + 1] - channel->times[key];
        scale_cell(&values[3 * key + 2], seconds);
        scale_cell(&values[3 * key + 3], seconds);
    }
}

// Flips keys so that each is on the shorter arc from the one before, as judged by the channel's own two.
static void align_rotations(sn_rig_cell* values, const sn_channel* channel) {
    float sign = 1;
    for (size_t key = 1; key < channel->key_count; key++) {
        const float *from = channel->values + 4 * (key - 1), *to = from + 4;
        double cosine = 0;
        for (int i = 0; i < 4; i++) {
            cosine += (double)from[i] * to[i];
        }
        sign = cosine < 0 ? -sign : sign;
        scale_cell(&values[key], sign);
    }
}

static bool is_constant(const sn_rig_cell* values, uint32_t key_count, bool cubic) {
    bool constant = true;
    for (size_t i = 1; constant && i + cubic < key_count * (cubic ? 3ull : 1); i++) {
        bool is_tangent = cubic && i % 3 != 1;
        for (int lane = 0; lane < 4; lane++) {
            constant &= values[i].floats[lane] == (is_tangent ? 0 : values[cubic].floats[lane]);
        }
    }
    return constant;
}

bool sn_packed_rig_add_track(sn_packed_rig* rig, const sn_channel* channel, uint32_t width, uint32_t first,
                             sn_rig_cell* track) {
    static const uint32_t kinds[] = {[SN_INTERPOLATION_LINEAR] = TRACK_LINEAR,
                                     [SN_INTERPOLATION_STEP] = TRACK_STEP,
                                     [SN_INTERPOLATION_CUBIC] = TRACK_CUBIC};
    bool cubic = channel->interpolation == SN_INTERPOLATION_CUBIC;
    uint32_t value_count = channel->value_count / width, first_value;
    if (!sn_packed_rig_append(rig, value_count, &first_value)) {
        return false;
    }
    sn_rig_cell* values = rig->cells.items + first_value;
    uint32_t lane = channel->property == SN_PROPERTY_WEIGHT ? channel->index % 4 : 0;
    size_t bytes = SN_MIN(width - first, 4u) * sizeof(float);
    for (size_t i = 0; i < value_count; i++) {
        memcpy(values[i].floats + lane, channel->values + i * width + first, bytes);
    }
    if (cubic) {
        scale_tangents(values, channel);
    } else if (channel->property == SN_PROPERTY_ROTATION) {
        align_rotations(values, channel);
    }
    if (is_constant(values, channel->key_count, cubic)) {
        *track = values[cubic];
        rig->cells.count = first_value;
        return true;
    }
    *track = (sn_rig_cell){{first_value, 0, channel->key_count - 1, kinds[channel->interpolation]}};
    return add_timeline(rig, channel, &track->words[1]);
}
