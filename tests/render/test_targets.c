// Views that draw into render targets, materials that sample them, and the order that follows.
#include "render/tile.h"

#include "base/memory.h"

#include <sinew/light.h>
#include <sinew/overlay.h>
#include <sinew/target.h>

#include <string.h>

enum {
    SIDE = 8, // of every target; it sees from -1 to 1
    FRAME_COUNT = 3,
};

static const sn_render_texture none;

static sn_render_target make_target(const char* name) {
    sn_render_target_options options = SN_RENDER_TARGET_OPTIONS_INIT;
    options.name = name;
    options.width = options.height = SIDE;
    options.color_count = 2;
    options.texels[1] = SN_TEXELS_DATA;
    options.has_depth = true;
    sn_render_target target;
    assert_succeeds(sn_renderer_add_target(canvas.renderer, &options, &target, canvas.error));
    return target;
}

static sn_entity place(const test_tile* tile, uint32_t mask) {
    sn_entity entity = tile_place(tile, 0, 0, 0);
    assert_succeeds(sn_scene_set_mask(canvas.scene, entity, mask, canvas.error));
    return entity;
}

static void show_on(sn_entity screen, sn_render_texture texture) {
    assert_succeeds(sn_scene_override_map(canvas.scene, screen, (sn_material_id){0}, SN_MAP_BASE_COLOR,
                                          texture, canvas.error));
}

static sn_entity place_screen(float brightness, uint32_t mask, sn_render_texture texture) {
    test_tile tile = tile_describe(brightness, brightness, brightness);
    sn_entity screen = place(&tile, mask);
    show_on(screen, texture);
    return screen;
}

static sn_view describe_view(uint32_t mask, sn_render_texture output) {
    sn_view view = canvas.view;
    view.mask = mask;
    view.output = output;
    if (output.target.generation != 0) {
        view.width = view.height = SIDE;
        view.projection = SN_ORTHOGRAPHIC;
        view.half_height = 1;
    }
    return view;
}

static sn_status draw_views(uint32_t count, const sn_view* views) {
    sn_frame* frames[FRAME_COUNT] = {0};
    for (uint32_t i = 0; i < count; i++) {
        assert_succeeds(sn_frame_create(canvas.context, &frames[i], canvas.error));
        assert_succeeds(sn_scene_extract(canvas.scene, &views[i], frames[i], canvas.error));
    }
    sn_status status =
        sn_renderer_draw_all(canvas.renderer, count, (const sn_frame* const*)frames, canvas.error);
    for (uint32_t i = 0; i < count; i++) {
        sn_frame_destroy(frames[i]);
    }
    return status;
}

static sn_vec4 read_texel(sn_render_texture texture, int column, int row) {
    sn_image image;
    assert_succeeds(sn_renderer_read_texture(canvas.renderer, texture, &image, canvas.error));
    sn_vec4 texel = ((const sn_vec4*)image.pixels)[row * SIDE + column];
    sn_image_free(canvas.context, &image);
    return texel;
}

static void views_are_drawn_before_those_that_sample_them(void** state) {
    (void)state;
    sn_render_texture first = {make_target(NULL), 0}, second = {make_target(NULL), 0};
    test_tile tile = tile_describe(1, 1, 1);
    tile.images[SN_MAP_BASE_COLOR] = tile_get_quarters();
    sn_entity source = place(&tile, 1);
    place_screen(1, 2, first);
    sn_entity last = place_screen(1, 4, second);
    sn_view views[] = {describe_view(4, none), describe_view(2, second), describe_view(1, first)};
    assert_succeeds(draw_views(3, views));
    canvas_read();
    tile_check_quarters(0, 0);

    sn_renderer_stats before = canvas_get_stats();
    tile_turn(source, sn_vec3_make(0, 0, 1), 180);
    sn_renderer_trim(canvas.renderer);
    assert_succeeds(draw_views(3, views));
    canvas_read();
    assert_shows(0.5f, -0.5f, 1, 0, 0);
    assert_no_new_content(before);

    // A target keeps its picture, and drawing into one leaves the renderer's own alone.
    assert_succeeds(draw_views(1, &views[0]));
    assert_succeeds(draw_views(1, &views[2]));
    canvas_read();
    assert_shows(0.5f, -0.5f, 1, 0, 0);
    show_on(last, none);
    assert_succeeds(draw_views(1, views));
    canvas_read();
    assert_shows(0.5f, -0.5f, 1, 1, 1);
}

static void a_target_holds_colour_data_and_depth(void** state) {
    (void)state;
    sn_render_target target = make_target(NULL);
    sn_render_texture color = {target, 0}, data = {target, 1}, depth = {target, SN_TARGET_DEPTH};
    assert_near(read_texel(color, 6, 2).w, 0, 0);
    test_tile tile = tile_describe(0.25f, 0, 1);
    tile_move(place(&tile, 1), 1, 0, 8);
    place_screen(1.0f / 64, 2, depth);
    sn_view views[] = {describe_view(2, none), describe_view(1, color), describe_view(1, data)};
    views[2].debug = SN_DEBUG_NORMALS;
    assert_succeeds(draw_views(3, views));

    assert_near(read_texel(color, 6, 2).x, 0.25, 0.01);
    assert_near(read_texel(data, 6, 2).x, 0.5, 0.01);
    assert_near(read_texel(data, 6, 2).z, 1, 0.01);
    assert_near(read_texel(depth, 6, 2).y, CANVAS_DISTANCE - 8, 1e-3);
    assert_near(read_texel(depth, 1, 2).w, 0, 0);
    canvas_read();
    assert_shows(0.5f, 0, 0.5f, 0.5f, 0.5f);
    assert_shows(-0.5f, 0, 0, 0, 0);
}

