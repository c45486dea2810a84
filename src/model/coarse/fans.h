// The triangles around each vertex of a mesh.
#pragma once

#include "base/memory.h"

// Vertex v is at the corners `corners[starts[v]]` up to, but not including, `corners[starts[v + 1]]`.
// A corner is a position in the mesh's indices.
typedef struct sn_fans {
    uint32_t* starts;
    uint32_t* corners;
} sn_fans;

// False if memory ran out.
bool sn_fans_allocate(sn_arena* arena, uint32_t vertex_count, uint32_t index_count, sn_fans* fans);

// For a mesh no larger than was allocated for.
void sn_fans_fill(sn_fans* fans, uint32_t vertex_count, const uint32_t* indices, uint32_t index_count);

static inline uint32_t sn_fans_get_size(const sn_fans* fans, uint32_t vertex) {
    return fans->starts[vertex + 1] - fans->starts[vertex];
}

// The other two corners of the same triangle.
static inline uint32_t sn_corner_get_next(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline uint32_t sn_corner_get_previous(uint32_t corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

// The corner at which an edge leaves `from` for `to`, or SN_NONE.
uint32_t sn_fans_find_edge(const sn_fans* fans, const uint32_t* indices, uint32_t from, uint32_t to);
