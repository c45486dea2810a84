// Programs, and the pipelines that are built from them on demand.
#pragma once

#include "gpu/gpu.h"

#include <sinew/render.h>

// Shaders and fixed state; a key supplies the constants, the topology and the sample count. Each pass
// declares its own, and a program is known by its address:
//
//     #include "blur.comp.h"
//     static const sn_program blur_program = {.compute = SN_GPU_SHADER(blur_comp)};
typedef sn_gpu_pipeline_desc sn_program;

// It has no padding.
typedef struct sn_pipeline_key {
    const sn_program* program;
    sn_gpu_topology topology;
    uint32_t sample_count;                    // 0 for the renderer's
    uint32_t constants[SN_GPU_MAX_CONSTANTS]; // by constant_id; CONSTANT_SAMPLE_COUNT is filled in
} sn_pipeline_key;

// Builds the pipeline when it is first asked for. It lives as long as the renderer.
sn_status sn_renderer_get_pipeline(sn_renderer* renderer, const sn_pipeline_key* key,
                                   sn_gpu_pipeline** pipeline, sn_diagnostic* error);

// The same where only CONSTANT_VARIANT differs. It does nothing unless `status`, an earlier step's, is SN_OK.
sn_status sn_renderer_get_variant(sn_renderer* renderer, sn_status status, const sn_program* program,
                                  uint32_t variant, sn_gpu_pipeline** pipeline, sn_diagnostic* error);

void sn_renderer_free_pipelines(sn_renderer* renderer);

// One invocation for each texel of `layer_count` images.
void sn_renderer_dispatch_pixels(sn_renderer* renderer, uint32_t width, uint32_t height,
                                 uint32_t layer_count);
