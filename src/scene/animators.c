// Instances that an animator poses.
#include "scene/scene.h"

sn_status sn_scene_add_animator(sn_scene* scene, sn_entity entity, const sn_graph* graph,
                                sn_animator** animator, sn_diagnostic* error) {
    sn_instance* instance;
    sn_animator* made = NULL;
    sn_status status = sn_scene_find_instance(scene, entity, &instance, error);
    if (status == SN_OK) {
        status = sn_animator_create(instance->placed->model, graph, &made, error);
    }
    if (status == SN_OK) {
        sn_instance_stop(scene, instance);
        instance->animator = made;
    }
    if (animator) {
        *animator = made;
    }
    return status;
}

sn_animator* sn_scene_get_animator(const sn_scene* scene, sn_entity entity) {
    sn_instance* instance;
    sn_scene_find_instance(scene, entity, &instance, NULL);
    return instance ? instance->animator : NULL;
}

void sn_instance_stop(sn_scene* scene, sn_instance* instance) {
    sn_animator_destroy(instance->animator);
    instance->animator = NULL;
    instance->animation = (sn_animation)SN_ANIMATION_INIT;
    instance->holds_pose = false;
    sn_instance_wake(scene, instance);
}
