// Compiles and links a pipeline's shaders. Drivers keep their own cache of the results on disk.
#include "gpu/opengl/device.h"

enum {
    LOG_BYTES = 400,
};

sn_gl_unit sn_gl_get_unit(const sn_gpu_slots* slots, uint32_t slot) {
    const uint64_t masks[SN_GL_UNIT_KIND_COUNT] = {slots->uniform_buffers | SN_GPU_SLOT_BIT(0),
                                                   slots->storage_buffers, slots->textures, slots->images};
    sn_gl_unit_kind kind = SN_GL_UNIFORM_UNIT;
    while (kind < SN_GL_IMAGE_UNIT && !(masks[kind] & SN_GPU_SLOT_BIT(slot))) {
        kind++;
    }
    return (sn_gl_unit){kind, (GLuint)__builtin_popcountll(masks[kind] & (SN_GPU_SLOT_BIT(slot) - 1))};
}

static sn_status take_units(sn_gl_device* device, const sn_gpu_slots* slots, sn_diagnostic* error) {
    static const char* const names[SN_GL_UNIT_KIND_COUNT] = {"uniform buffers", "storage buffers", "textures",
                                                             "images"};
    for (uint64_t left = sn_gpu_slots_get_all(slots); left; left &= left - 1) {
        sn_gl_unit unit = sn_gl_get_unit(slots, (uint32_t)__builtin_ctzll(left));
        if (unit.index >= device->unit_limits[unit.kind]) {
            return SN_FAIL(error, SN_ERROR_LIMIT, "a shader needs more than the device's %u %s",
                           device->unit_limits[unit.kind], names[unit.kind]);
        }
        device->unit_counts[unit.kind] = SN_MAX(device->unit_counts[unit.kind], unit.index + 1);
    }
    return SN_OK;
}

static sn_status attach_source(GLuint program, GLenum type, const char* source, sn_diagnostic* error) {
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    char log[LOG_BYTES] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader); // it lives as long as the program
    return compiled ? SN_OK : SN_FAIL(error, SN_ERROR_DRIVER, "OpenGL cannot compile a shader: %s", log);
}

static sn_status attach_stage(sn_context* context, const sn_gl_pipeline* pipeline, GLenum type,
                              sn_gpu_shader shader, sn_diagnostic* error) {
    char* translated = NULL;
    sn_status status = shader.glsl ? SN_OK : sn_gl_translate(context, shader, &translated, error);
    if (status != SN_OK) {
        return status;
    }
    char* source = sn_gl_specialize(context, shader.glsl ? shader.glsl : translated,
                                    type == GL_VERTEX_SHADER ? 'v' : 'f', &pipeline->base);
    status = source ? attach_source(pipeline->program, type, source, error) : sn_fail_memory(error);
    sn_free(context, source);
    sn_free(context, translated);
    return status;
}

sn_status sn_gl_create_program(sn_gl_device* device, sn_gl_pipeline* pipeline, sn_diagnostic* error) {
    const sn_gpu_pipeline_desc* desc = &pipeline->base.desc;
    const sn_gpu_shader shaders[] = {desc->compute, desc->vertex, desc->fragment};
    const GLenum types[] = {GL_COMPUTE_SHADER, GL_VERTEX_SHADER, GL_FRAGMENT_SHADER};
    pipeline->program = glCreateProgram();
    sn_status status = take_units(device, &pipeline->base.slots, error);
    for (size_t i = 0; status == SN_OK && i < SN_COUNT_OF(shaders); i++) {
        if (shaders[i].words) {
            status = attach_stage(device->gpu.context, pipeline, types[i], shaders[i], error);
        }
    }
    if (status != SN_OK) {
        return status;
    }
    glLinkProgram(pipeline->program);
    GLint linked = GL_FALSE;
    char log[LOG_BYTES] = "";
    glGetProgramiv(pipeline->program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(pipeline->program, sizeof log, NULL, log);
    return linked ? SN_OK : SN_FAIL(error, SN_ERROR_DRIVER, "OpenGL cannot link a program: %s", log);
}
