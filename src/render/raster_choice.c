// Which rasteriser draws a frame. The choice follows what the scene holds and not what is in view, so that
// movement never changes it and never compiles anything.
#include "render/renderer.h"

#include <string.h>

// Elsewhere, hardware is taken until triangles are so small that it wastes most of its work on them.
enum {
    TRIANGLES_PER_PIXEL_FOR_COMPUTE = 4
};

// Data-centre chips on which only a sliver can run graphics stages.
static bool has_weak_graphics(const sn_gpu_info* info) {
    static const char* const names[] = {"H100", "H200", "H800"};
    for (size_t i = 0; i < SN_COUNT_OF(names); i++) {
        if (strstr(info->device_name, names[i])) {
            return true;
        }
    }
    return false;
}

static const char* find_obstacle(const sn_renderer* renderer) {
    if (!sn_gpu_get_info(renderer->gpu)->has_atomics64) {
        return "the compute rasteriser needs 64-bit atomics, which this device lacks; use the hardware "
               "rasteriser";
    }
    if (renderer->options.unbatched) {
        return "the unbatched baseline is drawn by the hardware rasteriser";
    }
    uint32_t sample_count = renderer->options.sample_count;
    return sample_count == 1 || sample_count == 4
               ? NULL
               : "the compute rasteriser draws with 1 or 4 samples a pixel";
}

sn_status sn_renderer_check_raster(const sn_renderer* renderer, sn_diagnostic* error) {
    const char* obstacle = renderer->options.raster == SN_RASTER_COMPUTE ? find_obstacle(renderer) : NULL;
    return obstacle ? SN_FAIL(error, SN_ERROR_NO_DEVICE, "%s", obstacle) : SN_OK;
}

bool sn_renderer_may_compute(const sn_renderer* renderer) {
    if (renderer->options.raster != SN_RASTER_AUTO) {
        return renderer->options.raster == SN_RASTER_COMPUTE;
    }
    return !find_obstacle(renderer) && !sn_gpu_get_info(renderer->gpu)->is_software;
}

static uint64_t count_crowd_triangles(const sn_frame* frame) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < frame->crowds.count; i++) {
        const sn_frame_crowd* crowd = &frame->crowds.items[i];
        for (uint32_t p = 0; p < crowd->part_count; p++) {
            const sn_frame_shape* shape = &frame->shapes.items[crowd->parts[p].shape];
            total += (uint64_t)crowd->member_count *
                     (shape->model->primitives.items[shape->primitive.index].index_count / 3);
        }
    }
    return total;
}

bool sn_renderer_chooses_compute(const sn_renderer* renderer, const sn_frame* frame) {
    if (renderer->options.raster != SN_RASTER_AUTO || !sn_renderer_may_compute(renderer)) {
        return sn_renderer_may_compute(renderer);
    }
    const sn_gpu_info* info = sn_gpu_get_info(renderer->gpu);
    uint64_t pixel_count = (uint64_t)frame->view.width * frame->view.height;
    bool samples_fit = pixel_count <= 1u << SAMPLE_MASK_SHIFT &&
                       pixel_count * renderer->options.sample_count * sizeof(uint64_t) <=
                           SN_MIN(info->max_storage_bytes, info->max_buffer_bytes);
    return samples_fit && (has_weak_graphics(info) ||
                           count_crowd_triangles(frame) >= TRIANGLES_PER_PIXEL_FOR_COMPUTE * pixel_count);
}
