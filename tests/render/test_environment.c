// The environment: its directions, its range, and its cache.
#include "base/file.h"
#include "base/memory.h"
#include "render/tile.h"

#include <glob.h>
#include <math.h>

static void the_sky_shows_the_panorama_in_each_direction(void** state) {
    (void)state;
    static const sn_vec3 directions[] = {{1, 0, 0},  {-1, 0, 0},           {0, 1, 0}, {0, -1, 0}, {0, 0, 1},
                                         {0, 0, -1}, {0.36f, -0.48f, 0.8f}};
    canvas_set_light(CANVAS_COMPASS);
    canvas.view.background = SN_BACKGROUND_SKY;
    canvas.view.width = canvas.view.height = 5;
    canvas.view.eye = sn_vec3_make(0, 0, 0);
    for (size_t i = 0; i < SN_COUNT_OF(directions); i++) {
        sn_vec3 to = canvas.view.target = directions[i];
        canvas_take_picture();
        assert_shows_near(0, 0, (1 + to.x) / 2, (1 + to.y) / 2, (1 + to.z) / 2, 3);
    }

    // The centre of the top right pixel lies along (0.8, 0.8, -1).
    canvas.view.target = sn_vec3_make(0, 0, -1);
    canvas.view.fov_y = SN_PI / 2;
    canvas.view.exposure = 0.5f;
    canvas_take_picture();
    const float length = sqrtf(2.28f);
    assert_shows(1.9f, 1.9f, (1 + 0.8f / length) / 4, (1 + 0.8f / length) / 4, (1 - 1 / length) / 4);
}

static void the_sky_and_its_light_turn_and_dim_together(void** state) {
    (void)state;
    canvas_set_light(CANVAS_COMPASS);
    canvas.view.background = SN_BACKGROUND_SKY;
    canvas.view.environment_intensity = 0.5f;
    // A quarter turn brings what was at +X to -Z, behind the mirror, and what was at -X to +Z.
    canvas.view.environment_rotation = SN_PI / 2;
    test_tile tile = tile_describe(1, 1, 1);
    tile_scale(tile_place(&tile, 0, 0, 0), 0.2f, 0.2f, 1);
    canvas_take_picture();
    assert_shows(0.4f, 0, 0.5f, 0.25f, 0.25f);
    assert_shows_near(0, 0, 0, 0.25f, 0.25f, 3);

    // The roughest lobe is a cosine's, whose mean direction is two thirds long.
    canvas.view.sky_blur = 1;
    canvas_take_picture();
    assert_shows_near(0.4f, 0, (1 + 2.0f / 3) / 4, 0.25f, 0.25f, 3);
    assert_shows_near(0, 0, 0, 0.25f, 0.25f, 3);
}

static void a_refused_panorama_leaves_the_old_light(void** state) {
    (void)state;
    sn_image plain = tile_get_quarters();
    assert_fails(sn_renderer_set_environment(canvas.renderer, &plain, canvas.error), SN_ERROR_BAD_IMAGE);
    test_tile tile = tile_describe(0.2f, 0.4f, 0.6f);
    tile_show(&tile);
    assert_shows(0, 0, 0.2f, 0.4f, 0.6f);
}

static void light_beyond_a_half_float_keeps_its_strength(void** state) {
    (void)state;
    // Faulty texels are black; here they fill a channel.
    sn_vec4 texels[] = {{1e6f, 2e5f, NAN, 1}, {1e6f, 2e5f, -1, 1}};
    sn_renderer_options options = canvas_get_options();
    canvas_open(&options);
    assert_succeeds(sn_renderer_set_environment(
        canvas.renderer, &(sn_image){SN_PIXEL_RGBA32F, 2, 1, texels, 1}, canvas.error));
    canvas.view.background = SN_BACKGROUND_SKY;
    canvas.view.exposure = 0.8e-6f;
    test_tile tile = tile_describe(0.5f, 0.25f, 0.5f);
    tile_show(&tile);
    assert_shows(1.5f, 1.5f, 0.8f, 0.16f, 0);
    assert_shows(0, 0, 0.4f, 0.04f, 0);
}

static float take_step(double seconds) {
    float progress;
    assert_succeeds(sn_renderer_step_environment(canvas.renderer, seconds, &progress, canvas.error));
    return progress;
}

