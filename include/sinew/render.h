// The renderer: it draws frames, to a window or to memory.
#ifndef SINEW_RENDER_H
#define SINEW_RENDER_H

#include <sinew/frame.h>
#include <sinew/image.h>
#include <sinew/surface.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sn_backend {
    SN_BACKEND_AUTO = 0,
    SN_BACKEND_VULKAN = 1,
    SN_BACKEND_NULL = 2, ///< Does all the renderer's own work and draws nothing: for tests and servers.
} sn_backend;

typedef struct sn_renderer_options {
    size_t size;
    const sn_surface* surface; ///< NULL: no window and no display.
    sn_backend backend;
    uint32_t device;       ///< Its position in the driver's list. SN_NONE: the fastest.
    uint32_t sample_count; ///< Samples a pixel; 1 is off. A device without it uses fewer, with a warning.
    bool vsync;
    bool validate;         ///< Turns on the driver's validation. Its errors go to the log and fail the call.
    bool unbatched;        ///< One upload and one draw for each entity: the baseline of benchmarks.
    uint64_t memory_limit; ///< Bytes of GPU buffers and textures beyond which preparing fails. 0: none.
    /// Where compiled pipelines and filtered environments are kept; "" for nowhere. NULL: $SINEW_CACHE_DIR,
    /// else $XDG_CACHE_HOME/sinew, else ~/.cache/sinew.
    const char* cache_folder;
} sn_renderer_options;

// clang-format off
#define SN_RENDERER_OPTIONS_INIT {sizeof(sn_renderer_options), NULL, SN_BACKEND_AUTO, SN_NONE, 4, true, false, \
    false, 0, NULL}
// clang-format on

/// For one thread at a time.
typedef struct sn_renderer sn_renderer;

SN_API sn_status sn_renderer_create(sn_context* context, const sn_renderer_options* options,
                                    sn_renderer** renderer, sn_diagnostic* error);
SN_API void sn_renderer_destroy(sn_renderer* renderer);

/// Lights all later frames with an equirectangular RGBA32F image, which is not needed afterwards. NULL is the
/// built-in studio, which a new renderer starts with. If it fails, the old environment stays.
SN_API sn_status sn_renderer_set_environment(sn_renderer* renderer, const sn_image* panorama,
                                             sn_diagnostic* error);

/// Compiles the meshes, textures and pipelines that the frame's scene reaches, in view or not, and that the
/// renderer does not have yet. It takes all of them or none: after a failure, what drew before still draws.
/// Drawing does this by itself; call it to do the work, or to find the failure, earlier.
SN_API sn_status sn_renderer_prepare(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error);

/// Drops the meshes and textures that the last frame prepared or drawn did not reach. Those of a model that
/// is gone are dropped without this.
SN_API void sn_renderer_trim(sn_renderer* renderer);

/// Starts drawing the frame, and shows it if there is a surface. The frame is free again on return. At most
/// two frames are in flight: a third waits for the first.
SN_API sn_status sn_renderer_draw(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error);

/// Waits until every frame has been drawn.
SN_API sn_status sn_renderer_wait(sn_renderer* renderer, sn_diagnostic* error);

/// Waits for the last frame drawn and returns its picture: sRGB, RGBA8. Free it with sn_image_free.
SN_API sn_status sn_renderer_read(sn_renderer* renderer, sn_image* picture, sn_diagnostic* error);

typedef struct sn_renderer_stats {
    const char* device;
    const char* backend;
    uint32_t sample_count;
    bool has_present_fences;

    // Totals since the renderer was made. Animation, movement, changed values and a resize add nothing to
    // the first two.
    uint64_t compiled_count; ///< Primitives, textures, environments and pipelines.
    uint64_t uploaded_bytes; ///< Of their content.
    uint64_t swapchain_count;
    uint64_t presented_count;

    // Now.
    uint32_t primitive_count, texture_count, pipeline_count;
    uint64_t gpu_bytes;

    // Of the last frame drawn.
    uint32_t draw_count;

    // Of the last frame known to be finished, on the GPU's clock.
    double gpu_ms, upload_ms, forward_ms, output_ms;
} sn_renderer_stats;

/// Lives in the renderer, until the next call of this function.
SN_API const sn_renderer_stats* sn_renderer_get_stats(sn_renderer* renderer);

#ifdef __cplusplus
}
#endif

#endif
