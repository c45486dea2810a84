// A scene's lifetime, adding to it, and moving it on in time.
#include "scene/scene.h"

#include <math.h>

// Enough instances that taking a range costs little beside posing it.
enum {
    INSTANCES_PER_RANGE = 64
};

sn_status sn_scene_create(sn_context* context, sn_scene** scene, sn_diagnostic* error) {
    *scene = sn_alloc(context, 1, sizeof **scene);
    if (!*scene) {
        return sn_fail_memory(error);
    }
    **scene = (sn_scene){
        .context = context,
        .first_root = SN_NONE,
        .first_free_entity = SN_NONE,
        .shape_table = {.context = context, .key_size = sizeof(sn_frame_shape)},
        .model_table = {.context = context, .key_size = sizeof(const sn_model*)},
    };
    return SN_OK;
}

void sn_scene_destroy(sn_scene* scene) {
    if (!scene) {
        return;
    }
    while (scene->instances.count > 0) {
        sn_scene_remove_instance(scene, scene->instances.count - 1);
    }
    sn_scene_free_lighting(scene);
    sn_table_free(&scene->shape_table);
    sn_table_free(&scene->model_table);
    void* arrays[] = {scene->entities.items,        scene->moved_entities.items, scene->awake_entities.items,
                      scene->instances.items,       scene->placed_models.items,  scene->shapes.items,
                      scene->shape_models.items,    scene->batches.items,        scene->blended.items,
                      scene->sort_space.items,      scene->feeds.items,          scene->sockets.items,
                      scene->shifted_entities.items};
    for (size_t i = 0; i < SN_COUNT_OF(arrays); i++) {
        sn_free(scene->context, arrays[i]);
    }
    sn_free(scene->context, scene);
}

sn_status sn_scene_add(sn_scene* scene, const sn_entity_options* options, sn_entity* entity,
                       sn_diagnostic* error) {
    sn_entity_options chosen = SN_ENTITY_OPTIONS_INIT;
    sn_entity added = {0};
    sn_status status = sn_options_read(&chosen, options, "sn_entity_options", error);
    if (status == SN_OK) {
        status = sn_scene_add_node(scene, (sn_entity){0}, chosen.parent, &chosen.transform, &added, error);
    }
    if (status == SN_OK && chosen.model) {
        status = sn_scene_add_instance(scene, added.index, &chosen, error);
        if (status == SN_OK) {
            status = sn_scene_set_animation(scene, added, &chosen.animation, error);
        }
    }
    if (status != SN_OK) {
        sn_scene_remove(scene, added);
        added = (sn_entity){0};
    }
    if (entity) {
        *entity = added;
    }
    return status;
}

typedef struct update_step {
    sn_scene* scene;
    double seconds;
} update_step;

static void update_instances(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const update_step* step = data;
    for (uint32_t i = begin; i < end; i++) {
        sn_instance* instance = sn_scene_get_awake(step->scene, i);
        const sn_entity_node* node = &step->scene->entities.items[step->scene->awake_entities.items[i]];
        if (instance && !node->hangs) {
            sn_instance_update(instance, &node->world, step->seconds);
        }
    }
}

static void let_still_instances_sleep(sn_scene* scene) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scene->awake_entities.count; i++) {
        uint32_t entity = scene->awake_entities.items[i];
        const sn_instance* instance = sn_scene_get_awake(scene, i);
        bool stays = instance && (instance->crowd || sn_instance_is_playing(instance));
        scene->entities.items[entity].awake = stays;
        scene->awake_entities.items[kept] = entity;
        kept += stays;
    }
    scene->awake_entities.count = kept;
}

void sn_scene_update(sn_scene* scene, double seconds) {
    sn_scene_update_tree(scene);
    update_step step = {scene, isfinite(seconds) ? seconds : 0};
    sn_context_parallel_for(scene->context, scene->awake_entities.count, INSTANCES_PER_RANGE,
                            update_instances, &step);
    sn_scene_update_sockets(scene, step.seconds);
    sn_scene_advance_clock(scene, step.seconds);
    sn_scene_update_crowds(scene);
    let_still_instances_sleep(scene);
    scene->needs_update = false;
}
