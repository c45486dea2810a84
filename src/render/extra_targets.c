// The targets that are made when a frame first needs them.
#include "render/renderer.h"

#include "image/levels.h"

static sn_gpu_texture_desc describe(const sn_renderer* renderer, sn_extra_target target) {
    static const sn_gpu_texture_desc kinds[SN_EXTRA_TARGET_COUNT] = {
        [SN_TARGET_FIRST_COLORS] = {.format = SN_GPU_RGBA16F, .usage = SN_GPU_STORAGE},
        [SN_TARGET_SECOND_COLORS] = {.format = SN_GPU_RGBA16F, .usage = SN_GPU_STORAGE},
        [SN_TARGET_SCRATCH] = {.format = SN_GPU_RGBA16F, .usage = SN_GPU_STORAGE},
        [SN_TARGET_DISTANCES] = {.format = SN_GPU_R32F, .usage = SN_GPU_STORAGE},
        [SN_TARGET_OVERLAY] = {.format = SN_GPU_RGBA8, .usage = SN_GPU_TARGET},
        [SN_TARGET_OIT_LIGHT] = {.format = SN_GPU_RGBA16F, .usage = SN_GPU_TARGET},
        [SN_TARGET_OIT_COVERAGE] = {.format = SN_GPU_R16F, .usage = SN_GPU_TARGET},
    };
    sn_gpu_texture_desc desc = kinds[target];
    desc.width = renderer->targets.width;
    desc.height = renderer->targets.height;
    if (target == SN_TARGET_SCRATCH) {
        desc.width = SN_MAX(desc.width, 2); // bloom needs a second level
        desc.level_count = sn_count_full_levels(desc.width, desc.height);
    }
    if (target == SN_TARGET_OIT_LIGHT || target == SN_TARGET_OIT_COVERAGE) {
        desc.sample_count = renderer->options.sample_count;
    }
    return desc;
}

sn_status sn_renderer_fit_extra_targets(sn_renderer* renderer, sn_diagnostic* error) {
    sn_status status = SN_OK;
    for (sn_extra_target i = 0; status == SN_OK && i < SN_EXTRA_TARGET_COUNT; i++) {
        if ((renderer->plan.post.extra_targets >> i & 1) && !renderer->targets.extras[i]) {
            sn_gpu_texture_desc desc = describe(renderer, i);
            status = sn_gpu_create_texture(renderer->gpu, &desc, &renderer->targets.extras[i], error);
        }
    }
    return status;
}
