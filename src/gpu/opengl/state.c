// Sets the state that recordings start from, and keeps a host's own across them.
#include "gpu/opengl/state.h"

// clang-format off
static const GLenum switches[] = {
    // On in the usual state.
    GL_FRAMEBUFFER_SRGB, GL_PROGRAM_POINT_SIZE, GL_TEXTURE_CUBE_MAP_SEAMLESS,
    // Off.
    GL_COLOR_LOGIC_OP, GL_CULL_FACE, GL_DEPTH_CLAMP, GL_DEPTH_TEST, GL_DITHER, GL_LINE_SMOOTH, GL_MULTISAMPLE,
    GL_POLYGON_OFFSET_FILL, GL_POLYGON_OFFSET_LINE, GL_POLYGON_SMOOTH, GL_PRIMITIVE_RESTART,
    GL_PRIMITIVE_RESTART_FIXED_INDEX, GL_RASTERIZER_DISCARD, GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_ALPHA_TO_ONE,
    GL_SAMPLE_COVERAGE, GL_SAMPLE_MASK, GL_SAMPLE_SHADING, GL_STENCIL_TEST,
    GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE1, GL_CLIP_DISTANCE2, GL_CLIP_DISTANCE3,
    GL_CLIP_DISTANCE4, GL_CLIP_DISTANCE5, GL_CLIP_DISTANCE6, GL_CLIP_DISTANCE7,
};

static const GLenum stores[SN_GL_STORE_COUNT] = {
    GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT, // 1 in the usual state, and the others 0
    GL_PACK_ROW_LENGTH, GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_IMAGES,
    GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,
    GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES,
};
// clang-format on

// Where something is bound, and the name by which to ask what is there.
typedef struct target {
    GLenum target, binding;
} target;

static const target buffer_targets[SN_GL_BUFFER_TARGET_COUNT] = {
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING},
    {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING},
    {GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING},
    {GL_DISPATCH_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER_BINDING},
    {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
};

static const target texture_targets[SN_GL_TEXTURE_TARGET_COUNT] = {
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY},
};

static void get_settings(sn_gl_settings* settings) {
    settings->switches = 0;
    for (size_t i = 0; i < SN_COUNT_OF(switches); i++) {
        settings->switches |= (uint64_t)glIsEnabled(switches[i]) << i;
    }
    for (size_t i = 0; i < SN_COUNT_OF(stores); i++) {
        glGetIntegerv(stores[i], &settings->stores[i]);
    }
    glGetIntegerv(GL_CLIP_ORIGIN, &settings->clip_origin);
    glGetIntegerv(GL_CLIP_DEPTH_MODE, &settings->clip_depth);
    glGetIntegerv(GL_DEPTH_FUNC, &settings->depth_function);
    glGetIntegerv(GL_CULL_FACE_MODE, &settings->cull_face);
    glGetIntegerv(GL_FRONT_FACE, &settings->front_face);
    glGetIntegerv(GL_PROVOKING_VERTEX, &settings->provoking_vertex);
    glGetIntegerv(GL_POLYGON_MODE, settings->polygon_mode);
    glGetBooleanv(GL_DEPTH_WRITEMASK, &settings->depth_mask);
    settings->scissor_test = glIsEnabled(GL_SCISSOR_TEST);
    glGetFloatv(GL_LINE_WIDTH, &settings->line_width);
    glGetDoublev(GL_DEPTH_RANGE, settings->depth_range);
    glGetFloatv(GL_VIEWPORT, settings->viewport);
    glGetIntegerv(GL_SCISSOR_BOX, settings->scissor);
    for (GLuint i = 0; i < SN_GPU_MAX_COLORS; i++) {
        struct sn_gl_color_settings* color = &settings->colors[i];
        color->blends = glIsEnabledi(GL_BLEND, i);
        glGetBooleani_v(GL_COLOR_WRITEMASK, i, color->mask);
        glGetIntegeri_v(GL_BLEND_SRC_RGB, i, &color->source[0]);
        glGetIntegeri_v(GL_BLEND_SRC_ALPHA, i, &color->source[1]);
        glGetIntegeri_v(GL_BLEND_DST_RGB, i, &color->destination[0]);
        glGetIntegeri_v(GL_BLEND_DST_ALPHA, i, &color->destination[1]);
        glGetIntegeri_v(GL_BLEND_EQUATION_RGB, i, &color->equation[0]);
        glGetIntegeri_v(GL_BLEND_EQUATION_ALPHA, i, &color->equation[1]);
    }
}

