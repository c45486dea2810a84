// A frame: the plain data for one picture, which a scene fills and a renderer draws.
#ifndef SINEW_FRAME_H
#define SINEW_FRAME_H

#include <sinew/effect.h>
#include <sinew/model.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sn_background {
    SN_BACKGROUND_COLOR = 0,
    SN_BACKGROUND_TRANSPARENT = 1,
    SN_BACKGROUND_SKY = 2, ///< The renderer's environment.
} sn_background;

/// How materials whose alpha mode is "blend" are drawn.
typedef enum sn_transparency {
    SN_TRANSPARENCY_BY_MATERIAL = 0, ///< As each one's `blending` says.
    SN_TRANSPARENCY_SORTED = 1,
    SN_TRANSPARENCY_ORDER_INDEPENDENT = 2,
} sn_transparency;

/// What a picture shows in place of the lit scene. A number from 0 to 1 is stored as it is, not as sRGB.
typedef enum sn_debug_view {
    SN_DEBUG_NONE = 0,
    // Of each surface.
    SN_DEBUG_NORMALS = 1,  ///< In the world, with normal maps: 0.5 + 0.5 * normal.
    SN_DEBUG_MATERIAL = 2, ///< A colour for each material.
    SN_DEBUG_N_DOT_L = 3,  ///< Towards the first directional light, or without one towards the eye.
    SN_DEBUG_DEPTH = 4,    ///< Metres ahead, divided by the farthest that anything in view reaches.
    SN_DEBUG_BASE_COLOR = 5,
    SN_DEBUG_METALLIC = 6,
    SN_DEBUG_ROUGHNESS = 7,
    SN_DEBUG_UVS = 8, ///< The fractions of the first set, as red and green.
    /// A colour for each joint; or the weight of `debug_joint` alone, from blue through green to red.
    SN_DEBUG_WEIGHTS = 9,
    SN_DEBUG_WIREFRAME = 10,
    // Of the targets on the way.
    SN_DEBUG_OIT_COLOR = 11,    ///< The weighted mean of the order-independent surfaces.
    SN_DEBUG_OIT_COVERAGE = 12, ///< How much they hide together.
    SN_DEBUG_BLOOM = 13,        ///< What the first bloom adds; a default one if the view has none.
    SN_DEBUG_OCCLUSION = 14,    ///< Likewise, what ambient occlusion multiplies by.
    SN_DEBUG_SHADOW_MAPS = 15,  ///< The atlas of them all.
    SN_DEBUG_VIEW_COUNT = 16,
} sn_debug_view;

/// One that a renderer has made; see target.h. Zero is none.
typedef struct sn_render_target {
    uint32_t index, generation;
} sn_render_target;

#define SN_TARGET_DEPTH 0xffffffffu

/// One texture of a render target. Zero is none.
typedef struct sn_render_texture {
    sn_render_target target;
    uint32_t index; ///< Of a colour texture, or SN_TARGET_DEPTH.
} sn_render_texture;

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
    float environment_rotation; ///< Turns the sky and its light counter-clockwise about +Y.
    float environment_intensity;
    float sky_blur; ///< From 0 to 1: as a mirror of that roughness would show the sky.
    sn_transparency transparency;
    const sn_effect* effects; ///< Extraction copies them.
    uint32_t effect_count;
    sn_debug_view debug;
    sn_node_id debug_joint;   ///< For SN_DEBUG_WEIGHTS, in every model; none for all joints.
    sn_render_texture output; ///< Of the view's size. None: the renderer's own picture, and its window.
} sn_view;

// clang-format off
#define SN_VIEW_INIT {sizeof(sn_view), 1024, 1024, {0.0f, 0.0f, 5.0f}, {0.0f, 0.0f, 0.0f}, {0.0f, 1.0f, 0.0f}, \
    35.0f * SN_PI / 180.0f, 1.0f, SN_TONEMAP_NEUTRAL, SN_BACKGROUND_COLOR, {0.2f, 0.21f, 0.23f}, \
    SN_PERSPECTIVE, 1.0f, 0.0f, 0.0f, SN_MASK_ALL, true, \
    0.0f, 1.0f, 0.0f, SN_TRANSPARENCY_BY_MATERIAL, NULL, 0, SN_DEBUG_NONE, {SN_NONE}, {{0, 0}, 0}}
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
    uint64_t reserved[4];
} sn_frame_stats;

/// Lives in the frame.
SN_API const sn_frame_stats* sn_frame_get_stats(const sn_frame* frame);

#ifdef __cplusplus
}
#endif

#endif
