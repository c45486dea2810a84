// Choosing the channels of a clip that can be packed, and restating them on one list of times.
#include "anim/compress/curves.h"

#include "anim/resample.h"
#include "base/table.h"

#include <string.h>

// One list of times may multiply the keys by this much. Beyond it, packing could only lose.
#define MAX_KEY_GROWTH 32u

// A rotation changes sign rather than come nearer than this to the pole of its projection.
#define LEAST_W (-0.4f)

static bool is_constant(const sn_channel* channel) {
    uint32_t width = channel->property == SN_PROPERTY_ROTATION ? 4 : 3;
    return sn_source_is_constant(&(sn_source){channel, {.width = width}});
}

static bool can_pack(const sn_channel* channel) {
    bool is_smooth = channel->interpolation == SN_INTERPOLATION_LINEAR;
    for (uint32_t key = 1; key < channel->key_count; key++) {
        is_smooth &= channel->times[key] > channel->times[key - 1];
    }
    return is_smooth || is_constant(channel);
}

// From the last to the first, since of two channels for one property only the later counts.
static bool sort_channels(sn_curves* curves, const sn_clip* clip, const sn_channel** chosen,
                          uint32_t* count) {
    sn_context* context = curves->arena.context;
    sn_table seen = {.context = context, .key_size = sizeof(uint32_t)};
    bool done = SN_ARRAY_RESERVE(context, curves->others, clip->channel_count + 1ull);
    sn_channel* others = curves->others.items;
    uint32_t first_other = clip->channel_count;
    for (uint32_t index = clip->channel_count; done && index-- > 0;) {
        const sn_channel* channel = &clip->channels[index];
        bool moves = sn_property_moves_node(channel->property);
        uint32_t target = sn_packed_make_target(channel->node.index, channel->property);
        if (moves && sn_table_find(&seen, &target) != SN_NONE) {
            continue;
        }
        done = !moves || sn_table_put(&seen, &target, index);
        if (moves && can_pack(channel)) {
            chosen[(*count)++] = channel;
        } else {
            others[--first_other] = *channel;
        }
    }
    if (done) {
        curves->others.count = clip->channel_count - first_other;
        memmove(others, others + first_other, curves->others.count * sizeof *others);
    }
    sn_table_free(&seen);
    return done;
}

// Signs make the path continuous and, on the whole, keep it on the side away from the pole.
static void project_rotations(sn_quat* values, sn_vec3* points, uint32_t count) {
    float sum = values[0].w;
    for (uint32_t key = 1; key < count; key++) {
        values[key] = sn_quat_align(values[key], values[key - 1]);
        sum += values[key].w;
    }
    for (uint32_t key = 0; key < count; key++) {
        sn_quat q = values[key];
        bool flips = sum < 0 ? -q.w >= LEAST_W : q.w < LEAST_W;
        points[key] = sn_packed_project(flips ? (sn_quat){-q.x, -q.y, -q.z, -q.w} : q);
    }
}

static sn_quat get_rest(const sn_transform* rest, sn_property property) {
    sn_vec3 vector = property == SN_PROPERTY_SCALE ? rest->scale : rest->translation;
    return property == SN_PROPERTY_ROTATION ? rest->rotation : (sn_quat){vector.x, vector.y, vector.z, 0};
}

static bool add_curve(sn_curves* curves, const sn_model* model, const sn_channel* channel) {
    uint32_t count = is_constant(channel) ? 1 : curves->times.count;
    sn_quat* values = sn_arena_alloc(&curves->arena, count, sizeof *values);
    sn_vec3* points = sn_arena_alloc(&curves->arena, count, sizeof *points);
    if (!values || !points) {
        return false;
    }
    for (uint32_t key = 0; key < count; key++) {
        values[key] = sn_channel_sample_transform(channel, count > 1 ? curves->times.items[key] : 0);
        points[key] = (sn_vec3){values[key].x, values[key].y, values[key].z};
    }
    if (channel->property == SN_PROPERTY_ROTATION) {
        project_rotations(values, points, count);
    }
    sn_curve curve = {.target = sn_packed_make_target(channel->node.index, channel->property),
                      .key_count = count,
                      .values = values,
                      .points = points,
                      .range = SN_BOX_EMPTY,
                      .rest =
                          get_rest(&model->nodes.items[channel->node.index].transform, channel->property)};
    for (uint32_t key = 0; key < count; key++) {
        curve.range = sn_box_add_point(curve.range, points[key]);
    }
    return SN_ARRAY_PUSH(curves->arena.context, curves->items, curve);
}

bool sn_curves_read(sn_curves* curves, const sn_model* model, const sn_clip* clip) {
    sn_context* context = model->context;
    *curves = (sn_curves){.arena = {.context = context}, .duration = clip->duration};
    const sn_channel** chosen =
        sn_arena_alloc(&curves->arena, clip->channel_count, sizeof(const sn_channel*));
    uint32_t count = 0;
    bool done = chosen && sort_channels(curves, clip, chosen, &count);
    uint64_t moving_count = 0, key_count = 0;
    for (uint32_t i = 0; done && i < count; i++) {
        if (!is_constant(chosen[i])) {
            moving_count++;
            key_count += chosen[i]->key_count;
            done = sn_times_add(context, &curves->times, chosen[i]);
        }
    }
    sn_times_sort(&curves->times);
    bool suits = moving_count * curves->times.count <= MAX_KEY_GROWTH * key_count;
    for (uint32_t i = count; done && suits && i-- > 0;) {
        done = add_curve(curves, model, chosen[i]);
    }
    return done;
}

void sn_curves_free(sn_curves* curves) {
    sn_free(curves->arena.context, curves->times.items);
    sn_free(curves->arena.context, curves->items.items);
    sn_free(curves->arena.context, curves->others.items);
    sn_arena_free(&curves->arena);
}
