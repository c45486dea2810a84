// Making and posing shells.
#include "model/coarse/shell.h"

#include <meshoptimizer.h>

// The centroids of the six parts into which a triangle's medians cut it.
#define MOST (11.0f / 18)
#define SOME (5.0f / 18)
#define LEAST (2.0f / 18)
const float sn_sample_shares[SN_SAMPLE_COUNT][3] = {{MOST, SOME, LEAST}, {SOME, MOST, LEAST},
                                                    {LEAST, MOST, SOME}, {LEAST, SOME, MOST},
                                                    {SOME, LEAST, MOST}, {MOST, LEAST, SOME}};

bool sn_shell_create(sn_arena* arena, const sn_shapes* shapes, const sn_shell* from, const uint32_t* indices,
                     uint32_t index_count, sn_shell* shell) {
    uint32_t old_count = from ? from->vertex_count : shapes->primitive->vertex_count;
    uint32_t* numbers = sn_arena_alloc(arena, old_count, sizeof *numbers);
    if (!numbers) {
        return false;
    }
    size_t count = meshopt_optimizeVertexFetchRemap(numbers, indices, index_count, old_count);
    sn_vec3* places = sn_arena_alloc(arena, count, shapes->count * sizeof *places);
    *shell = (sn_shell){
        .vertex_count = (uint32_t)count,
        .index_count = index_count,
        .indices = sn_arena_alloc(arena, index_count, sizeof *shell->indices),
        .sources = sn_arena_alloc(arena, count, sizeof *shell->sources),
    };
    if (!places || !shell->indices || !shell->sources) {
        return false;
    }
    for (uint32_t shape = 0; shape < shapes->count; shape++) {
        shell->places[shape] = places + shape * count;
    }
    meshopt_remapIndexBuffer(shell->indices, indices, index_count, numbers);
    for (uint32_t i = 0; i < old_count; i++) {
        if (numbers[i] != SN_NONE) {
            uint32_t source = from ? from->sources[i] : i;
            shell->sources[numbers[i]] = source;
            places[numbers[i]] = sn_shapes_get_place(shapes, source);
        }
    }
    sn_shell_pose(shell, shapes);
    return true;
}

void sn_shell_pose(sn_shell* shell, const sn_shapes* shapes) {
    for (uint32_t shape = 1; shape < shapes->count; shape++) {
        for (uint32_t i = 0; i < shell->vertex_count; i++) {
            shell->places[shape][i] = sn_shapes_move(shapes, shape, shell->sources[i], shell->places[0][i]);
        }
    }
}
