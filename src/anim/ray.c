// Rays against posed triangles. Each vertex is seen along the ray, where the ray is the point (0, 0); two
// triangles judge their shared edge from the same numbers, so nothing slips between them (Woop, Benthin and
// Wald, "Watertight Ray/Triangle Intersection", 2013).
#include "anim/ray.h"

#include "anim/rig.h"

#include <math.h>

// Posed together, on the stack.
#define BATCH_CORNERS 768u

// Of a distance: covers the rounding by which a box or a ball and what it holds may be judged apart.
#define SLACK 1e-5f

bool sn_cast_start(sn_cast* cast, const sn_ray* ray) {
    *cast = (sn_cast){.origin = ray->origin, .forward = ray->direction, .culls = ray->culls};
    cast->hit.distance = ray->max_distance;
    if (!sn_vec3_normalize(&cast->forward) || !isfinite(sn_vec3_length(ray->origin))) {
        return false;
    }
    sn_vec3 aside = fabsf(cast->forward.y) < 0.7f ? (sn_vec3){0, 1, 0} : (sn_vec3){1, 0, 0};
    cast->right = sn_vec3_cross(cast->forward, aside);
    sn_vec3_normalize(&cast->right);
    cast->up = sn_vec3_cross(cast->right, cast->forward);
    return ray->max_distance >= 0;
}

// Narrows the stretch of the ray to what lies between two planes. NaN, from a ray within one, narrows
// nothing.
static void clip_to_slab(float low, float high, float origin, float direction, float stretch[2]) {
    bool falls = signbit(direction);
    stretch[0] = fmaxf(stretch[0], ((falls ? high : low) - origin) / direction);
    stretch[1] = fminf(stretch[1], ((falls ? low : high) - origin) / direction);
}

bool sn_cast_meets_box(const sn_cast* cast, sn_box box) {
    float stretch[2] = {0, cast->hit.distance};
    clip_to_slab(box.min.x, box.max.x, cast->origin.x, cast->forward.x, stretch);
    clip_to_slab(box.min.y, box.max.y, cast->origin.y, cast->forward.y, stretch);
    clip_to_slab(box.min.z, box.max.z, cast->origin.z, cast->forward.z, stretch);
    return stretch[0] * (1 - SLACK) <= stretch[1] && !sn_box_is_empty(box);
}

// Across the ray in x and y, and along it in z.
static sn_vec3 see(const sn_cast* cast, sn_vec3 point) {
    sn_vec3 offset = sn_vec3_sub(point, cast->origin);
    return (sn_vec3){sn_vec3_dot(offset, cast->right), sn_vec3_dot(offset, cast->up),
                     sn_vec3_dot(offset, cast->forward)};
}

float sn_cast_reach_ball(const sn_cast* cast, sn_vec3 center, float radius) {
    sn_vec3 seen = see(cast, center);
    double reach = radius + SLACK * fabsf(seen.z);
    bool meets = (double)seen.x * seen.x + (double)seen.y * seen.y <= reach * reach && seen.z + reach >= 0;
    return meets ? (float)(seen.z - reach) : INFINITY;
}

// Twice the area between the ray and an edge, with a sign. The products are exact.
static double get_edge_area(sn_vec3 from, sn_vec3 to) {
    return (double)from.x * to.y - (double)from.y * to.x;
}

// Some triangles of one primitive.
typedef struct batch {
    const sn_ray_target* target;
    const sn_primitive* primitive;
    bool mirrored;
    uint32_t first_vertex, vertex_count; // of the run that `seen` holds; none if it holds corners
    sn_vec3 seen[BATCH_CORNERS];
} batch;

static void see_vertices(const sn_cast* cast, const batch* part, uint32_t first, uint32_t count,
                         sn_vec3* seen) {
    sn_primitive_deform(part->primitive, &part->target->deformation, first, count,
                        &(sn_vertex_arrays){.positions = seen});
    for (uint32_t i = 0; i < count; i++) {
        seen[i] = see(cast, seen[i]);
    }
}

// Poses the run of vertices that the corners lie in or, where they are scattered, each corner by itself.
static void see_corners(const sn_cast* cast, batch* part, const uint32_t* indices, uint32_t count) {
    uint32_t low = UINT32_MAX, high = 0;
    for (uint32_t i = 0; i < count; i++) {
        low = SN_MIN(low, indices[i]);
        high = SN_MAX(high, indices[i]);
    }
    if (high - low >= BATCH_CORNERS) {
        part->vertex_count = 0;
        for (uint32_t i = 0; i < count; i++) {
            see_vertices(cast, part, indices[i], 1, &part->seen[i]);
        }
    } else if (low < part->first_vertex || high >= part->first_vertex + part->vertex_count) {
        part->first_vertex = low;
        part->vertex_count = high - low + 1;
        see_vertices(cast, part, low, part->vertex_count, part->seen);
    }
}

