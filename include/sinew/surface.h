// How a renderer reaches a window: Sinew's own (window.h) or a host's.
#ifndef SINEW_SURFACE_H
#define SINEW_SURFACE_H

#include <sinew/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The renderer calls these on the thread that calls it. The window must outlive the renderer. Leave out the
/// functions of a backend that the window cannot have.
typedef struct sn_surface {
    size_t size;
    void* user;
    /// The drawable area in pixels; zero while there is none.
    void (*get_size)(void* user, uint32_t* width, uint32_t* height);

    /// The names of the Vulkan instance extensions that the window system needs.
    const char* const* (*get_vulkan_extensions)(void* user, uint32_t* count);
    /// `instance` is a VkInstance and `surface` points to a VkSurfaceKHR, which the renderer will destroy.
    bool (*create_vulkan_surface)(void* user, void* instance, void* surface);

    /// These three are for a window whose OpenGL context is the renderer's alone. The first gives it a
    /// context of version 4.5 core, and the second makes that current, or whichever was current before.
    bool (*create_opengl_context)(void* user, bool vsync, bool debug);
    void (*bind_opengl_context)(void* user, bool current);
    void (*swap_opengl_buffers)(void* user);
    /// The framebuffer that receives the picture, scaled to the surface's size; 0 is the window's. With this
    /// and none of those three, the renderer shares the host's context. That must then be current at every
    /// call to the renderer, which leaves its state as it was, except that pending errors are cleared.
    uint32_t (*get_opengl_framebuffer)(void* user);
} sn_surface;

// clang-format off
#define SN_SURFACE_INIT {sizeof(sn_surface), NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL}
// clang-format on

#ifdef __cplusplus
}
#endif

#endif
