// An instance of a model: its memory, its playback and its pose.
#include "scene/scene.h"

#include "anim/animator/animator.h"

#include <math.h>

static sn_status place_model(sn_scene* scene, const sn_model* model, sn_placed_model** placed,
                             sn_diagnostic* error) {
    // From the end, because instances of one model tend to be added together.
    for (uint32_t i = scene->placed_models.count; i-- > 0;) {
        if (scene->placed_models.items[i]->model == model) {
            *placed = scene->placed_models.items[i];
            return SN_OK;
        }
    }

    uint32_t skin_count = model->skins.count;
    sn_placed_model* made =
        sn_alloc_zeroed(scene->context, 1, sizeof *made + (skin_count + 1ull) * sizeof(uint32_t));
    if (!made ||
        !SN_ARRAY_RESERVE(scene->context, scene->placed_models, (size_t)scene->placed_models.count + 1)) {
        sn_free(scene->context, made);
        return sn_fail_memory(error);
    }
    uint64_t matrix_count = model->nodes.count;
    for (uint32_t i = 0; i <= skin_count; i++) {
        made->palette_starts[i] = (uint32_t)matrix_count;
        matrix_count += i < skin_count ? model->skins.items[i].joint_count : 0;
    }
    sn_status status = matrix_count < SN_NONE
                           ? sn_rig_create(model, NULL, &made->rig, error)
                           : SN_FAIL(error, SN_ERROR_LIMIT, "the model has more than 2^32 nodes and joints");
    if (status != SN_OK) {
        sn_free(scene->context, made);
        return status;
    }
    made->model = model;
    *placed = scene->placed_models.items[scene->placed_models.count++] = made;
    return SN_OK;
}

static void release_placed_model(sn_scene* scene, sn_placed_model* placed) {
    if (--placed->instance_count > 0) {
        return;
    }
    uint32_t at = scene->placed_models.count - 1;
    while (scene->placed_models.items[at] != placed) {
        at--;
    }
    scene->placed_models.items[at] = scene->placed_models.items[--scene->placed_models.count];
    sn_rig_destroy(placed->rig);
    sn_free(scene->context, placed);
}

// The instance is in the scene even if this fails, and goes when its entity is removed.
static sn_status fill_instance(sn_scene* scene, sn_instance* instance, sn_diagnostic* error) {
    const sn_placed_model* placed = instance->placed;
    uint32_t skin_count = placed->model->skins.count;
    size_t matrix_count = placed->palette_starts[skin_count];
    instance->matrices = sn_alloc_zeroed(scene->context, 1,
                                         matrix_count * sizeof(sn_mat4) + skin_count * sizeof(uint32_t) +
                                             placed->model->nodes.count * sizeof(bool));
    if (!instance->matrices || !sn_instance_list_parts(scene, instance)) {
        return sn_fail_memory(error);
    }
    instance->palette_offsets = (uint32_t*)(instance->matrices + matrix_count);
    instance->shown = (bool*)(instance->palette_offsets + skin_count);
    return sn_pose_create(placed->rig, &instance->pose, error);
}

static sn_status check_options(const sn_entity_options* options, sn_diagnostic* error) {
    const sn_model* model = options->model;
    sn_status status =
        sn_index_check_optional("scene", options->model_scene.index, model->scenes.count, error);
    if (status == SN_OK) {
        status = sn_variant_check(options->variant, model, error);
    }
    return status == SN_OK ? sn_texture_layer_check(options->texture_layer, error) : status;
}

sn_status sn_scene_add_instance(sn_scene* scene, uint32_t entity, const sn_entity_options* options,
                                sn_diagnostic* error) {
    if (!SN_ARRAY_RESERVE(scene->context, scene->instances, (size_t)scene->instances.count + 1)) {
        return sn_fail_memory(error);
    }
    sn_placed_model* placed = NULL;
    sn_status status = check_options(options, error);
    if (status == SN_OK) {
        status = place_model(scene, options->model, &placed, error);
    }
    if (status != SN_OK) {
        return status;
    }
    placed->instance_count++;
    scene->entities.items[entity].instance = scene->instances.count;
    sn_instance* instance = &scene->instances.items[scene->instances.count++];
    *instance = (sn_instance){.placed = placed,
                              .entity = entity,
                              .model_scene = options->model_scene,
                              .variant = options->variant,
                              .mask = options->mask,
                              .texture_layer = options->texture_layer,
                              .unit_length = 1,
                              .casts_shadows = options->casts_shadows,
                              .bounds = SN_BOX_EMPTY};
    return fill_instance(scene, instance, error);
}

void sn_scene_remove_instance(sn_scene* scene, uint32_t index) {
    sn_instance* instance = &scene->instances.items[index];
    sn_scene_free_crowd(scene, instance->crowd);
    sn_instance_free_overrides(scene->context, instance);
    sn_animator_destroy(instance->animator);
    sn_pose_destroy(instance->pose);
    sn_pose_destroy(instance->second_pose);
    sn_pose_destroy(instance->earlier_pose);
    sn_free(scene->context, instance->matrices);
    sn_free(scene->context, instance->light_options);
    sn_free(scene->context, instance->dropped_bits);
    sn_free(scene->context, instance->parts.items);
    release_placed_model(scene, instance->placed);

    *instance = scene->instances.items[--scene->instances.count];
    scene->entities.items[instance->entity].instance = index;
    scene->shapes_are_stale = true;
}

