// Passes with other targets than one colour and depth, and textures of the other kinds.
#include "gpu/rig.h"

#include <string.h>

enum {
    PIXEL_COUNT = RIG_SIDE * RIG_SIDE
};

static void read_floats(test_rig* rig, sn_gpu_texture* texture, float* values) {
    assert_ok(rig->fixture, sn_gpu_read_texture(rig->gpu, texture, 0, values, rig->error));
}

static void each_colour_target_blends_in_its_own_way(void** state) {
    test_rig* rig = *state;
    sn_gpu_pass_desc pass = {.colors = {rig_make_square(rig, SN_GPU_RGBA32F, SN_GPU_TARGET, 1),
                                        rig_make_square(rig, SN_GPU_R32F, SN_GPU_TARGET, 1)}};
    sn_gpu_pipeline_desc desc = rig_describe_pipeline(RIG_PAIR);
    desc.colors[0] = (sn_gpu_color_state){SN_GPU_RGBA32F, SN_GPU_ADD};
    desc.colors[1] = (sn_gpu_color_state){SN_GPU_R32F, SN_GPU_OVER};
    desc.depth = SN_GPU_DEPTH_NONE;
    rig_begin(rig);
    rig_bind(rig);
    sn_gpu_set_pipeline(rig->gpu, rig_make_pipeline(rig, desc));
    rig_paint(rig, (rig_constants){.color = {3, 0, 1, 0.5f}});
    sn_gpu_begin_pass(rig->gpu, &pass);
    rig_draw(rig, RIG_WHOLE);
    rig_draw(rig, RIG_WHOLE);
    sn_gpu_end_pass(rig->gpu);
    rig_submit(rig, SN_OK);
    float values[4];
    read_floats(rig, pass.colors[0], values);
    assert_memory_equal(values, ((float[]){6, 0, 2, 1}), sizeof values);
    read_floats(rig, pass.colors[1], values);
    assert_near(values[0], 0.75, 0);
}

static void depth_alone_is_drawn_into_a_viewport(void** state) {
    test_rig* rig = *state;
    sn_gpu_pipeline_desc desc = {.vertex = rig_describe_pipeline(RIG_FLAT).vertex, .depth_clamp = true};
    rig_begin(rig);
    rig_bind(rig);
    rig_clear_targets(rig, NULL, rig->depth);
    sn_gpu_set_pipeline(rig->gpu, rig_make_pipeline(rig, desc));
    rig_paint(rig, (rig_constants){.depth = 7});
    sn_gpu_set_viewport(rig->gpu, (sn_gpu_rect){4, 0, 4, 4});
    rig_draw(rig, RIG_TOP_LEFT);

    rig_paint(rig, (rig_constants){.depth = 0.5f});
    sn_gpu_set_viewport(rig->gpu, (sn_gpu_rect){0, 0, RIG_SIDE, RIG_SIDE});
    sn_gpu_set_scissor(rig->gpu, (sn_gpu_rect){RIG_SIDE - 1, RIG_SIDE - 1, 1, 1});
    rig_draw(rig, RIG_WHOLE);
    sn_gpu_end_pass(rig->gpu);
    rig_submit(rig, SN_OK);

    float depths[PIXEL_COUNT];
    read_floats(rig, rig->depth, depths);
    assert_near(depths[3], 0, 0);
    assert_near(depths[4], 1, 0);
    assert_near(depths[3 * RIG_SIDE + 7], 0, 0);
    assert_near(depths[PIXEL_COUNT - 2], 0, 0);
    assert_near(depths[PIXEL_COUNT - 1], 0.5, 0);
}

static void depth_can_be_kept_while_colour_is_cleared(void** state) {
    test_rig* rig = *state;
    rig_record_fill(rig, (rig_constants){.color = {1, 0, 0, 1}, .depth = 1});
    sn_gpu_begin_pass(rig->gpu, &(sn_gpu_pass_desc){{rig->color}, rig->depth, .keep_depth = true});
    rig_bind(rig);
    rig_draw(rig, RIG_WHOLE);
    sn_gpu_end_pass(rig->gpu);
    rig_submit(rig, SN_OK);
    assert_int_equal(rig_read_pixel(rig, rig->color, PIXEL_COUNT - 1), 0);
}

static void arrays_of_blocks_are_sampled(void** state) {
    test_rig* rig = *state;
    // With all indices 0, each channel of a BC5 block is its first end point.
    const uint8_t blocks[2][16] = {{0}, {[0] = 255, [8] = 51}};
    sn_gpu_texture* layers =
        rig_make_texture(rig, (sn_gpu_texture_desc){SN_GPU_BC5, .width = 3, .height = 2, .layer_count = 2});
    sn_gpu_buffer* buffer = rig_make_buffer(rig, 16);
    rig_begin(rig);
    rig_write_texture(rig, layers, 0, blocks, sizeof blocks);
    sn_gpu_set_pipeline(rig->gpu, rig_make_pipeline(rig, rig_describe_pipeline(RIG_INSPECT)));
    sn_gpu_set_texture(rig->gpu, 40, layers, rig->sampler);
    sn_gpu_set_buffer(rig->gpu, 42, buffer, 0, 16);
    sn_gpu_dispatch(rig->gpu, 1, 1, 1);
    rig_submit(rig, SN_OK);

    float values[4];
    assert_ok(rig->fixture, sn_gpu_read_buffer(rig->gpu, buffer, 0, sizeof values, values, rig->error));
    assert_near(values[0], 1, 0.01);
    assert_near(values[1], 0.2, 0.01);
}

static void every_format_keeps_its_bytes(void** state) {
    test_rig* rig = *state;
    static const uint32_t bytes_of_5x3[SN_GPU_FORMAT_COUNT] = {60, 60, 120, 240, 30, 60, 60, 60, 32, 32, 32};
    for (sn_gpu_format format = 0; format < SN_GPU_FORMAT_COUNT; format++) {
        sn_gpu_texture_desc desc = {format, .width = 5, .height = 3};
        assert_int_equal(sn_gpu_get_level_bytes(&desc, 0), bytes_of_5x3[format]);
        uint8_t written[240], read[240];
        memset(written, 0x30 + (int)format, sizeof written);
        sn_gpu_texture* texture = rig_make_texture(rig, desc);
        rig_begin(rig);
        rig_write_texture(rig, texture, 0, written, bytes_of_5x3[format]);
        rig_submit(rig, SN_OK);
        assert_ok(rig->fixture, sn_gpu_read_texture(rig->gpu, texture, 0, read, rig->error));
        assert_memory_equal(read, written, bytes_of_5x3[format]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_tests(each_colour_target_blends_in_its_own_way),
        device_tests(depth_alone_is_drawn_into_a_viewport),
        device_tests(depth_can_be_kept_while_colour_is_cleared),
        device_tests(arrays_of_blocks_are_sampled),
        device_tests(every_format_keeps_its_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