static void the_last_environment_begun_shines_only_after_its_steps(void** state) {
    (void)state;
    canvas_set_light(CANVAS_COMPASS);
    canvas.view.background = SN_BACKGROUND_SKY;
    assert_succeeds(sn_renderer_begin_environment(canvas.renderer, NULL, canvas.error));
    assert_succeeds(
        sn_renderer_begin_environment(canvas.renderer, canvas_get_panorama(CANVAS_WHITE), canvas.error));
    sn_image plain = tile_get_quarters();
    assert_fails(sn_renderer_begin_environment(canvas.renderer, &plain, canvas.error), SN_ERROR_BAD_IMAGE);
    float progress;
    assert_fails(sn_renderer_step_environment(canvas.renderer, NAN, &progress, canvas.error),
                 SN_ERROR_INVALID_ARGUMENT);
    canvas_take_picture();
    assert_shows_near(0, 0, 0.5f, 0.5f, 0, 3);

    assert_true(take_step(INFINITY) == 1 && take_step(0) == 1);
    canvas_take_picture();
    assert_shows(0, 0, 1, 1, 1);
}

static void open_with_own_cache(void) {
    sn_renderer_options options = canvas_get_options();
    options.cache_folder = canvas.fixture->folder;
    canvas_open(&options);
}

// A new renderer draws the studio, and metals and plastics in it. Returns the pipelines that this took.
static uint32_t show_studio(void) {
    open_with_own_cache();
    canvas_take_picture();
    return canvas_get_stats().pipeline_count;
}

static void damage_cached_environment(void) {
    glob_t found;
    assert_int_equal(glob(test_get_path(canvas.fixture, "environment-*").text, 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    sn_file file;
    assert_succeeds(sn_file_read(canvas.context, found.gl_pathv[0], &file, canvas.error));
    for (size_t i = 1; i < file.size / 2; i += 2) {
        file.bytes[i] ^= 4;
    }
    assert_succeeds(sn_file_write(found.gl_pathv[0], file.bytes, file.size, canvas.error));
    sn_free(canvas.context, file.bytes);
    globfree(&found);
}

static void neither_the_cache_nor_filtering_in_steps_changes_the_picture(void** state) {
    (void)state;
    static const sn_vec3 bulge[] = {
        {-0.6f, -0.6f, 0.53f}, {0.6f, -0.6f, 0.53f}, {0.6f, 0.6f, 0.53f}, {-0.6f, 0.6f, 0.53f}};
    test_tile tile = tile_describe(0.9f, 0.8f, 0.7f);
    tile.primitive.normals = bulge;
    tile.material.values.metallic = 0.6f;
    for (int i = 0; i < 5; i++) {
        tile.material.values.roughness = (float)i / 4;
        tile_scale(tile_place(&tile, 0.8f * (float)i - 1.6f, 0, 0), 0.4f, 1, 1);
    }
    canvas.view.background = SN_BACKGROUND_SKY;
    uint32_t uncached = show_studio();
    assert_in_range(canvas_get_pixel(0, 0)[0], 80, 250);
    assert_in_range(canvas_get_pixel(0, 1.5f)[0], 80, 250);
    canvas_keep();

    assert_true(show_studio() < uncached);
    assert_int_equal(canvas_count_changes(0), 0);

    damage_cached_environment();
    open_with_own_cache();
    assert_succeeds(sn_renderer_begin_environment(canvas.renderer, NULL, canvas.error));
    float progress = 0;
    while (progress < 1) {
        float before = progress;
        progress = take_step(0);
        assert_true(progress > before && progress < before + 0.1f);
    }
    canvas_take_picture();
    assert_int_equal(canvas_get_stats().pipeline_count, uncached);
    assert_int_equal(canvas_count_changes(0), 0);
    assert_true(show_studio() < uncached);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(the_sky_shows_the_panorama_in_each_direction),
        canvas_test(the_sky_and_its_light_turn_and_dim_together),
        canvas_test(a_refused_panorama_leaves_the_old_light),
        canvas_test(light_beyond_a_half_float_keeps_its_strength),
        canvas_test(the_last_environment_begun_shines_only_after_its_steps),
        canvas_test(neither_the_cache_nor_filtering_in_steps_changes_the_picture),
    };
    return run_picture_tests(tests);
}
