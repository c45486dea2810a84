#version 450
// The debug view of the shadow atlas, fitted into the picture. What is nearer its light is brighter.
#include "light_interface.h"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = SLOT_SHADOW_ATLAS) uniform sampler2D atlas;
layout(binding = SLOT_RESULT, rgba8) writeonly uniform image2D picture;

layout(push_constant) uniform Settings {
    ivec2 used_size; // zero if there are no maps
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(picture);
    if (any(greaterThanEqual(pixel, size))) {
        return;
    }
    vec2 scales = vec2(used_size) / vec2(size);
    ivec2 texel = ivec2((vec2(pixel) + 0.5) * max(scales.x, scales.y));
    float depth = all(lessThan(texel, used_size)) ? texelFetch(atlas, texel, 0).r : 0.0;
    // In perspective, depth falls off too quickly to be seen as it is.
    imageStore(picture, pixel, vec4(vec3(sqrt(sqrt(depth))), 1.0));
}
