// Distances to the triangles of a tree.
#include "model/coarse/tree.h"

#include <math.h>

enum {
    STACK_SIZE = 64,
    // The effort, in all and for each triangle, after which a bound is doubled.
    BASE_PATIENCE = 1 << 21,
    TRIANGLE_PATIENCE = 64,
};

static const float slack = 1.1f;
static const float averted_distance = 0.03f; // in unit space: how much further a triangle that faces away is

static sn_quad3 spread(sn_vec3 v) {
    const sn_quad zero = {0};
    return (sn_quad3){v.x - zero, v.y - zero, v.z - zero};
}

static sn_quad3 subtract(sn_quad3 a, sn_quad3 b) {
    return (sn_quad3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static sn_quad3 scale(sn_quad3 v, sn_quad factor) {
    return (sn_quad3){v.x * factor, v.y * factor, v.z * factor};
}

static sn_quad dot(sn_quad3 a, sn_quad3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static sn_quad3 cross(sn_quad3 a, sn_quad3 b) {
    return (sn_quad3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline sn_quad3 get_normals(const sn_leaf* leaf) {
    return cross(subtract(leaf->corners[1], leaf->corners[0]), subtract(leaf->corners[2], leaf->corners[0]));
}

// The nearest point of each of a leaf's triangles.
typedef struct projection {
    sn_quad squared_distance;
    sn_quad shares[3];
} projection;

static inline void keep_nearer(projection* best, const projection* other, sn_quad_mask allowed) {
    sn_quad_mask nearer = allowed & (other->squared_distance < best->squared_distance);
    best->squared_distance = sn_quad_select(nearer, other->squared_distance, best->squared_distance);
    best->shares[0] = sn_quad_select(nearer, other->shares[0], best->shares[0]);
    best->shares[1] = sn_quad_select(nearer, other->shares[1], best->shares[1]);
    best->shares[2] = sn_quad_select(nearer, other->shares[2], best->shares[2]);
}

// Whatever rounding does to a sliver, each answer is a point of its triangle, so it is never too near.
static inline __attribute__((always_inline)) projection project(const sn_leaf* leaf, sn_vec3 point) {
    const sn_quad zero = {0};
    sn_quad3 normal = get_normals(leaf);
    projection best = {.squared_distance = zero + INFINITY};
    projection inner;
    sn_quad3 offsets[3];
#pragma GCC unroll 3
    for (int from = 0; from < 3; from++) {
        int to = (from + 1) % 3;
        sn_quad3 edge = subtract(leaf->corners[to], leaf->corners[from]);
        offsets[from] = subtract(spread(point), leaf->corners[from]);
        inner.shares[(from + 2) % 3] = dot(cross(edge, offsets[from]), normal);

        sn_quad along = sn_quad_min(sn_quad_max(dot(offsets[from], edge) / dot(edge, edge), zero), zero + 1);
        sn_quad3 gap = subtract(offsets[from], scale(edge, along));
        projection on_edge = {.squared_distance = dot(gap, gap)};
        on_edge.shares[from] = 1 - along;
        on_edge.shares[to] = along;
        keep_nearer(&best, &on_edge, zero == 0);
    }
    sn_quad_mask is_inside = sn_quad_min(sn_quad_min(inner.shares[0], inner.shares[1]), inner.shares[2]) > 0;
    sn_quad whole = inner.shares[0] + inner.shares[1] + inner.shares[2];
    sn_quad3 gap = {zero, zero, zero};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        inner.shares[i] /= whole;
        gap = subtract(gap, scale(offsets[i], inner.shares[i]));
    }
    inner.squared_distance = dot(gap, gap);
    keep_nearer(&best, &inner, is_inside);
    return best;
}

static void search_leaf(const sn_tree* tree, const sn_nearest_query* query, uint32_t index,
                        sn_nearest* best) {
    const sn_leaf* leaf = &tree->leaves[index];
    projection p = project(leaf, query->point);
    sn_quad_mask is_averted = dot(get_normals(leaf), spread(query->facing)) < 0;
    sn_quad distances = sn_quad_select(is_averted, p.squared_distance + averted_distance * averted_distance,
                                       p.squared_distance);
    int lane = 0;
    for (int i = 1; i < SN_LEAF_TRIANGLES; i++) {
        lane = distances[i] < distances[lane] ? i : lane;
    }
    best->effort++;
    if (distances[lane] < best->squared_distance) {
        *best = (sn_nearest){index,
                             leaf->triangles[lane],
                             {p.shares[0][lane], p.shares[1][lane], p.shares[2][lane]},
                             distances[lane],
                             best->effort};
    }
}

typedef struct visit {
    uint32_t node;
    float squared_distance; // to its box
} visit;

static inline visit plan_visit(const sn_tree* tree, uint32_t node, sn_vec3 point) {
    const sn_box* box = &tree->boxes[node];
    sn_quad place = {point.x, point.y, point.z, 0};
    sn_quad low = {box->min.x, box->min.y, box->min.z, 0};
    sn_quad high = {box->max.x, box->max.y, box->max.z, 0};
    sn_quad gap = place - sn_quad_min(sn_quad_max(place, low), high);
    gap *= gap;
    return (visit){node, gap[0] + gap[1] + gap[2]};
}

// It climbs from the guess to the root, so the nearest boxes tend to be opened first.
sn_nearest sn_tree_find_nearest(const sn_tree* tree, const sn_nearest_query* query) {
    sn_nearest best = {.squared_distance = INFINITY};
    search_leaf(tree, query, query->guess, &best);
    uint32_t searched = tree->leaf_count + query->guess;
    visit stack[STACK_SIZE];
    int depth = 0;
    while (best.squared_distance > query->near_enough * query->near_enough && (depth > 0 || searched > 1)) {
        if (depth == 0) {
            stack[depth++] = plan_visit(tree, searched ^ 1, query->point);
            searched /= 2;
        }
        visit next = stack[--depth];
        if (next.squared_distance >= best.squared_distance) {
            continue;
        }
        if (next.node >= tree->leaf_count) {
            search_leaf(tree, query, next.node - tree->leaf_count, &best);
            continue;
        }
        visit left = plan_visit(tree, 2 * next.node, query->point);
        visit right = plan_visit(tree, 2 * next.node + 1, query->point);
        int left_is_nearer = left.squared_distance < right.squared_distance;
        stack[depth + left_is_nearer] = left;
        stack[depth + !left_is_nearer] = right;
        depth += 2;
    }
    return best;
}

// The distance to one triangle is convex, so over a piece it is greatest at a corner.
static bool is_covered(const sn_leaf* leaf, const sn_triangle* piece, float bound) {
    sn_quad_mask covers = {-1, -1, -1, -1};
    for (int i = 0; i < 3; i++) {
        covers &= project(leaf, piece->corners[i]).squared_distance <= bound * bound;
        if (!(covers[0] | covers[1] | covers[2] | covers[3])) {
            return false;
        }
    }
    return true;
}

// Cuts across the longest edge. The piece becomes one half, and the other is returned.
static sn_triangle halve(sn_triangle* piece) {
    int longest = 0;
    float lengths[3];
    for (int i = 0; i < 3; i++) {
        lengths[i] = sn_vec3_get_squared_distance(piece->corners[i], piece->corners[(i + 1) % 3]);
        longest = lengths[i] > lengths[longest] ? i : longest;
    }
    sn_triangle other = *piece;
    int next = (longest + 1) % 3;
    piece->corners[longest] = other.corners[next] =
        sn_vec3_lerp(other.corners[longest], other.corners[next], 0.5f);
    return other;
}

static float get_radius(const sn_triangle* piece, sn_vec3 center) {
    float most = 0;
    for (int i = 0; i < 3; i++) {
        float squared = sn_vec3_get_squared_distance(piece->corners[i], center);
        most = SN_MAX(most, squared);
    }
    return sqrtf(most);
}

// Branch and bound: a triangle is halved until each piece is shown to lie within the bound, which rises
// whenever a point is found that comes close to it.
float sn_tree_bound_distance(const sn_tree* tree, const sn_shell* shell, float at_least, uint32_t* guesses) {
    float bound = at_least;
    uint64_t patience = BASE_PATIENCE + (uint64_t)TRIANGLE_PATIENCE * (shell->index_count / 3);
    uint64_t effort = 0;
    sn_nearest_query query = {0};
    sn_triangle stack[STACK_SIZE];
    for (uint32_t i = 0; i < shell->index_count / 3; i++) {
        stack[0] = sn_shell_get_triangle(shell, tree->shape, i);
        query.guess = guesses[i] == SN_NONE ? query.guess : guesses[i];
        for (int depth = 1; depth > 0;) {
            sn_triangle* piece = &stack[depth - 1];
            query.point = sn_triangle_get_center(piece);
            float radius = get_radius(piece, query.point);
            query.near_enough = SN_MAX(bound / slack - radius, bound / 2);
            sn_nearest nearest = sn_tree_find_nearest(tree, &query);
            query.guess = nearest.leaf;
            effort += nearest.effort;
            if (effort > patience) {
                effort = 0;
                bound *= 2;
            }
            float distance = sqrtf(nearest.squared_distance);
            bound = SN_MAX(bound, depth < STACK_SIZE ? distance * slack : distance + radius);
            if (distance + radius <= bound || is_covered(&tree->leaves[nearest.leaf], piece, bound)) {
                depth--;
            } else {
                stack[depth++] = halve(piece);
            }
        }
        guesses[i] = query.guess;
    }
    return bound;
}
