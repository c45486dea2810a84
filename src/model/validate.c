// The one validator: what must hold of a model, whoever made it.
#include "image/levels.h"
#include "model/finish.h"
#include "model/material.h"
#include "model/packed.h"

#include "base/limit.h"
#include "base/simd.h"
#include "base/table.h"

// Keeps the first fault. Each check returns whether it held, so that they chain with &&.
typedef struct validator {
    const sn_model* model;
    const sn_builder* builder;
    sn_status status;
    sn_diagnostic* error;
    sn_table weight_uses; // from a clip and a node to the property that drives its weights
} validator;

SN_PRINTF(3, 4)
__attribute__((cold)) static bool refuse(validator* v, sn_status code, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sn_diagnostic_set_list(v->error, code, format, arguments);
    va_end(arguments);
    v->status = code;
    return false;
}

#define REQUIRE(v, holds, ...) ((holds) || refuse(v, __VA_ARGS__))

static bool check_index(validator* v, const char* kind, uint32_t index, uint32_t count) {
    return index < count ||
           refuse(v, SN_ERROR_BAD_REFERENCE, "%s %u does not exist: the model has %u", kind, index, count);
}

static bool check_optional_index(validator* v, const char* kind, uint32_t index, uint32_t count) {
    return index == SN_NONE || check_index(v, kind, index, count);
}

static bool check_enum(validator* v, const char* what, uint32_t value, uint32_t last) {
    return REQUIRE(v, value <= last, SN_ERROR_INVALID_VALUE, "%u is not a known %s", value, what);
}

static bool check_array(validator* v, const char* what, const void* array, size_t count) {
    return array || count == 0 || refuse(v, SN_ERROR_MISSING_PROPERTY, "the %s are missing", what);
}

bool sn_floats_are_finite(const void* values, size_t count) {
    if (!values) {
        return true;
    }
    const float* floats = values;
    // Times zero, a number has no bit but its sign, unless it is infinite or NaN.
    sn_quad_mask lanes = {0};
    size_t i = 0;
#pragma GCC unroll 4
    for (; i + 4 <= count; i += 4) {
        sn_quad quad = sn_quad_load(floats + i);
        lanes |= (sn_quad_mask)(quad * 0.0f);
    }
    bool finite = sn_quad_all((lanes & INT32_MAX) == 0);
    for (; i < count; i++) {
        finite &= fabsf(floats[i]) < INFINITY;
    }
    return finite;
}

static bool check_finite(validator* v, const char* what, const void* values, size_t count) {
    return !values || sn_floats_are_finite(values, count) ||
           refuse(v, SN_ERROR_INVALID_VALUE, "a number in the %s is infinite or NaN", what);
}

static bool check_node_list(validator* v, const char* what, const sn_node_id* nodes, uint32_t count) {
    bool valid = check_array(v, what, nodes, count);
    for (uint32_t i = 0; valid && i < count; i++) {
        valid = check_index(v, "node", nodes[i].index, v->model->nodes.count);
    }
    return valid;
}

static bool check_image(validator* v, uint32_t index) {
    const sn_image* image = &v->model->images.items[index].image;
    return !image->pixels || REQUIRE(v, sn_image_is_texture(image), SN_ERROR_BAD_IMAGE,
                                     "an image must be RGBA8 and at least 1x1, with no level beyond 1x1");
}

static bool check_layer(validator* v, const sn_texture* texture, uint32_t layer) {
    if (!check_index(v, "image", texture->layers[layer].index, v->model->images.count)) {
        return false;
    }
    const sn_image* first = &v->model->images.items[texture->layers[0].index].image;
    const sn_model_image* own = &v->model->images.items[texture->layers[layer].index];
    const sn_image* image = &own->image;
    return REQUIRE(v, image->pixels != NULL, SN_ERROR_BAD_IMAGE,
                   "layer %u of the texture array, '%s', has no pixels", layer, own->name) &&
           REQUIRE(v, image->width == first->width && image->height == first->height, SN_ERROR_BAD_IMAGE,
                   "layer %u of the texture array, '%s', is %ux%u, but the first is %ux%u", layer, own->name,
                   image->width, image->height, first->width, first->height) &&
           REQUIRE(v, image->format == first->format, SN_ERROR_BAD_IMAGE,
                   "layer %u of the texture array, '%s', is not in the format of the first", layer,
                   own->name);
}

