// Choices among what a driver offers.
#include "gpu/vulkan/choices.h"

#include "base/memory.h"

uint32_t sn_vk_rank_device_type(VkPhysicalDeviceType type) {
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return 4;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return 3;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return 1;
    default:
        return 2;
    }
}

VkSurfaceFormatKHR sn_vk_choose_surface_format(const VkSurfaceFormatKHR* formats, uint32_t count) {
    static const VkFormat preferred[] = {
        VK_FORMAT_B8G8R8A8_UNORM,
        VK_FORMAT_R8G8B8A8_UNORM,
        VK_FORMAT_A8B8G8R8_UNORM_PACK32,
        VK_FORMAT_A2B10G10R10_UNORM_PACK32,
        VK_FORMAT_A2R10G10B10_UNORM_PACK32,
        VK_FORMAT_B8G8R8A8_SRGB,
        VK_FORMAT_R8G8B8A8_SRGB,
        VK_FORMAT_A8B8G8R8_SRGB_PACK32,
        VK_FORMAT_R5G6B5_UNORM_PACK16,
    };
    for (size_t rank = 0; rank < SN_COUNT_OF(preferred); rank++) {
        for (uint32_t i = 0; i < count; i++) {
            if (formats[i].format == preferred[rank] &&
                formats[i].colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) {
                return formats[i];
            }
        }
    }
    return (VkSurfaceFormatKHR){VK_FORMAT_UNDEFINED, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR};
}

VkFormat sn_vk_get_plain_format(VkFormat format) {
    switch (format) {
    case VK_FORMAT_B8G8R8A8_SRGB:
        return VK_FORMAT_B8G8R8A8_UNORM;
    case VK_FORMAT_R8G8B8A8_SRGB:
        return VK_FORMAT_R8G8B8A8_UNORM;
    case VK_FORMAT_A8B8G8R8_SRGB_PACK32:
        return VK_FORMAT_A8B8G8R8_UNORM_PACK32;
    default:
        return format;
    }
}

VkPresentModeKHR sn_vk_choose_present_mode(const VkPresentModeKHR* modes, uint32_t count, bool vsync) {
    VkPresentModeKHR best = VK_PRESENT_MODE_FIFO_KHR; // every driver has it
    for (uint32_t i = 0; i < count && !vsync; i++) {
        if (modes[i] == VK_PRESENT_MODE_MAILBOX_KHR) {
            return modes[i];
        }
        if (modes[i] == VK_PRESENT_MODE_IMMEDIATE_KHR) {
            best = modes[i];
        }
    }
    return best;
}

VkExtent2D sn_vk_choose_extent(const VkSurfaceCapabilitiesKHR* capabilities, VkExtent2D window) {
    VkExtent2D extent = capabilities->currentExtent;
    if (extent.width == UINT32_MAX) { // the surface takes the swapchain's size
        VkExtent2D least = capabilities->minImageExtent;
        VkExtent2D most = capabilities->maxImageExtent;
        extent.width = SN_MIN(SN_MAX(window.width, least.width), most.width);
        extent.height = SN_MIN(SN_MAX(window.height, least.height), most.height);
    }
    bool has_area = window.width > 0 && window.height > 0 && extent.width > 0 && extent.height > 0;
    return has_area ? extent : (VkExtent2D){0, 0};
}

uint32_t sn_vk_choose_image_count(const VkSurfaceCapabilitiesKHR* capabilities) {
    uint32_t count = SN_MAX(capabilities->minImageCount, 3u);
    return capabilities->maxImageCount ? SN_MIN(count, capabilities->maxImageCount) : count;
}

VkCompositeAlphaFlagBitsKHR sn_vk_choose_composite_alpha(const VkSurfaceCapabilitiesKHR* capabilities) {
    // The lowest bit, which is "opaque" wherever that is offered.
    VkCompositeAlphaFlagsKHR offered = capabilities->supportedCompositeAlpha;
    return (VkCompositeAlphaFlagBitsKHR)(offered & (~offered + 1));
}
