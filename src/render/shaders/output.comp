#version 450
// The output pass for a target with one sample.
#include "view.glsl"

layout(binding = SLOT_SOURCE) uniform sampler2D source;

vec4 read_sample(ivec2 pixel, uint index) {
    return texelFetch(source, pixel, 0);
}

#include "output.glsl"
