// The OpenGL 4.5 backend.
//
// OpenGL runs each call as it is made, while a recording may still fail and its staging memory is not filled
// yet. So calls are kept in a list, which the submit plays. The context is current only between sn_gl_enter
// and sn_gl_leave, which lets a device change threads and several devices share one.
#pragma once

#include "gpu/backend.h"

#define EGL_NO_X11
#include <epoxy/egl.h>
#include <epoxy/gl.h>

#define SN_GL_INSTALL_HINT                                                                                   \
    "install your graphics card's OpenGL driver, or Mesa's, which also draws without a card (on Debian and " \
    "Ubuntu: sudo apt install libegl1 libopengl0 libgl1-mesa-dri)"

typedef struct sn_gl_buffer {
    sn_gpu_buffer base;
    GLuint name;
} sn_gl_buffer;

typedef struct sn_gl_texture {
    sn_gpu_texture base;
    GLuint name;
    GLuint faces; // a storage cube's faces as an array, which is how shaders write them
} sn_gl_texture;

typedef struct sn_gl_sampler {
    sn_gpu_sampler base;
    GLuint name;
} sn_gl_sampler;

typedef struct sn_gl_pipeline {
    sn_gpu_pipeline base;
    GLuint program;
} sn_gl_pipeline;

typedef struct sn_gl_format {
    GLenum internal;
    GLenum channels, type; // of the bytes that are copied; 0 for blocks
} sn_gl_format;

// OpenGL numbers each of these from 0, and has as few as eight of one.
typedef enum sn_gl_unit_kind {
    SN_GL_UNIFORM_UNIT,
    SN_GL_STORAGE_UNIT,
    SN_GL_TEXTURE_UNIT,
    SN_GL_IMAGE_UNIT,
    SN_GL_UNIT_KIND_COUNT,
} sn_gl_unit_kind;

typedef struct sn_gl_unit {
    sn_gl_unit_kind kind;
    GLuint index;
} sn_gl_unit;

typedef enum sn_gl_operation {
    SN_GL_COPY_BUFFER,
    SN_GL_COPY_TO_TEXTURE,
    SN_GL_COPY_FROM_TEXTURE,
    SN_GL_GENERATE_MIPS,
    SN_GL_BARRIER,
    SN_GL_TIMESTAMP,
    SN_GL_SET_PIPELINE,
    SN_GL_BIND,
    SN_GL_PUSH,
    SN_GL_DISPATCH,
    SN_GL_BEGIN_PASS,
    SN_GL_SET_VIEWPORT,
    SN_GL_SET_SCISSOR,
    SN_GL_DRAW,
    SN_GL_END_PASS,
} sn_gl_operation;

typedef struct sn_gl_copy {
    sn_gpu_span span;
    sn_gpu_span to;          // for a copy between buffers
    sn_gpu_texture* texture; // for the others
    uint32_t level;
} sn_gl_copy;

typedef struct sn_gl_command {
    sn_gl_operation operation;
    union {
        sn_gl_copy copy;
        GLuint query;
        const sn_gl_pipeline* pipeline;
        struct {
            sn_gl_unit unit;
            sn_gpu_binding binding;
        } bind;
        uint32_t push_offset; // in the device's `pushed`
        struct {
            uint32_t groups[3];
            sn_gpu_span counts; // replaces them if it has a buffer
        } dispatch;
        sn_gpu_pass_desc pass;
        sn_gpu_rect area;
        sn_gpu_draw_desc draw;
    };
} sn_gl_command;

typedef struct sn_gl_frame {
    uint64_t serial;
    GLsync fence; // NULL once it has been seen to finish
    bool timed;
    uint32_t mark_count;
    uint8_t mark_timers[SN_GPU_MAX_MARKS];
    GLuint timestamps[SN_GPU_MAX_MARKS + 2]; // the start, each mark, the end
} sn_gl_frame;

// What EGL had current on the thread.
typedef struct sn_egl_current {
    EGLenum api;
    EGLDisplay display;
    EGLSurface draw, read;
    EGLContext context;
} sn_egl_current;

typedef struct sn_egl {
    EGLDisplay display;
    EGLContext context;
    sn_egl_current interrupted;
} sn_egl;

typedef enum sn_gl_owner {
    SN_GL_NO_CONTEXT,
    SN_GL_HEADLESS, // ours, through EGL
    SN_GL_WINDOW,   // the surface made it for us
    SN_GL_HOST,     // the host draws with it too
} sn_gl_owner;

typedef struct sn_gl_device {
    sn_gpu gpu;
    sn_gl_owner owner;
    sn_egl egl;
    bool validates;
    struct {
        GLDEBUGPROC callback;
        void* user;
        GLboolean enabled, synchronous;
    } host_debug;

    float max_anisotropy;
    GLuint unit_limits[SN_GL_UNIT_KIND_COUNT];
    GLuint unit_counts[SN_GL_UNIT_KIND_COUNT]; // the most that any pipeline has used
    GLuint vertex_array, framebuffer, push_buffer;
    uint32_t shown_width, shown_height;
    sn_gl_frame frames[SN_GPU_FRAMES_IN_FLIGHT];

    // The recording.
    SN_ARRAY(sn_gl_command) commands;
    SN_ARRAY(uint8_t) pushed; // each set of push constants, aligned as a binding
    const sn_gpu_pipeline* pipeline;
    bool needs_barrier; // shaders have written since the last one
} sn_gl_device;

