// Moving a simplified shell's vertices to make up for what its collapses shaved off.
#pragma once

#include "model/coarse/silhouette.h"
#include "model/coarse/tree.h"

// Draws the shell towards the reference. Both trees are in shape 0, and only that shape moves.
bool sn_shell_fit(sn_arena* scratch, sn_shell* shell, sn_tree* tree, const sn_tree* reference);

// Swells or shrinks the shell, in every shape, until it covers as much as the silhouettes' reference does.
// `coverage` says how close it came.
bool sn_shell_match_coverage(sn_arena* scratch, sn_shell* shell, const sn_shapes* shapes,
                             sn_silhouettes* silhouettes, sn_coverage* coverage);
