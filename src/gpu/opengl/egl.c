// A context with no window or display, on one of EGL's devices.
#include "gpu/opengl/device.h"

#include "base/library.h"

enum {
    MAX_DEVICES = 64,
};

typedef struct device_list {
    EGLDeviceEXT handles[MAX_DEVICES];
    uint32_t count;
} device_list;

// Extensions of the client are looked up by hand: epoxy would seek them in whichever display is current.
#define GET_FUNCTION(type, name) ((type)eglGetProcAddress(#name))

static sn_status list_devices(device_list* list, sn_diagnostic* error) {
    // Epoxy ends the program when it misses a library.
    if (!sn_library_is_present("libEGL.so.1") ||
        !(sn_library_is_present("libOpenGL.so.0") || sn_library_is_present("libGL.so.1"))) {
        return SN_FAIL(error, SN_ERROR_NO_DEVICE,
                       "the EGL or the OpenGL library cannot be loaded: " SN_GL_INSTALL_HINT);
    }
    EGLint count = 0;
    if (!epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device") ||
        !GET_FUNCTION(PFNEGLQUERYDEVICESEXTPROC, eglQueryDevicesEXT)(MAX_DEVICES, list->handles, &count) ||
        count <= 0) {
        return SN_FAIL(error, SN_ERROR_NO_DEVICE, "there is no OpenGL device: " SN_GL_INSTALL_HINT);
    }
    list->count = (uint32_t)count;
    return SN_OK;
}

sn_status sn_egl_count_devices(sn_context* context, uint32_t* count, sn_diagnostic* error) {
    (void)context;
    device_list list = {0};
    sn_status status = list_devices(&list, error);
    *count = list.count;
    return status;
}

static bool is_software(EGLDeviceEXT device) {
    const char* extensions =
        GET_FUNCTION(PFNEGLQUERYDEVICESTRINGEXTPROC, eglQueryDeviceStringEXT)(device, EGL_EXTENSIONS);
    return extensions && epoxy_extension_in_string(extensions, "EGL_MESA_device_software");
}

// The display is never terminated: every context on that device shares it, the host's too.
static bool try_device(sn_egl* egl, EGLDeviceEXT device, bool debug) {
    egl->display = GET_FUNCTION(PFNEGLGETPLATFORMDISPLAYEXTPROC,
                                eglGetPlatformDisplayEXT)(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (!eglInitialize(egl->display, NULL, NULL)) {
        return false;
    }
    const EGLint needs[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
    // clang-format off
    const EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION, 4,
        EGL_CONTEXT_MINOR_VERSION, 5,
        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_CONTEXT_FLAGS_KHR, debug ? EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR : 0,
        EGL_NONE,
    };
    // clang-format on
    EGLConfig config;
    EGLint config_count = 0;
    EGLenum api = eglQueryAPI();
    if (eglChooseConfig(egl->display, needs, &config, 1, &config_count) && config_count > 0 &&
        eglBindAPI(EGL_OPENGL_API)) {
        egl->context = eglCreateContext(egl->display, config, EGL_NO_CONTEXT, attributes);
        eglBindAPI(api);
    }
    return egl->context != EGL_NO_CONTEXT;
}

static bool try_devices(sn_egl* egl, const device_list* list, bool software, bool debug) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (is_software(list->handles[i]) == software && try_device(egl, list->handles[i], debug)) {
            return true;
        }
    }
    return false;
}

sn_status sn_egl_open(sn_egl* egl, uint32_t index, bool debug, sn_diagnostic* error) {
    device_list list;
    sn_status status = list_devices(&list, error);
    if (status != SN_OK) {
        return status;
    }
    if (index == SN_NONE) {
        return try_devices(egl, &list, false, debug) || try_devices(egl, &list, true, debug)
                   ? SN_OK
                   : SN_FAIL(error, SN_ERROR_NO_DEVICE, "no device has OpenGL 4.5: " SN_GL_INSTALL_HINT);
    }
    if (index >= list.count) {
        return SN_FAIL(error, SN_ERROR_NO_DEVICE, "there is no OpenGL device %u: the last is number %u",
                       index, list.count - 1);
    }
    return try_device(egl, list.handles[index], debug)
               ? SN_OK
               : SN_FAIL(error, SN_ERROR_NO_DEVICE,
                         "OpenGL device %u cannot be opened, or does not have version 4.5", index);
}

void sn_egl_close(sn_egl* egl) {
    eglDestroyContext(egl->display, egl->context);
}

bool sn_egl_enter(sn_egl* egl) {
    egl->interrupted = (sn_egl_current){eglQueryAPI(), eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW),
                                        eglGetCurrentSurface(EGL_READ), eglGetCurrentContext()};
    eglBindAPI(EGL_OPENGL_API);
    bool entered = eglMakeCurrent(egl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, egl->context);
    if (!entered) {
        eglBindAPI(egl->interrupted.api);
    }
    return entered;
}

void sn_egl_leave(sn_egl* egl) {
    const sn_egl_current* before = &egl->interrupted;
    eglMakeCurrent(egl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglBindAPI(before->api);
    if (before->context != EGL_NO_CONTEXT) {
        eglMakeCurrent(before->display, before->draw, before->read, before->context);
    }
}
