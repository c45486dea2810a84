// Giving instances poses that the caller has made.
#include "scene/scene.h"

#include "anim/rig.h"

static sn_status check_pose(const sn_scene* scene, sn_entity entity, const sn_pose* pose, uint32_t index,
                            sn_diagnostic* error) {
    sn_instance* instance;
    sn_status status = sn_scene_find_instance(scene, entity, &instance, error);
    if (status == SN_OK && (!pose || pose->rig->model != instance->placed->model)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "pose %u is not one of its entity's model", index);
    }
    return status;
}

sn_status sn_scene_set_poses(sn_scene* scene, uint32_t count, const sn_entity* entities,
                             const sn_pose* const* poses, sn_diagnostic* error) {
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && i < count; i++) {
        status = check_pose(scene, entities[i], poses[i], i, error);
    }
    for (uint32_t i = 0; status == SN_OK && i < count; i++) {
        sn_instance* instance = &scene->instances.items[scene->entities.items[entities[i].index].instance];
        sn_pose_copy(instance->pose, poses[i]);
        sn_instance_stop(scene, instance);
        instance->holds_pose = scene->needs_update = true;
    }
    return status;
}
