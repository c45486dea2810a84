// Keeps meshoptimizer's exceptions out of C.
#include "model/optimizer.h"

#include <new>

namespace {

template <typename Call> bool finds_memory(Call call) {
    try {
        call();
        return true;
    } catch (const std::bad_alloc&) {
        return false;
    }
}

} // namespace

bool sn_optimizer_remap_vertices(uint32_t* remap, const uint32_t* indices, size_t index_count,
                                 size_t vertex_count, const meshopt_Stream* streams, size_t stream_count) {
    return finds_memory([=] {
        meshopt_generateVertexRemapMulti(remap, indices, index_count, vertex_count, streams, stream_count);
    });
}

bool sn_optimizer_order_triangles(uint32_t* ordered, const uint32_t* indices, size_t index_count,
                                  size_t vertex_count, bool linear) {
    const unsigned cache_size = 16;
    return finds_memory([=] {
        if (linear) {
            meshopt_optimizeVertexCacheFifo(ordered, indices, index_count, vertex_count, cache_size);
        } else {
            meshopt_optimizeVertexCache(ordered, indices, index_count, vertex_count);
        }
    });
}

bool sn_optimizer_simplify(uint32_t* fewer, const uint32_t* indices, uint32_t* index_count,
                           const float* positions, size_t vertex_count, size_t wanted_count,
                           float most_error) {
    return finds_memory([=] {
        *index_count =
            static_cast<uint32_t>(meshopt_simplify(fewer, indices, *index_count, positions, vertex_count,
                                                   3 * sizeof(float), wanted_count, most_error, 0, nullptr));
    });
}

bool sn_optimizer_build_meshlets(sn_meshlets* meshlets, const uint32_t* indices, size_t index_count,
                                 const float* positions, size_t vertex_count, size_t most_vertices,
                                 size_t most_triangles) {
    return finds_memory([=] {
        meshlets->count =
            positions
                ? meshopt_buildMeshlets(meshlets->items, meshlets->vertices, meshlets->corners, indices,
                                        index_count, positions, vertex_count, 3 * sizeof(float),
                                        most_vertices, most_triangles, 0)
                : meshopt_buildMeshletsScan(meshlets->items, meshlets->vertices, meshlets->corners, indices,
                                            index_count, vertex_count, most_vertices, most_triangles);
    });
}
