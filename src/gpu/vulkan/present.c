// Shows a picture on the surface.
#include "gpu/vulkan/device.h"

enum {
    ACQUIRE_ATTEMPTS = 2, // a window that changes faster than this skips a picture
};

static bool fits(const sn_vk_swapchain* swapchain, VkExtent2D window) {
    return swapchain && !swapchain->is_stale && swapchain->window.width == window.width &&
           swapchain->window.height == window.height;
}

// Once this submission has had an image back that was shown before, every earlier present is over.
static void supersede_retired(sn_vk_device* device) {
    for (sn_vk_swapchain* old = device->retired; old && !old->is_superseded; old = old->older) {
        old->is_superseded = true;
        old->last_use = device->gpu.serial;
    }
}

// Leaves `index` alone unless it gets an image.
static VkResult acquire_image(sn_vk_device* device, uint32_t* index) {
    sn_vk_swapchain* swapchain = device->swapchain;
    VkSemaphore acquired = swapchain->acquired[device->gpu.serial % SN_GPU_FRAMES_IN_FLIGHT];
    uint32_t found;
    VkResult result = device->table.vkAcquireNextImageKHR(device->handle, swapchain->handle, UINT64_MAX,
                                                          acquired, VK_NULL_HANDLE, &found);
    swapchain->is_stale = result != VK_SUCCESS;
    if (result != VK_SUCCESS && result != VK_SUBOPTIMAL_KHR) {
        return result == VK_ERROR_OUT_OF_DATE_KHR ? VK_SUCCESS : result;
    }
    *index = found;
    swapchain->last_use = device->gpu.serial;
    sn_vk_swapchain_image* image = &swapchain->images[found];
    if (!image->was_presented) {
        return VK_SUCCESS;
    }
    if (!image->presented) {
        supersede_retired(device);
        return VK_SUCCESS;
    }
    result = device->table.vkWaitForFences(device->handle, 1, &image->presented, VK_TRUE, UINT64_MAX);
    if (result != VK_SUCCESS) {
        return result;
    }
    image->was_presented = false;
    return device->table.vkResetFences(device->handle, 1, &image->presented);
}

static uint32_t acquire(sn_vk_device* device) {
    sn_gpu* gpu = &device->gpu;
    VkExtent2D window = {0, 0};
    gpu->surface.get_size(gpu->surface.user, &window.width, &window.height);
    if (window.width == 0 || window.height == 0) {
        return SN_NONE;
    }
    uint32_t index = SN_NONE;
    for (uint32_t i = 0; i < ACQUIRE_ATTEMPTS && index == SN_NONE && gpu->failure.code == SN_OK; i++) {
        if (!fits(device->swapchain, window)) {
            sn_vk_replace_swapchain(device, window, &gpu->failure);
        }
        if (fits(device->swapchain, window)) {
            sn_vk_check(acquire_image(device, &index), "get an image of the window", &gpu->failure);
        }
    }
    return index;
}

// A blit into an sRGB image would encode the values a second time, so there they take a detour through
// `plain`, whose bytes are then copied.
static void record_copy(sn_vk_device* device, const sn_vk_texture* picture, VkImage shown) {
    const sn_vk_swapchain* swapchain = device->swapchain;
    const sn_gpu_texture_desc* desc = &picture->base.desc;
    const VkImageSubresourceLayers layers = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    VkImage plain = swapchain->plain.handle;
    VkExtent2D extent = swapchain->extent;
    VkImageBlit blit = {
        .srcSubresource = layers,
        .srcOffsets[1] = {(int32_t)desc->width, (int32_t)desc->height, 1},
        .dstSubresource = layers,
        .dstOffsets[1] = {(int32_t)extent.width, (int32_t)extent.height, 1},
    };
    bool is_scaled = desc->width != extent.width || desc->height != extent.height;
    device->table.vkCmdBlitImage(device->frame->commands, picture->image.handle,
                                 VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, plain ? plain : shown,
                                 VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &blit,
                                 is_scaled ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);
    if (!plain) {
        return;
    }
    sn_vk_transition(device, plain, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                     VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    if (sn_vk_begin_work(device)) {
        VkImageCopy copy = {
            .srcSubresource = layers,
            .dstSubresource = layers,
            .extent = {extent.width, extent.height, 1},
        };
        device->table.vkCmdCopyImage(device->frame->commands, plain, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                     shown, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &copy);
    }
}

uint32_t sn_vk_record_present(sn_vk_device* device, sn_vk_texture* picture) {
    uint32_t index = acquire(device);
    if (index == SN_NONE) {
        return SN_NONE;
    }
    VkImage shown = device->swapchain->images[index].handle;
    VkImage plain = device->swapchain->plain.handle;
    sn_vk_transition(device, shown, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    if (plain) {
        sn_vk_transition(device, plain, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    }
    if (sn_vk_begin_transfer(device, picture)) {
        record_copy(device, picture, shown);
        sn_vk_transition(device, shown, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                         VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
        sn_vk_end_transfer(device, picture);
    }
    return index;
}

VkResult sn_vk_present(sn_vk_device* device, uint32_t index) {
    sn_vk_swapchain* swapchain = device->swapchain;
    sn_vk_swapchain_image* image = &swapchain->images[index];
    VkSwapchainPresentFenceInfoEXT fence = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_FENCE_INFO_EXT,
        .swapchainCount = 1,
        .pFences = &image->presented,
    };
    VkPresentInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .pNext = image->presented ? &fence : NULL,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &image->drawn,
        .swapchainCount = 1,
        .pSwapchains = &swapchain->handle,
        .pImageIndices = &index,
    };
    VkResult result = device->table.vkQueuePresentKHR(device->queue, &info);
    swapchain->is_stale |= result != VK_SUCCESS;
    device->gpu.stats.presented_count += result >= VK_SUCCESS;
    // A present that the surface turns down still takes its semaphore and signals its fence.
    image->was_presented =
        result >= VK_SUCCESS || result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_ERROR_SURFACE_LOST_KHR;
    return result == VK_ERROR_OUT_OF_DATE_KHR ? VK_SUCCESS : result;
}
