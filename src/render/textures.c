// Images and samplers on the GPU.
#include "render/renderer.h"

#include "image/levels.h"

#include <string.h>

// Which of the layers' stored levels go to the GPU.
typedef struct level_choice {
    uint32_t first, count;
    uint32_t step; // above 1, the one level is shrunk by this
} level_choice;

// Those that all layers have, from the first that fits within `limit`; the largest if none does.
static level_choice choose_levels(const sn_image* layers, uint32_t layer_count, uint32_t limit) {
    uint32_t level_count = layers[0].level_count;
    for (uint32_t i = 1; i < layer_count; i++) {
        level_count = SN_MIN(level_count, layers[i].level_count);
    }
    for (uint32_t i = 0; i < level_count; i++) {
        sn_image level = sn_image_get_level(&layers[0], i);
        if (SN_MAX(level.width, level.height) <= limit) {
            return (level_choice){i, level_count - i, 1};
        }
    }
    return (level_choice){0, 1, (SN_MAX(layers[0].width, layers[0].height) - 1) / limit + 1};
}

// Without staging memory, the submission reports the failure.
static void write_levels(sn_gpu* gpu, const sn_image* layers, level_choice levels,
                         const sn_gpu_texture_desc* desc, sn_gpu_texture* texture) {
    for (uint32_t i = 0; i < levels.count; i++) {
        uint8_t* staged = sn_gpu_write_texture(gpu, texture, i);
        size_t layer_bytes = sn_gpu_get_level_bytes(desc, i) / SN_MAX(desc->layer_count, 1);
        for (uint32_t layer = 0; staged && layer < desc->layer_count; layer++, staged += layer_bytes) {
            sn_image level = sn_image_get_level(&layers[layer], levels.first + i);
            if (levels.step == 1) {
                memcpy(staged, level.pixels, layer_bytes);
            } else {
                sn_image_shrink(&level, levels.step, desc->format == SN_GPU_RGBA8_SRGB, staged);
            }
        }
    }
    if (levels.count < desc->level_count) {
        sn_gpu_generate_mips(gpu, texture);
    }
}

static sn_gpu_format get_format(sn_pixel_format format, bool srgb) {
    switch (format) {
    case SN_PIXEL_BC5:
        return SN_GPU_BC5;
    case SN_PIXEL_BC7:
        return srgb ? SN_GPU_BC7_SRGB : SN_GPU_BC7;
    default:
        return srgb ? SN_GPU_RGBA8_SRGB : SN_GPU_RGBA8;
    }
}

static sn_status upload(sn_renderer* renderer, const sn_image* layers, uint32_t layer_count, bool srgb,
                        sn_gpu_texture** texture, sn_diagnostic* error) {
    const sn_image* image = &layers[0];
    uint32_t limit = sn_gpu_get_info(renderer->gpu)->max_texture_size;
    level_choice levels = choose_levels(layers, layer_count, limit);
    sn_image source = sn_image_get_level(image, levels.first);
    sn_image staged = {image->format, (source.width - 1) / levels.step + 1,
                       (source.height - 1) / levels.step + 1, NULL, levels.count};
    sn_gpu_texture_desc desc = {
        .format = get_format(image->format, srgb),
        .width = staged.width,
        .height = staged.height,
        .level_count = levels.count > 1 ? levels.count : sn_count_full_levels(staged.width, staged.height),
        .layer_count = layer_count,
    };
    sn_status status = sn_gpu_create_texture(renderer->gpu, &desc, texture, error);
    if (status == SN_OK) {
        status = sn_renderer_stage(renderer, (uint64_t)layer_count * sn_image_get_byte_count(&staged), error);
    }
    if (status != SN_OK) {
        return status;
    }
    write_levels(renderer->gpu, layers, levels, &desc, *texture);
    if (SN_MAX(image->width, image->height) > limit) {
        sn_log_message(renderer->context, SN_WARNING_IMAGE_SCALED,
                       "an image of %ux%u exceeds the device's limit of %u a side; it is drawn at %ux%u",
                       image->width, image->height, limit, desc.width, desc.height);
    }
    renderer->stats.compiled_count++;
    return SN_OK;
}

// Blocks cannot be shrunk or have their mips made, and BC5 has no sRGB form. A software device decodes a
// block for every texel that it samples, which costs far more than decoding each once.
static bool takes_blocks(const sn_gpu_info* info, const sn_image* layers, uint32_t layer_count, bool srgb) {
    level_choice levels = choose_levels(layers, layer_count, info->max_texture_size);
    bool has_mips = levels.count > 1 || SN_MAX(layers->width, layers->height) == 1;
    return info->has_block_compression && !info->is_software && has_mips &&
           !(srgb && layers->format == SN_PIXEL_BC5);
}

sn_status sn_image_compile(sn_renderer* renderer, const sn_image* layers, uint32_t layer_count, bool srgb,
                           sn_gpu_texture** texture, sn_diagnostic* error) {
    if (!sn_pixel_format_has_blocks(layers->format) ||
        takes_blocks(sn_gpu_get_info(renderer->gpu), layers, layer_count, srgb)) {
        return upload(renderer, layers, layer_count, srgb, texture, error);
    }
    sn_image plain[SN_MAX_TEXTURE_LAYERS] = {0};
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && i < layer_count; i++) {
        status = sn_image_decompress(renderer->context, &layers[i], &plain[i], error);
    }
    status = status == SN_OK ? upload(renderer, plain, layer_count, srgb, texture, error) : status;
    for (uint32_t i = 0; i < layer_count; i++) {
        sn_image_free(renderer->context, &plain[i]);
    }
    return status;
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
