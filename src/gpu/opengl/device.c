// The device's limits and objects, and the backend's table of functions.
#include "gpu/opengl/device.h"

#include <stdio.h>
#include <string.h>

// OpenGL itself has no way to ask.
#define ASSUMED_MEMORY_BYTES (2ull << 30)

static uint32_t get_limit(GLenum name) {
    GLint64 value = 0;
    glGetInteger64v(name, &value);
    return (uint32_t)SN_MIN(value, INT32_MAX);
}

static uint32_t find_sample_counts(void) {
    uint32_t counts = UINT32_MAX;
    const GLenum formats[] = {GL_RGBA16F, GL_DEPTH_COMPONENT32F};
    for (size_t i = 0; i < SN_COUNT_OF(formats); i++) {
        GLint listed[16] = {0};
        glGetInternalformativ(GL_TEXTURE_2D_MULTISAMPLE, formats[i], GL_SAMPLES, SN_COUNT_OF(listed), listed);
        uint32_t offered = 1;
        for (size_t j = 0; j < SN_COUNT_OF(listed); j++) {
            uint32_t count = (uint32_t)listed[j];
            offered |= (count & (count - 1)) == 0 ? count : 0;
        }
        counts &= offered;
    }
    return counts;
}

static void read_limits(sn_gl_device* device) {
    sn_gpu_info* info = &device->gpu.info;
    snprintf(info->device_name, sizeof info->device_name, "%s", glGetString(GL_RENDERER));
    info->is_software = strstr(info->device_name, "llvmpipe") != NULL;
    info->memory_bytes = epoxy_has_gl_extension("GL_NVX_gpu_memory_info")
                             ? (uint64_t)get_limit(GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX) << 10
                             : 0;
    info->memory_bytes = info->memory_bytes > 0 ? info->memory_bytes : ASSUMED_MEMORY_BYTES;
    info->max_texture_size = SN_MIN(get_limit(GL_MAX_TEXTURE_SIZE), get_limit(GL_MAX_CUBE_MAP_TEXTURE_SIZE));
    info->max_layer_count = get_limit(GL_MAX_ARRAY_TEXTURE_LAYERS);
    info->sample_counts = find_sample_counts();
    info->max_buffer_bytes = 1u << 30;
    info->max_storage_bytes = get_limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE);
    info->binding_alignment = SN_MAX(get_limit(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT),
                                     get_limit(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT));
    info->has_atomics64 = epoxy_has_gl_extension("GL_ARB_gpu_shader_int64") &&
                          epoxy_has_gl_extension("GL_NV_shader_atomic_int64");
    info->has_block_compression = true;
    // llvmpipe's anisotropic filter has the same faults as lavapipe's.
    info->has_anisotropy = !info->is_software && epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic");
    if (info->has_anisotropy) {
        device->max_anisotropy = (float)SN_MIN(get_limit(GL_MAX_TEXTURE_MAX_ANISOTROPY), 16u);
    }
    device->unit_limits[SN_GL_UNIFORM_UNIT] = get_limit(GL_MAX_UNIFORM_BUFFER_BINDINGS);
    device->unit_limits[SN_GL_STORAGE_UNIT] = get_limit(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS);
    device->unit_limits[SN_GL_TEXTURE_UNIT] = get_limit(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS);
    device->unit_limits[SN_GL_IMAGE_UNIT] = get_limit(GL_MAX_IMAGE_UNITS);
}

static sn_status start(sn_gl_device* device, sn_diagnostic* error) {
    read_limits(device);
    if (!epoxy_has_gl_extension("GL_ARB_shader_draw_parameters") ||
        get_limit(GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS) == 0) {
        return SN_FAIL(error, SN_ERROR_NO_DEVICE,
                       "%s lacks ARB_shader_draw_parameters, or storage buffers in vertex shaders",
                       device->gpu.info.device_name);
    }
    device->unit_counts[SN_GL_UNIFORM_UNIT] = 1;
    glCreateVertexArrays(1, &device->vertex_array);
    glCreateFramebuffers(1, &device->framebuffer);
    glCreateBuffers(1, &device->push_buffer);
    for (uint32_t i = 0; i < SN_GPU_FRAMES_IN_FLIGHT; i++) {
        sn_gl_frame* frame = &device->frames[i];
        glCreateQueries(GL_TIMESTAMP, SN_COUNT_OF(frame->timestamps), frame->timestamps);
    }
    return SN_OK;
}

static sn_status create(sn_gpu* gpu, const sn_gpu_options* options, sn_diagnostic* error) {
    sn_gl_device* device = (sn_gl_device*)gpu;
    sn_status status = sn_gl_open_context(device, options, error);
    if (status == SN_OK) {
        status = sn_gl_enter(device, error);
    }
    return status == SN_OK ? sn_gl_leave(device, start(device, error), "start", error) : status;
}

static void destroy(sn_gpu* gpu) {
    sn_gl_device* device = (sn_gl_device*)gpu;
    if (device->owner != SN_GL_NO_CONTEXT && sn_gl_enter(device, NULL) == SN_OK) {
        for (uint32_t i = 0; i < SN_GPU_FRAMES_IN_FLIGHT; i++) {
            sn_gl_frame* frame = &device->frames[i];
            glDeleteSync(frame->fence);
            glDeleteQueries(SN_COUNT_OF(frame->timestamps), frame->timestamps);
        }
        glDeleteBuffers(1, &device->push_buffer);
        glDeleteFramebuffers(1, &device->framebuffer);
        glDeleteVertexArrays(1, &device->vertex_array);
        sn_gl_leave(device, SN_OK, "stop", NULL);
    }
    sn_gl_close_context(device);
    sn_free(gpu->context, device->commands.items);
    sn_free(gpu->context, device->pushed.items);
}

const sn_gpu_functions* sn_gl_get_functions(void) {
    static const sn_gpu_functions functions = {
        .name = "opengl",
        .device_size = sizeof(sn_gl_device),
        .resource_sizes = {sizeof(sn_gl_buffer), sizeof(sn_gl_texture), sizeof(sn_gl_sampler),
                           sizeof(sn_gl_pipeline)},
        .count_devices = sn_egl_count_devices,
        .create = create,
        .destroy = destroy,
        .create_resource = sn_gl_create_resource,
        .release = sn_gl_release,
        .begin = sn_gl_begin,
        .submit = sn_gl_submit,
        .wait = sn_gl_wait,
        .copy_to_buffer = sn_gl_copy_to_buffer,
        .copy_to_texture = sn_gl_copy_to_texture,
        .copy_from_texture = sn_gl_copy_from_texture,
        .generate_mips = sn_gl_generate_mips,
        .dispatch = sn_gl_dispatch,
        .dispatch_indirect = sn_gl_dispatch_indirect,
        .copy_from_buffer = sn_gl_copy_from_buffer,
        .mark = sn_gl_mark,
        .begin_pass = sn_gl_begin_pass,
        .set_viewport = sn_gl_set_viewport,
        .set_scissor = sn_gl_set_scissor,
        .end_pass = sn_gl_end_pass,
        .draw = sn_gl_draw,
    };
    return &functions;
}
