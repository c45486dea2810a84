// Snapshots: copies of entities that can be put back, or added again.
#include <sinew/world_file.h>

#include "scene/scene.h"
#include "world/world.h"

#include <string.h>

typedef struct kept_entity {
    sn_entity entity, parent;
    sn_transform transform;
    char* name;
    sn_remnants remnants;
} kept_entity;

typedef struct kept_component {
    uint32_t owner; // its place among the entities
    sn_component component;
    void* value; // owns what its fields point to
} kept_component;

struct sn_snapshot {
    sn_world* world;
    sn_arena arena;
    SN_ARRAY(kept_entity) entities; // parents first
    SN_ARRAY(kept_component) components;
    sn_table places;    // from a handle to its place among the entities
    sn_entity top;      // zero for the whole world
    sn_entity follower; // the top's next sibling
    sn_remnants remnants;
    uint32_t steps_per_second;
    uint64_t step_count, ticks;
    double spare_ticks;
};

static bool keep_text(sn_snapshot* snapshot, const char* text, char** copy) {
    *copy = text && text[0] ? sn_arena_copy_text(&snapshot->arena, text, strlen(text)) : NULL;
    return *copy || !text || !text[0];
}

static bool keep_remnants(sn_snapshot* snapshot, const sn_remnants* remnants, sn_remnants* copy) {
    return keep_text(snapshot, remnants->unknown, &copy->unknown) &&
           keep_text(snapshot, remnants->comments, &copy->comments);
}

static bool keep_component(sn_snapshot* snapshot, sn_entity entity, sn_component component) {
    sn_world* world = snapshot->world;
    const sn_layout* layout = &world->stores[component].type.layout;
    kept_component kept = {snapshot->entities.count - 1, component,
                           sn_arena_alloc(&snapshot->arena, 1, layout->byte_count + 1)};
    if (!kept.value ||
        !SN_ARRAY_RESERVE(world->context, snapshot->components, (size_t)snapshot->components.count + 1) ||
        !sn_value_copy(world->assets, layout, sn_world_get(world, entity, component), kept.value)) {
        return false;
    }
    snapshot->components.items[snapshot->components.count++] = kept;
    return true;
}

static bool keep_entity(sn_snapshot* snapshot, sn_entity entity) {
    const sn_world* world = snapshot->world;
    const sn_entity_record* record = &world->records.items[entity.index];
    kept_entity kept = {.entity = entity,
                        .parent = sn_scene_get_parent(world->scene, entity),
                        .transform = *sn_world_get_transform(world, entity)};
    bool fits = keep_text(snapshot, record->name, &kept.name) &&
                keep_remnants(snapshot, &record->remnants, &kept.remnants) &&
                sn_table_put(&snapshot->places, &entity, snapshot->entities.count) &&
                SN_ARRAY_PUSH(world->context, snapshot->entities, kept);
    for (uint64_t left = record->mask; fits && left; left &= left - 1) {
        fits = keep_component(snapshot, entity, (sn_component)__builtin_ctzll(left));
    }
    return fits;
}

sn_status sn_snapshot_create(sn_world* world, sn_entity top, sn_snapshot** snapshot, sn_diagnostic* error) {
    *snapshot = NULL;
    if (top.generation && !sn_world_find_record(world, top, error)) {
        return SN_ERROR_STALE_HANDLE;
    }
    sn_snapshot* made = sn_alloc(world->context, 1, sizeof *made);
    if (!made) {
        return sn_fail_memory(error);
    }
    *made = (sn_snapshot){.world = world,
                          .arena = {.context = world->context},
                          .places = {.context = world->context, .key_size = sizeof(sn_entity)},
                          .top = top,
                          .follower = sn_scene_get_next_sibling(world->scene, top),
                          .steps_per_second = world->steps_per_second,
                          .step_count = world->step.count,
                          .ticks = world->scene->ticks,
                          .spare_ticks = world->scene->spare_ticks};
    bool fits = top.generation || keep_remnants(made, &world->remnants, &made->remnants);
    for (sn_entity at = top.generation ? top : sn_world_get_next(world, top); fits && at.generation;
         at = sn_scene_get_next(world->scene, at, top)) {
        fits = keep_entity(made, at);
    }
    if (!fits) {
        sn_snapshot_destroy(made);
        return sn_fail_memory(error);
    }
    *snapshot = made;
    return SN_OK;
}

void sn_snapshot_destroy(sn_snapshot* snapshot) {
    if (!snapshot) {
        return;
    }
    const sn_world* world = snapshot->world;
    for (uint32_t i = 0; i < snapshot->components.count; i++) {
        const kept_component* kept = &snapshot->components.items[i];
        sn_value_free(world->assets, &world->stores[kept->component].type.layout, kept->value);
    }
    sn_free(world->context, snapshot->entities.items);
    sn_free(world->context, snapshot->components.items);
    sn_table_free(&snapshot->places);
    sn_arena_free(&snapshot->arena);
    sn_free(world->context, snapshot);
}

sn_status sn_world_copy_value(sn_world* world, sn_entity entity, sn_component component, void** value,
                              sn_diagnostic* error) {
    *value = NULL;
    const void* original = sn_world_get(world, entity, component);
    if (!original) {
        return SN_OK;
    }
    const sn_layout* layout = &world->stores[component].type.layout;
    void* copy = sn_alloc(world->context, 1, layout->byte_count);
    if (!copy || !sn_value_copy(world->assets, layout, original, copy)) {
        sn_free(world->context, copy);
        return sn_fail_memory(error);
    }
    *value = copy;
    return SN_OK;
}

