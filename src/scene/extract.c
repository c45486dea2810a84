// From a scene to a frame: cull in parallel, lay out the draws, then copy the matrices in parallel.
#include "scene/scene.h"

#include <math.h>

enum {
    INSTANCES_PER_RANGE = 128
};

typedef struct extraction {
    sn_scene* scene;
    sn_frame* frame;
    sn_frustum frustum;
} extraction;

// Parts of one skin share its palette.
static uint32_t claim_transforms(sn_instance* instance, const sn_part* part) {
    if (!part->shape.skinned) {
        return instance->transform_count++;
    }
    uint32_t* offset = &instance->palette_offsets[part->skin.index];
    if (*offset == SN_NONE) {
        *offset = instance->transform_count;
        instance->transform_count += instance->placed->model->skins.items[part->skin.index].joint_count;
    }
    return *offset;
}

// Counts the part's weights that are not zero, and writes them unless `morphs` is NULL.
static uint32_t visit_morphs(const sn_instance* instance, const sn_part* part, sn_frame_morph* morphs) {
    const float* weights = part->target_count > 0 ? sn_pose_get_weights(instance->pose, part->node) : NULL;
    uint32_t count = 0;
    for (uint32_t target = 0; target < part->target_count; target++) {
        if (weights[target] != 0 && morphs) {
            morphs[count] = (sn_frame_morph){target, weights[target]};
        }
        count += weights[target] != 0;
    }
    return count;
}

static void cull_instance(const extraction* job, sn_instance* instance) {
    instance->transform_count = instance->morph_count = 0;
    bool has_parts = !sn_box_is_empty(instance->bounds);
    bool in_view = has_parts && (instance->mask & job->frame->view.mask) &&
                   sn_frustum_touches(&job->frustum, instance->bounds);
    instance->in_view = in_view && instance->crowd;
    instance->in_shadow_map = job->frame->lighting.maps.count > 0 && has_parts && instance->casts_shadows &&
                              !instance->crowd &&
                              sn_scene_may_cast(job->scene, job->frame, instance->mask, instance->bounds);
    if (!(in_view || instance->in_shadow_map) || instance->crowd) {
        return;
    }
    for (uint32_t skin = 0; skin < instance->placed->model->skins.count; skin++) {
        instance->palette_offsets[skin] = SN_NONE;
    }
    for (uint32_t i = 0; i < instance->parts.count; i++) {
        sn_part* part = &instance->parts.items[i];
        part->visible = in_view && !part->hidden &&
                        (sn_part_get_mask(instance, part) & job->frame->view.mask) &&
                        (instance->parts.count == 1 || sn_frustum_touches(&job->frustum, part->bounds));
        part->in_frame = part->visible || (instance->in_shadow_map && !part->hidden);
        instance->in_view |= part->visible;
        if (part->in_frame) {
            sn_vec3 offset = sn_vec3_sub(sn_box_get_center(part->bounds), job->frame->view.eye);
            part->depth = sn_vec3_dot(offset, job->frame->camera.forward);
            part->transform_offset = claim_transforms(instance, part);
            part->morph_offset = instance->morph_count;
            part->morph_count = visit_morphs(instance, part, NULL);
            instance->morph_count += part->morph_count;
        }
    }
}

static void cull_instances(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const extraction* job = data;
    for (uint32_t i = begin; i < end; i++) {
        cull_instance(job, &job->scene->instances.items[i]);
    }
}

// Culling leaves the parts of an instance that is out of view untouched, so ask this first.
static uint32_t count_parts_to_visit(const sn_instance* instance) {
    return instance->transform_count > 0 ? instance->parts.count : 0;
}

