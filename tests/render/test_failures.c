// Wrong calls, limits and a lack of memory: each is an error that leaves the renderer usable.
#include "render/tile.h"

#include <unistd.h>

static void wrong_options_are_refused(void** state) {
    (void)state;
    sn_renderer_options wrong[] = {canvas_get_options(), canvas_get_options(), canvas_get_options()};
    wrong[0].size = 0;
    wrong[1].sample_count = 0;
    wrong[2].backend = (sn_backend)99;
    for (int i = 0; i < 3; i++) {
        sn_renderer* renderer = canvas.renderer;
        assert_fails(sn_renderer_create(canvas.context, &wrong[i], &renderer, canvas.error),
                     SN_ERROR_INVALID_ARGUMENT);
        assert_null(renderer);
    }
}

static void a_sample_count_falls_back_with_a_warning(void** state) {
    (void)state;
    sn_renderer_options options = canvas_get_options();
    options.sample_count = 16;
    canvas.fixture->last_logged = SN_OK;
    canvas_open(&options);
    assert_int_equal(canvas_get_stats().sample_count, 4);
    assert_int_equal(canvas.fixture->last_logged, SN_WARNING_DEVICE_FALLBACK);
}

static void calls_out_of_order_are_refused(void** state) {
    (void)state;
    assert_fails(sn_renderer_draw(canvas.renderer, canvas.frame, canvas.error), SN_ERROR_INVALID_ARGUMENT);
    assert_fails(sn_renderer_read(canvas.renderer, &canvas.picture, canvas.error), SN_ERROR_INVALID_ARGUMENT);
    assert_null(canvas.picture.pixels);
    canvas_take_picture();
}

static void too_large_a_picture_leaves_the_last_one(void** state) {
    (void)state;
    canvas_draw();
    canvas.view.width = 1u << 20;
    canvas_extract();
    assert_fails(sn_renderer_draw(canvas.renderer, canvas.frame, canvas.error), SN_ERROR_LIMIT);
    canvas_read();
    assert_int_equal(canvas.picture.width, CANVAS_SIDE);
}

static void too_large_an_image_is_scaled_or_refused(void** state) {
    (void)state;
    static sn_vec4 texels[20000];
    test_tile tile = tile_describe(1, 1, 1);
    tile.images[SN_MAP_BASE_COLOR] = (sn_image){SN_PIXEL_RGBA8, 20000, 3, texels, 1};
    tile_show(&tile);
    assert_int_equal(canvas.fixture->last_logged, SN_WARNING_IMAGE_SCALED);
    sn_image panorama = {SN_PIXEL_RGBA32F, 20000, 1, texels, 1};
    assert_fails(sn_renderer_set_environment(canvas.renderer, &panorama, canvas.error), SN_ERROR_LIMIT);
}

static void the_null_backend_leaves_the_disk_alone(void** state) {
    (void)state;
    test_path folder = test_get_path(canvas.fixture, "cache");
    sn_renderer_options options = canvas_get_options();
    options.cache_folder = folder.text;
    canvas_open(&options);
    canvas_draw();
    assert_int_not_equal(access(folder.text, F_OK), 0);
}

enum {
    STEP_CREATE,
    STEP_DRAW,
    STEP_SET_ENVIRONMENT,
    STEP_DRAW_AGAIN,
    STEP_READ,
    STEP_COUNT
};

static sn_status take_step(int step, sn_renderer** renderer) {
    sn_renderer_options options = canvas_get_options();
    switch (step) {
    case STEP_CREATE:
        return sn_renderer_create(canvas.context, &options, renderer, canvas.error);
    case STEP_SET_ENVIRONMENT:
        return sn_renderer_set_environment(*renderer, canvas_get_panorama(CANVAS_WHITE), canvas.error);
    case STEP_READ:
        return sn_renderer_read(*renderer, &canvas.picture, canvas.error);
    default:
        return sn_renderer_draw(*renderer, canvas.frame, canvas.error);
    }
}

// Returns how many steps failed. Each is tried again, and must then succeed.
static int live_one_life(uint32_t tile_count) {
    sn_renderer* renderer = NULL;
    int failure_count = 0;
    for (int step = 0; step < STEP_COUNT; step++) {
        sn_status status = take_step(step, &renderer);
        if (status != SN_OK) {
            failure_count++;
            assert_fails(status, SN_ERROR_OUT_OF_MEMORY);
            uint32_t held = renderer ? sn_renderer_get_stats(renderer)->primitive_count : 0;
            assert_true(held == 0 || held == tile_count);
            assert_succeeds(take_step(step, &renderer));
        }
    }
    const sn_renderer_stats* stats = sn_renderer_get_stats(renderer);
    assert_int_equal(stats->primitive_count, tile_count);
    assert_int_equal(stats->texture_count, 2 * tile_count);
    assert_int_equal(stats->draw_count, tile_count);
    sn_image_free(canvas.context, &canvas.picture);
    sn_renderer_destroy(renderer);
    return failure_count;
}

static void any_allocation_may_fail(void** state) {
    (void)state;
    const uint32_t tile_count = 20; // enough for the renderer's tables to grow
    test_tile tile = tile_describe(1, 1, 1);
    tile.images[SN_MAP_BASE_COLOR] = tile.images[SN_MAP_NORMAL] = tile_get_quarters();
    for (uint32_t i = 0; i < tile_count; i++) {
        tile.material.alpha_mode = (sn_alpha_mode)(i % 3);
        tile.material.blending = (sn_blending)(i % 2);
        tile_place(&tile, 0, 0, 0);
    }
    canvas.view.effects = (sn_effect[]){sn_effect_make(SN_EFFECT_BLOOM), sn_effect_make(SN_EFFECT_FXAA)};
    canvas.view.effect_count = 2;
    canvas_extract();
    assert_succeeds(sn_frame_add_box(canvas.frame, (sn_box){{0, 0, 0}, {1, 1, 1}}, NULL, canvas.error));
    size_t live_bytes = sn_context_get_live_bytes(canvas.context);
    long before = canvas.fixture->allocation_count;
    assert_int_equal(live_one_life(tile_count), 0);
    long allocation_count = canvas.fixture->allocation_count - before;

    int failure_count = 0;
    for (long i = 0; i < allocation_count; i++) {
        test_fail_allocation(canvas.fixture, i);
        failure_count += live_one_life(tile_count);
        assert_int_equal(sn_context_get_live_bytes(canvas.context), live_bytes);
    }
    assert_true(failure_count > allocation_count / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(wrong_options_are_refused),
        canvas_test(a_sample_count_falls_back_with_a_warning),
        canvas_test(calls_out_of_order_are_refused),
        canvas_test(too_large_a_picture_leaves_the_last_one),
        canvas_test(too_large_an_image_is_scaled_or_refused),
        canvas_test(the_null_backend_leaves_the_disk_alone),
        canvas_test(any_allocation_may_fail),
    };
    return run_null_tests(tests);
}
