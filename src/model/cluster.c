// Cutting a level into clusters.
#include "model/level.h"

#include "model/optimizer.h"

enum {
    // Growing clusters saves one in fifty or so over cutting the cache order, and is many times slower.
    MOST_GROWN_TRIANGLES = 1 << 13,
};

static bool allocate_meshlets(sn_arena* scratch, const sn_level* level, sn_meshlets* m) {
    size_t most = meshopt_buildMeshletsBound(level->index_count, SN_CLUSTER_VERTICES, SN_CLUSTER_TRIANGLES);
    m->items = sn_arena_alloc(scratch, most, sizeof *m->items);
    m->vertices = sn_arena_alloc(scratch, most, SN_CLUSTER_VERTICES * sizeof *m->vertices);
    m->corners = sn_arena_alloc(scratch, most, 3 * (size_t)SN_CLUSTER_TRIANGLES);
    return m->items && m->vertices && m->corners;
}

// Replaces `best` if growing clusters over the surface gives fewer.
static bool try_growing(sn_arena* scratch, const sn_primitive* primitive, const sn_level* level,
                        sn_meshlets* best) {
    sn_meshlets grown;
    sn_vec3* positions = sn_arena_alloc(scratch, level->vertex_count, sizeof *positions);
    if (!positions || !allocate_meshlets(scratch, level, &grown)) {
        return false;
    }
    for (uint32_t i = 0; i < level->vertex_count; i++) {
        positions[i] = primitive->positions[level->sources[i]];
    }
    if (!sn_optimizer_build_meshlets(&grown, level->indices, level->index_count, &positions->x,
                                     level->vertex_count, SN_CLUSTER_VERTICES, SN_CLUSTER_TRIANGLES)) {
        return false;
    }
    if (grown.count < best->count) {
        *best = grown;
    }
    return true;
}

static bool store_clusters(sn_arena* arena, const sn_meshlets* m, sn_level* level) {
    const struct meshopt_Meshlet* last = &m->items[m->count - 1];
    sn_cluster* clusters = sn_arena_alloc(arena, m->count, sizeof *clusters);
    uint32_t* triangles = sn_arena_alloc(arena, level->index_count / 3, sizeof *triangles);
    level->cluster_count = (uint32_t)m->count;
    level->cluster_vertex_count = last->vertex_offset + last->vertex_count;
    level->clusters = clusters;
    level->cluster_vertices =
        sn_arena_copy(arena, m->vertices, level->cluster_vertex_count, sizeof *m->vertices);
    level->cluster_triangles = triangles;
    if (!clusters || !triangles || !level->cluster_vertices) {
        return false;
    }
    uint32_t stored = 0;
    for (size_t i = 0; i < m->count; i++) {
        const struct meshopt_Meshlet* item = &m->items[i];
        clusters[i] = (sn_cluster){item->vertex_offset, item->vertex_count, stored, item->triangle_count};
        for (size_t k = 0; k < item->triangle_count; k++) {
            const uint8_t* corners = m->corners + item->triangle_offset + 3 * k;
            triangles[stored++] = corners[0] | (uint32_t)corners[1] << 8 | (uint32_t)corners[2] << 16;
        }
    }
    return true;
}

bool sn_level_build_clusters(sn_arena* arena, const sn_primitive* primitive, bool thorough, sn_level* level) {
    sn_arena scratch = {.context = arena->context};
    sn_meshlets best;
    bool done = allocate_meshlets(&scratch, level, &best) &&
                sn_optimizer_build_meshlets(&best, level->indices, level->index_count, NULL,
                                            level->vertex_count, SN_CLUSTER_VERTICES, SN_CLUSTER_TRIANGLES);
    if (done) {
        bool has_slack = (best.count - 1) * SN_CLUSTER_VERTICES >= level->vertex_count;
        bool may_grow = thorough && has_slack && level->index_count <= 3 * MOST_GROWN_TRIANGLES;
        done = (!may_grow || try_growing(&scratch, primitive, level, &best)) &&
               store_clusters(arena, &best, level);
    }
    sn_arena_free(&scratch);
    return done;
}
