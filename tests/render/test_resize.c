// In a window: a size that keeps changing, to nothing and back.
#include "render/scenario.h"

static void a_resize_replaces_only_the_swapchain(void** state) {
    (void)state;
    scenario_open(0);
    test_tile tile = tile_describe(1, 1, 1);
    tile.images[SN_MAP_BASE_COLOR] = tile_get_quarters();
    tile_place(&tile, 0, 0, 0);
    scenario_draw();
    sn_renderer_stats first = canvas_get_stats();
    assert_int_equal(first.swapchain_count, 1);

    for (uint32_t change = 1; change <= 30; change++) {
        if (change % 4 == 0) {
            scenario_resize(0, 0);
            scenario_draw();
            scenario_draw();
            assert_int_equal(canvas_get_stats().swapchain_count, change);
        }
        uint32_t height = 40 + change * 37 % 101;
        uint32_t width = height + change;
        scenario_resize(width, height);
        for (uint32_t i = 0; i <= change % 3; i++) {
            scenario_draw();
        }
        assert_int_equal(canvas_get_stats().swapchain_count, 1 + change);
        if (change % 5 == 0) {
            canvas_read();
            assert_true(canvas.picture.width == width && canvas.picture.height == height);
            tile_check_quarters(0, 0);
        }
    }
    assert_no_new_content(first);
    scenario_close();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(a_resize_replaces_only_the_swapchain),
    };
    return run_picture_tests(tests);
}
