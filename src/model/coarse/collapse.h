// Simplifying a shell by merging vertices into their neighbours.
#pragma once

#include "model/coarse/shell.h"
#include "model/detail.h"

typedef struct sn_collapser sn_collapser;

// It works on `shell`, whose indices it rewrites. It learns the seams from `level`, which is NULL or has the
// same triangles in the same order. NULL if memory ran out.
sn_collapser* sn_collapser_create(sn_arena* arena, const sn_shapes* shapes, sn_shell* shell,
                                  const sn_level* level);

// Goes on until the shell has about that many triangles, or nothing more can be merged.
void sn_collapser_reduce(sn_collapser* collapser, uint32_t triangle_count);
