// Changing which vertices a primitive has.
#include "model/vertex_arrays.h"

#include <string.h>

typedef struct gatherer {
    sn_arena* arena;
    const uint32_t* sources;
    uint32_t count;
    bool out_of_memory;
} gatherer;

// NULL stays NULL.
static void* gather(gatherer* g, const void* array, size_t vertex_size) {
    if (!array || g->out_of_memory) {
        return NULL;
    }
    uint8_t* gathered = sn_arena_alloc(g->arena, g->count, vertex_size);
    g->out_of_memory = !gathered;
    for (size_t i = 0; gathered && i < g->count; i++) {
        memcpy(gathered + i * vertex_size, (const uint8_t*)array + g->sources[i] * vertex_size, vertex_size);
    }
    return gathered;
}

#define GATHER(g, array, width) ((array) = gather(g, array, (width) * sizeof *(array)))

bool sn_primitive_gather_vertices(sn_arena* arena, sn_primitive* primitive, const uint32_t* sources,
                                  uint32_t count) {
    sn_morph_target* targets =
        sn_arena_copy(arena, primitive->targets, primitive->target_count, sizeof *targets);
    sn_attribute* attributes =
        sn_arena_copy(arena, primitive->attributes, primitive->attribute_count, sizeof *attributes);
    if (!targets || !attributes) {
        return false;
    }
    primitive->vertex_count = count;
    primitive->targets = targets;
    primitive->attributes = attributes;

    gatherer g = {arena, sources, count, false};
    GATHER(&g, primitive->positions, 1);
    GATHER(&g, primitive->normals, 1);
    GATHER(&g, primitive->tangents, 1);
    GATHER(&g, primitive->colors, 1);
    GATHER(&g, primitive->joints, primitive->influence_count);
    GATHER(&g, primitive->weights, primitive->influence_count);
    for (int set = 0; set < SN_UV_SET_COUNT; set++) {
        GATHER(&g, primitive->uvs[set], 1);
    }
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        GATHER(&g, targets[i].positions, 1);
        GATHER(&g, targets[i].normals, 1);
        GATHER(&g, targets[i].tangents, 1);
        GATHER(&g, targets[i].colors, 1);
        for (int set = 0; set < SN_UV_SET_COUNT; set++) {
            GATHER(&g, targets[i].uvs[set], 1);
        }
    }
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        GATHER(&g, attributes[i].values, attributes[i].width);
    }
    return !g.out_of_memory;
}
