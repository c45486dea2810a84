// What only OpenGL has: a host's context, translation, and a context that is current on one thread at a time.
#include "gpu/rig.h"

#include "base/system.h"
#include "gpu/opengl/device.h"

#include <string.h>

// All that a host can see of its state, as far as this test disturbs it.
typedef struct host_view {
    GLint numbers[32][4];
    GLint ranges[2][3];
    GLint image[2];
} host_view;

static void get_size(void* user, uint32_t* width, uint32_t* height) {
    (void)user;
    *width = *height = RIG_SIDE;
}

static uint32_t get_framebuffer(void* user) {
    return *(GLuint*)user;
}

// Leaves nothing as a recording needs it. Returns a framebuffer whose colour is `texture`.
static GLuint be_an_untidy_host(GLuint* texture) {
    GLuint framebuffer, buffer, vertex_array, sampler;
    glCreateTextures(GL_TEXTURE_2D, 1, texture);
    glTextureStorage2D(*texture, 1, GL_RGBA8, RIG_SIDE, RIG_SIDE);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, *texture, 0);
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, 1024, NULL, 0);
    glCreateVertexArrays(1, &vertex_array);
    glCreateSamplers(1, &sampler);

    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBindVertexArray(vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glBindBuffer(GL_QUERY_BUFFER, buffer);
    glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffer, 256, 64);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    glBindTextureUnit(0, *texture);
    glBindSampler(0, sampler);
    glBindImageTexture(0, *texture, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
    const GLenum switches[] = {GL_BLEND, GL_CULL_FACE, GL_RASTERIZER_DISCARD, GL_SCISSOR_TEST,
                               GL_COLOR_LOGIC_OP};
    for (size_t i = 0; i < SN_COUNT_OF(switches); i++) {
        glEnable(switches[i]);
    }
    glBlendFunc(GL_ZERO, GL_DST_COLOR);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    glCullFace(GL_FRONT_AND_BACK);
    glDepthFunc(GL_NEVER);
    glLogicOp(GL_CLEAR);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 3);
    glPolygonMode(GL_FRONT_AND_BACK, GL_POINT);
    glScissor(1, 1, 1, 1);
    glViewport(2, 3, 4, 5);
    return framebuffer;
}

static host_view look_as_the_host(void) {
    // clang-format off
    static const GLenum names[] = {
        GL_ACTIVE_TEXTURE, GL_BLEND, GL_BLEND_DST_RGB, GL_CLIP_DEPTH_MODE, GL_CLIP_ORIGIN, GL_COLOR_LOGIC_OP,
        GL_COLOR_WRITEMASK, GL_CULL_FACE, GL_CULL_FACE_MODE, GL_CURRENT_PROGRAM, GL_DEBUG_OUTPUT_SYNCHRONOUS,
        GL_DEPTH_FUNC, GL_DEPTH_TEST, GL_DITHER, GL_DRAW_FRAMEBUFFER_BINDING, GL_ELEMENT_ARRAY_BUFFER_BINDING,
        GL_FRAMEBUFFER_SRGB, GL_MULTISAMPLE, GL_PACK_ALIGNMENT, GL_PIXEL_UNPACK_BUFFER_BINDING, GL_POLYGON_MODE,
        GL_QUERY_BUFFER_BINDING, GL_RASTERIZER_DISCARD, GL_READ_FRAMEBUFFER_BINDING, GL_SAMPLER_BINDING,
        GL_SCISSOR_BOX, GL_SCISSOR_TEST, GL_TEXTURE_BINDING_2D, GL_UNIFORM_BUFFER_BINDING, GL_UNPACK_SKIP_PIXELS,
        GL_VERTEX_ARRAY_BINDING, GL_VIEWPORT,
    };
    static const GLenum range_names[2][3] = {
        {GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE},
        {GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START, GL_SHADER_STORAGE_BUFFER_SIZE},
    };
    // clang-format on
    host_view view = {0};
    _Static_assert(SN_COUNT_OF(names) == SN_COUNT_OF(view.numbers), "one row a name");
    for (size_t i = 0; i < SN_COUNT_OF(names); i++) {
        glGetIntegerv(names[i], view.numbers[i]);
    }
    for (size_t i = 0; i < 6; i++) {
        glGetIntegeri_v(range_names[i / 3][i % 3], 0, &view.ranges[i / 3][i % 3]);
    }
    glGetIntegeri_v(GL_IMAGE_BINDING_NAME, 0, &view.image[0]);
    glGetIntegeri_v(GL_IMAGE_BINDING_ACCESS, 0, &view.image[1]);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return view;
}

