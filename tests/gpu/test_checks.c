// Wrong calls and descriptions are refused, by name, and leave the device usable.
#include "gpu/rig.h"

#include <string.h>

static void assert_refused(test_rig* rig, const char* words) {
    rig_submit(rig, SN_ERROR_INVALID_ARGUMENT);
    if (!strstr(rig->error->message, words)) {
        fail_msg("\"%s\" does not say \"%s\"", rig->error->message, words);
    }
    rig_begin(rig);
}

static void calls_must_come_in_order(void** state) {
    test_rig* rig = *state;
    assert_refused(rig, "sn_gpu_submit was called outside a recording");
    assert_status(rig->fixture, sn_gpu_begin(rig->gpu, rig->error), SN_ERROR_INVALID_ARGUMENT);
    uint32_t pixel;
    assert_status(rig->fixture, sn_gpu_read_texture(rig->gpu, rig->white, 0, &pixel, rig->error),
                  SN_ERROR_INVALID_ARGUMENT);

    rig_bind(rig);
    rig_draw(rig, RIG_WHOLE);
    sn_gpu_end_pass(rig->gpu);
    assert_refused(rig, "sn_gpu_draw was called outside a pass"); // the first failure
    rig_begin_pass(rig);
    assert_null(sn_gpu_write_buffer(rig->gpu, rig->corners, 0, 4));
    assert_refused(rig, "sn_gpu_write_buffer was called inside a pass");
    rig_begin_pass(rig);
    rig_begin_pass(rig);
    assert_refused(rig, "sn_gpu_begin_pass was called inside a pass");
    sn_gpu_mark(rig->gpu, SN_GPU_MAX_TIMERS);
    assert_refused(rig, "timer that does not exist");
    assert_status(rig->fixture, sn_gpu_submit(rig->gpu, rig->white, rig->error), SN_ERROR_INVALID_ARGUMENT);

    sn_gpu_set_pipeline(rig->gpu, rig->flat);
    rig_begin(rig);
    assert_refused(rig, "sn_gpu_set_pipeline was called outside a recording");
    rig_submit(rig, SN_OK);
}

static void arguments_must_fit_their_resources(void** state) {
    test_rig* rig = *state;
    sn_gpu* gpu = rig->gpu;
    rig_begin(rig);
    assert_null(sn_gpu_write_buffer(gpu, rig->indices, 8, UINT64_MAX - 3));
    assert_refused(rig, "past the end");
    assert_null(sn_gpu_write_texture(gpu, rig->white, 1));
    assert_refused(rig, "a level that exists");
    sn_gpu_generate_mips(gpu, rig->depth);
    assert_refused(rig, "averaged");
    sn_gpu_set_buffer(gpu, 1, rig->corners, 1, 4);
    assert_refused(rig, "aligned");
    sn_gpu_set_buffer(gpu, 1, rig->corners, 0, 0);
    assert_refused(rig, "no bytes");
    sn_gpu_set_texture(gpu, 0, rig->white, rig->sampler);
    assert_refused(rig, "slot");
    sn_gpu_set_texture(gpu, SN_GPU_SLOT_COUNT, rig->white, rig->sampler);
    assert_refused(rig, "slot");
    sn_gpu_set_texture(gpu, 1, NULL, rig->sampler);
    assert_refused(rig, "NULL");
    sn_gpu_set_image(gpu, 1, rig->white, 0);
    assert_refused(rig, "storage");
    sn_gpu_push(gpu, (uint8_t[SN_GPU_PUSH_BYTES + 4]){0}, SN_GPU_PUSH_BYTES + 4);
    assert_refused(rig, "too many bytes");
    rig_clear_targets(rig, rig->color, rig_make_square(rig, SN_GPU_DEPTH32F, SN_GPU_TARGET, RIG_SIDE + 1));
    assert_refused(rig, "one size");
    rig_clear_targets(rig, rig->depth, NULL);
    assert_refused(rig, "no target of that kind");
    rig_begin_pass(rig);
    sn_gpu_set_scissor(gpu, (sn_gpu_rect){1, 0, RIG_SIDE, 1});
    assert_refused(rig, "an area within");
    assert_non_null(sn_gpu_write_buffer(gpu, rig->indices, 0, 0));
    rig_submit(rig, SN_OK);
}