void sn_world_free_value(sn_world* world, sn_component component, void* value) {
    if (value) {
        sn_value_free(world->assets, &world->stores[component].type.layout, value);
        sn_free(world->context, value);
    }
}

// ---- Making entities from a snapshot

typedef struct rebuild {
    const sn_snapshot* snapshot;
    sn_entity* made; // one for each of the snapshot's
    bool revives;
} rebuild;

static void redirect(void* data, void* member) {
    const rebuild* work = data;
    uint32_t place = sn_table_find(&work->snapshot->places, member);
    if (place != SN_NONE) {
        *(sn_entity*)member = work->made[place];
    }
}

static bool give_remnants(sn_context* context, const sn_remnants* kept, sn_remnants* remnants) {
    sn_remnants_free(context, remnants);
    *remnants = (sn_remnants){sn_text_copy(context, kept->unknown), sn_text_copy(context, kept->comments)};
    return remnants->unknown && remnants->comments;
}

static sn_status make_entity(rebuild* work, uint32_t place, sn_entity top_parent, sn_diagnostic* error) {
    sn_world* world = work->snapshot->world;
    const kept_entity* kept = &work->snapshot->entities.items[place];
    uint32_t above = sn_table_find(&work->snapshot->places, &kept->parent);
    sn_status status = sn_world_respawn(world, work->revives ? kept->entity : (sn_entity){0}, kept->name,
                                        above == SN_NONE ? top_parent : work->made[above], &kept->transform,
                                        &work->made[place], error);
    if (status == SN_OK && !give_remnants(world->context, &kept->remnants,
                                          &world->records.items[work->made[place].index].remnants)) {
        return sn_fail_memory(error);
    }
    return status;
}

static sn_status make_component(rebuild* work, const kept_component* kept, sn_diagnostic* error) {
    sn_world* world = work->snapshot->world;
    const sn_store* store = &world->stores[kept->component];
    sn_status status = sn_world_check_unlocked(world, error);
    if (status != SN_OK) {
        return status;
    }
    if (!sn_value_copy(world->assets, &store->type.layout, kept->value, store->draft)) {
        return sn_fail_memory(error);
    }
    sn_value_walk(&store->type.layout, store->draft, SN_FIELD_ENTITY, redirect, work);
    return sn_world_add_draft(world, work->made[kept->owner], kept->component, error);
}

static sn_status make_all(const sn_snapshot* snapshot, bool revives, sn_entity parent, sn_entity* top,
                          sn_diagnostic* error) {
    sn_world* world = snapshot->world;
    rebuild work = {snapshot,
                    sn_alloc_zeroed(world->context, snapshot->entities.count + 1ull, sizeof(sn_entity)),
                    revives};
    if (!work.made) {
        return sn_fail_memory(error);
    }
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && i < snapshot->entities.count; i++) {
        status = make_entity(&work, i, parent, error);
    }
    for (uint32_t i = 0; status == SN_OK && i < snapshot->components.count; i++) {
        status = make_component(&work, &snapshot->components.items[i], error);
    }
    for (uint32_t i = 0; status != SN_OK && i < snapshot->entities.count; i++) {
        sn_world_despawn(world, work.made[i]);
    }
    *top = status == SN_OK ? work.made[0] : (sn_entity){0};
    sn_free(world->context, work.made);
    return status;
}

static sn_status check_owner(const sn_world* world, const sn_snapshot* snapshot, sn_diagnostic* error) {
    return snapshot->world == world
               ? SN_OK
               : SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the snapshot is of another world");
}

sn_status sn_world_instantiate(sn_world* world, const sn_snapshot* snapshot, sn_entity parent, sn_entity* top,
                               sn_diagnostic* error) {
    sn_entity first = {0};
    sn_status status = check_owner(world, snapshot, error);
    status = status == SN_OK ? make_all(snapshot, false, parent, &first, error) : status;
    if (top) {
        *top = first;
    }
    return status;
}

static sn_status restore_whole(sn_world* world, const sn_snapshot* snapshot, sn_diagnostic* error) {
    sn_world_despawn_all(world);
    sn_world_set_time(world, snapshot->steps_per_second, snapshot->step_count);
    world->scene->ticks = snapshot->ticks;
    world->scene->spare_ticks = snapshot->spare_ticks;
    sn_entity first;
    return give_remnants(world->context, &snapshot->remnants, &world->remnants)
               ? make_all(snapshot, true, (sn_entity){0}, &first, error)
               : sn_fail_memory(error);
}

static sn_status restore_part(sn_world* world, const sn_snapshot* snapshot, sn_entity* top,
                              sn_diagnostic* error) {
    for (uint32_t i = 0; i < snapshot->entities.count; i++) {
        sn_world_despawn(world, snapshot->entities.items[i].entity);
    }
    sn_entity parent = snapshot->entities.items[0].parent;
    parent = sn_world_contains(world, parent) ? parent : (sn_entity){0};
    sn_status status = make_all(snapshot, true, parent, top, error);
    if (status == SN_OK) {
        // Where its follower has gone elsewhere, this fails, and it stays last.
        sn_world_set_parent(world, *top, parent, snapshot->follower, SN_KEEP_LOCAL, NULL);
    }
    return status;
}

sn_status sn_world_restore(sn_world* world, const sn_snapshot* snapshot, sn_entity* top,
                           sn_diagnostic* error) {
    sn_entity first = {0};
    sn_status status = check_owner(world, snapshot, error);
    status = status == SN_OK ? sn_world_check_idle(world, error) : status;
    if (status == SN_OK) {
        status = snapshot->top.generation ? restore_part(world, snapshot, &first, error)
                                          : restore_whole(world, snapshot, error);
    }
    if (top) {
        *top = first;
    }
    return status;
}
