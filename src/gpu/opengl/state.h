// The state of a context that recordings rely on or change.
#pragma once

#include "gpu/opengl/device.h"

enum {
    SN_GL_STORE_COUNT = 13,
    SN_GL_BUFFER_TARGET_COUNT = 6,
    SN_GL_TEXTURE_TARGET_COUNT = 5,
};

// All but what is bound.
typedef struct sn_gl_settings {
    uint64_t switches;
    GLint stores[SN_GL_STORE_COUNT];
    GLint clip_origin, clip_depth, depth_function, cull_face, front_face, provoking_vertex;
    GLint polygon_mode[2];
    GLboolean depth_mask, scissor_test;
    GLfloat line_width;
    GLdouble depth_range[2];
    GLfloat viewport[4];
    GLint scissor[4];
    struct sn_gl_color_settings {
        GLboolean blends;
        GLboolean mask[4];
        GLint source[2], destination[2], equation[2]; // for colour, then for alpha
    } colors[SN_GPU_MAX_COLORS];
} sn_gl_settings;

typedef struct sn_gl_range {
    GLint buffer;
    GLint64 start, size;
} sn_gl_range;

typedef struct sn_gl_state {
    sn_gl_settings settings;
    GLint program, vertex_array, draw_framebuffer, read_framebuffer, active_texture;
    GLint buffers[SN_GL_BUFFER_TARGET_COUNT];
    sn_gl_range uniforms[SN_GPU_SLOT_COUNT], storage[SN_GPU_SLOT_COUNT];
    GLint textures[SN_GPU_SLOT_COUNT][SN_GL_TEXTURE_TARGET_COUNT];
    GLint samplers[SN_GPU_SLOT_COUNT];
    struct sn_gl_image {
        GLint texture, level, layered, layer, access, format;
    } images[SN_GPU_SLOT_COUNT];
} sn_gl_state;

static inline void sn_gl_switch(GLenum capability, bool on) {
    (on ? glEnable : glDisable)(capability);
}

// What every recording starts from: the conventions of gpu.h.
void sn_gl_set_usual_state(void);

// `unit_counts` says how many units of each kind recordings use.
void sn_gl_save_state(sn_gl_state* state, const GLuint unit_counts[SN_GL_UNIT_KIND_COUNT]);
void sn_gl_restore_state(const sn_gl_state* state, const GLuint unit_counts[SN_GL_UNIT_KIND_COUNT]);
