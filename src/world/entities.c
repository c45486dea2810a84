// Entities: their lives, names, places in the tree, and moves.
#include "world/world.h"

#include "scene/scene.h"
#include "world/text.h"

#include <string.h>

sn_entity_record* sn_world_find_record(const sn_world* world, sn_entity entity, sn_diagnostic* error) {
    return sn_scene_find_node(world->scene, entity, error) ? &world->records.items[entity.index] : NULL;
}

bool sn_world_contains(const sn_world* world, sn_entity entity) {
    return sn_scene_contains(world->scene, entity);
}

uint32_t sn_world_get_entity_count(const sn_world* world) {
    return world->entity_count;
}

uint64_t sn_world_get_tree_revision(const sn_world* world) {
    return world->tree_revision;
}

static sn_status copy_name(sn_world* world, const char* name, char** copy, sn_diagnostic* error) {
    if (name && !sn_text_is_utf8(name)) {
        return SN_FAIL(error, SN_ERROR_INVALID_VALUE, "the name is not UTF-8");
    }
    *copy = sn_text_copy(world->context, name);
    return *copy ? SN_OK : sn_fail_memory(error);
}

// For every node that the scene has, and so many more.
static bool make_records(sn_world* world, uint32_t extra) {
    size_t needed = (size_t)world->scene->entities.count + extra;
    if (!SN_ARRAY_RESERVE(world->context, world->records, needed) ||
        !SN_ARRAY_RESERVE(world->context, world->doomed, needed)) {
        return false;
    }
    while (world->records.count < needed) {
        world->records.items[world->records.count++] = (sn_entity_record){0};
    }
    return true;
}

bool sn_world_reserve_entities(sn_world* world, uint32_t extra) {
    return make_records(world, extra) && sn_scene_reserve_nodes(world->scene, extra);
}

sn_status sn_world_respawn(sn_world* world, sn_entity wanted, const char* name, sn_entity parent,
                           const sn_transform* transform, sn_entity* entity, sn_diagnostic* error) {
    static const sn_transform identity = SN_TRANSFORM_IDENTITY;
    *entity = (sn_entity){0};
    char* copy = NULL;
    sn_status status = sn_world_check_unlocked(world, error);
    if (status == SN_OK) {
        status = make_records(world, 1) ? copy_name(world, name, &copy, error) : sn_fail_memory(error);
    }
    if (status == SN_OK) {
        status =
            sn_scene_add_node(world->scene, wanted, parent, transform ? transform : &identity, entity, error);
    }
    if (status != SN_OK) {
        sn_text_free(world->context, copy);
        return status;
    }
    world->records.items[entity->index].name = copy;
    world->entity_count++;
    world->tree_revision++;
    return SN_OK;
}

sn_status sn_world_spawn(sn_world* world, const char* name, sn_entity parent, const sn_transform* transform,
                         sn_entity* entity, sn_diagnostic* error) {
    sn_entity unwanted;
    return sn_world_respawn(world, (sn_entity){0}, name, parent, transform, entity ? entity : &unwanted,
                            error);
}

// The motion of an entity that exists, or NULL.
static sn_motion_record* find_motion(const sn_world* world, sn_entity entity) {
    uint32_t place = world->records.items[entity.index].motion;
    bool is_own =
        place < world->motions.count && sn_entity_is_equal(world->motions.items[place].entity, entity);
    return is_own ? &world->motions.items[place] : NULL;
}

static void forget_motion(sn_world* world, sn_entity entity) {
    sn_motion_record* motion = find_motion(world, entity);
    if (motion) {
        motion->entity = (sn_entity){0};
    }
}

void sn_world_despawn(sn_world* world, sn_entity entity) {
    if (world->locked || !sn_world_contains(world, entity)) {
        return;
    }
    for (sn_entity at = entity; at.generation; at = sn_scene_get_next(world->scene, at, entity)) {
        sn_world_strip(world, at);
        forget_motion(world, at);
        sn_entity_record* record = &world->records.items[at.index];
        sn_text_free(world->context, record->name);
        sn_remnants_free(world->context, &record->remnants);
        *record = (sn_entity_record){.listed = record->listed};
        world->entity_count--;
    }
    sn_scene_remove(world->scene, entity);
    world->tree_revision++;
}

void sn_world_despawn_all(sn_world* world) {
    const sn_entity none = {0};
    for (sn_entity root = sn_scene_get_first_child(world->scene, none); root.generation;) {
        sn_entity next = sn_scene_get_next_sibling(world->scene, root);
        sn_world_despawn(world, root);
        root = next;
    }
}

void sn_world_despawn_later(sn_world* world, sn_entity entity) {
    sn_entity_record* record = sn_world_find_record(world, entity, NULL);
    if (!world->stepping) {
        sn_world_despawn(world, entity);
    } else if (record && !world->locked) {
        if (!record->listed) {
            world->doomed.items[world->doomed.count++] = entity.index;
        }
        record->doomed = record->listed = true;
    }
}

