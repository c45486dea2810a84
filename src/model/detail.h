// A triangle primitive laid out for drawing fast: welded and ordered vertices, clusters, and coarser levels.
#pragma once

#include "model/model.h"

enum {
    SN_CLUSTER_VERTICES = 64,
    SN_CLUSTER_TRIANGLES = 128,
    SN_MAX_LEVELS = 8,
};

typedef struct sn_cluster {
    uint32_t first_vertex, vertex_count;     // in the level's `cluster_vertices`
    uint32_t first_triangle, triangle_count; // in the level's `cluster_triangles`
} sn_cluster;

// Each level has vertices of its own, in the order in which they are first used.
typedef struct sn_level {
    // A bound on the distance from its surface to the primitive's and back, in mesh space. It is measured
    // unposed, in poses from the model's clips, and with each morph target. Rising, and 0 for level 0.
    float error;
    uint32_t vertex_count;
    const uint32_t* sources;  // for each vertex, the primitive's vertex whose attributes it has
    const sn_vec3* positions; // for each vertex; NULL where they are the sources' own
    // For each vertex, a better one to take its normal, tangent, UVs and colour from, with their morph
    // offsets. The source still gives its joints, weights and position offsets, which must agree across a
    // seam.
    const uint32_t* looks;
    uint32_t index_count;
    const uint32_t* indices; // ordered for the GPU's vertex cache
    // The same triangles again, if clusters were asked for.
    uint32_t cluster_count, cluster_vertex_count;
    const sn_cluster* clusters;
    const uint32_t* cluster_vertices;  // vertices of the level
    const uint32_t* cluster_triangles; // three bytes, lowest first: positions among the cluster's vertices
} sn_level;

typedef struct sn_detail {
    sn_arena arena;
    uint32_t level_count;
    sn_level levels[SN_MAX_LEVELS]; // level 0 has every triangle
} sn_detail;

typedef struct sn_detail_options {
    bool clusters;
    bool coarser_levels;
    // The primitive's, for its poses and its texture. Without it, coarser levels fit only the unposed shape.
    const sn_model* model;
    bool is_ordered; // the primitive is welded and ordered already, so level 0 is just as it is
} sn_detail_options;

// For a triangle list of a finished model with at least one triangle. Any thread may call it. Free the result
// with sn_arena_free(&detail->arena); after a failure there is nothing to free.
sn_status sn_primitive_build_detail(sn_context* context, const sn_primitive* primitive,
                                    sn_detail_options options, sn_detail* detail, sn_diagnostic* error);

// The same for a primitive of `options.model`, but it borrows what that has had cooked, if it can. Level 0
// may then have no sources: they are the primitive's vertices in order.
sn_status sn_primitive_get_detail(sn_context* context, const sn_primitive* primitive,
                                  sn_detail_options options, sn_detail* detail, sn_diagnostic* error);
