// Images and samplers on the GPU.
#include "render/renderer.h"

#include "image/levels.h"

#include <string.h>

// The image from its first level that fits within `limit`; all of it if none does.
static sn_image drop_large_levels(const sn_image* image, uint32_t limit) {
    for (uint32_t i = 0; i < image->level_count; i++) {
        sn_image rest = sn_image_get_level(image, i);
        if (SN_MAX(rest.width, rest.height) <= limit) {
            rest.level_count = image->level_count - i;
            return rest;
        }
    }
    return sn_image_get_level(image, 0);
}

// Without staging memory, the submission reports the failure.
static void write_levels(sn_gpu* gpu, const sn_image* image, uint32_t step, bool srgb,
                         sn_gpu_texture* texture) {
    for (uint32_t i = 0; i < image->level_count; i++) {
        sn_image level = sn_image_get_level(image, i);
        uint8_t* staged = sn_gpu_write_texture(gpu, texture, i);
        if (staged && step == 1) {
            memcpy(staged, level.pixels, sn_image_get_byte_count(&level));
        } else if (staged) {
            sn_image_shrink(&level, step, srgb, staged);
        }
    }
    if (image->level_count == 1) {
        sn_gpu_generate_mips(gpu, texture);
    }
}

sn_status sn_image_compile(sn_renderer* renderer, const sn_image* image, bool srgb, sn_gpu_texture** texture,
                           sn_diagnostic* error) {
    uint32_t limit = sn_gpu_get_info(renderer->gpu)->max_texture_size;
    sn_image source = drop_large_levels(image, limit);
    uint32_t step = (SN_MAX(source.width, source.height) - 1) / limit + 1;
    sn_image staged = {SN_PIXEL_RGBA8, (source.width - 1) / step + 1, (source.height - 1) / step + 1, NULL,
                       source.level_count};
    sn_gpu_texture_desc desc = {
        .format = srgb ? SN_GPU_RGBA8_SRGB : SN_GPU_RGBA8,
        .width = staged.width,
        .height = staged.height,
        .level_count =
            staged.level_count > 1 ? staged.level_count : sn_count_full_levels(staged.width, staged.height),
    };
    sn_status status = sn_gpu_create_texture(renderer->gpu, &desc, texture, error);
    if (status == SN_OK) {
        status = sn_renderer_stage(renderer, sn_image_get_byte_count(&staged), error);
    }
    if (status != SN_OK) {
        return status;
    }
    write_levels(renderer->gpu, &source, step, srgb, *texture);
    if (SN_MAX(image->width, image->height) > limit) {
        sn_log_message(renderer->context, SN_WARNING_IMAGE_SCALED,
                       "an image of %ux%u exceeds the device's limit of %u a side; it is drawn at %ux%u",
                       image->width, image->height, limit, desc.width, desc.height);
    }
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
