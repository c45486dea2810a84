// Turns a recording into OpenGL's calls.
#include "gpu/opengl/device.h"

#include "gpu/opengl/state.h"

// With a buffer bound, OpenGL takes a pointer to mean an offset in it.
static void* as_pointer(uint64_t offset) {
    return (void*)(uintptr_t)offset;
}

static void copy_buffer(const sn_gl_copy* copy) {
    glCopyNamedBufferSubData(sn_gl_get_buffer(copy->span.buffer), sn_gl_get_buffer(copy->to.buffer),
                             (GLintptr)copy->span.offset, (GLintptr)copy->to.offset,
                             (GLsizeiptr)copy->span.size);
}

static void copy_to_texture(const sn_gl_copy* copy) {
    const sn_gpu_texture_desc* desc = &copy->texture->desc;
    sn_gl_format format = sn_gl_get_format(desc->format);
    GLuint name = sn_gl_get_texture(copy->texture);
    GLint level = (GLint)copy->level;
    sn_gpu_rect area = sn_gpu_get_level_area(desc, copy->level);
    GLsizei width = (GLsizei)area.width, height = (GLsizei)area.height;
    GLsizei layers = (GLsizei)sn_gpu_get_layer_count(desc), size = (GLsizei)copy->span.size;
    const void* bytes = as_pointer(copy->span.offset);
    bool is_flat = !desc->cube && desc->layer_count == 0;

    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, sn_gl_get_buffer(copy->span.buffer));
    if (format.type && is_flat) {
        glTextureSubImage2D(name, level, 0, 0, width, height, format.channels, format.type, bytes);
    } else if (format.type) {
        glTextureSubImage3D(name, level, 0, 0, 0, width, height, layers, format.channels, format.type, bytes);
    } else if (is_flat) {
        glCompressedTextureSubImage2D(name, level, 0, 0, width, height, format.internal, size, bytes);
    } else {
        glCompressedTextureSubImage3D(name, level, 0, 0, 0, width, height, layers, format.internal, size,
                                      bytes);
    }
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

static void copy_from_texture(const sn_gl_copy* copy) {
    sn_gl_format format = sn_gl_get_format(copy->texture->desc.format);
    GLuint name = sn_gl_get_texture(copy->texture);
    GLsizei size = (GLsizei)copy->span.size;
    void* bytes = as_pointer(copy->span.offset);

    glBindBuffer(GL_PIXEL_PACK_BUFFER, sn_gl_get_buffer(copy->span.buffer));
    if (format.type) {
        glGetTextureImage(name, (GLint)copy->level, format.channels, format.type, size, bytes);
    } else {
        glGetCompressedTextureImage(name, (GLint)copy->level, size, bytes);
    }
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

static void set_pipeline(const sn_gl_pipeline* pipeline) {
    const sn_gpu_pipeline_desc* desc = &pipeline->base.desc;
    glUseProgram(pipeline->program);
    if (desc->compute.words) {
        return;
    }
    for (GLuint i = 0; i < desc->color_count; i++) {
        sn_gpu_blend blend = desc->colors[i].blend;
        (blend == SN_GPU_REPLACE ? glDisablei : glEnablei)(GL_BLEND, i);
        glBlendFunci(i, GL_ONE, blend == SN_GPU_OVER ? GL_ONE_MINUS_SRC_ALPHA : GL_ONE);
    }
    sn_gl_switch(GL_DEPTH_TEST, desc->depth != SN_GPU_DEPTH_NONE);
    glDepthMask(desc->depth == SN_GPU_DEPTH_WRITE);
    sn_gl_switch(GL_DEPTH_CLAMP, desc->depth_clamp);
    sn_gl_switch(GL_MULTISAMPLE, desc->sample_count > 1);
}

static void bind(sn_gl_unit unit, const sn_gpu_binding* binding) {
    const sn_gl_texture* texture = (const sn_gl_texture*)binding->texture;
    if (unit.kind == SN_GL_TEXTURE_UNIT) {
        glBindTextureUnit(unit.index, texture->name);
        glBindSampler(unit.index, ((const sn_gl_sampler*)binding->sampler)->name);
    } else if (unit.kind == SN_GL_IMAGE_UNIT) {
        glBindImageTexture(unit.index, texture->faces ? texture->faces : texture->name, (GLint)binding->level,
                           GL_TRUE, 0, GL_READ_WRITE, sn_gl_get_format(texture->base.desc.format).internal);
    } else {
        glBindBufferRange(unit.kind == SN_GL_UNIFORM_UNIT ? GL_UNIFORM_BUFFER : GL_SHADER_STORAGE_BUFFER,
                          unit.index, sn_gl_get_buffer(binding->span.buffer), (GLintptr)binding->span.offset,
                          (GLsizeiptr)binding->span.size);
    }
}

static void dispatch(const uint32_t groups[3], sn_gpu_span counts) {
    if (counts.buffer) {
        glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, sn_gl_get_buffer(counts.buffer));
        glDispatchComputeIndirect((GLintptr)counts.offset);
    } else {
        glDispatchCompute(groups[0], groups[1], groups[2]);
    }
}

