// Building tiles, and placing them in the canvas's scene.
#include "render/tile.h"

#include <sinew/builder.h>

test_tile tile_describe(float red, float green, float blue) {
    static const sn_vec3 positions[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
    static const sn_vec3 normals[] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
    static const sn_vec2 uvs[] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    test_tile tile = {
        .primitive = SN_PRIMITIVE_INIT,
        .material = SN_MATERIAL_INIT,
        .sampler = {SN_FILTER_NEAREST, SN_FILTER_NEAREST, SN_FILTER_NONE, SN_WRAP_REPEAT, SN_WRAP_REPEAT},
    };
    tile.primitive.material.index = 0;
    tile.primitive.vertex_count = TILE_CORNERS;
    tile.primitive.index_count = 6;
    tile.primitive.indices = indices;
    tile.primitive.positions = positions;
    tile.primitive.normals = normals;
    tile.primitive.uvs[0] = uvs;
    tile.material.values.base_color = (sn_vec4){red, green, blue, 1};
    tile.material.values.roughness = 0;
    return tile;
}

void tile_add_joint(test_tile* tile) {
    static const uint16_t joints[TILE_CORNERS] = {0};
    static const float weights[] = {1, 1, 1, 1};
    static const sn_transform rest = SN_TRANSFORM_IDENTITY;
    tile->primitive.influence_count = 1;
    tile->primitive.joints = joints;
    tile->primitive.weights = weights;
    tile->joint_count = 1;
    tile->joints = &rest;
}

void tile_set_normal(test_tile* tile, sn_vec3 normal) {
    static sn_vec3 normals[TILE_CORNERS];
    assert_true(sn_vec3_normalize(&normal));
    for (int i = 0; i < TILE_CORNERS; i++) {
        normals[i] = normal;
    }
    tile->primitive.normals = normals;
}

sn_image tile_get_quarters(void) {
    static uint8_t texels[][4] = {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}};
    return (sn_image){SN_PIXEL_RGBA8, 2, 2, texels, 1};
}

void tile_check_quarters(float x, float y) {
    assert_shows(x - 0.5f, y + 0.5f, 1, 0, 0);
    assert_shows(x + 0.5f, y + 0.5f, 0, 1, 0);
    assert_shows(x - 0.5f, y - 0.5f, 0, 0, 1);
    assert_shows(x + 0.5f, y - 0.5f, 1, 1, 1);
}

static sn_texture_id add_texture(sn_builder* builder, const test_tile* tile, sn_map map) {
    sn_image_id layers[8];
    assert_true(tile->layer_count <= sizeof layers / sizeof *layers);
    sn_model_image image = SN_MODEL_IMAGE_INIT;
    image.image = tile->images[map];
    for (uint32_t i = 0; i == 0 || i < tile->layer_count; i++) {
        layers[i] = sn_builder_add_image(builder, &image);
        image.image.pixels = (uint8_t*)image.image.pixels + sn_image_get_byte_count(&image.image);
    }
    sn_texture texture = SN_TEXTURE_INIT;
    texture.image = layers[0];
    texture.sampler = tile->sampler;
    texture.layer_count = tile->layer_count;
    texture.layers = layers;
    return sn_builder_add_texture(builder, &texture);
}

static void add_material(sn_builder* builder, const test_tile* tile) {
    sn_material material = tile->material;
    for (sn_map map = 0; map < SN_MAP_COUNT; map++) {
        if (tile->images[map].pixels) {
            material.maps[map].texture = add_texture(builder, tile, map);
        }
    }
    sn_builder_add_material(builder, &material);
}

static void add_skin(sn_builder* builder, const test_tile* tile) {
    sn_node_id joints[16];
    assert_in_range(tile->joint_count, 1, sizeof joints / sizeof *joints);
    for (uint32_t i = 0; i < tile->joint_count; i++) {
        sn_node joint = SN_NODE_INIT;
        joint.transform = tile->joints[i];
        joints[i] = sn_builder_add_node(builder, &joint);
    }
    sn_skin skin = SN_SKIN_INIT;
    skin.joint_count = tile->joint_count;
    skin.joints = joints;
    sn_builder_add_skin(builder, &skin);
}