static bool check_layers(validator* v, const sn_texture* texture) {
    bool valid = check_array(v, "layers", texture->layers, texture->layer_count) &&
                 REQUIRE(v, texture->layer_count <= SN_MAX_TEXTURE_LAYERS, SN_ERROR_LIMIT,
                         "the texture array has %u layers, and the most is %d", texture->layer_count,
                         SN_MAX_TEXTURE_LAYERS);
    for (uint32_t layer = 0; valid && layer < texture->layer_count; layer++) {
        valid = check_layer(v, texture, layer);
    }
    return valid;
}

static bool check_texture(validator* v, uint32_t index) {
    const sn_texture* texture = &v->model->textures.items[index];
    const sn_sampler* sampler = &texture->sampler;
    return check_optional_index(v, "image", texture->image.index, v->model->images.count) &&
           check_layers(v, texture) &&
           check_enum(v, "magnification filter", sampler->mag_filter, SN_FILTER_NEAREST) &&
           check_enum(v, "minification filter", sampler->min_filter, SN_FILTER_NEAREST) &&
           check_enum(v, "mip filter", sampler->mip_filter, SN_FILTER_NONE) &&
           check_enum(v, "wrap mode", SN_MAX(sampler->wrap_u, sampler->wrap_v), SN_WRAP_CLAMP);
}

static bool check_material(validator* v, uint32_t index) {
    const sn_material* material = &v->model->materials.items[index];
    bool valid = check_enum(v, "alpha mode", material->alpha_mode, SN_ALPHA_BLEND) &&
                 check_enum(v, "shading model", material->shading, SN_SHADING_SPECULAR_GLOSSINESS) &&
                 check_enum(v, "way of blending", material->blending, SN_BLENDING_ORDER_INDEPENDENT) &&
                 check_enum(v, "set of features", material->features, SN_FEATURE_ALL) &&
                 REQUIRE(v, sn_values_are_finite(&material->values), SN_ERROR_INVALID_VALUE,
                         "a number in the material's values is infinite or NaN");
    for (int map = 0; valid && map < SN_MAP_COUNT; map++) {
        valid =
            check_optional_index(v, "texture", material->maps[map].texture.index, v->model->textures.count) &&
            check_enum(v, "UV set", material->maps[map].uv_set, SN_UV_SET_COUNT - 1);
    }
    return valid;
}

bool sn_indices_are_below(const uint32_t* indices, size_t count, uint32_t limit) {
    enum {
        RUN = 64 // compilers turn a loop of constant length into SIMD
    };
    size_t at = 0;
    uint32_t strays = 0;
    for (; indices && strays == 0 && at + RUN <= count; at += RUN) {
        for (size_t i = 0; i < RUN; i++) {
            strays += indices[at + i] >= limit;
        }
    }
    for (; indices && strays == 0 && at < count; at++) {
        strays = indices[at] >= limit;
    }
    return strays == 0;
}

static bool check_vertex_indices(validator* v, const sn_primitive* primitive) {
    if (sn_indices_are_below(primitive->indices, primitive->index_count, primitive->vertex_count)) {
        return true;
    }
    uint32_t largest = 0;
    for (size_t at = 0; at < primitive->index_count; at++) {
        largest = SN_MAX(largest, primitive->indices[at]);
    }
    return refuse(v, SN_ERROR_OUT_OF_BOUNDS, "an index refers to vertex %u, but there are only %u vertices",
                  largest, primitive->vertex_count);
}

static bool check_variant_materials(validator* v, const sn_primitive* primitive) {
    const sn_variant_material* choices = primitive->variant_materials;
    bool valid = check_array(v, "variants' materials", choices, primitive->variant_material_count);
    for (uint32_t i = 0; valid && i < primitive->variant_material_count; i++) {
        valid = check_index(v, "variant", choices[i].variant.index, v->model->variants.count) &&
                check_optional_index(v, "material", choices[i].material.index, v->model->materials.count);
    }
    return valid;
}

