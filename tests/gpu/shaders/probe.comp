#version 460
// Samples a texture at one place and level.

layout(local_size_x = 1) in;
layout(binding = 1) uniform sampler2D source;
layout(binding = 2, rgba8) uniform writeonly image2D result;

layout(push_constant) uniform Constants {
    vec2 place;
    float level;
};

void main() {
    imageStore(result, ivec2(0), textureLod(source, place, level));
}
