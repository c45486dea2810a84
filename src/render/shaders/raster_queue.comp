#version 450
// Rasterises the queue's large triangles. A workgroup draws one share of one triangle, a tile at a time; all
// its threads work out the same corners, which costs no more than one doing so.
#include "raster.glsl"

const ivec2 TILE = ivec2(8, 4);
layout(local_size_x = TILE.x, local_size_y = TILE.y) in;

// The near plane and the guard band's four sides each add at most one corner.
const int PLANE_COUNT = 5, MOST_CORNERS = 3 + PLANE_COUNT;

struct Job {
    Cluster cluster;
    Triangle triangle;
    uint number;
    int share, share_count;
};

int64_t get_edge_function(ivec2 edge, ivec2 from_start) {
    return int64_t(edge.x) * from_start.y - int64_t(edge.y) * from_start.x;
}

void draw_share(Job job, ScreenVertex a, ScreenVertex b, ScreenVertex c) {
    int64_t area = get_edge_function(b.at - a.at, c.at - a.at);
    ivec2 first, last;
    if (area == 0 || is_culled(area < 0, job.cluster.tag) || !find_pixels(a.at, b.at, c.at, first, last)) {
        return;
    }
    if (area < 0) {
        ScreenVertex swapped = b;
        b = c;
        c = swapped;
        area = -area;
    }
    ivec2 ab = b.at - a.at, bc = c.at - b.at, ca = a.at - c.at;
    ivec3 thresholds = ivec3(get_fill_threshold(bc), get_fill_threshold(ca), get_fill_threshold(ab));
    vec3 depths = vec3(a.depth, b.depth, c.depth) / float(area);

    ivec2 tiles = (last - first) / TILE + 1;
    for (int tile = job.share; tile < tiles.x * tiles.y; tile += job.share_count) {
        ivec2 pixel = first + ivec2(tile % tiles.x, tile / tiles.x) * TILE + ivec2(gl_LocalInvocationID.xy);
        if (any(greaterThan(pixel, last)) ||
            (HAS(FEATURE_ALPHA_MASK) && is_masked_out(job.triangle, job.cluster.instance, pixel))) {
            continue;
        }
        for (uint i = 0u; i < SAMPLE_COUNT; i++) {
            ivec2 from_a = pixel * SUBPIXELS + get_sample_offset(i) - a.at;
            int64_t of_b = get_edge_function(ca, from_a), of_c = get_edge_function(ab, from_a);
            int64_t of_a = area - of_b - of_c;
            if (of_a >= thresholds.x && of_b >= thresholds.y && of_c >= thresholds.z) {
                write_sample(pixel, i, dot(vec3(float(of_a), float(of_b), float(of_c)), depths), job.number);
            }
        }
    }
}

float get_distance_inside(int plane, vec3 clip) {
    float side = (plane <= 2 ? clip.x : clip.y) * (plane % 2 == 0 ? 1.0 : -1.0);
    return plane == 0 ? clip.z - view.z_near : fma(GUARD_BAND, get_clip_w(clip), side);
}

// Always from the inner end, so that two triangles cut their shared edge at the same point.
vec3 cut_edge(int plane, vec3 inner, vec3 outer) {
    precise float to_plane = get_distance_inside(plane, inner);
    precise vec3 cut = inner + (outer - inner) * (to_plane / (to_plane - get_distance_inside(plane, outer)));
    cut.z = max(cut.z, view.z_near);
    return cut;
}

// Sutherland and Hodgman. Returns how many corners are left.
int clip_polygon(inout vec3 corners[MOST_CORNERS]) {
    int count = 3;
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        vec3 given[MOST_CORNERS] = corners;
        int given_count = count;
        count = 0;
        for (int i = 0; i < given_count; i++) {
            vec3 from = given[i], to = given[i + 1 < given_count ? i + 1 : 0];
            bool from_inside = get_distance_inside(plane, from) >= 0.0;
            if (from_inside && count < MOST_CORNERS) {
                corners[count++] = from;
            }
            if (from_inside != get_distance_inside(plane, to) >= 0.0 && count < MOST_CORNERS) {
                corners[count++] = cut_edge(plane, from_inside ? from : to, from_inside ? to : from);
            }
        }
    }
    return count;
}

void draw_triangle(uint number, int share, int share_count) {
    Cluster cluster = read_cluster(number >> TRIANGLE_BITS);
    Job job = Job(cluster, fetch_triangle(cluster, number & ((1u << TRIANGLE_BITS) - 1u)), number, share,
                  share_count);
    vec3 corners[MOST_CORNERS];
    corners[0] = transform_point(view.clip_rows, job.triangle.a.position);
    corners[1] = transform_point(view.clip_rows, job.triangle.b.position);
    corners[2] = transform_point(view.clip_rows, job.triangle.c.position);
    if (any(isnan(corners[0] + corners[1] + corners[2]))) {
        return;
    }
    int count = needs_clipping(corners[0]) || needs_clipping(corners[1]) || needs_clipping(corners[2])
                    ? clip_polygon(corners)
                    : 3;
    for (int i = 2; i < count; i++) {
        draw_share(job, project(corners[0]), project(corners[i - 1]), project(corners[i]));
    }
}

void main() {
    Group group = groups[draw.index];
    uint queued_count = min(group.queued_count, group.queue_capacity);
    // After the queue comes the slow way for what did not fit: every triangle of each flagged cluster.
    // Drawing a triangle twice does no harm.
    uint end = queued_count + (group.overflowed != 0u ? group.listed_count : 0u);
    for (uint at = gl_WorkGroupID.x; at < end; at += gl_NumWorkGroups.x) {
        uint listed_at = group.first_listed + at - queued_count;
        uvec2 item =
            at < queued_count ? queue[group.first_queued + at] : uvec2(listed_at << TRIANGLE_BITS, 1u);
        uint triangle_count = at < queued_count ? 1u
                              : (clusters[listed_at].tag & TAG_OVERFLOWED) != 0u
                                  ? read_cluster(listed_at).triangle_count
                                  : 0u;
        for (uint i = 0u; i < triangle_count; i++) {
            draw_triangle(item.x + i, int(item.y >> 16), int(item.y & 0xffffu));
        }
    }
}
