// Half-edge collapses, ranked by quadrics (Garland and Heckbert 1997) that are kept for every trial shape
// (Mohr and Gleicher 2003). meshoptimizer's simplifier sees one shape only, so it would straighten elbows.
#include "model/coarse/collapse.h"

#include "model/coarse/fans.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_PASSES = 100, // for one reduction
    PASS_DIVISOR = 5,  // a pass tries the cheapest fifth
    LARGEST_FAN = 32,  // that is moved; larger ones shrink as their rims merge
};

// The weights of what a vertex is held to, beside the planes of its triangles, whose weight is 1.
static const double border_weight = 4;
static const double seam_weight = 0.2;
static const double cap_weight = 1;
static const double place_weight = 0.001;

// What a collapse costs more if it turns a triangle over. Pinching is free, so small pieces and holes can go.
static const double fold_factor = 30;

// A weighted sum of squared distances from a point p: p.A.p + 2 b.p + c.
typedef struct quadric {
    double xx, yy, zz, xy, xz, yz, x, y, z, constant;
} quadric;

typedef struct collapse {
    float cost;
    uint32_t from, to;
} collapse;

struct sn_collapser {
    sn_shell* shell;
    uint32_t shape_count;
    quadric* quadrics; // [vertex][shape]
    double* areas;     // for each vertex, of the triangles in its quadrics
    sn_fans fans;
    collapse* collapses;
    bool* disturbed; // for each vertex: its fan has changed in this pass
};

static void add_quadric(quadric* sum, const quadric* q) {
    *sum = (quadric){
        sum->xx + q->xx, sum->yy + q->yy, sum->zz + q->zz, sum->xy + q->xy, sum->xz + q->xz,
        sum->yz + q->yz, sum->x + q->x,   sum->y + q->y,   sum->z + q->z,   sum->constant + q->constant};
}

static void add_plane(quadric* sum, sn_vec3 normal, sn_vec3 point, double weight) {
    double x = normal.x;
    double y = normal.y;
    double z = normal.z;
    double d = -(x * point.x + y * point.y + z * point.z);
    double w = weight / (x * x + y * y + z * z + 1e-60);
    add_quadric(sum, &(quadric){w * x * x, w * y * y, w * z * z, w * x * y, w * x * z, w * y * z, w * x * d,
                                w * y * d, w * z * d, w * d * d});
}

static double evaluate(const quadric* q, sn_vec3 point) {
    double x = point.x;
    double y = point.y;
    double z = point.z;
    return x * (q->xx * x + 2 * (q->xy * y + q->xz * z + q->x)) + y * (q->yy * y + 2 * (q->yz * z + q->y)) +
           z * (q->zz * z + 2 * q->z) + q->constant;
}

static quadric* get_quadrics(const sn_collapser* c, uint32_t vertex) {
    return c->quadrics + (size_t)vertex * c->shape_count;
}

static bool have_same_paint(const sn_primitive* primitive, const sn_level* level, uint32_t corner,
                            uint32_t other_corner) {
    uint32_t a = level->sources[level->indices[corner]];
    uint32_t b = level->sources[level->indices[other_corner]];
    const sn_vec2* uvs = primitive->uvs[0];
    const sn_vec4* colors = primitive->colors;
    return (!uvs || (uvs[a].x == uvs[b].x && uvs[a].y == uvs[b].y)) &&
           (!colors ||
            (colors[a].x == colors[b].x && colors[a].y == colors[b].y && colors[a].z == colors[b].z));
}

// How firmly the edge that leaves this corner keeps to its line.
static double get_edge_weight(const sn_collapser* c, const sn_primitive* primitive, const sn_level* level,
                              uint32_t corner) {
    const uint32_t* indices = c->shell->indices;
    uint32_t next = sn_corner_get_next(corner);
    uint32_t twin = sn_fans_find_edge(&c->fans, indices, indices[next], indices[corner]);
    if (twin == SN_NONE) {
        return border_weight;
    }
    bool is_seam = level && !(have_same_paint(primitive, level, next, twin) &&
                              have_same_paint(primitive, level, corner, sn_corner_get_next(twin)));
    return is_seam ? seam_weight : 0;
}

