// A crowd's members, in counted blocks that a scene and its frames share. What is shared never changes: the
// scene copies a block, and the list of blocks, before it writes.
#pragma once

#include "base/memory.h"

#include <sinew/math.h>

#include <stdatomic.h>

enum {
    SN_BLOCK_MEMBERS = 512,
    SN_TICKS_PER_SECOND = 1 << 20, // of a scene's clock, which may wrap
};

// A clip's time as a function of the clock. The twin of Playback.
typedef struct sn_timed_playback {
    uint64_t start;           // the clock when the clip was at `time`
    uint64_t cycles_per_tick; // of a loop, in units of 2^-64, so that whole cycles overflow and vanish
    uint32_t clip;            // SN_NONE: the rest pose
    float time, speed;
    float period; // of a loop, in seconds of the clip; 0 for a clip that stops at its ends
} sn_timed_playback;

// The twin of Member.
typedef struct sn_member_record {
    sn_vec3 translation;
    float blend;
    sn_quat rotation;
    sn_vec3 scale;
    uint32_t texture_layer;
    sn_vec4 tint;
    sn_timed_playback first, second;
} sn_member_record;

typedef struct sn_member_block {
    sn_member_record records[SN_BLOCK_MEMBERS];
    atomic_uint references;
} sn_member_block;

// Within one crowd, a range that has the same revision has the same members. No revision is 0.
typedef struct sn_member_range {
    sn_member_block* block;
    uint64_t revision;
} sn_member_range;

typedef struct sn_members {
    sn_context* context;
    atomic_uint references;
    uint32_t count;
    uint64_t revision; // rises with every change
    sn_member_range ranges[];
} sn_members;

// An empty list, or NULL if memory ran out.
sn_members* sn_members_create(sn_context* context);
void sn_members_retain(const sn_members* members);
void sn_members_release(const sn_members* members);

// These two may replace the list with a copy. If memory runs out they return false, and no member changes.
bool sn_members_resize(sn_members** members, uint32_t count, const sn_member_record* newcomer);

// Gives these members a new revision, and lets the caller write them until the list is next retained.
bool sn_members_edit(sn_members** members, uint32_t first, uint32_t count);

static inline uint32_t sn_members_count_ranges(uint32_t member_count) {
    return member_count / SN_BLOCK_MEMBERS + (member_count % SN_BLOCK_MEMBERS > 0);
}

static inline uint32_t sn_members_count_in_range(const sn_members* members, uint32_t range) {
    return SN_MIN(members->count - range * SN_BLOCK_MEMBERS, (uint32_t)SN_BLOCK_MEMBERS);
}

static inline sn_member_record* sn_members_get(const sn_members* members, uint32_t index) {
    return &members->ranges[index / SN_BLOCK_MEMBERS].block->records[index % SN_BLOCK_MEMBERS];
}
