// A device with a few things to draw.
#include "gpu/rig.h"

#include "flat.frag.h"
#include "flat.vert.h"
#include "inspect.comp.h"
#include "pair.frag.h"
#include "probe.comp.h"
#include "resolve.comp.h"
#include "unpack.comp.h"

#include <stdlib.h>
#include <string.h>

static const float corners[][4] = {{-1, -1}, {3, -1}, {-1, 3}, {-1, -1}, {1, 1}, {-1, 1}};

sn_gpu_pipeline_desc rig_describe_pipeline(rig_shader shader) {
    static const sn_gpu_pipeline_desc descs[] = {
        [RIG_FLAT] = {.vertex = SN_GPU_SHADER(flat_vert),
                      .fragment = SN_GPU_SHADER(flat_frag),
                      .color_count = 1},
        [RIG_PAIR] = {.vertex = SN_GPU_SHADER(flat_vert),
                      .fragment = SN_GPU_SHADER(pair_frag),
                      .color_count = 2},
        [RIG_UNPACK] = {.compute = SN_GPU_SHADER(unpack_comp)},
        [RIG_RESOLVE] = {.compute = SN_GPU_SHADER(resolve_comp)},
        [RIG_PROBE] = {.compute = SN_GPU_SHADER(probe_comp)},
        [RIG_INSPECT] = {.compute = SN_GPU_SHADER(inspect_comp)},
    };
    return descs[shader];
}

sn_gpu_options rig_get_options(const test_fixture* fixture, sn_gpu_backend backend) {
    return (sn_gpu_options){
        .backend = backend, .device = SN_NONE, .validate = true, .cache_folder = fixture->folder};
}

void rig_open(test_rig* rig, test_fixture* fixture, const sn_gpu_options* options) {
    *rig = (test_rig){.fixture = fixture, .error = &fixture->error, .backend = options->backend};
    assert_ok(fixture, sn_gpu_create(fixture->context, options, &rig->gpu, rig->error));
    static const uint32_t indices[] = {0, 1, 2, 3, 4, 5};
    rig->corners = rig_make_buffer(rig, sizeof corners);
    rig->indices = rig_make_buffer(rig, sizeof indices);
    rig->white = rig_make_square(rig, SN_GPU_RGBA8, SN_GPU_SAMPLED, 1);
    rig->color = rig_make_square(rig, SN_GPU_RGBA8, SN_GPU_TARGET, RIG_SIDE);
    rig->depth = rig_make_square(rig, SN_GPU_DEPTH32F, SN_GPU_TARGET, RIG_SIDE);
    rig->flat = rig_make_pipeline(rig, rig_describe_pipeline(RIG_FLAT));
    assert_ok(fixture, sn_gpu_get_sampler(rig->gpu, &(sn_gpu_sampler_desc){0}, &rig->sampler, rig->error));

    rig_begin(rig);
    rig_write_buffer(rig, rig->corners, 0, corners, sizeof corners);
    rig_write_buffer(rig, rig->indices, 0, indices, sizeof indices);
    rig_write_texture(rig, rig->white, 0, &(uint32_t){WHITE}, sizeof(uint32_t));
    rig_submit(rig, SN_OK);
}

void rig_close(test_rig* rig) {
    for (uint32_t i = 0; i < rig->buffers.count; i++) {
        sn_gpu_destroy_buffer(rig->gpu, rig->buffers.items[i]);
    }
    for (uint32_t i = 0; i < rig->textures.count; i++) {
        sn_gpu_destroy_texture(rig->gpu, rig->textures.items[i]);
    }
    for (uint32_t i = 0; i < rig->pipelines.count; i++) {
        sn_gpu_destroy_pipeline(rig->gpu, rig->pipelines.items[i]);
    }
    sn_gpu_destroy(rig->gpu);
    sn_free(rig->fixture->context, rig->buffers.items);
    sn_free(rig->fixture->context, rig->textures.items);
    sn_free(rig->fixture->context, rig->pipelines.items);
    assert_int_equal(rig->fixture->logged_errors, rig->expected_validation_errors);
}

static int set_up(void** state, sn_gpu_backend backend) {
    void* fixture = NULL;
    test_rig* rig = test_set_up(&fixture) == 0 ? malloc(sizeof *rig) : NULL;
    *state = rig;
    if (!rig) {
        return -1;
    }
    sn_gpu_options options = rig_get_options(fixture, backend);
    rig_open(rig, fixture, &options);
    return 0;
}

int rig_set_up_vulkan(void** state) {
    return set_up(state, SN_GPU_VULKAN);
}

