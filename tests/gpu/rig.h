// A device with a few things to draw. What a test makes through it is destroyed with it.
#pragma once

#include "base/array.h"
#include "gpu/gpu.h"
#include "support/test.h"

enum {
    RIG_SIDE = 8, // of the rig's targets
    // Where each shape's three indices begin. Both wind counter-clockwise.
    RIG_WHOLE = 0,    // covers the target
    RIG_TOP_LEFT = 3, // covers the pixels above the diagonal
};

// Pixels as RGBA8 bytes make them on a little-endian machine.
#define RED 0xff0000ffu
#define GREEN 0xff00ff00u
#define WHITE 0xffffffffu

typedef struct test_rig {
    test_fixture* fixture;
    sn_diagnostic* error;
    sn_gpu_backend backend;
    sn_gpu* gpu;
    sn_gpu_buffer *corners, *indices;
    sn_gpu_texture *white, *color, *depth;
    sn_gpu_sampler* sampler;
    sn_gpu_pipeline* flat;
    uint32_t expected_validation_errors;

    SN_ARRAY(sn_gpu_buffer*) buffers;
    SN_ARRAY(sn_gpu_texture*) textures;
    SN_ARRAY(sn_gpu_pipeline*) pipelines;
} test_rig;

// Those of shaders/flat.vert.
typedef struct rig_constants {
    float color[4];
    float depth, step;
} rig_constants;

// Tests whose *state is a test_rig. Those with a device fail on any validation error.
#define vulkan_test(function) \
    { #function " (vulkan)", function, rig_set_up_vulkan, rig_tear_down, NULL }
#define opengl_test(function) \
    { #function " (opengl)", function, rig_set_up_opengl, rig_tear_down, NULL }
#define null_test(function) \
    { #function " (null)", function, rig_set_up_null, rig_tear_down, NULL }
#define device_tests(function) vulkan_test(function), opengl_test(function)
#define all_tests(function) null_test(function), device_tests(function)

int rig_set_up_vulkan(void** state);
int rig_set_up_opengl(void** state);
int rig_set_up_null(void** state);
int rig_tear_down(void** state);

// With validation, and with the cache in the fixture's folder.
sn_gpu_options rig_get_options(const test_fixture* fixture, sn_gpu_backend backend);

void rig_open(test_rig* rig, test_fixture* fixture, const sn_gpu_options* options);
void rig_close(test_rig* rig);

typedef enum rig_shader {
    RIG_FLAT,
    RIG_PAIR,
    RIG_UNPACK,
    RIG_RESOLVE,
    RIG_PROBE,
    RIG_INSPECT,
} rig_shader;

sn_gpu_pipeline_desc rig_describe_pipeline(rig_shader shader);

sn_gpu_buffer* rig_make_buffer(test_rig* rig, uint64_t size);
sn_gpu_texture* rig_make_texture(test_rig* rig, sn_gpu_texture_desc desc);
sn_gpu_texture* rig_make_square(test_rig* rig, sn_gpu_format format, sn_gpu_usage usage, uint32_t side);
sn_gpu_pipeline* rig_make_pipeline(test_rig* rig, sn_gpu_pipeline_desc desc);

void rig_begin(test_rig* rig);
void rig_submit(test_rig* rig, sn_status expected);
void rig_write_buffer(test_rig* rig, sn_gpu_buffer* buffer, uint64_t offset, const void* bytes, size_t size);
void rig_write_texture(test_rig* rig, sn_gpu_texture* texture, uint32_t level, const void* bytes,
                       size_t size);

// Begins a pass. Either may be NULL.
void rig_clear_targets(test_rig* rig, sn_gpu_texture* color, sn_gpu_texture* depth);

// Binds all that the flat pipeline needs, with white for the colour and the texture.
void rig_bind(test_rig* rig);

// The same, and begins a pass into the rig's targets.
void rig_begin_pass(test_rig* rig);
void rig_paint(test_rig* rig, rig_constants constants);
void rig_draw(test_rig* rig, uint32_t shape);

// A whole recording, short of its submit, that leaves the rig's target in one colour.
void rig_record_fill(test_rig* rig, rig_constants constants);

// Of level 0, which has at most RIG_SIDE pixels a side.
uint32_t rig_read_pixel(test_rig* rig, sn_gpu_texture* texture, uint32_t index);

#define assert_pixel_near(actual, expected, tolerance)                                     \
    for (uint32_t shift = 0, pixel = (actual); shift < 32; shift += 8) {                   \
        assert_near(pixel >> shift & 255, (uint32_t)(expected) >> shift & 255, tolerance); \
    }
