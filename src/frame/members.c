// Sharing a crowd's members, and copying them on a write.
#include "frame/members.h"

#include <string.h>

_Static_assert(sizeof(sn_transform) == 40 && sizeof(sn_member_state) == 88, "laid out as their twins are");

static size_t get_block_bytes(sn_member_column column) {
    return SN_BLOCK_MEMBERS * sn_column_get_record_size(column);
}

static sn_member_block* create_block(sn_context* context, sn_member_column column) {
    sn_member_block* block = sn_alloc(context, 1, sizeof *block + get_block_bytes(column));
    if (block) {
        atomic_init(&block->references, 1);
    }
    return block;
}

static sn_member_block* retain_block(sn_member_block* block) {
    atomic_fetch_add(&block->references, 1);
    return block;
}

static void release_block(sn_context* context, sn_member_block* block) {
    if (block && atomic_fetch_sub(&block->references, 1) == 1) {
        sn_free(context, block);
    }
}

static bool is_shared(const sn_member_block* block) {
    return atomic_load(&block->references) > 1;
}

// Another range of the same blocks, with no spares.
static sn_member_range share_range(const sn_member_range* range) {
    sn_member_range shared = {0};
    for (sn_member_column column = 0; column < SN_COLUMN_COUNT; column++) {
        shared.blocks[column] = retain_block(range->blocks[column]);
        shared.revisions[column] = range->revisions[column];
    }
    return shared;
}

static void release_range(sn_context* context, const sn_member_range* range) {
    for (sn_member_column column = 0; column < SN_COLUMN_COUNT; column++) {
        release_block(context, range->blocks[column]);
        release_block(context, range->spares[column]);
    }
}

static sn_members* create_list(sn_context* context, uint32_t range_count) {
    sn_members* members = sn_alloc(context, 1, sizeof *members + range_count * sizeof(sn_member_range));
    if (members) {
        members->context = context;
        atomic_init(&members->references, 1);
        members->count = 0;
        members->revision = 1;
    }
    return members;
}

sn_members* sn_members_create(sn_context* context) {
    return create_list(context, 0);
}

void sn_members_retain(const sn_members* members) {
    atomic_fetch_add(&((sn_members*)members)->references, 1);
}

void sn_members_release(const sn_members* members) {
    sn_members* counted = (sn_members*)members;
    if (!counted || atomic_fetch_sub(&counted->references, 1) > 1) {
        return;
    }
    for (uint32_t i = 0; i < sn_members_count_ranges(counted->count); i++) {
        release_range(counted->context, &counted->ranges[i]);
    }
    sn_free(counted->context, counted);
}

// Makes the list the caller's alone, with room for `count` members and no more than that.
static bool own_list(sn_members** members, uint32_t count) {
    sn_members* old = *members;
    uint32_t range_count = sn_members_count_ranges(count);
    if (atomic_load(&old->references) == 1 && range_count == sn_members_count_ranges(old->count)) {
        old->count = SN_MIN(old->count, count);
        return true;
    }
    sn_members* copy = create_list(old->context, range_count);
    if (!copy) {
        return false;
    }
    copy->count = SN_MIN(old->count, count);
    copy->revision = old->revision;
    for (uint32_t i = 0; i < sn_members_count_ranges(copy->count); i++) {
        copy->ranges[i] = share_range(&old->ranges[i]);
        memcpy(copy->ranges[i].spares, old->ranges[i].spares, sizeof old->ranges[i].spares);
        memset(old->ranges[i].spares, 0, sizeof old->ranges[i].spares);
    }
    sn_members_release(old);
    *members = copy;
    return true;
}

// Afterwards the block, or else its spare, is the range's alone.
static bool find_writable(sn_context* context, sn_member_range* range, sn_member_column column) {
    sn_member_block** spare = &range->spares[column];
    if (!is_shared(range->blocks[column]) || (*spare && !is_shared(*spare))) {
        return true;
    }
    release_block(context, *spare);
    *spare = create_block(context, column);
    return *spare != NULL;
}