static bool check_primitive(validator* v, uint32_t index) {
    const sn_primitive* primitive = &v->model->primitives.items[index];
    size_t vertex_count = primitive->vertex_count;
    size_t influence_total = vertex_count * primitive->influence_count;
    bool valid = check_enum(v, "topology", primitive->topology, SN_LINE_LOOP) &&
                 check_optional_index(v, "material", primitive->material.index, v->model->materials.count) &&
                 check_variant_materials(v, primitive) &&
                 check_array(v, "positions", primitive->positions, vertex_count) &&
                 check_finite(v, "positions", primitive->positions, 3 * vertex_count) &&
                 check_vertex_indices(v, primitive) &&
                 check_array(v, "vertices' joints", primitive->joints, influence_total) &&
                 check_array(v, "skin weights", primitive->weights, influence_total) &&
                 check_finite(v, "skin weights", primitive->weights, influence_total) &&
                 check_array(v, "morph targets", primitive->targets, primitive->target_count) &&
                 check_array(v, "attributes", primitive->attributes, primitive->attribute_count);
    for (uint32_t i = 0; valid && i < primitive->target_count; i++) {
        valid =
            check_finite(v, "morph target's positions", primitive->targets[i].positions, 3 * vertex_count);
    }
    for (uint32_t i = 0; valid && i < primitive->attribute_count; i++) {
        valid = check_array(v, "attribute's values", primitive->attributes[i].values, vertex_count);
    }
    return valid;
}

static bool check_mesh(validator* v, uint32_t index) {
    const sn_mesh* mesh = &v->model->meshes.items[index];
    bool valid = check_array(v, "primitives", mesh->primitives, mesh->primitive_count) &&
                 check_finite(v, "morph weights", mesh->weights, mesh->target_count);
    for (uint32_t i = 0; valid && i < mesh->primitive_count; i++) {
        valid = check_index(v, "primitive", mesh->primitives[i].index, v->model->primitives.count);
        uint32_t target_count =
            valid ? v->model->primitives.items[mesh->primitives[i].index].target_count : 0;
        valid = valid && REQUIRE(v, target_count <= mesh->target_count, SN_ERROR_COUNT_MISMATCH,
                                 "primitive %u has %u morph targets, but the mesh has %u", i, target_count,
                                 mesh->target_count);
    }
    return valid;
}

static bool check_skin(validator* v, uint32_t index) {
    const sn_skin* skin = &v->model->skins.items[index];
    v->status = sn_limits_check(&v->builder->limits, SN_MAX_JOINTS, skin->joint_count, "joints", v->error);
    return v->status == SN_OK &&
           REQUIRE(v, skin->joint_count > 0, SN_ERROR_INVALID_VALUE, "the skin has no joints") &&
           check_node_list(v, "joints", skin->joints, skin->joint_count) &&
           check_finite(v, "inverse bind matrices", skin->inverse_binds, 16 * (size_t)skin->joint_count);
}

static bool check_camera(validator* v, uint32_t index) {
    const sn_camera* camera = &v->model->cameras.items[index];
    float values[] = {camera->fov_y,       camera->aspect, camera->half_size.x,
                      camera->half_size.y, camera->z_near, camera->z_far};
    return check_enum(v, "projection", camera->projection, SN_ORTHOGRAPHIC) &&
           check_finite(v, "camera", values, SN_COUNT_OF(values));
}

static bool check_light(validator* v, uint32_t index) {
    const sn_light* light = &v->model->lights.items[index];
    float values[] = {light->color.x, light->color.y,     light->color.z,    light->intensity,
                      light->range,   light->inner_angle, light->outer_angle};
    return check_enum(v, "type of light", light->type, SN_LIGHT_SPOT) &&
           check_finite(v, "light", values, SN_COUNT_OF(values));
}

static bool check_packet(validator* v, uint32_t index) {
    const sn_packet* packet = &v->model->packets.items[index];
    return check_array(v, "fields", packet->fields, packet->field_count) &&
           check_array(v, "subjects", packet->subjects, packet->subject_count);
}

