// What each section holds, record by record. docs/formats.md says the same in words.
#include "formats/cooked/sections.h"

#include <string.h>

#define PASS_LABELS(a, item) (sn_archive_name(a, &(item)->name), sn_archive_text(a, &(item)->extras))

// Defines a function that passes one of the model's arrays: its count, then a record for each item.
#define DEFINE_COLLECTION(array, type, defaults, pass)                                                \
    static void pass_##array(sn_archive* a) {                                                         \
        static const type initial = defaults;                                                         \
        pass_collection(a, &a->model->array.items, &a->model->array.count, &a->model->array.capacity, \
                        &initial, sizeof initial, pass);                                              \
    }

// `pointer` is the address of the pointer to the items.
static void pass_collection(sn_archive* a, void* pointer, uint32_t* count, uint32_t* capacity,
                            const void* initial, size_t item_size, sn_pass* pass) {
    uint32_t total = *count;
    if (!sn_archive_count(a, &total, item_size)) {
        return;
    }
    bool is_reading = sn_archive_is_reading(a);
    if (is_reading && !sn_array_reserve(a->model->context, pointer, 0, capacity, total, item_size)) {
        sn_archive_note(a, sn_fail_memory(a->error));
    }
    uint8_t* items;
    memcpy(&items, pointer, sizeof items);
    for (size_t i = 0; i < total && a->status == SN_OK; i++) {
        if (is_reading) {
            memcpy(items + i * item_size, initial, item_size);
            ++*count;
        }
        pass(a, items + i * item_size);
    }
}

static void pass_name(sn_archive* a, void* item) {
    sn_archive_name(a, item);
}

static void pass_asset(sn_archive* a) {
    sn_model_asset* asset = &a->model->asset;
    sn_archive_name(a, &asset->generator);
    sn_archive_name(a, &asset->copyright);
    sn_archive_text(a, &asset->extras);
    SN_PASS_WORD(a, asset->default_scene);
}

static void pass_image(sn_archive* a, void* item) {
    sn_model_image* image = item;
    PASS_LABELS(a, image);
}

static void pass_texture(sn_archive* a, void* item) {
    sn_texture* texture = item;
    PASS_LABELS(a, texture);
    SN_PASS_WORD(a, texture->image);
    SN_PASS_WORDS(a, texture->sampler, 5);
    SN_PASS_WORD(a, texture->layer_count);
    SN_PASS_ARRAY(a, texture->layers, texture->layer_count);
    sn_archive_require(
        a, !texture->layers || texture->layer_count == 0 || texture->layers[0].index == texture->image.index,
        "an array's image is not its first layer");
}

// The room that a material has for later numbers and maps is not stored.
enum {
    STORED_NUMBER_COUNT = 43,
    STORED_MAP_COUNT = 19,
};

_Static_assert(offsetof(sn_material_values, uv_transforms) == STORED_NUMBER_COUNT * sizeof(float) &&
                   sizeof(((sn_material_values*)NULL)->reserved) == 16 * sizeof(float) &&
                   (int)SN_MAP_COUNT == STORED_MAP_COUNT,
               "the cooked format stores materials: give their section a new version");

static void pass_values(sn_archive* a, sn_material_values* values) {
    sn_archive_words(a, values, STORED_NUMBER_COUNT);
    for (int map = 0; map < STORED_MAP_COUNT; map++) {
        SN_PASS_WORDS(a, values->uv_transforms[map], 5);
    }
    SN_PASS_WORD(a, values->texture_layer);
}

static void pass_material(sn_archive* a, void* item) {
    sn_material* material = item;
    PASS_LABELS(a, material);
    SN_PASS_WORD(a, material->shading);
    SN_PASS_WORD(a, material->alpha_mode);
    SN_PASS_WORD(a, material->blending);
    sn_archive_flag(a, &material->double_sided);
    SN_PASS_WORD(a, material->features);
    pass_values(a, &material->values);
    for (int map = 0; map < STORED_MAP_COUNT; map++) {
        SN_PASS_WORDS(a, material->maps[map], 2);
    }
}

static void pass_variant(sn_archive* a, void* item) {
    sn_variant* variant = item;
    PASS_LABELS(a, variant);
}

static void pass_mesh(sn_archive* a, void* item) {
    sn_mesh* mesh = item;
    PASS_LABELS(a, mesh);
    SN_PASS_WORD(a, mesh->primitive_count);
    SN_PASS_ARRAY(a, mesh->primitives, mesh->primitive_count);
    SN_PASS_WORD(a, mesh->target_count);
    sn_archive_check_limit(a, SN_MAX_MORPH_TARGETS, mesh->target_count, "morph targets");
    SN_PASS_ARRAY(a, mesh->weights, mesh->target_count);
    bool has_names = mesh->target_names != NULL;
    sn_archive_flag(a, &has_names);
    SN_PASS_LIST(a, mesh->target_names, has_names ? mesh->target_count : 0, pass_name);
}

