// Ordering blended instances: a merge sort, because qsort allocates on every call and may reorder ties.
#include "scene/scene.h"

#include <string.h>

// Merges the sorted runs that meet at `middle`.
static void merge(const sn_blended_instance* from, sn_blended_instance* to, size_t begin, size_t middle,
                  size_t end) {
    size_t left = begin, right = middle;
    for (size_t i = begin; i < end; i++) {
        bool take_right = left == middle || (right < end && from[right].depth > from[left].depth);
        to[i] = from[take_right ? right++ : left++];
    }
}

bool sn_scene_sort_blended(sn_scene* scene) {
    size_t count = scene->blended.count;
    if (!SN_ARRAY_RESERVE(scene->context, scene->sort_space, count)) {
        return false;
    }
    sn_blended_instance *from = scene->blended.items, *to = scene->sort_space.items;
    for (size_t run = 1; run < count; run *= 2) {
        for (size_t begin = 0; begin < count; begin += 2 * run) {
            merge(from, to, begin, SN_MIN(begin + run, count), SN_MIN(begin + 2 * run, count));
        }
        sn_blended_instance* merged = to;
        to = from;
        from = merged;
    }
    if (from != scene->blended.items) {
        memcpy(scene->blended.items, from, count * sizeof *from);
    }
    return true;
}