static void attach(GLuint framebuffer, const sn_gpu_pass_desc* pass) {
    GLenum outputs[SN_GPU_MAX_COLORS];
    uint32_t count = sn_gpu_pass_count_colors(pass);
    for (uint32_t i = 0; i < SN_GPU_MAX_COLORS; i++) {
        GLuint name = i < count ? sn_gl_get_texture(pass->colors[i]) : 0;
        glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0 + i, name, 0);
        outputs[i] = i < count ? GL_COLOR_ATTACHMENT0 + i : GL_NONE;
    }
    glNamedFramebufferTexture(framebuffer, GL_DEPTH_ATTACHMENT,
                              pass->depth ? sn_gl_get_texture(pass->depth) : 0, 0);
    glNamedFramebufferDrawBuffers(framebuffer, SN_GPU_MAX_COLORS, outputs);
}

static void begin_pass(GLuint framebuffer, const sn_gpu_pass_desc* pass) {
    attach(framebuffer, pass);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glDepthMask(GL_TRUE);
    for (uint32_t i = 0; !pass->keep_colors && i < sn_gpu_pass_count_colors(pass); i++) {
        if (pass->colors[i]->desc.format == SN_GPU_R32UI) {
            glClearBufferuiv(GL_COLOR, (GLint)i, (const GLuint[4]){0});
        } else {
            glClearBufferfv(GL_COLOR, (GLint)i, (const GLfloat[4]){0});
        }
    }
    if (pass->depth && !pass->keep_depth) {
        glClearBufferfv(GL_DEPTH, 0, &(const GLfloat){0});
    }
    glEnable(GL_SCISSOR_TEST);
}

// A texture that stayed attached would outlive its deletion.
static void end_pass(GLuint framebuffer) {
    glDisable(GL_SCISSOR_TEST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    attach(framebuffer, &(sn_gpu_pass_desc){0});
}

static void draw(sn_gpu_topology topology, const sn_gpu_draw_desc* desc) {
    static const GLenum modes[] = {
        [SN_GPU_TRIANGLES] = GL_TRIANGLES, [SN_GPU_LINES] = GL_LINES, [SN_GPU_POINTS] = GL_POINTS};
    sn_gl_switch(GL_CULL_FACE, desc->cull_back);
    glFrontFace(desc->mirrored ? GL_CW : GL_CCW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, desc->indices ? sn_gl_get_buffer(desc->indices) : 0);
    if (desc->commands) {
        glBindBuffer(GL_DRAW_INDIRECT_BUFFER, sn_gl_get_buffer(desc->commands));
        if (desc->indices) {
            glDrawElementsIndirect(modes[topology], GL_UNSIGNED_INT, as_pointer(desc->command_offset));
        } else {
            glDrawArraysIndirect(modes[topology], as_pointer(desc->command_offset));
        }
    } else if (desc->indices) {
        glDrawElementsInstancedBaseInstance(modes[topology], (GLsizei)desc->index_count, GL_UNSIGNED_INT,
                                            as_pointer(desc->first_index * sizeof(uint32_t)),
                                            (GLsizei)desc->instance_count, desc->first_instance);
    } else {
        glDrawArraysInstancedBaseInstance(modes[topology], (GLint)desc->first_index,
                                          (GLsizei)desc->index_count, (GLsizei)desc->instance_count,
                                          desc->first_instance);
    }
}

void sn_gl_play(sn_gl_device* device) {
    glBindVertexArray(device->vertex_array);
    if (device->pushed.count > 0) {
        glNamedBufferData(device->push_buffer, device->pushed.count, device->pushed.items, GL_STREAM_DRAW);
    }
    sn_gpu_topology topology = SN_GPU_TRIANGLES;
    for (uint32_t i = 0; i < device->commands.count; i++) {
        const sn_gl_command* command = &device->commands.items[i];
        const sn_gpu_rect* area = &command->area;
        switch (command->operation) {
        case SN_GL_COPY_BUFFER:
            copy_buffer(&command->copy);
            break;
        case SN_GL_COPY_TO_TEXTURE:
            copy_to_texture(&command->copy);
            break;
        case SN_GL_COPY_FROM_TEXTURE:
            copy_from_texture(&command->copy);
            break;
        case SN_GL_GENERATE_MIPS:
            glGenerateTextureMipmap(sn_gl_get_texture(command->copy.texture));
            break;
        case SN_GL_BARRIER:
            glMemoryBarrier(GL_ALL_BARRIER_BITS);
            break;
        case SN_GL_TIMESTAMP:
            glQueryCounter(command->query, GL_TIMESTAMP);
            break;
        case SN_GL_SET_PIPELINE:
            set_pipeline(command->pipeline);
            topology = command->pipeline->base.desc.topology;
            break;
        case SN_GL_BIND:
            bind(command->bind.unit, &command->bind.binding);
            break;
        case SN_GL_PUSH:
            glBindBufferRange(GL_UNIFORM_BUFFER, 0, device->push_buffer, command->push_offset,
                              SN_GPU_PUSH_BYTES);
            break;
        case SN_GL_DISPATCH:
            dispatch(command->dispatch.groups, command->dispatch.counts);
            break;
        case SN_GL_BEGIN_PASS:
            begin_pass(device->framebuffer, &command->pass);
            break;
        case SN_GL_SET_VIEWPORT:
            glViewportIndexedf(0, (float)area->x, (float)area->y, (float)area->width, (float)area->height);
            break;
        case SN_GL_SET_SCISSOR:
            glScissorIndexed(0, (GLint)area->x, (GLint)area->y, (GLsizei)area->width, (GLsizei)area->height);
            break;
        case SN_GL_DRAW:
            draw(topology, &command->draw);
            break;
        case SN_GL_END_PASS:
            end_pass(device->framebuffer);
            break;
        }
    }
    if (device->needs_barrier) {
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
    }
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
}