static bool try_triangle(sn_cast* cast, const batch* part, const sn_vec3 corners[3]) {
    double a = get_edge_area(corners[1], corners[2]);
    double b = get_edge_area(corners[2], corners[0]);
    double c = get_edge_area(corners[0], corners[1]);
    double area = a + b + c;
    if (((a < 0) | (b < 0) | (c < 0)) == ((a > 0) | (b > 0) | (c > 0))) {
        return false;
    }
    bool is_back = (area < 0) != part->mirrored;
    float distance = (float)((a * corners[0].z + b * corners[1].z + c * corners[2].z) / area);
    bool is_nearer = cast->has_hit ? distance < cast->hit.distance : distance <= cast->hit.distance;
    if (!(distance >= 0 && is_nearer) || (is_back && cast->culls && !part->target->double_sided)) {
        return false;
    }
    cast->has_hit = true;
    cast->hit = (sn_hit){.distance = distance,
                         .is_back = is_back,
                         .barycentric = {(float)(a / area), (float)(b / area), (float)(c / area)}};
    return true;
}

// A joint's weight at the hit, which is between the weights of three corners.
static float weigh_joint(const sn_primitive* primitive, const sn_hit* hit, uint16_t joint) {
    const float shares[3] = {hit->barycentric.x, hit->barycentric.y, hit->barycentric.z};
    float sum = 0;
    for (size_t corner = 0; corner < 3; corner++) {
        size_t first =
            (size_t)primitive->indices[3 * (size_t)hit->triangle + corner] * primitive->influence_count;
        for (size_t at = first; at < first + primitive->influence_count; at++) {
            sum += primitive->joints[at] == joint ? shares[corner] * primitive->weights[at] : 0;
        }
    }
    return sum;
}

static uint16_t find_main_joint(const sn_primitive* primitive, const sn_hit* hit) {
    uint16_t best = 0;
    float most = 0;
    for (size_t corner = 0; corner < 3; corner++) {
        size_t first =
            (size_t)primitive->indices[3 * (size_t)hit->triangle + corner] * primitive->influence_count;
        for (size_t at = first; at < first + primitive->influence_count; at++) {
            float weight = weigh_joint(primitive, hit, primitive->joints[at]);
            if (weight > most) {
                most = weight;
                best = primitive->joints[at];
            }
        }
    }
    return best;
}

// From the vertices themselves: those that were seen from afar have lost precision.
static void describe_hit(sn_cast* cast, const sn_ray_target* target, const sn_primitive* primitive) {
    sn_hit* hit = &cast->hit;
    sn_vec3 corners[3];
    for (size_t corner = 0; corner < 3; corner++) {
        sn_primitive_deform(primitive, &target->deformation,
                            primitive->indices[3 * (size_t)hit->triangle + corner], 1,
                            &(sn_vertex_arrays){.positions = &corners[corner]});
    }
    sn_vec3 u = sn_vec3_sub(corners[1], corners[0]), v = sn_vec3_sub(corners[2], corners[0]);
    hit->point = sn_vec3_add(
        corners[0], sn_vec3_add(sn_vec3_scale(u, hit->barycentric.y), sn_vec3_scale(v, hit->barycentric.z)));
    sn_vec3_normalize(&u);
    sn_vec3_normalize(&v);
    hit->normal = sn_vec3_cross(u, v);
    if (!sn_vec3_normalize(&hit->normal)) {
        hit->normal = cast->forward;
    }
    hit->normal = sn_vec3_scale(hit->normal, sn_vec3_dot(hit->normal, cast->forward) > 0 ? -1.0f : 1.0f);
    hit->node = target->node;
    hit->copy = target->copy;
    hit->primitive = target->primitive;
    hit->joint = target->skin ? target->skin->joints[find_main_joint(primitive, hit)] : target->node;
}

bool sn_cast_try(sn_cast* cast, const sn_ray_target* target) {
    const sn_primitive* primitive = &target->model->primitives.items[target->primitive.index];
    if (primitive->topology != SN_TRIANGLES || primitive->index_count == 0) {
        return false;
    }
    // As in drawing, one joint says which way a skinned primitive winds.
    const sn_primitive_bounds* rest = &target->model->primitive_bounds[target->primitive.index];
    batch part;
    part.target = target;
    part.primitive = primitive;
    part.mirrored =
        sn_mat4_is_mirrored(&target->deformation.matrices[target->skin ? rest->joint_boxes[0].joint : 0]);
    part.first_vertex = part.vertex_count = 0;

    bool found = false;
    for (size_t first = 0; first < primitive->index_count; first += BATCH_CORNERS) {
        const uint32_t* indices = primitive->indices + first;
        uint32_t count = (uint32_t)SN_MIN(primitive->index_count - first, BATCH_CORNERS);
        see_corners(cast, &part, indices, count);
        for (uint32_t at = 0; at + 2 < count; at += 3) {
            sn_vec3 corners[3];
            for (uint32_t i = 0; i < 3; i++) {
                corners[i] = part.seen[part.vertex_count > 0 ? indices[at + i] - part.first_vertex : at + i];
            }
            if (try_triangle(cast, &part, corners)) {
                cast->hit.triangle = (uint32_t)((first + at) / 3);
                found = true;
            }
        }
    }
    if (found) {
        describe_hit(cast, target, primitive);
    }
    return found;
}
