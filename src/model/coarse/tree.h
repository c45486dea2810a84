// Finding the nearest point of a shell, and how far one shell strays from another.
#pragma once

#include "model/coarse/shell.h"

#include "base/simd.h"

enum {
    SN_LEAF_TRIANGLES = 4,
};

// Four vectors, a lane each.
typedef struct sn_quad3 {
    sn_quad x, y, z;
} sn_quad3;

// A leaf with fewer triangles repeats its last.
typedef struct sn_leaf {
    sn_quad3 corners[3];
    uint32_t triangles[SN_LEAF_TRIANGLES];
} sn_leaf;

// A tree of boxes over a shell's triangles, in one shape at a time.
typedef struct sn_tree {
    const sn_shell* shell;
    uint32_t shape;
    uint32_t leaf_count; // a power of two
    uint32_t* triangles; // sorted, so that each leaf has a run of them
    sn_box* boxes;       // the root is 1, and the children of i are 2i and 2i + 1
    sn_leaf* leaves;     // leaf i has box leaf_count + i
} sn_tree;

// Leaves it in shape 0.
bool sn_tree_create(sn_arena* arena, const sn_shell* shell, sn_tree* tree);

// Also catches up with vertices that have moved.
void sn_tree_set_shape(sn_tree* tree, uint32_t shape);

typedef struct sn_nearest {
    uint32_t leaf, triangle;
    float shares[3];
    float squared_distance;
    uint32_t effort; // leaves that were searched
} sn_nearest;

typedef struct sn_nearest_query {
    sn_vec3 point;
    sn_vec3 facing;    // if not zero, triangles that face against it count as further off
    float near_enough; // any point within this distance will do
    uint32_t guess;    // a leaf; the nearer it is, the quicker the search
} sn_nearest_query;

sn_nearest sn_tree_find_nearest(const sn_tree* tree, const sn_nearest_query* query);

// A distance within which every point of `shell`, in the tree's shape, has a point of the tree's shell. It is
// `at_least`, which is above 0, or at most a tenth more than the true distance; where proving that would take
// too long, as among thousands of slivers, it is more. `guesses` has one of the tree's leaves, or SN_NONE,
// for each of the shell's triangles; it is kept up to date, which speeds up the next shape.
float sn_tree_bound_distance(const sn_tree* tree, const sn_shell* shell, float at_least, uint32_t* guesses);
