// Building a tree of boxes by median splits.
#include "model/coarse/tree.h"

#include <math.h>

static sn_box unite(sn_box a, sn_box b) {
    return (sn_box){{SN_MIN(a.min.x, b.min.x), SN_MIN(a.min.y, b.min.y), SN_MIN(a.min.z, b.min.z)},
                    {SN_MAX(a.max.x, b.max.x), SN_MAX(a.max.y, b.max.y), SN_MAX(a.max.z, b.max.z)}};
}

// Where a part begins in the tree's triangles, if these are cut into `part_count` equal parts.
static uint32_t get_start(const sn_tree* tree, uint32_t part, uint32_t part_count) {
    return (uint32_t)((uint64_t)(tree->shell->index_count / 3) * part / part_count);
}

// Moves the lower half of the triangles, by their keys, in front of the upper (Hoare's selection).
static void select_half(uint32_t* triangles, const float* keys, int64_t first, int64_t middle, int64_t last) {
    while (first < last) {
        float pivot = keys[triangles[middle]];
        int64_t low = first;
        int64_t high = last;
        while (low <= high) {
            if (keys[triangles[low]] < pivot) {
                low++;
            } else if (keys[triangles[high]] > pivot) {
                high--;
            } else {
                uint32_t swapped = triangles[low];
                triangles[low++] = triangles[high];
                triangles[high--] = swapped;
            }
        }
        first = high < middle ? low : first;
        last = middle < low ? high : last;
    }
}

// `centers` holds all triangles' x, then their y, then their z.
static void split_part(sn_tree* tree, const float* centers, uint32_t part, uint32_t part_count) {
    uint32_t first = get_start(tree, part, part_count);
    uint32_t end = get_start(tree, part + 1, part_count);
    const float* widest = centers;
    float width = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        const float* keys = centers + axis * (tree->shell->index_count / 3);
        float low = INFINITY;
        float high = -INFINITY;
        for (uint32_t i = first; i < end; i++) {
            low = SN_MIN(low, keys[tree->triangles[i]]);
            high = SN_MAX(high, keys[tree->triangles[i]]);
        }
        if (high - low > width) {
            width = high - low;
            widest = keys;
        }
    }
    select_half(tree->triangles, widest, first, get_start(tree, 2 * part + 1, 2 * part_count), end - 1);
}

bool sn_tree_create(sn_arena* arena, const sn_shell* shell, sn_tree* tree) {
    size_t count = shell->index_count / 3;
    *tree = (sn_tree){.shell = shell, .leaf_count = 1};
    while (tree->leaf_count * SN_LEAF_TRIANGLES < count) {
        tree->leaf_count *= 2;
    }
    tree->triangles = sn_arena_alloc(arena, count, sizeof *tree->triangles);
    tree->boxes = sn_arena_alloc(arena, tree->leaf_count, 2 * sizeof *tree->boxes);
    tree->leaves = sn_arena_alloc(arena, tree->leaf_count, sizeof *tree->leaves);
    float* centers = sn_arena_alloc(arena, count, 3 * sizeof *centers);
    if (!tree->triangles || !tree->boxes || !tree->leaves || !centers) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        sn_triangle triangle = sn_shell_get_triangle(shell, 0, i);
        sn_vec3 center = sn_triangle_get_center(&triangle);
        centers[i] = center.x;
        centers[count + i] = center.y;
        centers[2 * count + i] = center.z;
        tree->triangles[i] = i;
    }
    for (uint32_t part_count = 1; part_count < tree->leaf_count; part_count *= 2) {
        for (uint32_t part = 0; part < part_count; part++) {
            split_part(tree, centers, part, part_count);
        }
    }
    sn_tree_set_shape(tree, 0);
    return true;
}

static sn_box fill_leaf(const sn_tree* tree, uint32_t index) {
    sn_leaf* leaf = &tree->leaves[index];
    uint32_t first = get_start(tree, index, tree->leaf_count);
    uint32_t last = get_start(tree, index + 1, tree->leaf_count) - 1;
    sn_box box = SN_BOX_EMPTY;
    for (uint32_t lane = 0; lane < SN_LEAF_TRIANGLES; lane++) {
        leaf->triangles[lane] = tree->triangles[SN_MIN(first + lane, last)];
        sn_triangle triangle = sn_shell_get_triangle(tree->shell, tree->shape, leaf->triangles[lane]);
        for (int i = 0; i < 3; i++) {
            sn_vec3 corner = triangle.corners[i];
            leaf->corners[i].x[lane] = corner.x;
            leaf->corners[i].y[lane] = corner.y;
            leaf->corners[i].z[lane] = corner.z;
            box = unite(box, (sn_box){corner, corner});
        }
    }
    return box;
}

void sn_tree_set_shape(sn_tree* tree, uint32_t shape) {
    tree->shape = shape;
    for (uint32_t leaf = 0; leaf < tree->leaf_count; leaf++) {
        tree->boxes[tree->leaf_count + leaf] = fill_leaf(tree, leaf);
    }
    for (size_t node = tree->leaf_count - 1; node > 0; node--) {
        tree->boxes[node] = unite(tree->boxes[2 * node], tree->boxes[2 * node + 1]);
    }
}
