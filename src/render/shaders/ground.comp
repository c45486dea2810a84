#version 450
// Lays the ground's shadows over the compute rasteriser's samples, as black with some alpha.
#define VISIBILITY_ACCESS
#include "ground.glsl"
#include "visibility.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, view.size))) {
        return;
    }
    uint first = get_first_sample(pixel), seen = 0u;
    for (uint i = 0u; i < SAMPLE_COUNT; i++) {
        float depth = max(get_ground_depth(vec2(pixel) + vec2(get_sample_eighths(i)) / 8.0), 0.0);
        seen |= depth >= uintBitsToFloat(visibility[first + i].y) ? 1u << i : 0u;
    }
    float shade = seen != 0u ? get_ground_shade(vec2(pixel) + 0.5) : 0.0;
    for (uint i = 0u; shade > 0.0 && i < SAMPLE_COUNT; i++) {
        if ((seen >> i & 1u) != 0u) {
            vec4 light = mix(read_sample_light(first + i), vec4(0.0, 0.0, 0.0, 1.0), shade);
            sample_light[first + i] = uvec2(packHalf2x16(light.rg), packHalf2x16(light.ba));
        }
    }
}
