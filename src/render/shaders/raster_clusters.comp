#version 450
// Rasterises clusters, each with its own row of threads: each thread poses a vertex, then takes triangles. A
// small triangle is drawn on the spot, and one that is large or needs clipping goes to the queue.
#include "raster.glsl"

const uint THREAD_COUNT = 64u; // SN_CLUSTER_VERTICES
layout(local_size_x = THREAD_COUNT, local_size_y = CLUSTERS_PER_GROUP) in;

// A thread draws a box of at most this many pixels, and at most this long, so that 32 bits hold its products.
const int SMALL_PIXELS = 192;
const int SMALL_SIDE = 64 * SUBPIXELS;

// The low bits say which sides of the frustum a vertex is beyond.
const uint BEYOND_ANY_SIDE = 0x1fu, NEEDS_CLIPPING = 0x20u;

// A screen vertex's x, y and depth, and its flags.
shared ivec4 vertices[CLUSTERS_PER_GROUP * THREAD_COUNT];

// Most triangles of a crowd fall between two lines of samples, and one word a vertex is enough to tell: the
// numbers of its next lines across and down, in 16 bits each.
shared uint line_codes[CLUSTERS_PER_GROUP * THREAD_COUNT];

// The top bit of each half marks a code that says nothing.
const uint UNKNOWN_LINES = 0x80008000u;

uint get_line_code(ivec4 vertex) {
    ivec2 lines = clamp(get_next_lines(vertex.xy), 0, 0xffff);
    return (uint(vertex.w) & NEEDS_CLIPPING) != 0u ? UNKNOWN_LINES : uint(lines.x | lines.y << 16);
}

// A sample exactly on the far side of the box belongs to a neighbour, by the fill rule.
bool lies_between_lines(uvec3 corners) {
    uint a = line_codes[corners.x], b = line_codes[corners.y], c = line_codes[corners.z];
    uint differences = (a ^ b) | (a ^ c) | ((a | b | c) & UNKNOWN_LINES);
    return (differences & 0xffffu) == 0u || differences <= 0xffffu;
}

ivec4 place_vertex(vec3 position) {
    vec3 clip = transform_point(view.clip_rows, position);
    ScreenVertex screen = project(clip);
    uint flags = 0u;
    float w = get_clip_w(clip);
    if (!(clip.z >= view.z_near && max(abs(clip.x), abs(clip.y)) <= w)) {
        flags = (clip.x < -w ? 1u : 0u) | (clip.x > w ? 2u : 0u) | (clip.y < -w ? 4u : 0u) |
                (clip.y > w ? 8u : 0u) | (clip.z >= view.z_near ? 0u : 16u) |
                (needs_clipping(clip) ? NEEDS_CLIPPING : 0u);
    }
    return ivec4(screen.at, floatBitsToInt(screen.depth), flags);
}

void queue_triangle(uint number, ivec2 box) {
    uint share_count = uint(min(box.x * box.y / PIXELS_PER_SHARE + 1, MAX_SHARES));
    uint capacity = groups[draw.index].queue_capacity;
    // Looking first keeps the count from wrapping, however many triangles are turned away.
    uint first = groups[draw.index].overflowed != 0u
                     ? capacity
                     : atomicAdd(groups[draw.index].queued_count, share_count);
    uint end = min(first + share_count, capacity);
    for (uint at = first; at < end; at++) {
        queue[groups[draw.index].first_queued + at] = uvec2(number, (at - first) << 16 | share_count);
    }
    if (first + share_count > capacity) {
        atomicOr(clusters[number >> TRIANGLE_BITS].tag, TAG_OVERFLOWED);
        atomicOr(groups[draw.index].overflowed, 1u);
        end = max(end, groups[draw.index].listed_count);
    }
    if (groups[draw.index].queue_dispatch[0] < min(end, MOST_QUEUE_GROUPS)) {
        atomicMax(groups[draw.index].queue_dispatch[0], min(end, MOST_QUEUE_GROUPS));
    }
}

int get_edge_function(ivec2 edge, ivec2 from_start) {
    return edge.x * from_start.y - edge.y * from_start.x;
}

