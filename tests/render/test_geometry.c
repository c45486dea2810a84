// Where things land, which side of them shows, and what hides what.
#include "render/tile.h"

#include <math.h>

static const sn_vec3 up = {0, 1, 0};

static void a_tile_covers_exactly_its_pixels(void** state) {
    (void)state;
    test_tile tile = tile_describe(1, 1, 1);
    tile_place(&tile, 0.5f, 0.75f, 0);
    canvas_take_picture();
    const float inside = 1 - CANVAS_PIXEL / 2;
    assert_shows(0.5f - inside, 0.75f - inside, 1, 1, 1);
    assert_shows(0.5f + inside, 0.75f + inside, 1, 1, 1);
    assert_near(canvas_sum(0), 16 * 16, 1);

    // The angle is the vertical one, so a wider picture shows more at the same size.
    canvas.view.width *= 3;
    canvas_take_picture();
    assert_near(canvas_sum(0), 16 * 16, 1);
}

static void the_nearer_wins_in_either_order(void** state) {
    (void)state;
    test_tile red = tile_describe(1, 0, 0), green = tile_describe(0, 1, 0);
    sn_entity first = tile_place(&red, -0.5f, 0, 0.001f);
    tile_place(&green, 0.5f, 0, 0);
    canvas_take_picture();
    assert_shows(0, 0, 1, 0, 0);
    assert_shows(1, 0, 0, 1, 0);

    tile_move(first, -0.5f, 0, -0.001f);
    canvas_take_picture();
    assert_shows(0, 0, 0, 1, 0);

    tile_move(first, 0, 0, 0);
    tile_turn(first, up, 20);
    canvas_take_picture();
    assert_shows(-0.25f, 0, 1, 0, 0);
    assert_shows(0.25f, 0, 0, 1, 0);
}

// A mirror that faces the eye shows the light from +Z, whichever of its sides that is.
static void check_sides(const test_tile* tile) {
    canvas_clear();
    sn_entity entity = tile_place(tile, 0, 0, 0);
    for (int signs = 0; signs < 8; signs++) {
        bool faces_away = signs & 4;
        tile_scale(entity, signs & 1 ? -1 : 1, signs & 2 ? -1 : 1, faces_away ? -1 : 1);
        canvas_take_picture();
        float seen = !faces_away || tile->material.double_sided ? 1 : 0;
        assert_shows_near(0, 0, seen / 2, seen / 2, seen * 0.84f, 4);
    }
}

static void backs_are_culled_or_lit_under_any_mirroring(void** state) {
    (void)state;
    canvas_set_light(CANVAS_COMPASS);
    for (int variant = 0; variant < 8; variant++) {
        // Plastic, because a mirror reflects alike about a normal and its opposite.
        test_tile tile = tile_describe(1, 1, 1);
        tile.material.values.metallic = 0;
        tile.material.double_sided = variant & 1;
        if (variant & 2) {
            tile_add_joint(&tile);
        }
        if (variant & 4) {
            tile.primitive.normals = NULL;
        }
        check_sides(&tile);
    }
}

static void a_mirrored_joint_keeps_the_front(void** state) {
    (void)state;
    test_tile tile = tile_describe(1, 1, 1);
    tile_add_joint(&tile);
    tile.joints = &(sn_transform){{0, 0, 0}, SN_QUAT_IDENTITY, {-1, 1, 1}};
    tile.images[SN_MAP_BASE_COLOR] = tile_get_quarters();
    sn_entity entity = tile_show(&tile);
    assert_shows(0.5f, 0.5f, 1, 0, 0);
    tile_scale(entity, -1, 1, 1);
    canvas_take_picture();
    tile_check_quarters(0, 0);
}

static void points_and_lines_without_normals_are_unlit(void** state) {
    (void)state;
    const float middle = 1 + CANVAS_PIXEL / 2;
    const sn_vec3 positions[] = {
        {-middle, -middle, 0}, {middle, -middle, 0}, {middle, middle, 0}, {-middle, middle, 0}};
    canvas_set_light(CANVAS_COMPASS);
    test_tile tile = tile_describe(1, 0.5f, 0.25f);
    tile.primitive.positions = positions;
    tile.primitive.normals = NULL;
    tile.primitive.indices = NULL;
    tile.primitive.index_count = 0;
    tile.primitive.topology = SN_POINTS;
    tile_show(&tile);
    assert_shows(middle, -middle, 1, 0.5f, 0.25f);
    assert_near(canvas_sum(0), 4, 0.1);

    tile.primitive.topology = SN_LINES;
    tile_show(&tile);
    assert_shows(0, middle, 1, 0.5f, 0.25f);
    assert_shows(middle, 0, 0, 0, 0);
    assert_near(canvas_sum(0), 2 * 17, 2);

    tile.primitive.topology = SN_LINE_LOOP;
    tile_show(&tile);
    assert_shows(middle, 0, 1, 0.5f, 0.25f);
    assert_near(canvas_sum(0), 4 * 17, 4);
}

