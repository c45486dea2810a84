// Setting lights, their options, the ground, and the masks of instances.
#include "scene/scene.h"

#include <math.h>

static bool is_amount(float value) {
    return value >= 0 && isfinite(value);
}

static sn_status read_light(const sn_light* given, sn_light* light, sn_diagnostic* error) {
    *light = (sn_light)SN_LIGHT_INIT;
    sn_status status = sn_options_read(light, given, "sn_light", error);
    if (status != SN_OK) {
        return status;
    }
    light->name = "";
    light->extras = NULL;
    const char* fault = NULL;
    if ((uint32_t)light->type > SN_LIGHT_SPOT) {
        fault = "the light's type is not a known one";
    } else if (!is_amount(light->color.x) || !is_amount(light->color.y) || !is_amount(light->color.z) ||
               !is_amount(light->intensity) || !is_amount(light->range)) {
        fault = "a light's colour, intensity and range must be finite, and not negative";
    } else if (light->type == SN_LIGHT_SPOT &&
               !(light->inner_angle >= 0 && light->inner_angle <= light->outer_angle &&
                 light->outer_angle > 0 && light->outer_angle <= SN_PI / 2)) {
        fault =
            "a spot's outer angle must be above 0 and at most 90 degrees, and its inner one from 0 to that";
    }
    return fault ? SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "%s", fault) : SN_OK;
}

static sn_status read_options(const sn_light_options* given, sn_light_options* options,
                              sn_diagnostic* error) {
    *options = (sn_light_options)SN_LIGHT_OPTIONS_INIT;
    sn_status status = sn_options_read(options, given, "sn_light_options", error);
    if (status != SN_OK) {
        return status;
    }
    uint32_t size = options->shadow_size;
    const char* fault = NULL;
    if (!(options->falloff >= 0 && options->falloff <= 8)) {
        fault = "a light's falloff must lie between 0 and 8";
    } else if ((uint32_t)options->shadows > SN_SHADOWS_OFF) {
        fault = "the light's choice of shadows is not a known one";
    } else if (size != 0 &&
               (size < SN_MIN_SHADOW_SIZE || size > SN_MAX_SHADOW_SIZE || (size & (size - 1)) != 0)) {
        fault = "a shadow's size must be 0, or a power of two from 64 to 4096";
    } else if (!(options->shadow_softness >= 1 && options->shadow_softness <= 8)) {
        fault = "a shadow's softness must lie between 1 and 8 texels";
    } else if (!is_amount(options->shadow_distance) || !is_amount(options->gain)) {
        fault = "a light's gain and its shadow's distance must be finite, and not negative";
    }
    return fault ? SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "%s", fault) : SN_OK;
}

void sn_scene_remove_light(sn_scene* scene, uint32_t index) {
    sn_entity_light* lights = scene->lighting.lights.items;
    uint32_t entity = lights[index].entity;
    lights[index] = lights[--scene->lighting.lights.count];
    scene->entities.items[lights[index].entity].light = index;
    scene->entities.items[entity].light = SN_NONE;
}

void sn_scene_free_lighting(sn_scene* scene) {
    const sn_scene_lighting* lighting = &scene->lighting;
    void* arrays[] = {lighting->lights.items, lighting->requests.items, lighting->frustums.items,
                      lighting->casters.items, lighting->caster_starts.items};
    for (size_t i = 0; i < SN_COUNT_OF(arrays); i++) {
        sn_free(scene->context, arrays[i]);
    }
}

sn_status sn_scene_set_light(sn_scene* scene, sn_entity entity, const sn_light* light,
                             const sn_light_options* options, sn_diagnostic* error) {
    sn_entity_node* node = sn_scene_find_node(scene, entity, error);
    if (!node) {
        return SN_ERROR_STALE_HANDLE;
    }
    if (!light) {
        if (node->light != SN_NONE) {
            sn_scene_remove_light(scene, node->light);
        }
        return SN_OK;
    }
    sn_entity_light checked = {.entity = entity.index};
    sn_status status = read_light(light, &checked.light, error);
    if (status == SN_OK) {
        status = read_options(options, &checked.options, error);
    }
    if (status != SN_OK) {
        return status;
    }
    if (node->light == SN_NONE) {
        if (!SN_ARRAY_PUSH(scene->context, scene->lighting.lights, checked)) {
            return sn_fail_memory(error);
        }
        node->light = scene->lighting.lights.count - 1;
    }
    scene->lighting.lights.items[node->light] = checked;
    return SN_OK;
}