static bool check_node(validator* v, uint32_t index) {
    const sn_model* model = v->model;
    const sn_node* node = &model->nodes.items[index];
    const sn_mesh* mesh = sn_model_get_mesh(model, node->mesh);
    return check_optional_index(v, "parent node", node->parent.index, model->nodes.count) &&
           check_optional_index(v, "mesh", node->mesh.index, model->meshes.count) &&
           check_optional_index(v, "skin", node->skin.index, model->skins.count) &&
           check_optional_index(v, "camera", node->camera.index, model->cameras.count) &&
           check_optional_index(v, "light", node->light.index, model->lights.count) &&
           check_array(v, "copies", node->copies, node->copy_count) &&
           check_finite(v, "instance transforms", node->copies, 16 * (size_t)node->copy_count) &&
           check_finite(v, "transform", &node->transform, sizeof node->transform / sizeof(float)) &&
           check_finite(v, "matrix", node->matrix, 16) &&
           check_finite(v, "morph weights", node->weights, mesh ? mesh->target_count : 0);
}

static bool check_scene(validator* v, uint32_t index) {
    const sn_model_scene* scene = &v->model->scenes.items[index];
    return check_node_list(v, "roots", scene->roots, scene->root_count);
}

static bool check_key_order(validator* v, const sn_channel* channel) {
    uint32_t key = 1;
    while (key < channel->key_count && channel->times[key] >= channel->times[key - 1]) {
        key++;
    }
    return key == channel->key_count ||
           refuse(v, SN_ERROR_INVALID_VALUE, "key times go backwards: key %u is at %g s, after one at %g s",
                  key, channel->times[key], channel->times[key - 1]);
}

static bool check_channel_target(validator* v, const sn_channel* channel) {
    const sn_model* model = v->model;
    switch (sn_property_get_owner(channel->property)) {
    case SN_OWNER_MATERIAL:
        return check_index(v, "material", channel->index, model->materials.count) &&
               check_enum(v, "map", channel->map, SN_MAP_COUNT - 1);
    case SN_OWNER_LIGHT:
        return check_index(v, "light", channel->index, model->lights.count);
    case SN_OWNER_CAMERA:
        return check_index(v, "camera", channel->index, model->cameras.count);
    default:
        return check_index(v, "node", channel->node.index, model->nodes.count) &&
               (channel->property != SN_PROPERTY_WEIGHT ||
                check_index(v, "morph target", channel->index,
                            sn_node_count_targets(model, channel->node))) &&
               REQUIRE(v,
                       channel->property != SN_PROPERTY_VISIBLE ||
                           channel->interpolation == SN_INTERPOLATION_STEP,
                       SN_ERROR_INVALID_VALUE,
                       "a channel that drives visibility must have STEP interpolation");
    }
}

// A clip drives the weights of one node singly or whole.
static bool check_weight_use(validator* v, uint32_t clip, const sn_channel* channel) {
    if (channel->property != SN_PROPERTY_WEIGHT && channel->property != SN_PROPERTY_WEIGHTS) {
        return true;
    }
    const uint32_t key[] = {clip, channel->node.index};
    uint32_t known = sn_table_find(&v->weight_uses, key);
    return REQUIRE(v, known == SN_NONE || known == channel->property, SN_ERROR_INVALID_VALUE,
                   "the animation drives the morph weights of node %u both singly and as a whole",
                   channel->node.index) &&
           REQUIRE(v, sn_table_put(&v->weight_uses, key, channel->property), SN_ERROR_OUT_OF_MEMORY,
                   "out of memory");
}

static bool check_channel(validator* v, const sn_channel* channel, bool has_known_times) {
    if (!check_enum(v, "property", channel->property, SN_PROPERTY_COUNT - 1) ||
        !check_channel_target(v, channel) ||
        !check_enum(v, "interpolation", channel->interpolation, SN_INTERPOLATION_CUBIC)) {
        return false;
    }
    uint64_t width = sn_channel_get_width(v->model, channel);
    uint64_t needed = width * channel->key_count * (channel->interpolation == SN_INTERPOLATION_CUBIC ? 3 : 1);
    return REQUIRE(v, width > 0, SN_ERROR_INVALID_VALUE,
                   "node %u has no morph targets for the channel to drive", channel->node.index) &&
           REQUIRE(v, channel->key_count > 0, SN_ERROR_INVALID_VALUE, "the channel has no keys") &&
           REQUIRE(v, channel->value_count == needed, SN_ERROR_COUNT_MISMATCH,
                   "the channel's %u keys need %llu output numbers, but it has %u", channel->key_count,
                   (unsigned long long)needed, channel->value_count) &&
           check_array(v, "key times", channel->times, channel->key_count) &&
           check_array(v, "key values", channel->values, channel->value_count) &&
           (has_known_times || check_finite(v, "key times", channel->times, channel->key_count)) &&
           check_finite(v, "key values", channel->values, channel->value_count) &&
           (has_known_times || check_key_order(v, channel));
}

