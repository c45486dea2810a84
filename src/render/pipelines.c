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
static const uint32_t output_buffer_comp[] =
#include "output_buffer.comp.inc"
;
static const uint32_t raster_clusters_comp[] =
#include "raster_clusters.comp.inc"
;
static const uint32_t raster_queue_comp[] =
#include "raster_queue.comp.inc"
;
static const uint32_t shade_comp[] =
#include "shade.comp.inc"
;
static const uint32_t choose_levels_comp[] =
#include "choose_levels.comp.inc"
;
static const uint32_t cluster_plan_comp[] =
#include "cluster_plan.comp.inc"
;
static const uint32_t cluster_list_comp[] =
#include "cluster_list.comp.inc"
;
static const uint32_t bin_pixels_comp[] =
#include "bin_pixels.comp.inc"
;
static const uint32_t bin_plan_comp[] =
#include "bin_plan.comp.inc"
;
static const uint32_t merge_vert[] =
#include "merge.vert.inc"
;
static const uint32_t merge_frag[] =
#include "merge.frag.inc"
;
static const uint32_t crowd_begin_comp[] =
#include "crowd_begin.comp.inc"
;
static const uint32_t crowd_cull_comp[] =
#include "crowd_cull.comp.inc"
;
static const uint32_t crowd_pose_comp[] =
#include "crowd_pose.comp.inc"
;
static const uint32_t crowd_pose_large_comp[] =
#include "crowd_pose_large.comp.inc"
;
// clang-format on

#define SHADER(words) \
    { words, sizeof(words) }
#define BIT(slot) (1u << (slot))

// What a program that poses and shades triangles reads.
#define SURFACE_SLOTS(more_buffers)                                                              \
    {                                                                                            \
        .uniform_buffers = BIT(SLOT_VIEW),                                                       \
        .storage_buffers = BIT(SLOT_GEOMETRY) | BIT(SLOT_INSTANCES) | BIT(SLOT_TRANSFORMS) |     \
                           BIT(SLOT_VALUES) | BIT(SLOT_MORPHS) | (more_buffers),                 \
        .textures = BIT(SLOT_SPECULAR_LIGHT) | BIT(SLOT_DIFFUSE_LIGHT) | BIT(SLOT_REFLECTANCE) | \
                    (BIT(SN_MAP_COUNT) - 1) << SLOT_FIRST_MAP                                    \
    }

#define RASTER_BUFFERS (BIT(SLOT_CLUSTERS) | BIT(SLOT_GROUPS) | BIT(SLOT_QUEUE) | BIT(SLOT_VISIBILITY))
#define SAMPLE_BUFFERS (BIT(SLOT_VISIBILITY) | BIT(SLOT_SAMPLE_LIGHT))
#define BIN_BUFFERS (SAMPLE_BUFFERS | BIT(SLOT_CLUSTERS) | BIT(SLOT_BINS) | BIT(SLOT_PIXELS))

#define BUFFER_PROGRAM(words, buffers)         \
    {                                          \
        .compute = SHADER(words), .slots = {   \
            .uniform_buffers = BIT(SLOT_VIEW), \
            .storage_buffers = (buffers)       \
        }                                      \
    }

#define OUTPUT_PROGRAM(words, buffers, texture_slots) \
    {                                                 \
        .compute = SHADER(words), .slots = {          \
            BIT(SLOT_VIEW),                           \
            buffers,                                  \
            BIT(SLOT_PANORAMA) | (texture_slots),     \
            BIT(SLOT_RESULT)                          \
        }                                             \
    }

// A compute program that writes SLOT_RESULT from these textures.
#define IMAGE_PROGRAM(words, texture_slots)                                                           \
    {                                                                                                 \
        .compute = SHADER(words), .slots = {.textures = (texture_slots), .images = BIT(SLOT_RESULT) } \
    }

#define CROWD_LIST_SLOTS (BIT(SLOT_VISIBLE_MEMBERS) | BIT(SLOT_POSE_SCRATCH))
#define CROWD_CULL_SLOTS (CROWD_LIST_SLOTS | BIT(SLOT_MEMBERS))
#define CROWD_POSE_SLOTS (CROWD_CULL_SLOTS | BIT(SLOT_RIG) | BIT(SLOT_TRANSFORMS) | BIT(SLOT_MORPHS))

