// In a window: materials without textures.
#include "render/scenario.h"

static void untextured_materials_take_the_textured_path(void** state) {
    (void)state;
    scenario_open(0);
    test_tile plain = tile_describe(0.8f, 0.4f, 0.1f);
    plain.primitive.uvs[0] = NULL;
    tile_place(&plain, -1, 1, 0);
    plain.primitive.material.index = SN_NONE;
    tile_place(&plain, 1, 1, 0);
    for (int i = 0; i < 8; i++) {
        scenario_draw();
    }
    canvas_read();
    assert_shows(-1, 1, 0.8f, 0.4f, 0.1f);
    assert_shows(1, 1, 1, 1, 1);
    assert_shows(0, -1, 0, 0, 0);
    sn_renderer_stats untextured = canvas_get_stats();
    assert_int_equal(untextured.texture_count, 0);

    test_tile textured = tile_describe(1, 1, 1);
    textured.images[SN_MAP_BASE_COLOR] = tile_get_quarters();
    tile_place(&textured, 0, -1, 0);
    scenario_draw();
    canvas_read();
    tile_check_quarters(0, -1);
    assert_shows(-1, 1, 0.8f, 0.4f, 0.1f);
    assert_int_equal(canvas_get_stats().pipeline_count, untextured.pipeline_count);
    scenario_close();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(untextured_materials_take_the_textured_path),
    };
    return run_picture_tests(tests);
}