static inline GLuint sn_gl_get_buffer(const sn_gpu_buffer* buffer) {
    return ((const sn_gl_buffer*)buffer)->name;
}

static inline GLuint sn_gl_get_texture(const sn_gpu_texture* texture) {
    return ((const sn_gl_texture*)texture)->name;
}

static inline sn_gl_frame* sn_gl_get_frame(sn_gl_device* device) {
    return &device->frames[device->gpu.serial % SN_GPU_FRAMES_IN_FLIGHT];
}

// ---- egl.c

sn_status sn_egl_count_devices(sn_context* context, uint32_t* count, sn_diagnostic* error);

// `index` is SN_NONE for the first card, or failing that the software driver.
sn_status sn_egl_open(sn_egl* egl, uint32_t index, bool debug, sn_diagnostic* error);
void sn_egl_close(sn_egl* egl);
bool sn_egl_enter(sn_egl* egl);
void sn_egl_leave(sn_egl* egl);

// ---- context.c

sn_status sn_gl_open_context(sn_gl_device* device, const sn_gpu_options* options, sn_diagnostic* error);
void sn_gl_close_context(sn_gl_device* device);

// Makes the context current. They do not nest, and a failed enter needs no leave.
sn_status sn_gl_enter(sn_gl_device* device, sn_diagnostic* error);

// Returns `status`, or if that is SN_OK any error of OpenGL's since the enter, as a failure to `task`.
sn_status sn_gl_leave(sn_gl_device* device, sn_status status, const char* task, sn_diagnostic* error);

// ---- resources.c

sn_gl_format sn_gl_get_format(sn_gpu_format format);
sn_status sn_gl_create_resource(sn_gpu* gpu, sn_gpu_resource* resource, sn_diagnostic* error);
void sn_gl_release(sn_gpu* gpu, sn_gpu_resource* resource);

// ---- programs.c

// A pipeline's slots of each kind take that kind's units in order. Uniform unit 0 is the push constants'.
sn_gl_unit sn_gl_get_unit(const sn_gpu_slots* slots, uint32_t slot);

// With the context current.
sn_status sn_gl_create_program(sn_gl_device* device, sn_gl_pipeline* pipeline, sn_diagnostic* error);

// ---- source.c

// Fits translated GLSL to a pipeline's units and constants, and gives its names the prefix `stage`. NULL if
// memory runs out; free it with sn_free.
char* sn_gl_specialize(sn_context* context, const char* glsl, char stage, const sn_gpu_pipeline* pipeline);

// ---- translate.c

// Does for a user's SPIR-V what the build does for ours. Free the text with sn_free.
sn_status sn_gl_translate(sn_context* context, sn_gpu_shader shader, char** glsl, sn_diagnostic* error);

// ---- commands.c

void sn_gl_copy_to_buffer(sn_gpu* gpu, sn_gpu_span from, sn_gpu_buffer* to, uint64_t offset);
void sn_gl_copy_from_buffer(sn_gpu* gpu, sn_gpu_span from, sn_gpu_span to);
void sn_gl_copy_to_texture(sn_gpu* gpu, sn_gpu_span from, sn_gpu_texture* to, uint32_t level);
void sn_gl_copy_from_texture(sn_gpu* gpu, sn_gpu_texture* from, uint32_t level, sn_gpu_span to);
void sn_gl_generate_mips(sn_gpu* gpu, sn_gpu_texture* texture);
void sn_gl_mark(sn_gpu* gpu, uint32_t timer);
void sn_gl_dispatch(sn_gpu* gpu, uint32_t groups_x, uint32_t groups_y, uint32_t groups_z);
void sn_gl_dispatch_indirect(sn_gpu* gpu, sn_gpu_span counts);
void sn_gl_begin_pass(sn_gpu* gpu, const sn_gpu_pass_desc* desc);
void sn_gl_set_viewport(sn_gpu* gpu, sn_gpu_rect area);
void sn_gl_set_scissor(sn_gpu* gpu, sn_gpu_rect area);
void sn_gl_draw(sn_gpu* gpu, const sn_gpu_draw_desc* desc);
void sn_gl_end_pass(sn_gpu* gpu);

// ---- play.c

// Runs the recording, with the context current and in its usual state.
void sn_gl_play(sn_gl_device* device);

// ---- frames.c

sn_status sn_gl_begin(sn_gpu* gpu, bool timed, sn_diagnostic* error);
void sn_gl_submit(sn_gpu* gpu, sn_gpu_texture* present);
sn_status sn_gl_wait(sn_gpu* gpu, uint64_t serial, sn_diagnostic* error);