static void work_must_suit_its_pipeline(void** state) {
    test_rig* rig = *state;
    sn_gpu* gpu = rig->gpu;
    rig_begin(rig);
    rig_bind(rig);
    sn_gpu_dispatch(gpu, 1, 1, 1);
    assert_refused(rig, "no pipeline of its kind");

    rig_clear_targets(rig, rig->color, rig->depth);
    sn_gpu_set_pipeline(gpu, rig->flat);
    rig_draw(rig, RIG_WHOLE);
    assert_refused(rig, "nothing in slot 1"); // bindings end with their recording
    rig_begin_pass(rig);
    sn_gpu_set_buffer(gpu, 2, rig->corners, 0, 16);
    rig_draw(rig, RIG_WHOLE);
    assert_refused(rig, "nothing in slot 2");
    rig_begin_pass(rig);
    sn_gpu_set_texture(gpu, 2, rig->color, rig->sampler);
    rig_draw(rig, RIG_WHOLE);
    assert_refused(rig, "its own target");
    sn_gpu_set_texture(gpu, 2, rig->depth, rig->sampler);
    rig_clear_targets(rig, rig->color, rig->depth);
    sn_gpu_set_pipeline(gpu, rig->flat);
    sn_gpu_set_buffer(gpu, 1, rig->corners, 0, 16);
    rig_draw(rig, RIG_WHOLE);
    assert_refused(rig, "its own target");
    rig_begin_pass(rig);
    rig_draw(rig, RIG_TOP_LEFT + 1);
    assert_refused(rig, "past the end");
    rig_bind(rig);
    rig_clear_targets(rig, rig_make_square(rig, SN_GPU_RGBA16F, SN_GPU_TARGET, RIG_SIDE), rig->depth);
    rig_draw(rig, RIG_WHOLE);
    assert_refused(rig, "other targets");

    sn_gpu_set_pipeline(gpu, rig_make_pipeline(rig, rig_describe_pipeline(RIG_PROBE)));
    sn_gpu_set_texture(gpu, 1, rig->white, rig->sampler);
    sn_gpu_set_image(gpu, 2, rig_make_square(rig, SN_GPU_RGBA8, SN_GPU_STORAGE, 1), 0);
    sn_gpu_dispatch(gpu, 1, SN_GPU_MAX_GROUPS + 1, 1);
    assert_refused(rig, "too many groups");
    rig_submit(rig, SN_OK);
}

static void impossible_resources_are_refused(void** state) {
    test_rig* rig = *state;
    static const struct {
        sn_gpu_texture_desc desc;
        sn_status status;
    } cases[] = {
        {{.width = 0, .height = 4}, SN_ERROR_INVALID_ARGUMENT},
        {{.width = 4, .height = 1u << 20}, SN_ERROR_LIMIT},
        {{.width = 7, .height = 4, .level_count = 4}, SN_ERROR_INVALID_ARGUMENT},
        {{.width = 4, .height = 4, .level_count = 99}, SN_ERROR_INVALID_ARGUMENT},
        {{.width = 4, .height = 2, .cube = true}, SN_ERROR_INVALID_ARGUMENT},
        {{.width = 4, .height = 4, .sample_count = 4}, SN_ERROR_INVALID_ARGUMENT},
        {{.width = 4, .height = 4, .format = SN_GPU_DEPTH32F, .level_count = 2}, SN_ERROR_INVALID_ARGUMENT},
        {{.width = 4, .height = 4, .layer_count = 1u << 20}, SN_ERROR_LIMIT},
        {{SN_GPU_RGBA8, SN_GPU_TARGET, 4, 4, .layer_count = 2}, SN_ERROR_INVALID_ARGUMENT},
        {{SN_GPU_BC7, SN_GPU_STORAGE, .width = 4, .height = 4}, SN_ERROR_INVALID_ARGUMENT},
        {{SN_GPU_RGBA8, SN_GPU_TARGET, 4, 4, .sample_count = 5}, SN_ERROR_LIMIT},
        {{SN_GPU_RGBA8_SRGB, SN_GPU_STORAGE, .width = 4, .height = 4}, SN_ERROR_INVALID_ARGUMENT},
    };
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        sn_gpu_texture* texture = rig->white;
        assert_status(rig->fixture, sn_gpu_create_texture(rig->gpu, &cases[i].desc, &texture, rig->error),
                      cases[i].status);
        assert_null(texture);
    }
    sn_gpu_buffer* buffer;
    assert_status(rig->fixture, sn_gpu_create_buffer(rig->gpu, 0, &buffer, rig->error),
                  SN_ERROR_INVALID_ARGUMENT);
    assert_status(rig->fixture, sn_gpu_create_buffer(rig->gpu, UINT64_MAX, &buffer, rig->error),
                  SN_ERROR_LIMIT);

    sn_gpu_pipeline_desc descs[] = {rig_describe_pipeline(RIG_FLAT), rig_describe_pipeline(RIG_FLAT),
                                    rig_describe_pipeline(RIG_FLAT)};
    descs[0].fragment.size = 8;
    descs[1].fragment = rig_describe_pipeline(RIG_PROBE).compute; // has a texture where the corners are
    descs[2].fragment.words = NULL;
    for (size_t i = 0; i < SN_COUNT_OF(descs); i++) {
        sn_gpu_pipeline* pipeline;
        assert_status(rig->fixture, sn_gpu_create_pipeline(rig->gpu, &descs[i], &pipeline, rig->error),
                      SN_ERROR_INVALID_ARGUMENT);
    }
}