int rig_set_up_opengl(void** state) {
    return set_up(state, SN_GPU_OPENGL);
}

int rig_set_up_null(void** state) {
    return set_up(state, SN_GPU_NULL);
}

int rig_tear_down(void** state) {
    test_rig* rig = *state;
    void* fixture = rig->fixture;
    rig_close(rig);
    free(rig);
    return test_tear_down(&fixture);
}

sn_gpu_buffer* rig_make_buffer(test_rig* rig, uint64_t size) {
    sn_gpu_buffer* buffer;
    assert_ok(rig->fixture, sn_gpu_create_buffer(rig->gpu, size, &buffer, rig->error));
    assert_true(SN_ARRAY_PUSH(rig->fixture->context, rig->buffers, buffer));
    return buffer;
}

sn_gpu_texture* rig_make_texture(test_rig* rig, sn_gpu_texture_desc desc) {
    sn_gpu_texture* texture;
    assert_ok(rig->fixture, sn_gpu_create_texture(rig->gpu, &desc, &texture, rig->error));
    assert_true(SN_ARRAY_PUSH(rig->fixture->context, rig->textures, texture));
    return texture;
}

sn_gpu_texture* rig_make_square(test_rig* rig, sn_gpu_format format, sn_gpu_usage usage, uint32_t side) {
    return rig_make_texture(
        rig, (sn_gpu_texture_desc){.format = format, .usage = usage, .width = side, .height = side});
}

sn_gpu_pipeline* rig_make_pipeline(test_rig* rig, sn_gpu_pipeline_desc desc) {
    sn_gpu_pipeline* pipeline;
    assert_ok(rig->fixture, sn_gpu_create_pipeline(rig->gpu, &desc, &pipeline, rig->error));
    assert_true(SN_ARRAY_PUSH(rig->fixture->context, rig->pipelines, pipeline));
    return pipeline;
}

void rig_begin(test_rig* rig) {
    assert_ok(rig->fixture, sn_gpu_begin(rig->gpu, rig->error));
}

void rig_submit(test_rig* rig, sn_status expected) {
    assert_status(rig->fixture, sn_gpu_submit(rig->gpu, NULL, rig->error), expected);
}

static void fill(void* staging, const void* bytes, size_t size) {
    assert_non_null(staging);
    assert_int_equal((uintptr_t)staging % 16, 0);
    memcpy(staging, bytes, size);
}

void rig_write_buffer(test_rig* rig, sn_gpu_buffer* buffer, uint64_t offset, const void* bytes, size_t size) {
    fill(sn_gpu_write_buffer(rig->gpu, buffer, offset, size), bytes, size);
}

void rig_write_texture(test_rig* rig, sn_gpu_texture* texture, uint32_t level, const void* bytes,
                       size_t size) {
    fill(sn_gpu_write_texture(rig->gpu, texture, level), bytes, size);
}

void rig_bind(test_rig* rig) {
    sn_gpu_set_pipeline(rig->gpu, rig->flat);
    sn_gpu_set_buffer(rig->gpu, 1, rig->corners, 0, sizeof corners);
    sn_gpu_set_texture(rig->gpu, 2, rig->white, rig->sampler);
    rig_paint(rig, (rig_constants){.color = {1, 1, 1, 1}});
}

void rig_clear_targets(test_rig* rig, sn_gpu_texture* color, sn_gpu_texture* depth) {
    sn_gpu_begin_pass(rig->gpu, &(sn_gpu_pass_desc){.colors = {color}, .depth = depth});
}

void rig_begin_pass(test_rig* rig) {
    rig_bind(rig);
    rig_clear_targets(rig, rig->color, rig->depth);
}

void rig_paint(test_rig* rig, rig_constants constants) {
    sn_gpu_push(rig->gpu, &constants, sizeof constants);
}

void rig_draw(test_rig* rig, uint32_t shape) {
    sn_gpu_draw_desc draw = {
        .indices = rig->indices, .first_index = shape, .index_count = 3, .instance_count = 1};
    sn_gpu_draw(rig->gpu, &draw);
}

void rig_record_fill(test_rig* rig, rig_constants constants) {
    rig_begin(rig);
    rig_begin_pass(rig);
    rig_paint(rig, constants);
    rig_draw(rig, RIG_WHOLE);
    sn_gpu_end_pass(rig->gpu);
}

uint32_t rig_read_pixel(test_rig* rig, sn_gpu_texture* texture, uint32_t index) {
    uint32_t pixels[6 * RIG_SIDE * RIG_SIDE];
    assert_ok(rig->fixture, sn_gpu_read_texture(rig->gpu, texture, 0, pixels, rig->error));
    return pixels[index];
}
