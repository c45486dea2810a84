// Fitting a simplified shell to the surface and the silhouettes of its reference.
#include "model/coarse/fit.h"

#include "model/coarse/fans.h"

#include <math.h>
#include <string.h>

enum {
    FIT_ROUNDS = 3,
    MOST_PULLS = 32, // from the reference, for each vertex of the shell
    SWELL_ROUNDS = 5,
};

static const float damping = 0.1f; // the three corners of a triangle all move at once
static const float close_coverage = 0.005f;

typedef struct pull {
    sn_vec3 sum;
    float weight;
} pull;

// Wide gaps pull harder than in least squares, because the widest one is the level's error.
static void add_pull(const sn_shell* shell, uint32_t triangle, const float shares[3], sn_vec3 gap,
                     pull* pulls) {
    float strength = sn_vec3_dot(gap, gap) + 1e-12f;
    for (size_t i = 0; i < 3; i++) {
        pull* p = &pulls[shell->indices[3 * (size_t)triangle + i]];
        p->sum = sn_vec3_add(p->sum, sn_vec3_scale(gap, shares[i] * shares[i] * strength));
        p->weight += shares[i] * (shares[i] + damping) * strength;
    }
}

static sn_vec3 locate(const sn_shell* shell, const sn_nearest* nearest) {
    sn_triangle triangle = sn_shell_get_triangle(shell, 0, nearest->triangle);
    return sn_triangle_get_point(&triangle, nearest->shares);
}

static void gather_pulls(const sn_tree* tree, const sn_tree* reference, pull* pulls) {
    const sn_shell* shell = tree->shell;
    const sn_shell* fine = reference->shell;
    sn_nearest_query query = {0};
    uint32_t stride = 1 + fine->vertex_count / MOST_PULLS / shell->vertex_count;
    for (uint32_t i = 0; i < fine->vertex_count; i += stride) {
        query.point = fine->places[0][i];
        sn_nearest nearest = sn_tree_find_nearest(tree, &query);
        query.guess = nearest.leaf;
        add_pull(shell, nearest.triangle, nearest.shares, sn_vec3_sub(query.point, locate(shell, &nearest)),
                 pulls);
    }
    query.guess = 0;
    for (uint32_t i = 0; i < shell->index_count / 3; i++) {
        sn_triangle triangle = sn_shell_get_triangle(shell, 0, i);
        query.facing = sn_triangle_get_normal(&triangle);
        for (size_t k = 0; k < SN_SAMPLE_COUNT; k++) {
            query.point = sn_triangle_get_point(&triangle, sn_sample_shares[k]);
            sn_nearest nearest = sn_tree_find_nearest(reference, &query);
            query.guess = nearest.leaf;
            add_pull(shell, i, sn_sample_shares[k], sn_vec3_sub(locate(fine, &nearest), query.point), pulls);
        }
    }
}

bool sn_shell_fit(sn_arena* scratch, sn_shell* shell, sn_tree* tree, const sn_tree* reference) {
    pull* pulls = sn_arena_alloc(scratch, shell->vertex_count, sizeof *pulls);
    for (int round = 0; pulls && round < FIT_ROUNDS; round++) {
        memset(pulls, 0, shell->vertex_count * sizeof *pulls);
        gather_pulls(tree, reference, pulls);
        for (uint32_t i = 0; i < shell->vertex_count; i++) {
            shell->places[0][i] =
                sn_vec3_add(shell->places[0][i], sn_vec3_scale(pulls[i].sum, 1 / pulls[i].weight));
        }
        sn_tree_set_shape(tree, 0);
    }
    return pulls != NULL;
}

// Outward is along the normal, and at a border also away from the triangles, or a sheet could not grow.
static void find_outward(const sn_shell* shell, const sn_fans* fans, sn_vec3* outward) {
    for (uint32_t corner = 0; corner < shell->index_count; corner++) {
        uint32_t vertex = shell->indices[corner];
        uint32_t next = shell->indices[sn_corner_get_next(corner)];
        sn_triangle triangle = sn_shell_get_triangle(shell, 0, corner / 3);
        sn_vec3 normal = sn_triangle_get_normal(&triangle);
        outward[vertex] = sn_vec3_add(outward[vertex], normal);
        sn_vec3 edge = sn_vec3_sub(shell->places[0][next], shell->places[0][vertex]);
        if (sn_fans_find_edge(fans, shell->indices, next, vertex) == SN_NONE && sn_vec3_normalize(&edge)) {
            sn_vec3 away = sn_vec3_cross(edge, normal);
            outward[vertex] = sn_vec3_add(outward[vertex], away);
            outward[next] = sn_vec3_add(outward[next], away);
        }
    }
    for (uint32_t i = 0; i < shell->vertex_count; i++) {
        sn_vec3_normalize(&outward[i]);
    }
}

bool sn_shell_match_coverage(sn_arena* scratch, sn_shell* shell, const sn_shapes* shapes,
                             sn_silhouettes* silhouettes, sn_coverage* coverage) {
    sn_fans fans;
    sn_vec3* outward = sn_arena_alloc_zeroed(scratch, shell->vertex_count, sizeof *outward);
    if (!outward || !sn_fans_allocate(scratch, shell->vertex_count, shell->index_count, &fans)) {
        return false;
    }
    sn_fans_fill(&fans, shell->vertex_count, shell->indices, shell->index_count);
    find_outward(shell, &fans, outward);
    sn_shell_pose(shell, shapes);
    *coverage = sn_silhouettes_compare(silhouettes, shell);

    // The secant method. No shell gains area more slowly than a ball, and none is worth a long step.
    const float least_slope = 2;
    const float longest_step = 0.02f;
    float slope = 20;
    for (int round = 0; round < SWELL_ROUNDS && fabsf(coverage->excess) > close_coverage; round++) {
        float before = coverage->excess;
        float step = -copysignf(fminf(fabsf(before) / slope, longest_step), before);
        for (uint32_t i = 0; i < shell->vertex_count; i++) {
            shell->places[0][i] = sn_vec3_add(shell->places[0][i], sn_vec3_scale(outward[i], step));
        }
        sn_shell_pose(shell, shapes);
        *coverage = sn_silhouettes_compare(silhouettes, shell);
        slope = fmaxf((coverage->excess - before) / step, least_slope);
    }
    return true;
}
