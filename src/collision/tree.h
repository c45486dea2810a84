// A bounding volume hierarchy without pointers: node 1 is the root, the children of n are 2n and 2n + 1, and
// the leaves come last.
#pragma once

#include <sinew/math.h>

typedef struct sn_box_tree {
    uint32_t leaf_count; // a power of two, or 0
    sn_box* nodes;       // twice as many
} sn_box_tree;

// With at least `leaf_count` leaves, all empty. False if memory ran out. Free `nodes` with sn_free.
bool sn_box_tree_init(sn_context* context, uint32_t leaf_count, sn_box_tree* tree);

static inline sn_box* sn_box_tree_get_leaves(const sn_box_tree* tree) {
    return tree->nodes + tree->leaf_count;
}

// Fit the nodes above every leaf, or above one.
void sn_box_tree_fit(sn_box_tree* tree);
void sn_box_tree_set_leaf(sn_box_tree* tree, uint32_t leaf, sn_box box);

typedef struct sn_box_tree_item {
    sn_vec3 center;
    uint32_t id;
} sn_box_tree_item;

// Puts items in the order in which they should fill the leaves, so that each node holds neighbours.
void sn_box_tree_sort(sn_box_tree_item* items, uint32_t count);

// A box that moves from `center` by `direction` times a distance.
typedef struct sn_box_path {
    sn_vec3 center, half_size, direction;
} sn_box_path;

// Visits the leaves that the box meets within `*limit`, nearer ones first. Visits may lower the limit.
void sn_box_tree_walk(const sn_box_tree* tree, const sn_box_path* path, const double* limit,
                      void (*visit)(void* data, uint32_t leaf), void* data);
