// Turns Vulkan's results into diagnostics.
#include "gpu/vulkan/device.h"

typedef struct failure {
    VkResult result;
    sn_status status;
    const char* reason;
} failure;

sn_status sn_vk_check(VkResult result, const char* action, sn_diagnostic* error) {
    static const failure failures[] = {
        {VK_ERROR_OUT_OF_HOST_MEMORY, SN_ERROR_OUT_OF_MEMORY, "out of memory"},
        {VK_ERROR_OUT_OF_DEVICE_MEMORY, SN_ERROR_DEVICE_MEMORY, "out of GPU memory"},
        {VK_ERROR_TOO_MANY_OBJECTS, SN_ERROR_DEVICE_MEMORY, "it holds too many objects"},
        {VK_ERROR_MEMORY_MAP_FAILED, SN_ERROR_DEVICE_MEMORY, "GPU memory cannot be mapped"},
        {VK_ERROR_DEVICE_LOST, SN_ERROR_DEVICE_LOST, "the GPU was reset or removed"},
        {VK_ERROR_SURFACE_LOST_KHR, SN_ERROR_NO_DISPLAY, "the window is gone"},
        {VK_ERROR_NATIVE_WINDOW_IN_USE_KHR, SN_ERROR_DRIVER, "something else draws to the window"},
        {VK_ERROR_INITIALIZATION_FAILED, SN_ERROR_DRIVER, "it failed to initialise"},
        {VK_ERROR_FEATURE_NOT_PRESENT, SN_ERROR_DRIVER, "the device lacks a feature that it needs"},
    };
    if (result >= VK_SUCCESS) {
        return SN_OK;
    }
    for (size_t i = 0; i < SN_COUNT_OF(failures); i++) {
        if (failures[i].result == result) {
            return SN_FAIL(error, failures[i].status, "the graphics driver could not %s: %s", action,
                           failures[i].reason);
        }
    }
    return SN_FAIL(error, SN_ERROR_DRIVER, "the graphics driver could not %s: Vulkan error %d", action,
                   result);
}
