// The steps as the glTF specification words them, a node at a time: the tests' oracle and the baseline.
#include "anim/rig.h"

#include <string.h>

// The two keys around a time. They are the same key where its value is held.
static sn_span find_keys(const sn_channel* channel, float time) {
    uint32_t passed = 0;
    uint32_t end = channel->key_count;
    while (passed < end) {
        uint32_t middle = passed + (end - passed) / 2;
        if (channel->times[middle] <= time) {
            passed = middle + 1;
        } else {
            end = middle;
        }
    }
    uint32_t key = passed > 0 ? passed - 1 : 0;
    if (passed == 0 || passed == channel->key_count || channel->interpolation == SN_INTERPOLATION_STEP) {
        return (sn_span){key, key, 0.0f};
    }
    double start = channel->times[key];
    return (sn_span){key, passed, (float)(((double)time - start) / ((double)channel->times[passed] - start))};
}

static float interpolate(const sn_channel* channel, sn_span span, size_t width, size_t component) {
    const float* values = channel->values + component;
    float t = span.fraction;
    if (channel->interpolation != SN_INTERPOLATION_CUBIC) {
        return values[span.key * width] + (values[span.next * width] - values[span.key * width]) * t;
    }
    const float* from = values + 3 * width * span.key;
    const float* to = values + 3 * width * span.next;
    float seconds = channel->times[span.next] - channel->times[span.key];
    float t2 = t * t;
    float t3 = t2 * t;
    return (2 * t3 - 3 * t2 + 1) * from[width] + seconds * (t3 - 2 * t2 + t) * from[2 * width] +
           (3 * t2 - 2 * t3) * to[width] + seconds * (t3 - t2) * to[0];
}

static sn_quat normalize_or_identity(sn_quat rotation) {
    return sn_quat_normalize(&rotation) ? rotation : (sn_quat)SN_QUAT_IDENTITY;
}

static sn_quat interpolate_rotation(const sn_channel* channel, sn_span span) {
    if (channel->interpolation == SN_INTERPOLATION_CUBIC) {
        return normalize_or_identity(
            (sn_quat){interpolate(channel, span, 4, 0), interpolate(channel, span, 4, 1),
                      interpolate(channel, span, 4, 2), interpolate(channel, span, 4, 3)});
    }
    sn_quat from;
    sn_quat to;
    memcpy(&from, channel->values + (size_t)4 * span.key, sizeof from);
    memcpy(&to, channel->values + (size_t)4 * span.next, sizeof to);
    return span.key == span.next ? from : sn_quat_slerp(from, to, span.fraction);
}

sn_quat sn_channel_sample_transform(const sn_channel* channel, float time) {
    sn_span span = find_keys(channel, time);
    if (channel->property == SN_PROPERTY_ROTATION) {
        return interpolate_rotation(channel, span);
    }
    return (sn_quat){interpolate(channel, span, 3, 0), interpolate(channel, span, 3, 1),
                     interpolate(channel, span, 3, 2), 0};
}

void sn_rig_sample_channel(const sn_rig* rig, const sn_channel* channel, float time, sn_row* pose) {
    sn_target target = sn_rig_get_target(rig, channel);
    sn_span span = find_keys(channel, time);
    float* out = sn_rows_get_floats(pose + target.row) + target.lane;
    if (channel->property == SN_PROPERTY_ROTATION) {
        sn_quat rotation = interpolate_rotation(channel, span);
        out[0] = rotation.x;
        out[SN_ROW_LANES] = rotation.y;
        out[2 * SN_ROW_LANES] = rotation.z;
        out[3 * SN_ROW_LANES] = rotation.w;
        return;
    }
    for (size_t component = 0; component < target.width; component++) {
        out[component * target.stride] = interpolate(channel, span, target.width, component);
    }
}

sn_channel sn_clip_get_channel_at(const sn_clip* clip, uint32_t index, float time, float room[8]) {
    sn_channel channel = sn_clip_get_channel(clip, index);
    if (!channel.values) {
        sn_span span = find_keys(&channel, time);
        uint32_t width = channel.value_count / channel.key_count;
        channel.key_count = span.next - span.key + 1;
        channel.value_count = channel.key_count * width;
        channel.times += span.key;
        channel.values = room;
        sn_clip_read_keys(clip, index, span.key, channel.key_count, room);
    }
    return channel;
}

static void sample(const sn_rig* rig, uint32_t clip_index, float time, sn_row* pose) {
    const sn_clip* clip = &rig->model->clips.items[clip_index];
    for (uint32_t index = 0, count = sn_clip_get_channel_count(clip); index < count; index++) {
        float room[8];
        sn_channel channel = sn_clip_get_channel_at(clip, index, time, room);
        sn_rig_sample_channel(rig, &channel, time, pose);
    }
}

static sn_quat blend_rotations(sn_quat a, sn_quat b, float weight) {
    float keep = 1.0f - weight;
    float take = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0.0f ? -weight : weight;
    return normalize_or_identity((sn_quat){a.x * keep + b.x * take, a.y * keep + b.y * take,
                                           a.z * keep + b.z * take, a.w * keep + b.w * take});
}

static void blend(const sn_rig* rig, const sn_row* a, const sn_row* b, float weight, sn_row* pose) {
    for (uint32_t slot = 0; slot < rig->node_count; slot++) {
        sn_transform from = sn_rows_get_transform(a, slot);
        sn_transform to = sn_rows_get_transform(b, slot);
        sn_transform mixed = {sn_vec3_lerp(from.translation, to.translation, weight),
                              blend_rotations(from.rotation, to.rotation, weight),
                              sn_vec3_lerp(from.scale, to.scale, weight)};
        sn_rows_set_transform(pose, slot, &mixed);
    }
    for (uint32_t row = rig->block_count * SN_BLOCK_ROWS; row < rig->row_count; row++) {
        for (uint32_t lane = 0; lane < SN_ROW_LANES; lane++) {
            pose[row].lanes[lane] = a[row].lanes[lane] + (b[row].lanes[lane] - a[row].lanes[lane]) * weight;
        }
    }
}

static void compute_world(const sn_rig* rig, const sn_row* pose, const sn_mat4* placement, sn_mat4* world) {
    for (uint32_t slot = 0; slot < rig->node_count; slot++) {
        uint32_t index = rig->slots[slot].node;
        const sn_node* node = &rig->model->nodes.items[index];
        sn_transform transform = sn_rows_get_transform(pose, slot);
        sn_mat4 local = node->matrix ? *node->matrix : sn_mat4_from_transform(&transform);
        world[index] =
            sn_mat4_mul(node->parent.index == SN_NONE ? placement : &world[node->parent.index], &local);
    }
}

static void compute_palette(const sn_skin* skin, const sn_mat4* world, sn_mat4* palette) {
    for (uint32_t joint = 0; joint < skin->joint_count; joint++) {
        palette[joint] = sn_mat4_mul(&world[skin->joints[joint].index], &skin->inverse_binds[joint]);
    }
}

sn_kernels sn_kernels_get_scalar(void) {
    return (sn_kernels){"scalar", sample, blend, compute_world, compute_palette};
}
