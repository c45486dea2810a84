// A world's lifetime, its actions, and keeping its components in step with their assets.
#include "world/world.h"

#include "world/assets.h"

#include <stdio.h>
#include <string.h>

sn_status sn_world_create_with(sn_context* context, const sn_world_options* options, const sn_builtin* script,
                               sn_world** world, sn_diagnostic* error) {
    *world = NULL;
    sn_world_options chosen = SN_WORLD_OPTIONS_INIT;
    sn_status status = sn_options_read(&chosen, options, "sn_world_options", error);
    if (status != SN_OK) {
        return status;
    }
    if (chosen.steps_per_second < 1 || chosen.steps_per_second > SN_MAX_STEPS_PER_SECOND) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a world takes from 1 to %d steps a second, not %u",
                       SN_MAX_STEPS_PER_SECOND, chosen.steps_per_second);
    }
    sn_world* made = sn_alloc_zeroed(context, 1, sizeof *made);
    if (!made) {
        return sn_fail_memory(error);
    }
    made->context = context;
    made->default_steps_per_second = chosen.steps_per_second;
    sn_world_set_time(made, chosen.steps_per_second, 0);
    sn_world_get_action(made, "run");
    sn_world_get_action(made, "jump");
    status = sn_scene_create(context, &made->scene, error);
    if (status == SN_OK) {
        status = sn_assets_create(context, &made->assets, error);
    }
    if (status == SN_OK) {
        status = sn_world_add_builtins(made, script, error);
    }
    if (status != SN_OK) {
        sn_world_destroy(made);
        return status;
    }
    *world = made;
    return SN_OK;
}

void sn_world_destroy(sn_world* world) {
    if (!world) {
        return;
    }
    if (world->scene) {
        sn_world_despawn_all(world);
    }
    sn_scene_destroy(world->scene);
    sn_assets_destroy(world->assets);
    sn_world_free_stores(world);
    sn_remnants_free(world->context, &world->remnants);
    void* arrays[] = {world->records.items,         world->doomed.items, world->motions.items,
                      world->posed.items,           world->events.items, world->systems.items,
                      world->visit_transforms.items};
    for (size_t i = 0; i < SN_COUNT_OF(arrays); i++) {
        sn_free(world->context, arrays[i]);
    }
    sn_free(world->context, world);
}

void sn_remnants_free(sn_context* context, sn_remnants* remnants) {
    sn_text_free(context, remnants->unknown);
    sn_text_free(context, remnants->comments);
    *remnants = (sn_remnants){0};
}

sn_context* sn_world_get_context(const sn_world* world) {
    return world->context;
}

sn_assets* sn_world_get_assets(const sn_world* world) {
    return world->assets;
}

sn_scene* sn_world_get_scene(const sn_world* world) {
    return world->scene;
}

const sn_step* sn_world_get_step(const sn_world* world) {
    return &world->step;
}

void sn_world_set_time(sn_world* world, uint32_t steps_per_second, uint64_t step_count) {
    world->steps_per_second = steps_per_second;
    world->step = (sn_step){.count = step_count,
                            .time = (double)step_count / steps_per_second,
                            .seconds = 1.0 / steps_per_second};
    world->motions.count = world->posed.count = world->events.count = 0;
}

sn_status sn_world_check_unlocked(const sn_world* world, sn_diagnostic* error) {
    return world->locked ? SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                                   "a hook or a visit cannot add or change entities or components")
                         : SN_OK;
}

sn_status sn_world_check_idle(const sn_world* world, sn_diagnostic* error) {
    return world->stepping || world->locked
               ? SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                         "a system or a hook cannot step, load or restore its world")
               : SN_OK;
}

void sn_world_warn(const sn_world* world, sn_entity entity, sn_component component, const char* format, ...) {
    sn_diagnostic warning;
    va_list arguments;
    va_start(arguments, format);
    sn_diagnostic_set_list(&warning, SN_WARNING_CONTENT_IGNORED, format, arguments);
    va_end(arguments);
    const char* name = sn_world_get_name(world, entity);
    sn_diagnostic_set_pointer(&warning, "%s.%s", name[0] ? name : "entity",
                              world->stores[component].type.name);
    sn_log_diagnostic(world->context, &warning);
}

uint64_t sn_world_get_action(sn_world* world, const char* name) {
    if (!name || !name[0] || strlen(name) >= SN_ACTION_NAME_CAPACITY) {
        return 0;
    }
    for (uint32_t i = 0; i < world->action_count; i++) {
        if (strcmp(world->action_names[i], name) == 0) {
            return UINT64_C(1) << i;
        }
    }
    if (world->action_count == SN_MAX_ACTIONS) {
        return 0;
    }
    snprintf(world->action_names[world->action_count], SN_ACTION_NAME_CAPACITY, "%s", name);
    return UINT64_C(1) << world->action_count++;
}

const char* sn_world_get_action_name(const sn_world* world, uint32_t index) {
    return index < world->action_count ? world->action_names[index] : NULL;
}

typedef struct news {
    const sn_assets* assets;
    uint64_t since;
    bool found;
} news;

static void look_for_news(void* data, void* member) {
    news* search = data;
    search->found |= sn_assets_get_info(search->assets, *(sn_asset_id*)member).revision > search->since;
}

static void apply_new_assets(sn_world* world, uint64_t since) {
    for (sn_component component = 0; component < world->store_count; component++) {
        const sn_store* store = &world->stores[component];
        const sn_layout* layout = &store->type.layout;
        for (uint32_t i = 0; store->has_assets && i < store->entities.count; i++) {
            news search = {world->assets, since, false};
            sn_value_walk(layout, store->values.items + i * layout->byte_count, SN_FIELD_ASSET, look_for_news,
                          &search);
            if (search.found) {
                sn_world_apply_again(world, store->entities.items[i], component);
            }
        }
    }
}

uint32_t sn_world_refresh(sn_world* world, bool wait) {
    if (world->locked) {
        return 0;
    }
    wait |= world->stepping; // or what a step sees would depend on timing
    sn_world_apply_unapplied(world, NULL);
    // A component that is applied may ask for more.
    uint32_t loading = sn_assets_update(world->assets, wait);
    while (world->asset_revision != world->assets->revision) {
        uint64_t since = world->asset_revision;
        world->asset_revision = world->assets->revision;
        apply_new_assets(world, since);
        loading = sn_assets_update(world->assets, wait);
    }
    sn_assets_free_retired(world->assets);
    return loading;
}
