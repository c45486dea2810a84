#version 450
// The forward pass's vertex stage. It passes on as little as it can: outputs limit this stage's speed.
#include "draw.glsl"
#include "vertex.glsl"

layout(location = 0) out vec3 normal;
layout(location = 1) flat out uint instance;
layout(location = 2) out vec2 first_uv;
layout(location = 3) out vec2 second_uv;
layout(location = 4) out vec4 tangent;
layout(location = 5) out vec4 color;
layout(location = 6) out float thickness_scale;

#ifdef DEBUG_VIEWS
// A wireframe is drawn without an index buffer, so that each vertex knows which corner it is.
Vertex fetch_own_vertex(Instance instance, uint number) {
    uint index = DEBUG_VIEW == DEBUG_WIREFRAME ? cells[number / 4u][number % 4u] : number;
    Vertex vertex = fetch_vertex(draw.vertices, instance, index);
    mark_corner(vertex, number % 3u);
    return vertex;
}
#else
Vertex fetch_own_vertex(Instance instance, uint number) {
    return fetch_vertex(draw.vertices, instance, number);
}
#endif

void main() {
    instance = draw.index + uint(gl_InstanceIndex);
    Vertex vertex = fetch_own_vertex(instances[instance], uint(gl_VertexIndex));
    normal = vertex.normal;
    first_uv = vertex.uvs.xy;
    if (HAS(FEATURE_SECOND_UV)) {
        second_uv = vertex.uvs.zw;
    }
    if (HAS(FEATURE_TANGENTS)) {
        tangent = vertex.tangent;
    }
    if (HAS(FEATURE_COLORS)) {
        color = vertex.color;
    }
    if (EXTENDS(EXTENSION_VOLUME)) {
        thickness_scale = vertex.thickness_scale;
    }
    gl_Position = to_clip_space(transform_point(view.clip_rows, vertex.position));
    if (HAS(FEATURE_POINTS)) {
        gl_PointSize = 1.0;
    }
}
