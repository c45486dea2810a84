// Shading what a batch left in the visibility buffer. Pixels are sorted into bins, and each bin is one
// dispatch with its own pipeline and textures, so the cost follows the pixels and no descriptor indexing is
// needed.
#include "render/renderer.h"

#include "bin_pixels.comp.h"
#include "bin_plan.comp.h"
#include "plain_shade.comp.h"
#include "shade.comp.h"

const sn_program sn_shade_program = {.compute = SN_GPU_SHADER(shade_comp)};
const sn_program sn_plain_shade_program = {.compute = SN_GPU_SHADER(plain_shade_comp)};
static const sn_program bin_pixels_program = {.compute = SN_GPU_SHADER(bin_pixels_comp)};
static const sn_program bin_plan_program = {.compute = SN_GPU_SHADER(bin_plan_comp)};

// The buffer at SLOT_BINS is one word, then a Bin of lists.glsl for each, which starts with its dispatch.
enum {
    BINS_OFFSET = 4,
    BIN_BYTES = 24
};

sn_status sn_renderer_prepare_shade_pass(sn_renderer* renderer, sn_diagnostic* error) {
    sn_plan* plan = &renderer->plan;
    sn_status status =
        sn_renderer_get_variant(renderer, SN_OK, &bin_pixels_program, false, &plan->count_pixels, error);
    status = sn_renderer_get_variant(renderer, status, &bin_plan_program, 0, &plan->bin_plan, error);
    return sn_renderer_get_variant(renderer, status, &bin_pixels_program, true, &plan->fill_bins, error);
}

static void sort_pixels(sn_renderer* renderer) {
    sn_gpu* gpu = renderer->gpu;
    uint32_t columns = (renderer->targets.width + BIN_GROUP_SIDE - 1) / BIN_GROUP_SIDE;
    uint32_t rows = (renderer->targets.height + BIN_GROUP_SIDE - 1) / BIN_GROUP_SIDE;
    sn_gpu_set_pipeline(gpu, renderer->plan.count_pixels);
    sn_gpu_dispatch(gpu, columns, rows, 1);
    sn_gpu_set_pipeline(gpu, renderer->plan.bin_plan);
    sn_gpu_push(gpu, &renderer->bins.count, sizeof renderer->bins.count);
    sn_gpu_dispatch(gpu, (renderer->bins.count + LIST_GROUP_SIZE - 1) / LIST_GROUP_SIZE, 1, 1);
    sn_gpu_set_pipeline(gpu, renderer->plan.fill_bins);
    sn_gpu_dispatch(gpu, columns, rows, 1);
}

void sn_renderer_shade_batch(sn_renderer* renderer) {
    uint64_t sample_total =
        (uint64_t)renderer->targets.width * renderer->targets.height * renderer->options.sample_count;
    uint64_t bin_bytes = BINS_OFFSET + (uint64_t)renderer->bins.count * BIN_BYTES;
    sn_renderer_bind_buffer(renderer, SN_BUFFER_PIXELS, sample_total * sizeof(uint32_t));
    sn_gpu_buffer* bins = sn_renderer_bind_cleared_buffer(renderer, SN_BUFFER_BINS, bin_bytes);
    if (!bins) {
        return;
    }
    sort_pixels(renderer);

    // No two bins share a sample, so they need no order among themselves.
    uint64_t batch_number = ++renderer->shaded_batch_count;
    for (uint32_t i = 0; i < renderer->batch.sources.count; i++) {
        uint32_t index = renderer->shapes.items[renderer->batch.sources.items[i].shape].bin;
        sn_bin* bin = &renderer->bins.items[index];
        if (bin->last_batch == batch_number) {
            continue;
        }
        bin->last_batch = batch_number;
        sn_renderer_bind_shading(renderer, bin->shading->pipeline, bin->shading, index, NULL);
        if (i > 0) {
            sn_gpu_overlap_next(renderer->gpu);
        }
        sn_gpu_dispatch_indirect(renderer->gpu, bins, BINS_OFFSET + (uint64_t)index * BIN_BYTES);
    }
    sn_gpu_mark(renderer->gpu, SN_PASS_SHADE);
}