static void set_settings(const sn_gl_settings* settings) {
    for (size_t i = 0; i < SN_COUNT_OF(switches); i++) {
        sn_gl_switch(switches[i], settings->switches >> i & 1);
    }
    for (size_t i = 0; i < SN_COUNT_OF(stores); i++) {
        glPixelStorei(stores[i], settings->stores[i]);
    }
    glClipControl((GLenum)settings->clip_origin, (GLenum)settings->clip_depth);
    glDepthFunc((GLenum)settings->depth_function);
    glCullFace((GLenum)settings->cull_face);
    glFrontFace((GLenum)settings->front_face);
    glProvokingVertex((GLenum)settings->provoking_vertex);
    glPolygonMode(GL_FRONT_AND_BACK, (GLenum)settings->polygon_mode[0]);
    glDepthMask(settings->depth_mask);
    sn_gl_switch(GL_SCISSOR_TEST, settings->scissor_test);
    glLineWidth(settings->line_width);
    glDepthRangeIndexed(0, settings->depth_range[0], settings->depth_range[1]);
    glViewportIndexedfv(0, settings->viewport);
    glScissorIndexedv(0, settings->scissor);
    for (GLuint i = 0; i < SN_GPU_MAX_COLORS; i++) {
        const struct sn_gl_color_settings* color = &settings->colors[i];
        (color->blends ? glEnablei : glDisablei)(GL_BLEND, i);
        glColorMaski(i, color->mask[0], color->mask[1], color->mask[2], color->mask[3]);
        glBlendFuncSeparatei(i, (GLenum)color->source[0], (GLenum)color->destination[0],
                             (GLenum)color->source[1], (GLenum)color->destination[1]);
        glBlendEquationSeparatei(i, (GLenum)color->equation[0], (GLenum)color->equation[1]);
    }
}

void sn_gl_set_usual_state(void) {
    sn_gl_settings usual = {
        .switches = 0x7,
        .stores = {1, 1},
        .clip_origin = GL_UPPER_LEFT, // which puts the top of the picture in row 0
        .clip_depth = GL_ZERO_TO_ONE,
        .depth_function = GL_GEQUAL,
        .cull_face = GL_BACK,
        .front_face = GL_CCW,
        .provoking_vertex = GL_FIRST_VERTEX_CONVENTION,
        .polygon_mode = {GL_FILL},
        .line_width = 1,
        .depth_range = {0, 1},
    };
    for (size_t i = 0; i < SN_GPU_MAX_COLORS; i++) {
        usual.colors[i] = (struct sn_gl_color_settings){
            .mask = {GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE},
            .equation = {GL_FUNC_ADD, GL_FUNC_ADD},
        };
    }
    set_settings(&usual);
}

static sn_gl_range get_range(GLuint unit, GLenum binding, GLenum start, GLenum size) {
    sn_gl_range range;
    glGetIntegeri_v(binding, unit, &range.buffer);
    glGetInteger64i_v(start, unit, &range.start);
    glGetInteger64i_v(size, unit, &range.size);
    return range;
}

static void set_range(GLenum buffer_target, GLuint unit, sn_gl_range range) {
    if (range.buffer && range.size > 0) {
        glBindBufferRange(buffer_target, unit, (GLuint)range.buffer, range.start, range.size);
    } else {
        glBindBufferBase(buffer_target, unit, (GLuint)range.buffer);
    }
}