static void pass_skin(sn_archive* a, void* item) {
    sn_skin* skin = item;
    PASS_LABELS(a, skin);
    SN_PASS_WORD(a, skin->joint_count);
    SN_PASS_ARRAY(a, skin->joints, skin->joint_count);
    SN_PASS_ARRAY(a, skin->inverse_binds, skin->joint_count);
}

static void pass_camera(sn_archive* a, void* item) {
    sn_camera* camera = item;
    PASS_LABELS(a, camera);
    SN_PASS_WORD(a, camera->projection);
    SN_PASS_WORD(a, camera->fov_y);
    SN_PASS_WORD(a, camera->aspect);
    SN_PASS_WORDS(a, camera->half_size, 2);
    SN_PASS_WORD(a, camera->z_near);
    SN_PASS_WORD(a, camera->z_far);
}

static void pass_light(sn_archive* a, void* item) {
    sn_light* light = item;
    PASS_LABELS(a, light);
    SN_PASS_WORD(a, light->type);
    SN_PASS_WORDS(a, light->color, 3);
    SN_PASS_WORD(a, light->intensity);
    SN_PASS_WORD(a, light->range);
    SN_PASS_WORD(a, light->inner_angle);
    SN_PASS_WORD(a, light->outer_angle);
}

static void pass_node(sn_archive* a, void* item) {
    sn_node* node = item;
    PASS_LABELS(a, node);
    SN_PASS_WORD(a, node->parent);
    SN_PASS_WORDS(a, node->transform, 10);
    SN_PASS_ARRAY(a, node->matrix, 1);
    SN_PASS_WORD(a, node->mesh);
    SN_PASS_WORD(a, node->skin);
    SN_PASS_WORD(a, node->camera);
    SN_PASS_WORD(a, node->light);
    sn_archive_flag(a, &node->hidden);
    const sn_mesh* mesh = sn_model_get_mesh(a->model, node->mesh);
    SN_PASS_ARRAY(a, node->weights, mesh ? mesh->target_count : 0);
    SN_PASS_WORD(a, node->copy_count);
    SN_PASS_ARRAY(a, node->copies, node->copy_count);
}

static void pass_root(sn_archive* a, void* item) {
    sn_archive_words(a, item, 1);
}

// The roots are a list and not an array, because finishing a model writes to them.
static void pass_scene(sn_archive* a, void* item) {
    sn_model_scene* scene = item;
    PASS_LABELS(a, scene);
    SN_PASS_WORD(a, scene->root_count);
    SN_PASS_LIST(a, scene->roots, scene->root_count, pass_root);
}

static void pass_channel(sn_archive* a, void* item) {
    sn_channel* channel = item;
    SN_PASS_WORD(a, channel->property);
    SN_PASS_WORD(a, channel->node);
    SN_PASS_WORD(a, channel->index);
    SN_PASS_WORD(a, channel->map);
    SN_PASS_WORD(a, channel->interpolation);
    SN_PASS_WORD(a, channel->key_count);
    SN_PASS_ARRAY(a, channel->times, channel->key_count);
    SN_PASS_WORD(a, channel->value_count);
    SN_PASS_ARRAY(a, channel->values, channel->value_count);
}

static void pass_clip(sn_archive* a, void* item) {
    sn_clip* clip = item;
    PASS_LABELS(a, clip);
    SN_PASS_WORD(a, clip->channel_count);
    SN_PASS_LIST(a, clip->channels, clip->channel_count, pass_channel);
    uint32_t packed_bytes = (uint32_t)clip->packed_bytes;
    SN_PASS_WORD(a, packed_bytes);
    if (sn_archive_is_reading(a)) {
        clip->packed_bytes = packed_bytes;
    }
    sn_archive_require(a, packed_bytes == clip->packed_bytes, "a packed block takes 4 GiB or more");
    sn_archive_array(a, &clip->packed, packed_bytes, 1);
}

static void pass_packet_field(sn_archive* a, void* item) {
    sn_packet_field* field = item;
    sn_archive_name(a, &field->name);
    sn_archive_name(a, &field->value);
}

static void pass_packet(sn_archive* a, void* item) {
    sn_packet* packet = item;
    sn_archive_text(a, &packet->json);
    SN_PASS_WORD(a, packet->field_count);
    SN_PASS_LIST(a, packet->fields, packet->field_count, pass_packet_field);
    SN_PASS_WORD(a, packet->subject_count);
    SN_PASS_LIST(a, packet->subjects, packet->subject_count, pass_name);
}

