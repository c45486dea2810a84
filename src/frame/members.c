// Sharing a crowd's members, and copying them on a write.
#include "frame/members.h"

#include <string.h>

_Static_assert(sizeof(sn_member_record) == 128, "a member is laid out as its twin is");

static sn_member_block* create_block(sn_context* context) {
    sn_member_block* block = sn_alloc(context, 1, sizeof *block);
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
        release_block(counted->context, counted->ranges[i].block);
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
        copy->ranges[i] = (sn_member_range){retain_block(old->ranges[i].block), old->ranges[i].revision};
    }
    sn_members_release(old);
    *members = copy;
    return true;
}

static bool own_block(sn_context* context, sn_member_range* range) {
    if (atomic_load(&range->block->references) == 1) {
        return true;
    }
    sn_member_block* copy = create_block(context);
    if (!copy) {
        return false;
    }
    memcpy(copy->records, range->block->records, sizeof copy->records);
    release_block(context, range->block);
    range->block = copy;
    return true;
}

bool sn_members_edit(sn_members** members, uint32_t first, uint32_t count) {
    if (count == 0) {
        return true;
    }
    if (!own_list(members, (*members)->count)) {
        return false;
    }
    sn_members* list = *members;
    list->revision++;
    for (uint32_t i = first / SN_BLOCK_MEMBERS; i < sn_members_count_ranges(first + count); i++) {
        if (!own_block(list->context, &list->ranges[i])) {
            return false;
        }
        list->ranges[i].revision = list->revision;
    }
    return true;
}

static void fill_block(sn_member_block* block, uint32_t first, const sn_member_record* record) {
    for (uint32_t i = first; i < SN_BLOCK_MEMBERS; i++) {
        block->records[i] = *record;
    }
}

// The new ranges all share one block, so a crowd takes memory only as its members are set.
static bool grow(sn_members** members, uint32_t count, const sn_member_record* newcomer) {
    sn_context* context = (*members)->context;
    uint32_t old_count = (*members)->count;
    uint32_t unfilled_from = old_count % SN_BLOCK_MEMBERS;
    sn_member_block* filler = create_block(context);
    bool done = filler && (unfilled_from == 0 || sn_members_edit(members, old_count - 1, 1)) &&
                own_list(members, count);
    if (done) {
        sn_members* list = *members;
        if (unfilled_from > 0) {
            fill_block(list->ranges[old_count / SN_BLOCK_MEMBERS].block, unfilled_from, newcomer);
        }
        fill_block(filler, 0, newcomer);
        list->revision++;
        list->count = count;
        for (uint32_t i = sn_members_count_ranges(old_count); i < sn_members_count_ranges(count); i++) {
            list->ranges[i] = (sn_member_range){retain_block(filler), list->revision};
        }
    }
    release_block(context, filler);
    return done;
}

static bool shrink(sn_members** members, uint32_t count) {
    if (!own_list(members, count)) {
        return false;
    }
    sn_members* list = *members;
    list->revision++;
    if (count % SN_BLOCK_MEMBERS > 0) {
        list->ranges[count / SN_BLOCK_MEMBERS].revision = list->revision;
    }
    return true;
}

bool sn_members_resize(sn_members** members, uint32_t count, const sn_member_record* newcomer) {
    if (count == (*members)->count) {
        return true;
    }
    return count > (*members)->count ? grow(members, count, newcomer) : shrink(members, count);
}
