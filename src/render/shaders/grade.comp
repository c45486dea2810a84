#version 450
// The effects that read one pixel. The values are strength and radius, or for tone mapping the background.
#include <sinew/effect.glsl>

#include "common.glsl"
#include "post_interface.h"
#include "tonemap.glsl"

layout(constant_id = CONSTANT_VARIANT) const uint STEP = STEP_EXPOSURE;
layout(constant_id = CONSTANT_EFFECT_TONEMAP) const uint TONEMAP = TONEMAP_NEUTRAL;

float get_vignette(ivec2 pixel, float strength, float radius) {
    float outward = length(2.0 * (vec2(pixel) + 0.5) / vec2(settings.size) - 1.0) / sqrt(2.0);
    return 1.0 - saturate(strength) * smoothstep(0.0, 1.0, (outward - radius) / max(1.0 - radius, 1e-6));
}

// From -1 to 1, with no pattern from one pixel or moment to the next.
float get_noise(ivec2 pixel) {
    uint bits = uint(pixel.y * settings.size.x + pixel.x) + floatBitsToUint(settings.seconds) * 0x9e3779b9u;
    for (int i = 0; i < 3; i++) {
        bits = (bits ^ bits >> 15) * 0x2c1b3c6du + 1u;
    }
    return float(bits >> 8) / 8388608.0 - 1.0;
}

vec4 effect(ivec2 pixel) {
    vec4 color = read_color(pixel);
    if (STEP == STEP_TONEMAP) {
        vec3 shown = tonemap(TONEMAP, color.rgb / max(color.a, 1e-6));
        return mix(settings.values, vec4(shown, 1.0), color.a);
    }
    float strength = settings.values[0];
    float factor = STEP == STEP_EXPOSURE   ? strength
                   : STEP == STEP_VIGNETTE ? get_vignette(pixel, strength, settings.values[1])
                                           : 1.0 + strength * get_noise(pixel);
    return vec4(factor * color.rgb, color.a);
}
