// Building all levels of a primitive.
#include "model/level.h"

#include "base/diagnostic.h"

#include <string.h>

static bool add_finest_level(sn_detail* detail, const sn_primitive* primitive, bool is_ordered) {
    sn_context* context = detail->arena.context;
    uint32_t* indices = sn_alloc(context, primitive->index_count, sizeof *indices);
    if (!indices) {
        return false;
    }
    memcpy(indices, primitive->indices, primitive->index_count * sizeof *indices);
    sn_level_draft draft = {
        .vertex_count = primitive->vertex_count,
        .index_count = primitive->index_count,
        .indices = indices,
        .keeps_order = is_ordered,
    };
    bool done = (is_ordered || sn_primitive_weld(context, primitive, SN_WELD_APPEARANCE, indices)) &&
                sn_level_lay_out(&detail->arena, &draft, &detail->levels[detail->level_count++]);
    sn_free(context, indices);
    return done;
}

sn_status sn_primitive_build_detail(sn_context* context, const sn_primitive* primitive,
                                    sn_detail_options options, sn_detail* detail, sn_diagnostic* error) {
    *detail = (sn_detail){.arena = {.context = context}};
    bool done = add_finest_level(detail, primitive, options.is_ordered) &&
                (!options.coarser_levels || sn_detail_add_coarser_levels(detail, options.model, primitive));
    for (uint32_t i = 0; done && options.clusters && i < detail->level_count; i++) {
        done = sn_level_build_clusters(&detail->arena, primitive, options.coarser_levels, &detail->levels[i]);
    }
    if (!done) {
        sn_arena_free(&detail->arena);
        detail->level_count = 0;
        return sn_fail_memory(error);
    }
    return SN_OK;
}

sn_status sn_primitive_get_detail(sn_context* context, const sn_primitive* primitive,
                                  sn_detail_options options, sn_detail* detail, sn_diagnostic* error) {
    const sn_model* model = options.model;
    const sn_level_list* cooked =
        model->primitive_levels ? &model->primitive_levels[primitive - model->primitives.items] : NULL;
    if (!cooked || cooked->count == 0) {
        return sn_primitive_build_detail(context, primitive, options, detail, error);
    }
    *detail =
        (sn_detail){.arena.context = context, .level_count = options.coarser_levels ? cooked->count : 1};
    for (uint32_t i = 0; i < detail->level_count; i++) {
        detail->levels[i] = cooked->items[i];
        detail->levels[i].cluster_count = options.clusters ? cooked->items[i].cluster_count : 0;
    }
    detail->levels[0].indices = primitive->indices;
    return SN_OK;
}
