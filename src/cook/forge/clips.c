// Writing the .fanim: a sampler for each channel, with cubic splines restated as lines.
#include "cook/forge/writer.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// How far a line may be from its spline, as a share of the channel's largest value.
#define SPLINE_TOLERANCE 1e-4f

enum {
    MOST_PIECES = 256, // between two keys
};

typedef struct key_list {
    SN_ARRAY(float) times, values;
} key_list;

typedef struct spline {
    const sn_channel* channel;
    size_t width;
    float tolerance;
} spline;

typedef struct point {
    float values[SN_FORGE_MAX_TARGETS];
} point;

// Between `key` and the next.
static point evaluate(const spline* s, size_t key, float t) {
    const float* from = s->channel->values + 3 * s->width * key;
    const float* to = from + 3 * s->width;
    float seconds = s->channel->times[key + 1] - s->channel->times[key], rest = 1 - t;
    point p = {{0}};
    for (size_t i = 0; i < s->width; i++) {
        p.values[i] =
            rest * rest * ((1 + 2 * t) * from[s->width + i] + t * seconds * from[2 * s->width + i]) +
            t * t * ((1 + 2 * rest) * to[s->width + i] - rest * seconds * to[i]);
    }
    if (s->channel->property == SN_PROPERTY_ROTATION) {
        sn_quat q = {p.values[0], p.values[1], p.values[2], p.values[3]};
        q = sn_quat_normalize(&q) ? q : (sn_quat)SN_QUAT_IDENTITY;
        memcpy(p.values, &q, sizeof q);
    }
    return p;
}

// Judged at the quarters of each piece, since an S-curve meets its chord in the middle.
static bool is_near_lines(const spline* s, size_t key, uint32_t piece_count) {
    float step = 1 / (float)piece_count;
    for (uint32_t piece = 0; piece < piece_count; piece++) {
        float start = (float)piece * step;
        point a = evaluate(s, key, start), b = evaluate(s, key, start + step);
        for (int quarter = 1; quarter < 4; quarter++) {
            float t = (float)quarter / 4;
            point curved = evaluate(s, key, start + t * step);
            for (size_t i = 0; i < s->width; i++) {
                if (fabsf(a.values[i] + (b.values[i] - a.values[i]) * t - curved.values[i]) > s->tolerance) {
                    return false;
                }
            }
        }
    }
    return true;
}

static void add_key(sn_forge_writer* w, key_list* keys, float time, const float* value, size_t width) {
    bool added = SN_ARRAY_PUSH(w->cook->context, keys->times, time);
    for (size_t i = 0; added && i < width; i++) {
        added = SN_ARRAY_PUSH(w->cook->context, keys->values, value[i]);
    }
    sn_forge_check_memory(w, added);
}

static void resample(sn_forge_writer* w, const sn_channel* channel, size_t width, key_list* keys) {
    spline s = {channel, width, 0};
    for (size_t i = 0; i < channel->value_count; i++) {
        bool is_tangent = i / width % 3 != 1;
        s.tolerance =
            is_tangent ? s.tolerance : fmaxf(s.tolerance, SPLINE_TOLERANCE * fabsf(channel->values[i]));
    }
    uint32_t most_pieces = SN_MIN(MOST_PIECES, (SN_FORGE_MAX_KEYS - 1) / channel->key_count);
    for (size_t key = 0; key < channel->key_count && w->status == SN_OK; key++) {
        float start = channel->times[key],
              seconds = key + 1 < channel->key_count ? channel->times[key + 1] - start : 0;
        add_key(w, keys, start, channel->values + (3 * key + 1) * width, width);
        uint32_t piece_count = 1;
        while (seconds > 0 && 2 * piece_count <= most_pieces && !is_near_lines(&s, key, piece_count)) {
            piece_count *= 2;
        }
        for (uint32_t piece = 1; piece < piece_count; piece++) {
            float t = (float)piece / (float)piece_count, time = start + t * seconds;
            if (time > keys->times.items[keys->times.count - 1] && time < channel->times[key + 1]) {
                add_key(w, keys, time, evaluate(&s, key, t).values, width);
            }
        }
    }
}

