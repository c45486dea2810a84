// What is drawn over a frame's finished picture: lines in the world, then 2D triangles for a user interface.
//
// Add them after extracting the frame, which starts it without any. They are drawn in the order given. Their
// colours are sRGB with straight alpha, are blended as sRGB, and come out untouched by light and effects. A
// call that fails adds nothing.
#ifndef SINEW_OVERLAY_H
#define SINEW_OVERLAY_H

#include <sinew/frame.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sn_line_style {
    size_t size;
    sn_vec4 color;
    float width; ///< In pixels. Ends are round, so a line with no length is a dot.
    bool on_top; ///< False: opaque surfaces hide it.
} sn_line_style;

// clang-format off
#define SN_LINE_STYLE_INIT {sizeof(sn_line_style), {1.0f, 1.0f, 1.0f, 1.0f}, 1.5f, false}
// clang-format on

/// `ends` holds two points in the world for each line. A line with an end that is not finite is left out.
SN_API sn_status sn_frame_add_lines(sn_frame* frame, const sn_vec3* ends, uint32_t line_count,
                                    const sn_line_style* style, sn_diagnostic* error);

/// The twelve edges of a box, unless it is empty.
SN_API sn_status sn_frame_add_box(sn_frame* frame, sn_box box, const sn_line_style* style,
                                  sn_diagnostic* error);

/// A level grid that reaches `cell_count` cells to each side of its centre; at most 10,000.
SN_API sn_status sn_frame_add_grid(sn_frame* frame, sn_vec3 center, float spacing, uint32_t cell_count,
                                   const sn_line_style* style, sn_diagnostic* error);

/// A dot for each joint of the model's skins, and a line to the joint above it. Without skins every node is a
/// joint. The matrices are those of sn_scene_get_node_matrices or sn_scene_pose_member.
SN_API sn_status sn_frame_add_skeleton(sn_frame* frame, const sn_model* model, const sn_mat4* node_matrices,
                                       const sn_line_style* style, sn_diagnostic* error);

/// An image that a renderer holds for overlays. Zero is plain white.
typedef struct sn_overlay_texture {
    uint32_t id;
} sn_overlay_texture;

/// It has the layout of Dear ImGui's ImDrawVert.
typedef struct sn_overlay_vertex {
    sn_vec2 position; ///< In pixels from the picture's top left corner.
    sn_vec2 uv;
    uint8_t color[4]; ///< Multiplies the texture.
} sn_overlay_vertex;

/// A run of triangles with one texture. They may wind either way.
typedef struct sn_overlay_part {
    uint32_t first_index, index_count;
    sn_overlay_texture texture;
    bool clipped; ///< To the pixels whose centres lie between these two corners.
    sn_vec2 clip_min, clip_max;
} sn_overlay_part;

typedef struct sn_overlay {
    size_t size;
    const sn_overlay_vertex* vertices;
    const uint32_t* indices;
    const sn_overlay_part* parts;
    uint32_t vertex_count, index_count, part_count;
} sn_overlay;

// clang-format off
#define SN_OVERLAY_INIT {sizeof(sn_overlay), NULL, NULL, NULL, 0, 0, 0}
// clang-format on

/// Copies the overlay into the frame.
SN_API sn_status sn_frame_add_overlay(sn_frame* frame, const sn_overlay* overlay, sn_diagnostic* error);

#ifdef __cplusplus
}
#endif

#endif