sn_model* tile_build(const test_tile* tile) {
    sn_builder* builder;
    assert_succeeds(sn_builder_create(canvas.context, &builder, canvas.error));
    add_material(builder, tile);
    sn_primitive geometry = tile->primitive;
    sn_variant_material choice;
    if (tile->variant) {
        choice.variant = sn_builder_add_variant(builder, &(sn_variant)SN_VARIANT_INIT);
        choice.material = sn_builder_add_material(builder, tile->variant);
        geometry.variant_material_count = 1;
        geometry.variant_materials = &choice;
    }
    sn_primitive_id primitive = sn_builder_add_primitive(builder, &geometry);
    sn_mesh mesh = SN_MESH_INIT;
    mesh.primitive_count = 1;
    mesh.primitives = &primitive;
    mesh.target_count = tile->primitive.target_count;
    mesh.weights = tile->morph_weights;
    sn_node node = SN_NODE_INIT;
    node.mesh = sn_builder_add_mesh(builder, &mesh);
    node.skin.index = tile->joint_count > 0 ? 0 : SN_NONE;
    node.hidden = tile->hidden;
    node.copy_count = tile->copy_count;
    node.copies = tile->copies;
    sn_builder_add_node(builder, &node);
    if (tile->joint_count > 0) {
        add_skin(builder, tile);
    }
    if (tile->channel) {
        sn_clip clip = SN_CLIP_INIT;
        clip.channel_count = 1;
        clip.channels = tile->channel;
        sn_builder_add_clip(builder, &clip);
    }
    sn_model* model;
    assert_succeeds(sn_builder_finish(builder, &model, canvas.error));
    return model;
}

sn_entity tile_place_model(const sn_model* model, float x, float y, float z) {
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = model;
    options.transform.translation = sn_vec3_make(x, y, z);
    options.animation.first.clip.index = sn_model_get_counts(model)->clips > 0 ? 0 : SN_NONE;
    sn_entity entity;
    assert_succeeds(sn_scene_add(canvas.scene, &options, &entity, canvas.error));
    return entity;
}

sn_entity tile_place(const test_tile* tile, float x, float y, float z) {
    sn_model* model = tile_build(tile);
    sn_entity entity = tile_place_model(model, x, y, z);
    sn_model_release(model);
    return entity;
}

sn_entity tile_place_crowd(const test_tile* tile, uint32_t count, const sn_member* members) {
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = tile_build(tile);
    sn_entity crowd;
    assert_succeeds(sn_scene_add_crowd(canvas.scene, &options, count, &crowd, canvas.error));
    assert_succeeds(sn_scene_set_members(canvas.scene, crowd, 0, count, members, canvas.error));
    sn_model_release(options.model);
    return crowd;
}

sn_entity tile_show(const test_tile* tile) {
    canvas_clear();
    sn_entity entity = tile_place(tile, 0, 0, 0);
    canvas_take_picture();
    return entity;
}

static void set_transform(sn_entity entity, sn_transform transform) {
    assert_succeeds(sn_scene_set_transform(canvas.scene, entity, &transform, canvas.error));
}

void tile_move(sn_entity entity, float x, float y, float z) {
    const sn_transform* old = sn_scene_get_transform(canvas.scene, entity);
    set_transform(entity, (sn_transform){{x, y, z}, old->rotation, old->scale});
}

void tile_turn(sn_entity entity, sn_vec3 axis, float degrees) {
    const sn_transform* old = sn_scene_get_transform(canvas.scene, entity);
    sn_quat rotation = sn_quat_from_axis_angle(axis, degrees * SN_PI / 180);
    set_transform(entity, (sn_transform){old->translation, rotation, old->scale});
}

void tile_scale(sn_entity entity, float x, float y, float z) {
    const sn_transform* old = sn_scene_get_transform(canvas.scene, entity);
    set_transform(entity, (sn_transform){old->translation, old->rotation, {x, y, z}});
}

void tile_override_mesh(sn_entity entity, const sn_model* model) {
    assert_succeeds(
        sn_scene_override_mesh(canvas.scene, entity, (sn_node_id){0}, model, (sn_mesh_id){0}, canvas.error));
}

void tile_override_material(sn_entity entity, const sn_model* model) {
    const sn_material_id first = {0};
    assert_succeeds(sn_scene_override_material(canvas.scene, entity, first, model, first, canvas.error));
}

void tile_override_values(sn_entity entity, const sn_material_values* values) {
    assert_succeeds(
        sn_scene_override_values(canvas.scene, entity, (sn_material_id){0}, values, canvas.error));
}
