// How a renderer reaches a window: Sinew's own (window.h) or a host's.
#ifndef SINEW_SURFACE_H
#define SINEW_SURFACE_H

#include <sinew/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The renderer calls these on the thread that calls it. The window must outlive the renderer.
typedef struct sn_surface {
    size_t size;
    void* user;
    /// The drawable area in pixels; zero while there is none.
    void (*get_size)(void* user, uint32_t* width, uint32_t* height);
    /// The names of the Vulkan instance extensions that the window system needs.
    const char* const* (*get_vulkan_extensions)(void* user, uint32_t* count);
    /// `instance` is a VkInstance and `surface` points to a VkSurfaceKHR, which the renderer will destroy.
    bool (*create_vulkan_surface)(void* user, void* instance, void* surface);
} sn_surface;

// clang-format off
#define SN_SURFACE_INIT {sizeof(sn_surface), NULL, NULL, NULL, NULL}
// clang-format on

#ifdef __cplusplus
}
#endif

#endif
