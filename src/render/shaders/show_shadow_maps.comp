#version 450
// The debug view of the shadow atlas, fitted into the picture. What is nearer its light is brighter.
#include "light_interface.h"
#include "shadow_atlas.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = SLOT_RESULT, rgba8) writeonly uniform image2D picture;

// The twin of atlas_constants.
layout(push_constant) uniform Settings {
    vec2 used_size;
    uint map_count;
    float near_share;
};

// Of the farthest surface, which must still stand out from nothing.
const float DARKEST = 0.15;

// In perspective, depth falls off too quickly to be seen as it is. For a light with a range, this undoes
// that.
float get_brightness(ShadowMap map, float depth) {
    float nearness = map.texel_slope > 0.0 ? depth / (depth + near_share) : depth;
    return depth > 0.0 ? mix(DARKEST, 1.0, nearness) : 0.0;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(picture);
    if (any(greaterThanEqual(pixel, size))) {
        return;
    }
    vec2 scales = used_size / vec2(size);
    vec2 texel = floor((vec2(pixel) + 0.5) * max(scales.x, scales.y)) + 0.5;
    float brightness = 0.0;
    for (uint i = 0u; i < map_count; i++) {
        ShadowMap map = shadow_maps[i];
        if (all(lessThan(abs(texel - map.center), vec2(map.half_side)))) {
            brightness = get_brightness(map, texelFetch(shadow_atlas, ivec2(texel), 0).r);
        }
    }
    imageStore(picture, pixel, vec4(vec3(brightness), 1.0));
}
