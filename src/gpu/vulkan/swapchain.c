// Builds swapchains, and destroys each old one once the presentation engine is done with it.
#include "gpu/vulkan/choices.h"
#include "gpu/vulkan/device.h"

enum {
    MAX_PRESENT_MODES = 16,
    MAX_RETIRED = 4,
};

#define PRESENT_TIMEOUT_NANOSECONDS 2000000000u

static void destroy_swapchain(sn_vk_device* device, sn_vk_swapchain* swapchain) {
    device->table.vkDestroySwapchainKHR(device->handle, swapchain->handle, NULL);
    for (uint32_t i = 0; i < swapchain->image_count; i++) {
        device->table.vkDestroySemaphore(device->handle, swapchain->images[i].drawn, NULL);
        device->table.vkDestroyFence(device->handle, swapchain->images[i].presented, NULL);
    }
    for (uint32_t i = 0; i < SN_GPU_FRAMES_IN_FLIGHT; i++) {
        device->table.vkDestroySemaphore(device->handle, swapchain->acquired[i], NULL);
    }
    sn_vk_destroy_image(device, &swapchain->plain);
    sn_free(device->gpu.context, swapchain->images);
    sn_free(device->gpu.context, swapchain);
}

static bool wait_for_presents(sn_vk_device* device, const sn_vk_swapchain* swapchain, uint64_t nanoseconds) {
    for (uint32_t i = 0; i < swapchain->image_count; i++) {
        const sn_vk_swapchain_image* image = &swapchain->images[i];
        if (image->presented && image->was_presented &&
            device->table.vkWaitForFences(device->handle, 1, &image->presented, VK_TRUE, nanoseconds) !=
                VK_SUCCESS) {
            return false;
        }
    }
    return true;
}

// Without present fences, the only proof that a swapchain's presents are over is that a later present is.
static bool is_unused(sn_vk_device* device, const sn_vk_swapchain* swapchain) {
    return swapchain->last_use <= device->gpu.finished &&
           (device->gpu.info.has_present_fences ? wait_for_presents(device, swapchain, 0)
                                                : swapchain->is_superseded);
}

// Beyond the newest `kept` it does not put off destroying one, but waits for all that can be waited for.
static void collect(sn_vk_device* device, uint32_t kept) {
    uint32_t count = 0;
    for (sn_vk_swapchain** link = &device->retired; *link;) {
        sn_vk_swapchain* swapchain = *link;
        if (!is_unused(device, swapchain)) {
            if (count++ < kept) {
                link = &swapchain->older;
                continue;
            }
            device->table.vkQueueWaitIdle(device->queue);
            wait_for_presents(device, swapchain, PRESENT_TIMEOUT_NANOSECONDS);
        }
        *link = swapchain->older;
        destroy_swapchain(device, swapchain);
    }
}

void sn_vk_collect_swapchains(sn_vk_device* device) {
    collect(device, MAX_RETIRED);
}

static void retire_current(sn_vk_device* device) {
    if (device->swapchain) {
        device->swapchain->older = device->retired;
        device->retired = device->swapchain;
        device->swapchain = NULL;
    }
}

void sn_vk_destroy_swapchains(sn_vk_device* device) {
    retire_current(device);
    collect(device, 0);
}

static VkResult choose_format(sn_vk_device* device, VkSwapchainCreateInfoKHR* info) {
    PFN_vkGetPhysicalDeviceSurfaceFormatsKHR list =
        device->instance_table.vkGetPhysicalDeviceSurfaceFormatsKHR;
    uint32_t count = 0;
    VkResult result = list(device->physical, device->surface, &count, NULL);
    if (result != VK_SUCCESS) {
        return result;
    }
    VkSurfaceFormatKHR* formats = sn_alloc(device->gpu.context, count, sizeof *formats);
    result = formats ? list(device->physical, device->surface, &count, formats) : VK_ERROR_OUT_OF_HOST_MEMORY;
    VkSurfaceFormatKHR chosen = sn_vk_choose_surface_format(formats, result >= VK_SUCCESS ? count : 0);
    info->imageFormat = chosen.format;
    info->imageColorSpace = chosen.colorSpace;
    sn_free(device->gpu.context, formats);
    return result;
}

