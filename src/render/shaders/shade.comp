#version 450
// Shades one bin: each thread poses its pixel's triangle again and finds the point on it.
#define VISIBILITY_ACCESS
#include "draw.glsl"
#include "lists.glsl"
#include "visibility.glsl"

layout(local_size_x = SHADE_GROUP_SIZE) in;

layout(std430, binding = SLOT_CLUSTERS) readonly buffer Clusters {
    ListedCluster clusters[];
};

layout(std430, binding = SLOT_BINS) readonly buffer Bins {
    uint item_count;
    Bin bins[];
};

layout(std430, binding = SLOT_PIXELS) readonly buffer Items {
    uint items[];
};

#include "cluster.glsl"

#ifdef DEBUG_VIEWS
#include "debug_surface.glsl"
#endif

void main() {
    uint at = SPREAD_GROUP_INDEX * SHADE_GROUP_SIZE + gl_LocalInvocationIndex;
    if (at >= bins[draw.index].count) {
        return;
    }
    uint item = items[bins[draw.index].first + at];
    uint mask = item >> SAMPLE_MASK_SHIFT, pixel_index = item & ((1u << SAMPLE_MASK_SHIFT) - 1u);
    uint first_sample = pixel_index * SAMPLE_COUNT;
    uint number = visibility[first_sample + findLSB(mask)].x - 1u;

    vec2 place = vec2(pixel_index % uint(view.size.x), pixel_index / uint(view.size.x)) + 0.5;
    Cluster cluster = read_cluster(number >> TRIANGLE_BITS);
    Triangle triangle = fetch_triangle(cluster, number & ((1u << TRIANGLE_BITS) - 1u));
#ifdef DEBUG_VIEWS
    mark_corner(triangle.a, 0u);
    mark_corner(triangle.b, 1u);
    mark_corner(triangle.c, 2u);
#endif
    vec3 light = shade_surface(interpolate(triangle, place), get_values(cluster.instance)).rgb;

    for (uint i = 0u; i < SAMPLE_COUNT; i++) {
        if ((mask >> i & 1u) != 0u) {
            sample_light[first_sample + i] = uvec2(packHalf2x16(light.rg), packHalf2x16(vec2(light.b, 1.0)));
            visibility[first_sample + i].x = 0u;
        }
    }
}
