// The renderer: it draws frames, to a window or to memory.
#ifndef SINEW_RENDER_H
#define SINEW_RENDER_H

#include <sinew/frame.h>
#include <sinew/image.h>
#include <sinew/overlay.h>
#include <sinew/surface.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sn_backend {
    SN_BACKEND_AUTO = 0, ///< Vulkan; where that has no usable device, OpenGL, with a warning.
    SN_BACKEND_VULKAN = 1,
    SN_BACKEND_OPENGL = 2,
    SN_BACKEND_NULL = 3, ///< Does all the renderer's own work and draws nothing: for tests and servers.
} sn_backend;

typedef struct sn_device_info {
    size_t size;
    char name[256];
    bool is_software;
    bool has_compute_raster;
    uint32_t sample_counts; ///< Each count that it can draw with is a set bit, as in 1 | 4.
    uint32_t max_texture_size;
} sn_device_info;

// clang-format off
#define SN_DEVICE_INFO_INIT {sizeof(sn_device_info), "", false, false, 0, 0}
// clang-format on

/// For Vulkan or OpenGL. Fails, with what to install, if the backend has none.
SN_API sn_status sn_backend_count_devices(sn_context* context, sn_backend backend, uint32_t* count,
                                          sn_diagnostic* error);

/// Opens the device for a moment. Fails, with the reason, if a renderer could not use it.
SN_API sn_status sn_backend_describe_device(sn_context* context, sn_backend backend, uint32_t device,
                                            sn_device_info* info, sn_diagnostic* error);

/// How opaque and masked triangles are drawn. Both ways give the same picture.
typedef enum sn_raster {
    SN_RASTER_AUTO = 0,     ///< Whichever should be faster, from the device and the size of the scene.
    SN_RASTER_HARDWARE = 1, ///< The graphics pipeline.
    SN_RASTER_COMPUTE = 2,  ///< Compute shaders. Needs 64-bit atomics, and 1 or 4 samples.
} sn_raster;

typedef struct sn_renderer_options {
    size_t size;
    const sn_surface* surface; ///< NULL: no window and no display.
    sn_backend backend;
    uint32_t device;       ///< Its position among the backend's devices. SN_NONE: the fastest.
    uint32_t sample_count; ///< Samples a pixel; 1 is off. A device without it uses fewer, with a warning.
    bool vsync;
    bool validate;         ///< Turns on the driver's validation. Its errors go to the log and fail the call.
    bool unbatched;        ///< One upload and one draw for each entity: the baseline of benchmarks.
    uint64_t memory_limit; ///< Bytes of GPU buffers and textures beyond which preparing fails. 0: none.
    /// Where compiled pipelines and filtered environments are kept; "" for nowhere. NULL: $SINEW_CACHE_DIR,
    /// else $XDG_CACHE_HOME/sinew, else ~/.cache/sinew.
    const char* cache_folder;
    sn_raster raster;
    /// How far, in pixels, a crowd's levels of detail may be from the model. 0: none are used.
    float lod_pixels;
    /// The most that any one working buffer may take; more instances than fit are drawn in turns. 0: 512 MiB,
    /// or less on a small device.
    uint64_t chunk_bytes;
} sn_renderer_options;

// clang-format off
#define SN_RENDERER_OPTIONS_INIT {sizeof(sn_renderer_options), NULL, SN_BACKEND_AUTO, SN_NONE, 4, true, false, \
    false, 0, NULL, SN_RASTER_AUTO, 1.0f / 3, 0}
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

/// The same in steps, so that frames can be drawn meanwhile, by the old light. Beginning copies the panorama,
/// and drops any that was begun before.
SN_API sn_status sn_renderer_begin_environment(sn_renderer* renderer, const sn_image* panorama,
                                               sn_diagnostic* error);

/// Filters a part of it, and starts no more after `seconds`. Call it until `*progress` is 1: it then lights
/// all later frames. A failure of the device drops it.
SN_API sn_status sn_renderer_step_environment(sn_renderer* renderer, double seconds, float* progress,
                                              sn_diagnostic* error);

/// Compiles an effect of your own, which stands on sinew/effect.glsl, from GLSL text or from SPIR-V. GLSL
/// needs the program glslc on the PATH. The shader lives as long as the renderer.
SN_API sn_status sn_renderer_add_shader(sn_renderer* renderer, const void* bytes, size_t byte_count,
                                        sn_shader* shader, sn_diagnostic* error);

