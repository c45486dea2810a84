// A model's lifetime, and reading it.
#include "model/model.h"

#include "base/diagnostic.h"

#include <string.h>

// Counting references is the one change that a shared model allows.
static sn_model* for_counting(const sn_model* model) {
    return (sn_model*)model;
}

void sn_model_retain(const sn_model* model) {
    atomic_fetch_add(&for_counting(model)->references, 1);
}

static void free_derived_content(sn_model* model) {
    sn_free(model->context, model->clips.items);
    sn_free(model->context, model->warnings.items);
    sn_arena_free(&model->arena);
}

static void free_content(sn_model* model) {
    if (model->base) {
        free_derived_content(model);
        return;
    }
    for (uint32_t i = 0; !model->cooked_file.content.bytes && i < model->images.count; i++) {
        sn_free(model->context, model->images.items[i].image.pixels);
    }
    sn_file_let_go(model->context, &model->cooked_file);
    void* arrays[] = {model->images.items,     model->textures.items, model->materials.items,
                      model->primitives.items, model->meshes.items,   model->skins.items,
                      model->cameras.items,    model->nodes.items,    model->scenes.items,
                      model->clips.items,      model->lights.items,   model->variants.items,
                      model->packets.items,    model->warnings.items};
    for (size_t i = 0; i < SN_COUNT_OF(arrays); i++) {
        sn_free(model->context, arrays[i]);
    }
    sn_arena_free(&model->arena);
}

void sn_model_release(const sn_model* model) {
    while (model && atomic_fetch_sub(&for_counting(model)->references, 1) == 1) {
        const sn_model* base = model->base; // a derived model holds a reference to it
        free_content(for_counting(model));
        sn_model_unwatch(model);
        model = base;
    }
}

void sn_model_watch(const sn_model* model) {
    atomic_fetch_add(&for_counting(model)->watchers, 1);
}

void sn_model_unwatch(const sn_model* model) {
    if (atomic_fetch_sub(&for_counting(model)->watchers, 1) == 1) {
        sn_free(model->context, for_counting(model));
    }
}

bool sn_model_is_alive(const sn_model* model) {
    return atomic_load(&for_counting(model)->references) > 0;
}

#define ITEM_OR_NULL(array, index) ((index) < (array).count ? &(array).items[index] : NULL)

const sn_model_counts* sn_model_get_counts(const sn_model* model) {
    return &model->counts;
}

const sn_model_asset* sn_model_get_asset(const sn_model* model) {
    return &model->asset;
}

const sn_model_image* sn_model_get_image(const sn_model* model, sn_image_id image) {
    return ITEM_OR_NULL(model->images, image.index);
}

const sn_texture* sn_model_get_texture(const sn_model* model, sn_texture_id texture) {
    return ITEM_OR_NULL(model->textures, texture.index);
}

const sn_primitive* sn_model_get_primitive(const sn_model* model, sn_primitive_id primitive) {
    return ITEM_OR_NULL(model->primitives, primitive.index);
}

const sn_mesh* sn_model_get_mesh(const sn_model* model, sn_mesh_id mesh) {
    return ITEM_OR_NULL(model->meshes, mesh.index);
}

const sn_skin* sn_model_get_skin(const sn_model* model, sn_skin_id skin) {
    return ITEM_OR_NULL(model->skins, skin.index);
}

const sn_camera* sn_model_get_camera(const sn_model* model, sn_camera_id camera) {
    return ITEM_OR_NULL(model->cameras, camera.index);
}

const sn_node* sn_model_get_node(const sn_model* model, sn_node_id node) {
    return ITEM_OR_NULL(model->nodes, node.index);
}

const sn_clip* sn_model_get_clip(const sn_model* model, sn_clip_id clip) {
    return ITEM_OR_NULL(model->clips, clip.index);
}

const sn_light* sn_model_get_light(const sn_model* model, sn_light_id light) {
    return ITEM_OR_NULL(model->lights, light.index);
}

const sn_variant* sn_model_get_variant(const sn_model* model, sn_variant_id variant) {
    return ITEM_OR_NULL(model->variants, variant.index);
}

const sn_packet* sn_model_get_packet(const sn_model* model, sn_packet_id packet) {
    return ITEM_OR_NULL(model->packets, packet.index);
}

const sn_material* sn_model_get_material(const sn_model* model, sn_material_id material) {
    return material.index == SN_NONE ? &model->default_material
                                     : ITEM_OR_NULL(model->materials, material.index);
}

const sn_model_scene* sn_model_get_scene(const sn_model* model, sn_scene_id scene) {
    uint32_t index = scene.index == SN_NONE ? model->asset.default_scene.index : scene.index;
    return ITEM_OR_NULL(model->scenes, index);
}

const sn_diagnostic* sn_model_get_warning(const sn_model* model, uint32_t index) {
    return ITEM_OR_NULL(model->warnings, index);
}

static uint32_t find_name(const void* items, uint32_t count, size_t item_size, size_t name_offset,
                          const char* name) {
    for (uint32_t i = 0; name && i < count; i++) {
        const char* const* item_name = (const void*)((const char*)items + i * item_size + name_offset);
        if (strcmp(*item_name, name) == 0) {
            return i;
        }
    }
    return SN_NONE;
}

#define FIND_NAME(type, items, count, wanted) \
    find_name(items, count, sizeof(type), offsetof(type, name), wanted)

sn_clip_id sn_model_find_clip(const sn_model* model, const char* name) {
    return (sn_clip_id){FIND_NAME(sn_clip, model->clips.items, model->clips.count, name)};
}

sn_node_id sn_model_find_node(const sn_model* model, const char* name) {
    return (sn_node_id){FIND_NAME(sn_node, model->nodes.items, model->nodes.count, name)};
}

sn_mesh_id sn_model_find_mesh(const sn_model* model, const char* name) {
    return (sn_mesh_id){FIND_NAME(sn_mesh, model->meshes.items, model->meshes.count, name)};
}

sn_material_id sn_model_find_material(const sn_model* model, const char* name) {
    return (sn_material_id){FIND_NAME(sn_material, model->materials.items, model->materials.count, name)};
}

sn_variant_id sn_model_find_variant(const sn_model* model, const char* name) {
    return (sn_variant_id){FIND_NAME(sn_variant, model->variants.items, model->variants.count, name)};
}

const sn_attribute* sn_primitive_find_attribute(const sn_primitive* primitive, const char* name) {
    uint32_t index = FIND_NAME(sn_attribute, primitive->attributes, primitive->attribute_count, name);
    return index == SN_NONE ? NULL : &primitive->attributes[index];
}

sn_material_id sn_primitive_get_material(const sn_primitive* primitive, sn_variant_id variant) {
    for (uint32_t i = 0; i < primitive->variant_material_count; i++) {
        if (primitive->variant_materials[i].variant.index == variant.index) {
            return primitive->variant_materials[i].material;
        }
    }
    return primitive->material;
}

uint32_t sn_mesh_get_joint_limit(const sn_model* model, const sn_mesh* mesh) {
    uint32_t limit = 0;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        limit = SN_MAX(limit, model->primitive_bounds[mesh->primitives[i].index].joint_limit);
    }
    return limit;
}

sn_status sn_index_check(const char* kind, uint32_t index, uint32_t count, sn_diagnostic* error) {
    if (index >= count) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "%s %u does not exist: the model has %u", kind,
                       index, count);
    }
    return SN_OK;
}