static void shaders_name_their_slots(void** state) {
    test_rig* rig = *state;
    sn_gpu_slots slots = {0};
    assert_ok(rig->fixture,
              sn_gpu_shader_add_slots(rig_describe_pipeline(RIG_UNPACK).compute, &slots, rig->error));
    assert_ok(rig->fixture,
              sn_gpu_shader_add_slots(rig_describe_pipeline(RIG_FLAT).fragment, &slots, rig->error));
    sn_gpu_slots expected = {SN_GPU_SLOT_BIT(3), SN_GPU_SLOT_BIT(1), SN_GPU_SLOT_BIT(2), SN_GPU_SLOT_BIT(63)};
    assert_memory_equal(&slots, &expected, sizeof slots);
}

static void equal_descriptions_share_a_sampler(void** state) {
    test_rig* rig = *state;
    sn_gpu_sampler* sampler;
    assert_ok(rig->fixture, sn_gpu_get_sampler(rig->gpu, &(sn_gpu_sampler_desc){0}, &sampler, rig->error));
    assert_ptr_equal(sampler, rig->sampler);
    sn_gpu_sampler_desc last = {true, true, true, true, true, SN_GPU_CLAMP, SN_GPU_CLAMP};
    assert_ok(rig->fixture, sn_gpu_get_sampler(rig->gpu, &last, &sampler, rig->error));
    assert_ptr_not_equal(sampler, rig->sampler);
}

static void use_after_destroy_is_caught(void** state) {
    test_rig* rig = *state;
    sn_gpu_buffer* buffer;
    assert_ok(rig->fixture, sn_gpu_create_buffer(rig->gpu, 64, &buffer, rig->error));
    sn_gpu_destroy_buffer(rig->gpu, buffer);
    rig_begin(rig);
    sn_gpu_set_buffer(rig->gpu, 1, buffer, 0, 64);
    rig_submit(rig, SN_ERROR_STALE_HANDLE);
    rig_begin(rig);
    sn_gpu_destroy_buffer(rig->gpu, buffer);
    rig_submit(rig, SN_ERROR_STALE_HANDLE);
}

static void the_null_backend_reads_back_zeros(void** state) {
    test_rig* rig = *state;
    assert_int_equal(rig_read_pixel(rig, rig->white, 0), 0);
    assert_string_equal(sn_gpu_get_info(rig->gpu)->backend_name, "null");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        all_tests(calls_must_come_in_order),           all_tests(arguments_must_fit_their_resources),
        all_tests(work_must_suit_its_pipeline),        all_tests(impossible_resources_are_refused),
        all_tests(equal_descriptions_share_a_sampler), null_test(use_after_destroy_is_caught),
        null_test(shaders_name_their_slots),           null_test(the_null_backend_reads_back_zeros),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