sn_status sn_scene_replace_instance(sn_scene* scene, uint32_t entity, const sn_entity_options* options,
                                    sn_diagnostic* error) {
    sn_entity_node* node = &scene->entities.items[entity];
    uint32_t old = node->instance;
    sn_status status = options->model ? sn_scene_add_instance(scene, entity, options, error) : SN_OK;
    if (status != SN_OK) {
        if (node->instance != old) {
            sn_scene_remove_instance(scene, node->instance);
        }
        node->instance = old;
        return status;
    }
    if (old != SN_NONE) {
        sn_scene_remove_instance(scene, old); // a new one, being the last, takes its place
    }
    if (options->model) {
        scene->instances.items[node->instance].animation = (sn_animation)SN_ANIMATION_INIT;
        sn_instance_wake(scene, &scene->instances.items[node->instance]);
    } else {
        node->instance = SN_NONE;
    }
    return SN_OK;
}

sn_status sn_scene_find_instance_or_crowd(const sn_scene* scene, sn_entity entity, sn_instance** instance,
                                          sn_diagnostic* error) {
    *instance = NULL;
    const sn_entity_node* node = sn_scene_find_node(scene, entity, error);
    if (!node) {
        return SN_ERROR_STALE_HANDLE;
    }
    if (node->instance == SN_NONE) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the entity carries no model");
    }
    *instance = &scene->instances.items[node->instance];
    return SN_OK;
}

sn_status sn_scene_find_instance(const sn_scene* scene, sn_entity entity, sn_instance** instance,
                                 sn_diagnostic* error) {
    sn_status status = sn_scene_find_instance_or_crowd(scene, entity, instance, error);
    if (status == SN_OK && (*instance)->crowd) {
        *instance = NULL;
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the entity carries a crowd, not one instance");
    }
    return status;
}

sn_status sn_animation_check(const sn_animation* animation, const sn_model* model, sn_diagnostic* error) {
    sn_status status = sn_playback_check(&animation->first, model, error);
    if (status == SN_OK) {
        status = sn_playback_check(&animation->second, model, error);
    }
    if (status == SN_OK && !(animation->blend >= 0 && animation->blend <= 1)) {
        status = SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the blend is %g, not between 0 and 1",
                         animation->blend);
    }
    return status;
}

sn_status sn_scene_set_animation(sn_scene* scene, sn_entity entity, const sn_animation* animation,
                                 sn_diagnostic* error) {
    // A copy, since it may be the instance's own.
    const sn_animation given = animation ? *animation : (sn_animation)SN_ANIMATION_INIT;
    sn_instance* instance;
    sn_status status = sn_scene_find_instance(scene, entity, &instance, error);
    if (status == SN_OK) {
        status = sn_animation_check(&given, instance->placed->model, error);
    }
    if (status == SN_OK && given.blend > 0 && !instance->second_pose) {
        status = sn_pose_create(instance->placed->rig, &instance->second_pose, error);
    }
    if (status == SN_OK) {
        sn_instance_stop(scene, instance);
        instance->animation = given;
    }
    return status;
}

static void sample_animation(sn_instance* instance) {
    const sn_animation* animation = &instance->animation;
    sn_pose_sample(instance->pose, animation->first.clip, (float)animation->first.time);
    if (animation->blend > 0) {
        sn_pose_sample(instance->second_pose, animation->second.clip, (float)animation->second.time);
        sn_pose_blend(instance->pose, instance->pose, instance->second_pose, animation->blend);
    }
}

static void bound_part(const sn_instance* instance, sn_part* part) {
    const sn_frame_shape* shape = &part->shape;
    sn_mat4 storage;
    const sn_mat4* matrices = shape->skinned ? sn_instance_get_palette(instance, part->skin)
                                             : sn_part_get_matrix(instance, part, &storage);
    const float* weights = part->target_count > 0 ? sn_pose_get_weights(instance->pose, part->node) : NULL;
    part->bounds =
        sn_model_bound_primitive(shape->model, shape->primitive, matrices, shape->skinned, weights);

    // A skinned primitive is placed by its joints alone, so one of them says which way its triangles wind.
    const sn_primitive_bounds* rest = &shape->model->primitive_bounds[shape->primitive.index];
    part->mirrored = sn_mat4_is_mirrored(&matrices[shape->skinned ? rest->joint_boxes[0].joint : 0]);
}

static bool advance(sn_playback* playback, const sn_model* model, double seconds) {
    double before = playback->time;
    sn_playback_advance(playback, model, seconds);
    return playback->time != before;
}

