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

// All of a member but its transform. The twin of MemberState.
typedef struct sn_member_state {
    sn_timed_playback first, second;
    sn_vec4 tint;
    float blend;
    uint32_t texture_layer;
} sn_member_state;

// Transforms change far more often than the rest, so they are kept, copied and uploaded apart.
typedef enum sn_member_column {
    SN_COLUMN_TRANSFORMS, // sn_transform
    SN_COLUMN_STATES,     // sn_member_state
    SN_COLUMN_COUNT
} sn_member_column;

#define SN_MEMBER_BYTES (sizeof(sn_transform) + sizeof(sn_member_state))

// One column of SN_BLOCK_MEMBERS members.
typedef struct sn_member_block {
    atomic_uint references;
    _Alignas(16) uint8_t records[];
} sn_member_block;

// Within one crowd, a column of a range that has the same revision has the same content. No revision is 0.
typedef struct sn_member_range {
    sn_member_block* blocks[SN_COLUMN_COUNT];
    uint64_t revisions[SN_COLUMN_COUNT];
    // The blocks before these, to be written again once no frame has them. Only the scene's list has any.
    sn_member_block* spares[SN_COLUMN_COUNT];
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
bool sn_members_resize(sn_members** members, uint32_t count, const sn_transform* new_transform,
                       const sn_member_state* new_state);

// Gives these members a new revision in the columns up to `last`, whose old content is lost: the caller must
// write them all, before the list is next retained.
bool sn_members_replace(sn_members** members, sn_member_column last, uint32_t first, uint32_t count);

static inline size_t sn_column_get_record_size(sn_member_column column) {
    return column == SN_COLUMN_TRANSFORMS ? sizeof(sn_transform) : sizeof(sn_member_state);
}

static inline uint32_t sn_members_count_ranges(uint32_t member_count) {
    return member_count / SN_BLOCK_MEMBERS + (member_count % SN_BLOCK_MEMBERS > 0);
}

static inline uint32_t sn_members_count_in_range(const sn_members* members, uint32_t range) {
    return SN_MIN(members->count - range * SN_BLOCK_MEMBERS, (uint32_t)SN_BLOCK_MEMBERS);
}

static inline void* sn_members_get(const sn_members* members, sn_member_column column, uint32_t index) {
    sn_member_block* block = members->ranges[index / SN_BLOCK_MEMBERS].blocks[column];
    return block->records + index % SN_BLOCK_MEMBERS * sn_column_get_record_size(column);
}

static inline sn_transform* sn_members_get_transform(const sn_members* members, uint32_t index) {
    return sn_members_get(members, SN_COLUMN_TRANSFORMS, index);
}

static inline sn_member_state* sn_members_get_state(const sn_members* members, uint32_t index) {
    return sn_members_get(members, SN_COLUMN_STATES, index);
}
