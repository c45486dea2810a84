// Offscreen cameras, and the materials that show them.
#include "world/screens.h"

#include "scene/scene.h"
#include "world/components/material.h"

static sn_screen* find_screen(const sn_screens* screens, sn_entity camera) {
    for (uint32_t i = 0; camera.generation && i < screens->count; i++) {
        if (sn_entity_is_equal(screens->items[i].camera, camera)) {
            return &screens->items[i];
        }
    }
    return NULL;
}

static void retire_unwanted(sn_screens* screens, const sn_world* world, sn_renderer* renderer) {
    for (uint32_t i = screens->count; i-- > 0;) {
        sn_screen* screen = &screens->items[i];
        const sn_camera_component* camera = sn_world_get(world, screen->camera, SN_COMPONENT_CAMERA);
        if (!screen->camera.generation) {
            sn_renderer_remove_target(renderer, screen->target);
            *screen = screens->items[--screens->count];
        } else if (!camera || !camera->offscreen || (uint32_t)camera->width != screen->width ||
                   (uint32_t)camera->height != screen->height) {
            screen->camera = (sn_entity){0};
        }
    }
}

sn_status sn_screens_update(sn_screens* screens, sn_world* world, sn_renderer* renderer,
                            sn_diagnostic* error) {
    retire_unwanted(screens, world, renderer);
    sn_components all = sn_world_get_all(world, SN_COMPONENT_CAMERA);
    const sn_camera_component* cameras = all.values;
    for (uint32_t i = 0; i < all.count; i++) {
        if (!cameras[i].offscreen || find_screen(screens, all.entities[i])) {
            continue;
        }
        sn_screen screen = {
            all.entities[i], {0}, (uint32_t)cameras[i].width, (uint32_t)cameras[i].height, false};
        sn_render_target_options options = SN_RENDER_TARGET_OPTIONS_INIT;
        options.name = sn_world_get_name(world, screen.camera);
        options.width = screen.width;
        options.height = screen.height;
        sn_status status = SN_ARRAY_RESERVE(world->context, *screens, (size_t)screens->count + 1)
                               ? sn_renderer_add_target(renderer, &options, &screen.target, error)
                               : sn_fail_memory(error);
        if (status != SN_OK) {
            return status;
        }
        screens->items[screens->count++] = screen;
    }
    return SN_OK;
}

sn_status sn_screens_connect(sn_screens* screens, sn_world* world, sn_diagnostic* error) {
    for (uint32_t i = 0; i < screens->count; i++) {
        screens->items[i].is_shown = false;
    }
    sn_components all = sn_world_get_all(world, SN_COMPONENT_MATERIAL);
    const sn_material_component* materials = all.values;
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && screens->count > 0 && i < all.count; i++) {
        sn_screen* screen = find_screen(screens, materials[i].screen);
        if (screen) {
            screen->is_shown = true;
        }
        status =
            sn_material_show(world, all.entities[i], screen ? screen->target : (sn_render_target){0}, error);
    }
    return status;
}

void sn_screens_hide(sn_world* world, bool hidden) {
    sn_components all = sn_world_get_all(world, SN_COMPONENT_MATERIAL);
    sn_material_state* states = all.states;
    for (uint32_t i = 0; i < all.count; i++) {
        sn_instance* instance = NULL;
        if (states[i].shown.generation) {
            sn_scene_find_instance_or_crowd(world->scene, all.entities[i], &instance, NULL);
        }
        if (instance) {
            states[i].mask = hidden ? instance->mask : states[i].mask;
            instance->mask = hidden ? 0 : states[i].mask;
        }
    }
}

void sn_screens_free(sn_screens* screens, sn_world* world, sn_renderer* renderer) {
    for (uint32_t i = 0; i < screens->count; i++) {
        screens->items[i].camera = (sn_entity){0};
    }
    sn_screens_connect(screens, world, NULL);
    retire_unwanted(screens, world, renderer);
    sn_free(world->context, screens->items);
}
