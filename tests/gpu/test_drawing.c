// What the Vulkan backend draws, copies and computes, read back pixel by pixel.
#include "gpu/rig.h"

enum {
    TOP_LEFT = 0,
    BOTTOM_RIGHT = RIG_SIDE * RIG_SIDE - 1,
};

static void finish_pass(test_rig* rig) {
    sn_gpu_end_pass(rig->gpu);
    rig_submit(rig, SN_OK);
}

static void y_is_up_and_the_target_is_cleared(void** state) {
    test_rig* rig = *state;
    rig_record_fill(rig, (rig_constants){.color = {1, 0, 0, 1}, .depth = 1});
    rig_begin_pass(rig);
    rig_draw(rig, RIG_TOP_LEFT);
    finish_pass(rig);
    assert_int_equal(rig_read_pixel(rig, rig->color, TOP_LEFT), WHITE);
    assert_int_equal(rig_read_pixel(rig, rig->color, BOTTOM_RIGHT), 0);
}

static void only_back_faces_are_culled(void** state) {
    test_rig* rig = *state;
    for (uint32_t i = 0; i < 4; i++) {
        sn_gpu_draw_desc draw = {rig->indices, RIG_WHOLE, 3, 0, 1, .cull_back = i & 1, .mirrored = i & 2};
        sn_gpu_draw_desc opposite = {rig->indices,    RIG_TOP_LEFT,   3,    0, 1,
                                     !draw.cull_back, !draw.mirrored, NULL, 0};
        rig_begin(rig);
        rig_begin_pass(rig);
        sn_gpu_draw(rig->gpu, &opposite);
        sn_gpu_draw(rig->gpu, &draw);
        finish_pass(rig);
        assert_int_equal(rig_read_pixel(rig, rig->color, BOTTOM_RIGHT),
                         draw.cull_back && draw.mirrored ? 0 : WHITE);
    }
}

static void greater_depth_wins_and_blending_writes_none(void** state) {
    test_rig* rig = *state;
    sn_gpu_pipeline_desc desc = rig_describe_pipeline(RIG_FLAT);
    desc.colors[0].blend = SN_GPU_OVER;
    desc.depth = SN_GPU_DEPTH_TEST;
    rig_begin(rig);
    rig_begin_pass(rig);
    rig_paint(rig, (rig_constants){.color = {1, 0, 0, 1}, .depth = 0.5f});
    rig_draw(rig, RIG_WHOLE);
    rig_paint(rig, (rig_constants){.color = {0, 0, 1, 1}, .depth = 0.25f});
    rig_draw(rig, RIG_WHOLE);

    sn_gpu_set_pipeline(rig->gpu, rig_make_pipeline(rig, desc));
    rig_paint(rig, (rig_constants){.color = {0, 0.5f, 0, 0.5f}, .depth = 1});
    rig_draw(rig, RIG_WHOLE);
    rig_bind(rig);
    rig_paint(rig, (rig_constants){.color = {1, 1, 1, 1}, .depth = 0.5f});
    rig_draw(rig, RIG_TOP_LEFT);
    finish_pass(rig);
    assert_pixel_near(rig_read_pixel(rig, rig->color, BOTTOM_RIGHT), 0xff008080, 1);
    assert_int_equal(rig_read_pixel(rig, rig->color, TOP_LEFT), WHITE);
}

static void points_and_lines_start_at_the_first_instance(void** state) {
    test_rig* rig = *state;
    const float line[2][4] = {{-0.875f, 0.875f}, {-0.875f, -1}}; // down the first column
    for (sn_gpu_topology topology = SN_GPU_LINES; topology <= SN_GPU_POINTS; topology++) {
        sn_gpu_pipeline_desc desc = rig_describe_pipeline(RIG_FLAT);
        desc.topology = topology;
        rig_begin(rig);
        rig_write_buffer(rig, rig->corners, 0, line, sizeof line);
        rig_begin_pass(rig);
        sn_gpu_set_pipeline(rig->gpu, rig_make_pipeline(rig, desc));
        rig_paint(rig, (rig_constants){.color = {1, 1, 1, 1}, .step = 2.0f / RIG_SIDE});
        sn_gpu_draw(rig->gpu,
                    &(sn_gpu_draw_desc){rig->indices, 0, 2, .first_instance = 3, .instance_count = 2});
        finish_pass(rig);
        uint32_t row = topology == SN_GPU_LINES ? 4 : 0;
        for (uint32_t x = 0; x < RIG_SIDE; x++) {
            assert_int_equal(rig_read_pixel(rig, rig->color, row * RIG_SIDE + x),
                             x == 3 || x == 4 ? WHITE : 0);
        }
    }
}

