#version 450
// Copies a picture's resolved distances to a render target's depth texture.
#include "interface.h"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = SLOT_SOURCE) uniform sampler2D distances;
layout(binding = SLOT_RESULT, rgba32f) writeonly uniform image2DArray depths;

// As in resolve.glsl.
const float NO_DEPTH = 1e38;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, textureSize(distances, 0)))) {
        float ahead = texelFetch(distances, pixel, 0).r;
        imageStore(depths, ivec3(pixel, 0), ahead < NO_DEPTH ? vec4(vec3(ahead), 1.0) : vec4(0.0));
    }
}
