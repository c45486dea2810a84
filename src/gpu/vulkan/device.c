// The logical device, and the backend's table of functions.
#include "gpu/vulkan/device.h"

#include <stdio.h>

static void read_limits(sn_vk_device* device) {
    VkPhysicalDeviceVulkan13Properties properties13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES,
    };
    VkPhysicalDeviceVulkan11Properties properties11 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
        .pNext = &properties13,
    };
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
        .pNext = &properties11,
    };
    device->instance_table.vkGetPhysicalDeviceProperties2(device->physical, &properties);
    device->instance_table.vkGetPhysicalDeviceMemoryProperties(device->physical, &device->memory_properties);

    const VkPhysicalDeviceLimits* limits = &device->properties.limits;
    sn_gpu_info* info = &device->gpu.info;
    snprintf(info->device_name, sizeof info->device_name, "%s", device->properties.deviceName);
    info->is_software = device->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    for (uint32_t i = 0; i < device->memory_properties.memoryHeapCount; i++) {
        const VkMemoryHeap* heap = &device->memory_properties.memoryHeaps[i];
        if (heap->flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) {
            info->memory_bytes = SN_MAX(info->memory_bytes, heap->size);
        }
    }
    info->max_texture_size = SN_MIN(SN_MIN(limits->maxImageDimension2D, limits->maxImageDimensionCube),
                                    SN_MIN(limits->maxFramebufferWidth, limits->maxFramebufferHeight));
    info->max_layer_count = limits->maxImageArrayLayers;
    info->sample_counts = limits->framebufferColorSampleCounts & limits->framebufferDepthSampleCounts &
                          limits->sampledImageColorSampleCounts & limits->sampledImageDepthSampleCounts;
    info->max_buffer_bytes = SN_MIN(properties13.maxBufferSize, properties11.maxMemoryAllocationSize);
    info->max_storage_bytes = limits->maxStorageBufferRange;
    info->binding_alignment =
        (uint32_t)SN_MAX(limits->minStorageBufferOffsetAlignment, limits->minUniformBufferOffsetAlignment);
}

// The two extensions differ only in name. `name` is NULL if the device has neither.
static VkResult find_swapchain_maintenance(sn_vk_device* device, const char** name) {
    const char* ext = "VK_EXT_swapchain_maintenance1";
    const char* khr = "VK_KHR_swapchain_maintenance1";
    sn_vk_extensions offered;
    VkResult result = sn_vk_list_extensions(device, device->physical, &offered);
    *name = NULL;
    // EXT first: a validation layer older than the driver knows only that one.
    if (device->has_surface_maintenance_ext && sn_vk_has_extension(&offered, ext)) {
        *name = ext;
    } else if (device->has_surface_maintenance_khr && sn_vk_has_extension(&offered, khr)) {
        *name = khr;
    }
    sn_free(device->gpu.context, offered.items);
    return result;
}

