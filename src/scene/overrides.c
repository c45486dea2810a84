// What an instance draws: the meshes and materials of its model, with its own overrides.
#include "scene/scene.h"

#include "anim/rig.h"
#include "model/material.h"

static uint32_t find_mesh_override(const sn_instance* instance, sn_node_id node) {
    for (uint32_t i = 0; i < instance->mesh_overrides.count; i++) {
        if (instance->mesh_overrides.items[i].node.index == node.index) {
            return i;
        }
    }
    return SN_NONE;
}

static uint32_t find_material_override(const sn_instance* instance, sn_material_id original) {
    for (uint32_t i = 0; i < instance->material_overrides.count; i++) {
        if (instance->material_overrides.items[i].original.index == original.index) {
            return i;
        }
    }
    return SN_NONE;
}

// Sets how the shape is shaded: by its material, or by what `override`, which may be NULL, has in its place.
static void dress_shape(sn_frame_shape* shape, const sn_material_override* override) {
    static const sn_material_override none = {.shading = SN_NONE, .blending = SN_NONE};
    override = override ? override : &none;
    if (override->model) {
        shape->material_model = override->model;
        shape->material = override->material;
    }
    const sn_material* drawn = sn_model_get_material(shape->material_model, shape->material);
    shape->shading = (uint16_t)(override->shading == SN_NONE ? (uint32_t)drawn->shading : override->shading);
    shape->blending = override->blending == SN_NONE ? (uint32_t)drawn->blending : override->blending;
    shape->features = sn_features_keep_usable(override->features | drawn->features, shape->shading);
}

static sn_part make_part(const sn_instance* instance, sn_node_id node_id, const sn_model* model,
                         sn_primitive_id id) {
    const sn_model* own_model = instance->placed->model;
    const sn_primitive* primitive = &model->primitives.items[id.index];
    sn_skin_id skin =
        primitive->influence_count > 0 ? own_model->nodes.items[node_id.index].skin : (sn_skin_id){SN_NONE};
    bool has_weights = sn_node_count_targets(own_model, node_id) >= primitive->target_count;
    sn_material_id material =
        model == own_model ? sn_primitive_get_material(primitive, instance->variant) : primitive->material;
    uint32_t override = model == own_model ? find_material_override(instance, material) : SN_NONE;
    sn_part part = {
        .shape = {.model = model,
                  .material_model = model,
                  .primitive = id,
                  .material = material,
                  .skinned = skin.index != SN_NONE,
                  .in_crowd = instance->crowd != NULL,
                  .skin = sn_model_get_skin(own_model, skin),
                  .feeds = SN_NONE},
        .node = node_id,
        .skin = skin,
        .target_count = has_weights ? primitive->target_count : 0,
        .values_override = override,
    };
    dress_shape(&part.shape, override == SN_NONE ? NULL : &instance->material_overrides.items[override]);
    part.has_driven_values = !instance->crowd && part.shape.material_model == own_model &&
                             sn_rig_drives_material(instance->placed->rig, part.shape.material);
    return part;
}

// Counts the parts of one node, and writes them unless `parts` is NULL.
static size_t visit_node(const sn_instance* instance, sn_node_id id, sn_part* parts) {
    const sn_model* model = instance->placed->model;
    const sn_node* node = &model->nodes.items[id.index];
    sn_mesh_id mesh_id = node->mesh;
    uint32_t override = find_mesh_override(instance, id);
    if (override != SN_NONE && instance->mesh_overrides.items[override].model) {
        model = instance->mesh_overrides.items[override].model;
        mesh_id = instance->mesh_overrides.items[override].mesh;
    }
    const sn_mesh* mesh = sn_model_get_mesh(model, mesh_id);
    size_t count = 0;
    for (uint32_t p = 0; mesh && p < mesh->primitive_count; p++) {
        if (model->primitives.items[mesh->primitives[p].index].index_count == 0) {
            continue;
        }
        sn_part part = make_part(instance, id, model, mesh->primitives[p]);
        bool is_copied = node->copy_count > 0 && !part.shape.skinned;
        uint32_t copy_count = is_copied ? node->copy_count : 1;
        for (uint32_t copy = 0; parts && copy < copy_count; copy++) {
            part.copy = is_copied ? &node->copies[copy] : NULL;
            parts[count + copy] = part;
        }
        count += copy_count;
    }
    return count;
}

// The same for all nodes. Nothing can show those that a crowd has hidden, so they have no parts.
static size_t visit_parts(const sn_instance* instance, sn_part* parts) {
    const sn_model_scene* scene = sn_model_get_scene(instance->placed->model, instance->model_scene);
    const bool* shown = instance->crowd ? instance->placed->rig->shown_at_rest : NULL;
    size_t count = 0;
    for (uint32_t i = 0; i < scene->node_count; i++) {
        if (!shown || shown[scene->nodes[i].index]) {
            count += visit_node(instance, scene->nodes[i], parts ? parts + count : NULL);
        }
    }
    return count;
}