// Three tiles, smooth, flat and skinned, that cut through each other. One is mirrored.
static void show_crossing(float scale, sn_vec3 center) {
    canvas_clear();
    for (int i = 0; i < 3; i++) {
        test_tile tile = tile_describe(1, 1 - 0.4f * (float)i, 1);
        tile.material.values.metallic = 0.5f;
        if (i == 1) {
            tile.primitive.normals = NULL;
        } else if (i == 2) {
            tile_add_joint(&tile);
        }
        sn_entity entity = tile_place(&tile, center.x, center.y, center.z);
        tile_scale(entity, i == 0 ? -scale : scale, scale, scale);
        tile_turn(entity, sn_vec3_make(cosf(2 * (float)i), sinf(2 * (float)i), 1), 40);
    }
    canvas.view.target = center;
    canvas.view.eye = sn_vec3_add(center, sn_vec3_make(0, 0, CANVAS_DISTANCE * scale));
    canvas_take_picture();
}

static void the_picture_is_the_same_at_any_scale_and_place(void** state) {
    (void)state;
    const sn_vec3 origin = {0, 0, 0};
    canvas_set_light(CANVAS_COMPASS);
    show_crossing(1, origin);
    assert_true(canvas_sum(0) > 100);
    canvas_keep();
    const float scales[] = {1e-3f, 1e3f, 1e-6f, 1e6f, 1e-12f, 1e12f, 1e-20f, 1e20f};
    for (size_t i = 0; i < sizeof scales / sizeof *scales; i++) {
        show_crossing(scales[i], origin);
        assert_in_range(canvas_count_changes(2), 0, 2); // a sample may fall on an edge
    }
    // Here a float's step is four pixels.
    show_crossing(1, sn_vec3_make(5e6f, -6e6f, 7e6f));
    assert_in_range(canvas_count_changes(2), 0, 2);
}

static void the_near_and_the_far_show_together(void** state) {
    (void)state;
    test_tile red = tile_describe(1, 0, 0), green = tile_describe(0, 1, 0);
    canvas.view.eye = sn_vec3_make(0, 0, 0);
    canvas.view.target = sn_vec3_make(0, 0, -1);
    tile_scale(tile_place(&red, 0, 0, -0.4f), 0.005f, 0.005f, 0.005f);
    tile_scale(tile_place(&green, 0, 0, -4e4f), 1500, 1500, 1500);
    canvas_take_picture();
    assert_shows(0, 0, 1, 0, 0);
    assert_shows(1, 1, 0, 1, 0);
}

static void unbatched_draws_give_the_same_picture(void** state) {
    (void)state;
    test_tile tile = tile_describe(1, 1, 1);
    tile.images[SN_MAP_BASE_COLOR] = tile_get_quarters();
    tile_add_joint(&tile);
    sn_model* model = tile_build(&tile);
    tile_place_model(model, -1, 1, 0);
    tile_place_model(model, 1, -1, 0);
    sn_model_release(model);
    canvas_take_picture();
    tile_check_quarters(-1, 1);
    tile_check_quarters(1, -1);
    assert_int_equal(canvas_get_stats().draw_count, 1);
    canvas_keep();

    sn_renderer_options options = canvas_get_options();
    options.unbatched = true;
    options.raster = SN_RASTER_AUTO;
    canvas_open(&options);
    canvas_set_light(CANVAS_WHITE);
    canvas_take_picture();
    assert_int_equal(canvas_get_stats().draw_count, 2);
    assert_int_equal(canvas_count_changes(1), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(a_tile_covers_exactly_its_pixels),
        canvas_test(the_nearer_wins_in_either_order),
        canvas_test(backs_are_culled_or_lit_under_any_mirroring),
        canvas_test(a_mirrored_joint_keeps_the_front),
        canvas_test(points_and_lines_without_normals_are_unlit),
        canvas_test(the_picture_is_the_same_at_any_scale_and_place),
        canvas_test(the_near_and_the_far_show_together),
        canvas_test(unbatched_draws_give_the_same_picture),
    };
    return run_picture_tests(tests);
}
