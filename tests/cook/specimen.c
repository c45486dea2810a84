#include "cook/specimen.h"

#include <math.h>

enum {
    HILL_CELLS = 9,
    HILL_CORNERS = 6 * HILL_CELLS * HILL_CELLS,
    IMAGE_WIDTH = 10,
    IMAGE_HEIGHT = 6,
    KEY_COUNT = 12,
};

static void add_images(sn_builder* builder) {
    static const char* const names[] = {"colour", "normals", "more normals"};
    for (int i = 0; i < SPECIMEN_IMAGE_COUNT; i++) {
        uint8_t pixels[IMAGE_HEIGHT][IMAGE_WIDTH][4];
        for (int y = 0; y < IMAGE_HEIGHT; y++) {
            for (int x = 0; x < IMAGE_WIDTH; x++) {
                int red = 100 + 4 * x + 2 * y + 9 * i, green = 150 - 2 * x - y;
                float z =
                    sqrtf(127.5f * 127.5f - powf((float)red - 127.5f, 2) - powf((float)green - 127.5f, 2));
                uint8_t* pixel = pixels[y][x];
                pixel[0] = (uint8_t)red;
                pixel[1] = (uint8_t)green;
                pixel[2] = i == SPECIMEN_COLOR_IMAGE ? 30 : (uint8_t)(z + 128);
                pixel[3] = i == SPECIMEN_COLOR_IMAGE ? 200 : 255;
            }
        }
        sn_model_image image = SN_MODEL_IMAGE_INIT;
        image.name = names[i];
        image.extras = "{\"of\": \"an image\"}";
        image.image = (sn_image){SN_PIXEL_RGBA8, IMAGE_WIDTH, IMAGE_HEIGHT, pixels, 1};
        sn_builder_add_image(builder, &image);
    }
    sn_texture texture = SN_TEXTURE_INIT;
    texture.name = "plain";
    texture.extras = "1";
    texture.image.index = SPECIMEN_COLOR_IMAGE;
    texture.sampler =
        (sn_sampler){SN_FILTER_NEAREST, SN_FILTER_LINEAR, SN_FILTER_NONE, SN_WRAP_MIRROR, SN_WRAP_CLAMP};
    sn_builder_add_texture(builder, &texture);
    texture.name = "array";
    texture.layer_count = 2;
    texture.layers = (const sn_image_id[]){{SPECIMEN_NORMAL_IMAGE}, {SPECIMEN_LAYER_IMAGE}};
    sn_builder_add_texture(builder, &texture);
}

static void add_materials(sn_builder* builder) {
    sn_material material = SN_MATERIAL_INIT;
    material.name = "grass";
    material.extras = "[2]";
    material.alpha_mode = SN_ALPHA_MASK;
    material.double_sided = true;
    material.features = SN_FEATURE_DISPERSION;
    material.values.base_color = (sn_vec4){0.1f, 0.2f, 0.3f, 0.9f};
    material.values.ior = 1.25f;
    material.values.thickness = 0.5f;
    material.values.diffuse_transmission_color.z = 0.75f;
    material.values.uv_transforms[SN_MAP_DIFFUSE_TRANSMISSION_COLOR].scale.y = 3;
    material.values.texture_layer = 1;
    material.maps[SN_MAP_BASE_COLOR] = (sn_material_map){{0}, 1};
    material.maps[SN_MAP_NORMAL] = (sn_material_map){{1}, 0};
    sn_builder_add_material(builder, &material);

    material = (sn_material)SN_MATERIAL_INIT;
    material.name = "glass";
    material.shading = SN_SHADING_SPECULAR_GLOSSINESS;
    material.alpha_mode = SN_ALPHA_BLEND;
    material.blending = SN_BLENDING_ORDER_INDEPENDENT;
    sn_builder_add_material(builder, &material);
    sn_builder_add_variant(builder, &(sn_variant){sizeof(sn_variant), "winter", "3"});
}