static void add_corner_planes(sn_collapser* c, uint32_t corner, double edge_weight) {
    static const sn_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    uint32_t vertex = c->shell->indices[corner];
    uint32_t next = c->shell->indices[sn_corner_get_next(corner)];
    for (uint32_t shape = 0; shape < c->shape_count; shape++) {
        sn_triangle triangle = sn_shell_get_triangle(c->shell, shape, corner / 3);
        sn_vec3 normal = sn_triangle_get_normal(&triangle);
        sn_vec3 place = c->shell->places[shape][vertex];
        double weight = sqrtf(sn_vec3_dot(normal, normal));
        c->areas[vertex] += weight;
        quadric* sum = get_quadrics(c, vertex) + shape;
        add_plane(sum, normal, place, weight);
        for (size_t i = 0; i < SN_COUNT_OF(axes); i++) {
            add_plane(sum, axes[i], place, weight * place_weight);
        }
        if (edge_weight > 0) {
            sn_vec3 across = sn_vec3_cross(sn_vec3_sub(c->shell->places[shape][next], place), normal);
            add_plane(sum, across, place, weight * edge_weight);
            add_plane(get_quadrics(c, next) + shape, across, place, weight * edge_weight);
        }
    }
}

static void drop_empty_triangles(sn_shell* shell) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < shell->index_count; i += 3) {
        const uint32_t* corners = shell->indices + i;
        if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0]) {
            memmove(shell->indices + kept, corners, 3 * sizeof *corners);
            kept += 3;
        }
    }
    shell->index_count = kept;
}

sn_collapser* sn_collapser_create(sn_arena* arena, const sn_shapes* shapes, sn_shell* shell,
                                  const sn_level* level) {
    sn_collapser c = {
        .shell = shell,
        .shape_count = shapes->count,
        .quadrics = sn_arena_alloc_zeroed(arena, shell->vertex_count, shapes->count * sizeof(quadric)),
        .areas = sn_arena_alloc_zeroed(arena, shell->vertex_count, sizeof(double)),
        .collapses = sn_arena_alloc(arena, shell->vertex_count, sizeof(collapse)),
        .disturbed = sn_arena_alloc(arena, shell->vertex_count, sizeof(bool)),
    };
    if (!c.quadrics || !c.areas || !c.collapses || !c.disturbed ||
        !sn_fans_allocate(arena, shell->vertex_count, shell->index_count, &c.fans)) {
        return NULL;
    }
    sn_fans_fill(&c.fans, shell->vertex_count, shell->indices, shell->index_count);
    for (uint32_t corner = 0; corner < shell->index_count; corner++) {
        add_corner_planes(&c, corner, get_edge_weight(&c, shapes->primitive, level, corner));
    }
    drop_empty_triangles(shell);
    return sn_arena_copy(arena, &c, 1, sizeof c);
}

static bool would_fold(const sn_collapser* c, uint32_t from, uint32_t to) {
    for (uint32_t i = c->fans.starts[from]; i < c->fans.starts[from + 1]; i++) {
        uint32_t corner = c->fans.corners[i];
        sn_triangle triangle = sn_shell_get_triangle(c->shell, 0, corner / 3);
        sn_vec3 before = sn_triangle_get_normal(&triangle);
        triangle.corners[corner % 3] = c->shell->places[0][to];
        if (sn_vec3_dot(before, sn_triangle_get_normal(&triangle)) < 0) {
            return true;
        }
    }
    return false;
}

// The planes around a spike all but hold its base, so they would let it go for nothing. This adds the plane
// across its tip, as the fan now stands.
static void cap_quadrics(const sn_collapser* c, uint32_t vertex, quadric capped[SN_MAX_SHAPES]) {
    for (uint32_t shape = 0; shape < c->shape_count; shape++) {
        sn_vec3 normal = {0, 0, 0};
        for (uint32_t i = c->fans.starts[vertex]; i < c->fans.starts[vertex + 1]; i++) {
            sn_triangle triangle = sn_shell_get_triangle(c->shell, shape, c->fans.corners[i] / 3);
            normal = sn_vec3_add(normal, sn_triangle_get_normal(&triangle));
        }
        capped[shape] = get_quadrics(c, vertex)[shape];
        add_plane(&capped[shape], normal, c->shell->places[shape][vertex],
                  cap_weight * c->areas[vertex] / c->shape_count);
    }
}

