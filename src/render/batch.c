// Collecting draws into a batch, and binding what one is shaded with.
#include "render/renderer.h"

void sn_batch_clear(sn_batch* batch) {
    batch->draws.count = batch->sources.count = batch->parts.count = batch->groups.count = 0;
    batch->most_clusters = 0;
}

void sn_batch_free(sn_context* context, sn_batch* batch) {
    sn_free(context, batch->draws.items);
    sn_free(context, batch->sources.items);
    sn_free(context, batch->parts.items);
    sn_free(context, batch->groups.items);
}

bool sn_renderer_add_draw(sn_renderer* renderer, uint32_t shape, uint32_t level, bool mirrored,
                          uint32_t first_instance, uint32_t most_instances) {
    const sn_prepared_shape* prepared = &renderer->shapes.items[shape];
    const sn_compiled_level* compiled = &prepared->primitive->levels[level];
    sn_batch_draw draw = {
        .command = {.index_count = compiled->index_count, .first_index = compiled->first_index},
        .first_instance = first_instance,
        .triangle_count = prepared->is_triangles ? compiled->index_count / 3 : 0,
        .first_cluster = compiled->first_cluster,
        .cluster_count = compiled->cluster_count,
        .tag = prepared->bin << TAG_BIN_SHIFT | (mirrored ? TAG_MIRRORED : 0) |
               (prepared->double_sided ? TAG_DOUBLE_SIDED : 0),
        .error = compiled->error,
    };
    sn_batch* batch = &renderer->batch;
    if (!SN_ARRAY_PUSH(renderer->context, batch->draws, draw) ||
        !SN_ARRAY_PUSH(renderer->context, batch->sources, (sn_batch_source){shape, level, most_instances})) {
        sn_fail_memory(&renderer->failure);
        return false;
    }
    return true;
}

uint32_t sn_renderer_get_cluster_limit(const sn_renderer* renderer) {
    return (uint32_t)SN_MIN(renderer->options.chunk_bytes / SN_LISTED_CLUSTER_BYTES, SN_MAX_LISTED_CLUSTERS);
}

void sn_renderer_bind_shading(sn_renderer* renderer, sn_gpu_pipeline* pipeline, const sn_shading* shading,
                              uint32_t index, const sn_vertex_layout* layout) {
    sn_gpu_set_pipeline(renderer->gpu, pipeline);
    sn_gpu_set_buffer(renderer->gpu, SLOT_GEOMETRY, shading->page->buffer, 0, shading->page->size);
    const sn_bound_map plain = {renderer->white, renderer->clamping_sampler};
    for (uint64_t rest = sn_gpu_pipeline_get_slots(pipeline)->textures >> SLOT_FIRST_MAP; rest;
         rest &= rest - 1) {
        uint32_t map = (uint32_t)__builtin_ctzll(rest);
        sn_bound_map bound = shading->maps[map].texture ? shading->maps[map] : plain;
        sn_gpu_set_texture(renderer->gpu, SLOT_FIRST_MAP + map, bound.texture, bound.sampler);
    }
    sn_draw_constants constants = {shading->second_uv_maps, shading->anisotropic_maps, index,
                                   shading->debug_value, layout ? *layout : (sn_vertex_layout){0}};
    sn_gpu_push(renderer->gpu, &constants, sizeof constants);
}
