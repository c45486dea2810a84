// The socket component. The scene knows a joint by its number, so its name is looked up again whenever the
// entity gets another parent, or the parent another model.
#include "world/world.h"

#include "scene/scene.h"

// A placeholder lacks everything, and has had its warning.
static bool has_loaded_model(const sn_world* world, sn_entity entity) {
    const sn_model_component* value = sn_world_get(world, entity, SN_COMPONENT_MODEL);
    return value && sn_assets_get_info(world->assets, value->file).state == SN_ASSET_READY;
}

sn_node_id sn_world_find_joint(const sn_world* world, sn_entity entity, sn_entity parent) {
    const sn_socket_component* value = sn_world_get(world, entity, SN_COMPONENT_SOCKET);
    const sn_model* model = value && value->joint[0] ? sn_world_get_model(world, parent) : NULL;
    return model ? sn_model_find_node(model, value->joint) : (sn_node_id){SN_NONE};
}

// A joint that is missing is no failure, since the model may come later, or change.
static sn_status hang(sn_world* world, sn_entity entity, sn_diagnostic* error) {
    const sn_socket_component* value = sn_world_get(world, entity, SN_COMPONENT_SOCKET);
    sn_entity parent = sn_scene_get_parent(world->scene, entity);
    const sn_model* model = sn_world_get_model(world, parent);
    sn_node_id joint = sn_world_find_joint(world, entity, parent);
    if (model && value->joint[0] && joint.index == SN_NONE && has_loaded_model(world, parent)) {
        sn_guess guess = {.typed = value->joint};
        for (uint32_t i = 0; i < sn_model_get_counts(model)->nodes; i++) {
            sn_guess_offer(&guess, sn_model_get_node(model, (sn_node_id){i})->name);
        }
        sn_world_warn(world, entity, SN_COMPONENT_SOCKET, "the parent's model has no joint \"%s\"%s",
                      value->joint, guess.hint);
    }
    return sn_scene_hang(world->scene, entity, joint, error);
}

void sn_world_hang_again(sn_world* world, sn_entity entity) {
    sn_diagnostic error;
    if (sn_world_get(world, entity, SN_COMPONENT_SOCKET) && hang(world, entity, &error) != SN_OK) {
        sn_world_warn(world, entity, SN_COMPONENT_SOCKET, "%s", error.message);
    }
}

static sn_status apply(const sn_visit* visit, sn_diagnostic* error) {
    return hang(visit->world, visit->entity, error);
}

static void release(const sn_visit* visit) {
    sn_scene_hang(visit->world->scene, visit->entity, (sn_node_id){SN_NONE}, NULL);
}

static const sn_field fields[] = {
    {SN_FIELD(sn_socket_component, joint, TEXT), .help = "Any node of the parent's model."},
};

const sn_builtin sn_socket_builtin = {
    .type = {.name = "socket",
             .help = "Has the entity follow a joint of its parent's model.",
             .layout = {sizeof(sn_socket_component), NULL, SN_COUNT_OF(fields), fields},
             .apply = apply,
             .release = release},
};
