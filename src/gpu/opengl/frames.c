// Submitting a recording, showing its picture, and waiting for it.
#include "gpu/opengl/device.h"

#include "gpu/opengl/state.h"

#include <string.h>

sn_status sn_gl_begin(sn_gpu* gpu, bool timed, sn_diagnostic* error) {
    (void)error;
    sn_gl_device* device = (sn_gl_device*)gpu;
    device->commands.count = device->pushed.count = 0;
    device->pipeline = NULL;
    device->needs_barrier = false;
    sn_gl_frame* frame = sn_gl_get_frame(device);
    frame->serial = gpu->serial;
    frame->timed = timed;
    frame->mark_count = 0;
    return SN_OK;
}

// Row 0 of a framebuffer is its bottom, so the picture is turned over. False if the surface has no area.
static bool copy_to_surface(sn_gl_device* device, const sn_gpu_texture* picture, GLuint destination) {
    sn_gpu* gpu = &device->gpu;
    uint32_t width = 0, height = 0;
    gpu->surface.get_size(gpu->surface.user, &width, &height);
    if (width == 0 || height == 0) {
        return false;
    }
    gpu->stats.swapchain_count += width != device->shown_width || height != device->shown_height;
    gpu->stats.presented_count++;
    device->shown_width = width;
    device->shown_height = height;

    glDisable(GL_FRAMEBUFFER_SRGB); // the values are encoded already
    glNamedFramebufferTexture(device->framebuffer, GL_COLOR_ATTACHMENT0, sn_gl_get_texture(picture), 0);
    glBlitNamedFramebuffer(device->framebuffer, destination, 0, 0, (GLint)picture->desc.width,
                           (GLint)picture->desc.height, 0, (GLint)height, (GLint)width, 0,
                           GL_COLOR_BUFFER_BIT, GL_LINEAR);
    glNamedFramebufferTexture(device->framebuffer, GL_COLOR_ATTACHMENT0, 0, 0);
    return true;
}

static void run(sn_gl_device* device, const sn_gpu_texture* present) {
    const sn_surface* surface = &device->gpu.surface;
    // Asked for first, while the state is still the host's.
    GLuint destination =
        present && surface->get_opengl_framebuffer ? surface->get_opengl_framebuffer(surface->user) : 0;
    sn_gl_state host;
    if (device->owner == SN_GL_HOST) {
        sn_gl_save_state(&host, device->unit_counts);
    }
    sn_gl_set_usual_state();

    sn_gl_frame* frame = sn_gl_get_frame(device);
    glQueryCounter(frame->timestamps[0], GL_TIMESTAMP);
    sn_gl_play(device);
    bool is_shown = present && copy_to_surface(device, present, destination);
    glQueryCounter(frame->timestamps[frame->mark_count + 1], GL_TIMESTAMP);
    frame->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();

    if (device->owner == SN_GL_HOST) {
        sn_gl_restore_state(&host, device->unit_counts);
    } else if (is_shown) {
        surface->swap_opengl_buffers(surface->user);
    }
}

void sn_gl_submit(sn_gpu* gpu, sn_gpu_texture* present) {
    sn_gl_device* device = (sn_gl_device*)gpu;
    if (sn_gl_enter(device, &gpu->failure) == SN_OK) {
        run(device, present);
        sn_gl_leave(device, SN_OK, "draw", &gpu->failure);
    }
}

static void read_timers(sn_gpu_stats* stats, const sn_gl_frame* frame) {
    GLuint64 nanoseconds[SN_COUNT_OF(frame->timestamps)] = {0};
    for (uint32_t i = 0; i < frame->mark_count + 2; i++) {
        glGetQueryObjectui64v(frame->timestamps[i], GL_QUERY_RESULT, &nanoseconds[i]);
    }
    memset(stats->timer_ms, 0, sizeof stats->timer_ms);
    for (uint32_t i = 0; i < frame->mark_count; i++) {
        // llvmpipe stamps compute and graphics on different threads, so time can seem to go back.
        nanoseconds[i + 1] = SN_MAX(nanoseconds[i + 1], nanoseconds[i]);
        stats->timer_ms[frame->mark_timers[i]] += (double)(nanoseconds[i + 1] - nanoseconds[i]) / 1e6;
    }
    GLuint64 end = SN_MAX(nanoseconds[frame->mark_count], nanoseconds[frame->mark_count + 1]);
    stats->total_ms = (double)(end - nanoseconds[0]) / 1e6;
}

static sn_status finish(sn_gl_device* device, sn_gl_frame* frame, sn_diagnostic* error) {
    sn_status status = sn_gl_enter(device, error);
    if (status != SN_OK) {
        return status;
    }
    while (glClientWaitSync(frame->fence, 0, UINT32_MAX) == GL_TIMEOUT_EXPIRED) {
    }
    glDeleteSync(frame->fence);
    frame->fence = NULL;
    if (frame->timed) {
        GLint host_buffer; // it would receive the results
        glGetIntegerv(GL_QUERY_BUFFER_BINDING, &host_buffer);
        glBindBuffer(GL_QUERY_BUFFER, 0);
        read_timers(&device->gpu.stats, frame);
        glBindBuffer(GL_QUERY_BUFFER, (GLuint)host_buffer);
    }
    return sn_gl_leave(device, SN_OK, "finish a frame", error);
}

sn_status sn_gl_wait(sn_gpu* gpu, uint64_t serial, sn_diagnostic* error) {
    sn_gl_device* device = (sn_gl_device*)gpu;
    sn_status status = SN_OK;
    for (uint32_t age = 1; status == SN_OK && age <= SN_GPU_FRAMES_IN_FLIGHT; age++) { // oldest first
        sn_gl_frame* frame = &device->frames[(gpu->serial + age) % SN_GPU_FRAMES_IN_FLIGHT];
        if (frame->fence && frame->serial <= serial) {
            status = finish(device, frame, error);
        }
    }
    return status;
}
