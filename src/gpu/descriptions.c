// What follows from a description alone: sizes, and what no device can make.
#include "gpu/backend.h"

uint64_t sn_gpu_get_level_bytes(const sn_gpu_texture_desc* desc, uint32_t level) {
    static const uint8_t unit_bytes[SN_GPU_FORMAT_COUNT] = {
        [SN_GPU_RGBA8] = 4, [SN_GPU_RGBA8_SRGB] = 4, [SN_GPU_RGBA16F] = 8,   [SN_GPU_RGBA32F] = 16,
        [SN_GPU_R16F] = 2,  [SN_GPU_R32F] = 4,       [SN_GPU_R32UI] = 4,     [SN_GPU_DEPTH32F] = 4,
        [SN_GPU_BC5] = 16,  [SN_GPU_BC7] = 16,       [SN_GPU_BC7_SRGB] = 16,
    };
    uint64_t side = sn_gpu_format_has_blocks(desc->format) ? 4 : 1;
    sn_gpu_rect area = sn_gpu_get_level_area(desc, level);
    uint64_t unit_count = ((area.width + side - 1) / side) * ((area.height + side - 1) / side);
    return unit_count * sn_gpu_get_layer_count(desc) * SN_MAX(desc->sample_count, 1u) *
           unit_bytes[desc->format];
}

bool sn_gpu_can_copy_level(const sn_gpu_texture_desc* desc, uint32_t level) {
    return level < desc->level_count && desc->sample_count == 1;
}

const char* sn_gpu_find_texture_fault(const sn_gpu_texture_desc* desc) {
    if (desc->width == 0 || desc->height == 0) {
        return "has no area";
    }
    if ((uint32_t)desc->format >= SN_GPU_FORMAT_COUNT) {
        return "has an unknown format";
    }
    if (desc->level_count > SN_GPU_MAX_LEVELS ||
        SN_MAX(desc->width, desc->height) >> (desc->level_count - 1) == 0) {
        return "has more levels than its size allows";
    }
    if (desc->cube && (desc->width != desc->height || desc->layer_count > 0)) {
        return "is a cube, so it must be square and cannot be an array";
    }
    if (desc->usage == SN_GPU_TARGET && sn_gpu_get_layer_count(desc) > 1) {
        return "has several layers, so it cannot be a target";
    }
    if (desc->sample_count > 1 && (desc->level_count > 1 || desc->usage != SN_GPU_TARGET)) {
        return "has several samples, so it must be a target with one level";
    }
    if (desc->format == SN_GPU_DEPTH32F && (desc->level_count > 1 || desc->usage == SN_GPU_STORAGE)) {
        return "has depth, so it has one level and shaders cannot write it";
    }
    if (desc->usage == SN_GPU_STORAGE && desc->format == SN_GPU_RGBA8_SRGB) {
        return "is sRGB, which shaders cannot write";
    }
    if (desc->usage != SN_GPU_SAMPLED && sn_gpu_format_has_blocks(desc->format)) {
        return "is block-compressed, so it can only be sampled";
    }
    return NULL;
}

static bool has_shared_slot(const sn_gpu_slots* slots) {
    uint64_t buffers = slots->uniform_buffers | slots->storage_buffers;
    return (slots->uniform_buffers & slots->storage_buffers) || (slots->textures & slots->images) ||
           (buffers & (slots->textures | slots->images));
}

const char* sn_gpu_find_pipeline_fault(const sn_gpu_pipeline_desc* desc, const sn_gpu_slots* slots) {
    if (has_shared_slot(slots)) {
        return "uses one slot in two ways";
    }
    if (desc->compute.words) {
        return desc->vertex.words || desc->fragment.words ? "cannot both compute and draw" : NULL;
    }
    if (!desc->vertex.words || (desc->color_count > 0 && !desc->fragment.words)) {
        return "needs a compute shader, or else a vertex shader and, for colour, a fragment shader";
    }
    if (desc->color_count > SN_GPU_MAX_COLORS ||
        (desc->color_count == 0 && desc->depth == SN_GPU_DEPTH_NONE)) {
        return "has too many targets, or none";
    }
    for (uint32_t i = 0; i < desc->color_count; i++) {
        sn_gpu_color_state color = desc->colors[i];
        if (color.format >= SN_GPU_DEPTH32F ||
            (color.format == SN_GPU_R32UI && color.blend != SN_GPU_REPLACE)) {
            return "has a colour format that cannot be drawn into, or not be blended";
        }
    }
    return NULL;
}
