// Evaluating channels at a track's keys.
#include "anim/resample.h"

#include <math.h>

// The part of a channel that one of the timeline's keys starts.
typedef struct segment {
    size_t key, next; // the same key where its value is held
    double seconds;   // from `key` to `next`
    double fraction;
} segment;

// `passed` counts the channel's keys so far, and starts at zero for the timeline's first key.
static segment find_segment(const sn_channel* channel, const sn_timeline* timeline, uint32_t key,
                            uint32_t* passed) {
    const float* times = channel->times;
    float time = timeline->times[key];
    bool just_before = timeline->times[key + 1] == time;
    while (*passed < channel->key_count && (just_before ? times[*passed] < time : times[*passed] <= time)) {
        ++*passed;
    }
    size_t start = *passed > 0 ? *passed - 1 : 0;
    if (*passed == 0 || *passed == channel->key_count || channel->interpolation == SN_INTERPOLATION_STEP) {
        return (segment){start, start, 0.0, 0.0};
    }
    double seconds = (double)times[start + 1] - (double)times[start];
    return (segment){start, start + 1, seconds, ((double)time - (double)times[start]) / seconds};
}

bool sn_source_is_constant(const sn_source* source) {
    const sn_channel* channel = source->channel;
    if (channel->interpolation == SN_INTERPOLATION_CUBIC) {
        return channel->key_count == 1;
    }
    for (size_t index = source->target.width; index < channel->value_count; index++) {
        if (channel->values[index] != channel->values[index - source->target.width]) {
            return false;
        }
    }
    return true;
}

void sn_source_write_constant(const sn_source* source, sn_row* rows) {
    sn_target target = source->target;
    size_t tangent_width = source->channel->interpolation == SN_INTERPOLATION_CUBIC ? target.width : 0;
    float* out = sn_rows_get_floats(rows) + target.lane;
    for (size_t component = 0; component < target.width; component++) {
        out[component * target.stride] = source->channel->values[tangent_width + component];
    }
}

// How much of each of a segment's two keys its value has.
typedef struct shares {
    double from, to;
} shares;

static shares get_slerp_shares(const float* from, const float* to, double fraction) {
    double cosine = 0.0;
    for (size_t component = 0; component < 4; component++) {
        cosine += (double)from[component] * (double)to[component];
    }
    shares result = {1.0 - fraction, fraction};
    if (fraction > 0.0 && fabs(cosine) < 1.0) {
        double angle = acos(fabs(cosine));
        result = (shares){sin(result.from * angle) / sin(angle), sin(result.to * angle) / sin(angle)};
    }
    result.to = cosine < 0.0 ? -result.to : result.to;
    return result;
}

// Signs are carried along the chain of keys, and not judged against the flipped ones, so that an exact half
// turn goes the way that its own two keys say.
static void align_rotations(sn_row* values, uint32_t key_count, uint32_t lane) {
    double previous[4] = {0.0};
    float sign = 1.0f;
    for (sn_row* key = values; key < values + (size_t)4 * key_count; key += 4) {
        double cosine = 0.0;
        for (size_t row = 0; row < 4; row++) {
            cosine += previous[row] * (double)key[row].lanes[lane];
            previous[row] = key[row].lanes[lane];
        }
        sign = cosine < 0.0 ? -sign : sign;
        for (size_t row = 0; row < 4; row++) {
            key[row].lanes[lane] *= sign;
        }
    }
}

void sn_source_write_keys(const sn_source* source, const sn_timeline* timeline, sn_row* values) {
    const sn_channel* channel = source->channel;
    sn_target target = source->target;
    bool is_rotation = channel->property == SN_PROPERTY_ROTATION;
    uint32_t passed = 0;
    for (uint32_t key = 0; key < timeline->key_count; key++) {
        segment part = find_segment(channel, timeline, key, &passed);
        const float* from = channel->values + part.key * target.width;
        const float* to = channel->values + part.next * target.width;
        shares share = is_rotation ? get_slerp_shares(from, to, part.fraction)
                                   : (shares){1.0 - part.fraction, part.fraction};
        float* out = sn_rows_get_floats(values + (size_t)key * target.row_count) + target.lane;
        for (size_t component = 0; component < target.width; component++) {
            out[component * target.stride] =
                (float)(share.from * (double)from[component] + share.to * (double)to[component]);
        }
    }
    if (is_rotation) {
        align_rotations(values, timeline->key_count, target.lane);
    }
}

// Writes one component of a Hermite segment as a polynomial that starts at the segment's fraction and covers
// `length` of it. `from` and `to` point at the component's in-tangents.
static void write_cubic(const float* from, const float* to, size_t width, segment part, double length,
                        sn_row* powers, size_t lane) {
    double start = from[width];
    double rise = (double)to[width] - start;
    double start_slope = (double)from[2 * width] * part.seconds;
    double end_slope = (double)to[0] * part.seconds;
    double square = 3.0 * rise - 2.0 * start_slope - end_slope;
    double cube = start_slope + end_slope - 2.0 * rise;
    double t = part.fraction;
    powers[0].lanes[lane] = (float)(start + (start_slope + (square + cube * t) * t) * t);
    powers[1].lanes[lane] = (float)((start_slope + (2.0 * square + 3.0 * cube * t) * t) * length);
    powers[2].lanes[lane] = (float)((square + 3.0 * cube * t) * length * length);
    powers[3].lanes[lane] = (float)(cube * length * length * length);
}

void sn_source_write_cubics(const sn_source* source, const sn_timeline* timeline, sn_row* powers) {
    const sn_channel* channel = source->channel;
    sn_target target = source->target;
    uint32_t passed = 0;
    for (uint32_t key = 0; key < timeline->key_count; key++, powers += (size_t)4 * target.row_count) {
        segment part = find_segment(channel, timeline, key, &passed);
        double seconds = (double)timeline->times[key + 1] - (double)timeline->times[key];
        double length = part.key == part.next ? 0.0 : seconds / part.seconds;
        const float* from = channel->values + 3 * part.key * target.width;
        const float* to = channel->values + 3 * part.next * target.width;
        for (size_t component = 0; component < target.width; component++) {
            size_t place = target.lane + component * target.stride;
            write_cubic(from + component, to + component, target.width, part, length,
                        powers + 4 * (place / SN_ROW_LANES), place % SN_ROW_LANES);
        }
    }
}