static bool copy_shapes(sn_scene* scene, sn_frame* frame) {
    uint32_t count = scene->shapes.count;
    if (!SN_ARRAY_RESERVE(frame->context, frame->models, scene->shape_models.count) ||
        !SN_ARRAY_RESIZE(frame->context, frame->shapes, count) ||
        !SN_ARRAY_RESIZE(frame->context, frame->values, count) ||
        !SN_ARRAY_RESIZE(scene->context, scene->batches, count)) {
        return false;
    }
    for (uint32_t i = 0; i < scene->shape_models.count; i++) {
        sn_model_retain(scene->shape_models.items[i]);
        frame->models.items[frame->models.count++] = scene->shape_models.items[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        const sn_frame_shape* shape = &scene->shapes.items[i];
        const sn_material* material = sn_model_get_material(shape->material_model, shape->material);
        frame->shapes.items[i] = *shape;
        frame->values.items[i] = material->values;
        scene->batches.items[i] = (sn_shape_batches){.blended = material->alpha_mode == SN_ALPHA_BLEND &&
                                                                sn_view_sorts(&frame->view, shape)};
    }
    return true;
}

// Gives each instance its share of the frame's arrays, counts the copies of each shape, and sets the depth
// range.
static bool size_frame(sn_scene* scene, sn_frame* frame) {
    if (!SN_ARRAY_RESERVE(frame->context, frame->entity_ends, scene->instances.count)) {
        return false;
    }
    size_t transform_count = 0, morph_count = 0, part_count = 0;
    float farthest = 0;
    for (uint32_t i = 0; i < scene->instances.count; i++) {
        sn_instance* instance = &scene->instances.items[i];
        if (instance->in_view) {
            farthest =
                fmaxf(farthest, sn_box_get_reach(instance->bounds, frame->view.eye, frame->camera.forward));
        }
        if (instance->transform_count == 0) {
            continue;
        }
        instance->first_transform = (uint32_t)transform_count;
        instance->first_morph = (uint32_t)morph_count;
        transform_count += instance->transform_count;
        morph_count += instance->morph_count;
        frame->entity_ends.items[frame->entity_ends.count++] = (uint32_t)transform_count;
        frame->stats.entities += instance->in_view;
        for (uint32_t p = 0; p < instance->parts.count; p++) {
            const sn_part* part = &instance->parts.items[p];
            scene->batches.items[part->shape_index].counts[part->mirrored] += part->visible;
            part_count += part->visible;
        }
    }
    sn_frame_fit_depth(frame, farthest);
    return SN_ARRAY_RESIZE(frame->context, frame->transforms, transform_count) &&
           SN_ARRAY_RESIZE(frame->context, frame->morphs, morph_count) &&
           SN_ARRAY_RESERVE(frame->context, frame->instances, part_count);
}

static bool add_opaque_draws(sn_scene* scene, sn_frame* frame) {
    for (uint32_t shape = 0; shape < scene->batches.count; shape++) {
        sn_shape_batches* batches = &scene->batches.items[shape];
        for (int mirrored = 0; mirrored < 2 && !batches->blended; mirrored++) {
            sn_frame_draw draw = {shape, frame->instances.count, batches->counts[mirrored], mirrored};
            if (draw.instance_count > 0 && !SN_ARRAY_PUSH(frame->context, frame->draws, draw)) {
                return false;
            }
            batches->next[mirrored] = draw.first_instance;
            frame->instances.count += draw.instance_count;
        }
    }
    return true;
}

sn_frame_instance sn_part_get_record(const sn_instance* instance, const sn_part* part) {
    return (sn_frame_instance){
        .transform = instance->first_transform + part->transform_offset,
        .values = part->values | instance->texture_layer << SN_TEXTURE_LAYER_SHIFT,
        .first_morph = instance->first_morph + part->morph_offset,
        .morph_count = part->morph_count,
        .tint = {(uint32_t)(part - instance->parts.items) + 1, instance->entity},
    };
}

static bool add_part(sn_scene* scene, sn_frame* frame, const sn_instance* instance, const sn_part* part) {
    sn_frame_instance record = sn_part_get_record(instance, part);
    sn_shape_batches* batches = &scene->batches.items[part->shape_index];
    if (!batches->blended) {
        frame->instances.items[batches->next[part->mirrored]++] = record;
        return true;
    }
    sn_blended_instance blended = {part->depth, part->shape_index, part->mirrored, record};
    return SN_ARRAY_PUSH(scene->context, scene->blended, blended);
}

static bool add_parts(sn_scene* scene, sn_frame* frame) {
    scene->blended.count = 0;
    for (uint32_t i = 0; i < scene->instances.count; i++) {
        const sn_instance* instance = &scene->instances.items[i];
        for (uint32_t p = 0; p < count_parts_to_visit(instance); p++) {
            sn_part* part = &instance->parts.items[p];
            if ((part->in_frame && !sn_part_add_values(instance, part, frame, &part->values)) ||
                (part->visible && !add_part(scene, frame, instance, part))) {
                return false;
            }
        }
    }
    return true;
}

// Neighbours in the sorted order that have the same shape still share a draw.
static bool add_blended_draws(sn_scene* scene, sn_frame* frame) {
    if (!sn_scene_sort_blended(scene)) {
        return false;
    }
    for (uint32_t i = 0; i < scene->blended.count; i++) {
        const sn_blended_instance* blended = &scene->blended.items[i];
        bool continues =
            i > 0 && blended[-1].shape == blended->shape && blended[-1].mirrored == blended->mirrored;
        sn_frame_draw draw = {blended->shape, frame->instances.count, 0, blended->mirrored};
        if (!continues && !SN_ARRAY_PUSH(frame->context, frame->draws, draw)) {
            return false;
        }
        frame->draws.items[frame->draws.count - 1].instance_count++;
        frame->instances.items[frame->instances.count++] = blended->instance;
    }
    return true;
}

static void copy_matrices(sn_affine* transforms, const sn_mat4* matrices, uint32_t count, sn_vec3 eye) {
    for (uint32_t i = 0; i < count; i++) {
        const float* m = matrices[i].m;
        transforms[i] = (sn_affine){{
            {m[0], m[4], m[8], m[12] - eye.x},
            {m[1], m[5], m[9], m[13] - eye.y},
            {m[2], m[6], m[10], m[14] - eye.z},
        }};
    }
}

static void copy_pose(sn_frame* frame, const sn_instance* instance) {
    const sn_model* model = instance->placed->model;
    sn_affine* transforms = frame->transforms.items + instance->first_transform;
    for (uint32_t skin = 0; skin < model->skins.count; skin++) {
        if (instance->palette_offsets[skin] != SN_NONE) {
            copy_matrices(transforms + instance->palette_offsets[skin],
                          sn_instance_get_palette(instance, (sn_skin_id){skin}),
                          model->skins.items[skin].joint_count, frame->view.eye);
        }
    }
    for (uint32_t i = 0; i < instance->parts.count; i++) {
        const sn_part* part = &instance->parts.items[i];
        if (part->in_frame && !part->shape.skinned) {
            sn_mat4 storage;
            copy_matrices(transforms + part->transform_offset, sn_part_get_matrix(instance, part, &storage),
                          1, frame->view.eye);
        }
        if (part->in_frame && part->morph_count > 0) {
            visit_morphs(instance, part, frame->morphs.items + instance->first_morph + part->morph_offset);
        }
    }
}

static void copy_poses(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const extraction* job = data;
    for (uint32_t i = begin; i < end; i++) {
        if (job->scene->instances.items[i].transform_count > 0) {
            copy_pose(job->frame, &job->scene->instances.items[i]);
        }
    }
}

static void count_totals(sn_frame* frame) {
    frame->stats.draws = frame->draws.count;
    frame->stats.lights = frame->lighting.lights.count;
    frame->stats.shadow_maps = frame->lighting.maps.count;
    for (uint32_t i = 0; i < frame->draws.count; i++) {
        const sn_frame_shape* shape = &frame->shapes.items[frame->draws.items[i].shape];
        const sn_primitive* primitive = &shape->model->primitives.items[shape->primitive.index];
        if (primitive->topology == SN_TRIANGLES) {
            frame->stats.triangles +=
                (uint64_t)frame->draws.items[i].instance_count * (primitive->index_count / 3);
        }
    }
}

sn_status sn_scene_extract(sn_scene* scene, const sn_view* view, sn_frame* frame, sn_diagnostic* error) {
    sn_frame_clear(frame);
    sn_status status = sn_frame_set_view(frame, view, error);
    if (status != SN_OK) {
        return status;
    }
    sn_scene_settle(scene);

    extraction job = {scene, frame, sn_camera_get_frustum(&frame->camera, frame->view.eye)};
    status = sn_scene_extract_lights(scene, &job.frustum, frame, error);
    if (status != SN_OK) {
        sn_frame_clear(frame);
        return status;
    }
    sn_context_parallel_for(scene->context, scene->instances.count, INSTANCES_PER_RANGE, cull_instances,
                            &job);
    if (!sn_scene_list_shapes(scene) || !copy_shapes(scene, frame) || !size_frame(scene, frame) ||
        !add_opaque_draws(scene, frame) || !add_parts(scene, frame) || !add_blended_draws(scene, frame) ||
        !sn_scene_extract_casters(scene, frame) || !sn_scene_extract_crowds(scene, frame) ||
        !sn_scene_extract_feeds(scene, frame)) {
        sn_frame_clear(frame);
        return sn_fail_memory(error);
    }
    sn_context_parallel_for(scene->context, scene->instances.count, INSTANCES_PER_RANGE, copy_poses, &job);
    count_totals(frame);
    return SN_OK;
}
