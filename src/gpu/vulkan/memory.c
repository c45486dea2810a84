// Shares a few large blocks of device memory among many resources: a driver may allow only 4,096.
#include "gpu/vulkan/device.h"

enum {
    SMALLEST_BLOCK = 4 << 20,
    LARGEST_SHARED_BLOCK = 128 << 20,
};

// Vulkan lists the types so that the first match has the fewest other properties.
static uint32_t find_type(const sn_vk_device* device, uint32_t allowed, VkMemoryPropertyFlags flags) {
    for (uint32_t i = 0; i < device->memory_properties.memoryTypeCount; i++) {
        if ((allowed >> i & 1) && (device->memory_properties.memoryTypes[i].propertyFlags & flags) == flags) {
            return i;
        }
    }
    return SN_NONE;
}

static uint32_t choose_type(const sn_vk_device* device, uint32_t allowed, sn_gpu_heap heap) {
    const VkMemoryPropertyFlags mappable =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkMemoryPropertyFlags preferred[] = {
        [SN_GPU_HEAP_DEVICE] = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
        [SN_GPU_HEAP_UPLOAD] = mappable,
        [SN_GPU_HEAP_DOWNLOAD] = mappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
    };
    uint32_t type = find_type(device, allowed, preferred[heap]);
    return type != SN_NONE ? type : find_type(device, allowed, preferred[heap] & mappable);
}

static void destroy_block(sn_vk_device* device, sn_vk_block* block) {
    sn_vk_block** link = &device->blocks;
    while (*link != block) {
        link = &(*link)->next;
    }
    *link = block->next;
    device->gpu.stats.memory_bytes -= block->size;
    device->gpu.stats.allocation_count--;
    device->table.vkFreeMemory(device->handle, block->memory, NULL);
    sn_ranges_free(&block->ranges);
    sn_free(device->gpu.context, block);
}

static VkResult take_range(sn_vk_block* block, const VkMemoryRequirements* needs,
                           sn_vk_allocation* allocation) {
    sn_status status = sn_ranges_take(&block->ranges, needs->size, needs->alignment, &allocation->range);
    if (status != SN_OK) {
        return status == SN_ERROR_LIMIT ? VK_ERROR_OUT_OF_DEVICE_MEMORY : VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    allocation->block = block;
    return VK_SUCCESS;
}

// `shape` gives the block's size, its type and what it holds.
static VkResult take_new_block(sn_vk_device* device, const sn_vk_block* shape, bool mapped,
                               const VkMemoryRequirements* needs, sn_vk_allocation* allocation) {
    sn_vk_block* block = sn_alloc(device->gpu.context, 1, sizeof *block);
    if (!block) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    *block = *shape;
    block->next = device->blocks;
    device->blocks = block;
    device->gpu.stats.memory_bytes += block->size;
    device->gpu.stats.allocation_count++;

    VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = block->size,
        .memoryTypeIndex = block->type,
    };
    VkResult result = sn_ranges_init(&block->ranges, device->gpu.context, block->size)
                          ? device->table.vkAllocateMemory(device->handle, &info, NULL, &block->memory)
                          : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result == VK_SUCCESS && mapped) {
        result =
            device->table.vkMapMemory(device->handle, block->memory, 0, VK_WHOLE_SIZE, 0, &block->mapped);
    }
    if (result == VK_SUCCESS) {
        result = take_range(block, needs, allocation);
    }
    if (result != VK_SUCCESS) {
        destroy_block(device, block);
    }
    return result;
}

static VkResult take_shared(sn_vk_device* device, sn_vk_block shape, const VkMemoryRequirements* needs,
                            sn_vk_allocation* allocation) {
    uint64_t held_bytes = 0;
    for (sn_vk_block* block = device->blocks; block; block = block->next) {
        if (block->type == shape.type && block->holds_images == shape.holds_images && !block->mapped) {
            VkResult result = take_range(block, needs, allocation);
            if (result != VK_ERROR_OUT_OF_DEVICE_MEMORY) {
                return result;
            }
            held_bytes += block->size;
        }
    }
    // Each new block adds half as much again, so a small scene stays small and a large one needs few.
    shape.size = SN_MIN(SN_MAX(held_bytes / 2, SMALLEST_BLOCK), LARGEST_SHARED_BLOCK);
    return shape.size > needs->size ? take_new_block(device, &shape, false, needs, allocation)
                                    : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

VkResult sn_vk_allocate(sn_vk_device* device, const VkMemoryRequirements* needs, sn_gpu_heap heap,
                        bool is_image, sn_vk_allocation* allocation) {
    sn_vk_block shape = {
        .size = needs->size,
        .type = choose_type(device, needs->memoryTypeBits, heap),
        .holds_images = is_image,
    };
    const VkPhysicalDeviceMemoryProperties* memory = &device->memory_properties;
    if (shape.type == SN_NONE ||
        needs->size > memory->memoryHeaps[memory->memoryTypes[shape.type].heapIndex].size) {
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    if (heap == SN_GPU_HEAP_DEVICE) {
        VkResult result = take_shared(device, shape, needs, allocation);
        if (result != VK_ERROR_OUT_OF_DEVICE_MEMORY) {
            return result;
        }
    }
    // A block of its own: for staging, for what is large, and when there is no room for a shared one.
    return take_new_block(device, &shape, heap != SN_GPU_HEAP_DEVICE, needs, allocation);
}

void sn_vk_free(sn_vk_device* device, sn_vk_allocation allocation) {
    if (allocation.block) {
        sn_ranges_give_back(&allocation.block->ranges, allocation.range);
        if (allocation.block->ranges.taken_count == 0) {
            destroy_block(device, allocation.block);
        }
    }
}