static void filter(test_rig* rig, sn_gpu_texture* source, sn_gpu_texture* result, uint32_t side) {
    sn_gpu_set_texture(rig->gpu, 1, source, rig->sampler);
    sn_gpu_set_image(rig->gpu, 2, result, 0);
    sn_gpu_dispatch(rig->gpu, side, side, 1);
}

static void four_samples_soften_an_edge(void** state) {
    test_rig* rig = *state;
    sn_gpu_texture_desc target = {SN_GPU_RGBA16F, SN_GPU_TARGET, RIG_SIDE, RIG_SIDE, .sample_count = 4};
    sn_gpu_texture* color = rig_make_texture(rig, target);
    target.format = SN_GPU_DEPTH32F;
    sn_gpu_texture* resolved = rig_make_square(rig, SN_GPU_RGBA8, SN_GPU_STORAGE, RIG_SIDE);
    sn_gpu_pipeline_desc desc = rig_describe_pipeline(RIG_FLAT);
    desc.colors[0].format = SN_GPU_RGBA16F;
    desc.sample_count = 4;

    rig_begin(rig);
    rig_bind(rig);
    sn_gpu_set_pipeline(rig->gpu, rig_make_pipeline(rig, desc));
    rig_clear_targets(rig, color, rig_make_texture(rig, target));
    rig_draw(rig, RIG_TOP_LEFT);
    sn_gpu_end_pass(rig->gpu);
    sn_gpu_set_pipeline(rig->gpu, rig_make_pipeline(rig, rig_describe_pipeline(RIG_RESOLVE)));
    filter(rig, color, resolved, RIG_SIDE);
    rig_submit(rig, SN_OK);
    assert_int_equal(rig_read_pixel(rig, resolved, TOP_LEFT), WHITE);
    assert_pixel_near(rig_read_pixel(rig, resolved, RIG_SIDE - 1), 0x80808080, 1);
}

static void a_dispatch_sees_its_buffers_and_constants(void** state) {
    test_rig* rig = *state;
    uint32_t pixels[6 * 2 * 2];
    uint32_t offset = sn_gpu_get_info(rig->gpu)->binding_alignment;
    for (uint32_t i = 0; i < SN_COUNT_OF(pixels); i++) {
        pixels[i] = i;
    }
    sn_gpu_buffer* buffer = rig_make_buffer(rig, offset + sizeof pixels);
    sn_gpu_texture* cube =
        rig_make_texture(rig, (sn_gpu_texture_desc){SN_GPU_RGBA8, SN_GPU_STORAGE, 4, 4, 2, .cube = true});
    sn_gpu_pipeline_desc desc = rig_describe_pipeline(RIG_UNPACK);
    desc.constants[3] = 0x0700;

    rig_begin(rig);
    rig_write_buffer(rig, buffer, 0, &(uint32_t){0x090000}, sizeof(uint32_t));
    rig_write_buffer(rig, buffer, offset, pixels, sizeof pixels);
    sn_gpu_set_pipeline(rig->gpu, rig_make_pipeline(rig, desc));
    sn_gpu_set_buffer(rig->gpu, 1, buffer, offset, sizeof pixels);
    sn_gpu_set_buffer(rig->gpu, 3, buffer, 0, sizeof(uint32_t));
    sn_gpu_set_image(rig->gpu, 63, cube, 1);
    sn_gpu_dispatch(rig->gpu, 2, 2, 6);
    rig_write_buffer(rig, buffer, 0, &(uint32_t){0}, sizeof(uint32_t)); // too late to be seen
    rig_submit(rig, SN_OK);
    assert_ok(rig->fixture, sn_gpu_read_texture(rig->gpu, cube, 1, pixels, rig->error));
    for (uint32_t i = 0; i < SN_COUNT_OF(pixels); i++) {
        assert_int_equal(pixels[i], 0x090700 + i);
    }
}

