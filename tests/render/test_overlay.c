// Overlays and lines, which are drawn over the finished picture.
#include "render/tile.h"

#include <math.h>

#define assert_pixel(column, row, ...) check_pixel(column, row, (int[]){__VA_ARGS__}, __FILE__, __LINE__)

static void check_pixel(int column, int row, const int expected[4], const char* file, int line) {
    const uint8_t* pixel = (const uint8_t*)canvas.picture.pixels + 4 * (size_t)(row * CANVAS_SIDE + column);
    for (int i = 0; i < 4; i++) {
        test_check_near(pixel[i], expected[i], 1, "a channel", file, line);
    }
}

static void finish_picture(void) {
    assert_succeeds(sn_renderer_draw(canvas.renderer, canvas.frame, canvas.error));
    canvas_read();
}

// Its two triangles wind opposite ways.
static sn_status add_square(float left, float top, float side, const uint8_t color[4], sn_overlay_part part) {
    static const uint32_t indices[] = {0, 1, 2, 1, 2, 3};
    sn_overlay_vertex vertices[4];
    for (int i = 0; i < 4; i++) {
        sn_vec2 uv = {i & 1 ? 1.0f : 0.0f, i & 2 ? 1.0f : 0.0f};
        vertices[i] = (sn_overlay_vertex){
            {left + side * uv.x, top + side * uv.y}, uv, {color[0], color[1], color[2], color[3]}};
    }
    part.index_count = part.index_count ? part.index_count : 6;
    sn_overlay overlay = {sizeof overlay, vertices, indices, &part, 4, 6, 1};
    return sn_frame_add_overlay(canvas.frame, &overlay, canvas.error);
}

static const uint8_t white[] = {255, 255, 255, 255};

static void triangles_come_out_as_given_in_order_and_clipped(void** state) {
    (void)state;
    sn_effect darken = sn_effect_make(SN_EFFECT_EXPOSURE);
    darken.strength = 0;
    canvas.view.effects = &darken;
    canvas.view.effect_count = 1;
    canvas_extract();
    assert_succeeds(add_square(2, 4, 12, (uint8_t[]){200, 100, 50, 255}, (sn_overlay_part){0}));
    sn_overlay_part clipped = {.clipped = true, .clip_min = {10, -5}, .clip_max = {1e9f, 12}};
    assert_succeeds(add_square(8, 8, 12, (uint8_t[]){0, 0, 250, 51}, clipped));
    finish_picture();
    assert_pixel(2, 4, 200, 100, 50, 255);
    assert_pixel(1, 4, 0, 0, 0, 255);
    assert_pixel(2, 3, 0, 0, 0, 255);
    assert_pixel(10, 11, 160, 80, 90, 255);
    assert_pixel(9, 11, 200, 100, 50, 255);
    assert_pixel(10, 12, 200, 100, 50, 255);
    assert_pixel(19, 8, 0, 0, 50, 255);

    canvas_take_picture();
    assert_pixel(2, 4, 0, 0, 0, 255);
}

static void a_texture_is_upright_and_keeps_alpha_straight(void** state) {
    (void)state;
    uint8_t texels[][4] = {{255, 0, 0, 255}, {0, 255, 0, 0}, {0, 0, 255, 128}, {0, 255, 0, 0}};
    sn_overlay_part part = {0};
    assert_succeeds(sn_renderer_add_overlay_texture(
        canvas.renderer, &(sn_image){SN_PIXEL_RGBA8, 2, 2, texels, 1}, &part.texture, canvas.error));
    canvas.view.background = SN_BACKGROUND_TRANSPARENT;
    canvas_extract();
    assert_succeeds(add_square(0.5f, 0, 32, white, part));
    finish_picture();
    assert_pixel(2, 2, 255, 0, 0, 255);
    assert_pixel(2, 30, 0, 0, 255, 128);
    assert_pixel(16, 2, 255, 0, 0, 128);
    assert_pixel(30, 2, 0, 0, 0, 0);

    sn_renderer_remove_overlay_texture(canvas.renderer, part.texture);
    assert_fails(sn_renderer_draw(canvas.renderer, canvas.frame, canvas.error), SN_ERROR_STALE_HANDLE);
}

static void a_faulty_overlay_adds_nothing(void** state) {
    (void)state;
    assert_fails(add_square(0, 0, 32, white, (sn_overlay_part){0}), SN_ERROR_INVALID_ARGUMENT);
    canvas_extract();
    assert_fails(add_square(0, 0, 32, white, (sn_overlay_part){.index_count = 4}), SN_ERROR_INVALID_ARGUMENT);
    assert_fails(add_square(0, 0, 32, white, (sn_overlay_part){.first_index = UINT32_MAX}),
                 SN_ERROR_INVALID_ARGUMENT);
    sn_overlay beyond = {sizeof beyond, &(sn_overlay_vertex){0}, (uint32_t[]){0, 0, 1}, NULL, 1, 3, 0};
    assert_fails(sn_frame_add_overlay(canvas.frame, &beyond, canvas.error), SN_ERROR_INVALID_ARGUMENT);
    for (long count = 0; count < 3; count++) {
        test_fail_allocation(canvas.fixture, count > 0);
        assert_fails(add_square(0, 0, 32, white, (sn_overlay_part){0}), SN_ERROR_OUT_OF_MEMORY);
    }
    test_fail_allocation(canvas.fixture, -1);
    finish_picture();
    assert_near(canvas_sum(0), 0, 0);
}

