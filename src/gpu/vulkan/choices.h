// Choices among what a driver offers. None of them needs a device.
#pragma once

#include "gpu/vulkan/loader.h"

// Higher is faster.
uint32_t sn_vk_rank_device_type(VkPhysicalDeviceType type);

// One that shows sRGB-encoded values as they are, if possible with no encoding of its own.
// VK_FORMAT_UNDEFINED if there is none.
VkSurfaceFormatKHR sn_vk_choose_surface_format(const VkSurfaceFormatKHR* formats, uint32_t count);

// For an sRGB surface format, the one with the same bytes that encodes nothing; any other is returned as it
// is.
VkFormat sn_vk_get_plain_format(VkFormat format);

VkPresentModeKHR sn_vk_choose_present_mode(const VkPresentModeKHR* modes, uint32_t count, bool vsync);

// `window` is the drawable area. The result has no area if either it or the surface has none.
VkExtent2D sn_vk_choose_extent(const VkSurfaceCapabilitiesKHR* capabilities, VkExtent2D window);

uint32_t sn_vk_choose_image_count(const VkSurfaceCapabilitiesKHR* capabilities);
VkCompositeAlphaFlagBitsKHR sn_vk_choose_composite_alpha(const VkSurfaceCapabilitiesKHR* capabilities);
