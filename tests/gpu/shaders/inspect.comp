#version 460
// Reads the middle of an array's second layer, and compares the middle of a depth texture with a half.

layout(local_size_x = 1) in;
layout(binding = 40) uniform sampler2DArray layers;
layout(binding = 41) uniform sampler2DShadow depth;
layout(binding = 42) writeonly buffer Results {
    vec4 texel;
    float passed;
};

void main() {
    texel = textureLod(layers, vec3(0.5, 0.5, 1), 0);
    passed = textureLod(depth, vec3(0.5), 0);
}