static sn_status describe(sn_vk_device* device, VkExtent2D window, VkSwapchainCreateInfoKHR* info,
                          sn_diagnostic* error) {
    const sn_vk_instance_table* table = &device->instance_table;
    VkSurfaceCapabilitiesKHR capabilities;
    VkPresentModeKHR modes[MAX_PRESENT_MODES];
    uint32_t mode_count = MAX_PRESENT_MODES;
    VkResult result =
        table->vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device->physical, device->surface, &capabilities);
    if (result >= VK_SUCCESS) {
        result = table->vkGetPhysicalDeviceSurfacePresentModesKHR(device->physical, device->surface,
                                                                  &mode_count, modes);
    }
    if (result >= VK_SUCCESS) {
        result = choose_format(device, info);
    }
    if (result < VK_SUCCESS) {
        return sn_vk_check(result, "examine the window", error);
    }
    if (info->imageFormat == VK_FORMAT_UNDEFINED ||
        !(capabilities.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT)) {
        return SN_FAIL(error, SN_ERROR_DRIVER,
                       "the window offers no format that an sRGB picture can be copied to");
    }
    info->surface = device->surface;
    info->minImageCount = sn_vk_choose_image_count(&capabilities);
    info->imageExtent = sn_vk_choose_extent(&capabilities, window);
    info->imageArrayLayers = 1;
    info->imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    info->preTransform = capabilities.supportedTransforms & VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR
                             ? VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR
                             : capabilities.currentTransform;
    info->compositeAlpha = sn_vk_choose_composite_alpha(&capabilities);
    info->presentMode = sn_vk_choose_present_mode(modes, mode_count, device->vsync);
    info->clipped = VK_TRUE;
    return SN_OK;
}

static VkResult create_semaphore(sn_vk_device* device, VkSemaphore* semaphore) {
    VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    return device->table.vkCreateSemaphore(device->handle, &info, NULL, semaphore);
}

static VkResult adopt_images(sn_vk_device* device, sn_vk_swapchain* swapchain) {
    uint32_t count = 0;
    VkResult result = device->table.vkGetSwapchainImagesKHR(device->handle, swapchain->handle, &count, NULL);
    if (result != VK_SUCCESS) {
        return result;
    }
    VkImage* handles = sn_alloc(device->gpu.context, count, sizeof(VkImage));
    swapchain->images = sn_alloc_zeroed(device->gpu.context, count, sizeof *swapchain->images);
    result = handles && swapchain->images
                 ? device->table.vkGetSwapchainImagesKHR(device->handle, swapchain->handle, &count, handles)
                 : VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < count && result == VK_SUCCESS; i++) {
        sn_vk_swapchain_image* image = &swapchain->images[swapchain->image_count++];
        image->handle = handles[i];
        result = create_semaphore(device, &image->drawn);
        if (result == VK_SUCCESS && device->gpu.info.has_present_fences) {
            VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
            result = device->table.vkCreateFence(device->handle, &info, NULL, &image->presented);
        }
    }
    sn_free(device->gpu.context, handles);
    return result;
}

static VkResult build(sn_vk_device* device, const VkSwapchainCreateInfoKHR* info,
                      sn_vk_swapchain* swapchain) {
    VkResult result = device->table.vkCreateSwapchainKHR(device->handle, info, NULL, &swapchain->handle);
    if (result == VK_SUCCESS) {
        result = adopt_images(device, swapchain);
    }
    for (uint32_t i = 0; i < SN_GPU_FRAMES_IN_FLIGHT && result == VK_SUCCESS; i++) {
        result = create_semaphore(device, &swapchain->acquired[i]);
    }
    VkImageCreateInfo plain = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = sn_vk_get_plain_format(info->imageFormat),
        .extent = {info->imageExtent.width, info->imageExtent.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    if (result == VK_SUCCESS && plain.format != info->imageFormat) {
        result = sn_vk_create_image(device, &plain, &swapchain->plain);
    }
    return result;
}

sn_status sn_vk_replace_swapchain(sn_vk_device* device, VkExtent2D window, sn_diagnostic* error) {
    VkSwapchainCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR};
    if (device->swapchain) {
        device->swapchain->is_stale = true;
        info.oldSwapchain = device->swapchain->handle;
    }
    sn_status status = describe(device, window, &info, error);
    if (status != SN_OK || info.imageExtent.width == 0) {
        return status;
    }
    sn_vk_swapchain* swapchain = sn_alloc(device->gpu.context, 1, sizeof *swapchain);
    if (!swapchain) {
        return sn_fail_memory(error);
    }
    *swapchain = (sn_vk_swapchain){.extent = info.imageExtent, .window = window};
    retire_current(device); // Vulkan retires it even if its successor cannot be built
    VkResult result = build(device, &info, swapchain);
    if (result != VK_SUCCESS) {
        destroy_swapchain(device, swapchain);
        // Some drivers say this when the window changes again meanwhile; the next frame tries anew.
        return result == VK_ERROR_OUT_OF_DATE_KHR ? SN_OK : sn_vk_check(result, "prepare the window", error);
    }
    device->swapchain = swapchain;
    device->gpu.stats.swapchain_count++;
    return SN_OK;
}
