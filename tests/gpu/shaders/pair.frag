#version 460
// A colour to the first target, and its alpha to the second.

layout(push_constant) uniform Constants {
    vec4 color;
};

layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;

void main() {
    first = color;
    second = color.aaaa;
}
