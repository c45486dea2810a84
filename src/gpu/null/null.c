// A device that draws nothing. It has the baseline's limits, and keeps destroyed resources to catch their
// use.
#include "gpu/backend.h"

#include <stdio.h>
#include <string.h>

typedef struct null_device {
    sn_gpu gpu;
    uint32_t shown_width, shown_height;
} null_device;

static sn_status create(sn_gpu* gpu, const sn_gpu_options* options, sn_diagnostic* error) {
    (void)options;
    (void)error;
    snprintf(gpu->info.device_name, sizeof gpu->info.device_name, "no device");
    gpu->info.max_texture_size = 16384;
    gpu->info.max_layer_count = 256;
    gpu->info.sample_counts = 1 | 4;
    gpu->info.max_buffer_bytes = 1u << 30;
    gpu->info.max_storage_bytes = 128u << 20;
    gpu->info.binding_alignment = 256;
    gpu->info.memory_bytes = 4ull << 30;
    gpu->info.has_atomics64 = true;
    gpu->info.has_block_compression = true;
    return SN_OK;
}

static sn_status create_resource(sn_gpu* gpu, sn_gpu_resource* resource, sn_diagnostic* error) {
    sn_gpu_count_allocation(gpu, resource, true);
    if (resource->kind != SN_GPU_BUFFER) {
        return SN_OK;
    }
    sn_gpu_buffer* buffer = (sn_gpu_buffer*)resource;
    if (buffer->heap == SN_GPU_HEAP_DEVICE) {
        return SN_OK;
    }
    buffer->mapped = sn_alloc(gpu->context, buffer->size, 1);
    return buffer->mapped ? SN_OK : sn_fail_memory(error);
}

static void release(sn_gpu* gpu, sn_gpu_resource* resource) {
    sn_gpu_count_allocation(gpu, resource, false);
    if (resource->kind == SN_GPU_BUFFER) {
        sn_free(gpu->context, ((sn_gpu_buffer*)resource)->mapped);
    }
}

static void submit(sn_gpu* gpu, sn_gpu_texture* present) {
    null_device* device = (null_device*)gpu;
    uint32_t width = 0;
    uint32_t height = 0;
    if (present) {
        gpu->surface.get_size(gpu->surface.user, &width, &height);
    }
    if (width > 0 && height > 0) {
        gpu->stats.swapchain_count += width != device->shown_width || height != device->shown_height;
        gpu->stats.presented_count++;
        device->shown_width = width;
        device->shown_height = height;
    }
}

// The rest has little or no use for its parameters.
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

static void copy_from_texture(sn_gpu* gpu, sn_gpu_texture* from, uint32_t level, sn_gpu_span to) {
    memset(to.buffer->mapped + to.offset, 0, to.size);
}

static void copy_from_buffer(sn_gpu* gpu, sn_gpu_span from, sn_gpu_span to) {
    memset(to.buffer->mapped + to.offset, 0, to.size);
}

static sn_status begin(sn_gpu* gpu, bool timed, sn_diagnostic* error) {
    return SN_OK;
}

static sn_status wait(sn_gpu* gpu, uint64_t serial, sn_diagnostic* error) {
    return SN_OK;
}

// clang-format off
static void destroy(sn_gpu* gpu) {}
static void copy_to_buffer(sn_gpu* gpu, sn_gpu_span from, sn_gpu_buffer* to, uint64_t offset) {}
static void copy_to_texture(sn_gpu* gpu, sn_gpu_span from, sn_gpu_texture* to, uint32_t level) {}
static void generate_mips(sn_gpu* gpu, sn_gpu_texture* texture) {}
static void dispatch(sn_gpu* gpu, uint32_t groups_x, uint32_t groups_y, uint32_t groups_z) {}
static void dispatch_indirect(sn_gpu* gpu, sn_gpu_span counts) {}
static void mark(sn_gpu* gpu, uint32_t timer) {}
static void begin_pass(sn_gpu* gpu, const sn_gpu_pass_desc* desc) {}
static void set_area(sn_gpu* gpu, sn_gpu_rect area) {}
static void end_pass(sn_gpu* gpu) {}
static void draw(sn_gpu* gpu, const sn_gpu_draw_desc* desc) {}
// clang-format on

// NOLINTEND(misc-unused-parameters)

const sn_gpu_functions* sn_null_get_functions(void) {
    static const sn_gpu_functions functions = {
        .name = "null",
        .device_size = sizeof(null_device),
        .resource_sizes = {sizeof(sn_gpu_buffer), sizeof(sn_gpu_texture), sizeof(sn_gpu_sampler),
                           sizeof(sn_gpu_pipeline)},
        .keeps_destroyed = true,
        .create = create,
        .destroy = destroy,
        .create_resource = create_resource,
        .release = release,
        .begin = begin,
        .submit = submit,
        .wait = wait,
        .copy_to_buffer = copy_to_buffer,
        .copy_to_texture = copy_to_texture,
        .copy_from_texture = copy_from_texture,
        .generate_mips = generate_mips,
        .dispatch = dispatch,
        .dispatch_indirect = dispatch_indirect,
        .copy_from_buffer = copy_from_buffer,
        .mark = mark,
        .begin_pass = begin_pass,
        .set_viewport = set_area,
        .set_scissor = set_area,
        .end_pass = end_pass,
        .draw = draw,
    };
    return &functions;
}
