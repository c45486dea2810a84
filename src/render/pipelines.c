// The shader programs, and the pipelines built from them on demand.
#include "render/renderer.h"

// clang-format off
static const uint32_t forward_vert[] =
#include "forward.vert.inc"
;
static const uint32_t forward_frag[] =
#include "forward.frag.inc"
;
static const uint32_t output_comp[] =
#include "output.comp.inc"
;
static const uint32_t output_samples_comp[] =
#include "output_samples.comp.inc"
;
static const uint32_t studio_comp[] =
#include "studio.comp.inc"
;
static const uint32_t environment_cube_comp[] =
#include "environment_cube.comp.inc"
;
static const uint32_t environment_filter_comp[] =
#include "environment_filter.comp.inc"
;
static const uint32_t reflectance_comp[] =
#include "reflectance.comp.inc"
;
// clang-format on

#define SHADER(words) \
    { words, sizeof(words) }
#define BIT(slot) (1u << (slot))

#define FORWARD_SLOTS                                                                            \
    {                                                                                            \
        .storage_buffers = BIT(SLOT_GEOMETRY) | BIT(SLOT_INSTANCES) | BIT(SLOT_TRANSFORMS) |     \
                           BIT(SLOT_VALUES) | BIT(SLOT_MORPHS),                                  \
        .textures = BIT(SLOT_SPECULAR_LIGHT) | BIT(SLOT_DIFFUSE_LIGHT) | BIT(SLOT_REFLECTANCE) | \
                    (BIT(SN_MAP_COUNT) - 1) << SLOT_FIRST_MAP                                    \
    }

// A compute program that writes SLOT_RESULT from these textures.
#define IMAGE_PROGRAM(words, texture_slots)                                                           \
    {                                                                                                 \
        .compute = SHADER(words), .slots = {.textures = (texture_slots), .images = BIT(SLOT_RESULT) } \
    }

static const sn_gpu_pipeline_desc programs[] = {
    [SN_PROGRAM_FORWARD] = {.vertex = SHADER(forward_vert),
                            .fragment = SHADER(forward_frag),
                            .slots = FORWARD_SLOTS,
                            .color_format = SN_GPU_RGBA16F},
    [SN_PROGRAM_OUTPUT] = IMAGE_PROGRAM(output_comp, BIT(SLOT_SOURCE) | BIT(SLOT_PANORAMA)),
    [SN_PROGRAM_OUTPUT_SAMPLES] = IMAGE_PROGRAM(output_samples_comp, BIT(SLOT_SOURCE) | BIT(SLOT_PANORAMA)),
    [SN_PROGRAM_STUDIO] = IMAGE_PROGRAM(studio_comp, 0),
    [SN_PROGRAM_ENVIRONMENT_CUBE] = IMAGE_PROGRAM(environment_cube_comp, BIT(SLOT_SOURCE)),
    [SN_PROGRAM_ENVIRONMENT_FILTER] = IMAGE_PROGRAM(environment_filter_comp, BIT(SLOT_SOURCE)),
    [SN_PROGRAM_REFLECTANCE] = IMAGE_PROGRAM(reflectance_comp, 0),
};

sn_status sn_renderer_get_pipeline(sn_renderer* renderer, const sn_pipeline_key* key,
                                   sn_gpu_pipeline** pipeline, sn_diagnostic* error) {
    uint32_t index = sn_table_find(&renderer->pipeline_table, key);
    if (index != SN_NONE) {
        *pipeline = renderer->pipelines.items[index];
        return SN_OK;
    }

    sn_gpu_pipeline_desc desc = programs[key->program];
    for (size_t i = 0; i < SN_COUNT_OF(key->constants); i++) {
        desc.constants[i] = key->constants[i];
    }
    if (key->program == SN_PROGRAM_FORWARD) {
        desc.topology = key->topology;
        desc.sample_count = renderer->options.sample_count;
        desc.blend = key->constants[0] & FEATURE_ALPHA_BLEND;
    }
    sn_status status = sn_gpu_create_pipeline(renderer->gpu, &desc, pipeline, error);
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

void sn_renderer_free_pipelines(sn_renderer* renderer) {
    for (uint32_t i = 0; i < renderer->pipelines.count; i++) {
        sn_gpu_destroy_pipeline(renderer->gpu, renderer->pipelines.items[i]);
    }
    sn_free(renderer->context, renderer->pipelines.items);
    sn_table_free(&renderer->pipeline_table);
}

uint64_t sn_program_hash(sn_program program, uint64_t seed) {
    return sn_hash(programs[program].compute.words, programs[program].compute.size, seed);
}

void sn_renderer_dispatch_pixels(sn_renderer* renderer, uint32_t width, uint32_t height,
                                 uint32_t layer_count) {
    sn_gpu_dispatch(renderer->gpu, (width + GROUP_SIDE - 1) / GROUP_SIDE,
                    (height + GROUP_SIDE - 1) / GROUP_SIDE, layer_count);
}
