// From light to pixels: backgrounds, alpha, samples and tone mapping.
#include "render/tile.h"

#include <stdlib.h>

static void the_background_comes_out_as_given(void** state) {
    (void)state;
    canvas.view.width = 13;
    canvas.view.height = 7;
    canvas.view.exposure = 3;
    for (int level = 0; level < 86; level++) {
        const uint8_t expected[] = {(uint8_t)level, (uint8_t)(level + 85), (uint8_t)(level + 170), 255};
        canvas.view.background_color =
            sn_vec3_scale(sn_vec3_make(expected[0], expected[1], expected[2]), 1 / 255.0f);
        canvas.view.tonemap = (sn_tonemap)(level % 4);
        canvas_take_picture();
        assert_true(canvas.picture.width == 13 && canvas.picture.height == 7);
        for (size_t i = 0; i < sn_image_get_byte_count(&canvas.picture); i += 4) {
            assert_memory_equal((uint8_t*)canvas.picture.pixels + i, expected, 4);
        }
    }
}

static uint32_t count_partly_covered(void) {
    const uint8_t* bytes = canvas.picture.pixels;
    uint32_t count = 0;
    for (size_t i = 3; i < sn_image_get_byte_count(&canvas.picture); i += 4) {
        count += bytes[i] > 0 && bytes[i] < 255;
    }
    return count;
}

static void show_slanted_tile(float alpha) {
    test_tile tile = tile_describe(decode_srgb(230), decode_srgb(120), decode_srgb(40));
    tile.material.alpha_mode = alpha < 1 ? SN_ALPHA_BLEND : SN_ALPHA_OPAQUE;
    tile.material.values.base_color.w = alpha;
    canvas_clear();
    tile_turn(tile_place(&tile, 0, 0, 0), sn_vec3_make(0, 0, 1), 20);
    canvas.view.background = SN_BACKGROUND_TRANSPARENT;
    canvas.view.background_color = sn_vec3_make(0, 1, 0);
    canvas_take_picture();
}

static void a_transparent_background_leaves_no_fringe(void** state) {
    (void)state;
    const float alphas[] = {1, 0.4f};
    for (int i = 0; i < 2; i++) {
        show_slanted_tile(alphas[i]);
        assert_near(canvas_get_pixel(0, 0)[3], 255 * alphas[i], 0.6);
        assert_int_equal(canvas_get_pixel(-1.9f, 1.9f)[3], 0);
        assert_near(canvas_sum(3) * CANVAS_PIXEL * CANVAS_PIXEL, 4 * alphas[i], 0.03);
        assert_true(count_partly_covered() > 40);
        for (size_t at = 0; at < sn_image_get_byte_count(&canvas.picture); at += 4) {
            const uint8_t* pixel = (uint8_t*)canvas.picture.pixels + at;
            assert_true(pixel[3] == 0 || abs(pixel[0] - 230) + abs(pixel[1] - 120) + abs(pixel[2] - 40) <= 3);
        }
    }
}

static void an_edge_is_the_mean_of_developed_samples(void** state) {
    (void)state;
    test_tile tile = tile_describe(1, 1, 1);
    sn_entity entity = tile_place(&tile, 0, 0, 0);
    canvas.view.exposure = 50;
    for (int quarters = 0; quarters <= 4; quarters++) {
        float covered = (float)quarters / 4;
        tile_move(entity, covered * CANVAS_PIXEL, 0, 0);
        canvas_take_picture();
        assert_shows(1 + CANVAS_PIXEL / 2, 0, covered, covered, covered);
    }
}

static sn_vec3 develop(sn_tonemap tonemap, sn_vec3 light) {
    test_tile lamp = tile_describe(0, 0, 0);
    canvas.view.tonemap = tonemap;
    canvas.view.exposure = 16;
    lamp.material.values.emissive = sn_vec3_scale(light, 1 / canvas.view.exposure);
    // Fully occluded, it reflects nothing.
    lamp.images[SN_MAP_OCCLUSION] = (sn_image){SN_PIXEL_RGBA8, 1, 1, (uint8_t[4]){0}, 1};
    tile_show(&lamp);
    const uint8_t* pixel = canvas_get_pixel(0, 0);
    return sn_vec3_make(decode_srgb(pixel[0]), decode_srgb(pixel[1]), decode_srgb(pixel[2]));
}