static const sn_entity_light* find_light(const sn_scene* scene, sn_entity entity) {
    const sn_entity_node* node = sn_scene_find_node(scene, entity, NULL);
    return node && node->light != SN_NONE ? &scene->lighting.lights.items[node->light] : NULL;
}

const sn_light* sn_scene_get_light(const sn_scene* scene, sn_entity entity) {
    const sn_entity_light* found = find_light(scene, entity);
    return found ? &found->light : NULL;
}

const sn_light_options* sn_scene_get_light_options(const sn_scene* scene, sn_entity entity) {
    const sn_entity_light* found = find_light(scene, entity);
    return found ? &found->options : NULL;
}

sn_status sn_scene_override_light(sn_scene* scene, sn_entity entity, sn_light_id light,
                                  const sn_light_options* options, sn_diagnostic* error) {
    sn_instance* instance;
    sn_light_options checked;
    sn_status status = sn_scene_find_instance(scene, entity, &instance, error);
    if (status == SN_OK) {
        status = read_options(options, &checked, error);
    }
    if (status != SN_OK) {
        return status;
    }
    uint32_t count = instance->placed->model->lights.count;
    status = sn_index_check_optional("light", light.index, count, error);
    if (status != SN_OK) {
        return status;
    }
    if (!instance->light_options) {
        instance->light_options = sn_alloc(scene->context, count, sizeof checked);
        if (!instance->light_options) {
            return sn_fail_memory(error);
        }
        for (uint32_t i = 0; i < count; i++) {
            instance->light_options[i] = (sn_light_options)SN_LIGHT_OPTIONS_INIT;
        }
    }
    uint32_t end = light.index == SN_NONE ? count : light.index + 1;
    for (uint32_t i = light.index == SN_NONE ? 0 : light.index; i < end; i++) {
        instance->light_options[i] = checked;
    }
    return SN_OK;
}

sn_status sn_scene_set_ground(sn_scene* scene, const sn_ground* ground, sn_diagnostic* error) {
    sn_ground chosen = SN_GROUND_INIT;
    sn_status status = sn_options_read(&chosen, ground, "sn_ground", error);
    if (status != SN_OK) {
        return status;
    }
    if (!(isfinite(chosen.height) && chosen.opacity >= 0 && chosen.opacity <= 1)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "the ground's height must be finite, and its opacity must lie between 0 and 1");
    }
    scene->lighting.ground = ground ? chosen : (sn_ground){0};
    return SN_OK;
}

sn_status sn_scene_set_mask(sn_scene* scene, sn_entity entity, uint32_t mask, sn_diagnostic* error) {
    sn_instance* instance;
    sn_status status = sn_scene_find_instance_or_crowd(scene, entity, &instance, error);
    if (status == SN_OK) {
        instance->mask = mask;
    }
    return status;
}

sn_status sn_scene_set_node_mask(sn_scene* scene, sn_entity entity, sn_node_id node, uint32_t mask,
                                 sn_diagnostic* error) {
    sn_instance* instance;
    sn_status status = sn_scene_find_instance_or_crowd(scene, entity, &instance, error);
    if (status != SN_OK) {
        return status;
    }
    uint32_t count = instance->placed->model->nodes.count;
    status = sn_index_check("node", node.index, count, error);
    if (status != SN_OK) {
        return status;
    }
    if (!instance->dropped_bits) {
        instance->dropped_bits = sn_alloc_zeroed(scene->context, count, sizeof *instance->dropped_bits);
        if (!instance->dropped_bits) {
            return sn_fail_memory(error);
        }
    }
    instance->dropped_bits[node.index] = ~mask;
    return SN_OK;
}

sn_status sn_scene_set_casts_shadows(sn_scene* scene, sn_entity entity, bool casts_shadows,
                                     sn_diagnostic* error) {
    sn_instance* instance;
    sn_status status = sn_scene_find_instance_or_crowd(scene, entity, &instance, error);
    if (status == SN_OK) {
        instance->casts_shadows = casts_shadows;
    }
    return status;
}