static void mips_average_in_linear_light(void** state) {
    test_rig* rig = *state;
    const uint32_t stripes[4 * 2] = {0, WHITE, 0, WHITE, 0, WHITE, 0, WHITE};
    uint32_t faces[6 * 2 * 2];
    for (uint32_t i = 0; i < SN_COUNT_OF(faces); i++) {
        faces[i] = i % 2 * (i / 4) * 40;
    }
    sn_gpu_texture* flat = rig_make_texture(
        rig, (sn_gpu_texture_desc){SN_GPU_RGBA8_SRGB, .width = 4, .height = 2, .level_count = 3});
    sn_gpu_texture* cube =
        rig_make_texture(rig, (sn_gpu_texture_desc){.width = 2, .height = 2, .level_count = 2, .cube = true});
    rig_begin(rig);
    rig_write_texture(rig, flat, 0, stripes, sizeof stripes);
    sn_gpu_generate_mips(rig->gpu, flat);
    rig_write_texture(rig, cube, 0, faces, sizeof faces);
    sn_gpu_generate_mips(rig->gpu, cube);
    rig_write_texture(rig, flat, 1, (uint32_t[]){RED, GREEN}, 2 * sizeof(uint32_t)); // after the mips
    rig_submit(rig, SN_OK);

    uint32_t pixels[6];
    assert_ok(rig->fixture, sn_gpu_read_texture(rig->gpu, flat, 2, pixels, rig->error));
    assert_pixel_near(pixels[0], 0x80bcbcbc, 1);
    assert_ok(rig->fixture, sn_gpu_read_texture(rig->gpu, flat, 1, pixels, rig->error));
    assert_int_equal(pixels[1], GREEN);
    assert_ok(rig->fixture, sn_gpu_read_texture(rig->gpu, cube, 1, pixels, rig->error));
    for (uint32_t face = 0; face < 6; face++) {
        assert_pixel_near(pixels[face], face * 20, 1);
    }
}

static void samplers_filter_and_wrap_as_described(void** state) {
    test_rig* rig = *state;
    static const struct {
        sn_gpu_sampler_desc desc;
        float place_and_level[3];
        uint32_t red;
    } cases[] = {
        {{0}, {0.375f, 0.25f, 0}, 25},
        {{.nearest_mag = true}, {0.375f, 0.25f, 0}, 0},
        {{.wrap_u = SN_GPU_REPEAT}, {1.25f, 0.25f, 0}, 0},
        {{.wrap_u = SN_GPU_MIRROR}, {1.75f, 0.25f, 0}, 0},
        {{.wrap_u = SN_GPU_MIRROR}, {1.25f, 0.25f, 0}, 100},
        {{.wrap_u = SN_GPU_CLAMP}, {1.75f, 0.25f, 0}, 100},
        {{.wrap_v = SN_GPU_CLAMP}, {0.25f, 1.25f, 0}, 40},
        {{0}, {0.25f, 0.25f, 0.5f}, 100},
        {{.nearest_mip = true}, {0.25f, 0.25f, 0.75f}, 200},
        {{.no_mips = true}, {0.375f, 0.25f, 1}, 25},
        {{.no_mips = true, .nearest_min = true}, {0.375f, 0.25f, 1}, 0},
    };
    sn_gpu_texture* source =
        rig_make_texture(rig, (sn_gpu_texture_desc){.width = 2, .height = 2, .level_count = 2});
    sn_gpu_texture* result = rig_make_square(rig, SN_GPU_RGBA8, SN_GPU_STORAGE, 1);
    sn_gpu_pipeline* probe = rig_make_pipeline(rig, rig_describe_pipeline(RIG_PROBE));
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        assert_ok(rig->fixture, sn_gpu_get_sampler(rig->gpu, &cases[i].desc, &rig->sampler, rig->error));
        rig_begin(rig);
        rig_write_texture(rig, source, 0, (uint32_t[]){0, 100, 40, 40}, 4 * sizeof(uint32_t));
        rig_write_texture(rig, source, 1, &(uint32_t){200}, sizeof(uint32_t));
        sn_gpu_set_pipeline(rig->gpu, probe);
        sn_gpu_push(rig->gpu, cases[i].place_and_level, sizeof cases[i].place_and_level);
        filter(rig, source, result, 1);
        rig_submit(rig, SN_OK);
        assert_pixel_near(rig_read_pixel(rig, result, 0), cases[i].red, 1);
    }
}

enum {
    TILE_SIDE = 64,
    TILE_PIXELS = TILE_SIDE * TILE_SIDE,
    TILE_COUNT = 100, // several chunks of staging
};