// Worked out from the published formulas. AgX is built to show middle grey at half the display's range.
static void tone_mappings_give_their_known_values(void** state) {
    (void)state;
    static const struct {
        sn_tonemap tonemap;
        sn_vec3 light, shown;
    } cases[] = {
        {SN_TONEMAP_NONE, {0.002f, 0.5f, 7}, {0.002f, 0.5f, 1}},
        {SN_TONEMAP_NEUTRAL, {0.04f, 0.04f, 0.04f}, {0.01f, 0.01f, 0.01f}},
        {SN_TONEMAP_NEUTRAL, {0.5f, 0.3f, 0.2f}, {0.46f, 0.26f, 0.16f}},
        {SN_TONEMAP_NEUTRAL, {2, 2, 2}, {0.96f, 0.96f, 0.96f}},
        {SN_TONEMAP_NEUTRAL, {4, 1, 0.5f}, {0.9833f, 0.4683f, 0.3825f}},
        {SN_TONEMAP_ACES, {0.18f, 0.18f, 0.18f}, {0.2131f, 0.2131f, 0.2131f}},
        {SN_TONEMAP_ACES, {1, 1, 1}, {0.7634f, 0.7634f, 0.7634f}},
        {SN_TONEMAP_ACES, {0.5f, 0.2f, 0.1f}, {0.5740f, 0.2551f, 0.1188f}},
        {SN_TONEMAP_AGX, {0.18f, 0.18f, 0.18f}, {0.2176f, 0.2176f, 0.2176f}},
        {SN_TONEMAP_AGX, {16, 16, 16}, {1, 1, 1}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        develop(cases[i].tonemap, cases[i].light);
        assert_shows_near(0, 0, cases[i].shown.x, cases[i].shown.y, cases[i].shown.z, 1);
    }
    sn_vec3 bright_red = develop(SN_TONEMAP_AGX, sn_vec3_make(16, 0, 0));
    assert_true(bright_red.x > 0.95f && bright_red.y > 0.3f && bright_red.y < 0.6f);
    assert_near(bright_red.z, bright_red.y, 0.01);
}

static void tone_mappings_keep_greys_grey_and_in_order(void** state) {
    (void)state;
    for (sn_tonemap tonemap = SN_TONEMAP_NEUTRAL; tonemap < SN_TONEMAP_NONE; tonemap++) {
        sn_vec3 darker = develop(tonemap, sn_vec3_make(0, 0, 0));
        assert_shows_near(0, 0, 0, 0, 0, 0);
        for (int stop = 0; stop < 9; stop++) {
            float light = (float)(1 << stop) / 64;
            sn_vec3 shown = develop(tonemap, sn_vec3_make(light, light, light));
            assert_true(shown.x > darker.x);
            assert_shows_near(0, 0, shown.x, shown.x, shown.x, 1);
            darker = shown;
        }
    }
}

static void one_sample_gives_hard_edges(void** state) {
    (void)state;
    sn_renderer_options options = canvas_get_options();
    options.sample_count = 1;
    canvas_open(&options);
    canvas_set_light(CANVAS_WHITE);
    show_slanted_tile(1);
    assert_int_equal(count_partly_covered(), 0);
    assert_near(canvas_sum(3) * CANVAS_PIXEL * CANVAS_PIXEL, 4, 0.1);
    assert_shows(0, 0, decode_srgb(230), decode_srgb(120), decode_srgb(40));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(the_background_comes_out_as_given),
        canvas_test(a_transparent_background_leaves_no_fringe),
        canvas_test(an_edge_is_the_mean_of_developed_samples),
        canvas_test(tone_mappings_give_their_known_values),
        canvas_test(tone_mappings_keep_greys_grey_and_in_order),
        canvas_test(one_sample_gives_hard_edges),
    };
    return run_picture_tests(tests);
}