sn_box sn_instance_pose(sn_instance* instance, const sn_mat4* placement) {
    const sn_placed_model* placed = instance->placed;
    if (instance->animator) {
        sn_animator_compute_pose(instance->animator, placement, instance->pose);
    } else if (!instance->holds_pose) {
        sample_animation(instance);
    }
    sn_pose_compute_world(instance->pose, placement, instance->matrices);
    for (uint32_t skin = 0; skin < placed->model->skins.count; skin++) {
        sn_rig_compute_palette(placed->rig, (sn_skin_id){skin}, instance->matrices,
                               instance->matrices + placed->palette_starts[skin]);
    }
    // A crowd's parts are those that are shown at rest, whatever its members play.
    bool can_hide = instance->pose->can_hide && !instance->crowd;
    if (can_hide) {
        sn_pose_compute_shown(instance->pose, instance->shown);
    }
    sn_box bounds = SN_BOX_EMPTY;
    for (uint32_t i = 0; i < instance->parts.count; i++) {
        sn_part* part = &instance->parts.items[i];
        part->hidden = can_hide && !instance->shown[part->node.index];
        if (!part->hidden) {
            bound_part(instance, part);
            bounds = sn_box_union(bounds, part->bounds);
        }
    }
    return bounds;
}

void sn_instance_update(sn_instance* instance, const sn_mat4* placement, double seconds) {
    if (instance->crowd) {
        return;
    }
    if (instance->animator) {
        sn_animator_advance(instance->animator, seconds);
        instance->changed |= instance->animator->changed;
    }
    instance->changed |= advance(&instance->animation.first, instance->placed->model, seconds);
    instance->changed |= advance(&instance->animation.second, instance->placed->model, seconds);
    if (instance->changed) {
        instance->changed = false;
        instance->bounds = sn_instance_pose(instance, placement);
    }
}

static const sn_instance* get_instance(const sn_scene* scene, sn_entity entity) {
    sn_instance* instance;
    sn_scene_find_instance(scene, entity, &instance, NULL);
    return instance;
}

const sn_animation* sn_scene_get_animation(const sn_scene* scene, sn_entity entity) {
    const sn_instance* instance = get_instance(scene, entity);
    return instance ? &instance->animation : NULL;
}

const sn_pose* sn_scene_get_pose(const sn_scene* scene, sn_entity entity) {
    const sn_instance* instance = get_instance(scene, entity);
    return instance ? instance->pose : NULL;
}

const sn_mat4* sn_scene_get_node_matrices(const sn_scene* scene, sn_entity entity) {
    const sn_instance* instance = get_instance(scene, entity);
    return instance ? instance->matrices : NULL;
}

const sn_mat4* sn_scene_get_palette(const sn_scene* scene, sn_entity entity, sn_skin_id skin) {
    const sn_instance* instance = get_instance(scene, entity);
    return instance && skin.index < instance->placed->model->skins.count
               ? sn_instance_get_palette(instance, skin)
               : NULL;
}

sn_box sn_scene_get_bounds(const sn_scene* scene, sn_entity entity) {
    sn_instance* instance;
    sn_scene_find_instance_or_crowd(scene, entity, &instance, NULL);
    return instance ? instance->bounds : (sn_box)SN_BOX_EMPTY;
}

sn_status sn_scene_set_unit_length(sn_scene* scene, sn_entity entity, float length, sn_diagnostic* error) {
    if (!(length > 0 && isfinite(length))) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a unit's length must be finite, and above 0");
    }
    sn_instance* instance;
    sn_status status = sn_scene_find_instance_or_crowd(scene, entity, &instance, error);
    if (status == SN_OK) {
        instance->unit_length = length;
    }
    return status;
}

sn_status sn_scene_aim_view(sn_scene* scene, sn_entity entity, sn_node_id node, sn_view* view,
                            sn_diagnostic* error) {
    sn_instance* instance;
    sn_status status = sn_scene_find_instance(scene, entity, &instance, error);
    if (status != SN_OK) {
        return status;
    }
    sn_scene_settle(scene);
    const sn_node* holder = sn_model_get_node(instance->placed->model, node);
    sn_camera camera = SN_CAMERA_INIT;
    if (!holder || !sn_pose_get_camera(instance->pose, holder->camera, &camera)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "node %u does not exist, or has no camera",
                       node.index);
    }
    camera.half_size.x *= instance->unit_length;
    camera.half_size.y *= instance->unit_length;
    camera.z_near *= instance->unit_length;
    camera.z_far *= instance->unit_length;
    return sn_view_set_camera(view, &camera, &instance->matrices[node.index], error);
}

sn_status sn_scene_measure(sn_scene* scene, sn_entity entity, sn_measure* measure, sn_diagnostic* error) {
    *measure = (sn_measure){.bounds = SN_BOX_EMPTY};
    sn_instance* instance;
    sn_status status = sn_scene_find_instance(scene, entity, &instance, error);
    if (status != SN_OK) {
        return status;
    }
    sn_scene_settle(scene);
    return sn_pose_measure(instance->pose, instance->matrices, instance->model_scene, measure, error);
}
