// Pictures that are read while others are drawn, and surveys.
#include "render/tile.h"

#include "base/memory.h"

#include <sinew/pick.h>
#include <sinew/readback.h>

static void each_readback_keeps_its_own_frame(void** state) {
    (void)state;
    sn_readback* readbacks[3];
    sn_image picture;
    for (uint32_t i = 0; i < SN_COUNT_OF(readbacks); i++) {
        assert_succeeds(sn_readback_create(canvas.renderer, &readbacks[i], canvas.error));
        assert_fails(sn_readback_finish(readbacks[i], &picture, canvas.error), SN_ERROR_INVALID_ARGUMENT);
    }
    // The second round is larger, so its copies need more room.
    for (uint32_t side = 5; side <= 40; side += 35) {
        for (uint32_t i = 0; i < SN_COUNT_OF(readbacks); i++) {
            canvas.view.width = side + i;
            canvas.view.background_color = (sn_vec3){i == 0, i == 1, i == 2};
            canvas_draw();
            assert_succeeds(sn_readback_start(readbacks[i], canvas.error));
        }
        for (uint32_t i = 0; i < SN_COUNT_OF(readbacks); i++) {
            assert_succeeds(sn_readback_finish(readbacks[i], &picture, canvas.error));
            assert_int_equal(picture.width, side + i);
            for (uint32_t pixel = 0; pixel < picture.width * picture.height; pixel++) {
                assert_int_equal(((const uint32_t*)picture.pixels)[pixel], 0xff000000 | 0xffu << 8 * i);
            }
            sn_image_free(canvas.context, &picture);
        }
    }
    assert_succeeds(sn_readback_start(readbacks[0], canvas.error));
    for (uint32_t i = 0; i < SN_COUNT_OF(readbacks); i++) {
        sn_readback_destroy(readbacks[i]);
    }
}

static size_t find_pixel(float x, float y) {
    return (size_t)((2 - y) / CANVAS_PIXEL) * CANVAS_SIDE + (size_t)((x + 2) / CANVAS_PIXEL);
}

static sn_scene_part check_point(const sn_survey* survey, float x, float y, sn_entity entity, float z) {
    sn_scene_part part;
    assert_true(sn_scene_find_part(canvas.scene, survey->tags[find_pixel(x, y)], &part));
    assert_memory_equal(&part.entity, &entity, sizeof entity);
    assert_near(survey->points[find_pixel(x, y)].depth, CANVAS_DISTANCE - z, 1e-3);
    return part;
}

static sn_entity place_veil(float alpha, float x, float y) {
    test_tile veil = tile_describe(1, 1, 1);
    veil.material.alpha_mode = SN_ALPHA_BLEND;
    veil.material.values.base_color.w = alpha;
    return tile_place(&veil, x, y, 2);
}

static void a_survey_tells_what_each_pixel_shows(void** state) {
    (void)state;
    const sn_mat4 copies[] = {{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1}},
                              {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 1, 1}}};
    test_tile tile = tile_describe(1, 0, 0);
    tile.copy_count = 2;
    tile.copies = copies;
    tile_set_normal(&tile, (sn_vec3){0.6f, 0, 0.8f});
    sn_entity pair = tile_place(&tile, 0, 1, 0), thick = place_veil(0.9f, 1, -1);
    place_veil(0.1f, -1, 0);
    sn_readback* readbacks[2];
    assert_succeeds(sn_readback_create(canvas.renderer, &readbacks[0], canvas.error));
    assert_succeeds(sn_readback_create(canvas.renderer, &readbacks[1], canvas.error));

    for (sn_projection projection = SN_PERSPECTIVE; projection <= SN_ORTHOGRAPHIC; projection++) {
        canvas.view.projection = projection;
        canvas.view.half_height = 2;
        canvas_take_picture();
        canvas_keep();
        assert_succeeds(sn_readback_start_survey(readbacks[0], canvas.frame, canvas.error));
        canvas_read();
        assert_int_equal(canvas_count_changes(0), 0);

        // A later frame and its survey, which see nothing, leave the first alone.
        canvas.view.mask = 0;
        canvas_draw();
        canvas.view.mask = SN_MASK_ALL;
        assert_succeeds(sn_readback_start_survey(readbacks[1], canvas.frame, canvas.error));

        sn_survey survey;
        assert_succeeds(sn_readback_finish_survey(readbacks[0], &survey, canvas.error));
        assert_int_equal(check_point(&survey, -1, 0.5f, pair, 0).copy, 0);
        assert_int_equal(check_point(&survey, 1, 1, pair, 1).copy, 1);
        assert_int_equal(check_point(&survey, 1, -1, thick, 2).copy, SN_NONE);
        assert_vec3_near(survey.points[find_pixel(1, 1)].normal, 0.6f, 0, 0.8f, 1e-3);
        assert_true(survey.tags[find_pixel(-1, -0.5f)] == 0 &&
                    survey.points[find_pixel(-1, -0.5f)].depth == 0);
        sn_survey_free(canvas.context, &survey);

        assert_succeeds(sn_readback_finish_survey(readbacks[1], &survey, canvas.error));
        assert_int_equal(survey.tags[find_pixel(1, 1)], 0);
        sn_survey_free(canvas.context, &survey);
        assert_int_equal(sn_readback_finish_survey(readbacks[1], &survey, NULL), SN_ERROR_INVALID_ARGUMENT);

        canvas_take_picture();
        assert_int_equal(canvas_count_changes(0), 0);
    }
    sn_readback_destroy(readbacks[0]);
    sn_readback_destroy(readbacks[1]);
    sn_scene_part part;
    assert_false(sn_scene_find_part(canvas.scene, 0, &part));
    assert_false(sn_scene_find_part(canvas.scene, UINT64_MAX, &part));
}

static void a_survey_survives_each_failed_allocation(void** state) {
    (void)state;
    sn_renderer_options options = canvas_get_options();
    options.backend = SN_BACKEND_NULL;
    canvas_open(&options);
    place_veil(1, 0, 0);
    canvas_draw();
    sn_readback* readback;
    assert_succeeds(sn_readback_create(canvas.renderer, &readback, canvas.error));
    sn_survey survey = {0};
    sn_status status = SN_ERROR_OUT_OF_MEMORY;
    for (long count = 0; status == SN_ERROR_OUT_OF_MEMORY; count++) {
        test_fail_allocation(canvas.fixture, count);
        status = sn_readback_start_survey(readback, canvas.frame, canvas.error);
        status = status == SN_OK ? sn_readback_finish_survey(readback, &survey, canvas.error) : status;
        assert_true((status == SN_OK) == (survey.points != NULL));
    }
    assert_succeeds(status);
    test_fail_allocation(canvas.fixture, -1);
    sn_survey_free(canvas.context, &survey);
    sn_readback_destroy(readback);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(each_readback_keeps_its_own_frame),
        canvas_test(a_survey_tells_what_each_pixel_shows),
        canvas_test(a_survey_survives_each_failed_allocation),
    };
    canvas_limit_compute_run("*tells*");
    return run_picture_tests(tests);
}
