// Showing a world between its last two steps. The scene is lent to the picture, and then put back exactly.
#include "world/world.h"

#include "anim/rig.h"
#include "scene/crowd.h"

// If memory runs out, an instance only looks less smooth.
void sn_world_keep_poses(sn_world* world) {
    sn_scene* scene = world->scene;
    world->posed.count = 0;
    for (uint32_t i = 0; world->blends && i < scene->awake_entities.count; i++) {
        sn_instance* instance = sn_scene_get_awake(scene, i);
        if (!instance) {
            continue;
        }
        const sn_rig* rig = instance->placed->rig;
        if (!instance->crowd && sn_instance_is_playing(instance) &&
            (instance->second_pose || sn_pose_create(rig, &instance->second_pose, NULL) == SN_OK) &&
            (instance->earlier_pose || sn_pose_create(rig, &instance->earlier_pose, NULL) == SN_OK)) {
            sn_entity entity = {instance->entity, scene->entities.items[instance->entity].generation};
            sn_pose_copy(instance->earlier_pose, instance->pose);
            (void)SN_ARRAY_PUSH(world->context, world->posed, (sn_posed_record){.entity = entity});
        }
    }
}

// NULL if it has gone, or been replaced, since the step began.
static sn_instance* find_posed(const sn_world* world, const sn_posed_record* posed) {
    sn_instance* instance;
    sn_scene_find_instance(world->scene, posed->entity, &instance, NULL);
    return instance && instance->earlier_pose ? instance : NULL;
}

// Trades the instance's own pose, and what drives it, for the blend in its second pose, or back.
static void swap_pose(sn_scene* scene, sn_instance* instance, sn_posed_record* posed) {
    sn_posed_record own = {posed->entity, instance->animator, instance->holds_pose};
    sn_pose* pose = instance->pose;
    instance->animator = posed->animator;
    instance->holds_pose = posed->holds_pose;
    instance->pose = instance->second_pose;
    instance->second_pose = pose;
    sn_instance_wake(scene, instance);
    *posed = own;
}

static void blend_poses(sn_world* world, float blend) {
    for (uint32_t i = 0; i < world->posed.count; i++) {
        sn_posed_record* posed = &world->posed.items[i];
        sn_instance* instance = find_posed(world, posed);
        if (instance) {
            sn_pose_blend(instance->second_pose, instance->earlier_pose, instance->pose, blend);
            *posed = (sn_posed_record){posed->entity, NULL, true};
            swap_pose(world->scene, instance, posed);
        }
    }
}

sn_loan sn_world_lend_scene(sn_world* world, float blend) {
    sn_scene* scene = world->scene;
    sn_loan loan = {blend < 1, scene->ticks, scene->spare_ticks};
    if (!loan.is_blended) {
        return loan;
    }
    blend_poses(world, blend);
    for (uint32_t i = 0; i < world->motions.count; i++) {
        sn_motion_record* motion = &world->motions.items[i];
        if (motion->entity.generation) {
            motion->to = *sn_scene_get_transform(scene, motion->entity);
            sn_transform between = {sn_vec3_lerp(motion->from.translation, motion->to.translation, blend),
                                    sn_quat_slerp(motion->from.rotation, motion->to.rotation, blend),
                                    sn_vec3_lerp(motion->from.scale, motion->to.scale, blend)};
            sn_scene_set_transform(scene, motion->entity, &between, NULL);
        }
    }
    if (world->step.count > 0) {
        scene->ticks -= (uint64_t)((1 - blend) * world->step.seconds * SN_TICKS_PER_SECOND);
    }
    return loan;
}

void sn_world_return_scene(sn_world* world, sn_loan loan) {
    world->scene->ticks = loan.ticks;
    world->scene->spare_ticks = loan.spare_ticks;
    for (uint32_t i = 0; loan.is_blended && i < world->motions.count; i++) {
        const sn_motion_record* motion = &world->motions.items[i];
        if (motion->entity.generation) {
            sn_scene_set_transform(world->scene, motion->entity, &motion->to, NULL);
        }
    }
    for (uint32_t i = 0; loan.is_blended && i < world->posed.count; i++) {
        sn_instance* instance = find_posed(world, &world->posed.items[i]);
        if (instance) {
            swap_pose(world->scene, instance, &world->posed.items[i]);
        }
    }
}
