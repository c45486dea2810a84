// Blended surfaces: sorted, and order-independent.
#include "render/tile.h"

#include <sinew/crowd.h>

static test_tile describe_film(float red, float green, float blue, float alpha, sn_blending blending) {
    test_tile tile = tile_describe(red, green, blue);
    tile.material.shading = SN_SHADING_UNLIT;
    tile.material.alpha_mode = SN_ALPHA_BLEND;
    tile.material.blending = blending;
    tile.material.values.base_color.w = alpha;
    return tile;
}

// A red film and a skinned blue one cross in the middle. The red is in front on the left.
static void show_cross(bool red_first, sn_blending blending, float scale) {
    canvas_clear();
    canvas.view.eye.z = 4 * scale;
    canvas.view.fov_y = SN_PI / 4;
    for (int i = 0; i < 2; i++) {
        bool is_red = (i == 0) == red_first;
        test_tile tile = describe_film(is_red, 0, !is_red, 0.5f, blending);
        if (!is_red) {
            tile_add_joint(&tile);
        }
        sn_entity entity = tile_place(&tile, 0, 0, 0);
        tile_scale(entity, scale, scale, scale);
        tile_turn(entity, sn_vec3_make(0, 1, 0), is_red ? 45 : -45);
    }
    canvas_take_picture();
}

static void crossing_films_look_the_same_in_either_order(void** state) {
    (void)state;
    show_cross(true, SN_BLENDING_ORDER_INDEPENDENT, 1);
    const uint8_t *left = canvas_get_pixel(-0.55f, 0), *right = canvas_get_pixel(0.55f, 0);
    assert_near(decode_srgb(left[0]) + decode_srgb(left[2]), 0.75, 0.01);
    assert_true(left[0] > left[2] + 20);
    assert_near(right[2], left[0], 1);
    canvas_keep();
    show_cross(false, SN_BLENDING_ORDER_INDEPENDENT, 1);
    assert_int_equal(canvas_count_changes(1), 0);
    show_cross(false, SN_BLENDING_ORDER_INDEPENDENT, 1e-5f);
    assert_int_equal(canvas_count_changes(1), 0);

    canvas.view.transparency = SN_TRANSPARENCY_ORDER_INDEPENDENT;
    show_cross(false, SN_BLENDING_SORTED, 1);
    assert_int_equal(canvas_count_changes(1), 0);

    // No order of whole films is right on both sides.
    canvas.view.transparency = SN_TRANSPARENCY_SORTED;
    show_cross(true, SN_BLENDING_ORDER_INDEPENDENT, 1);
    assert_shows(-0.55f, 0, 0.25f, 0, 0.5f);
    assert_shows(0.55f, 0, 0.25f, 0, 0.5f);
}

static void an_instance_chooses_how_its_material_blends(void** state) {
    (void)state;
    show_cross(true, SN_BLENDING_ORDER_INDEPENDENT, 1);
    canvas_keep();
    show_cross(true, SN_BLENDING_SORTED, 1);
    const sn_blending any_order = SN_BLENDING_ORDER_INDEPENDENT, unknown = (sn_blending)2;
    sn_entity red = sn_scene_get_first_child(canvas.scene, (sn_entity){0});
    sn_entity films[] = {red, sn_scene_get_next_sibling(canvas.scene, red)};
    for (int restores = 0; restores < 2; restores++) {
        for (int i = 0; i < 2; i++) {
            assert_succeeds(sn_scene_override_blending(canvas.scene, films[i], (sn_material_id){0},
                                                       restores ? NULL : &any_order, canvas.error));
        }
        canvas_take_picture();
        assert_int_equal(canvas_count_changes(1) > 0, restores);
    }
    assert_fails(sn_scene_override_blending(canvas.scene, red, (sn_material_id){0}, &unknown, canvas.error),
                 SN_ERROR_INVALID_ARGUMENT);
}

