// Meshes for the tests of levels of detail, and the checks that every level must pass.
#pragma once

#include "support/test.h"

#include "model/detail.h"

enum {
    FIGURE_CORNERS = 9000,
};

// An unindexed mesh. Start from zero.
typedef struct figure {
    uint32_t count;
    sn_vec3 positions[FIGURE_CORNERS];
    sn_vec3 normals[FIGURE_CORNERS];
    sn_vec2 uvs[FIGURE_CORNERS];
    uint32_t indices[FIGURE_CORNERS];
} figure;

// Adds an ellipsoid with flat normals. U runs once around Y, and V from the bottom to the top.
void figure_add_ball(figure* f, sn_vec3 center, sn_vec3 radii, uint32_t around, uint32_t up);

// It points into the figure, and has only positions.
sn_primitive figure_get_primitive(const figure* f);

// Builds with clusters, and checks order, limits, and that the clusters hold each level's triangles.
sn_detail build_checked_detail(test_fixture* fixture, const sn_model* model, const sn_primitive* primitive,
                               bool coarser_levels);

// Sorts triples of indices, which keep their winding, so that two lists can be compared.
void sort_triangles(uint32_t* indices, uint32_t index_count);
