// Render targets: textures that views draw into and materials sample.
//
// A view names one as its `output`, and sn_scene_override_map has a material sample it.
#ifndef SINEW_TARGET_H
#define SINEW_TARGET_H

#include <sinew/render.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SN_MAX_TARGET_COLORS 4

/// What a colour texture makes of the picture that is drawn into it. Alpha is straight.
typedef enum sn_texels {
    SN_TEXELS_COLOR = 0, ///< Its colours, in linear light.
    SN_TEXELS_DATA = 1,  ///< Its numbers as they are, from 0 to 1: for debug views, such as that of normals.
} sn_texels;

typedef struct sn_render_target_options {
    size_t size;
    const char* name; ///< For messages; may be NULL.
    uint32_t width, height;
    uint32_t color_count; ///< From 1 to SN_MAX_TARGET_COLORS.
    sn_texels texels[SN_MAX_TARGET_COLORS];
    /// Adds the texture SN_TARGET_DEPTH, which every view that draws into the target fills. Its red, green
    /// and blue are the distance ahead of the eye, and its alpha is 1; all are 0 where nothing opaque was
    /// drawn.
    bool has_depth;
} sn_render_target_options;

// clang-format off
#define SN_RENDER_TARGET_OPTIONS_INIT {sizeof(sn_render_target_options), NULL, 512, 512, 1, \
    {SN_TEXELS_COLOR, SN_TEXELS_COLOR, SN_TEXELS_COLOR, SN_TEXELS_COLOR}, false}
// clang-format on

/// Its textures start as zeros, and keep what was last drawn. It goes with the renderer at the latest.
SN_API sn_status sn_renderer_add_target(sn_renderer* renderer, const sn_render_target_options* options,
                                        sn_render_target* target, sn_diagnostic* error);

/// One that is gone already is left alone. A frame that still names it fails with SN_ERROR_STALE_HANDLE.
SN_API void sn_renderer_remove_target(sn_renderer* renderer, sn_render_target target);

/// As sn_renderer_draw for each frame, in an order in which every texture is drawn before it is sampled. No
/// two may have the same output. A view samples what the entities of its mask do, in sight or not; if such
/// views form a cycle, it fails with SN_ERROR_CYCLE and draws none.
SN_API sn_status sn_renderer_draw_all(sn_renderer* renderer, uint32_t count, const sn_frame* const* frames,
                                      sn_diagnostic* error);

/// Waits for all frames, and returns what a material would sample: RGBA32F. Free it with sn_image_free.
SN_API sn_status sn_renderer_read_texture(sn_renderer* renderer, sn_render_texture texture, sn_image* image,
                                          sn_diagnostic* error);

#ifdef __cplusplus
}
#endif

#endif
