// The bodies of a world's colliders and characters.
#pragma once

#include "collision/space.h"
#include "world/world.h"

sn_space* sn_world_get_space(const sn_world* world);

// An entity as the owner of a body.
static inline uint64_t sn_entity_pack(sn_entity entity) {
    return (uint64_t)entity.generation << 32 | entity.index;
}

static inline sn_entity sn_entity_unpack(uint64_t owner) {
    return (sn_entity){(uint32_t)owner, (uint32_t)(owner >> 32)};
}

// A component's body. Zero is none.
typedef struct sn_body_link {
    bool exists;
    uint32_t id;
} sn_body_link;

// Adds or changes the body, or with NULL removes it. False if memory ran out.
bool sn_body_link_set(sn_body_link* link, sn_space* space, const sn_body* body);

// Moves the bodies of colliders and of characters to where their entities are. Those that stand still cost
// nothing.
void sn_world_place_bodies(sn_world* world);

// The same for one entity, if it is a character.
void sn_world_place_character(sn_world* world, sn_entity entity);

// Characters visit the triggers that they are in. The first to visit each becomes its visitor.
void sn_world_visit_triggers(sn_world* world, sn_entity character, const sn_probe* capsule);
void sn_world_finish_visits(sn_world* world);

// The entity or the nearest above it that is a character, or zero.
sn_entity sn_world_find_character(const sn_world* world, sn_entity entity);

static inline sn_vec3 sn_mat4_get_origin(const sn_mat4* matrix) {
    return sn_vec3_make(matrix->m[12], matrix->m[13], matrix->m[14]);
}
