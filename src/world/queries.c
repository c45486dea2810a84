// Casts and overlaps, with entities in place of bodies.
#include "world/components/collision.h"

#include <sinew/collider.h>

static bool make_probe(sn_world* world, const sn_query* given, sn_probe* probe) {
    sn_query query = SN_QUERY_INIT;
    if (sn_options_read(&query, given, "sn_query", NULL) != SN_OK) {
        return false;
    }
    if (!world->stepping) {
        sn_world_place_bodies(world);
    }
    *probe = (sn_probe){query.start, sn_vec3_add(query.start, query.axis), query.radius,
                        query.mask,  sn_entity_pack(query.ignored),        query.triggers};
    return true;
}

static sn_contact make_contact(const sn_space* space, const sn_touch* touch) {
    return (sn_contact){.entity = sn_entity_unpack(sn_space_get(space, touch->body)->owner),
                        .distance = touch->distance,
                        .point = touch->point,
                        .normal = touch->normal};
}

bool sn_world_cast(sn_world* world, const sn_query* query, sn_vec3 direction, float distance,
                   sn_contact* contact) {
    const sn_space* space = sn_world_get_space(world);
    sn_probe probe;
    sn_touch touch;
    if (!make_probe(world, query, &probe) || !sn_space_sweep(space, &probe, direction, distance, &touch)) {
        return false;
    }
    if (contact) {
        *contact = make_contact(space, &touch);
    }
    return true;
}

typedef struct ranking {
    const sn_space* space;
    sn_contact* contacts;
    uint32_t capacity, count;
} ranking;

static bool ranks_above(const sn_contact* a, const sn_contact* b) {
    return a->distance > b->distance || (a->distance == b->distance && a->entity.index < b->entity.index);
}

static void rank(void* data, const sn_touch* touch) {
    ranking* list = data;
    sn_contact contact = make_contact(list->space, touch);
    uint32_t place = SN_MIN(list->count, list->capacity);
    list->count++;
    for (; place > 0 && ranks_above(&contact, &list->contacts[place - 1]); place--) {
        if (place < list->capacity) {
            list->contacts[place] = list->contacts[place - 1];
        }
    }
    if (place < list->capacity) {
        list->contacts[place] = contact;
    }
}

uint32_t sn_world_overlap(sn_world* world, const sn_query* query, sn_contact* contacts, uint32_t capacity) {
    ranking list = {sn_world_get_space(world), contacts, capacity, 0};
    sn_probe probe;
    if (make_probe(world, query, &probe)) {
        sn_space_overlap(list.space, &probe, rank, &list);
    }
    return list.count;
}
