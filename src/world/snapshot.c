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

// ---- Making entities from a snapshot. All that the world itself needs is allocated before it changes.

typedef struct new_entity {
    sn_entity entity;
    char* name;
    sn_remnants remnants;
} new_entity;

typedef struct rebuild {
    sn_world* world;
    const sn_snapshot* snapshot;
    sn_arena arena;
    // Copies of the snapshot's, which the world takes over one by one.
    new_entity* entities;
    void** values;
    sn_remnants remnants;
} rebuild;

static bool copy_remnants(sn_context* context, const sn_remnants* kept, sn_remnants* copy) {
    *copy = (sn_remnants){sn_text_copy(context, kept->unknown), sn_text_copy(context, kept->comments)};
    return copy->unknown && copy->comments;
}

static bool prepare_entities(rebuild* work) {
    const sn_snapshot* snapshot = work->snapshot;
    sn_context* context = work->world->context;
    work->entities = sn_arena_alloc_zeroed(&work->arena, snapshot->entities.count + 1ull, sizeof(new_entity));
    bool fits = work->entities && copy_remnants(context, &snapshot->remnants, &work->remnants);
    for (uint32_t i = 0; fits && i < snapshot->entities.count; i++) {
        const kept_entity* kept = &snapshot->entities.items[i];
        work->entities[i].name = sn_text_copy(context, kept->name);
        fits = work->entities[i].name && copy_remnants(context, &kept->remnants, &work->entities[i].remnants);
    }
    return fits && sn_world_reserve_entities(work->world, snapshot->entities.count);
}

static bool prepare_components(rebuild* work) {
    const sn_snapshot* snapshot = work->snapshot;
    sn_world* world = work->world;
    uint32_t counts[SN_MAX_COMPONENTS] = {0};
    work->values = sn_arena_alloc_zeroed(&work->arena, snapshot->components.count + 1ull, sizeof(void*));
    bool fits = work->values != NULL;
    for (uint32_t i = 0; fits && i < snapshot->components.count; i++) {
        const kept_component* kept = &snapshot->components.items[i];
        const sn_layout* layout = &world->stores[kept->component].type.layout;
        void* value = sn_arena_alloc(&work->arena, 1, layout->byte_count + 1);
        fits = value && sn_value_copy(world->assets, layout, kept->value, value);
        work->values[i] = fits ? value : NULL;
        counts[kept->component]++;
    }
    for (sn_component type = 0; fits && type < world->store_count; type++) {
        fits =
            counts[type] == 0 || sn_world_reserve_components(world, type, counts[type], world->records.count);
    }
    return fits;
}

static sn_status prepare(rebuild* work, sn_diagnostic* error) {
    if (work->snapshot->world != work->world) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the snapshot is of another world");
    }
    return prepare_entities(work) && prepare_components(work) ? SN_OK : sn_fail_memory(error);
}

// Frees what the world has not taken over, and gives the first entity if `status` is good.
static sn_status finish(rebuild* work, sn_status status, sn_entity* top) {
    const sn_snapshot* snapshot = work->snapshot;
    sn_world* world = work->world;
    if (top) {
        *top = status == SN_OK && work->entities ? work->entities[0].entity : (sn_entity){0};
    }
    for (uint32_t i = 0; work->entities && i < snapshot->entities.count; i++) {
        sn_text_free(world->context, work->entities[i].name);
        sn_remnants_free(world->context, &work->entities[i].remnants);
    }
    for (uint32_t i = 0; work->values && i < snapshot->components.count; i++) {
        if (work->values[i]) {
            sn_component component = snapshot->components.items[i].component;
            sn_value_free(world->assets, &world->stores[component].type.layout, work->values[i]);
        }
    }
    sn_remnants_free(world->context, &work->remnants);
    sn_arena_free(&work->arena);
    return status;
}

// `parent` exists or is zero, and there is room, so this cannot fail.
static void make_entities(rebuild* work, sn_entity parent, bool revives) {
    const sn_snapshot* snapshot = work->snapshot;
    for (uint32_t i = 0; i < snapshot->entities.count; i++) {
        const kept_entity* kept = &snapshot->entities.items[i];
        uint32_t above = sn_table_find(&snapshot->places, &kept->parent);
        sn_entity made;
        sn_world_respawn(work->world, revives ? kept->entity : (sn_entity){0}, NULL,
                         above == SN_NONE ? parent : work->entities[above].entity, &kept->transform, &made,
                         NULL);
        sn_entity_record* record = &work->world->records.items[made.index];
        record->name = work->entities[i].name;
        record->remnants = work->entities[i].remnants;
        work->entities[i] = (new_entity){.entity = made};
    }
}

