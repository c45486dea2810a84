// Checks descriptions, and keeps each resource until the device is done with it.
#include "gpu/backend.h"

#include <inttypes.h>
#include <string.h>

// `shared` is the start of the new resource, as the struct of its kind. NULL on failure.
static void* create(sn_gpu* gpu, const sn_gpu_resource* shared, size_t shared_size, sn_status* status,
                    sn_diagnostic* error) {
    if (gpu->memory_limit && shared->counted_bytes > gpu->memory_limit - gpu->counted_bytes) {
        *status = SN_FAIL(error, SN_ERROR_DEVICE_MEMORY,
                          "%" PRIu64 " more bytes of GPU memory would pass the limit of %" PRIu64,
                          shared->counted_bytes, gpu->memory_limit);
        return NULL;
    }
    sn_gpu_resource* resource =
        sn_alloc_zeroed(gpu->context, 1, gpu->functions->resource_sizes[shared->kind]);
    if (!resource) {
        *status = sn_fail_memory(error);
        return NULL;
    }
    memcpy(resource, shared, shared_size);
    resource->number = ++gpu->resource_count;
    *status = gpu->functions->create_resource(gpu, resource, error);
    if (*status != SN_OK) {
        gpu->functions->release(gpu, resource);
        sn_free(gpu->context, resource);
        return NULL;
    }
    gpu->counted_bytes += resource->counted_bytes;
    return resource;
}

static void release_or_keep(sn_gpu* gpu, sn_gpu_resource* resource) {
    if (resource->last_use > gpu->finished) {
        resource->next = gpu->retired;
        gpu->retired = resource;
        return;
    }
    gpu->functions->release(gpu, resource);
    if (gpu->functions->keeps_destroyed) {
        resource->next = gpu->tombstones;
        gpu->tombstones = resource;
    } else {
        sn_free(gpu->context, resource);
    }
}

static void destroy(sn_gpu* gpu, void* handle) {
    sn_gpu_resource* resource = handle;
    if (!resource) {
        return;
    }
    if (resource->destroyed) {
        sn_gpu_fail(gpu, SN_ERROR_STALE_HANDLE, "a GPU resource was destroyed twice");
        return;
    }
    resource->destroyed = true;
    gpu->counted_bytes -= resource->counted_bytes;
    release_or_keep(gpu, resource);
}

bool sn_gpu_use(sn_gpu* gpu, void* resource, const char* call) {
    sn_gpu_resource* used = resource;
    if (!used) {
        sn_gpu_fail(gpu, SN_ERROR_INVALID_ARGUMENT, "%s was given NULL", call);
        return false;
    }
    if (used->destroyed) {
        sn_gpu_fail(gpu, SN_ERROR_STALE_HANDLE, "%s was given a destroyed resource", call);
        return false;
    }
    used->last_use = gpu->serial;
    return true;
}

void sn_gpu_count_allocation(sn_gpu* gpu, const sn_gpu_resource* resource, bool is_made) {
    uint64_t bytes =
        resource->kind == SN_GPU_BUFFER ? ((const sn_gpu_buffer*)resource)->size : resource->counted_bytes;
    if (is_made) {
        gpu->stats.memory_bytes += bytes;
        gpu->stats.allocation_count += bytes > 0;
    } else {
        gpu->stats.memory_bytes -= bytes;
        gpu->stats.allocation_count -= bytes > 0;
    }
}

void sn_gpu_release_finished(sn_gpu* gpu) {
    sn_gpu_resource* resource = gpu->retired;
    gpu->retired = NULL;
    while (resource) {
        sn_gpu_resource* next = resource->next;
        release_or_keep(gpu, resource);
        resource = next;
    }
}

void sn_gpu_release_all(sn_gpu* gpu) {
    for (uint32_t i = 0; i < SN_GPU_SAMPLER_COUNT; i++) {
        destroy(gpu, gpu->samplers[i]);
    }
    sn_gpu_release_finished(gpu);
    while (gpu->tombstones) {
        sn_gpu_resource* next = gpu->tombstones->next;
        sn_free(gpu->context, gpu->tombstones);
        gpu->tombstones = next;
    }
}

sn_status sn_gpu_create_heap_buffer(sn_gpu* gpu, sn_gpu_heap heap, uint64_t size, sn_gpu_buffer** buffer,
                                    sn_diagnostic* error) {
    *buffer = NULL;
    if (size == 0) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a buffer cannot be empty");
    }
    if (size > gpu->info.max_buffer_bytes) {
        return SN_FAIL(error, SN_ERROR_LIMIT,
                       "a buffer of %" PRIu64 " bytes is larger than the device's limit of %" PRIu64, size,
                       gpu->info.max_buffer_bytes);
    }
    sn_gpu_buffer shared = {
        .resource = {.kind = SN_GPU_BUFFER, .counted_bytes = heap == SN_GPU_HEAP_DEVICE ? size : 0},
        .heap = heap,
        .size = size,
    };
    sn_status status;
    *buffer = create(gpu, &shared.resource, sizeof shared, &status, error);
    return status;
}

sn_status sn_gpu_create_buffer(sn_gpu* gpu, uint64_t size, sn_gpu_buffer** buffer, sn_diagnostic* error) {
    return sn_gpu_create_heap_buffer(gpu, SN_GPU_HEAP_DEVICE, size, buffer, error);
}

void sn_gpu_destroy_buffer(sn_gpu* gpu, sn_gpu_buffer* buffer) {
    destroy(gpu, buffer);
}