// The overlay covers the top left corner, and the line runs along the last row.
static void a_target_gets_its_view_s_effects_lines_and_overlay(void** state) {
    (void)state;
    sn_render_texture color = {make_target(NULL), 0};
    test_tile tile = tile_describe(0.5f, 0, 0);
    place(&tile, 1);
    sn_effect dimming = sn_effect_make(SN_EFFECT_EXPOSURE);
    dimming.strength = 0.5f;
    sn_view view = describe_view(1, color);
    view.effects = &dimming;
    view.effect_count = 1;
    assert_succeeds(sn_scene_extract(canvas.scene, &view, canvas.frame, canvas.error));

    sn_line_style blue = SN_LINE_STYLE_INIT;
    blue.color = (sn_vec4){0, 0, 1, 1};
    blue.width = 2;
    assert_succeeds(sn_frame_add_lines(canvas.frame, (sn_vec3[]){{-1, -0.875f, 1}, {1, -0.875f, 1}}, 1, &blue,
                                       canvas.error));
    sn_overlay overlay = SN_OVERLAY_INIT;
    overlay.vertices = (sn_overlay_vertex[]){{{0, 0}, {0, 0}, {0, 255, 0, 255}},
                                             {{4, 0}, {0, 0}, {0, 255, 0, 255}},
                                             {{0, 4}, {0, 0}, {0, 255, 0, 255}}};
    overlay.indices = (uint32_t[]){0, 1, 2};
    overlay.parts = &(sn_overlay_part){.index_count = 3};
    overlay.vertex_count = overlay.index_count = 3;
    overlay.part_count = 1;
    assert_succeeds(sn_frame_add_overlay(canvas.frame, &overlay, canvas.error));
    assert_succeeds(sn_renderer_draw(canvas.renderer, canvas.frame, canvas.error));

    assert_near(read_texel(color, 4, 4).x, 0.25, 0.01);
    assert_near(read_texel(color, 0, 0).y, 1, 0.01);
    assert_near(read_texel(color, 4, SIDE - 1).z, 1, 0.01);
    canvas_take_picture();
    assert_shows(0, 0, 0.5f, 0, 0);
    assert_shows(-1.9f, 1.9f, 0, 0, 0);
}

static void a_cycle_is_reported_by_name(void** state) {
    (void)state;
    sn_render_texture door = {make_target("door"), 0}, yard = {make_target("yard"), 0};
    place_screen(1, 1, door);
    sn_entity screen = place_screen(1, 2, yard);
    tile_move(screen, 100, 0, 0);
    sn_view views[] = {describe_view(1, none), describe_view(1, yard), describe_view(2, door)};
    assert_fails(draw_views(3, views), SN_ERROR_CYCLE);
    assert_non_null(strstr(
        canvas.error->message,
        "frame 2 samples target 'yard', drawn by frame 1, which samples target 'door', drawn by frame 2"));
    assert_near(read_texel(yard, 4, 4).w, 0, 0);

    show_on(screen, (sn_render_texture){door.target, SN_TARGET_DEPTH});
    assert_fails(draw_views(1, &views[2]), SN_ERROR_CYCLE);
    show_on(screen, (sn_render_texture){door.target, 1});
    assert_succeeds(draw_views(3, views));
}

static void wrong_targets_are_refused(void** state) {
    (void)state;
    sn_render_target target = make_target(NULL), refused;
    sn_render_target_options options = SN_RENDER_TARGET_OPTIONS_INIT;
    options.color_count = SN_MAX_TARGET_COLORS + 1;
    assert_fails(sn_renderer_add_target(canvas.renderer, &options, &refused, canvas.error),
                 SN_ERROR_INVALID_ARGUMENT);
    options.width = 1u << 20;
    assert_fails(sn_renderer_add_target(canvas.renderer, &options, &refused, canvas.error), SN_ERROR_LIMIT);

    sn_view good = describe_view(1, (sn_render_texture){target, 0}), bad[] = {good, good, good};
    bad[0].width++;
    bad[1].output.index = 2;
    bad[2].output.index = SN_TARGET_DEPTH;
    for (size_t i = 0; i < SN_COUNT_OF(bad); i++) {
        assert_fails(draw_views(1, &bad[i]), SN_ERROR_INVALID_ARGUMENT);
    }
    assert_fails(draw_views(2, (sn_view[]){good, good}), SN_ERROR_INVALID_ARGUMENT);

    // The new one takes the old one's slot.
    sn_renderer_remove_target(canvas.renderer, target);
    make_target(NULL);
    assert_fails(draw_views(1, &good), SN_ERROR_STALE_HANDLE);
    place_screen(1, 1, good.output);
    assert_fails(draw_views(1, &canvas.view), SN_ERROR_STALE_HANDLE);
}

static void making_one_survives_each_failed_allocation(void** state) {
    (void)state;
    sn_renderer_options options = canvas_get_options();
    options.backend = SN_BACKEND_NULL;
    canvas_open(&options);
    sn_render_target target;
    sn_status status = SN_ERROR_OUT_OF_MEMORY;
    for (long count = 0; status == SN_ERROR_OUT_OF_MEMORY; count++) {
        test_fail_allocation(canvas.fixture, count);
        status = sn_renderer_add_target(canvas.renderer, NULL, &target, canvas.error);
    }
    assert_succeeds(status);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(views_are_drawn_before_those_that_sample_them),
        canvas_test(a_target_holds_colour_data_and_depth),
        canvas_test(a_target_gets_its_view_s_effects_lines_and_overlay),
        canvas_test(a_cycle_is_reported_by_name),
        canvas_test(wrong_targets_are_refused),
        canvas_test(making_one_survives_each_failed_allocation),
    };
    return run_picture_tests(tests);
}
