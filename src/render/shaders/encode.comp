#version 450
// From the last effect's colours to the picture.
#include "post_interface.h"
#include "srgb.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = SLOT_EFFECT_SOURCE) uniform sampler2D colors;
layout(binding = SLOT_EFFECT_RESULT, rgba8) writeonly uniform image2D picture;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, imageSize(picture)))) {
        imageStore(picture, pixel, encode_pixel(texelFetch(colors, pixel, 0)));
    }
}
