// Keeps the driver's compiled pipelines on disk, in one file for each kind of device.
#include "gpu/vulkan/device.h"

#include <stdio.h>
#include <string.h>

static const char* get_folder(const sn_vk_pipeline_cache* cache) {
    return cache->has_folder ? cache->folder : NULL;
}

// A driver should ignore another's data, but not all do.
static bool is_from_this_driver(const sn_vk_device* device, const sn_file* file) {
    VkPipelineCacheHeaderVersionOne header;
    if (file->size < sizeof header) {
        return false;
    }
    memcpy(&header, file->bytes, sizeof header);
    return memcmp(header.pipelineCacheUUID, device->properties.pipelineCacheUUID, VK_UUID_SIZE) == 0;
}

VkResult sn_vk_open_pipeline_cache(sn_vk_device* device, const char* folder) {
    sn_vk_pipeline_cache* cache = &device->pipeline_cache;
    cache->has_folder = folder != NULL;
    if (folder && strlen(folder) < sizeof cache->folder) { // else it stays "", which means no cache
        memcpy(cache->folder, folder, strlen(folder));
    }
    snprintf(cache->name, sizeof cache->name, "vulkan-%04x-%04x.pipelines", device->properties.vendorID,
             device->properties.deviceID);

    sn_file file = {0};
    if (sn_cache_read(device->gpu.context, get_folder(cache), cache->name, &file) &&
        is_from_this_driver(device, &file)) {
        cache->loaded_size = file.size;
    }
    VkPipelineCacheCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
        .initialDataSize = cache->loaded_size,
        .pInitialData = cache->loaded_size ? file.bytes : NULL,
    };
    VkResult result = device->table.vkCreatePipelineCache(device->handle, &info, NULL, &cache->handle);
    sn_free(device->gpu.context, file.bytes);
    return result;
}

static void save_if_grown(sn_vk_device* device) {
    const sn_vk_pipeline_cache* cache = &device->pipeline_cache;
    size_t size = 0;
    if (device->table.vkGetPipelineCacheData(device->handle, cache->handle, &size, NULL) != VK_SUCCESS ||
        size <= cache->loaded_size) {
        return;
    }
    void* bytes = sn_alloc(device->gpu.context, size, 1);
    if (bytes &&
        device->table.vkGetPipelineCacheData(device->handle, cache->handle, &size, bytes) == VK_SUCCESS &&
        size > cache->loaded_size) {
        sn_cache_write(device->gpu.context, get_folder(cache), cache->name, bytes, size);
    }
    sn_free(device->gpu.context, bytes);
}

void sn_vk_close_pipeline_cache(sn_vk_device* device) {
    bool has_compiled = device->layouts != NULL;
    if (has_compiled) {
        save_if_grown(device);
    }
    device->table.vkDestroyPipelineCache(device->handle, device->pipeline_cache.handle, NULL);
}
