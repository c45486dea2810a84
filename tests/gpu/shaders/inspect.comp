#version 460
// Reads the middle of an array's second layer.

layout(local_size_x = 1) in;
layout(binding = 40) uniform sampler2DArray layers;
layout(binding = 42) writeonly buffer Results {
    vec4 texel;
};

void main() {
    texel = textureLod(layers, vec3(0.5, 0.5, 1), 0);
}
