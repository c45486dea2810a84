// Giving a new world the component types that every world has.
#include "world/world.h"

static sn_status add_type(sn_world* world, const sn_builtin* builtin, sn_component* component,
                          sn_diagnostic* error) {
    sn_component_type type = builtin->type;
    type.size = sizeof type;
    type.user = builtin->create_shared ? builtin->create_shared(world) : NULL;
    if (builtin->create_shared && !type.user) {
        return sn_fail_memory(error);
    }
    sn_status status = sn_world_add_type(world, &type, component, error);
    if (status != SN_OK && type.user) {
        type.finish(type.user);
    }
    return status;
}

static sn_status add_builtin(sn_world* world, const sn_builtin* builtin, sn_diagnostic* error) {
    sn_component component = SN_NONE;
    sn_status status = add_type(world, builtin, &component, error);
    if (status == SN_OK && builtin->asset_kind) {
        status = sn_assets_add_kind(world->assets, builtin->asset_kind, error);
    }
    for (size_t i = 0; status == SN_OK && i < SN_COUNT_OF(builtin->systems); i++) {
        sn_system system = builtin->systems[i];
        if (!system.visit && !system.update) {
            break;
        }
        system.size = sizeof system;
        system.component = component;
        system.user = world->stores[component].type.user;
        status = sn_world_add_system(world, &system, error);
    }
    return status;
}

sn_status sn_world_add_builtins(sn_world* world, const sn_builtin* script, sn_diagnostic* error) {
    // A type comes after those that it watches.
    const sn_builtin* const builtins[] = {
        [SN_COMPONENT_MODEL] = &sn_model_builtin,
        [SN_COMPONENT_SHAPE] = &sn_shape_builtin,
        [SN_COMPONENT_CROWD] = &sn_crowd_builtin,
        [SN_COMPONENT_MATERIAL] = &sn_material_builtin,
        [SN_COMPONENT_ANIMATOR] = &sn_animator_builtin,
        [SN_COMPONENT_CAMERA] = &sn_camera_builtin,
        [SN_COMPONENT_LIGHT] = &sn_light_builtin,
        [SN_COMPONENT_ENVIRONMENT] = &sn_environment_builtin,
        [SN_COMPONENT_COLLIDER] = &sn_collider_builtin,
        [SN_COMPONENT_CHARACTER] = &sn_character_builtin,
        [SN_COMPONENT_CAMERA_CONTROLLER] = &sn_camera_controller_builtin,
        [SN_COMPONENT_AUDIO_SOURCE] = &sn_audio_source_builtin,
        [SN_COMPONENT_AUDIO_LISTENER] = &sn_audio_listener_builtin,
        [SN_COMPONENT_FEET] = &sn_feet_builtin,
        [SN_COMPONENT_SCRIPT] = script,
        [SN_COMPONENT_SOCKET] = &sn_socket_builtin,
    };
    sn_status status = SN_OK;
    for (size_t i = 0; status == SN_OK && i < SN_COUNT_OF(builtins); i++) {
        status = add_builtin(world, builtins[i], error);
    }
    return status;
}
