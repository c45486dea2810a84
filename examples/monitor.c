// Stands a model in the sun beside a screen, which shows it from behind through a second camera.
#include "check.h"

enum {
    MODEL_MASK = 1,
    SCREEN_MASK = 2,
};

// An unlit square from -1 to 1 that faces +Z.
static sn_model* build_screen(sn_context* context) {
    sn_builder* builder;
    check(sn_builder_create(context, &builder, &error));
    sn_material material = SN_MATERIAL_INIT;
    material.shading = SN_SHADING_UNLIT;
    sn_primitive square = SN_PRIMITIVE_INIT;
    square.material = sn_builder_add_material(builder, &material);
    square.vertex_count = 4;
    square.positions = (const sn_vec3[]){{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
    square.uvs[0] = (const sn_vec2[]){{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    square.index_count = 6;
    square.indices = (const uint32_t[]){0, 1, 2, 0, 2, 3};
    sn_primitive_id primitive = sn_builder_add_primitive(builder, &square);
    sn_mesh mesh = SN_MESH_INIT;
    mesh.primitive_count = 1;
    mesh.primitives = &primitive;
    sn_node node = SN_NODE_INIT;
    node.mesh = sn_builder_add_mesh(builder, &mesh);
    sn_builder_add_node(builder, &node);
    sn_model* screen;
    check(sn_builder_finish(builder, &screen, &error));
    return screen;
}

static sn_entity add_screen(sn_context* context, sn_scene* scene, sn_box beside, sn_render_texture shown) {
    float half = sn_box_get_diagonal(beside) / 3;
    sn_model* model = build_screen(context);
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = model;
    options.mask = SCREEN_MASK;
    options.transform.translation = (sn_vec3){beside.max.x + half, beside.min.y + half, beside.min.z};
    options.transform.scale = (sn_vec3){half, half, half};
    sn_entity screen;
    check(sn_scene_add(scene, &options, &screen, &error));
    check(sn_scene_override_map(scene, screen, (sn_material_id){0}, SN_MAP_BASE_COLOR, shown, &error));
    sn_model_release(model);
    return screen;
}

static void add_sun_and_ground(sn_scene* scene, float height) {
    sn_entity sun;
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.transform.rotation = sn_quat_look_along((sn_vec3){-1, -2, -1});
    check(sn_scene_add(scene, &options, &sun, &error));
    sn_light light = SN_LIGHT_INIT;
    light.type = SN_LIGHT_DIRECTIONAL;
    light.intensity = 2.5f;
    check(sn_scene_set_light(scene, sun, &light, NULL, &error));
    sn_ground ground = SN_GROUND_INIT;
    ground.height = height;
    check(sn_scene_set_ground(scene, &ground, &error));
}

int main(int argc, char** argv) {
    check_usage(argc == 3, "monitor MODEL OUT.png");
    sn_context* context;
    sn_model* model;
    sn_scene* scene;
    sn_frame* frames[2];
    sn_renderer* renderer;
    check(sn_context_create(NULL, &context, &error));
    check(sn_model_load(context, argv[1], NULL, &model, &error));
    check(sn_scene_create(context, &scene, &error));
    check(sn_frame_create(context, &frames[0], &error));
    check(sn_frame_create(context, &frames[1], &error));
    check(sn_renderer_create(context, NULL, &renderer, &error));

    sn_entity entity;
    sn_measure measure;
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = model;
    options.mask = MODEL_MASK;
    check(sn_scene_add(scene, &options, &entity, &error));
    check(sn_scene_measure(scene, entity, &measure, &error));
    add_sun_and_ground(scene, measure.bounds.min.y);

    // Its mask keeps the screen out of the picture that the screen shows.
    sn_view behind = SN_VIEW_INIT;
    sn_render_target_options target = SN_RENDER_TARGET_OPTIONS_INIT;
    behind.width = behind.height = target.width = target.height = 256;
    check(sn_renderer_add_target(renderer, &target, &behind.output.target, &error));
    behind.mask = MODEL_MASK;
    behind.background_color = (sn_vec3){0.35f, 0.5f, 0.65f};
    sn_view_fit(&behind, measure.bounds);
    behind.eye.z = 2 * behind.target.z - behind.eye.z;
    sn_entity screen = add_screen(context, scene, measure.bounds, behind.output);
    sn_scene_update(scene, 0);

    sn_view view = SN_VIEW_INIT;
    view.width = 480;
    view.height = 320;
    view.background_color = (sn_vec3){0.85f, 0.85f, 0.85f};
    sn_view_fit(&view, sn_box_union(measure.bounds, sn_scene_get_bounds(scene, screen)));
    check(sn_scene_extract(scene, &view, frames[0], &error));
    check(sn_scene_extract(scene, &behind, frames[1], &error));
    check(sn_renderer_draw_all(renderer, 2, (const sn_frame*[]){frames[0], frames[1]}, &error));
    check(sn_renderer_save_png(renderer, argv[2], &error));

    sn_renderer_destroy(renderer);
    sn_frame_destroy(frames[0]);
    sn_frame_destroy(frames[1]);
    sn_scene_destroy(scene);
    sn_model_release(model);
    sn_context_destroy(context);
}
