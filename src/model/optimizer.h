// The calls of meshoptimizer that allocate. They take a few words a triangle from C++'s heap, not from the
// context, and throw if it is full; these return false instead. The parameters are the library's own.
#pragma once

#include <meshoptimizer.h>

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

bool sn_optimizer_remap_vertices(uint32_t* remap, const uint32_t* indices, size_t index_count,
                                 size_t vertex_count, const struct meshopt_Stream* streams,
                                 size_t stream_count);

// `linear` takes the method that is worse, but whose time does not grow with the square of a fan's size.
bool sn_optimizer_order_triangles(uint32_t* ordered, const uint32_t* indices, size_t index_count,
                                  size_t vertex_count, bool linear);

// `*index_count` is that of `indices`, and then that of `fewer`. `positions` has three floats a vertex.
bool sn_optimizer_simplify(uint32_t* fewer, const uint32_t* indices, uint32_t* index_count,
                           const float* positions, size_t vertex_count, size_t wanted_count,
                           float most_error);

typedef struct sn_meshlets {
    size_t count;
    struct meshopt_Meshlet* items;
    uint32_t* vertices;
    uint8_t* corners;
} sn_meshlets;

// With `positions`, three floats a vertex, it grows meshlets over the surface. Without, it cuts the list in
// order.
bool sn_optimizer_build_meshlets(sn_meshlets* meshlets, const uint32_t* indices, size_t index_count,
                                 const float* positions, size_t vertex_count, size_t most_vertices,
                                 size_t most_triangles);

#ifdef __cplusplus
}
#endif
