// Cutting a level into clusters.
#include "model/level.h"

#include <meshoptimizer.h>

bool sn_level_build_clusters(sn_arena* arena, sn_level* level) {
    size_t most = meshopt_buildMeshletsBound(level->index_count, SN_CLUSTER_VERTICES, SN_CLUSTER_TRIANGLES);
    sn_arena scratch = {.context = arena->context};
    struct meshopt_Meshlet* meshlets = sn_arena_alloc(&scratch, most, sizeof *meshlets);
    uint32_t* vertices = sn_arena_alloc(&scratch, most, SN_CLUSTER_VERTICES * sizeof *vertices);
    uint8_t* corners = sn_arena_alloc(&scratch, most, SN_CLUSTER_TRIANGLES * 3);
    bool done = false;
    if (meshlets && vertices && corners) {
        size_t count =
            meshopt_buildMeshletsScan(meshlets, vertices, corners, level->indices, level->index_count,
                                      level->vertex_count, SN_CLUSTER_VERTICES, SN_CLUSTER_TRIANGLES);
        sn_cluster* clusters = sn_arena_alloc(arena, count, sizeof *clusters);
        uint32_t* triangles = sn_arena_alloc(arena, level->index_count / 3, sizeof *triangles);
        level->cluster_count = (uint32_t)count;
        level->cluster_vertex_count = meshlets[count - 1].vertex_offset + meshlets[count - 1].vertex_count;
        level->cluster_vertices =
            sn_arena_copy(arena, vertices, level->cluster_vertex_count, sizeof *vertices);
        level->clusters = clusters;
        level->cluster_triangles = triangles;
        done = clusters && triangles && level->cluster_vertices;
        for (uint32_t i = 0, next = 0; done && i < count; i++) {
            struct meshopt_Meshlet m = meshlets[i];
            clusters[i] = (sn_cluster){m.vertex_offset, m.vertex_count, next, m.triangle_count};
            for (uint32_t t = 0; t < m.triangle_count; t++) {
                const uint8_t* corner = corners + m.triangle_offset + 3 * t;
                triangles[next++] = corner[0] | (uint32_t)corner[1] << 8 | (uint32_t)corner[2] << 16;
            }
        }
    }
    sn_arena_free(&scratch);
    return done;
}
