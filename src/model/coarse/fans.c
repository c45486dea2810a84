// Listing the triangles around each vertex.
#include "model/coarse/fans.h"

#include <string.h>

bool sn_fans_allocate(sn_arena* arena, uint32_t vertex_count, uint32_t index_count, sn_fans* fans) {
    fans->starts = sn_arena_alloc(arena, (size_t)vertex_count + 1, sizeof *fans->starts);
    fans->corners = sn_arena_alloc(arena, index_count, sizeof *fans->corners);
    return fans->starts && fans->corners;
}

void sn_fans_fill(sn_fans* fans, uint32_t vertex_count, const uint32_t* indices, uint32_t index_count) {
    memset(fans->starts, 0, ((size_t)vertex_count + 1) * sizeof *fans->starts);
    for (uint32_t i = 0; i < index_count; i++) {
        fans->starts[indices[i]]++;
    }
    for (uint32_t i = 0; i < vertex_count; i++) {
        fans->starts[i + 1] += fans->starts[i];
    }
    for (uint32_t i = index_count; i-- > 0;) {
        fans->corners[--fans->starts[indices[i]]] = i;
    }
}

uint32_t sn_fans_find_edge(const sn_fans* fans, const uint32_t* indices, uint32_t from, uint32_t to) {
    // Searching the smaller fan keeps the spokes of a huge one cheap.
    bool forward = sn_fans_get_size(fans, from) <= sn_fans_get_size(fans, to);
    uint32_t hub = forward ? from : to;
    for (uint32_t i = fans->starts[hub]; i < fans->starts[hub + 1]; i++) {
        uint32_t corner = forward ? fans->corners[i] : sn_corner_get_previous(fans->corners[i]);
        if (indices[corner] == from && indices[sn_corner_get_next(corner)] == to) {
            return corner;
        }
    }
    return SN_NONE;
}
