// What the two rasterising programs share. They must agree to the bit, or cracks open between their
// triangles.
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#include "draw.glsl"
#include "lists.glsl"

layout(std430, binding = SLOT_CLUSTERS) buffer Clusters {
    ListedCluster clusters[];
};

layout(std430, binding = SLOT_GROUPS) buffer Groups {
    Group groups[];
};

// A large triangle's number, and which share of how many this is (high and low half).
layout(std430, binding = SLOT_QUEUE) buffer Queue {
    uvec2 queue[];
};

// For each sample: reversed depth as a float's bits, over its triangle's number plus one. The low half is
// zero once the sample is shaded.
layout(std430, binding = SLOT_VISIBILITY) buffer Visibility {
    uint64_t visibility[];
};

#include "cluster.glsl"

// Places in the picture are in fixed point, as on graphics hardware.
const int SUBPIXEL_BITS = 8;
const int SUBPIXELS = 1 << SUBPIXEL_BITS;

ivec2 get_sample_offset(uint index) {
    return get_sample_eighths(index) * (SUBPIXELS / 8);
}

// A vertex within this many half pictures of the middle needs no clipping, and fits the fixed point.
const float GUARD_BAND = 4.0;

// Workgroups that share the queue, or the search for overflowed clusters.
const uint MOST_QUEUE_GROUPS = 65535u;

struct ScreenVertex {
    ivec2 at; // in subpixels
    float depth;
};

bool needs_clipping(vec3 clip) {
    return !(clip.z >= view.z_near && max(abs(clip.x), abs(clip.y)) <= GUARD_BAND * get_clip_w(clip));
}

ScreenVertex project(vec3 clip) {
    vec2 half_size = vec2(view.size * (SUBPIXELS / 2));
    precise float nearness = 1.0 / get_clip_w(clip);
    precise vec2 at = fma(clip.xy * nearness, vec2(half_size.x, -half_size.y), half_size);
    return ScreenVertex(ivec2(roundEven(at)), to_clip_space(clip).z * nearness);
}

// Along each axis the samples lie on evenly spaced lines, starting half a step in.
const int STEP_BITS = SAMPLE_COUNT == 1u ? SUBPIXEL_BITS : SUBPIXEL_BITS - 2;
const int HALF_STEP = 1 << (STEP_BITS - 1);

ivec2 get_next_lines(ivec2 at) {
    return (at + HALF_STEP - 1) >> STEP_BITS;
}

// The first and the last pixel of the picture with a sample in the triangle's box. False if there is none.
bool find_pixels(ivec2 a, ivec2 b, ivec2 c, out ivec2 first, out ivec2 last) {
    ivec2 first_step = max(get_next_lines(min(a, min(b, c))), 0);
    ivec2 last_step = min((max(a, max(b, c)) - HALF_STEP) >> STEP_BITS, view.size * int(SAMPLE_COUNT) - 1);
    first = first_step >> (SUBPIXEL_BITS - STEP_BITS);
    last = last_step >> (SUBPIXEL_BITS - STEP_BITS);
    return all(lessThanEqual(first_step, last_step));
}

// With +Y down, a triangle that winds counter-clockwise in the picture has a negative area.
bool is_culled(bool has_negative_area, uint tag) {
    return (tag & TAG_DOUBLE_SIDED) == 0u && has_negative_area == ((tag & TAG_MIRRORED) != 0u);
}

// The least that a sample's edge function may be: a sample exactly on an edge belongs to the triangle whose
// top or left edge it is. `edge` runs clockwise.
int get_fill_threshold(ivec2 edge) {
    return edge.y < 0 || (edge.y == 0 && edge.x > 0) ? 0 : 1;
}

// As in the forward pass, the mask is read once, at the pixel's centre.
bool is_masked_out(Triangle triangle, Instance instance, ivec2 pixel) {
    Values values = get_values(instance);
    return get_base_color(interpolate(triangle, vec2(pixel) + 0.5), values).a < values.alpha_cutoff;
}

void write_sample(ivec2 pixel, uint index, float depth, uint number) {
    // Where there is no far plane, only rounding makes a depth negative.
    if (depth < 0.0 && view.depth_terms.y != 0.0) {
        return;
    }
    atomicMax(visibility[get_first_sample(pixel) + index],
              pack64(uvec2(number + 1u, max(floatBitsToInt(depth), 1))));
}