bool sn_instance_list_parts(sn_scene* scene, sn_instance* instance) {
    size_t count = visit_parts(instance, NULL);
    if (!SN_ARRAY_RESIZE(scene->context, instance->parts, count)) {
        return false;
    }
    visit_parts(instance, instance->parts.items);
    sn_instance_wake(scene, instance);
    scene->shapes_are_stale = true;
    return true;
}

void sn_instance_free_overrides(sn_context* context, sn_instance* instance) {
    for (uint32_t i = 0; i < instance->mesh_overrides.count; i++) {
        sn_model_release(instance->mesh_overrides.items[i].model);
    }
    for (uint32_t i = 0; i < instance->material_overrides.count; i++) {
        sn_model_release(instance->material_overrides.items[i].model);
    }
    sn_free(context, instance->mesh_overrides.items);
    sn_free(context, instance->material_overrides.items);
}

bool sn_part_add_values(const sn_instance* instance, const sn_part* part, sn_frame* frame, uint32_t* values) {
    const sn_material_override* overrides = instance->material_overrides.items;
    bool overridden = part->values_override != SN_NONE && overrides[part->values_override].has_values;
    bool is_rescaled = instance->unit_length != 1 && frame->values.items[part->shape_index].thickness > 0;
    if (!overridden && !part->has_driven_values && !is_rescaled) {
        *values = part->shape_index;
        return true;
    }
    *values = frame->values.count;
    if (!SN_ARRAY_RESIZE(frame->context, frame->values, (size_t)*values + 1)) {
        return false;
    }
    sn_material_values* own = &frame->values.items[*values];
    if (overridden) {
        *own = overrides[part->values_override].values;
    } else if (part->has_driven_values) {
        sn_pose_get_values(instance->pose, part->shape.material, own);
    } else {
        *own = frame->values.items[part->shape_index];
    }
    own->attenuation_distance *= instance->unit_length;
    return true;
}

sn_status sn_variant_check(sn_variant_id variant, const sn_model* model, sn_diagnostic* error) {
    return sn_index_check_optional("variant", variant.index, model->variants.count, error);
}

sn_status sn_scene_set_variant(sn_scene* scene, sn_entity entity, sn_variant_id variant,
                               sn_diagnostic* error) {
    sn_instance* instance;
    sn_status status = sn_scene_find_instance_or_crowd(scene, entity, &instance, error);
    if (status == SN_OK) {
        status = sn_variant_check(variant, instance->placed->model, error);
    }
    if (status == SN_OK && instance->variant.index != variant.index) {
        instance->variant = variant;
        sn_instance_list_parts(scene, instance); // as many as before, so it cannot fail
    }
    return status;
}

static void swap_reference(const sn_model* old_model, const sn_model* new_model) {
    if (new_model) {
        sn_model_retain(new_model);
    }
    sn_model_release(old_model);
}

static sn_status check_mesh_override(const sn_model* own_model, const sn_mesh_override* wanted,
                                     sn_diagnostic* error) {
    sn_status status = sn_index_check("node", wanted->node.index, own_model->nodes.count, error);
    if (status == SN_OK && wanted->model) {
        status = sn_index_check_optional("mesh", wanted->mesh.index, wanted->model->meshes.count, error);
    }
    if (status != SN_OK || !wanted->model || wanted->mesh.index == SN_NONE) {
        return status;
    }
    const sn_skin* skin = sn_model_get_skin(own_model, own_model->nodes.items[wanted->node.index].skin);
    uint32_t joint_limit =
        sn_mesh_get_joint_limit(wanted->model, &wanted->model->meshes.items[wanted->mesh.index]);
    if (skin && joint_limit > skin->joint_count) {
        return SN_FAIL(error, SN_ERROR_COUNT_MISMATCH, "the mesh needs %u joints, but the node's skin has %u",
                       joint_limit, skin->joint_count);
    }
    return SN_OK;
}

sn_status sn_scene_override_mesh(sn_scene* scene, sn_entity entity, sn_node_id node, const sn_model* model,
                                 sn_mesh_id mesh, sn_diagnostic* error) {
    sn_mesh_override wanted = {node, mesh, model};
    sn_instance* instance;
    sn_status status = sn_scene_find_instance(scene, entity, &instance, error);
    if (status == SN_OK) {
        status = check_mesh_override(instance->placed->model, &wanted, error);
    }
    if (status != SN_OK) {
        return status;
    }
    if (find_mesh_override(instance, node) == SN_NONE &&
        !SN_ARRAY_PUSH(scene->context, instance->mesh_overrides, (sn_mesh_override){.node = node})) {
        return sn_fail_memory(error);
    }

    sn_mesh_override* override = &instance->mesh_overrides.items[find_mesh_override(instance, node)];
    sn_mesh_override old = *override;
    *override = wanted;
    if (!sn_instance_list_parts(scene, instance)) {
        *override = old;
        return sn_fail_memory(error);
    }
    swap_reference(old.model, model);
    return SN_OK;
}