// The corners run clockwise, and `area` is twice the triangle's.
void draw_small(ivec4 a, ivec4 b, ivec4 c, int area, ivec2 first, ivec2 last, Cluster cluster, uint number) {
    Triangle masked;
    if (HAS(FEATURE_ALPHA_MASK)) {
        masked = fetch_triangle(cluster, number & ((1u << TRIANGLE_BITS) - 1u));
    }
    ivec2 ab = b.xy - a.xy, bc = c.xy - b.xy, ca = a.xy - c.xy;
    ivec3 thresholds = ivec3(get_fill_threshold(bc), get_fill_threshold(ca), get_fill_threshold(ab));
    vec3 depths = intBitsToFloat(ivec3(a.z, b.z, c.z));
    vec2 slopes = (depths.yz - depths.x) / float(area);

    // One loop, so that threads with boxes of different shapes stay in step.
    for (ivec2 pixel = first; pixel.y <= last.y;
         pixel = pixel.x < last.x ? ivec2(pixel.x + 1, pixel.y) : ivec2(first.x, pixel.y + 1)) {
        if (HAS(FEATURE_ALPHA_MASK) && is_masked_out(masked, cluster.instance, pixel)) {
            continue;
        }
        for (uint i = 0u; i < SAMPLE_COUNT; i++) {
            ivec2 from_a = pixel * SUBPIXELS + get_sample_offset(i) - a.xy;
            ivec3 weights = ivec3(0, get_edge_function(ca, from_a), get_edge_function(ab, from_a));
            weights.x = area - weights.y - weights.z;
            if (all(greaterThanEqual(weights, thresholds))) {
                write_sample(pixel, i, depths.x + dot(vec2(weights.yz), slopes), number);
            }
        }
    }
}

void take_triangle(Cluster cluster, uvec3 corners, uint number) {
    ivec4 a = vertices[corners.x], b = vertices[corners.y], c = vertices[corners.z];
    ivec2 first = ivec2(0), last = view.size - 1;
    bool is_large = (uint(a.w | b.w | c.w) & NEEDS_CLIPPING) != 0u;
    if (is_large ? (uint(a.w & b.w & c.w) & BEYOND_ANY_SIDE) != 0u
                 : !find_pixels(a.xy, b.xy, c.xy, first, last)) {
        return;
    }
    ivec2 box = last - first + 1;
    if (!is_large) {
        ivec2 ab = b.xy - a.xy, ac = c.xy - a.xy;
        int64_t area = int64_t(ab.x) * ac.y - int64_t(ab.y) * ac.x;
        if (area == 0 || is_culled(area < 0, cluster.tag)) {
            return;
        }
        ivec2 sides = max(abs(ab), abs(ac));
        if (box.x * box.y <= SMALL_PIXELS && max(sides.x, sides.y) <= SMALL_SIDE) {
            draw_small(a, area < 0 ? c : b, area < 0 ? b : c, abs(int(area)), first, last, cluster, number);
            return;
        }
    }
    queue_triangle(number, box);
}

void main() {
    uint in_group = SPREAD_GROUP_INDEX * CLUSTERS_PER_GROUP + gl_LocalInvocationID.y,
         lane = gl_LocalInvocationID.x;
    bool is_spare = in_group >= groups[draw.index].listed_count;
    uint listed_at = groups[draw.index].first_listed + (is_spare ? 0u : in_group);
    Cluster cluster = read_cluster(listed_at);
    if (lane < cluster.vertex_count) {
        ivec4 vertex = place_vertex(fetch_cluster_vertex(cluster, lane).position);
        vertices[gl_LocalInvocationIndex] = vertex;
        line_codes[gl_LocalInvocationIndex] = get_line_code(vertex);
    }
    barrier();
    for (uint triangle = lane; !is_spare && triangle < cluster.triangle_count; triangle += THREAD_COUNT) {
        uvec3 corners = read_corners(cluster, triangle) + gl_LocalInvocationID.y * THREAD_COUNT;
        if (!lies_between_lines(corners)) {
            take_triangle(cluster, corners, listed_at << TRIANGLE_BITS | triangle);
        }
    }
}