static void redirect(void* data, void* member) {
    const rebuild* work = data;
    uint32_t place = sn_table_find(&work->snapshot->places, member);
    if (place != SN_NONE) {
        *(sn_entity*)member = work->entities[place].entity;
    }
}

// Only its hook can fail.
static sn_status make_component(rebuild* work, uint32_t place, sn_diagnostic* error) {
    const kept_component* kept = &work->snapshot->components.items[place];
    void* value = work->values[place];
    work->values[place] = NULL;
    sn_value_walk(&work->world->stores[kept->component].type.layout, value, SN_FIELD_ENTITY, redirect, work);
    return sn_world_insert(work->world, work->entities[kept->owner].entity, kept->component, value, error);
}

sn_status sn_world_instantiate(sn_world* world, const sn_snapshot* snapshot, sn_entity parent, sn_entity* top,
                               sn_diagnostic* error) {
    rebuild work = {world, snapshot, .arena.context = world->context};
    bool has_parent = parent.index || parent.generation;
    sn_status status = has_parent && !sn_world_find_record(world, parent, error)
                           ? SN_ERROR_STALE_HANDLE
                           : sn_world_check_unlocked(world, error);
    status = status == SN_OK ? prepare(&work, error) : status;
    if (status != SN_OK) {
        return finish(&work, status, top);
    }
    make_entities(&work, parent, false);
    for (uint32_t i = 0; status == SN_OK && i < snapshot->components.count; i++) {
        status = make_component(&work, i, error);
    }
    for (uint32_t i = 0; status != SN_OK && i < snapshot->entities.count; i++) {
        sn_world_despawn(world, work.entities[i].entity);
    }
    return finish(&work, status, top);
}

// The old entities have gone, so a component whose hook fails is kept, and tried again later.
static void put_back(rebuild* work, sn_entity parent) {
    make_entities(work, parent, true);
    for (uint32_t i = 0; i < work->snapshot->components.count; i++) {
        const kept_component* kept = &work->snapshot->components.items[i];
        sn_diagnostic fault;
        fault.message[0] = '\0';
        if (make_component(work, i, &fault) != SN_OK) {
            work->world->has_unapplied = true;
            sn_world_warn(work->world, work->entities[kept->owner].entity, kept->component,
                          "it is restored, but not yet applied: %s", fault.message);
        }
    }
}

static void restore_whole(rebuild* work) {
    sn_world* world = work->world;
    const sn_snapshot* snapshot = work->snapshot;
    sn_world_despawn_all(world);
    sn_world_set_time(world, snapshot->steps_per_second, snapshot->step_count);
    world->scene->ticks = snapshot->ticks;
    world->scene->spare_ticks = snapshot->spare_ticks;
    sn_remnants_free(world->context, &world->remnants);
    world->remnants = work->remnants;
    work->remnants = (sn_remnants){0};
    put_back(work, (sn_entity){0});
}

static void restore_part(rebuild* work) {
    sn_world* world = work->world;
    const sn_snapshot* snapshot = work->snapshot;
    for (uint32_t i = 0; i < snapshot->entities.count; i++) {
        sn_world_despawn(world, snapshot->entities.items[i].entity);
    }
    sn_entity parent = snapshot->entities.items[0].parent;
    parent = sn_world_contains(world, parent) ? parent : (sn_entity){0};
    put_back(work, parent);
    // Where its follower has gone elsewhere, this fails, and it stays last.
    sn_world_set_parent(world, work->entities[0].entity, parent, snapshot->follower, SN_KEEP_LOCAL, NULL);
}

sn_status sn_world_restore(sn_world* world, const sn_snapshot* snapshot, sn_entity* top,
                           sn_diagnostic* error) {
    rebuild work = {world, snapshot, .arena.context = world->context};
    sn_status status = sn_world_check_idle(world, error);
    status = status == SN_OK ? prepare(&work, error) : status;
    if (status == SN_OK && snapshot->top.generation) {
        restore_part(&work);
    } else if (status == SN_OK) {
        restore_whole(&work);
    }
    return finish(&work, status, top);
}
