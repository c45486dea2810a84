// Whose context the device draws with, making it current, and its errors.
#include "gpu/opengl/device.h"

#include "base/library.h"

enum {
    MAX_PENDING_ERRORS = 16, // a lost context has errors without end
};

static sn_status borrow_host_context(sn_diagnostic* error) {
    bool has_library = sn_library_is_present("libOpenGL.so.0") || sn_library_is_present("libGL.so.1");
    return has_library && epoxy_gl_version() >= 45
               ? SN_OK
               : SN_FAIL(error, SN_ERROR_NO_DEVICE, "no context of OpenGL 4.5 or later is current");
}

sn_status sn_gl_open_context(sn_gl_device* device, const sn_gpu_options* options, sn_diagnostic* error) {
    const sn_surface* surface = &device->gpu.surface;
    device->validates = options->validate;
    sn_status status = SN_OK;
    sn_gl_owner owner = SN_GL_WINDOW;
    if (!device->gpu.has_surface) {
        owner = SN_GL_HEADLESS;
        status = sn_egl_open(&device->egl, options->device, options->validate, error);
    } else if (options->device != SN_NONE) {
        status = SN_FAIL(error, SN_ERROR_NO_DEVICE,
                         "OpenGL draws a window with its display's device; another cannot be chosen");
    } else if (!surface->create_opengl_context && surface->get_opengl_framebuffer) {
        owner = SN_GL_HOST;
        status = borrow_host_context(error);
    } else if (!surface->create_opengl_context || !surface->bind_opengl_context ||
               !surface->swap_opengl_buffers) {
        status = SN_FAIL(error, SN_ERROR_NO_DEVICE, "the surface lacks its OpenGL functions");
    } else if (!surface->create_opengl_context(surface->user, options->vsync, options->validate)) {
        status = SN_FAIL(error, SN_ERROR_NO_DEVICE, "the window cannot have OpenGL 4.5: " SN_GL_INSTALL_HINT);
    }
    device->owner = status == SN_OK ? owner : SN_GL_NO_CONTEXT;
    return status;
}

void sn_gl_close_context(sn_gl_device* device) {
    if (device->owner == SN_GL_HEADLESS) {
        sn_egl_close(&device->egl);
    }
}

// The driver calls this from within the call at fault.
static void GLAPIENTRY receive_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                                       const GLchar* message, const void* user) {
    (void)id;
    (void)length;
    // A shader that does not compile fails its own call, with the compiler's whole log.
    if (source == GL_DEBUG_SOURCE_SHADER_COMPILER || severity == GL_DEBUG_SEVERITY_NOTIFICATION ||
        type == GL_DEBUG_TYPE_PERFORMANCE || type == GL_DEBUG_TYPE_OTHER) {
        return;
    }
    bool is_error = type == GL_DEBUG_TYPE_ERROR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR;
    sn_gpu_report_validation((sn_gpu*)user, is_error, "OpenGL", message);
}

static void set_debug_output(GLDEBUGPROC callback, const void* user, bool enabled, bool synchronous) {
    glDebugMessageCallback(callback, user);
    (enabled ? glEnable : glDisable)(GL_DEBUG_OUTPUT);
    (synchronous ? glEnable : glDisable)(GL_DEBUG_OUTPUT_SYNCHRONOUS);
}

// Returns the first, and forgets the others.
static GLenum take_errors(void) {
    GLenum first = glGetError();
    for (int i = 0; first != GL_NO_ERROR && i < MAX_PENDING_ERRORS && glGetError() != GL_NO_ERROR; i++) {
    }
    return first;
}

sn_status sn_gl_enter(sn_gl_device* device, sn_diagnostic* error) {
    const sn_surface* surface = &device->gpu.surface;
    if (device->owner == SN_GL_HOST) {
        take_errors(); // they are not ours
    } else if (device->owner == SN_GL_WINDOW) {
        surface->bind_opengl_context(surface->user, true);
    } else if (!sn_egl_enter(&device->egl)) {
        return SN_FAIL(error, SN_ERROR_DRIVER,
                       "the OpenGL context cannot be made current; another may be current on this thread");
    }
    if (device->validates) {
        glGetPointerv(GL_DEBUG_CALLBACK_FUNCTION, (void**)&device->host_debug.callback);
        glGetPointerv(GL_DEBUG_CALLBACK_USER_PARAM, &device->host_debug.user);
        device->host_debug.enabled = glIsEnabled(GL_DEBUG_OUTPUT);
        device->host_debug.synchronous = glIsEnabled(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        set_debug_output(receive_message, &device->gpu, true, true);
    }
    return SN_OK;
}

static sn_status describe_error(const sn_gl_device* device, GLenum code, const char* task,
                                sn_diagnostic* error) {
    switch (code) {
    case GL_NO_ERROR:
        return SN_OK;
    case GL_OUT_OF_MEMORY:
        return SN_FAIL(error, SN_ERROR_DEVICE_MEMORY, "the device has too little memory to %s", task);
    case GL_CONTEXT_LOST:
        return SN_FAIL(error, SN_ERROR_DEVICE_LOST, "the device was lost, so OpenGL cannot %s", task);
    default:
        // Debug output has a better message, which the next submit or wait reports.
        return device->gpu.invalid.code != SN_OK
                   ? SN_OK
                   : SN_FAIL(error, SN_ERROR_DRIVER, "OpenGL cannot %s (error 0x%04x)", task, code);
    }
}

sn_status sn_gl_leave(sn_gl_device* device, sn_status status, const char* task, sn_diagnostic* error) {
    GLenum code = take_errors();
    if (device->validates) {
        set_debug_output(device->host_debug.callback, device->host_debug.user, device->host_debug.enabled,
                         device->host_debug.synchronous);
    }
    if (device->owner == SN_GL_WINDOW) {
        device->gpu.surface.bind_opengl_context(device->gpu.surface.user, false);
    } else if (device->owner == SN_GL_HEADLESS) {
        sn_egl_leave(&device->egl);
    }
    return status == SN_OK ? describe_error(device, code, task, error) : status;
}