static void consider(const sn_collapser* c, const quadric* quadrics, uint32_t to, collapse* best) {
    double cost = 0;
    for (uint32_t shape = 0; shape < c->shape_count; shape++) {
        cost += fabs(evaluate(&quadrics[shape], c->shell->places[shape][to]));
    }
    // Halfway between the sum and the mean: by the sum, thin tips would go first, and they decide the error.
    cost /= sqrt(c->areas[best->from] + 1e-30);
    if (cost < best->cost && would_fold(c, best->from, to)) {
        cost *= fold_factor;
    }
    if (cost < best->cost) {
        best->cost = (float)cost;
        best->to = to;
    }
}

static int compare_collapses(const void* first, const void* second) {
    const collapse* a = first;
    const collapse* b = second;
    if (a->cost != b->cost) {
        return a->cost < b->cost ? -1 : 1;
    }
    return (a->from > b->from) - (a->from < b->from);
}

// Lists each vertex's cheapest collapse, the cheapest first, and returns how many there are.
static uint32_t rank_collapses(sn_collapser* c) {
    const uint32_t* indices = c->shell->indices;
    uint32_t count = 0;
    for (uint32_t from = 0; from < c->shell->vertex_count; from++) {
        uint32_t fan_size = sn_fans_get_size(&c->fans, from);
        if (fan_size == 0 || fan_size > LARGEST_FAN) {
            continue;
        }
        quadric quadrics[SN_MAX_SHAPES];
        cap_quadrics(c, from, quadrics);
        collapse best = {INFINITY, from, SN_NONE};
        for (uint32_t i = c->fans.starts[from]; i < c->fans.starts[from + 1]; i++) {
            uint32_t corner = c->fans.corners[i];
            uint32_t previous = indices[sn_corner_get_previous(corner)];
            consider(c, quadrics, indices[sn_corner_get_next(corner)], &best);
            if (sn_fans_find_edge(&c->fans, indices, from, previous) == SN_NONE) {
                consider(c, quadrics, previous, &best); // along a border, no other corner leads there
            }
        }
        if (best.to != SN_NONE) {
            c->collapses[count++] = best;
        }
    }
    qsort(c->collapses, count, sizeof *c->collapses, compare_collapses);
    return count;
}

// Returns how many triangles it emptied.
static uint32_t merge(sn_collapser* c, uint32_t from, uint32_t to) {
    uint32_t* indices = c->shell->indices;
    uint32_t emptied = 0;
    for (uint32_t i = c->fans.starts[from]; i < c->fans.starts[from + 1]; i++) {
        uint32_t corner = c->fans.corners[i];
        uint32_t next = indices[sn_corner_get_next(corner)];
        uint32_t previous = indices[sn_corner_get_previous(corner)];
        c->disturbed[next] = c->disturbed[previous] = true;
        emptied += next == to || previous == to;
        indices[corner] = to;
    }
    c->areas[to] += c->areas[from];
    for (uint32_t shape = 0; shape < c->shape_count; shape++) {
        add_quadric(get_quadrics(c, to) + shape, get_quadrics(c, from) + shape);
    }
    return emptied;
}

// Each pass makes those of the cheapest collapses that do not touch, and so needs no priority queue.
void sn_collapser_reduce(sn_collapser* c, uint32_t triangle_count) {
    sn_shell* shell = c->shell;
    for (int pass = 0; pass < MOST_PASSES && shell->index_count / 3 > triangle_count; pass++) {
        sn_fans_fill(&c->fans, shell->vertex_count, shell->indices, shell->index_count);
        memset(c->disturbed, 0, shell->vertex_count * sizeof *c->disturbed);
        uint32_t cheap_count = (rank_collapses(c) + PASS_DIVISOR - 1) / PASS_DIVISOR;
        uint32_t left = shell->index_count / 3;
        for (uint32_t i = 0; i < cheap_count && left > triangle_count; i++) {
            const collapse* next = &c->collapses[i];
            if (!c->disturbed[next->from]) {
                left -= merge(c, next->from, next->to);
            }
        }
        drop_empty_triangles(shell);
    }
}
