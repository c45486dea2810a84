#version 450
// The forward pass's vertex stage.
#include "draw.glsl"
#include "vertex.glsl"

layout(location = 0) out vec3 position;
layout(location = 1) flat out uint values;
layout(location = 2) out vec3 normal;
layout(location = 3) out vec4 uvs;
layout(location = 4) out vec4 tangent;
layout(location = 5) out vec4 color;

void main() {
    Instance instance = instances[gl_InstanceIndex];
    Vertex vertex = fetch_vertex(draw.vertices, instance, uint(gl_VertexIndex));
    position = vertex.position;
    values = instance.values;
    normal = vertex.normal;
    uvs = vertex.uvs;
    tangent = vertex.tangent;
    color = vertex.color;
    gl_Position = draw.view_projection * vec4(vertex.position, 1.0);
    if (HAS(FEATURE_POINTS)) {
        gl_PointSize = 1.0;
    }
}
