// Collecting a model's content. Nothing is judged here beyond what copying it needs.
#include "model/builder.h"

#include "image/levels.h"
#include "model/finish.h"

#include <string.h>

sn_status sn_builder_create(sn_context* context, sn_builder** builder, sn_diagnostic* error) {
    *builder = NULL;
    sn_builder* made = sn_alloc_zeroed(context, 1, sizeof *made);
    sn_model* model = sn_alloc_zeroed(context, 1, sizeof *model);
    if (!made || !model) {
        sn_free(context, made);
        sn_free(context, model);
        return sn_fail_memory(error);
    }
    model->context = model->arena.context = context;
    atomic_init(&model->references, 1);
    atomic_init(&model->watchers, 1);
    model->asset = (sn_model_asset)SN_MODEL_ASSET_INIT;
    model->asset.generator = model->asset.copyright = "";
    model->default_material = (sn_material)SN_MATERIAL_INIT;
    model->default_material.name = "";
    made->limits = (sn_limits)SN_LIMITS_INIT;
    made->model = model;
    made->context = context;
    *builder = made;
    return SN_OK;
}

void sn_builder_destroy(sn_builder* builder) {
    if (builder) {
        sn_model_release(builder->model);
        sn_free(builder->context, builder->omissions.items);
        sn_free(builder->context, builder);
    }
}

static bool is_sound(const sn_builder* builder) {
    return builder->failure.code == SN_OK;
}

static void run_out_of_memory(sn_builder* builder) {
    if (is_sound(builder)) {
        sn_fail_memory(&builder->failure);
    }
}

static uint32_t count_warnings(const sn_builder* builder, sn_status code) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < builder->model->warnings.count; i++) {
        count += builder->model->warnings.items[i].code == code;
    }
    return count;
}

static uint32_t get_warning_bit(sn_status code) {
    return 1u << (code - SN_WARNING_IMAGE_MISSING) % 32;
}

bool sn_builder_has_warned(const sn_builder* builder, sn_status code) {
    return (builder->warned_codes & get_warning_bit(code)) != 0;
}

SN_PRINTF(4, 0)
static void keep_warning(sn_builder* builder, sn_status code, const char* pointer, const char* format,
                         va_list arguments) {
    sn_diagnostic warning;
    sn_diagnostic_set_list(&warning, code, format, arguments);
    sn_diagnostic_set_file(&warning, builder->file);
    sn_diagnostic_set_pointer(&warning, "%s", pointer ? pointer : "");
    sn_log_diagnostic(builder->context, &warning);
    if (!SN_ARRAY_PUSH(builder->context, builder->model->warnings, warning)) {
        run_out_of_memory(builder);
    }
}

void sn_builder_warn(sn_builder* builder, sn_status code, const char* pointer, const char* format, ...) {
    if (!sn_builder_has_warned(builder, code)) {
        builder->warned_codes |= get_warning_bit(code);
        va_list arguments;
        va_start(arguments, format);
        keep_warning(builder, code, pointer, format, arguments);
        va_end(arguments);
    }
}

void sn_builder_warn_each(sn_builder* builder, sn_status code, const char* pointer, const char* format, ...) {
    if (count_warnings(builder, code) < 64) {
        va_list arguments;
        va_start(arguments, format);
        keep_warning(builder, code, pointer, format, arguments);
        va_end(arguments);
    }
}

// Reads the caller's struct over `item`, which holds the defaults.
static bool read_item(sn_builder* builder, void* item, const void* given, const char* type_name) {
    return is_sound(builder) && sn_options_read(item, given, type_name, &builder->failure) == SN_OK;
}

// The model's own copy of an array. NULL stays NULL.
static void* keep(sn_builder* builder, const void* array, size_t count, size_t element_size) {
    if (!array || builder->adopts_memory) {
        return (void*)array;
    }
    void* copy = sn_arena_copy(&builder->model->arena, array, count, element_size);
    if (!copy) {
        run_out_of_memory(builder);
    }
    return copy;
}

#define KEEP(builder, array, count) ((array) = keep(builder, array, count, sizeof *(array)))

static const char* keep_text(sn_builder* builder, const char* text) {
    return text ? keep(builder, text, strlen(text) + 1, 1) : NULL;
}

static const char* keep_name(sn_builder* builder, const char* name) {
    return name ? keep_text(builder, name) : "";
}

static const char* const* keep_names(sn_builder* builder, const char* const* given, uint32_t count) {
    const char** names = keep(builder, given, count, sizeof *names);
    for (uint32_t i = 0; names && i < count; i++) {
        names[i] = keep_name(builder, names[i]);
    }
    return names;
}

#define KEEP_LABELS(builder, item) \
    ((item).name = keep_name(builder, (item).name), (item).extras = keep_text(builder, (item).extras))

// Has the new item's index, or SN_NONE once the builder has failed.
#define ADD(builder, array, item)                                                          \
    (is_sound(builder) && SN_ARRAY_PUSH((builder)->context, (builder)->model->array, item) \
         ? (builder)->model->array.count - 1                                               \
         : (run_out_of_memory(builder), SN_NONE))

