// Finds Vulkan's functions at run time, into tables that belong to one instance and one device.
#pragma once

#include <volk.h>

#include <stdbool.h>

#define SN_VK_INSTANCE_FUNCTIONS(X)              \
    X(vkCreateDebugUtilsMessengerEXT)            \
    X(vkCreateDevice)                            \
    X(vkDestroyDebugUtilsMessengerEXT)           \
    X(vkDestroyInstance)                         \
    X(vkDestroySurfaceKHR)                       \
    X(vkEnumerateDeviceExtensionProperties)      \
    X(vkEnumeratePhysicalDevices)                \
    X(vkGetDeviceProcAddr)                       \
    X(vkGetPhysicalDeviceFeatures2)              \
    X(vkGetPhysicalDeviceMemoryProperties)       \
    X(vkGetPhysicalDeviceProperties)             \
    X(vkGetPhysicalDeviceProperties2)            \
    X(vkGetPhysicalDeviceQueueFamilyProperties)  \
    X(vkGetPhysicalDeviceSurfaceCapabilitiesKHR) \
    X(vkGetPhysicalDeviceSurfaceFormatsKHR)      \
    X(vkGetPhysicalDeviceSurfacePresentModesKHR) \
    X(vkGetPhysicalDeviceSurfaceSupportKHR)

typedef struct sn_vk_instance_table {
    PFN_vkGetInstanceProcAddr vkGetInstanceProcAddr;
    PFN_vkCreateInstance vkCreateInstance;
    PFN_vkEnumerateInstanceExtensionProperties vkEnumerateInstanceExtensionProperties;
#define SN_VK_DECLARE(name) PFN_##name name;
    SN_VK_INSTANCE_FUNCTIONS(SN_VK_DECLARE)
#undef SN_VK_DECLARE
} sn_vk_instance_table;

// Fills in the three functions that need no instance. False if the Vulkan library is not installed.
bool sn_vk_load_library(sn_vk_instance_table* table);

void sn_vk_load_instance(sn_vk_instance_table* table, VkInstance instance);
void sn_vk_load_device(const sn_vk_instance_table* instance, VkDevice device, struct VolkDeviceTable* table);
