// The only file that touches volk's global pointers. The build makes them private to it.
#define VOLK_IMPLEMENTATION
#include "gpu/vulkan/loader.h"

#include <pthread.h>

// Held while those pointers serve as scratch space. Nothing relies on them afterwards.
static pthread_mutex_t volk_lock = PTHREAD_MUTEX_INITIALIZER;

bool sn_vk_load_library(sn_vk_instance_table* table) {
    pthread_mutex_lock(&volk_lock);
    bool found = volkInitialize() == VK_SUCCESS;
    table->vkGetInstanceProcAddr = vkGetInstanceProcAddr;
    table->vkCreateInstance = vkCreateInstance;
    table->vkEnumerateInstanceExtensionProperties = vkEnumerateInstanceExtensionProperties;
    pthread_mutex_unlock(&volk_lock);
    return found;
}

void sn_vk_load_instance(sn_vk_instance_table* table, VkInstance instance) {
#define LOAD(name) table->name = (PFN_##name)table->vkGetInstanceProcAddr(instance, #name);
    SN_VK_INSTANCE_FUNCTIONS(LOAD)
#undef LOAD
}

void sn_vk_load_device(const sn_vk_instance_table* instance, VkDevice device, struct VolkDeviceTable* table) {
    pthread_mutex_lock(&volk_lock);
    vkGetDeviceProcAddr = instance->vkGetDeviceProcAddr;
    volkLoadDeviceTable(table, device);
    pthread_mutex_unlock(&volk_lock);
}