static void* keep_pixels(sn_builder* builder, const sn_image* image) {
    if (!image->pixels || builder->adopts_memory) {
        return image->pixels;
    }
    // The validator refuses another format, or too many levels; their pixels may not all be there to copy.
    size_t size = sn_image_is_texture(image) ? sn_image_get_byte_count(image) : 0;
    void* copy = sn_alloc(builder->context, size, 1);
    if (!copy) {
        run_out_of_memory(builder);
        return NULL;
    }
    return memcpy(copy, image->pixels, size);
}

sn_image_id sn_builder_add_image(sn_builder* builder, const sn_model_image* image) {
    sn_model_image item = SN_MODEL_IMAGE_INIT;
    if (read_item(builder, &item, image, "sn_model_image")) {
        KEEP_LABELS(builder, item);
        item.image.pixels = keep_pixels(builder, &item.image);
    } else if (builder->adopts_memory) {
        item.image.pixels = image->image.pixels;
    }
    sn_image_id id = {ADD(builder, images, item)};
    if (id.index == SN_NONE) {
        sn_free(builder->context, item.image.pixels);
    }
    return id;
}

sn_texture_id sn_builder_add_texture(sn_builder* builder, const sn_texture* texture) {
    sn_texture item = SN_TEXTURE_INIT;
    if (read_item(builder, &item, texture, "sn_texture")) {
        KEEP_LABELS(builder, item);
        KEEP(builder, item.layers, item.layer_count);
        item.image = item.layers && item.layer_count > 0 ? item.layers[0] : item.image;
    }
    return (sn_texture_id){ADD(builder, textures, item)};
}

sn_texture_id sn_builder_copy_texture(sn_builder* builder, const sn_model* model, sn_texture_id texture) {
    const sn_texture* original = sn_model_get_texture(model, texture);
    if (!original) {
        return (sn_texture_id){SN_NONE};
    }
    sn_texture copy = *original;
    sn_image_id layers[SN_MAX_TEXTURE_LAYERS];
    for (uint32_t i = 0; i < copy.layer_count; i++) {
        layers[i] = sn_builder_add_image(builder, sn_model_get_image(model, original->layers[i]));
    }
    copy.layers = layers;
    if (copy.layer_count == 0 && copy.image.index != SN_NONE) {
        copy.image = sn_builder_add_image(builder, sn_model_get_image(model, original->image));
    }
    return sn_builder_add_texture(builder, &copy);
}

sn_material_id sn_builder_add_material(sn_builder* builder, const sn_material* material) {
    sn_material item = SN_MATERIAL_INIT;
    if (read_item(builder, &item, material, "sn_material")) {
        KEEP_LABELS(builder, item);
    }
    return (sn_material_id){ADD(builder, materials, item)};
}

static void keep_targets(sn_builder* builder, sn_primitive* primitive) {
    sn_morph_target* targets = keep(builder, primitive->targets, primitive->target_count, sizeof *targets);
    primitive->targets = targets;
    for (uint32_t i = 0; targets && i < primitive->target_count; i++) {
        KEEP(builder, targets[i].positions, primitive->vertex_count);
        KEEP(builder, targets[i].normals, primitive->vertex_count);
        KEEP(builder, targets[i].tangents, primitive->vertex_count);
        KEEP(builder, targets[i].colors, primitive->vertex_count);
        for (int set = 0; set < SN_UV_SET_COUNT; set++) {
            KEEP(builder, targets[i].uvs[set], primitive->vertex_count);
        }
    }
}

static void keep_attributes(sn_builder* builder, sn_primitive* primitive) {
    sn_attribute* attributes =
        keep(builder, primitive->attributes, primitive->attribute_count, sizeof *attributes);
    primitive->attributes = attributes;
    for (uint32_t i = 0; attributes && i < primitive->attribute_count; i++) {
        attributes[i].name = keep_name(builder, attributes[i].name);
        KEEP(builder, attributes[i].values, (size_t)primitive->vertex_count * attributes[i].width);
    }
}

sn_primitive_id sn_builder_add_primitive(sn_builder* builder, const sn_primitive* primitive) {
    sn_primitive item = SN_PRIMITIVE_INIT;
    if (read_item(builder, &item, primitive, "sn_primitive")) {
        item.extras = keep_text(builder, item.extras);
        KEEP(builder, item.indices, item.index_count);
        KEEP(builder, item.positions, item.vertex_count);
        KEEP(builder, item.normals, item.vertex_count);
        KEEP(builder, item.tangents, item.vertex_count);
        KEEP(builder, item.colors, item.vertex_count);
        for (int set = 0; set < SN_UV_SET_COUNT; set++) {
            KEEP(builder, item.uvs[set], item.vertex_count);
        }
        KEEP(builder, item.joints, (size_t)item.vertex_count * item.influence_count);
        KEEP(builder, item.weights, (size_t)item.vertex_count * item.influence_count);
        KEEP(builder, item.variant_materials, item.variant_material_count);
        keep_targets(builder, &item);
        keep_attributes(builder, &item);
    }
    return (sn_primitive_id){ADD(builder, primitives, item)};
}

