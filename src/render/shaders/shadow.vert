#version 450
// The vertex stage of a shadow map. Only a masked surface passes anything on.
#include "draw.glsl"
#include "vertex.glsl"

layout(location = 0) flat out uint instance;
layout(location = 1) out vec4 uvs;
layout(location = 2) out vec4 color;

void main() {
    uint index = draw.index + uint(gl_InstanceIndex);
    Vertex vertex = fetch_vertex(draw.vertices, instances[index], uint(gl_VertexIndex));
    if (HAS(FEATURE_ALPHA_MASK)) {
        instance = index;
        uvs = vertex.uvs;
        color = vertex.color;
    }
    gl_Position = to_clip_space(transform_point(view.clip_rows, vertex.position));
}
