// Renders one ball twelve times before a wall of checks, each time with other material values.
#include "check.h"

#include <math.h>

enum {
    RINGS = 32,
    SEGMENTS = 64,
    COLUMNS = 6,
    BALL_COUNT = 2 * COLUMNS,
};

static sn_model* finish_model(sn_builder* builder, sn_primitive* primitive, const sn_material* material) {
    primitive->material = sn_builder_add_material(builder, material);
    sn_primitive_id id = sn_builder_add_primitive(builder, primitive);
    sn_mesh mesh = SN_MESH_INIT;
    mesh.primitive_count = 1;
    mesh.primitives = &id;
    sn_node node = SN_NODE_INIT;
    node.mesh = sn_builder_add_mesh(builder, &mesh);
    sn_builder_add_node(builder, &node);
    sn_model* model;
    check(sn_builder_finish(builder, &model, &error));
    return model;
}

static sn_model* make_ball(sn_context* context) {
    static sn_vec3 points[RINGS + 1][SEGMENTS + 1];
    static sn_vec4 tangents[RINGS + 1][SEGMENTS + 1];
    static uint32_t indices[RINGS * SEGMENTS * 6];
    uint32_t index_count = 0;
    for (uint32_t ring = 0; ring <= RINGS; ring++) {
        for (uint32_t segment = 0; segment <= SEGMENTS; segment++) {
            float tilt = SN_PI * (float)ring / RINGS, turn = 2 * SN_PI * (float)segment / SEGMENTS;
            points[ring][segment] = (sn_vec3){sinf(tilt) * sinf(turn), cosf(tilt), sinf(tilt) * cosf(turn)};
            tangents[ring][segment] = (sn_vec4){cosf(turn), 0, -sinf(turn), 1};
            uint32_t here = ring * (SEGMENTS + 1) + segment, below = here + SEGMENTS + 1;
            uint32_t corners[] = {here, below, below + 1, here, below + 1, here + 1};
            for (int i = 0; i < 6 && ring < RINGS && segment < SEGMENTS; i++) {
                indices[index_count++] = corners[i];
            }
        }
    }
    sn_primitive primitive = SN_PRIMITIVE_INIT;
    primitive.vertex_count = (RINGS + 1) * (SEGMENTS + 1);
    primitive.positions = primitive.normals = points[0];
    primitive.tangents = tangents[0];
    primitive.index_count = index_count;
    primitive.indices = indices;

    sn_builder* builder;
    check(sn_builder_create(context, &builder, &error));
    return finish_model(builder, &primitive, &(sn_material)SN_MATERIAL_INIT);
}

static sn_model* make_wall(sn_context* context) {
    sn_builder* builder;
    check(sn_builder_create(context, &builder, &error));
    uint8_t checks[][4] = {{70, 72, 78, 255}, {140, 142, 148, 255}, {140, 142, 148, 255}, {70, 72, 78, 255}};
    sn_model_image image = SN_MODEL_IMAGE_INIT;
    image.image = (sn_image){SN_PIXEL_RGBA8, 2, 2, checks, 1};
    sn_texture texture = SN_TEXTURE_INIT;
    texture.image = sn_builder_add_image(builder, &image);
    texture.sampler.mag_filter = SN_FILTER_NEAREST;
    sn_material material = SN_MATERIAL_INIT;
    material.shading = SN_SHADING_UNLIT;
    material.maps[SN_MAP_BASE_COLOR].texture = sn_builder_add_texture(builder, &texture);

    sn_primitive primitive = SN_PRIMITIVE_INIT;
    primitive.vertex_count = 3;
    primitive.positions = (sn_vec3[]){{-10, -10, -2}, {30, -10, -2}, {-10, 30, -2}};
    primitive.uvs[0] = (sn_vec2[]){{0, 0}, {40, 0}, {0, 40}};
    return finish_model(builder, &primitive, &material);
}

static void describe_balls(sn_material_values balls[BALL_COUNT]) {
    for (int i = 0; i < BALL_COUNT; i++) {
        balls[i] = (sn_material_values)SN_MATERIAL_VALUES_INIT;
        balls[i].base_color = i < 5 ? (sn_vec4){0.35f, 0.02f, 0.03f, 1} : balls[i].base_color;
        balls[i].metallic = i == 5 || i == 6;
        balls[i].roughness = i < 5 ? 0.5f : i < 8 ? 0.2f : 0;
        balls[i].transmission = i >= 8;
        balls[i].thickness = i >= 10;
    }
    balls[2].ior = 2.4f;
    balls[2].specular_color = (sn_vec3){1, 0.8f, 0.2f};
    balls[3].clearcoat = 1;
    balls[4].sheen_color = (sn_vec3){1, 0.7f, 0.7f};
    balls[4].sheen_roughness = 0.5f;
    balls[4].specular = 0;
    balls[5].anisotropy = 0.8f;
    balls[6].base_color = (sn_vec4){0.2f, 0.2f, 0.2f, 1};
    balls[6].iridescence = 1;
    balls[6].iridescence_ior = 1.6f;
    balls[7].diffuse_transmission = 0.7f;
    balls[7].diffuse_transmission_color = (sn_vec3){1, 0.5f, 0.1f};
    balls[9].roughness = 0.4f;
    balls[10].attenuation_color = (sn_vec3){0.2f, 0.8f, 0.5f};
    balls[10].attenuation_distance = 1;
    balls[11].dispersion = 8;
}

int main(int argc, char** argv) {
    check_usage(argc == 2, "materials OUT.png");
    sn_context* context;
    sn_scene* scene;
    sn_frame* frame;
    sn_renderer* renderer;
    check(sn_context_create(NULL, &context, &error));
    check(sn_scene_create(context, &scene, &error));
    check(sn_frame_create(context, &frame, &error));
    check(sn_renderer_create(context, NULL, &renderer, &error));

    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = make_wall(context);
    check(sn_scene_add(scene, &options, NULL, &error));
    sn_model_release(options.model);

    const sn_material_id material = {0};
    const sn_shading_model cheap = SN_SHADING_BLINN_PHONG;
    sn_material_values balls[BALL_COUNT];
    describe_balls(balls);
    options.model = make_ball(context);
    for (int i = 0; i < BALL_COUNT; i++) {
        sn_entity ball;
        options.transform.translation =
            (sn_vec3){2.3f * ((float)(i % COLUMNS) - 2.5f), i < COLUMNS ? 1.15f : -1.15f, 0};
        check(sn_scene_add(scene, &options, &ball, &error));
        check(sn_scene_override_values(scene, ball, material, &balls[i], &error));
        check(sn_scene_override_shading(scene, ball, material, i == 1 ? &cheap : NULL, &error));
    }
    sn_model_release(options.model);

    sn_view view = SN_VIEW_INIT;
    view.width = 840;
    view.height = 288;
    view.projection = SN_ORTHOGRAPHIC;
    view.half_height = 2.4f;
    check(sn_scene_extract(scene, &view, frame, &error));
    check(sn_renderer_draw(renderer, frame, &error));
    check(sn_renderer_save_png(renderer, argv[1], &error));

    sn_renderer_destroy(renderer);
    sn_frame_destroy(frame);
    sn_scene_destroy(scene);
    sn_context_destroy(context);
}