void sn_world_despawn_doomed(sn_world* world) {
    for (uint32_t i = 0; i < world->doomed.count; i++) {
        uint32_t index = world->doomed.items[i];
        world->records.items[index].listed = false;
        if (world->records.items[index].doomed) {
            sn_world_despawn(world, (sn_entity){index, world->scene->entities.items[index].generation});
        }
    }
    world->doomed.count = 0;
}

sn_status sn_world_set_name(sn_world* world, sn_entity entity, const char* name, sn_diagnostic* error) {
    sn_entity_record* record = sn_world_find_record(world, entity, error);
    char* copy = NULL;
    sn_status status = record ? copy_name(world, name, &copy, error) : SN_ERROR_STALE_HANDLE;
    if (status == SN_OK) {
        sn_text_free(world->context, record->name);
        record->name = copy;
        world->tree_revision++;
    }
    return status;
}

const char* sn_world_get_name(const sn_world* world, sn_entity entity) {
    const sn_entity_record* record = sn_world_find_record(world, entity, NULL);
    return record && record->name ? record->name : "";
}

sn_entity sn_world_get_next(const sn_world* world, sn_entity entity) {
    return entity.generation ? sn_scene_get_next(world->scene, entity, (sn_entity){0})
                             : sn_scene_get_first_child(world->scene, entity);
}

sn_entity sn_world_find(const sn_world* world, sn_entity top, const char* name) {
    sn_entity at = sn_scene_get_first_child(world->scene, top);
    while (at.generation && strcmp(sn_world_get_name(world, at), name) != 0) {
        at = sn_scene_get_next(world->scene, at, top);
    }
    return at;
}

// The space of what lies below the parent, or hangs from one of its joints.
static sn_mat4 find_space(sn_world* world, sn_entity parent, sn_node_id joint) {
    return sn_world_get_matrix(world, parent) ? sn_scene_compute_anchor(world->scene, parent.index, joint)
                                              : (sn_mat4)SN_MAT4_IDENTITY;
}

sn_mat4 sn_world_get_parent_space(sn_world* world, sn_entity entity) {
    return find_space(world, sn_scene_get_parent(world->scene, entity),
                      sn_scene_get_socket(world->scene, entity));
}

// The transform that would leave the entity where it is, below another parent.
static sn_status keep_place(sn_world* world, sn_entity entity, sn_entity parent, sn_transform* transform,
                            sn_diagnostic* error) {
    sn_mat4 space = find_space(world, parent, sn_world_find_joint(world, entity, parent)), inverse;
    if (!sn_mat4_invert(&space, &inverse)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "the new parent has a scale of zero, so the entity cannot keep its place");
    }
    sn_mat4 local = sn_mat4_mul(&inverse, sn_world_get_matrix(world, entity));
    sn_mat4_decompose(&local, transform);
    return sn_transform_check(transform, error);
}

sn_status sn_world_set_parent(sn_world* world, sn_entity entity, sn_entity parent, sn_entity before,
                              sn_keep keep, sn_diagnostic* error) {
    if (!sn_world_find_record(world, entity, error)) {
        return SN_ERROR_STALE_HANDLE;
    }
    sn_transform transform = *sn_world_get_transform(world, entity);
    sn_status status = SN_OK;
    if (keep == SN_KEEP_WORLD && !sn_entity_is_equal(parent, sn_scene_get_parent(world->scene, entity))) {
        status = keep_place(world, entity, parent, &transform, error);
    }
    if (status == SN_OK) {
        status = sn_scene_insert(world->scene, entity, parent, before, error);
    }
    if (status == SN_OK) {
        world->tree_revision++;
        sn_world_hang_again(world, entity);
        status = sn_world_teleport(world, entity, &transform, error);
    }
    return status;
}

sn_status sn_world_teleport(sn_world* world, sn_entity entity, const sn_transform* transform,
                            sn_diagnostic* error) {
    sn_status status = sn_scene_set_transform(world->scene, entity, transform, error);
    if (status == SN_OK) {
        forget_motion(world, entity);
    }
    return status;
}

sn_status sn_world_set_transform(sn_world* world, sn_entity entity, const sn_transform* transform,
                                 sn_diagnostic* error) {
    const sn_transform* now = sn_scene_get_transform(world->scene, entity);
    if (!now || !world->stepping) {
        return sn_world_teleport(world, entity, transform, error);
    }
    // If memory runs out, the entity only looks less smooth.
    if (!find_motion(world, entity) &&
        SN_ARRAY_RESERVE(world->context, world->motions, (size_t)world->motions.count + 1)) {
        world->records.items[entity.index].motion = world->motions.count;
        sn_motion_record* motion = &world->motions.items[world->motions.count++];
        motion->entity = entity;
        motion->from = *now;
    }
    return sn_scene_set_transform(world->scene, entity, transform, error);
}

const sn_transform* sn_world_get_transform(const sn_world* world, sn_entity entity) {
    return sn_scene_get_transform(world->scene, entity);
}

const sn_mat4* sn_world_get_matrix(sn_world* world, sn_entity entity) {
    if (world->scene->moved_entities.count > 0) {
        sn_scene_update_tree(world->scene);
    }
    return sn_scene_get_matrix(world->scene, entity);
}
