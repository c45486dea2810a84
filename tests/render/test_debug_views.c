// The debug views, whose numbers are stored as they are.
#include "render/tile.h"

#include <sinew/crowd.h>
#include <sinew/light.h>

#define assert_numbers(x, y, ...) check_numbers(x, y, (sn_vec3){__VA_ARGS__}, __FILE__, __LINE__)

static void check_numbers(float x, float y, sn_vec3 numbers, const char* file, int line) {
    const uint8_t* pixel = canvas_get_pixel(x, y);
    test_check_vec3((sn_vec3){pixel[0] / 255.0f, pixel[1] / 255.0f, pixel[2] / 255.0f}, numbers, 0.006,
                    "the pixel", file, line);
}

static void show(sn_debug_view view) {
    canvas.view.debug = view;
    canvas_take_picture();
}

static void a_surface_shows_each_of_its_inputs(void** state) {
    (void)state;
    test_tile tile = tile_describe(0.2f, 0.4f, 0.9f);
    tile.material.values.metallic = 0.3f;
    tile.material.values.roughness = 0.7f;
    tile_set_normal(&tile, sn_vec3_make(0.6f, 0, 0.8f));
    tile_place(&tile, 0, 0, 0);
    canvas.view.exposure = 5;
    canvas.view.tonemap = SN_TONEMAP_ACES;
    show(SN_DEBUG_NORMALS);
    assert_numbers(0, 0, 0.8f, 0.5f, 0.9f);
    show(SN_DEBUG_BASE_COLOR);
    assert_shows(0, 0, 0.2f, 0.4f, 0.9f);
    show(SN_DEBUG_METALLIC);
    assert_numbers(0, 0, 0.3f, 0.3f, 0.3f);
    show(SN_DEBUG_ROUGHNESS);
    assert_numbers(0, 0, 0.7f, 0.7f, 0.7f);
    show(SN_DEBUG_UVS);
    assert_numbers(0.5625f, 0.3125f, 0.78125f, 0.34375f, 0);

    tile_place(&tile, 1.5f, 0, -10);
    show(SN_DEBUG_DEPTH);
    assert_numbers(0, 0, 0.8f, 0.8f, 0.8f);
    assert_numbers(1.5f, 0, 1, 1, 1);
}

static void lights_give_cosines_and_shadow_maps(void** state) {
    (void)state;
    test_tile tile = tile_describe(1, 1, 1);
    tile_place(&tile, 0, 0, 0);
    show(SN_DEBUG_SHADOW_MAPS);
    assert_near(canvas_sum(0), 0, 0);

    sn_entity sun;
    assert_succeeds(sn_scene_add(canvas.scene, NULL, &sun, canvas.error));
    tile_turn(sun, sn_vec3_make(0, 1, 0), 60);
    sn_light light = SN_LIGHT_INIT;
    light.type = SN_LIGHT_DIRECTIONAL;
    sn_light_options options = SN_LIGHT_OPTIONS_INIT;
    options.shadow_size = 64;
    assert_succeeds(sn_scene_set_light(canvas.scene, sun, &light, &options, canvas.error));
    show(SN_DEBUG_N_DOT_L);
    assert_numbers(0, 0, 0.5f, 0.5f, 0.5f);
    show(SN_DEBUG_SHADOW_MAPS);
    assert_true(canvas_sum(0) > 10 && canvas_sum(0) < CANVAS_SIDE * CANVAS_SIDE / 2.0);

    // A spot's map is full of the tile, which is a quarter of its range away.
    light.type = SN_LIGHT_SPOT;
    light.range = 2;
    options.shadows = SN_SHADOWS_ON;
    sn_entity_options place = SN_ENTITY_OPTIONS_INIT;
    place.transform.translation.z = 0.5f;
    sn_entity spot;
    sn_scene_remove(canvas.scene, sun);
    tile_place(&tile, 0, 0, -9);
    assert_succeeds(sn_scene_add(canvas.scene, &place, &spot, canvas.error));
    assert_succeeds(sn_scene_set_light(canvas.scene, spot, &light, &options, canvas.error));
    show(SN_DEBUG_SHADOW_MAPS);
    assert_near(canvas_get_pixel(0, 0)[0], 255 * (0.15 + 0.85 * 0.75), 2);
}

