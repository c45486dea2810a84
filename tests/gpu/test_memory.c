// How much memory a device holds, and what it does when there is none.
#include "gpu/rig.h"

#include <string.h>

#define MEBIBYTE ((uint64_t)1 << 20)

static void thousands_of_resources_share_a_few_blocks(void** state) {
    test_rig* rig = *state;
    enum {
        COUNT = 3000
    };
    static sn_gpu_buffer* buffers[COUNT];
    static sn_gpu_texture* textures[COUNT];
    sn_gpu_stats before = sn_gpu_get_stats(rig->gpu);
    assert_in_range(before.memory_bytes, 1, 10 * MEBIBYTE);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < COUNT; i++) {
        sn_gpu_texture_desc desc = {.width = 1 + test_random(&seed) % 100,
                                    .height = 1 + test_random(&seed) % 100};
        assert_ok(rig->fixture, sn_gpu_create_texture(rig->gpu, &desc, &textures[i], rig->error));
        assert_ok(rig->fixture,
                  sn_gpu_create_buffer(rig->gpu, 1 + test_random(&seed) % 40000, &buffers[i], rig->error));
    }
    assert_in_range(sn_gpu_get_stats(rig->gpu).allocation_count, before.allocation_count + 1, 24);
    for (uint32_t i = 0; i < COUNT; i++) {
        sn_gpu_destroy_buffer(rig->gpu, buffers[i * 7 % COUNT]);
        sn_gpu_destroy_texture(rig->gpu, textures[i * 11 % COUNT]);
    }
    assert_int_equal(sn_gpu_get_stats(rig->gpu).allocation_count, before.allocation_count);
    assert_int_equal(sn_gpu_get_stats(rig->gpu).memory_bytes, before.memory_bytes);
}

static void run_frames(test_rig* rig, sn_gpu_buffer* buffer, uint64_t size, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        rig_record_fill(rig, (rig_constants){.color = {1, 1, 1, 1}});
        assert_non_null(sn_gpu_write_buffer(rig->gpu, buffer, 0, 16));
        assert_non_null(sn_gpu_write_buffer(rig->gpu, buffer, 16, size - 16 - i));
        rig_submit(rig, SN_OK);
    }
}

static void steady_frames_allocate_nothing(void** state) {
    test_rig* rig = *state;
    sn_gpu_buffer* buffer = rig_make_buffer(rig, 20 * MEBIBYTE);
    run_frames(rig, buffer, 20 * MEBIBYTE, 3);
    long allocations = rig->fixture->allocation_count;
    uint64_t bytes = sn_gpu_get_stats(rig->gpu).memory_bytes;
    run_frames(rig, buffer, 20 * MEBIBYTE, 12);
    assert_int_equal(rig->fixture->allocation_count, allocations);
    assert_int_equal(sn_gpu_get_stats(rig->gpu).memory_bytes, bytes);
}

static void a_single_large_upload_is_given_back(void** state) {
    test_rig* rig = *state;
    sn_gpu_buffer* buffer = rig_make_buffer(rig, 32 * MEBIBYTE);
    run_frames(rig, buffer, 1024, 3);
    uint64_t bytes = sn_gpu_get_stats(rig->gpu).memory_bytes;
    run_frames(rig, buffer, 32 * MEBIBYTE, 1);
    assert_true(sn_gpu_get_stats(rig->gpu).memory_bytes > bytes + 31 * MEBIBYTE);
    run_frames(rig, buffer, 1024, 12);
    assert_int_equal(sn_gpu_get_stats(rig->gpu).memory_bytes, bytes);
}

static void a_destroyed_buffer_goes_when_its_work_is_done(void** state) {
    test_rig* rig = *state;
    sn_gpu_buffer* buffer;
    assert_ok(rig->fixture, sn_gpu_create_buffer(rig->gpu, 8 * MEBIBYTE, &buffer, rig->error));
    run_frames(rig, buffer, 1024, 1);
    uint64_t bytes = sn_gpu_get_stats(rig->gpu).memory_bytes;
    sn_gpu_destroy_buffer(rig->gpu, buffer);
    assert_int_equal(sn_gpu_get_stats(rig->gpu).memory_bytes, bytes);
    assert_ok(rig->fixture, sn_gpu_wait(rig->gpu, rig->error));
    assert_int_equal(sn_gpu_get_stats(rig->gpu).memory_bytes, bytes - 8 * MEBIBYTE);
}

