// Images and samplers on the GPU.
#include "render/renderer.h"

#include <string.h>

// Averages squares of `step` pixels a side. The image's last row and column make up any shortfall.
static void shrink(const sn_image* image, uint32_t step, uint32_t width, uint32_t height, uint8_t* shrunk) {
    const uint8_t* pixels = image->pixels;
    for (size_t y = 0; y < height; y++) {
        for (size_t i = 0; i < 4 * (size_t)width; i++) {
            uint64_t sum = 0;
            for (size_t row = y * step; row < (y + 1) * step; row++) {
                for (size_t column = i / 4 * step; column < (i / 4 + 1) * step; column++) {
                    sum += pixels[4 * (SN_MIN(row, image->height - 1) * image->width +
                                       SN_MIN(column, image->width - 1)) +
                                  i % 4];
                }
            }
            *shrunk++ = (uint8_t)(sum / step / step);
        }
    }
}

sn_status sn_image_compile(sn_renderer* renderer, const sn_image* image, bool srgb, sn_gpu_texture** texture,
                           sn_diagnostic* error) {
    uint32_t limit = sn_gpu_get_info(renderer->gpu)->max_texture_size;
    uint32_t step = (SN_MAX(image->width, image->height) - 1) / limit + 1;
    sn_gpu_texture_desc desc = {
        .format = srgb ? SN_GPU_RGBA8_SRGB : SN_GPU_RGBA8,
        .width = (image->width - 1) / step + 1,
        .height = (image->height - 1) / step + 1,
    };
    desc.level_count = 32 - (uint32_t)__builtin_clz(desc.width | desc.height);
    size_t bytes = (size_t)desc.width * desc.height * 4;
    sn_status status = sn_gpu_create_texture(renderer->gpu, &desc, texture, error);
    if (status == SN_OK) {
        status = sn_renderer_stage(renderer, bytes, error);
    }
    if (status != SN_OK) {
        return status;
    }

    // Without staging memory, the submission reports the failure.
    uint8_t* staged = sn_gpu_write_texture(renderer->gpu, *texture, 0);
    if (staged && step == 1) {
        memcpy(staged, image->pixels, bytes);
    } else if (staged) {
        shrink(image, step, desc.width, desc.height, staged);
        sn_log_message(renderer->context, SN_WARNING_IMAGE_SCALED,
                       "an image of %ux%u exceeds the device's limit of %u a side; it is drawn at %ux%u",
                       image->width, image->height, limit, desc.width, desc.height);
    }
    sn_gpu_generate_mips(renderer->gpu, *texture);
    renderer->stats.compiled_count++;
    return SN_OK;
}

// Anisotropy would blur what was asked to stay sharp. Where it is used, its reads are linear, as on most
// GPUs.
bool sn_sampler_is_anisotropic(const sn_sampler* sampler) {
    return sampler->mag_filter == SN_FILTER_LINEAR && sampler->mip_filter == SN_FILTER_LINEAR;
}

sn_status sn_sampler_compile(sn_renderer* renderer, const sn_sampler* sampler, sn_gpu_sampler** compiled,
                             sn_diagnostic* error) {
    static const sn_gpu_wrap wraps[] = {
        [SN_WRAP_REPEAT] = SN_GPU_REPEAT, [SN_WRAP_MIRROR] = SN_GPU_MIRROR, [SN_WRAP_CLAMP] = SN_GPU_CLAMP};
    sn_gpu_sampler_desc desc = {
        .nearest_mag = sampler->mag_filter == SN_FILTER_NEAREST,
        .nearest_min = sampler->min_filter == SN_FILTER_NEAREST && !sn_sampler_is_anisotropic(sampler),
        .nearest_mip = sampler->mip_filter == SN_FILTER_NEAREST,
        .no_mips = sampler->mip_filter == SN_FILTER_NONE,
        .anisotropic = sn_sampler_is_anisotropic(sampler),
        .wrap_u = wraps[sampler->wrap_u],
        .wrap_v = wraps[sampler->wrap_v],
    };
    return sn_gpu_get_sampler(renderer->gpu, &desc, compiled, error);
}
