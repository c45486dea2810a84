// Chooses among the machine's physical devices.
#include "gpu/vulkan/choices.h"
#include "gpu/vulkan/device.h"

enum {
    MAX_ADAPTERS = 64,
    MAX_QUEUE_FAMILIES = 16,
};

typedef struct adapter {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties properties;
    uint32_t queue_family;
    uint32_t timestamp_bits;
    const char* fault; // why it is of no use, or NULL
} adapter;

static bool can_present(const sn_vk_device* device, VkPhysicalDevice physical, uint32_t family) {
    VkBool32 supported = VK_FALSE;
    return device->instance_table.vkGetPhysicalDeviceSurfaceSupportKHR(physical, family, device->surface,
                                                                       &supported) == VK_SUCCESS &&
           supported;
}

// Every feature that Sinew requires is one that Vulkan 1.3 does.
static adapter inspect(const sn_vk_device* device, VkPhysicalDevice physical) {
    adapter found = {.handle = physical, .fault = "does not have Vulkan 1.3"};
    device->instance_table.vkGetPhysicalDeviceProperties(physical, &found.properties);
    if (found.properties.apiVersion < VK_API_VERSION_1_3) {
        return found;
    }
    found.fault = device->surface ? "cannot draw to this window" : "cannot draw";
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    device->instance_table.vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (uint32_t i = 0; i < count && found.fault; i++) {
        if ((families[i].queueFlags & needed) == needed &&
            (!device->surface || can_present(device, physical, i))) {
            found.queue_family = i;
            found.timestamp_bits = families[i].timestampValidBits;
            found.fault = NULL;
        }
    }
    return found;
}

static uint32_t get_rank(const adapter* candidate) {
    return candidate->fault ? 0 : sn_vk_rank_device_type(candidate->properties.deviceType);
}

static sn_status list_adapters(const sn_vk_device* device, VkPhysicalDevice handles[MAX_ADAPTERS],
                               uint32_t* count, sn_diagnostic* error) {
    *count = MAX_ADAPTERS;
    VkResult result = device->instance_table.vkEnumeratePhysicalDevices(device->instance, count, handles);
    *count = result < VK_SUCCESS ? 0 : *count;
    if (result == VK_ERROR_INITIALIZATION_FAILED || (result >= VK_SUCCESS && *count == 0)) {
        return SN_FAIL(error, SN_ERROR_NO_DEVICE, "there is no Vulkan device: " SN_VK_INSTALL_HINT);
    }
    return result < VK_SUCCESS ? sn_vk_check(result, "list its devices", error) : SN_OK;
}

sn_status sn_vk_count_devices(sn_context* context, uint32_t* count, sn_diagnostic* error) {
    *count = 0;
    sn_vk_device* device = sn_alloc_zeroed(context, 1, sizeof *device);
    if (!device) {
        return sn_fail_memory(error);
    }
    device->gpu.context = context;
    VkPhysicalDevice handles[MAX_ADAPTERS];
    sn_status status = sn_vk_create_instance(device, false, error);
    if (status == SN_OK) {
        status = list_adapters(device, handles, count, error);
    }
    sn_vk_destroy_instance(device);
    sn_free(context, device);
    return status;
}

sn_status sn_vk_choose_adapter(sn_vk_device* device, uint32_t index, sn_diagnostic* error) {
    VkPhysicalDevice handles[MAX_ADAPTERS];
    uint32_t count;
    sn_status status = list_adapters(device, handles, &count, error);
    if (status != SN_OK) {
        return status;
    }
    if (index != SN_NONE && index >= count) {
        return SN_FAIL(error, SN_ERROR_NO_DEVICE, "there is no Vulkan device %u: the last is number %u",
                       index, count - 1);
    }
    adapter best = inspect(device, handles[index == SN_NONE ? 0 : index]);
    for (uint32_t i = 1; i < count && index == SN_NONE; i++) {
        adapter candidate = inspect(device, handles[i]);
        if (get_rank(&candidate) > get_rank(&best)) {
            best = candidate;
        }
    }
    if (best.fault) {
        return SN_FAIL(error, SN_ERROR_NO_DEVICE, "%s %s: " SN_VK_INSTALL_HINT, best.properties.deviceName,
                       best.fault);
    }
    device->physical = best.handle;
    device->properties = best.properties;
    device->queue_family = best.queue_family;
    device->timestamp_bits = best.timestamp_bits;
    return SN_OK;
}
