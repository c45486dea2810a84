#version 450
// The output pass for a target with several samples.
#include "view.glsl"

layout(binding = SLOT_SOURCE) uniform sampler2DMS source;

vec4 read_sample(ivec2 pixel, uint index) {
    return texelFetch(source, pixel, int(index));
}

#include "output.glsl"
