#version 450
// Bloom: the light above a threshold is halved in size again and again, and the levels are summed on the way
// back (Jimenez, 2014). No step gains or loses light.
#include <sinew/effect.glsl>

#include "common.glsl"
#include "post_interface.h"

layout(constant_id = CONSTANT_VARIANT) const uint STEP = STEP_APPLY;

layout(binding = SLOT_EFFECT_SCRATCH) uniform sampler2D levels;

// The first value is the level that is written. The second is the threshold, the share of the coarser level,
// or the strength.
#define LEVEL settings.values[0]
#define AMOUNT settings.values[1]

// The threshold is for the surface's own light, however little of the pixel it covers.
vec3 get_excess(vec4 color) {
    float peak = max_of(color.rgb);
    return color.rgb * (max(peak - AMOUNT * color.a, 0.0) / max(peak, 1e-10));
}

// The mean over the source's pixels that this one covers: two a side, or three where the side is odd.
vec3 gather_excess(ivec2 pixel) {
    vec2 scale = vec2(textureSize(source_colors, 0)) / vec2(settings.size);
    vec2 begin = vec2(pixel) * scale, end = begin + scale;
    ivec2 last = min(ivec2(ceil(end)), textureSize(source_colors, 0)) - 1;
    vec3 sum = vec3(0.0);
    for (int y = int(begin.y); y <= last.y; y++) {
        for (int x = int(begin.x); x <= last.x; x++) {
            vec2 overlap = min(end, vec2(x, y) + 1.0) - max(begin, vec2(x, y));
            sum += overlap.x * overlap.y * get_excess(texelFetch(source_colors, ivec2(x, y), 0));
        }
    }
    return sum / (scale.x * scale.y);
}

// A tent of nine reads around the pixel, `spacing` texels of the level apart.
vec3 blur_level(ivec2 pixel, float level, float spacing) {
    vec2 center = (vec2(pixel) + 0.5) / vec2(settings.size);
    vec2 stride = spacing / vec2(textureSize(levels, int(level)));
    vec3 sum = vec3(0.0);
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            sum += float((2 - abs(x)) * (2 - abs(y))) *
                   textureLod(levels, center + vec2(x, y) * stride, level).rgb;
        }
    }
    return sum / 16.0;
}

vec4 effect(ivec2 pixel) {
    if (STEP == STEP_BLOOM_FIRST) {
        return vec4(gather_excess(pixel), 1.0);
    }
    if (STEP == STEP_BLOOM_DOWN) {
        return vec4(blur_level(pixel, LEVEL - 1.0, 1.0), 1.0);
    }
    if (STEP == STEP_BLOOM_UP) {
        return vec4(
            mix(texelFetch(levels, pixel, int(LEVEL)).rgb, blur_level(pixel, LEVEL + 1.0, 1.0), AMOUNT), 1.0);
    }
    vec3 glow = AMOUNT * blur_level(pixel, 1.0, 1.0);
    if (STEP == STEP_SHOW) {
        return vec4(glow, 1.0);
    }
    // Where nothing was drawn, the glow is a colour at its brightest that covers little. That leaves no dark
    // fringe on any background.
    vec4 color = read_color(pixel);
    return vec4(color.rgb + glow, mix(saturate(max_of(glow)), 1.0, color.a));
}
