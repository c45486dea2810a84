// Buffers, textures and samplers. Making them binds nothing, so a host's state is safe.
#include "gpu/opengl/device.h"

sn_gl_format sn_gl_get_format(sn_gpu_format format) {
    static const sn_gl_format formats[SN_GPU_FORMAT_COUNT] = {
        [SN_GPU_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
        [SN_GPU_RGBA8_SRGB] = {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
        [SN_GPU_RGBA16F] = {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
        [SN_GPU_RGBA32F] = {GL_RGBA32F, GL_RGBA, GL_FLOAT},
        [SN_GPU_R16F] = {GL_R16F, GL_RED, GL_HALF_FLOAT},
        [SN_GPU_R32F] = {GL_R32F, GL_RED, GL_FLOAT},
        [SN_GPU_R32UI] = {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT},
        [SN_GPU_DEPTH32F] = {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
        [SN_GPU_BC5] = {GL_COMPRESSED_RG_RGTC2, 0, 0},
        [SN_GPU_BC7] = {GL_COMPRESSED_RGBA_BPTC_UNORM, 0, 0},
        [SN_GPU_BC7_SRGB] = {GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM, 0, 0},
    };
    return formats[format];
}

static void create_buffer(sn_gl_buffer* buffer) {
    GLsizeiptr size = (GLsizeiptr)buffer->base.size;
    glCreateBuffers(1, &buffer->name);
    if (buffer->base.heap == SN_GPU_HEAP_DEVICE) {
        glNamedBufferStorage(buffer->name, size, NULL, 0);
        return;
    }
    GLbitfield access = GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    access |= buffer->base.heap == SN_GPU_HEAP_UPLOAD ? GL_MAP_WRITE_BIT : GL_MAP_READ_BIT;
    glNamedBufferStorage(buffer->name, size, NULL, access | GL_CLIENT_STORAGE_BIT);
    buffer->base.mapped = glMapNamedBufferRange(buffer->name, 0, size, access);
}

static void create_texture(sn_gl_texture* texture) {
    const sn_gpu_texture_desc* desc = &texture->base.desc;
    GLenum format = sn_gl_get_format(desc->format).internal;
    GLsizei width = (GLsizei)desc->width, height = (GLsizei)desc->height;
    GLsizei levels = (GLsizei)desc->level_count, samples = (GLsizei)desc->sample_count;
    if (samples > 1 && desc->layer_count > 0) {
        glCreateTextures(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, 1, &texture->name);
        glTextureStorage3DMultisample(texture->name, samples, format, width, height, 1, GL_TRUE);
    } else if (samples > 1) {
        glCreateTextures(GL_TEXTURE_2D_MULTISAMPLE, 1, &texture->name);
        glTextureStorage2DMultisample(texture->name, samples, format, width, height, GL_TRUE);
    } else if (desc->layer_count > 0) {
        glCreateTextures(GL_TEXTURE_2D_ARRAY, 1, &texture->name);
        glTextureStorage3D(texture->name, levels, format, width, height, (GLsizei)desc->layer_count);
    } else {
        glCreateTextures(desc->cube ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D, 1, &texture->name);
        glTextureStorage2D(texture->name, levels, format, width, height);
    }
    if (desc->cube && desc->usage == SN_GPU_STORAGE) {
        glGenTextures(1, &texture->faces);
        glTextureView(texture->faces, GL_TEXTURE_2D_ARRAY, texture->name, format, 0, desc->level_count, 0, 6);
    }
}

static void create_sampler(const sn_gl_device* device, sn_gl_sampler* sampler) {
    static const GLint wraps[] = {
        [SN_GPU_REPEAT] = GL_REPEAT, [SN_GPU_MIRROR] = GL_MIRRORED_REPEAT, [SN_GPU_CLAMP] = GL_CLAMP_TO_EDGE};
    static const GLint filters[] = {GL_LINEAR, GL_NEAREST};
    static const GLint mip_filters[2][2] = {{GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_NEAREST},
                                            {GL_NEAREST_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_NEAREST}};
    const sn_gpu_sampler_desc* desc = &sampler->base.desc;
    glCreateSamplers(1, &sampler->name);
    GLuint name = sampler->name;
    glSamplerParameteri(name, GL_TEXTURE_MAG_FILTER, filters[desc->nearest_mag]);
    glSamplerParameteri(name, GL_TEXTURE_MIN_FILTER,
                        desc->no_mips ? filters[desc->nearest_min]
                                      : mip_filters[desc->nearest_min][desc->nearest_mip]);
    glSamplerParameteri(name, GL_TEXTURE_WRAP_S, wraps[desc->wrap_u]);
    glSamplerParameteri(name, GL_TEXTURE_WRAP_T, wraps[desc->wrap_v]);
    if (desc->anisotropic && device->gpu.info.has_anisotropy) {
        glSamplerParameterf(name, GL_TEXTURE_MAX_ANISOTROPY, device->max_anisotropy);
    }
}

sn_status sn_gl_create_resource(sn_gpu* gpu, sn_gpu_resource* resource, sn_diagnostic* error) {
    static const char* const tasks[SN_GPU_KIND_COUNT] = {"make a buffer", "make a texture", "make a sampler",
                                                         "make a program"};
    sn_gl_device* device = (sn_gl_device*)gpu;
    sn_gpu_count_allocation(gpu, resource, true);
    sn_status status = sn_gl_enter(device, error);
    if (status != SN_OK) {
        return status;
    }
    if (resource->kind == SN_GPU_BUFFER) {
        create_buffer((sn_gl_buffer*)resource);
    } else if (resource->kind == SN_GPU_TEXTURE) {
        create_texture((sn_gl_texture*)resource);
    } else if (resource->kind == SN_GPU_SAMPLER) {
        create_sampler(device, (sn_gl_sampler*)resource);
    } else {
        status = sn_gl_create_program(device, (sn_gl_pipeline*)resource, error);
    }
    return sn_gl_leave(device, status, tasks[resource->kind], error);
}

void sn_gl_release(sn_gpu* gpu, sn_gpu_resource* resource) {
    sn_gl_device* device = (sn_gl_device*)gpu;
    sn_gpu_count_allocation(gpu, resource, false);
    if (sn_gl_enter(device, NULL) != SN_OK) {
        return; // it goes with the context
    }
    if (resource->kind == SN_GPU_BUFFER) {
        glDeleteBuffers(1, &((sn_gl_buffer*)resource)->name);
    } else if (resource->kind == SN_GPU_TEXTURE) {
        glDeleteTextures(1, &((sn_gl_texture*)resource)->faces);
        glDeleteTextures(1, &((sn_gl_texture*)resource)->name);
    } else if (resource->kind == SN_GPU_SAMPLER) {
        glDeleteSamplers(1, &((sn_gl_sampler*)resource)->name);
    } else {
        glDeleteProgram(((sn_gl_pipeline*)resource)->program);
    }
    sn_gl_leave(device, SN_OK, "free a resource", NULL);
}