static void one_film_is_exact_and_what_is_opaque_hides_it(void** state) {
    (void)state;
    test_tile film = describe_film(0.8f, 0.4f, 0, 0.25f, SN_BLENDING_ORDER_INDEPENDENT);
    test_tile wall = tile_describe(0, 0, 1);
    tile_place(&film, 0, 0, 0);
    tile_place(&wall, -1.5f, 0, 0.1f);
    tile_place(&wall, 1.5f, 0, -0.1f);
    canvas.view.background = SN_BACKGROUND_TRANSPARENT;
    canvas_take_picture();
    assert_shows(-0.75f, 0, 0, 0, 1);
    assert_shows(0.75f, 0, 0.2f, 0.1f, 0.75f);
    assert_shows(0, 0, 0.8f, 0.4f, 0);
    assert_near(canvas_get_pixel(0, 0)[3], 64, 1);

    canvas.view.debug = SN_DEBUG_OIT_COLOR;
    canvas_take_picture();
    assert_shows(0.75f, 0, 0.8f, 0.4f, 0);
    canvas.view.debug = SN_DEBUG_OIT_COVERAGE;
    canvas_take_picture();
    assert_near(canvas_get_pixel(0.75f, 0)[1], 64, 1);
    assert_shows(-0.75f, 0, 0, 0, 0);
}

static void a_film_shows_through_glass(void** state) {
    (void)state;
    test_tile film = describe_film(0.8f, 0, 0, 0.5f, SN_BLENDING_ORDER_INDEPENDENT);
    test_tile glass = tile_describe(1, 1, 1);
    glass.material.values.metallic = 0;
    glass.material.values.transmission = glass.material.values.ior = 1;
    tile_place(&film, 0, 0, 0);
    tile_place(&glass, 1, 0, 1);
    canvas_take_picture();
    assert_shows(-0.5f, 0, 0.4f, 0, 0);
    assert_shows(0.5f, 0, 0.4f, 0, 0);
}

// Members stand one behind another, out of order, and each shows a little of the last. With `as_crowd` false
// they are entities, which the processor sorts.
static void show_queue(sn_blending blending, bool as_crowd) {
    enum {
        COUNT = 21
    };
    canvas_clear();
    test_tile tile = describe_film(1, 1, 1, 0.6f, blending);
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    sn_model* model = tile_build(&tile);
    options.model = model;
    sn_entity crowd = {0};
    if (as_crowd) {
        assert_succeeds(sn_scene_add_crowd(canvas.scene, &options, COUNT, &crowd, canvas.error));
    }
    for (uint32_t i = 0; i < COUNT; i++) {
        float rank = (float)(i * 8 % COUNT);
        sn_member member = SN_MEMBER_INIT;
        member.transform.translation = sn_vec3_make(rank / 8 - 1.25f, 0, rank / 100);
        member.tint = (sn_vec4){i % 3 == 0, i % 3 == 1, i % 3 == 2, 1};
        if (as_crowd) {
            assert_succeeds(sn_scene_set_members(canvas.scene, crowd, i, 1, &member, canvas.error));
        } else {
            sn_material_values values = tile.material.values;
            values.base_color = (sn_vec4){member.tint.x, member.tint.y, member.tint.z, 0.6f};
            tile_override_values(tile_place_model(model, member.transform.translation.x, 0, rank / 100),
                                 &values);
        }
    }
    sn_model_release(model);
    canvas_take_picture();
}

static void a_crowd_blends_as_its_members_would(void** state) {
    (void)state;
    for (sn_blending blending = 0; blending <= SN_BLENDING_ORDER_INDEPENDENT; blending++) {
        show_queue(blending, false);
        canvas_keep();
        show_queue(blending, true);
        assert_true(canvas_sum(0) > 100);
        assert_int_equal(canvas_count_changes(2), 0);
        sn_frame_stats drawn;
        assert_succeeds(sn_renderer_count_drawn(canvas.renderer, &drawn, canvas.error));
        assert_int_equal(drawn.entities, 21);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(crossing_films_look_the_same_in_either_order),
        canvas_test(an_instance_chooses_how_its_material_blends),
        canvas_test(one_film_is_exact_and_what_is_opaque_hides_it),
        canvas_test(a_film_shows_through_glass),
        canvas_test(a_crowd_blends_as_its_members_would),
    };
    canvas_limit_compute_run("one_film*");
    return run_picture_tests(tests);
}