static void fill_tiles(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    uint32_t** tiles = data;
    for (uint32_t i = begin * TILE_PIXELS; i < end * TILE_PIXELS; i++) {
        tiles[i / TILE_PIXELS][i % TILE_PIXELS] = i;
    }
}

static void staging_can_be_filled_late_and_by_other_threads(void** state) {
    test_rig* rig = *state;
    sn_gpu_texture* textures[TILE_COUNT];
    uint32_t* tiles[TILE_COUNT];
    rig_begin(rig);
    for (uint32_t i = 0; i < TILE_COUNT; i++) {
        textures[i] = rig_make_square(rig, SN_GPU_RGBA8, SN_GPU_SAMPLED, TILE_SIDE);
        tiles[i] = sn_gpu_write_texture(rig->gpu, textures[i], 0);
        assert_non_null(tiles[i]);
    }
    sn_context_parallel_for(rig->fixture->context, TILE_COUNT, 1, fill_tiles, tiles);
    rig_submit(rig, SN_OK);
    for (uint32_t i = 0; i < TILE_COUNT; i++) {
        uint32_t pixels[TILE_PIXELS];
        assert_ok(rig->fixture, sn_gpu_read_texture(rig->gpu, textures[i], 0, pixels, rig->error));
        assert_int_equal(pixels[0], i * TILE_PIXELS);
        assert_int_equal(pixels[TILE_PIXELS - 1], (i + 1) * TILE_PIXELS - 1);
    }
}

static void two_devices_do_not_share_state(void** state) {
    test_rig* rig = *state;
    sn_gpu_options options = rig_get_options(rig->fixture, rig->backend);
    options.validate = false; // so that its functions differ from the first's
    test_rig second;
    rig_open(&second, rig->fixture, &options);
    rig_record_fill(rig, (rig_constants){.color = {1, 0, 0, 1}});
    rig_record_fill(&second, (rig_constants){.color = {0, 1, 0, 1}});
    rig_submit(&second, SN_OK);
    assert_int_equal(rig_read_pixel(&second, second.color, 0), GREEN);
    rig_close(&second);
    rig_submit(rig, SN_OK);
    assert_int_equal(rig_read_pixel(rig, rig->color, 0), RED);
}

static void a_failed_recording_runs_nothing(void** state) {
    test_rig* rig = *state;
    sn_gpu_texture* fresh = rig_make_square(rig, SN_GPU_RGBA8, SN_GPU_SAMPLED, 1);
    rig_begin(rig);
    rig_write_texture(rig, rig->white, 0, &(uint32_t){RED}, sizeof(uint32_t));
    rig_write_texture(rig, fresh, 0, &(uint32_t){RED}, sizeof(uint32_t));
    rig_begin_pass(rig);
    rig_submit(rig, SN_ERROR_INVALID_ARGUMENT);
    assert_int_equal(rig_read_pixel(rig, rig->white, 0), WHITE);

    // The texture's first layout was lost with that recording, and must be made again.
    rig_begin(rig);
    rig_write_texture(rig, fresh, 0, &(uint32_t){GREEN}, sizeof(uint32_t));
    rig_submit(rig, SN_OK);
    assert_int_equal(rig_read_pixel(rig, fresh, 0), GREEN);
}

static void a_destroyed_texture_lasts_for_its_draws(void** state) {
    test_rig* rig = *state;
    sn_gpu_texture* brief;
    rig_begin(rig);
    assert_ok(rig->fixture, sn_gpu_create_texture(rig->gpu, &(sn_gpu_texture_desc){.width = 1, .height = 1},
                                                  &brief, rig->error));
    rig_write_texture(rig, brief, 0, &(uint32_t){GREEN}, sizeof(uint32_t));
    rig_begin_pass(rig);
    sn_gpu_set_texture(rig->gpu, 2, brief, rig->sampler);
    sn_gpu_destroy_texture(rig->gpu, brief);
    assert_ok(rig->fixture, sn_gpu_wait(rig->gpu, rig->error));
    rig_draw(rig, RIG_WHOLE);
    finish_pass(rig);
    assert_int_equal(rig_read_pixel(rig, rig->color, TOP_LEFT), GREEN);
}

