// What one draw of the forward pass is told, in both of its stages.
#include "common.glsl"

layout(constant_id = 0) const uint FEATURES = 0u;

#define HAS(feature) ((FEATURES & (feature)) != 0u)

// The twin of sn_vertex_layout. Offsets and strides count cells of 16 bytes.
struct VertexLayout {
    uint first_vertex;
    uint vertex_stride;
    uint uv_offset;    // 0: none
    uint extra_offset; // tangent and colour
    uint skin_offset;  // cells of four influences run from here to the end of the vertex
    uint first_morph;
    uint morph_stride;
    uint morph_attributes;
    uint vertex_count;
};

// The twin of draw_constants. Positions are relative to the eye.
layout(push_constant) uniform Draw {
    mat4 view_projection;
    float light_scale;
    uint second_uv_maps; // a bit for each sn_map
    uint anisotropic_maps;
    uint padding;
    VertexLayout vertices;
}
draw;