// A repaired path means nothing in a cooked file, and its message would name the folder of the cooking.
static bool is_lasting(sn_status warning) {
    return sn_status_is_warning(warning) && warning != SN_WARNING_PATH_REPAIRED &&
           strcmp(sn_status_get_name(warning), "unknown") != 0;
}

static void pass_warning(sn_archive* a, sn_status code, const char* pointer, const char* message) {
    SN_PASS_WORD(a, code);
    sn_archive_name(a, &pointer);
    sn_archive_name(a, &message);
    if (sn_archive_is_reading(a) && a->status == SN_OK && is_lasting(code) && message[0]) {
        sn_builder_warn_each(a->builder, code, pointer, "%s", message);
    }
}

static void pass_warnings(sn_archive* a) {
    const sn_diagnostic* warnings = a->model->warnings.items;
    uint32_t given_count = a->model->warnings.count, count = 0;
    for (uint32_t i = 0; i < given_count; i++) {
        count += is_lasting(warnings[i].code);
    }
    if (!sn_archive_count(a, &count, sizeof *warnings)) {
        return;
    }
    for (uint32_t i = 0; i < given_count; i++) {
        if (is_lasting(warnings[i].code)) {
            pass_warning(a, warnings[i].code, warnings[i].pointer, warnings[i].message);
        }
    }
    for (uint32_t i = 0; sn_archive_is_reading(a) && i < count; i++) {
        pass_warning(a, SN_OK, NULL, NULL);
    }
}

DEFINE_COLLECTION(images, sn_model_image, SN_MODEL_IMAGE_INIT, pass_image)
DEFINE_COLLECTION(textures, sn_texture, SN_TEXTURE_INIT, pass_texture)
DEFINE_COLLECTION(materials, sn_material, SN_MATERIAL_INIT, pass_material)
DEFINE_COLLECTION(variants, sn_variant, SN_VARIANT_INIT, pass_variant)
DEFINE_COLLECTION(primitives, sn_primitive, SN_PRIMITIVE_INIT, sn_pass_primitive)
DEFINE_COLLECTION(meshes, sn_mesh, SN_MESH_INIT, pass_mesh)
DEFINE_COLLECTION(skins, sn_skin, SN_SKIN_INIT, pass_skin)
DEFINE_COLLECTION(cameras, sn_camera, SN_CAMERA_INIT, pass_camera)
DEFINE_COLLECTION(lights, sn_light, SN_LIGHT_INIT, pass_light)
DEFINE_COLLECTION(nodes, sn_node, SN_NODE_INIT, pass_node)
DEFINE_COLLECTION(scenes, sn_model_scene, SN_MODEL_SCENE_INIT, pass_scene)
DEFINE_COLLECTION(clips, sn_clip, SN_CLIP_INIT, pass_clip)
DEFINE_COLLECTION(packets, sn_packet, SN_PACKET_INIT, pass_packet)

const sn_section_kind sn_section_kinds[] = {
    {"ASET", "details of the asset", 1, SN_PART_OTHER, pass_asset},
    {"IMAG", "images", 1, SN_PART_OTHER, pass_images},
    {"PIXL", "pixels", 1, SN_PART_PIXELS, sn_pass_pixels},
    {"TEXT", "textures", 1, SN_PART_OTHER, pass_textures},
    {"MATL", "materials", 1, SN_PART_OTHER, pass_materials},
    {"VARI", "variants", 1, SN_PART_OTHER, pass_variants},
    {"PRIM", "primitives", 1, SN_PART_GEOMETRY, pass_primitives},
    {"LEVL", "levels of detail", 1, SN_PART_LEVELS, sn_pass_levels},
    {"MESH", "meshes", 1, SN_PART_OTHER, pass_meshes},
    {"SKIN", "skins", 1, SN_PART_OTHER, pass_skins},
    {"CAMR", "cameras", 1, SN_PART_OTHER, pass_cameras},
    {"LGHT", "lights", 1, SN_PART_OTHER, pass_lights},
    {"NODE", "nodes", 1, SN_PART_OTHER, pass_nodes},
    {"SCEN", "scenes", 1, SN_PART_OTHER, pass_scenes},
    {"CLIP", "clips", 1, SN_PART_CLIPS, pass_clips},
    {"XMPP", "metadata packets", 1, SN_PART_OTHER, pass_packets},
    {"WARN", "warnings", 1, SN_PART_OTHER, pass_warnings},
};

const size_t sn_section_kind_count = SN_COUNT_OF(sn_section_kinds);
