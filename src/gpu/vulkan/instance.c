// The Vulkan instance, with its validation layer and its surface.
#include "gpu/vulkan/device.h"

#include <string.h>

enum {
    MAX_WINDOW_EXTENSIONS = 16,
    MAX_OWN_EXTENSIONS = 5,
};

typedef struct name_list {
    const char* items[MAX_WINDOW_EXTENSIONS + MAX_OWN_EXTENSIONS];
    uint32_t count;
} name_list;

static VkResult enumerate_extensions(const sn_vk_device* device, VkPhysicalDevice physical,
                                     sn_vk_extensions* extensions) {
    const sn_vk_instance_table* table = &device->instance_table;
    return physical
               ? table->vkEnumerateDeviceExtensionProperties(physical, NULL, &extensions->count,
                                                             extensions->items)
               : table->vkEnumerateInstanceExtensionProperties(NULL, &extensions->count, extensions->items);
}

VkResult sn_vk_list_extensions(sn_vk_device* device, VkPhysicalDevice physical,
                               sn_vk_extensions* extensions) {
    *extensions = (sn_vk_extensions){0};
    VkResult result = enumerate_extensions(device, physical, extensions);
    if (result == VK_SUCCESS) {
        extensions->items = sn_alloc(device->gpu.context, extensions->count, sizeof *extensions->items);
        result = extensions->items ? enumerate_extensions(device, physical, extensions)
                                   : VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    if (result < VK_SUCCESS) {
        extensions->count = 0;
        return result;
    }
    return VK_SUCCESS;
}

bool sn_vk_has_extension(const sn_vk_extensions* extensions, const char* name) {
    for (uint32_t i = 0; i < extensions->count; i++) {
        if (strcmp(extensions->items[i].extensionName, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool add_if_offered(name_list* names, const sn_vk_extensions* offered, const char* name) {
    bool is_offered = sn_vk_has_extension(offered, name);
    if (is_offered) {
        names->items[names->count++] = name;
    }
    return is_offered;
}

static sn_status add_surface_extensions(sn_vk_device* device, name_list* names, sn_diagnostic* error) {
    const sn_surface* surface = &device->gpu.surface;
    if (!surface->get_vulkan_extensions || !surface->create_vulkan_surface) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the surface lacks its Vulkan functions");
    }
    uint32_t count = 0;
    const char* const* needed = surface->get_vulkan_extensions(surface->user, &count);
    if (!needed || count == 0) {
        return SN_FAIL(error, SN_ERROR_NO_DEVICE,
                       "no Vulkan driver can draw to a window: " SN_VK_INSTALL_HINT);
    }
    if (count > MAX_WINDOW_EXTENSIONS) {
        return SN_FAIL(error, SN_ERROR_LIMIT, "the surface asks for more than %d Vulkan extensions",
                       MAX_WINDOW_EXTENSIONS);
    }
    for (uint32_t i = 0; i < count; i++) {
        names->items[names->count++] = needed[i];
    }

    sn_vk_extensions offered;
    VkResult result = sn_vk_list_extensions(device, VK_NULL_HANDLE, &offered);
    if (add_if_offered(names, &offered, VK_KHR_GET_SURFACE_CAPABILITIES_2_EXTENSION_NAME)) {
        device->has_surface_maintenance_ext = add_if_offered(names, &offered, "VK_EXT_surface_maintenance1");
        device->has_surface_maintenance_khr = add_if_offered(names, &offered, "VK_KHR_surface_maintenance1");
    }
    sn_free(device->gpu.context, offered.items);
    return sn_vk_check(result, "list its extensions", error);
}

// The layer calls this from within the Vulkan call at fault.
static VKAPI_ATTR VkBool32 VKAPI_CALL receive_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                      VkDebugUtilsMessageTypeFlagsEXT type,
                                                      const VkDebugUtilsMessengerCallbackDataEXT* data,
                                                      void* user) {
    sn_gpu* gpu = user;
    const char* name = data->pMessageIdName ? data->pMessageIdName : "";
    // The loader reports each installed driver that does not suit the machine as an error.
    if (type == VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT || strcmp(name, "Loader Message") == 0) {
        return VK_FALSE;
    }
    bool is_error = severity >= VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
    sn_gpu_report_validation(gpu, is_error, name, data->pMessage);
    return VK_FALSE;
}

static sn_status check_instance(VkResult result, sn_diagnostic* error) {
    switch (result) {
    case VK_ERROR_LAYER_NOT_PRESENT:
        return SN_FAIL(error, SN_ERROR_VALIDATION,
                       "the Vulkan validation layer is not installed (on Debian and Ubuntu: sudo apt install "
                       "vulkan-validationlayers)");
    case VK_ERROR_INCOMPATIBLE_DRIVER:
    case VK_ERROR_EXTENSION_NOT_PRESENT:
    case VK_ERROR_INITIALIZATION_FAILED:
        return SN_FAIL(error, SN_ERROR_NO_DEVICE, "there is no usable Vulkan driver: " SN_VK_INSTALL_HINT);
    default:
        return sn_vk_check(result, "start", error);
    }
}

static VkResult create_instance(sn_vk_device* device, name_list* extensions, bool validate) {
    const char* layer = "VK_LAYER_KHRONOS_validation";
    VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType =
            VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = receive_message,
        .pUserData = &device->gpu,
    };
    VkValidationFeatureEnableEXT synchronization =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT validation = {
        .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
        .pNext = &messenger,
        .enabledValidationFeatureCount = 1,
        .pEnabledValidationFeatures = &synchronization,
    };
    if (validate) {
        extensions->items[extensions->count++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
        extensions->items[extensions->count++] = VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME;
    }
    VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .pEngineName = "Sinew",
        .apiVersion = VK_API_VERSION_1_3,
    };
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = validate ? &validation : NULL,
        .pApplicationInfo = &application,
        .enabledLayerCount = validate ? 1 : 0,
        .ppEnabledLayerNames = &layer,
        .enabledExtensionCount = extensions->count,
        .ppEnabledExtensionNames = extensions->items,
    };
    sn_vk_instance_table* table = &device->instance_table;
    VkInstance instance;
    VkResult result = table->vkCreateInstance(&info, NULL, &instance);
    if (result != VK_SUCCESS) {
        return result;
    }
    device->instance = instance;
    sn_vk_load_instance(table, instance);
    return validate ? table->vkCreateDebugUtilsMessengerEXT(instance, &messenger, NULL, &device->messenger)
                    : VK_SUCCESS;
}

sn_status sn_vk_create_instance(sn_vk_device* device, bool validate, sn_diagnostic* error) {
    if (!sn_vk_load_library(&device->instance_table)) {
        return SN_FAIL(error, SN_ERROR_NO_DEVICE, "the Vulkan library cannot be loaded: " SN_VK_INSTALL_HINT);
    }
    const sn_gpu* gpu = &device->gpu;
    name_list extensions = {0};
    sn_status status = gpu->has_surface ? add_surface_extensions(device, &extensions, error) : SN_OK;
    if (status == SN_OK) {
        status = check_instance(create_instance(device, &extensions, validate), error);
    }
    if (status == SN_OK && gpu->has_surface &&
        !gpu->surface.create_vulkan_surface(gpu->surface.user, device->instance, &device->surface)) {
        device->surface = VK_NULL_HANDLE;
        return SN_FAIL(error, SN_ERROR_NO_DISPLAY, "the window cannot be given a Vulkan surface");
    }
    return status;
}

void sn_vk_destroy_instance(sn_vk_device* device) {
    const sn_vk_instance_table* table = &device->instance_table;
    if (device->surface) {
        table->vkDestroySurfaceKHR(device->instance, device->surface, NULL);
    }
    if (device->messenger) {
        table->vkDestroyDebugUtilsMessengerEXT(device->instance, device->messenger, NULL);
    }
    if (device->instance) {
        table->vkDestroyInstance(device->instance, NULL);
    }
}
