#version 460
// A colour times the middle of a texture.

layout(binding = 2) uniform sampler2D tint;

layout(push_constant) uniform Constants {
    vec4 color;
};

layout(location = 0) out vec4 result;

void main() {
    result = color * texture(tint, vec2(0.5));
    if (result.a == 0) {
        discard;
    }
}
