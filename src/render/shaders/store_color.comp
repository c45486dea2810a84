#version 450
// Copies a finished picture to a render target's colour texture.
#include "interface.h"
#include "srgb.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(constant_id = CONSTANT_VARIANT) const bool DECODES = false;

layout(binding = SLOT_SOURCE) uniform sampler2D picture;
layout(binding = SLOT_RESULT, rgba16f) writeonly uniform image2DArray colors;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, textureSize(picture, 0)))) {
        vec4 color = texelFetch(picture, pixel, 0);
        imageStore(colors, ivec3(pixel, 0), vec4(DECODES ? decode_srgb(color.rgb) : color.rgb, color.a));
    }
}
