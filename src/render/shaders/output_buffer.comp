#version 450
// The output pass for a picture that the compute rasteriser drew alone.
#define VISIBILITY_ACCESS readonly
#include "view.glsl"
#include "visibility.glsl"

vec4 read_sample(ivec2 pixel, uint index) {
    return read_sample_light(get_first_sample(pixel) + index);
}

#include "output.glsl"