static VkResult create_device(sn_vk_device* device) {
    const char* extensions[] = {VK_KHR_SWAPCHAIN_EXTENSION_NAME, NULL};
    VkResult result = device->surface ? find_swapchain_maintenance(device, &extensions[1]) : VK_SUCCESS;
    if (result != VK_SUCCESS) {
        return result;
    }
    VkPhysicalDeviceSwapchainMaintenance1FeaturesEXT maintenance = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SWAPCHAIN_MAINTENANCE_1_FEATURES_EXT,
    };
    VkPhysicalDeviceShaderAtomicInt64Features atomics = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES,
        .pNext = extensions[1] ? &maintenance : NULL,
    };
    VkPhysicalDeviceFeatures2 offered = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                         .pNext = &atomics};
    device->instance_table.vkGetPhysicalDeviceFeatures2(device->physical, &offered);
    bool has_present_fences = maintenance.swapchainMaintenance1;
    device->gpu.info.has_present_fences = has_present_fences;
    device->gpu.info.has_atomics64 = offered.features.shaderInt64 && atomics.shaderBufferInt64Atomics;
    atomics.pNext = has_present_fences ? &maintenance : NULL;
    // lavapipe's anisotropic filter is slow, shifts mirrored textures and now and then reads a distant texel.
    device->gpu.info.has_anisotropy =
        offered.features.samplerAnisotropy && device->properties.vendorID != VK_VENDOR_ID_MESA;
    device->max_anisotropy =
        device->gpu.info.has_anisotropy ? SN_MIN(device->properties.limits.maxSamplerAnisotropy, 16.0f) : 0;

    device->gpu.info.has_block_compression = offered.features.textureCompressionBC;

    device->features = (VkPhysicalDeviceFeatures){
        .depthClamp = offered.features.depthClamp,
        .independentBlend = offered.features.independentBlend,
        .shaderStorageImageExtendedFormats = offered.features.shaderStorageImageExtendedFormats,
        .textureCompressionBC = offered.features.textureCompressionBC,
        .fullDrawIndexUint32 = offered.features.fullDrawIndexUint32,
        .largePoints = offered.features.largePoints,
        .samplerAnisotropy = offered.features.samplerAnisotropy,
        .shaderInt64 = offered.features.shaderInt64,
    };
    VkPhysicalDeviceVulkan13Features features13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .pNext = &atomics,
        .dynamicRendering = VK_TRUE,
        .synchronization2 = VK_TRUE,
        // What glslc emits for local sizes and for `discard`.
        .maintenance4 = VK_TRUE,
        .shaderDemoteToHelperInvocation = VK_TRUE,
        .shaderTerminateInvocation = VK_TRUE,
    };
    float priority = 1;
    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = device->queue_family,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features13,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = (device->surface ? 1u : 0u) + (has_present_fences ? 1u : 0u),
        .ppEnabledExtensionNames = extensions,
        .pEnabledFeatures = &device->features,
    };
    VkDevice handle;
    result = device->instance_table.vkCreateDevice(device->physical, &info, NULL, &handle);
    if (result == VK_SUCCESS) {
        device->handle = handle;
        sn_vk_load_device(&device->instance_table, handle, &device->table);
        device->table.vkGetDeviceQueue(handle, device->queue_family, 0, &device->queue);
    }
    return result;
}

static sn_status create(sn_gpu* gpu, const sn_gpu_options* options, sn_diagnostic* error) {
    sn_vk_device* device = (sn_vk_device*)gpu;
    device->vsync = options->vsync;
    sn_status status = sn_vk_create_instance(device, options->validate, error);
    if (status == SN_OK) {
        status = sn_vk_choose_adapter(device, options->device, error);
    }
    if (status != SN_OK) {
        return status;
    }
    read_limits(device);
    VkResult result = create_device(device);
    if (result == VK_SUCCESS) {
        result = sn_vk_create_frames(device);
    }
    if (result == VK_SUCCESS) {
        result = sn_vk_open_pipeline_cache(device, options->cache_folder);
    }
    return sn_vk_check(result, "open the device", error);
}

static void destroy(sn_gpu* gpu) {
    sn_vk_device* device = (sn_vk_device*)gpu;
    if (device->handle) {
        sn_vk_destroy_swapchains(device);
        sn_vk_close_pipeline_cache(device);
        sn_vk_destroy_frames(device);
        sn_vk_destroy_layouts(device);
        device->table.vkDestroyDevice(device->handle, NULL);
    }
    sn_vk_destroy_instance(device);
}

const sn_gpu_functions* sn_vk_get_functions(void) {
    static const sn_gpu_functions functions = {
        .name = "vulkan",
        .device_size = sizeof(sn_vk_device),
        .resource_sizes = {sizeof(sn_vk_buffer), sizeof(sn_vk_texture), sizeof(sn_vk_sampler),
                           sizeof(sn_vk_pipeline)},
        .count_devices = sn_vk_count_devices,
        .create = create,
        .destroy = destroy,
        .create_resource = sn_vk_create_resource,
        .release = sn_vk_release,
        .begin = sn_vk_begin,
        .submit = sn_vk_submit,
        .wait = sn_vk_wait,
        .copy_to_buffer = sn_vk_copy_to_buffer,
        .copy_to_texture = sn_vk_copy_to_texture,
        .copy_from_texture = sn_vk_copy_from_texture,
        .generate_mips = sn_vk_generate_mips,
        .dispatch = sn_vk_dispatch,
        .dispatch_indirect = sn_vk_dispatch_indirect,
        .copy_from_buffer = sn_vk_copy_from_buffer,
        .mark = sn_vk_mark,
        .begin_pass = sn_vk_begin_pass,
        .set_viewport = sn_vk_set_viewport,
        .set_scissor = sn_vk_set_scissor,
        .end_pass = sn_vk_end_pass,
        .draw = sn_vk_draw,
    };
    return &functions;
}
