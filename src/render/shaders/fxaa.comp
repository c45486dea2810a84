#version 450
// Fast approximate anti-aliasing, after Lottes (2009): follow an edge to both ends of its stair, and mix in
// as much of the other side as a straight line would cover.
#include <sinew/effect.glsl>

#include "common.glsl"

#define STRENGTH settings.values[0]

// An edge has at least this contrast, and at least this share of its brighter side's luma.
const float LEAST_CONTRAST = 0.04, LEAST_SHARE = 0.125;

const int SEARCH_STEPS = 12;

// Nothing is darker than black, so that any object has an edge on a transparent background.
float get_luma(vec4 color) {
    return sqrt(dot(color.rgb, vec3(0.299, 0.587, 0.114))) + color.a - 1.0;
}

float read_luma(ivec2 pixel, int x, int y) {
    return get_luma(read_color(pixel + ivec2(x, y)));
}

// How far the edge runs, and how the luma on it has changed there.
vec2 find_end(vec2 start, vec2 along, float luma, float contrast) {
    vec2 end = vec2(0.0);
    for (int i = 0; i < SEARCH_STEPS && abs(end.y) < 0.2 * contrast; i++) {
        end.x += i < 6 ? 1.0 : float(i - 4);
        end.y = get_luma(sample_color(start + end.x * along)) - luma;
    }
    return end;
}

// How much of this pixel belongs to the side that lies `across`.
float get_stair_share(ivec2 pixel, vec2 across, float own, float other) {
    vec2 start = vec2(pixel) + 0.5 + 0.5 * across;
    float luma = get_luma(sample_color(start)), contrast = abs(other - own);
    vec2 first = find_end(start, across.yx, luma, contrast),
         second = find_end(start, -across.yx, luma, contrast);
    vec2 nearer = first.x < second.x ? first : second;
    bool other_side_steps_in = nearer.y * (other - own) > 0.0;
    return other_side_steps_in ? 0.5 - (nearer.x - 0.5) / (first.x + second.x - 1.0) : 0.0;
}

vec4 effect(ivec2 pixel) {
    float own = read_luma(pixel, 0, 0);
    vec2 before = vec2(read_luma(pixel, -1, 0), read_luma(pixel, 0, -1));
    vec2 after = vec2(read_luma(pixel, 1, 0), read_luma(pixel, 0, 1));
    float brightest = max_of(vec3(max(before, after), own));
    float contrast = brightest + max_of(-vec3(min(before, after), own));
    if (contrast < max(LEAST_CONTRAST, LEAST_SHARE * brightest)) {
        return read_color(pixel);
    }

    vec2 above = vec2(read_luma(pixel, -1, -1), read_luma(pixel, 1, -1));
    vec2 below = vec2(read_luma(pixel, -1, 1), read_luma(pixel, 1, 1));
    vec2 bend = 2.0 * abs(before + after - 2.0 * own);
    bend.x += abs(above.x + above.y - 2.0 * before.y) + abs(below.x + below.y - 2.0 * after.y);
    bend.y += abs(above.x + below.x - 2.0 * before.x) + abs(above.y + below.y - 2.0 * after.x);
    vec2 axis = bend.x > bend.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
    vec2 sides = vec2(dot(before, axis), dot(after, axis));
    bool faces_back = abs(sides.x - own) > abs(sides.y - own);
    vec2 across = faces_back ? -axis : axis;

    float around = dot(2.0 * (before + after) + above + below, vec2(1.0 / 12.0));
    float lonely = smoothstep(0.0, 1.0, abs(around - own) / contrast);
    float share = max(get_stair_share(pixel, across, own, faces_back ? sides.x : sides.y),
                      saturate(STRENGTH) * lonely * lonely);
    return sample_color(vec2(pixel) + 0.5 + share * across);
}
