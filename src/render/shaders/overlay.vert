#version 450
// An overlay's triangles.
#include "post_interface.h"
#include "view.glsl"

// The twin of sn_overlay_vertex.
struct OverlayVertex {
    float x, y, u, v;
    uint color;
};

layout(std430, binding = SLOT_OVERLAY_ITEMS) readonly buffer Vertices {
    OverlayVertex vertices[];
};

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;

void main() {
    OverlayVertex vertex = vertices[gl_VertexIndex];
    uv = vec2(vertex.u, vertex.v);
    color = unpackUnorm4x8(vertex.color);
    gl_Position = from_pixel_to_clip_space(vec2(vertex.x, vertex.y));
}