static void marks_come_in_order_and_survive_a_read(void** state) {
    test_rig* rig = *state;
    rig_record_fill(rig, (rig_constants){.color = {1, 1, 1, 1}});
    sn_gpu_mark(rig->gpu, 5);
    rig_begin_pass(rig);
    sn_gpu_end_pass(rig->gpu);
    sn_gpu_mark(rig->gpu, SN_GPU_MAX_TIMERS - 1);
    rig_submit(rig, SN_OK);
    rig_read_pixel(rig, rig->color, 0);
    sn_gpu_stats stats = sn_gpu_get_stats(rig->gpu);
    assert_true(stats.timer_ms[0] == 0 && stats.timer_ms[5] > 0);
    assert_true(stats.timer_ms[5] + stats.timer_ms[SN_GPU_MAX_TIMERS - 1] <= stats.total_ms + 1e-9);
}

static void a_resumed_pass_keeps_colour_and_depth(void** state) {
    test_rig* rig = *state;
    rig_begin(rig);
    rig_begin_pass(rig);
    rig_paint(rig, (rig_constants){.color = {1, 0, 0, 1}, .depth = 0.5f});
    rig_draw(rig, RIG_TOP_LEFT);
    sn_gpu_end_pass(rig->gpu);
    sn_gpu_begin_pass(rig->gpu,
                      &(sn_gpu_pass_desc){{rig->color}, rig->depth, .keep_colors = true, .keep_depth = true});
    rig_paint(rig, (rig_constants){.color = {0, 1, 0, 1}, .depth = 0.25f});
    rig_draw(rig, RIG_WHOLE);
    finish_pass(rig);
    assert_int_equal(rig_read_pixel(rig, rig->color, TOP_LEFT), RED);
    assert_int_equal(rig_read_pixel(rig, rig->color, BOTTOM_RIGHT), GREEN);
}

static void a_draw_takes_its_numbers_from_a_buffer(void** state) {
    test_rig* rig = *state;
    sn_gpu_draw_command commands[] = {{3, 1, RIG_WHOLE, {0}}, {3, 1, RIG_TOP_LEFT, {0}}};
    sn_gpu_buffer* buffer = rig_make_buffer(rig, sizeof commands);
    rig_begin(rig);
    rig_write_buffer(rig, buffer, 0, commands, sizeof commands);
    rig_begin_pass(rig);
    sn_gpu_draw(
        rig->gpu,
        &(sn_gpu_draw_desc){.indices = rig->indices, .commands = buffer, .command_offset = sizeof *commands});
    finish_pass(rig);
    assert_int_equal(rig_read_pixel(rig, rig->color, TOP_LEFT), WHITE);
    assert_int_equal(rig_read_pixel(rig, rig->color, BOTTOM_RIGHT), 0);
}

static void part_of_a_buffer_can_be_read_back(void** state) {
    test_rig* rig = *state;
    uint32_t words[] = {1, 2, 3, 4, 5};
    sn_gpu_buffer* buffer = rig_make_buffer(rig, sizeof words);
    rig_begin(rig);
    rig_write_buffer(rig, buffer, 0, words, sizeof words);
    rig_submit(rig, SN_OK);
    assert_ok(rig->fixture, sn_gpu_read_buffer(rig->gpu, buffer, 4, 16, words, rig->error));
    assert_memory_equal(words, ((uint32_t[]){2, 3, 4, 5}), 16);
    assert_status(rig->fixture, sn_gpu_read_buffer(rig->gpu, buffer, 8, 16, words, rig->error),
                  SN_ERROR_INVALID_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_tests(y_is_up_and_the_target_is_cleared),
        device_tests(only_back_faces_are_culled),
        device_tests(greater_depth_wins_and_blending_writes_none),
        device_tests(points_and_lines_start_at_the_first_instance),
        device_tests(four_samples_soften_an_edge),
        device_tests(a_dispatch_sees_its_buffers_and_constants),
        device_tests(mips_average_in_linear_light),
        device_tests(samplers_filter_and_wrap_as_described),
        device_tests(staging_can_be_filled_late_and_by_other_threads),
        device_tests(two_devices_do_not_share_state),
        device_tests(a_failed_recording_runs_nothing),
        device_tests(a_destroyed_texture_lasts_for_its_draws),
        device_tests(a_resumed_pass_keeps_colour_and_depth),
        device_tests(a_draw_takes_its_numbers_from_a_buffer),
        device_tests(part_of_a_buffer_can_be_read_back),
        device_tests(marks_come_in_order_and_survive_a_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