static void take_writable(sn_member_range* range, sn_member_column column, bool keeps_content) {
    sn_member_block *old = range->blocks[column], *spare = range->spares[column];
    if (!is_shared(old)) {
        return;
    }
    if (keeps_content) {
        memcpy(spare->records, old->records, get_block_bytes(column));
    }
    range->blocks[column] = spare;
    range->spares[column] = old;
}

// A block that is replaced only in part keeps all its content.
bool sn_members_replace(sn_members** members, sn_member_column last, uint32_t first, uint32_t count) {
    if (count == 0) {
        return true;
    }
    if (!own_list(members, (*members)->count)) {
        return false;
    }
    sn_members* list = *members;
    uint32_t end = first + count;
    uint32_t first_range = first / SN_BLOCK_MEMBERS, end_range = sn_members_count_ranges(end);
    for (uint32_t i = first_range; i < end_range; i++) {
        for (sn_member_column column = 0; column <= last; column++) {
            if (!find_writable(list->context, &list->ranges[i], column)) {
                return false;
            }
        }
    }
    list->revision++;
    for (uint32_t i = first_range; i < end_range; i++) {
        bool is_whole = first <= i * SN_BLOCK_MEMBERS && i < end / SN_BLOCK_MEMBERS;
        for (sn_member_column column = 0; column <= last; column++) {
            take_writable(&list->ranges[i], column, !is_whole);
            list->ranges[i].revisions[column] = list->revision;
        }
    }
    return true;
}

static void fill_range(sn_member_range* range, uint32_t first, const void* const records[SN_COLUMN_COUNT],
                       uint64_t revision) {
    for (sn_member_column column = 0; column < SN_COLUMN_COUNT; column++) {
        size_t size = sn_column_get_record_size(column);
        for (uint32_t i = first; i < SN_BLOCK_MEMBERS; i++) {
            memcpy(range->blocks[column]->records + i * size, records[column], size);
        }
        range->revisions[column] = revision;
    }
}

// The new ranges all share the same blocks, so a crowd takes memory only as its members are set.
static bool grow(sn_members** members, uint32_t count, const void* const newcomer[SN_COLUMN_COUNT]) {
    sn_context* context = (*members)->context;
    uint32_t old_count = (*members)->count;
    uint32_t unfilled_from = old_count % SN_BLOCK_MEMBERS;
    sn_member_range filler = {
        .blocks = {create_block(context, SN_COLUMN_TRANSFORMS), create_block(context, SN_COLUMN_STATES)}};
    bool done = filler.blocks[SN_COLUMN_TRANSFORMS] && filler.blocks[SN_COLUMN_STATES] &&
                (unfilled_from == 0 || sn_members_replace(members, SN_COLUMN_STATES, old_count, 1)) &&
                own_list(members, count);
    if (done) {
        sn_members* list = *members;
        list->revision++;
        list->count = count;
        if (unfilled_from > 0) {
            fill_range(&list->ranges[old_count / SN_BLOCK_MEMBERS], unfilled_from, newcomer, list->revision);
        }
        fill_range(&filler, 0, newcomer, list->revision);
        for (uint32_t i = sn_members_count_ranges(old_count); i < sn_members_count_ranges(count); i++) {
            list->ranges[i] = share_range(&filler);
        }
    }
    release_range(context, &filler);
    return done;
}

static bool shrink(sn_members** members, uint32_t count) {
    if (!own_list(members, count)) {
        return false;
    }
    sn_members* list = *members;
    list->revision++;
    for (sn_member_column column = 0; count % SN_BLOCK_MEMBERS > 0 && column < SN_COLUMN_COUNT; column++) {
        list->ranges[count / SN_BLOCK_MEMBERS].revisions[column] = list->revision;
    }
    return true;
}

bool sn_members_resize(sn_members** members, uint32_t count, const sn_transform* new_transform,
                       const sn_member_state* new_state) {
    if (count == (*members)->count) {
        return true;
    }
    const void* const newcomer[SN_COLUMN_COUNT] = {new_transform, new_state};
    return count > (*members)->count ? grow(members, count, newcomer) : shrink(members, count);
}