static void a_host_gets_the_picture_and_keeps_its_state(void** state) {
    test_fixture* fixture = *state;
    sn_egl host = {0};
    assert_ok(fixture, sn_egl_open(&host, SN_NONE, false, &fixture->error));
    assert_true(sn_egl_enter(&host));
    GLuint texture, framebuffer = be_an_untidy_host(&texture);
    host_view before = look_as_the_host();

    sn_surface surface = {sizeof surface, &framebuffer, get_size, .get_opengl_framebuffer = get_framebuffer};
    sn_gpu_options options = rig_get_options(fixture, SN_GPU_OPENGL);
    options.surface = &surface;
    test_rig rig;
    rig_open(&rig, fixture, &options);
    rig_begin(&rig);
    rig_begin_pass(&rig);
    rig_paint(&rig, (rig_constants){.color = {1, 0, 0, 1}});
    rig_draw(&rig, RIG_TOP_LEFT);
    sn_gpu_end_pass(rig.gpu);
    assert_ok(fixture, sn_gpu_submit(rig.gpu, rig.color, rig.error));
    assert_ok(fixture, sn_gpu_wait(rig.gpu, rig.error));
    host_view after = look_as_the_host();
    assert_memory_equal(&after, &before, sizeof before);

    // The host's row 0 is the bottom.
    uint32_t pixels[RIG_SIDE][RIG_SIDE];
    glGetTextureImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof pixels, pixels);
    assert_int_equal(pixels[RIG_SIDE - 1][1], RED);
    assert_int_equal(pixels[0][1], 0);

    // A device with a context of its own gives the host's back.
    test_rig other;
    options.surface = NULL;
    rig_open(&other, fixture, &options);
    rig_close(&other);
    rig_close(&rig);
    after = look_as_the_host();
    assert_memory_equal(&after, &before, sizeof before);
    sn_egl_leave(&host);
    sn_egl_close(&host);

    options.surface = &surface;
    sn_gpu* gpu;
    assert_status(fixture, sn_gpu_create(fixture->context, &options, &gpu, &fixture->error),
                  SN_ERROR_NO_DEVICE);
    assert_non_null(strstr(fixture->error.message, "is current"));
}

static void spir_v_alone_is_translated_at_run_time(void** state) {
    test_rig* rig = *state;
    sn_gpu_pipeline_desc desc = rig_describe_pipeline(RIG_FLAT);
    desc.vertex.glsl = desc.fragment.glsl = NULL;
    rig->flat = rig_make_pipeline(rig, desc);
    rig_record_fill(rig, (rig_constants){.color = {0, 1, 0, 1}});
    rig_submit(rig, SN_OK);
    assert_int_equal(rig_read_pixel(rig, rig->color, 0), GREEN);
}

static void sources_get_their_units_constants_and_names(void** state) {
    test_fixture* fixture = *state;
    sn_gpu_pipeline pipeline = {
        .desc.constants = {7, 1, 0x3f800000, 5},
        .slots = {.uniform_buffers = 1 << 16, .storage_buffers = 1 << 2 | 1 << 9, .images = 1 << 11},
    };
    char* text = sn_gl_specialize(fixture->context,
                                  "(binding = 16) (binding = 9) (binding = 11) _12._m0 + a_1\n"
                                  "#define SPIRV_CROSS_CONSTANT_ID_0 1u\n"
                                  "#define SPIRV_CROSS_CONSTANT_ID_1 false\n"
                                  "#define SPIRV_CROSS_CONSTANT_ID_2 0.5\n"
                                  "#define SPIRV_CROSS_CONSTANT_ID_3 -1\n"
                                  "#define SPIRV_CROSS_CONSTANT_ID_99 3u\n",
                                  'v', &pipeline);
    assert_string_equal(text, "(binding = 1) (binding = 1) (binding = 0) v_12._m0 + a_1\n"
                              "#define SPIRV_CROSS_CONSTANT_ID_0 uint(7u)\n"
                              "#define SPIRV_CROSS_CONSTANT_ID_1 bool(1u)\n"
                              "#define SPIRV_CROSS_CONSTANT_ID_2 uintBitsToFloat(1065353216u)\n"
                              "#define SPIRV_CROSS_CONSTANT_ID_3 int(5u)\n"
                              "#define SPIRV_CROSS_CONSTANT_ID_99 3u\n");
    sn_free(fixture->context, text);
}

static void a_shader_that_does_not_compile_gives_the_log(void** state) {
    test_rig* rig = *state;
    sn_gpu_pipeline_desc desc = rig_describe_pipeline(RIG_FLAT);
    desc.fragment.glsl = "#version 450\nvoid main() { undeclared = 1; }\n";
    sn_gpu_pipeline* pipeline;
    assert_status(rig->fixture, sn_gpu_create_pipeline(rig->gpu, &desc, &pipeline, rig->error),
                  SN_ERROR_DRIVER);
    assert_non_null(strstr(rig->error->message, "undeclared"));
}

static void an_error_of_opengl_fails_one_submit(void** state) {
    test_rig* rig = *state;
    sn_gl_buffer* buffer = (sn_gl_buffer*)rig_make_buffer(rig, 16);
    GLuint name = buffer->name;
    for (int validates = 0; validates < 2; validates++) {
        ((sn_gl_device*)rig->gpu)->validates = validates;
        rig->expected_validation_errors += (uint32_t)validates;
        rig_begin(rig);
        rig_write_buffer(rig, &buffer->base, 0, (uint32_t[4]){0}, 16);
        buffer->name = UINT16_MAX;
        rig_submit(rig, validates ? SN_ERROR_VALIDATION : SN_ERROR_DRIVER);
        buffer->name = name;
        rig_begin(rig);
        rig_submit(rig, SN_OK);
    }
}

static void fill_with_red(void* data) {
    rig_record_fill(data, (rig_constants){.color = {1, 0, 0, 1}});
    rig_submit(data, SN_OK);
}

static void a_device_can_change_threads(void** state) {
    test_rig* rig = *state;
    sn_thread thread;
    sn_thread_start(&thread, fill_with_red, rig);
    sn_thread_join(&thread);
    assert_int_equal(rig_read_pixel(rig, rig->color, 0), RED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_host_gets_the_picture_and_keeps_its_state),
        opengl_test(spir_v_alone_is_translated_at_run_time),
        fixture_test(sources_get_their_units_constants_and_names),
        opengl_test(a_shader_that_does_not_compile_gives_the_log),
        opengl_test(an_error_of_opengl_fails_one_submit),
        opengl_test(a_device_can_change_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