static void put_sampler(sn_forge_writer* w, const sn_clip* clip, uint32_t index, key_list* keys) {
    sn_context* context = w->cook->context;
    sn_channel channel = sn_clip_get_channel(clip, index);
    sn_forge_sampler record = {channel.key_count, sn_channel_get_width(w->model, &channel),
                               channel.interpolation};
    keys->times.count = keys->values.count = 0;
    if (channel.interpolation == SN_INTERPOLATION_CUBIC) {
        sn_forge_warn_if(w, true, "cubic splines; they were resampled as linear keys");
        resample(w, &channel, record.width, keys);
        record = (sn_forge_sampler){keys->times.count, record.width, SN_INTERPOLATION_LINEAR};
        channel.times = keys->times.items;
    } else if (sn_forge_check_memory(w, SN_ARRAY_RESIZE(context, keys->values, channel.value_count))) {
        sn_clip_read_keys(clip, index, 0, channel.key_count, keys->values.items);
    }
    sn_forge_check_count(w, record.key_count, SN_FORGE_MAX_KEYS, "keys in a channel");
    SN_FORGE_PUT(w, record);
    sn_forge_put(w, channel.times, record.key_count * sizeof(float));
    sn_forge_put(w, keys->values.items, keys->values.count * sizeof(float));
}

static bool can_hold(const sn_forge_writer* w, sn_channel channel) {
    if (channel.property != SN_PROPERTY_WEIGHTS) {
        return sn_property_moves_node(channel.property);
    }
    return w->is_in_scene[channel.node.index] &&
           w->model->nodes.items[channel.node.index].mesh.index == w->morphed_mesh;
}

static void put_clip(sn_forge_writer* w, uint32_t index, key_list* keys) {
    const sn_clip* clip = &w->model->clips.items[index];
    uint32_t total = sn_clip_get_channel_count(clip), count = 0;
    float duration = 0;
    for (uint32_t i = 0; i < total; i++) {
        sn_channel channel = sn_clip_get_channel(clip, i);
        if (can_hold(w, channel)) {
            count++;
            duration = SN_MAX(duration, channel.times[channel.key_count - 1]);
        }
    }
    sn_forge_warn_if(w, count < total,
                     "animation of anything but nodes' transforms and whole morph weights; it was left out");
    sn_forge_check_count(w, count, SN_FORGE_MAX_CHANNELS, "channels in a clip");
    sn_forge_clip head = {sn_forge_make_name(w, clip->name), duration, count, count};
    if (!head.name.text[0]) {
        snprintf(head.name.text, sizeof head.name.text, "Animation_%u", index);
    }
    SN_FORGE_PUT(w, head);
    for (uint32_t i = 0; i < total && w->status == SN_OK; i++) {
        if (can_hold(w, sn_clip_get_channel(clip, i))) {
            put_sampler(w, clip, i, keys);
        }
    }
    for (uint32_t i = 0, sampler = 0; i < total; i++) {
        sn_channel channel = sn_clip_get_channel(clip, i);
        if (can_hold(w, channel)) {
            sn_forge_channel record = {channel.node.index, channel.property, sampler++};
            SN_FORGE_PUT(w, record);
        }
    }
}

void sn_forge_write_clips(sn_forge_writer* w) {
    uint32_t count = w->model->clips.count;
    sn_forge_start(w, ".fanim");
    if (count == 0 || !sn_forge_check_count(w, count, SN_FORGE_MAX_CLIPS, "clips")) {
        return;
    }
    sn_forge_put_mark(w, "FANM", 1);
    SN_FORGE_PUT(w, count);
    key_list keys = {0};
    for (uint32_t i = 0; i < count && w->status == SN_OK; i++) {
        put_clip(w, i, &keys);
    }
    sn_free(w->cook->context, keys.times.items);
    sn_free(w->cook->context, keys.values.items);
}
