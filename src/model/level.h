// The steps that make a primitive's levels. Those that return a bool return false if memory ran out.
#pragma once

#include "model/detail.h"

typedef enum sn_weld {
    SN_WELD_MOTION,     // vertices that are in one place in every pose and morph
    SN_WELD_APPEARANCE, // those that also look alike
    SN_WELD_ALL,        // those whose other attributes agree too
} sn_weld;

// `indices` are the primitive's, in any order. Replaces each by the first that it welds with.
bool sn_primitive_weld(sn_context* context, const sn_primitive* primitive, sn_weld kind, uint32_t* indices);

// Triangles that are to become a level.
typedef struct sn_level_draft {
    uint32_t vertex_count; // used or not
    uint32_t index_count;
    const uint32_t* indices;
    const uint32_t* sources;  // NULL: the vertices are the primitive's
    const uint32_t* looks;    // NULL: the sources
    const sn_vec3* positions; // NULL: the sources' own
    bool keeps_order;         // of the triangles
} sn_level_draft;

// Orders the triangles and vertices. Fills all of the level but its error and clusters.
bool sn_level_lay_out(sn_arena* arena, const sn_level_draft* draft, sn_level* level);

// `thorough` spends more time to save a few.
bool sn_level_build_clusters(sn_arena* arena, const sn_primitive* primitive, bool thorough, sn_level* level);

// Appends to a detail that has level 0.
bool sn_detail_add_coarser_levels(sn_detail* detail, const sn_model* model, const sn_primitive* primitive);
