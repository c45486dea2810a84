// Making the coarser levels of a primitive.
#include "model/level.h"

#include <meshoptimizer.h>

bool sn_detail_add_coarser_levels(sn_detail* detail, const sn_primitive* primitive) {
    const sn_level* finest = &detail->levels[0];
    uint32_t* whole = sn_alloc(detail->arena.context, finest->index_count, 2 * sizeof *whole);
    if (!whole) {
        return false;
    }
    uint32_t* indices = whole + finest->index_count;
    const float* positions = &primitive->positions->x;
    meshopt_remapIndexBuffer(whole, finest->indices, finest->index_count, finest->sources);
    meshopt_generateShadowIndexBuffer(whole, whole, finest->index_count, positions, primitive->vertex_count,
                                      sizeof(sn_vec3), sizeof(sn_vec3));
    float scale = meshopt_simplifyScale(positions, primitive->vertex_count, sizeof(sn_vec3));
    bool done = true;
    while (done && detail->level_count < SN_MAX_LEVELS) {
        const sn_level* last = &detail->levels[detail->level_count - 1];
        float error = 0;
        size_t count =
            meshopt_simplify(indices, whole, finest->index_count, positions, primitive->vertex_count,
                             sizeof(sn_vec3), last->index_count / 2, 0.1f, 0, &error);
        if (count < 60 || count > last->index_count / 4 * 3) {
            break;
        }
        sn_level_draft draft = {primitive->vertex_count, (uint32_t)count, indices, NULL, NULL};
        sn_level* level = &detail->levels[detail->level_count++];
        level->error = SN_MAX(error * scale, last->error);
        done = sn_level_lay_out(&detail->arena, &draft, level);
    }
    sn_free(detail->arena.context, whole);
    return done;
}
