// The packed channels of a clip: one block of bytes with no pointer in it, which is sampled where it lies.
// docs/formats.md specifies it. In order:
//
//   header
//   groups      of eight moving channels: the rotations, then from a new group on the translations and scales
//   constants
//   times       of the keys, which all moving channels share
//   keys        each holds three whole numbers for every moving channel, of as many bits as each needs
//   padding
#pragma once

#include "model/model.h"

#define SN_PACKED_LANES 8u
#define SN_PACKED_MAX_BITS 24u

// Of the slerp series: enough for half a turn between two keys.
#define SN_MAX_SLERP_TERMS 24u

// Bytes after the last key, so that a vector can be loaded from anywhere in it.
#define SN_PACKED_PADDING 16u

typedef struct sn_packed_header {
    uint32_t key_count;
    uint32_t key_size; // bytes
    uint32_t rotation_count, vector_count, constant_count;
    uint32_t slerp_terms; // of the series that the widest turn between two keys needs
    float duration;
} sn_packed_header;

// A number is its origin plus its lane's step times its bits. Those of a rotation are a point: see below.
typedef struct sn_packed_group {
    float origins[3][SN_PACKED_LANES];
    float steps[SN_PACKED_LANES];
    uint32_t targets[SN_PACKED_LANES];
    uint8_t ends[3][SN_PACKED_LANES]; // of each lane's bits, from the end of the row before
    uint32_t first_bit;               // in a key
} sn_packed_group;

typedef struct sn_packed_constant {
    uint32_t target;
    float value[4];
} sn_packed_constant;

// Where the parts of a block are.
typedef struct sn_packed_clip {
    const sn_packed_header* header;
    const sn_packed_group *rotations, *vectors;
    const sn_packed_constant* constants;
    const float* times;
    const uint8_t* keys;
} sn_packed_clip;

static inline uint32_t sn_packed_make_target(uint32_t node, sn_property property) {
    return node << 2 | (uint32_t)property;
}

static inline uint32_t sn_packed_get_node(uint32_t target) {
    return target >> 2;
}

static inline sn_property sn_packed_get_property(uint32_t target) {
    return (sn_property)(target & 3);
}

static inline uint64_t sn_packed_count_groups(uint32_t channel_count) {
    return ((uint64_t)channel_count + SN_PACKED_LANES - 1) / SN_PACKED_LANES;
}

// The block must have the size that its header implies.
static inline sn_packed_clip sn_packed_open(const void* block) {
    sn_packed_clip clip = {.header = block};
    clip.rotations = (const void*)(clip.header + 1);
    clip.vectors = clip.rotations + sn_packed_count_groups(clip.header->rotation_count);
    clip.constants = (const void*)(clip.vectors + sn_packed_count_groups(clip.header->vector_count));
    clip.times = (const void*)(clip.constants + clip.header->constant_count);
    clip.keys = (const void*)(clip.times + clip.header->key_count);
    return clip;
}

uint64_t sn_packed_get_size(const sn_packed_header* header);

// Judges a clip's block, which may hold any bytes.
sn_status sn_packed_validate(const sn_clip* clip, uint32_t node_count, sn_diagnostic* error);

// A rotation is stored as its stereographic projection from (0, 0, 0, -1). Every point is then a rotation, an
// error is alike in all directions, and the way back needs no square root.
static inline sn_vec3 sn_packed_project(sn_quat q) {
    return sn_vec3_scale((sn_vec3){q.x, q.y, q.z}, 1 / (1 + q.w));
}

static inline sn_quat sn_packed_unproject(sn_vec3 point) {
    float factor = 2 / (1 + sn_vec3_dot(point, point));
    return (sn_quat){point.x * factor, point.y * factor, point.z * factor, factor - 1};
}
