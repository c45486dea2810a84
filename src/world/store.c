// Component types, and the dense arrays of their values.
#include "world/world.h"

#include <string.h>

static sn_status check_type(const sn_world* world, const sn_component_type* type, sn_diagnostic* error) {
    // World files give these to the entity itself.
    static const char* const reserved[] = {"id", "name", "parent", "position", "rotation", "scale"};
    if (!sn_name_is_plain(type->name)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "a component type needs a name of letters, digits and underscores");
    }
    bool is_taken = sn_world_find_type(world, type->name) != SN_NONE;
    for (size_t i = 0; i < SN_COUNT_OF(reserved); i++) {
        is_taken |= strcmp(type->name, reserved[i]) == 0;
    }
    if (is_taken) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the name \"%s\" is taken", type->name);
    }
    if (world->store_count == SN_MAX_COMPONENTS) {
        return SN_FAIL(error, SN_ERROR_LIMIT, "a world has at most %d types of component", SN_MAX_COMPONENTS);
    }
    if ((type->watches | type->excludes) >> world->store_count) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a type can watch and exclude only earlier types");
    }
    return sn_layout_check(&type->layout, error);
}

sn_status sn_world_add_type(sn_world* world, const sn_component_type* type, sn_component* component,
                            sn_diagnostic* error) {
    if (component) {
        *component = SN_NONE;
    }
    sn_store store = {.type = SN_COMPONENT_TYPE_INIT};
    sn_status status = sn_options_read(&store.type, type, "sn_component_type", error);
    if (status == SN_OK) {
        status = check_type(world, &store.type, error);
    }
    if (status != SN_OK) {
        return status;
    }
    size_t room = sn_align_up(store.type.layout.byte_count, SN_ALIGNMENT);
    store.draft = sn_alloc(world->context, 2, room);
    if (!store.draft) {
        return sn_fail_memory(error);
    }
    store.spare = (char*)store.draft + room;
    store.has_assets = sn_layout_has_assets(&store.type.layout);
    for (sn_component other = 0; other < world->store_count; other++) {
        if (store.type.excludes & SN_COMPONENT_BIT(other)) {
            world->stores[other].type.excludes |= SN_COMPONENT_BIT(world->store_count);
        }
    }
    if (component) {
        *component = world->store_count;
    }
    world->stores[world->store_count++] = store;
    return SN_OK;
}

void sn_world_free_stores(sn_world* world) {
    while (world->store_count > 0) {
        sn_store* store = &world->stores[--world->store_count];
        if (store->type.finish) {
            store->type.finish(store->type.user);
        }
        void* blocks[] = {store->entities.items, store->values.items, store->states.items,
                          store->places.items, store->draft};
        for (size_t i = 0; i < SN_COUNT_OF(blocks); i++) {
            sn_free(world->context, blocks[i]);
        }
    }
}

const sn_component_type* sn_world_get_type(const sn_world* world, sn_component component) {
    return component < world->store_count ? &world->stores[component].type : NULL;
}

sn_component sn_world_find_type(const sn_world* world, const char* name) {
    for (sn_component component = 0; name && component < world->store_count; component++) {
        if (strcmp(world->stores[component].type.name, name) == 0) {
            return component;
        }
    }
    return SN_NONE;
}

void sn_world_get_defaults(const sn_world* world, sn_component component, void* value) {
    if (component < world->store_count) {
        sn_layout_get_defaults(&world->stores[component].type.layout, value);
    }
}

// ---- Reading

uint64_t sn_world_get_component_bits(const sn_world* world, sn_entity entity) {
    const sn_entity_record* record = sn_world_find_record(world, entity, NULL);
    return record ? record->mask : 0;
}

static bool has(const sn_world* world, sn_entity entity, sn_component component) {
    return component < world->store_count &&
           (sn_world_get_component_bits(world, entity) & SN_COMPONENT_BIT(component));
}

static void* get_value(const sn_store* store, sn_entity entity) {
    return store->values.items + store->places.items[entity.index] * store->type.layout.byte_count;
}

static void* get_state(const sn_store* store, sn_entity entity) {
    return store->states.items + store->places.items[entity.index] * store->type.state_bytes;
}

void* sn_world_get(const sn_world* world, sn_entity entity, sn_component component) {
    return has(world, entity, component) ? get_value(&world->stores[component], entity) : NULL;
}

void* sn_world_get_state(const sn_world* world, sn_entity entity, sn_component component) {
    return has(world, entity, component) ? get_state(&world->stores[component], entity) : NULL;
}

sn_components sn_world_get_all(const sn_world* world, sn_component component) {
    if (component >= world->store_count) {
        return (sn_components){0};
    }
    const sn_store* store = &world->stores[component];
    return (sn_components){store->entities.count, store->entities.items, store->values.items,
                           store->states.items};
}

// ---- Hooks

