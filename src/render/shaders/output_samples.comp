#version 450
// The output pass for a target with several samples.
#include "common.glsl"

layout(binding = SLOT_SOURCE) uniform sampler2DMS source;

vec4 read_sample(ivec2 pixel, int index) {
    return texelFetch(source, pixel, index);
}

#include "output.glsl"