static void add_line(sn_vec3 start, sn_vec3 end, bool on_top) {
    sn_line_style style = {sizeof style, {1, 0, 0, 1}, 2, on_top};
    assert_succeeds(sn_frame_add_lines(canvas.frame, (sn_vec3[]){start, end}, 1, &style, canvas.error));
}

static void surfaces_hide_the_lines_behind_them(void** state) {
    (void)state;
    test_tile tile = tile_describe(0, 0, 1);
    tile_turn(tile_place(&tile, 0, 0, 0), sn_vec3_make(1, 0, 0), -30);
    canvas_extract();
    add_line(sn_vec3_make(-1e6f, 0, 0), sn_vec3_make(1e6f, 0, 0), false);
    add_line(sn_vec3_make(-2, 0.525f, -2), sn_vec3_make(2, 0.525f, -2), false);
    add_line(sn_vec3_make(-2, -0.525f, -2), sn_vec3_make(2, -0.525f, -2), true);
    add_line(sn_vec3_make(-2, 0, 50), sn_vec3_make(2, 1, 50), true);
    add_line(sn_vec3_make(NAN, 0, 0), sn_vec3_make(2, 1, 0), true);
    finish_picture();
    for (int row = 0; row < 2; row++) {
        assert_pixel(16, 15 + row, 255, 0, 0, 255);
        assert_pixel(16, 11 + row, 0, 0, 255, 255);
        assert_pixel(4, 11 + row, 255, 0, 0, 255);
        assert_pixel(16, 19 + row, 255, 0, 0, 255);
    }
    assert_pixel(16, 14, 0, 0, 255, 255);
    assert_pixel(16, 17, 0, 0, 255, 255);
    assert_near(canvas_sum(0), 2 * (32 + 16 + 32), 6);
}

static void figures_lie_where_their_points_are(void** state) {
    (void)state;
    static const sn_transform joint = {{1, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    test_tile tile = tile_describe(0, 0, 0);
    tile_add_joint(&tile);
    tile.joints = &joint;
    sn_model* model = tile_build(&tile);
    sn_entity entity = tile_place_model(model, -0.5f, 0, 0);
    sn_line_style style = {sizeof style, {0, 1, 0, 1}, 2, true};
    canvas_extract();
    assert_succeeds(sn_frame_add_skeleton(
        canvas.frame, model, sn_scene_get_node_matrices(canvas.scene, entity), &style, canvas.error));
    sn_model_release(model);
    assert_succeeds(
        sn_frame_add_box(canvas.frame, (sn_box){{-1.5f, -1.5f, 0}, {0, -0.5f, 0}}, &style, canvas.error));
    finish_picture();
    assert_shows(0.5f, 1, 0, 1, 0);
    assert_shows(-0.5f, 0, 0, 0, 0);
    assert_shows(-1.5f, -1, 0, 1, 0);
    assert_shows(-0.75f, -0.5f, 0, 1, 0);
    assert_shows(-0.75f, -1, 0, 0, 0);

    canvas.view.eye = sn_vec3_make(0, CANVAS_DISTANCE, 0);
    canvas_extract();
    assert_succeeds(sn_frame_add_grid(canvas.frame, sn_vec3_make(0, 0, 0), 1, 1, &style, canvas.error));
    finish_picture();
    assert_shows(1, 0.5f, 0, 1, 0);
    assert_shows(-0.5f, 0, 0, 1, 0);
    assert_shows(0.5f, 0.5f, 0, 0, 0);
    assert_shows(1.5f, 0, 0, 0, 0);
}

static void lines_need_ends_and_a_skeleton_takes_any_width_that_they_do(void** state) {
    (void)state;
    canvas_extract();
    assert_fails(sn_frame_add_lines(canvas.frame, NULL, 1, NULL, canvas.error), SN_ERROR_INVALID_ARGUMENT);
    test_tile tile = tile_describe(1, 1, 1);
    sn_model* model = tile_build(&tile);
    sn_line_style style = {sizeof style, {0, 1, 0, 1}, 256, true};
    assert_succeeds(
        sn_frame_add_skeleton(canvas.frame, model, &(sn_mat4)SN_MAT4_IDENTITY, &style, canvas.error));
    sn_model_release(model);
    finish_picture();
    assert_shows(1.5f, 1.5f, 0, 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(triangles_come_out_as_given_in_order_and_clipped),
        canvas_test(a_texture_is_upright_and_keeps_alpha_straight),
        canvas_test(lines_need_ends_and_a_skeleton_takes_any_width_that_they_do),
        canvas_test(a_faulty_overlay_adds_nothing),
        canvas_test(surfaces_hide_the_lines_behind_them),
        canvas_test(figures_lie_where_their_points_are),
    };
    canvas_limit_compute_run("surfaces*");
    return run_picture_tests(tests);
}
