// Builds pipelines, and keeps them by their keys.
#include "render/renderer.h"

#include <string.h>

sn_status sn_renderer_get_pipeline(sn_renderer* renderer, const sn_pipeline_key* key,
                                   sn_gpu_pipeline** pipeline, sn_diagnostic* error) {
    uint32_t index = sn_table_find(&renderer->pipeline_table, key);
    if (index != SN_NONE) {
        *pipeline = renderer->pipelines.items[index];
        return SN_OK;
    }

    sn_status status = sn_pace_take_turn(&renderer->pace);
    if (status != SN_OK) {
        return status;
    }
    sn_gpu_pipeline_desc desc = *key->program;
    desc.topology = key->topology;
    desc.sample_count = key->sample_count ? key->sample_count : renderer->options.sample_count;
    memcpy(desc.constants, key->constants, sizeof desc.constants);
    desc.constants[CONSTANT_SAMPLE_COUNT] = desc.sample_count;
    status = sn_gpu_create_pipeline(renderer->gpu, &desc, pipeline, error);
    if (status != SN_OK) {
        return status;
    }
    index = renderer->pipelines.count;
    if (!SN_ARRAY_RESERVE(renderer->context, renderer->pipelines, (size_t)index + 1) ||
        !sn_table_put(&renderer->pipeline_table, key, index)) {
        sn_gpu_destroy_pipeline(renderer->gpu, *pipeline);
        return sn_fail_memory(error);
    }
    renderer->pipelines.items[renderer->pipelines.count++] = *pipeline;
    renderer->stats.compiled_count++;
    return SN_OK;
}

sn_status sn_renderer_get_variant(sn_renderer* renderer, sn_status status, const sn_program* program,
                                  uint32_t variant, sn_gpu_pipeline** pipeline, sn_diagnostic* error) {
    sn_pipeline_key key = {.program = program, .constants[CONSTANT_VARIANT] = variant};
    return status == SN_OK ? sn_renderer_get_pipeline(renderer, &key, pipeline, error) : status;
}

void sn_renderer_free_pipelines(sn_renderer* renderer) {
    for (uint32_t i = 0; i < renderer->pipelines.count; i++) {
        sn_gpu_destroy_pipeline(renderer->gpu, renderer->pipelines.items[i]);
    }
    sn_free(renderer->context, renderer->pipelines.items);
    sn_table_free(&renderer->pipeline_table);
}

void sn_renderer_dispatch_pixels(sn_renderer* renderer, uint32_t width, uint32_t height,
                                 uint32_t layer_count) {
    sn_gpu_dispatch(renderer->gpu, (width + GROUP_SIDE - 1) / GROUP_SIDE,
                    (height + GROUP_SIDE - 1) / GROUP_SIDE, layer_count);
}
