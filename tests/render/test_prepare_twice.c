// In a window: swapping content under a frame in flight, and a swap that does not fit.
#include "render/scenario.h"

enum {
    MEMORY_LIMIT = 16 << 20,
    HUGE_SIDE = 2048, // the whole limit, before its mipmaps
};

static sn_model* build_tile_at(float x, sn_image image) {
    const sn_vec3 positions[] = {{x - 1, -1, 0}, {x + 1, -1, 0}, {x + 1, 1, 0}, {x - 1, 1, 0}};
    test_tile tile = tile_describe(1, 1, 1);
    tile.primitive.positions = positions;
    tile.images[SN_MAP_BASE_COLOR] = image;
    return tile_build(&tile);
}

static sn_entity swap_in_flight(const sn_model* second) {
    sn_model* first = build_tile_at(-1, (sn_image){SN_PIXEL_RGBA8, 1, 1, (uint8_t[]){255, 255, 0, 255}, 1});
    sn_entity entity = tile_place_model(first, 0, 0, 0);
    sn_model_release(first);
    scenario_draw();
    scenario_draw();

    // Trimming destroys the mesh and the texture that those frames are drawn with.
    tile_override_mesh(entity, second);
    canvas_extract();
    assert_succeeds(sn_renderer_prepare(canvas.renderer, canvas.frame, canvas.error));
    sn_renderer_trim(canvas.renderer);
    sn_renderer_stats prepared = canvas_get_stats();
    assert_true(prepared.primitive_count == 1 && prepared.texture_count == 1);
    canvas_read();
    assert_shows(-1, 0, 1, 1, 0);
    assert_shows(1, 0, 0, 0, 0);

    scenario_draw();
    canvas_read();
    assert_shows(-1, 0, 0, 0, 0);
    tile_check_quarters(1, 0);
    assert_no_new_content(prepared);
    return entity;
}

static void fail_to_swap(sn_entity entity) {
    static uint8_t texels[HUGE_SIDE][HUGE_SIDE][4];
    sn_model* huge = build_tile_at(0, (sn_image){SN_PIXEL_RGBA8, HUGE_SIDE, HUGE_SIDE, texels, 1});
    scenario_draw();
    tile_override_mesh(entity, huge);
    sn_model_release(huge);
    canvas_extract();
    assert_fails(sn_renderer_prepare(canvas.renderer, canvas.frame, canvas.error), SN_ERROR_DEVICE_MEMORY);
    assert_fails(sn_renderer_draw(canvas.renderer, canvas.frame, canvas.error), SN_ERROR_DEVICE_MEMORY);
    sn_renderer_trim(canvas.renderer);
}

static void a_swap_is_whole_or_leaves_the_old(void** state) {
    (void)state;
    scenario_open(MEMORY_LIMIT);
    sn_model* second = build_tile_at(1, tile_get_quarters());
    sn_entity entity = swap_in_flight(second);
    canvas_keep();

    fail_to_swap(entity);
    sn_renderer_stats failed = canvas_get_stats();
    assert_true(failed.primitive_count == 1 && failed.texture_count == 1);
    tile_override_mesh(entity, second);
    scenario_draw();
    canvas_read();
    assert_int_equal(canvas_count_changes(0), 0);
    assert_no_new_content(failed);
    sn_model_release(second);
    scenario_close();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(a_swap_is_whole_or_leaves_the_old),
    };
    return run_picture_tests(tests);
}