static bool check_clip(validator* v, uint32_t index) {
    const sn_clip* clip = &v->model->clips.items[index];
    if (!check_array(v, "channels", clip->channels, clip->channel_count)) {
        return false;
    }
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        if (!check_channel(v, &clip->channels[i], sn_clip_repeats_times(clip, i)) ||
            !check_weight_use(v, index, &clip->channels[i])) {
            sn_diagnostic_set_pointer(v->error, "%s", sn_builder_locate_channel(v->builder, index, i).text);
            return false;
        }
    }
    v->status = sn_packed_validate(clip, v->model->nodes.count, v->error);
    return v->status == SN_OK;
}

static bool check_skinned_node(validator* v, uint32_t index) {
    const sn_node* node = &v->model->nodes.items[index];
    const sn_mesh* mesh = sn_model_get_mesh(v->model, node->mesh);
    const sn_skin* skin = sn_model_get_skin(v->model, node->skin);
    if (!mesh || !skin) {
        return true;
    }
    uint32_t limit = sn_mesh_get_joint_limit(v->model, mesh);
    return REQUIRE(v, limit <= skin->joint_count, SN_ERROR_OUT_OF_BOUNDS,
                   "a vertex of mesh %u follows joint %u, but skin %u has only %u joints", node->mesh.index,
                   limit - 1, node->skin.index, skin->joint_count);
}

// `collection` is glTF's name for the array; NULL for primitives, which glTF keeps inside their meshes.
static bool check_all(validator* v, const char* collection, uint32_t count,
                      bool (*check)(validator*, uint32_t)) {
    for (uint32_t i = 0; i < count; i++) {
        if (check(v, i)) {
            continue;
        }
        if (v->error && !v->error->pointer[0]) {
            sn_pointer place = collection ? sn_pointer_make("/%s/%u", collection, i)
                                          : sn_builder_locate_primitive(v->builder, i);
            sn_diagnostic_set_pointer(v->error, "%s", place.text);
        }
        return false;
    }
    return true;
}

sn_status sn_builder_validate(const sn_builder* builder, sn_diagnostic* error) {
    const sn_model* model = builder->model;
    validator v = {.model = model,
                   .builder = builder,
                   .error = error,
                   .weight_uses = {.context = model->context, .key_size = 2 * sizeof(uint32_t)}};
    bool valid = check_all(&v, "images", model->images.count, check_image) &&
                 check_all(&v, "textures", model->textures.count, check_texture) &&
                 check_all(&v, "materials", model->materials.count, check_material) &&
                 check_all(&v, NULL, model->primitives.count, check_primitive) &&
                 check_all(&v, "meshes", model->meshes.count, check_mesh) &&
                 check_all(&v, "skins", model->skins.count, check_skin) &&
                 check_all(&v, "cameras", model->cameras.count, check_camera) &&
                 check_all(&v, "extensions/KHR_lights_punctual/lights", model->lights.count, check_light) &&
                 check_all(&v, "extensions/KHR_xmp_json_ld/packets", model->packets.count, check_packet) &&
                 check_all(&v, "nodes", model->nodes.count, check_node) &&
                 check_all(&v, "scenes", model->scenes.count, check_scene) &&
                 check_all(&v, "animations", model->clips.count, check_clip);
    sn_table_free(&v.weight_uses);
    // A model without scenes is given one.
    if (valid && !check_optional_index(&v, "scene", model->asset.default_scene.index,
                                       SN_MAX(model->scenes.count, 1))) {
        sn_diagnostic_set_pointer(error, "/scene");
    }
    return v.status;
}

sn_status sn_model_validate_skinning(const sn_model* model, sn_diagnostic* error) {
    validator v = {.model = model, .error = error};
    check_all(&v, "nodes", model->skins.count > 0 ? model->nodes.count : 0, check_skinned_node);
    return v.status;
}
