#version 450
// From the samples to the colours and depths that effects and lines read.
#include "develop.glsl"

layout(constant_id = CONSTANT_RESOLVES) const uint RESOLVES = RESOLVES_LIGHT;

layout(binding = SLOT_RESULT, rgba16f) writeonly uniform image2D colors;
layout(binding = SLOT_DEPTH_RESULT, r32f) writeonly uniform image2D depths;

// The twin of that in sinew/effect.glsl.
const float NO_DEPTH = 1e38;

// Bright samples count for less, so that edges stay smooth through the tone mapping to come (Karis, 2014).
vec4 resolve_light(ivec2 pixel) {
    vec4 sky = SHOWS_SKY ? vec4(get_sky_light(pixel), 1.0) : vec4(0.0);
    vec4 weighted = vec4(0.0);
    float coverage = 0.0;
    for (uint i = 0u; i < SAMPLE_COUNT; i++) {
        vec4 light = read_sample(pixel, i);
        light += (1.0 - light.a) * sky;
        if (light.a > 0.0) {
            weighted += light / (1.0 + max_of(light.rgb) / light.a);
            coverage += light.a / float(SAMPLE_COUNT);
        }
    }
    return vec4(min(weighted.rgb * (coverage / max(weighted.a, 1e-30)), HALF_MAX), coverage);
}

float resolve_depth(ivec2 pixel) {
    float nearest = 0.0;
    for (uint i = 0u; i < SAMPLE_COUNT; i++) {
        nearest = max(nearest, read_sample_depth(pixel, i));
    }
    return nearest > 0.0 ? get_distance_ahead(nearest) : NO_DEPTH;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, view.size))) {
        return;
    }
    imageStore(depths, pixel, vec4(resolve_depth(pixel)));
    if (RESOLVES != RESOLVES_NO_COLOR) {
        imageStore(colors, pixel, RESOLVES == RESOLVES_LIGHT ? resolve_light(pixel) : develop(pixel));
    }
}
