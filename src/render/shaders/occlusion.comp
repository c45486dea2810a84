#version 450
// Ambient occlusion from depth alone: how far the points nearby rise above the surface (McGuire and others,
// 2012). Each pixel of a 4x4 block turns the spiral of reads differently, and a blur joins them.
#include <sinew/effect.glsl>

#include "common.glsl"
#include "post_interface.h"
#include "srgb.glsl"

layout(constant_id = CONSTANT_VARIANT) const uint STEP = STEP_APPLY;

layout(binding = SLOT_EFFECT_SCRATCH) uniform sampler2D measures;

#define STRENGTH settings.values[0]
#define RADIUS settings.values[1]

const int READ_COUNT = 16;
const float GOLDEN_ANGLE = 2.39996323;

// Shares of the picture's height: the radius where none is given, and the most that any may cover.
const float USUAL_REACH = 0.06, MOST_REACH = 0.25;

// The sine of the rise below which a point hides nothing, which keeps a curved mesh's facets from showing.
const float LEAST_RISE = 0.15;

float get_pixel_size(float depth) {
    return 2.0 * (settings.half_size.y + depth * settings.slope.y) / float(settings.size.y);
}

bool is_in_picture(ivec2 pixel) {
    return all(greaterThanEqual(pixel, ivec2(0))) && all(lessThan(pixel, settings.size));
}

// To the next pixel, or from the last: whichever is more likely on the same surface.
vec3 get_step(ivec2 pixel, vec3 position, ivec2 axis) {
    vec3 onward = read_position(pixel + axis) - position, back = position - read_position(pixel - axis);
    bool goes_onward =
        !is_in_picture(pixel - axis) || (is_in_picture(pixel + axis) && abs(onward.z) < abs(back.z));
    vec3 chosen = goes_onward ? onward : back;
    return abs(chosen.z) < 0.5 * NO_DEPTH ? chosen : vec3(axis.x, -axis.y, 0.0) * get_pixel_size(position.z);
}

float measure(ivec2 pixel, vec3 position, vec3 across, vec3 down) {
    vec3 normal = normalize_safely(cross(normalize_safely(across), normalize_safely(down)));
    float pixel_size = get_pixel_size(position.z), height = float(settings.size.y);
    float reach = RADIUS > 0.0 ? min(RADIUS / pixel_size, MOST_REACH * height) : USUAL_REACH * height;
    float phase = (float((pixel.x % 4 * 4 + pixel.y % 4) * 7 % 16) + 0.5) / 16.0;

    float hidden = 0.0;
    for (int i = 0; i < READ_COUNT; i++) {
        float angle = GOLDEN_ANGLE * float(i) + 2.0 * PI * phase;
        float outward = 1.0 + reach * (float(i) + fract(5.0 * phase)) / float(READ_COUNT);
        ivec2 other = pixel + ivec2(round(outward * vec2(cos(angle), sin(angle))));
        if (is_in_picture(other) && read_depth(other) < NO_DEPTH) {
            vec3 offset = (read_position(other) - position) / (reach * pixel_size);
            float rise = dot(normal, normalize_roughly(offset));
            hidden += saturate(rise - LEAST_RISE) * (1.0 - smoothstep(1.0, 2.0, length(offset)));
        }
    }
    return saturate(3.0 * hidden / float(READ_COUNT));
}

// Over the pixels nearby that lie in this one's plane. The ends count half, so that each phase counts once.
float blur(ivec2 pixel, float depth, vec2 slope) {
    float tolerance = 4.0 * get_pixel_size(depth) + 0.5 * length(slope);
    vec2 sum = vec2(0.0);
    for (int y = -2; y <= 2; y++) {
        for (int x = -2; x <= 2; x++) {
            ivec2 other = clamp(pixel + ivec2(x, y), ivec2(0), settings.size - 1);
            if (abs(read_depth(other) - depth - dot(slope, vec2(other - pixel))) <= tolerance) {
                float weight = (abs(x) == 2 ? 0.5 : 1.0) * (abs(y) == 2 ? 0.5 : 1.0);
                sum += weight * vec2(texelFetch(measures, other, 0).r, 1.0);
            }
        }
    }
    return sum.x / max(sum.y, 1.0);
}

vec4 effect(ivec2 pixel) {
    float hidden = 0.0;
    if (read_depth(pixel) < NO_DEPTH) {
        vec3 position = read_position(pixel);
        vec3 across = get_step(pixel, position, ivec2(1, 0)), down = get_step(pixel, position, ivec2(0, 1));
        hidden = STEP == STEP_OCCLUSION_MEASURE ? measure(pixel, position, across, down)
                                                : blur(pixel, position.z, vec2(across.z, down.z));
    }
    if (STEP == STEP_OCCLUSION_MEASURE) {
        return vec4(hidden);
    }
    float factor = pow(max(1.0 - hidden, 1e-3), STRENGTH);
    return STEP == STEP_SHOW ? vec4(show_numbers(vec3(factor)), 1.0)
                             : read_color(pixel) * vec4(vec3(factor), 1.0);
}
