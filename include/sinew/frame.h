// A frame: the plain data for one picture, which a scene fills and a renderer draws.
#ifndef SINEW_FRAME_H
#define SINEW_FRAME_H

#include <sinew/model.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sn_tonemap {
    SN_TONEMAP_NEUTRAL = 0, ///< Khronos PBR Neutral.
    SN_TONEMAP_ACES = 1,
    SN_TONEMAP_AGX = 2,
    SN_TONEMAP_NONE = 3, ///< Clips at white.
} sn_tonemap;

typedef enum sn_background {
    SN_BACKGROUND_COLOR = 0,
    SN_BACKGROUND_TRANSPARENT = 1,
    SN_BACKGROUND_SKY = 2, ///< The renderer's environment.
} sn_background;

#define SN_MASK_ALL 0xffffffffu

/// A camera, and how its picture is developed.
typedef struct sn_view {
    size_t size;
    uint32_t width, height; ///< In pixels.
    sn_vec3 eye, target;
    sn_vec3 up;  ///< Where it lies along the line of sight, -Z or +Y is used.
    float fov_y; ///< The whole vertical angle.
    float exposure;
    sn_tonemap tonemap;
    sn_background background;
    sn_vec3 background_color; ///< sRGB, from 0 to 1. It comes out exactly as given.
    sn_projection projection;
    float half_height;   ///< Orthographic: how far it sees above its middle, in place of `fov_y`.
    float z_near, z_far; ///< How far ahead it starts and stops seeing. 0: it follows the scene, at any scale.
    uint32_t mask;       ///< It sees an entity whose own mask shares a bit with this.
    bool shadows;        ///< False: no light casts any.
} sn_view;

// clang-format off
#define SN_VIEW_INIT {sizeof(sn_view), 1024, 1024, {0.0f, 0.0f, 5.0f}, {0.0f, 0.0f, 0.0f}, {0.0f, 1.0f, 0.0f}, \
    35.0f * SN_PI / 180.0f, 1.0f, SN_TONEMAP_NEUTRAL, SN_BACKGROUND_COLOR, {0.2f, 0.21f, 0.23f}, \
    SN_PERSPECTIVE, 1.0f, 0.0f, 0.0f, SN_MASK_ALL, true}
// clang-format on

/// Sets the eye and the target to a three-quarter view that the box fills, at the view's size and angle. An
/// orthographic view gets its `half_height` too.
SN_API void sn_view_fit(sn_view* view, sn_box box);

/// Looks through a camera that `world` places: along its -Z, whatever its scale. Where the picture's shape is
/// not the camera's, it shows all that the camera does and more. Set the view's size first.
SN_API sn_status sn_view_set_camera(sn_view* view, const sn_camera* camera, const sn_mat4* world,
                                    sn_diagnostic* error);

/// It points into no scene and keeps its models alive, so one thread can fill a frame while another draws
/// the one before. Reuse frames: one that is filled again keeps its memory.
typedef struct sn_frame sn_frame;

SN_API sn_status sn_frame_create(sn_context* context, sn_frame** frame, sn_diagnostic* error);
SN_API void sn_frame_destroy(sn_frame* frame);

/// What is left after culling.
typedef struct sn_frame_stats {
    uint32_t entities; ///< With anything in view.
    uint32_t draws;
    uint64_t triangles;
    uint32_t lights, shadow_maps;
} sn_frame_stats;

/// Lives in the frame.
SN_API const sn_frame_stats* sn_frame_get_stats(const sn_frame* frame);

#ifdef __cplusplus
}
#endif

#endif