static void materials_differ_and_their_copies_do_not(void** state) {
    (void)state;
    test_tile tile = tile_describe(1, 1, 1);
    tile.variant = &tile.material;
    tile_place(&tile, -1, 1, 0);
    tile_place(&tile, 1, 1, 0);
    assert_succeeds(
        sn_scene_set_variant(canvas.scene, tile_place(&tile, 1, -1, 0), (sn_variant_id){0}, canvas.error));
    show(SN_DEBUG_MATERIAL);
    assert_near(canvas_get_pixel(-1, 1)[0], canvas_get_pixel(1, 1)[0], 1);
    assert_true(canvas_get_pixel(1, 1)[0] > canvas_get_pixel(1, -1)[0] + 50);
}

// Its left edge follows node 1, and its right edge node 2.
static sn_entity place_hinge(bool as_crowd) {
    static const uint16_t joints[] = {0, 1, 1, 0};
    static const sn_transform rests[] = {SN_TRANSFORM_IDENTITY, SN_TRANSFORM_IDENTITY};
    test_tile tile = tile_describe(1, 1, 1);
    tile_add_joint(&tile);
    tile.primitive.joints = joints;
    tile.joint_count = 2;
    tile.joints = rests;
    canvas_clear();
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    sn_model* model = tile_build(&tile);
    options.model = model;
    sn_entity entity;
    assert_succeeds(as_crowd ? sn_scene_add_crowd(canvas.scene, &options, 1, &entity, canvas.error)
                             : sn_scene_add(canvas.scene, &options, &entity, canvas.error));
    sn_model_release(model);
    return entity;
}

static void weights_run_from_blue_through_green_to_red(void** state) {
    (void)state;
    place_hinge(false);
    show(SN_DEBUG_WEIGHTS);
    assert_true(canvas_get_pixel(-0.95f, 0)[0] > canvas_get_pixel(0.95f, 0)[0] + 50);
    canvas.view.debug_joint.index = 2;
    show(SN_DEBUG_WEIGHTS);
    assert_shows(-0.95f, 0, 0, 0.125f, 1);
    assert_shows(0.05f, 0, 0.125f, 1, 0);
    assert_shows(0.95f, 0, 1, 0.125f, 0);
    canvas.view.debug_joint.index = 0;
    show(SN_DEBUG_WEIGHTS);
    assert_shows(0.05f, 0, 0, 0, 1);
}

static void wires_follow_every_edge_of_a_member(void** state) {
    (void)state;
    tile_move(place_hinge(true), CANVAS_PIXEL / 2, CANVAS_PIXEL / 2, 0);
    show(SN_DEBUG_WIREFRAME);
    assert_shows(0.55f, 0.55f, 0.9f, 0.9f, 0.9f);
    assert_shows(0.55f, -0.3f, 0.05f, 0.05f, 0.05f);
    assert_shows(-0.3f, 0.55f, 0.05f, 0.05f, 0.05f);
    // The outer edges run through pixels' centres, and cover half of each.
    assert_shows(1.05f, 0, 0.45f, 0.45f, 0.45f);
    assert_shows(-0.95f, 0, 0.45f, 0.45f, 0.45f);
    assert_shows(0, 1.05f, 0.45f, 0.45f, 0.45f);
    assert_shows(0, -0.95f, 0.45f, 0.45f, 0.45f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(a_surface_shows_each_of_its_inputs),
        canvas_test(lights_give_cosines_and_shadow_maps),
        canvas_test(materials_differ_and_their_copies_do_not),
        canvas_test(weights_run_from_blue_through_green_to_red),
        canvas_test(wires_follow_every_edge_of_a_member),
    };
    canvas_limit_compute_run("w*");
    return run_picture_tests(tests);
}
