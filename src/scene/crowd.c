// A crowd's lifetime, and setting and reading its members.
#include "scene/crowd.h"

// The largest 16-bit float.
#define BRIGHTEST_TINT 65504.0f

enum {
    MEMBERS_PER_RANGE = 2048
};

static sn_status find_crowd(const sn_scene* scene, sn_entity entity, sn_instance** instance,
                            sn_diagnostic* error) {
    sn_status status = sn_scene_find_instance_or_crowd(scene, entity, instance, error);
    return status == SN_OK && !(*instance)->crowd
               ? SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the entity carries no crowd")
               : status;
}

static sn_status find_members(const sn_scene* scene, sn_entity entity, uint32_t first, uint32_t count,
                              sn_instance** instance, sn_diagnostic* error) {
    sn_status status = find_crowd(scene, entity, instance, error);
    if (status == SN_OK && (uint64_t)first + count > (*instance)->crowd->members->count) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "%u members from %u on do not exist: the crowd has %u", count, first,
                       (*instance)->crowd->members->count);
    }
    return status;
}

static bool is_tint(float value) {
    return value >= 0 && value <= BRIGHTEST_TINT;
}

static sn_status check_member(const sn_member* member, const sn_model* model, sn_diagnostic* error) {
    sn_vec4 tint = member->tint;
    if (!is_tint(tint.x) || !is_tint(tint.y) || !is_tint(tint.z) || !is_tint(tint.w)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the tint must lie between 0 and %g",
                       BRIGHTEST_TINT);
    }
    sn_status status = sn_transform_check(&member->transform, error);
    status = status == SN_OK ? sn_texture_layer_check(member->texture_layer, error) : status;
    return status == SN_OK ? sn_animation_check(&member->animation, model, error) : status;
}

static sn_member_state make_state(const sn_member* member, const sn_model* model, uint64_t ticks) {
    return (sn_member_state){
        .first = sn_playback_start(&member->animation.first, model, ticks),
        .second = sn_playback_start(&member->animation.second, model, ticks),
        .tint = member->tint,
        .blend = member->animation.blend,
        .texture_layer = member->texture_layer,
    };
}

static sn_member read_member(const sn_scene* scene, const sn_instance* instance, uint32_t index) {
    const sn_member_state* state = sn_members_get_state(instance->crowd->members, index);
    const sn_model* model = instance->placed->model;
    return (sn_member){
        .transform = *sn_members_get_transform(instance->crowd->members, index),
        .animation = {sn_playback_read(&state->first, model, scene->ticks),
                      sn_playback_read(&state->second, model, scene->ticks), state->blend},
        .tint = state->tint,
        .texture_layer = state->texture_layer,
    };
}

sn_status sn_scene_make_crowd(sn_scene* scene, sn_entity entity, sn_diagnostic* error) {
    sn_instance* instance = &scene->instances.items[scene->entities.items[entity.index].instance];
    instance->crowd = sn_alloc_zeroed(scene->context, 1, sizeof *instance->crowd);
    if (!instance->crowd) {
        return sn_fail_memory(error);
    }
    scene->crowd_count++;
    instance->crowd->members = sn_members_create(scene->context);
    if (!instance->crowd->members || !sn_instance_list_parts(scene, instance)) {
        return sn_fail_memory(error);
    }
    sn_status status = sn_crowd_lay_out(scene->context, instance, error);
    return status == SN_OK && !instance->second_pose
               ? sn_pose_create(instance->placed->rig, &instance->second_pose, error)
               : status;
}

sn_status sn_scene_add_crowd(sn_scene* scene, const sn_entity_options* options, uint32_t member_count,
                             sn_entity* crowd, sn_diagnostic* error) {
    sn_entity added;
    sn_instance* instance = NULL;
    sn_status status = sn_scene_add(scene, options, &added, error);
    if (status == SN_OK) {
        status = sn_scene_find_instance(scene, added, &instance, error);
    }
    if (status == SN_OK) {
        status = sn_scene_make_crowd(scene, added, error);
    }
    if (status == SN_OK) {
        sn_member newcomer = SN_MEMBER_INIT;
        newcomer.animation = instance->animation;
        newcomer.texture_layer = instance->texture_layer;
        status = sn_scene_resize_crowd(scene, added, member_count, &newcomer, error);
    }
    if (status != SN_OK) {
        sn_scene_remove(scene, added);
        added = (sn_entity){0};
    }
    if (crowd) {
        *crowd = added;
    }
    return status;
}

void sn_scene_free_crowd(sn_scene* scene, sn_crowd* crowd) {
    if (!crowd) {
        return;
    }
    scene->crowd_count--;
    sn_crowd_layout_release(crowd->layout);
    sn_members_release(crowd->members);
    sn_free(scene->context, crowd->parts);
    sn_free(scene->context, crowd->range_bounds.items);
    sn_free(scene->context, crowd);
}

uint32_t sn_scene_get_member_count(const sn_scene* scene, sn_entity crowd) {
    sn_instance* instance;
    return find_crowd(scene, crowd, &instance, NULL) == SN_OK ? instance->crowd->members->count : 0;
}