static void the_memory_limit_holds(void** state) {
    test_fixture* fixture = *state;
    for (sn_gpu_backend backend = SN_GPU_VULKAN; backend <= SN_GPU_NULL; backend++) {
        sn_gpu_options options = rig_get_options(fixture, backend);
        options.memory_limit = MEBIBYTE;
        sn_gpu* gpu;
        sn_gpu_buffer* buffer;
        sn_gpu_texture* texture;
        const sn_gpu_texture_desc whole_limit = {.width = 512, .height = 512};
        assert_ok(fixture, sn_gpu_create(fixture->context, &options, &gpu, &fixture->error));
        assert_ok(fixture, sn_gpu_create_buffer(gpu, 1, &buffer, &fixture->error));
        assert_status(fixture, sn_gpu_create_texture(gpu, &whole_limit, &texture, &fixture->error),
                      SN_ERROR_DEVICE_MEMORY);
        sn_gpu_destroy_buffer(gpu, buffer);
        assert_ok(fixture, sn_gpu_create_texture(gpu, &whole_limit, &texture, &fixture->error));
        assert_status(fixture, sn_gpu_create_buffer(gpu, 1, &buffer, &fixture->error),
                      SN_ERROR_DEVICE_MEMORY);
        sn_gpu_destroy_texture(gpu, texture);
        sn_gpu_destroy(gpu);
    }
}

// Makes, fills, filters and reads a texture, and stops at the first failure.
static sn_status use_device(sn_gpu* gpu, uint32_t* pixel, sn_diagnostic* error) {
    const sn_gpu_texture_desc source_desc = {.width = 2, .height = 1, .level_count = 2};
    const sn_gpu_texture_desc result_desc = {SN_GPU_RGBA8, SN_GPU_STORAGE, .width = 1, .height = 1};
    const sn_gpu_pipeline_desc probe_desc = rig_describe_pipeline(RIG_PROBE);
    sn_gpu_texture *source = NULL, *result = NULL;
    sn_gpu_pipeline* probe = NULL;
    sn_gpu_sampler* sampler = NULL;
    sn_status status = sn_gpu_create_texture(gpu, &source_desc, &source, error);
    status = status ? status : sn_gpu_create_texture(gpu, &result_desc, &result, error);
    status = status ? status : sn_gpu_create_pipeline(gpu, &probe_desc, &probe, error);
    status = status ? status : sn_gpu_get_sampler(gpu, &(sn_gpu_sampler_desc){0}, &sampler, error);
    status = status ? status : sn_gpu_begin(gpu, error);
    if (status == SN_OK) {
        void* staging = sn_gpu_write_texture(gpu, source, 0);
        if (staging) {
            memset(staging, 0xff, 2 * sizeof(uint32_t));
        }
        sn_gpu_generate_mips(gpu, source);
        sn_gpu_set_pipeline(gpu, probe);
        sn_gpu_set_texture(gpu, 1, source, sampler);
        sn_gpu_set_image(gpu, 2, result, 0);
        sn_gpu_dispatch(gpu, 1, 1, 1);
        status = sn_gpu_submit(gpu, NULL, error);
    }
    status = status ? status : sn_gpu_read_texture(gpu, result, 0, pixel, error);
    sn_gpu_destroy_texture(gpu, source);
    sn_gpu_destroy_texture(gpu, result);
    sn_gpu_destroy_pipeline(gpu, probe);
    return status;
}

static void fail_each_allocation(test_fixture* fixture, sn_gpu_backend backend) {
    sn_gpu_options options = rig_get_options(fixture, backend);
    bool has_failed = true;
    for (long count = 0; has_failed; count++) {
        test_fail_allocation(fixture, count);
        sn_gpu* gpu;
        uint32_t pixel = 1;
        sn_status status = sn_gpu_create(fixture->context, &options, &gpu, &fixture->error);
        if (status == SN_OK && use_device(gpu, &pixel, &fixture->error) != SN_OK) {
            assert_int_equal(fixture->error.code, SN_ERROR_OUT_OF_MEMORY);
            assert_ok(fixture, use_device(gpu, &pixel, &fixture->error));
        }
        assert_status(fixture, status, gpu ? SN_OK : SN_ERROR_OUT_OF_MEMORY);
        assert_true(!gpu || pixel == (backend == SN_GPU_NULL ? 0 : WHITE));
        sn_gpu_destroy(gpu);
        assert_int_equal(sn_context_get_live_bytes(fixture->context), 0);
        has_failed = fixture->allocation_count > fixture->fail_at;
    }
    assert_int_equal(fixture->logged_errors, 0);
}

static void any_allocation_may_fail(void** state) {
    fail_each_allocation(*state, SN_GPU_NULL);
    fail_each_allocation(*state, SN_GPU_VULKAN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        vulkan_test(thousands_of_resources_share_a_few_blocks),
        all_tests(steady_frames_allocate_nothing),
        all_tests(a_single_large_upload_is_given_back),
        all_tests(a_destroyed_buffer_goes_when_its_work_is_done),
        fixture_test(the_memory_limit_holds),
        fixture_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
