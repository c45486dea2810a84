// Ordering a level's triangles for the vertex cache, and its vertices for fetching.
#include "model/level.h"

#include "model/optimizer.h"

#include <string.h>

enum {
    MOST_MEAN_FAN = 64, // triangles at a corner's vertex, averaged over the corners
};

// The better optimiser takes time in the square of each fan's size, so huge fans get the linear one.
static bool order_triangles(const sn_level_draft* draft, uint32_t* fan_sizes, uint32_t* indices) {
    if (draft->keeps_order) {
        memcpy(indices, draft->indices, draft->index_count * sizeof *indices);
        return true;
    }
    memset(fan_sizes, 0, draft->vertex_count * sizeof *fan_sizes);
    uint64_t pairs = 0;
    for (uint32_t i = 0; i < draft->index_count; i++) {
        pairs += fan_sizes[draft->indices[i]]++;
    }
    return sn_optimizer_order_triangles(indices, draft->indices, draft->index_count, draft->vertex_count,
                                        2 * pairs > (uint64_t)MOST_MEAN_FAN * draft->index_count);
}

static bool gather_vertices(sn_arena* arena, const sn_level_draft* draft, const uint32_t* places,
                            sn_level* level) {
    uint32_t* sources = sn_arena_alloc(arena, level->vertex_count, sizeof *sources);
    sn_vec3* positions =
        draft->positions ? sn_arena_alloc(arena, level->vertex_count, sizeof *positions) : NULL;
    uint32_t* looks = draft->looks ? sn_arena_alloc(arena, level->vertex_count, sizeof *looks) : sources;
    if (!sources || !looks || (draft->positions && !positions)) {
        return false;
    }
    for (uint32_t i = 0; i < draft->vertex_count; i++) {
        if (places[i] == SN_NONE) {
            continue;
        }
        sources[places[i]] = draft->sources ? draft->sources[i] : i;
        if (draft->looks) {
            looks[places[i]] = draft->looks[i];
        }
        if (positions) {
            positions[places[i]] = draft->positions[i];
        }
    }
    level->sources = sources;
    level->looks = looks;
    level->positions = positions;
    return true;
}

bool sn_level_lay_out(sn_arena* arena, const sn_level_draft* draft, sn_level* level) {
    uint32_t* indices = sn_arena_alloc(arena, draft->index_count, sizeof *indices);
    uint32_t* places = indices ? sn_alloc(arena->context, draft->vertex_count, sizeof *places) : NULL;
    if (!places || !order_triangles(draft, places, indices)) {
        sn_free(arena->context, places);
        return false;
    }
    level->vertex_count =
        (uint32_t)meshopt_optimizeVertexFetchRemap(places, indices, draft->index_count, draft->vertex_count);
    meshopt_remapIndexBuffer(indices, indices, draft->index_count, places);
    level->index_count = draft->index_count;
    level->indices = indices;
    bool gathered = gather_vertices(arena, draft, places, level);
    sn_free(arena->context, places);
    return gathered;
}