sn_mesh_id sn_builder_add_mesh(sn_builder* builder, const sn_mesh* mesh) {
    sn_mesh item = SN_MESH_INIT;
    if (read_item(builder, &item, mesh, "sn_mesh")) {
        KEEP_LABELS(builder, item);
        KEEP(builder, item.primitives, item.primitive_count);
        KEEP(builder, item.weights, item.target_count);
        item.target_names = keep_names(builder, item.target_names, item.target_count);
    }
    return (sn_mesh_id){ADD(builder, meshes, item)};
}

sn_skin_id sn_builder_add_skin(sn_builder* builder, const sn_skin* skin) {
    sn_skin item = SN_SKIN_INIT;
    if (read_item(builder, &item, skin, "sn_skin")) {
        KEEP_LABELS(builder, item);
        KEEP(builder, item.joints, item.joint_count);
        KEEP(builder, item.inverse_binds, item.joint_count);
    }
    return (sn_skin_id){ADD(builder, skins, item)};
}

sn_camera_id sn_builder_add_camera(sn_builder* builder, const sn_camera* camera) {
    sn_camera item = SN_CAMERA_INIT;
    if (read_item(builder, &item, camera, "sn_camera")) {
        KEEP_LABELS(builder, item);
    }
    return (sn_camera_id){ADD(builder, cameras, item)};
}

sn_node_id sn_builder_add_node(sn_builder* builder, const sn_node* node) {
    sn_node item = SN_NODE_INIT;
    if (read_item(builder, &item, node, "sn_node")) {
        KEEP_LABELS(builder, item);
        KEEP(builder, item.matrix, 1);
        KEEP(builder, item.copies, item.copy_count);
        const sn_mesh* mesh = sn_model_get_mesh(builder->model, item.mesh);
        if (mesh) {
            KEEP(builder, item.weights, mesh->target_count);
        } else if (item.weights && !builder->adopts_memory) {
            sn_diagnostic_set(&builder->failure, SN_ERROR_INVALID_ARGUMENT,
                              "a node with weights must be added after its mesh");
        }
    }
    return (sn_node_id){ADD(builder, nodes, item)};
}

sn_scene_id sn_builder_add_scene(sn_builder* builder, const sn_model_scene* scene) {
    sn_model_scene item = SN_MODEL_SCENE_INIT;
    if (read_item(builder, &item, scene, "sn_model_scene")) {
        KEEP_LABELS(builder, item);
        KEEP(builder, item.roots, item.root_count);
    }
    return (sn_scene_id){ADD(builder, scenes, item)};
}

sn_clip_id sn_builder_add_clip(sn_builder* builder, const sn_clip* clip) {
    sn_clip item = SN_CLIP_INIT;
    if (read_item(builder, &item, clip, "sn_clip")) {
        KEEP_LABELS(builder, item);
        sn_channel* channels = keep(builder, item.channels, item.channel_count, sizeof *channels);
        item.channels = channels;
        item.packed = keep(builder, item.packed, item.packed_bytes, 1);
        for (uint32_t i = 0; channels && i < item.channel_count; i++) {
            KEEP(builder, channels[i].times, channels[i].key_count);
            KEEP(builder, channels[i].values, channels[i].value_count);
        }
    }
    return (sn_clip_id){ADD(builder, clips, item)};
}

sn_light_id sn_builder_add_light(sn_builder* builder, const sn_light* light) {
    sn_light item = SN_LIGHT_INIT;
    if (read_item(builder, &item, light, "sn_light")) {
        KEEP_LABELS(builder, item);
    }
    return (sn_light_id){ADD(builder, lights, item)};
}

sn_variant_id sn_builder_add_variant(sn_builder* builder, const sn_variant* variant) {
    sn_variant item = SN_VARIANT_INIT;
    if (read_item(builder, &item, variant, "sn_variant")) {
        KEEP_LABELS(builder, item);
    }
    return (sn_variant_id){ADD(builder, variants, item)};
}

sn_packet_id sn_builder_add_packet(sn_builder* builder, const sn_packet* packet) {
    sn_packet item = SN_PACKET_INIT;
    if (read_item(builder, &item, packet, "sn_packet")) {
        item.json = keep_text(builder, item.json);
        item.subjects = keep_names(builder, item.subjects, item.subject_count);
        sn_packet_field* fields = keep(builder, item.fields, item.field_count, sizeof *fields);
        item.fields = fields;
        for (uint32_t i = 0; fields && i < item.field_count; i++) {
            fields[i] =
                (sn_packet_field){keep_name(builder, fields[i].name), keep_name(builder, fields[i].value)};
        }
    }
    return (sn_packet_id){ADD(builder, packets, item)};
}

void sn_builder_set_asset(sn_builder* builder, const sn_model_asset* asset) {
    sn_model_asset item = SN_MODEL_ASSET_INIT;
    if (read_item(builder, &item, asset, "sn_model_asset")) {
        item.generator = keep_name(builder, item.generator);
        item.copyright = keep_name(builder, item.copyright);
        item.extras = keep_text(builder, item.extras);
        builder->model->asset = item;
    }
}
