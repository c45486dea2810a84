#version 450
// Lays the overlay's target over the picture, whose alpha is straight and stays so.
#include "post_interface.h"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = SLOT_SOURCE) uniform sampler2D overlay;
layout(binding = SLOT_RESULT, rgba8) uniform image2D picture;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec4 above = all(lessThan(pixel, imageSize(picture))) ? texelFetch(overlay, pixel, 0) : vec4(0.0);
    if (above.a > 0.0) {
        vec4 below = imageLoad(picture, pixel);
        vec4 sum = above + (1.0 - above.a) * below.a * vec4(below.rgb, 1.0);
        imageStore(picture, pixel, vec4(sum.rgb / sum.a, sum.a));
    }
}