void sn_gl_save_state(sn_gl_state* state, const GLuint unit_counts[SN_GL_UNIT_KIND_COUNT]) {
    get_settings(&state->settings);
    glGetIntegerv(GL_CURRENT_PROGRAM, &state->program);
    glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &state->vertex_array);
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &state->draw_framebuffer);
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &state->read_framebuffer);
    glGetIntegerv(GL_ACTIVE_TEXTURE, &state->active_texture);
    for (size_t i = 0; i < SN_COUNT_OF(buffer_targets); i++) {
        glGetIntegerv(buffer_targets[i].binding, &state->buffers[i]);
    }
    for (GLuint i = 0; i < unit_counts[SN_GL_UNIFORM_UNIT]; i++) {
        state->uniforms[i] =
            get_range(i, GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE);
    }
    for (GLuint i = 0; i < unit_counts[SN_GL_STORAGE_UNIT]; i++) {
        state->storage[i] = get_range(i, GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
                                      GL_SHADER_STORAGE_BUFFER_SIZE);
    }
    for (GLuint i = 0; i < unit_counts[SN_GL_TEXTURE_UNIT]; i++) {
        glActiveTexture(GL_TEXTURE0 + i);
        glGetIntegerv(GL_SAMPLER_BINDING, &state->samplers[i]);
        for (size_t j = 0; j < SN_COUNT_OF(texture_targets); j++) {
            glGetIntegerv(texture_targets[j].binding, &state->textures[i][j]);
        }
    }
    for (GLuint i = 0; i < unit_counts[SN_GL_IMAGE_UNIT]; i++) {
        struct sn_gl_image* image = &state->images[i];
        glGetIntegeri_v(GL_IMAGE_BINDING_NAME, i, &image->texture);
        glGetIntegeri_v(GL_IMAGE_BINDING_LEVEL, i, &image->level);
        glGetIntegeri_v(GL_IMAGE_BINDING_LAYERED, i, &image->layered);
        glGetIntegeri_v(GL_IMAGE_BINDING_LAYER, i, &image->layer);
        glGetIntegeri_v(GL_IMAGE_BINDING_ACCESS, i, &image->access);
        glGetIntegeri_v(GL_IMAGE_BINDING_FORMAT, i, &image->format);
    }
}

void sn_gl_restore_state(const sn_gl_state* state, const GLuint unit_counts[SN_GL_UNIT_KIND_COUNT]) {
    for (GLuint i = 0; i < unit_counts[SN_GL_UNIFORM_UNIT]; i++) {
        set_range(GL_UNIFORM_BUFFER, i, state->uniforms[i]);
    }
    for (GLuint i = 0; i < unit_counts[SN_GL_STORAGE_UNIT]; i++) {
        set_range(GL_SHADER_STORAGE_BUFFER, i, state->storage[i]);
    }
    for (GLuint i = 0; i < unit_counts[SN_GL_TEXTURE_UNIT]; i++) {
        glActiveTexture(GL_TEXTURE0 + i);
        glBindSampler(i, (GLuint)state->samplers[i]);
        for (size_t j = 0; j < SN_COUNT_OF(texture_targets); j++) {
            glBindTexture(texture_targets[j].target, (GLuint)state->textures[i][j]);
        }
    }
    for (GLuint i = 0; i < unit_counts[SN_GL_IMAGE_UNIT]; i++) {
        const struct sn_gl_image* image = &state->images[i];
        glBindImageTexture(i, (GLuint)image->texture, image->level, image->layered != 0, image->layer,
                           (GLenum)image->access, (GLenum)image->format);
    }
    // After the ranges, which bind these too.
    for (size_t i = 0; i < SN_COUNT_OF(buffer_targets); i++) {
        glBindBuffer(buffer_targets[i].target, (GLuint)state->buffers[i]);
    }
    glActiveTexture((GLenum)state->active_texture);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)state->draw_framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)state->read_framebuffer);
    glBindVertexArray((GLuint)state->vertex_array);
    glUseProgram((GLuint)state->program);
    set_settings(&state->settings);
}