// Only sums and products of small whole numbers, so that it is the same with every maths library.
static void add_hill(sn_builder* builder) {
    static const int steps[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    sn_vec3 positions[HILL_CORNERS], normals[HILL_CORNERS], offsets[HILL_CORNERS];
    sn_vec4 tangents[HILL_CORNERS];
    sn_vec2 uvs[HILL_CORNERS];
    uint16_t joints[HILL_CORNERS][2];
    float weights[HILL_CORNERS][2];
    for (int i = 0; i < HILL_CORNERS; i++) {
        int column = i / 6 % HILL_CELLS + steps[i % 6][0], row = i / 6 / HILL_CELLS + steps[i % 6][1];
        float u = (float)column / 16, v = (float)row / 16;
        positions[i] = sn_vec3_make(u, u * (0.5f - u) / 4, v);
        normals[i] = sn_vec3_make(0, 1, 0);
        tangents[i] = (sn_vec4){1, 0, 0, 1};
        offsets[i] = sn_vec3_make(0, v / 8, 0);
        uvs[i] = (sn_vec2){u, v};
        joints[i][0] = 1;
        joints[i][1] = 0;
        weights[i][0] = u;
        weights[i][1] = 1 - u;
    }
    sn_primitive hill = SN_PRIMITIVE_INIT;
    hill.extras = "\"hill\"";
    hill.material.index = 0;
    hill.vertex_count = HILL_CORNERS;
    hill.positions = positions;
    hill.normals = normals;
    hill.tangents = tangents;
    hill.uvs[0] = hill.uvs[1] = uvs;
    hill.influence_count = 2;
    hill.joints = (uint16_t*)joints;
    hill.weights = (float*)weights;
    hill.target_count = 1;
    hill.targets = &(sn_morph_target){.positions = offsets};
    sn_builder_add_primitive(builder, &hill);
}

static void add_panes_and_lines(sn_builder* builder) {
    // Any run of it is an array of distinct vectors, except that vertex 5 equals vertex 0.
    float numbers[4][6 * 4 + 8];
    for (int width = 1; width <= 4; width++) {
        for (size_t i = 0; i < SN_COUNT_OF(numbers[0]); i++) {
            numbers[width - 1][i] = (float)((int)i % (5 * width)) / 32;
        }
    }
    const float *pairs = numbers[1], *triples = numbers[2], *quads = numbers[3];
    sn_morph_target target = {(const sn_vec3*)(triples + 1),
                              (const sn_vec3*)(triples + 2),
                              (const sn_vec3*)(triples + 3),
                              {(const sn_vec2*)(pairs + 1), (const sn_vec2*)(pairs + 2)},
                              (const sn_vec4*)(quads + 1)};
    sn_primitive panes = SN_PRIMITIVE_INIT;
    panes.material.index = 1;
    panes.vertex_count = 6;
    panes.index_count = 9;
    panes.indices = (const uint32_t[]){4, 3, 5, 0, 1, 2, 3, 4, 1};
    panes.positions = (const sn_vec3*)triples;
    panes.normals = (const sn_vec3*)(triples + 4);
    panes.tangents = (const sn_vec4*)(quads + 2);
    panes.uvs[0] = (const sn_vec2*)pairs;
    panes.uvs[1] = (const sn_vec2*)(pairs + 3);
    panes.colors = (const sn_vec4*)quads;
    panes.target_count = 2;
    panes.targets = (const sn_morph_target[]){target, {0}};
    panes.attribute_count = 1;
    panes.attributes = &(sn_attribute){"_HEAT", 2, quads};
    panes.variant_material_count = 1;
    panes.variant_materials = &(sn_variant_material){{0}, {0}};
    sn_builder_add_primitive(builder, &panes);

    sn_primitive lines = SN_PRIMITIVE_INIT;
    lines.topology = SN_LINES;
    lines.vertex_count = 5; // one is left over, for the warning
    lines.positions = (const sn_vec3*)triples;
    sn_builder_add_primitive(builder, &lines);
}

static void add_nodes(sn_builder* builder) {
    static const sn_mat4 sheared = {{1, 0, 0, 0, 0.5f, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1}};
    const sn_mat4 matrices[] = {SN_MAT4_IDENTITY, sheared};
    sn_builder_add_mesh(builder, &(sn_mesh){sizeof(sn_mesh), "land", "4", 1, &(sn_primitive_id){0}, 1,
                                            &(float){0.25f}, NULL});
    sn_builder_add_mesh(builder,
                        &(sn_mesh){sizeof(sn_mesh), "house", NULL, 2, (const sn_primitive_id[]){{2}, {1}}, 2,
                                   (const float[]){0.5f, 0.125f}, (const char* const[]){"open", ""}});
    sn_builder_add_skin(
        builder, &(sn_skin){sizeof(sn_skin), "bones", "5", 2, (const sn_node_id[]){{3}, {2}}, matrices});
    sn_builder_add_camera(
        builder, &(sn_camera){sizeof(sn_camera), "eye", "6", SN_ORTHOGRAPHIC, 0.5f, 2, {3, 4}, 0.25f, 50});
    sn_builder_add_light(
        builder,
        &(sn_light){sizeof(sn_light), "lamp", "7", SN_LIGHT_SPOT, {0.1f, 0.2f, 0.3f}, 40, 5, 0.25f, 0.5f});

    sn_node ground = SN_NODE_INIT, houses = SN_NODE_INIT, bone = SN_NODE_INIT;
    ground.name = "ground";
    ground.mesh.index = ground.skin.index = 0;
    houses.name = "houses";
    houses.extras = "{}";
    houses.matrix = &sheared;
    houses.mesh.index = 1;
    houses.weights = (const float[]){1, 0.75f};
    houses.copy_count = 2;
    houses.copies = matrices;
    houses.camera.index = 0;
    bone.name = "骨";
    bone.parent.index = 3;
    bone.transform = (sn_transform){{1, 2, 3}, {0.5f, -0.5f, 0.5f, 0.5f}, {1, 2, 0.5f}};
    bone.light.index = 0;
    bone.hidden = true;
    sn_builder_add_node(builder, &ground);
    sn_builder_add_node(builder, &houses);
    sn_builder_add_node(builder, &bone);
    sn_builder_add_node(builder, &(sn_node)SN_NODE_INIT);
    sn_builder_add_scene(builder, &(sn_model_scene){sizeof(sn_model_scene), "empty", NULL, 0, NULL, 0, NULL});
    sn_builder_add_scene(builder, &(sn_model_scene){sizeof(sn_model_scene), "all", "8", 3,
                                                    (const sn_node_id[]){{3}, {0}, {1}}, 0, NULL});
}

static void add_clips(sn_builder* builder) {
    float times[KEY_COUNT];
    sn_vec3 places[KEY_COUNT];
    sn_quat turns[KEY_COUNT];
    for (int key = 0; key < KEY_COUNT; key++) {
        float t = times[key] = (float)key / 8, norm = 1 + t * t;
        places[key] = sn_vec3_make(t * t / 4, t / 2, 0);
        turns[key] = (sn_quat){0, 2 * t / norm, 0, (1 - t * t) / norm};
    }
    const sn_channel moves[] = {
        {{3},
         SN_PROPERTY_TRANSLATION,
         SN_INTERPOLATION_LINEAR,
         KEY_COUNT,
         times,
         3 * KEY_COUNT,
         &places->x,
         0,
         0},
        {{3},
         SN_PROPERTY_ROTATION,
         SN_INTERPOLATION_LINEAR,
         KEY_COUNT,
         times,
         4 * KEY_COUNT,
         &turns->x,
         0,
         0},
        {{2}, SN_PROPERTY_SCALE, SN_INTERPOLATION_LINEAR, 1, times, 3, (const float[]){1, 1.5f, 1}, 0, 0},
    };
    const sn_channel others[] = {
        {{1}, SN_PROPERTY_WEIGHT, SN_INTERPOLATION_CUBIC, 2, times + 1, 6, &places[2].x, 1, 0},
        {{0}, SN_PROPERTY_UV_ROTATION, SN_INTERPOLATION_STEP, 3, times, 3, times + 4, 1, SN_MAP_NORMAL},
    };
    sn_clip clip = SN_CLIP_INIT;
    clip.name = "sway";
    clip.extras = "9";
    clip.channel_count = SN_COUNT_OF(moves);
    clip.channels = moves;
    sn_builder_add_clip(builder, &clip);
    clip.name = "shimmer";
    clip.channel_count = SN_COUNT_OF(others);
    clip.channels = others;
    sn_builder_add_clip(builder, &clip);
}

sn_model* specimen_build(test_fixture* fixture) {
    sn_builder* builder;
    assert_ok(fixture, sn_builder_create(fixture->context, &builder, &fixture->error));
    sn_builder_set_asset(builder,
                         &(sn_model_asset){sizeof(sn_model_asset), "Sinew's tests", "MIT", "10", {1}});
    sn_builder_add_packet(builder, &(sn_packet){sizeof(sn_packet), "{\"dc:title\": \"Specimen\"}", 1,
                                                &(sn_packet_field){"dc:title", "Specimen"}, 2,
                                                (const char* const[]){"/asset", "/meshes/1"}});
    add_images(builder);
    add_materials(builder);
    add_hill(builder);
    add_panes_and_lines(builder);
    add_nodes(builder);
    add_clips(builder);
    sn_model* model;
    assert_ok(fixture, sn_builder_finish(builder, &model, &fixture->error));
    return model;
}

sn_file cook_to_memory(test_fixture* fixture, const sn_model* model, bool lossless) {
    sn_cook_options options = SN_COOK_OPTIONS_INIT;
    options.lossless = lossless;
    sn_file file;
    assert_ok(fixture, sn_model_cook_to_memory(model, &options, &file, &fixture->error));
    return file;
}

sn_model* load_from_memory(test_fixture* fixture, sn_file file) {
    sn_model* model;
    assert_ok(fixture,
              sn_model_load_memory(fixture->context, file.bytes, file.size, NULL, &model, &fixture->error));
    return model;
}