static sn_status check_sample_count(const sn_gpu* gpu, uint32_t count, sn_diagnostic* error) {
    if ((count & (count - 1)) || !(count & gpu->info.sample_counts)) {
        return SN_FAIL(error, SN_ERROR_LIMIT, "the device cannot draw with %u samples a pixel", count);
    }
    return SN_OK;
}

static sn_status check_texture(const sn_gpu* gpu, const sn_gpu_texture_desc* desc, sn_diagnostic* error) {
    if (SN_MAX(desc->width, desc->height) > gpu->info.max_texture_size) {
        return SN_FAIL(error, SN_ERROR_LIMIT,
                       "a texture of %ux%u is larger than the device's limit of %u a side", desc->width,
                       desc->height, gpu->info.max_texture_size);
    }
    if (desc->layer_count > gpu->info.max_layer_count) {
        return SN_FAIL(error, SN_ERROR_LIMIT,
                       "an array of %u textures is longer than the device's limit of %u", desc->layer_count,
                       gpu->info.max_layer_count);
    }
    const char* fault = sn_gpu_find_texture_fault(desc);
    if (fault) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a texture of %ux%u %s", desc->width, desc->height,
                       fault);
    }
    if (sn_gpu_format_has_blocks(desc->format) && !gpu->info.has_block_compression) {
        return SN_FAIL(error, SN_ERROR_LIMIT, "the device has no block-compressed textures");
    }
    return check_sample_count(gpu, desc->sample_count, error);
}

sn_status sn_gpu_create_texture(sn_gpu* gpu, const sn_gpu_texture_desc* desc, sn_gpu_texture** texture,
                                sn_diagnostic* error) {
    *texture = NULL;
    sn_gpu_texture shared = {.resource.kind = SN_GPU_TEXTURE, .desc = *desc};
    shared.desc.level_count = SN_MAX(desc->level_count, 1u);
    shared.desc.sample_count = SN_MAX(desc->sample_count, 1u);
    sn_status status = check_texture(gpu, &shared.desc, error);
    if (status != SN_OK) {
        return status;
    }
    for (uint32_t level = 0; level < shared.desc.level_count; level++) {
        shared.resource.counted_bytes += sn_gpu_get_level_bytes(&shared.desc, level);
    }
    *texture = create(gpu, &shared.resource, sizeof shared, &status, error);
    return status;
}

void sn_gpu_destroy_texture(sn_gpu* gpu, sn_gpu_texture* texture) {
    destroy(gpu, texture);
}

sn_status sn_gpu_get_sampler(sn_gpu* gpu, const sn_gpu_sampler_desc* desc, sn_gpu_sampler** sampler,
                             sn_diagnostic* error) {
    *sampler = NULL;
    if ((uint32_t)desc->wrap_u >= SN_GPU_WRAP_COUNT || (uint32_t)desc->wrap_v >= SN_GPU_WRAP_COUNT) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a sampler has an unknown wrap mode");
    }
    const bool switches[] = {desc->nearest_mag, desc->nearest_min, desc->nearest_mip, desc->no_mips,
                             desc->anisotropic};
    uint32_t index = (uint32_t)desc->wrap_u * SN_GPU_WRAP_COUNT + (uint32_t)desc->wrap_v;
    for (size_t i = 0; i < SN_COUNT_OF(switches); i++) {
        index = index * 2 + switches[i];
    }
    sn_status status = SN_OK;
    if (!gpu->samplers[index]) {
        sn_gpu_sampler shared = {.resource.kind = SN_GPU_SAMPLER, .desc = *desc};
        gpu->samplers[index] = create(gpu, &shared.resource, sizeof shared, &status, error);
    }
    *sampler = gpu->samplers[index];
    return status;
}

// Also finds its slots.
static sn_status check_pipeline(const sn_gpu* gpu, sn_gpu_pipeline* pipeline, sn_diagnostic* error) {
    const sn_gpu_pipeline_desc* desc = &pipeline->desc;
    const sn_gpu_shader shaders[] = {desc->compute, desc->vertex, desc->fragment};
    for (size_t i = 0; i < SN_COUNT_OF(shaders); i++) {
        sn_status status =
            shaders[i].words ? sn_gpu_shader_add_slots(shaders[i], &pipeline->slots, error) : SN_OK;
        if (status != SN_OK) {
            return status;
        }
    }
    const char* fault = sn_gpu_find_pipeline_fault(desc, &pipeline->slots);
    return fault ? SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "a pipeline %s", fault)
                 : check_sample_count(gpu, desc->sample_count, error);
}

sn_status sn_gpu_create_pipeline(sn_gpu* gpu, const sn_gpu_pipeline_desc* desc, sn_gpu_pipeline** pipeline,
                                 sn_diagnostic* error) {
    sn_gpu_pipeline shared = {.resource.kind = SN_GPU_PIPELINE, .desc = *desc};
    shared.desc.sample_count = SN_MAX(desc->sample_count, 1u);
    sn_status status = check_pipeline(gpu, &shared, error);
    *pipeline = status == SN_OK ? create(gpu, &shared.resource, sizeof shared, &status, error) : NULL;
    return status;
}

void sn_gpu_destroy_pipeline(sn_gpu* gpu, sn_gpu_pipeline* pipeline) {
    destroy(gpu, pipeline);
}

const sn_gpu_slots* sn_gpu_pipeline_get_slots(const sn_gpu_pipeline* pipeline) {
    return &pipeline->slots;
}
