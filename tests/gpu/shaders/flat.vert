#version 460
// Places the corners that a buffer holds, each instance a step further right.

layout(binding = 1) readonly buffer Corners {
    vec4 corners[];
};

layout(push_constant) uniform Constants {
    vec4 color;
    float depth;
    float step;
};

void main() {
    gl_Position = vec4(corners[gl_VertexIndex].xy + vec2(step * gl_InstanceIndex, 0), depth, 1);
    gl_PointSize = 1;
}