static sn_visit make_visit(sn_world* world, const sn_store* store, sn_entity entity) {
    return (sn_visit){.world = world,
                      .entity = entity,
                      .value = get_value(store, entity),
                      .state = get_state(store, entity),
                      .user = store->type.user};
}

static void release(sn_world* world, const sn_store* store, const sn_visit* visit) {
    if (store->type.release) {
        world->locked = true;
        store->type.release(visit);
        world->locked = false;
    }
}

static bool is_unapplied(const sn_world* world, sn_entity entity, sn_component component) {
    return world->records.items[entity.index].unapplied & SN_COMPONENT_BIT(component);
}

// One that fails the first time is released, so that its next try is a first time too.
static sn_status apply(sn_world* world, sn_entity entity, sn_component component, const void* previous,
                       sn_diagnostic* error) {
    const sn_store* store = &world->stores[component];
    bool is_first = is_unapplied(world, entity, component);
    sn_visit visit = make_visit(world, store, entity);
    visit.previous = is_first ? NULL : previous;
    world->locked = true;
    sn_status status = store->type.apply ? store->type.apply(&visit, error) : SN_OK;
    world->locked = false;
    if (status == SN_OK) {
        world->records.items[entity.index].unapplied &= ~SN_COMPONENT_BIT(component);
    } else if (is_first) {
        release(world, store, &visit);
        memset(visit.state, 0, store->type.state_bytes);
    }
    return status;
}

static void apply_or_warn(sn_world* world, sn_entity entity, sn_component component, const void* previous) {
    sn_diagnostic error;
    error.message[0] = '\0';
    if (apply(world, entity, component, previous, &error) != SN_OK) {
        sn_world_warn(world, entity, component, "%s", error.message);
    }
}

static void apply_watchers(sn_world* world, sn_entity entity, sn_component component) {
    uint64_t changed = SN_COMPONENT_BIT(component);
    for (uint64_t left = world->records.items[entity.index].mask; left; left &= left - 1) {
        sn_component watcher = (sn_component)__builtin_ctzll(left);
        if (world->stores[watcher].type.watches & changed) {
            apply_or_warn(world, entity, watcher, NULL);
            changed |= SN_COMPONENT_BIT(watcher);
        }
    }
}

void sn_world_apply_again(sn_world* world, sn_entity entity, sn_component component) {
    apply_or_warn(world, entity, component, NULL);
    apply_watchers(world, entity, component);
}

sn_status sn_world_apply_unapplied(sn_world* world, sn_diagnostic* error) {
    for (sn_component component = 0; world->has_unapplied && component < world->store_count; component++) {
        const sn_store* store = &world->stores[component];
        for (uint32_t i = 0; i < store->entities.count; i++) {
            sn_entity entity = store->entities.items[i];
            if (!is_unapplied(world, entity, component)) {
                continue;
            }
            sn_status status = apply(world, entity, component, NULL, error);
            if (status != SN_OK) {
                return status;
            }
            apply_watchers(world, entity, component);
        }
    }
    world->has_unapplied = false;
    return SN_OK;
}

// ---- Adding, changing and removing

static void take_out(sn_world* world, sn_entity entity, sn_component component) {
    sn_store* store = &world->stores[component];
    sn_visit visit = make_visit(world, store, entity);
    if (!is_unapplied(world, entity, component)) {
        release(world, store, &visit);
    }
    sn_value_free(world->assets, &store->type.layout, visit.value);

    sn_entity last = store->entities.items[--store->entities.count];
    memmove(visit.value, get_value(store, last), store->type.layout.byte_count);
    memmove(visit.state, get_state(store, last), store->type.state_bytes);
    store->values.count -= (uint32_t)store->type.layout.byte_count;
    store->states.count -= (uint32_t)store->type.state_bytes;
    uint32_t place = store->places.items[entity.index];
    store->entities.items[place] = last;
    store->places.items[last.index] = place;
    world->records.items[entity.index].mask &= ~SN_COMPONENT_BIT(component);
    world->records.items[entity.index].unapplied &= ~SN_COMPONENT_BIT(component);
}

void sn_world_remove(sn_world* world, sn_entity entity, sn_component component) {
    if (!world->locked && has(world, entity, component)) {
        take_out(world, entity, component);
        apply_watchers(world, entity, component);
    }
}

void sn_world_strip(sn_world* world, sn_entity entity) {
    const sn_entity_record* record = &world->records.items[entity.index];
    while (record->mask) {
        take_out(world, entity, (sn_component)(63 - __builtin_clzll(record->mask)));
    }
}

// One byte more than is needed gives a type without data an address too.
bool sn_world_reserve_components(sn_world* world, sn_component component, uint32_t extra,
                                 size_t index_limit) {
    sn_context* context = world->context;
    sn_store* store = &world->stores[component];
    size_t count = (size_t)store->entities.count + extra;
    return SN_ARRAY_RESERVE(context, store->entities, count) &&
           SN_ARRAY_RESERVE(context, store->values, count * store->type.layout.byte_count + 1) &&
           SN_ARRAY_RESERVE(context, store->states, count * store->type.state_bytes + 1) &&
           (index_limit <= store->places.count || SN_ARRAY_RESIZE(context, store->places, index_limit));
}