static sn_status check_material(const sn_model* model, sn_material_id material, sn_diagnostic* error) {
    return sn_index_check_optional("material", material.index, model->materials.count, error);
}

sn_status sn_scene_get_material_override(sn_scene* scene, sn_entity entity, sn_material_id original,
                                         sn_instance** instance, sn_material_override** override,
                                         sn_diagnostic* error) {
    sn_status status = sn_scene_find_instance_or_crowd(scene, entity, instance, error);
    if (status == SN_OK) {
        status = check_material((*instance)->placed->model, original, error);
    }
    if (status != SN_OK) {
        return status;
    }
    if (find_material_override(*instance, original) == SN_NONE) {
        if (!SN_ARRAY_PUSH(
                scene->context, (*instance)->material_overrides,
                (sn_material_override){.original = original, .shading = SN_NONE, .blending = SN_NONE})) {
            return sn_fail_memory(error);
        }
        sn_instance_list_parts(scene, *instance);
    }
    *override = &(*instance)->material_overrides.items[find_material_override(*instance, original)];
    return SN_OK;
}

sn_status sn_scene_override_material(sn_scene* scene, sn_entity entity, sn_material_id original,
                                     const sn_model* model, sn_material_id material, sn_diagnostic* error) {
    sn_instance* instance = NULL;
    sn_material_override* override = NULL;
    sn_status status = model ? check_material(model, material, error) : SN_OK;
    if (status == SN_OK) {
        status = sn_scene_get_material_override(scene, entity, original, &instance, &override, error);
    }
    if (status == SN_OK &&
        (override->model != model || (model && override->material.index != material.index))) {
        swap_reference(override->model, model);
        override->model = model;
        override->material = material;
        sn_instance_list_parts(scene, instance);
    }
    return status;
}

sn_status sn_scene_override_values(sn_scene* scene, sn_entity entity, sn_material_id original,
                                   const sn_material_values* values, sn_diagnostic* error) {
    if (values && !sn_values_are_finite(values)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "a number in the material's values is infinite or NaN");
    }
    sn_instance* instance = NULL;
    sn_material_override* override = NULL;
    sn_status status = sn_scene_get_material_override(scene, entity, original, &instance, &override, error);
    if (status != SN_OK) {
        return status;
    }
    override->has_values = values != NULL;
    override->values = values ? *values : override->values;
    uint32_t features = values ? sn_values_get_features(values) : 0;
    if (features & ~override->features) {
        override->features |= features;
        sn_instance_list_parts(scene, instance);
    }
    return SN_OK;
}

sn_status sn_scene_override_shading(sn_scene* scene, sn_entity entity, sn_material_id original,
                                    const sn_shading_model* shading, sn_diagnostic* error) {
    if (shading && (uint32_t)*shading > SN_SHADING_SPECULAR_GLOSSINESS) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the shading model is not a known one");
    }
    sn_instance* instance = NULL;
    sn_material_override* override = NULL;
    sn_status status = sn_scene_get_material_override(scene, entity, original, &instance, &override, error);
    uint32_t wanted = shading ? (uint32_t)*shading : SN_NONE;
    if (status == SN_OK && override->shading != wanted) {
        override->shading = wanted;
        sn_instance_list_parts(scene, instance);
    }
    return status;
}

sn_status sn_scene_override_blending(sn_scene* scene, sn_entity entity, sn_material_id original,
                                     const sn_blending* blending, sn_diagnostic* error) {
    if (blending && (uint32_t)*blending > SN_BLENDING_ORDER_INDEPENDENT) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the way of blending is not a known one");
    }
    sn_instance* instance = NULL;
    sn_material_override* override = NULL;
    sn_status status = sn_scene_get_material_override(scene, entity, original, &instance, &override, error);
    uint32_t wanted = blending ? (uint32_t)*blending : SN_NONE;
    if (status == SN_OK && override->blending != wanted) {
        override->blending = wanted;
        sn_instance_list_parts(scene, instance);
    }
    return status;
}

sn_status sn_texture_layer_check(uint32_t layer, sn_diagnostic* error) {
    return layer < SN_MAX_TEXTURE_LAYERS
               ? SN_OK
               : SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "texture layer %u does not exist: the last is %d",
                         layer, SN_MAX_TEXTURE_LAYERS - 1);
}

sn_status sn_scene_set_texture_layer(sn_scene* scene, sn_entity entity, uint32_t layer,
                                     sn_diagnostic* error) {
    sn_instance* instance;
    sn_status status = sn_scene_find_instance(scene, entity, &instance, error);
    if (status == SN_OK) {
        status = sn_texture_layer_check(layer, error);
    }
    if (status == SN_OK) {
        instance->texture_layer = layer;
    }
    return status;
}