/// The same, from a file.
SN_API sn_status sn_renderer_load_shader(sn_renderer* renderer, const char* path, sn_shader* shader,
                                         sn_diagnostic* error);

/// Copies an RGBA8 image, in sRGB, for overlays to show. It is filtered, and clamped at its edges.
SN_API sn_status sn_renderer_add_overlay_texture(sn_renderer* renderer, const sn_image* image,
                                                 sn_overlay_texture* texture, sn_diagnostic* error);

/// Frames that have been drawn keep it; drawing another that names it fails.
SN_API void sn_renderer_remove_overlay_texture(sn_renderer* renderer, sn_overlay_texture texture);

/// Compiles the meshes, textures and pipelines that the frame's scene reaches, in view or not, and that the
/// renderer does not have yet. It takes all of them or none: after a failure, what drew before still draws.
/// Drawing does this by itself; call it to do the work, or to find the failure, earlier.
SN_API sn_status sn_renderer_prepare(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error);

/// Does a part of that, so that other frames can be drawn meanwhile. Call it until `*progress` is 1. It
/// compiles at least one mesh, texture or pipeline, and starts no more after `seconds`. Large meshes are
/// ordered and simplified on a thread of the renderer's, also between calls. Trim only once it is done.
SN_API sn_status sn_renderer_prepare_step(sn_renderer* renderer, const sn_frame* frame, double seconds,
                                          float* progress, sn_diagnostic* error);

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

/// The same, into a PNG file.
SN_API sn_status sn_renderer_save_png(sn_renderer* renderer, const char* path, sn_diagnostic* error);

/// Waits for the last frame drawn and counts what it drew, with the members of crowds, which only the GPU has
/// culled, among the entities.
SN_API sn_status sn_renderer_count_drawn(sn_renderer* renderer, sn_frame_stats* drawn, sn_diagnostic* error);

/// The parts of a frame's time on the GPU.
typedef enum sn_pass {
    SN_PASS_UPLOAD = 0,
    SN_PASS_POSE = 1,    ///< Culling and animating crowds.
    SN_PASS_LIST = 2,    ///< Choosing levels of detail, and listing clusters.
    SN_PASS_RASTER = 3,  ///< The compute rasteriser.
    SN_PASS_SHADE = 4,   ///< Binning and shading its pixels.
    SN_PASS_FORWARD = 5, ///< The graphics pipeline.
    SN_PASS_OUTPUT = 6,
    SN_PASS_LIGHTS = 7,  ///< Uploading and clustering them.
    SN_PASS_SHADOWS = 8, ///< All that drawing their maps takes, from posing crowds on.
    SN_PASS_EFFECTS = 9,
    SN_PASS_OVERLAY = 10, ///< And lines.
    SN_PASS_COUNT = 11,
} sn_pass;

#define SN_MAX_PASSES 16 ///< With room for later ones.

typedef struct sn_renderer_stats {
    const char* device;
    const char* backend;
    uint32_t sample_count;
    bool has_present_fences;

    // Totals since the renderer was made. Animation, movement, changed values and a resize add nothing to
    // the first two.
    uint64_t compiled_count;        ///< Primitives, textures, crowds' rigs, environments and pipelines.
    uint64_t uploaded_bytes;        ///< Of their content.
    uint64_t uploaded_member_bytes; ///< Of crowds' members: those that were set since they were last drawn.
    uint64_t swapchain_count;
    uint64_t presented_count;

    // Now.
    uint32_t primitive_count, texture_count, pipeline_count;
    uint64_t gpu_bytes;

    // Of the last frame drawn.
    sn_raster raster;    ///< Never SN_RASTER_AUTO once a frame has been drawn.
    uint32_t draw_count; ///< Instanced draws, of either rasteriser. Those of a crowd may be empty.

    // Of the last frame known to be finished, on the GPU's clock.
    double gpu_ms;
    double pass_ms[SN_MAX_PASSES]; ///< By sn_pass.

    /// What recording each pass of the last frame drawn took the processor.
    double pass_cpu_ms[SN_MAX_PASSES];
} sn_renderer_stats;

/// Lives in the renderer, until the next call of this function.
SN_API const sn_renderer_stats* sn_renderer_get_stats(sn_renderer* renderer);

#ifdef __cplusplus
}
#endif

#endif