static const sn_gpu_pipeline_desc programs[] = {
    [SN_PROGRAM_FORWARD] = {.vertex = SHADER(forward_vert),
                            .fragment = SHADER(forward_frag),
                            .slots = SURFACE_SLOTS(0)},
    [SN_PROGRAM_MERGE] = {.vertex = SHADER(merge_vert),
                          .fragment = SHADER(merge_frag),
                          .slots = {.uniform_buffers = BIT(SLOT_VIEW), .storage_buffers = SAMPLE_BUFFERS}},
    [SN_PROGRAM_OUTPUT] = OUTPUT_PROGRAM(output_comp, 0, BIT(SLOT_SOURCE)),
    [SN_PROGRAM_OUTPUT_SAMPLES] = OUTPUT_PROGRAM(output_samples_comp, 0, BIT(SLOT_SOURCE)),
    [SN_PROGRAM_OUTPUT_BUFFER] = OUTPUT_PROGRAM(output_buffer_comp, SAMPLE_BUFFERS, 0),
    [SN_PROGRAM_RASTER_CLUSTERS] = {.compute = SHADER(raster_clusters_comp),
                                    .slots = SURFACE_SLOTS(RASTER_BUFFERS)},
    [SN_PROGRAM_RASTER_QUEUE] = {.compute = SHADER(raster_queue_comp),
                                 .slots = SURFACE_SLOTS(RASTER_BUFFERS)},
    [SN_PROGRAM_SHADE] = {.compute = SHADER(shade_comp), .slots = SURFACE_SLOTS(BIN_BUFFERS)},
    [SN_PROGRAM_CHOOSE_LEVELS] = BUFFER_PROGRAM(
        choose_levels_comp, BIT(SLOT_VISIBLE_MEMBERS) | BIT(SLOT_TRANSFORMS) | BIT(SLOT_PARTS) |
                                BIT(SLOT_DRAWS) | BIT(SLOT_INSTANCES) | BIT(SLOT_TOTALS)),
    [SN_PROGRAM_CLUSTER_PLAN] = BUFFER_PROGRAM(cluster_plan_comp, BIT(SLOT_DRAWS) | BIT(SLOT_GROUPS)),
    [SN_PROGRAM_CLUSTER_LIST] = BUFFER_PROGRAM(
        cluster_list_comp, BIT(SLOT_DRAWS) | BIT(SLOT_GROUPS) | BIT(SLOT_INSTANCES) | BIT(SLOT_CLUSTERS)),
    [SN_PROGRAM_BIN_PIXELS] = BUFFER_PROGRAM(bin_pixels_comp, BIN_BUFFERS),
    [SN_PROGRAM_BIN_PLAN] = BUFFER_PROGRAM(bin_plan_comp, BIT(SLOT_BINS)),
    [SN_PROGRAM_STUDIO] = IMAGE_PROGRAM(studio_comp, 0),
    [SN_PROGRAM_ENVIRONMENT_CUBE] = IMAGE_PROGRAM(environment_cube_comp, BIT(SLOT_SOURCE)),
    [SN_PROGRAM_ENVIRONMENT_FILTER] = IMAGE_PROGRAM(environment_filter_comp, BIT(SLOT_SOURCE)),
    [SN_PROGRAM_REFLECTANCE] = IMAGE_PROGRAM(reflectance_comp, 0),
    [SN_PROGRAM_CROWD_BEGIN] = {.compute = SHADER(crowd_begin_comp),
                                .slots.storage_buffers = CROWD_LIST_SLOTS},
    [SN_PROGRAM_CROWD_CULL] = {.compute = SHADER(crowd_cull_comp), .slots.storage_buffers = CROWD_CULL_SLOTS},
    [SN_PROGRAM_CROWD_POSE] = {.compute = SHADER(crowd_pose_comp), .slots.storage_buffers = CROWD_POSE_SLOTS},
    [SN_PROGRAM_CROWD_POSE_LARGE] = {.compute = SHADER(crowd_pose_large_comp),
                                     .slots.storage_buffers = CROWD_POSE_SLOTS},
};

sn_status sn_renderer_get_pipeline(sn_renderer* renderer, const sn_pipeline_key* key,
                                   sn_gpu_pipeline** pipeline, sn_diagnostic* error) {
    uint32_t index = sn_table_find(&renderer->pipeline_table, key);
    if (index != SN_NONE) {
        *pipeline = renderer->pipelines.items[index];
        return SN_OK;
    }

    sn_gpu_pipeline_desc desc = programs[key->program];
    desc.constants[0] = key->variant;
    desc.constants[1] = renderer->options.sample_count;
    desc.constants[2] = key->second_variant;
    if (!desc.compute.words) {
        desc.topology = key->topology;
        desc.color_format = SN_GPU_RGBA16F;
        desc.sample_count = renderer->options.sample_count;
        desc.blend = key->variant & FEATURE_ALPHA_BLEND;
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
