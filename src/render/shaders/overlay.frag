#version 450
// An overlay's pixels. The texture and the result are multiplied by their alpha.
#include "post_interface.h"

layout(binding = SLOT_SOURCE) uniform sampler2DArray image;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;

layout(location = 0) out vec4 result;

void main() {
    result = texture(image, vec3(uv, 0.0)) * vec4(color.rgb * color.a, color.a);
}