sn_status sn_world_insert(sn_world* world, sn_entity entity, sn_component component, const void* value,
                          sn_diagnostic* error) {
    sn_store* store = &world->stores[component];
    store->places.items[entity.index] = store->entities.count;
    store->entities.items[store->entities.count++] = entity;
    store->values.count += (uint32_t)store->type.layout.byte_count;
    store->states.count += (uint32_t)store->type.state_bytes;
    memcpy(get_value(store, entity), value, store->type.layout.byte_count);
    memset(get_state(store, entity), 0, store->type.state_bytes);
    world->records.items[entity.index].mask |= SN_COMPONENT_BIT(component);
    world->records.items[entity.index].unapplied |= SN_COMPONENT_BIT(component);
    return apply(world, entity, component, NULL, error);
}

// This and the next take over what the store's draft owns.
static sn_status add_draft(sn_world* world, sn_entity entity, sn_component component, sn_diagnostic* error) {
    sn_store* store = &world->stores[component];
    if (!sn_world_reserve_components(world, component, 1, entity.index + 1ull)) {
        sn_value_free(world->assets, &store->type.layout, store->draft);
        return sn_fail_memory(error);
    }
    sn_status status = sn_world_insert(world, entity, component, store->draft, error);
    if (status != SN_OK) {
        take_out(world, entity, component);
    }
    return status;
}

static sn_status swap_in_draft(sn_world* world, sn_entity entity, sn_component component,
                               sn_diagnostic* error) {
    sn_store* store = &world->stores[component];
    const sn_layout* layout = &store->type.layout;
    void* value = get_value(store, entity);
    memcpy(store->spare, value, layout->byte_count);
    memcpy(value, store->draft, layout->byte_count);
    sn_status status = apply(world, entity, component, store->spare, error);
    if (status != SN_OK) {
        memcpy(value, store->spare, layout->byte_count);
        apply_or_warn(world, entity, component, store->draft);
    }
    sn_value_free(world->assets, layout, status == SN_OK ? store->spare : store->draft);
    return status;
}

static sn_status check_change(const sn_world* world, sn_entity entity, sn_component component,
                              sn_diagnostic* error) {
    const sn_entity_record* record = sn_world_find_record(world, entity, error);
    if (!record) {
        return SN_ERROR_STALE_HANDLE;
    }
    if (component >= world->store_count) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "there is no component type %u", component);
    }
    const sn_component_type* type = &world->stores[component].type;
    uint64_t rivals = record->mask & type->excludes;
    if (rivals) {
        return SN_FAIL(error, SN_ERROR_INVALID_VALUE, "an entity cannot have both a %s and a %s",
                       world->stores[__builtin_ctzll(rivals)].type.name, type->name);
    }
    return sn_world_check_unlocked(world, error);
}

sn_status sn_world_set(sn_world* world, sn_entity entity, sn_component component, const void* value,
                       sn_diagnostic* error) {
    sn_status status = check_change(world, entity, component, error);
    if (status != SN_OK) {
        return status;
    }
    sn_store* store = &world->stores[component];
    if (!value) {
        sn_layout_get_defaults(&store->type.layout, store->draft);
        value = store->draft;
    }
    status = sn_value_check(world->assets, &store->type.layout, value, error);
    if (status != SN_OK) {
        return status;
    }
    if (!sn_value_copy(world->assets, &store->type.layout, value, store->draft)) {
        return sn_fail_memory(error);
    }
    bool is_new = !has(world, entity, component);
    status =
        is_new ? add_draft(world, entity, component, error) : swap_in_draft(world, entity, component, error);
    if (status == SN_OK || !is_new) {
        apply_watchers(world, entity, component);
    }
    return status;
}

sn_status sn_world_set_field(sn_world* world, sn_entity entity, sn_component component, const char* field,
                             const void* value, sn_diagnostic* error) {
    sn_status status = check_change(world, entity, component, error);
    if (status != SN_OK) {
        return status;
    }
    sn_store* store = &world->stores[component];
    const sn_field* found = sn_layout_find_field(&store->type.layout, field);
    if (!found) {
        return SN_FAIL(error, SN_ERROR_UNKNOWN_KEY, "a %s has no field \"%s\"%s", store->type.name,
                       field ? field : "",
                       sn_layout_guess_field(&store->type.layout, field ? field : "").hint);
    }
    if (has(world, entity, component)) {
        memcpy(store->draft, get_value(store, entity), store->type.layout.byte_count);
    } else {
        sn_layout_get_defaults(&store->type.layout, store->draft);
    }
    memcpy(sn_field_locate(found, store->draft), value, sn_field_get_byte_count(found->type));
    return sn_world_set(world, entity, component, store->draft, error);
}
