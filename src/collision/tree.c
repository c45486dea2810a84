// Building and walking a tree of boxes.
#include "collision/tree.h"

#include "base/memory.h"

#include <math.h>

// Of a coordinate: covers the rounding by which a box and what it holds may be judged apart.
#define SLACK 1e-5f

bool sn_box_tree_init(sn_context* context, uint32_t leaf_count, sn_box_tree* tree) {
    size_t count = 1;
    while (count < leaf_count) {
        count *= 2;
    }
    sn_box* nodes = count <= UINT32_MAX / 2 ? sn_alloc(context, 2 * count, sizeof *nodes) : NULL;
    if (!nodes) {
        return false;
    }
    for (size_t i = 0; i < 2 * count; i++) {
        nodes[i] = (sn_box)SN_BOX_EMPTY;
    }
    *tree = (sn_box_tree){(uint32_t)count, nodes};
    return true;
}

static void fit_node(sn_box_tree* tree, size_t node) {
    tree->nodes[node] = sn_box_union(tree->nodes[2 * node], tree->nodes[2 * node + 1]);
}

void sn_box_tree_fit(sn_box_tree* tree) {
    for (uint32_t node = tree->leaf_count - 1; node > 0; node--) {
        fit_node(tree, node);
    }
}

void sn_box_tree_set_leaf(sn_box_tree* tree, uint32_t leaf, sn_box box) {
    sn_box_tree_get_leaves(tree)[leaf] = box;
    for (uint32_t node = (tree->leaf_count + leaf) / 2; node > 0; node /= 2) {
        fit_node(tree, node);
    }
}

static float get_axis(sn_vec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static int find_widest_axis(const sn_box_tree_item* items, uint32_t count) {
    sn_box box = SN_BOX_EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        box = sn_box_add_point(box, items[i].center);
    }
    sn_vec3 size = sn_vec3_sub(box.max, box.min);
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

// Leaves nothing before `split` that is further along the axis than anything from there on (Hoare's Find).
static void partition(sn_box_tree_item* items, uint32_t count, uint32_t split, int axis) {
    int64_t low = 0, high = (int64_t)count - 1;
    while (low < high) {
        float pivot = get_axis(items[split].center, axis);
        int64_t left = low, right = high;
        while (left <= right) {
            while (get_axis(items[left].center, axis) < pivot) {
                left++;
            }
            while (get_axis(items[right].center, axis) > pivot) {
                right--;
            }
            if (left <= right) {
                sn_box_tree_item swapped = items[left];
                items[left++] = items[right];
                items[right--] = swapped;
            }
        }
        low = right < split ? left : low;
        high = split < left ? right : high;
    }
}

void sn_box_tree_sort(sn_box_tree_item* items, uint32_t count) {
    for (size_t half = (size_t)1 << 31; half > 0; half /= 2) {
        for (size_t first = 0; first + half < count; first += 2 * half) {
            uint32_t held = (uint32_t)SN_MIN(count - first, 2 * half);
            partition(items + first, held, (uint32_t)half, find_widest_axis(items + first, held));
        }
    }
}

// One axis of a path.
typedef struct slab {
    float low, high; // where the moving box starts
    float per_metre;
} slab;

static slab make_slab(float center, float half_size, float direction) {
    float reach = half_size + SLACK * (fabsf(center) + half_size);
    return (slab){center - reach, center + reach, 1 / direction};
}

// NaN, from a box that slides along a face, narrows nothing.
static void narrow(slab path, float min, float max, float* enters, float* leaves) {
    float to_min = (min - path.high) * path.per_metre, to_max = (max - path.low) * path.per_metre;
    float first = path.per_metre < 0 ? to_max : to_min, last = path.per_metre < 0 ? to_min : to_max;
    *enters = first > *enters ? first : *enters;
    *leaves = last < *leaves ? last : *leaves;
}

typedef struct stop {
    uint32_t node;
    float distance; // at which the path enters it; INFINITY if it never does
} stop;

static stop find_stop(const sn_box_tree* tree, const slab path[3], uint32_t node) {
    const sn_box* box = &tree->nodes[node];
    float enters = 0, leaves = INFINITY;
    narrow(path[0], box->min.x, box->max.x, &enters, &leaves);
    narrow(path[1], box->min.y, box->max.y, &enters, &leaves);
    narrow(path[2], box->min.z, box->max.z, &enters, &leaves);
    enters *= 1 - SLACK;
    return (stop){node, enters <= leaves && box->min.x <= box->max.x ? enters : INFINITY};
}

void sn_box_tree_walk(const sn_box_tree* tree, const sn_box_path* path, const double* limit,
                      void (*visit)(void* data, uint32_t leaf), void* data) {
    if (tree->leaf_count == 0) {
        return;
    }
    const slab slabs[3] = {make_slab(path->center.x, path->half_size.x, path->direction.x),
                           make_slab(path->center.y, path->half_size.y, path->direction.y),
                           make_slab(path->center.z, path->half_size.z, path->direction.z)};
    stop stack[33];
    stack[0] = find_stop(tree, slabs, 1);
    for (uint32_t height = 1; height > 0;) {
        stop next = stack[--height];
        if (next.distance == INFINITY || next.distance > *limit) {
            continue;
        }
        if (next.node >= tree->leaf_count) {
            visit(data, next.node - tree->leaf_count);
            continue;
        }
        stop left = find_stop(tree, slabs, 2 * next.node), right = find_stop(tree, slabs, 2 * next.node + 1);
        stack[height++] = left.distance <= right.distance ? right : left;
        stack[height++] = left.distance <= right.distance ? left : right;
    }
}