sn_status sn_scene_resize_crowd(sn_scene* scene, sn_entity crowd, uint32_t member_count,
                                const sn_member* newcomer, sn_diagnostic* error) {
    const sn_member member = newcomer ? *newcomer : (sn_member)SN_MEMBER_INIT;
    sn_instance* instance;
    sn_status status = find_crowd(scene, crowd, &instance, error);
    if (status == SN_OK) {
        status = check_member(&member, instance->placed->model, error);
    }
    if (status != SN_OK) {
        return status;
    }
    sn_transform transform = sn_transform_settle(&member.transform);
    sn_member_state state = make_state(&member, instance->placed->model, scene->ticks);
    uint32_t range_count = sn_members_count_ranges(member_count);
    if (!SN_ARRAY_RESERVE(scene->context, instance->crowd->range_bounds, range_count) ||
        !sn_members_resize(&instance->crowd->members, member_count, &transform, &state)) {
        return sn_fail_memory(error);
    }
    instance->crowd->range_bounds.count = range_count;
    scene->needs_update = true;
    return SN_OK;
}

// Whole members, or only their transforms.
typedef struct change {
    const sn_member* members;
    const sn_transform* transforms;
    uint32_t first, count;
    const sn_instance* instance;
    uint64_t ticks;
    atomic_bool refused;
} change;

static sn_status check_one(const change* job, uint32_t i, sn_diagnostic* error) {
    return job->members ? check_member(&job->members[i], job->instance->placed->model, error)
                        : sn_transform_check(&job->transforms[i], error);
}

static void check_range(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    change* job = data;
    for (uint32_t i = begin; i < end; i++) {
        if (check_one(job, i, NULL) != SN_OK) {
            atomic_store(&job->refused, true);
        }
    }
}

static sn_status report_first_fault(const change* job, sn_diagnostic* error) {
    sn_diagnostic fault;
    uint32_t i = 0;
    while (check_one(job, i, &fault) == SN_OK) {
        i++;
    }
    return SN_FAIL(error, fault.code, "member %u: %s", job->first + i, fault.message);
}

static void write_range(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const change* job = data;
    const sn_members* members = job->instance->crowd->members;
    for (uint32_t i = begin; i < end; i++) {
        *sn_members_get_transform(members, job->first + i) =
            sn_transform_settle(job->members ? &job->members[i].transform : &job->transforms[i]);
        if (job->members) {
            *sn_members_get_state(members, job->first + i) =
                make_state(&job->members[i], job->instance->placed->model, job->ticks);
        }
    }
}

static sn_status change_members(sn_scene* scene, sn_entity crowd, change* job, sn_diagnostic* error) {
    sn_instance* instance;
    sn_status status = find_members(scene, crowd, job->first, job->count, &instance, error);
    if (status != SN_OK) {
        return status;
    }
    job->instance = instance;
    job->ticks = scene->ticks;
    sn_context_parallel_for(scene->context, job->count, MEMBERS_PER_RANGE, check_range, job);
    if (atomic_load(&job->refused)) {
        return report_first_fault(job, error);
    }
    sn_member_column last = job->members ? SN_COLUMN_STATES : SN_COLUMN_TRANSFORMS;
    if (!sn_members_replace(&instance->crowd->members, last, job->first, job->count)) {
        return sn_fail_memory(error);
    }
    sn_context_parallel_for(scene->context, job->count, MEMBERS_PER_RANGE, write_range, job);
    scene->needs_update = true;
    return SN_OK;
}

sn_status sn_scene_set_members(sn_scene* scene, sn_entity crowd, uint32_t first, uint32_t count,
                               const sn_member* members, sn_diagnostic* error) {
    return change_members(scene, crowd, &(change){.members = members, .first = first, .count = count}, error);
}

sn_status sn_scene_move_members(sn_scene* scene, sn_entity crowd, uint32_t first, uint32_t count,
                                const sn_transform* transforms, sn_diagnostic* error) {
    return change_members(scene, crowd, &(change){.transforms = transforms, .first = first, .count = count},
                          error);
}

sn_status sn_scene_get_members(const sn_scene* scene, sn_entity crowd, uint32_t first, uint32_t count,
                               sn_member* members, sn_diagnostic* error) {
    sn_instance* instance;
    sn_status status = find_members(scene, crowd, first, count, &instance, error);
    for (uint32_t i = 0; status == SN_OK && i < count; i++) {
        members[i] = read_member(scene, instance, first + i);
    }
    return status;
}

sn_status sn_scene_pose_member(sn_scene* scene, sn_entity crowd, uint32_t member, sn_member_pose* pose,
                               sn_diagnostic* error) {
    *pose = (sn_member_pose){.bounds = SN_BOX_EMPTY};
    sn_instance* instance;
    sn_status status = find_members(scene, crowd, member, 1, &instance, error);
    if (status != SN_OK) {
        return status;
    }
    sn_scene_settle(scene);
    sn_member now = read_member(scene, instance, member);
    sn_mat4 local = sn_mat4_from_transform(&now.transform);
    sn_mat4 placement = sn_mat4_mul(&scene->entities.items[instance->entity].world, &local);
    instance->animation = now.animation;
    sn_box bounds = sn_instance_pose(instance, &placement);
    *pose = (sn_member_pose){.rig = instance->placed->rig,
                             .pose = instance->pose,
                             .node_matrices = instance->matrices,
                             .bounds = bounds};
    return SN_OK;
}
