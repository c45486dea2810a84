// Reading a cluster's triangles, and finding the point of one that a pixel sees. The including file declares
// `clusters`.
#include "surface.glsl"
#include "vertex.glsl"

// The same buffer as `cells`.
layout(std430, binding = SLOT_GEOMETRY) readonly buffer GeometryWords {
    uint words[];
};

// Its words are the indices of its vertices, then for each triangle three bytes that pick among them.
struct Cluster {
    uint first_word;
    uint vertex_count;
    uint triangle_count;
    VertexLayout form;
    Instance instance;
    uint tag;
};

Cluster read_cluster(uint listed_at) {
    ListedCluster listed = clusters[listed_at];
    uvec4 header = cells[listed.header];
    uvec4 a = cells[header.w], b = cells[header.w + 1u], c = cells[header.w + 2u];
    Instance instance = instances[listed.instance];
    instance.transform = listed.transform;
    return Cluster(header.x, header.y, header.z, VertexLayout(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, c.x),
                   instance, listed.tag);
}

Vertex fetch_cluster_vertex(Cluster cluster, uint index) {
    return fetch_vertex(cluster.form, cluster.instance, words[cluster.first_word + index]);
}

uvec3 read_corners(Cluster cluster, uint triangle) {
    return uvec3(words[cluster.first_word + cluster.vertex_count + triangle]) >> uvec3(0u, 8u, 16u) & 0xffu;
}

struct Triangle {
    Vertex a, b, c;
    bool mirrored;
};

Triangle fetch_triangle(Cluster cluster, uint triangle) {
    uvec3 corners = read_corners(cluster, triangle);
    return Triangle(fetch_cluster_vertex(cluster, corners.x), fetch_cluster_vertex(cluster, corners.y),
                    fetch_cluster_vertex(cluster, corners.z), (cluster.tag & TAG_MIRRORED) != 0u);
}

#define CHANGE_ALONG(triangle, field, weights)             \
    ((weights).x * (triangle.b.field - triangle.a.field) + \
     (weights).y * (triangle.c.field - triangle.a.field))

// Where the ray through a place in the picture meets the triangle's plane. Working with rays needs no
// clipping, and is right in perspective.
SurfacePoint interpolate(Triangle triangle, vec2 pixel) {
    vec3 origin = triangle.a.position, start = get_ray_origin(pixel), ray = get_ray(pixel);
    float unit = 1.0 / max_of(abs(origin) + abs(triangle.b.position) + abs(triangle.c.position) + abs(start));
    vec3 to_a = unit * (origin - start);
    vec3 to_b = unit * (triangle.b.position - origin), to_c = unit * (triangle.c.position - origin);
    // A ray times this gives the weights of b and c, and what they must be divided by.
    mat3 solver = mat3(cross(to_c, to_a), cross(to_a, to_b), cross(to_b, to_c));
    vec3 here = ray * solver, across = view.step_across * solver, down = view.step_down * solver;
    if (view.is_orthographic) {
        mat2x3 by_start = unit * mat2x3(cross(to_c, ray), cross(ray, to_b));
        across.xy = view.origin_across * by_start;
        down.xy = view.origin_down * by_start;
    }
    float scale = abs(here.z) > 1e-30 ? 1.0 / here.z : 0.0;
    vec2 weights = here.xy * scale;
    vec2 dx = (across.xy - weights * across.z) * scale, dy = (down.xy - weights * down.z) * scale;
    // A sliver can hold a sample of a pixel whose centre lies many of the sliver's widths outside it.
    weights = clamp(weights, -1.0, 2.0);

    return SurfacePoint(
        origin + CHANGE_ALONG(triangle, position, weights), CHANGE_ALONG(triangle, position, dx),
        CHANGE_ALONG(triangle, position, dy), triangle.a.normal + CHANGE_ALONG(triangle, normal, weights),
        triangle.a.tangent + CHANGE_ALONG(triangle, tangent, weights),
        triangle.a.uvs + CHANGE_ALONG(triangle, uvs, weights), CHANGE_ALONG(triangle, uvs, dx),
        CHANGE_ALONG(triangle, uvs, dy), triangle.a.color + CHANGE_ALONG(triangle, color, weights),
        triangle.a.thickness_scale + CHANGE_ALONG(triangle, thickness_scale, weights),
        (dot(solver[2], view.is_orthographic ? ray : to_a) < 0.0) != triangle.mirrored);
}
