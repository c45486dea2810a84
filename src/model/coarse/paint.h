// Choosing which of the primitive's vertices each corner of a simplified shell should look like.
#pragma once

#include "model/coarse/fans.h"
#include "model/coarse/swatch.h"
#include "model/coarse/tree.h"
#include "model/detail.h"

// What a level should look like.
typedef struct sn_original {
    const sn_primitive* primitive;
    const sn_level* level; // level 0
    sn_fans fans;          // of that level, which do not reach across seams
    sn_shell shell;        // its triangles, in the same order
    sn_tree tree;          // over the shell
    sn_swatch swatch;
} sn_original;

typedef struct sn_painting {
    uint32_t vertex_count;
    uint32_t* indices;        // for each corner of the shell
    uint32_t* shell_vertices; // for each vertex
    uint32_t* looks;          // for each vertex, one of the primitive's
    float color_drift;        // of the mean colour's worst channel, where white is 1
} sn_painting;

// Splits the shell's vertices where a seam is worth its cost. `pixel` is the smallest that a pixel will be,
// in unit space. If there would be more than `most_vertices`, it gives up seams until there are not, or none.
bool sn_shell_paint(sn_arena* scratch, const sn_shell* shell, const sn_original* original, float pixel,
                    uint32_t most_vertices, sn_painting* painting);
