// Ordering. One barrier on all memory separates each pass, dispatch and batch of transfers from the next, so
// no resource's state is tracked and the cost does not grow with their number.
#include "gpu/vulkan/device.h"

#define ALL_STAGES VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT
#define ALL_ACCESS (VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT)

void sn_vk_lay_out(sn_vk_device* device, sn_vk_texture* texture) {
    if (texture->is_laid_out || texture->laid_out_by == device->gpu.serial) {
        return;
    }
    texture->laid_out_by = device->gpu.serial;
    if (!SN_ARRAY_PUSH(device->gpu.context, device->new_textures, texture)) {
        sn_fail_memory(sn_gpu_get_failure(&device->gpu));
    }
}

void sn_vk_transition_range(sn_vk_device* device, VkImage image, VkImageSubresourceRange range,
                            VkImageLayout from, VkImageLayout to) {
    VkImageMemoryBarrier2 transition = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
        .srcStageMask = ALL_STAGES,
        .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
        .dstStageMask = ALL_STAGES,
        .dstAccessMask = ALL_ACCESS,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = range,
    };
    if (from != to && !SN_ARRAY_PUSH(device->gpu.context, device->transitions, transition)) {
        sn_fail_memory(sn_gpu_get_failure(&device->gpu));
    }
}

static void record_barrier(sn_vk_device* device, VkCommandBuffer commands) {
    static const VkMemoryBarrier2 memory = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
        .srcStageMask = ALL_STAGES,
        .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
        .dstStageMask = ALL_STAGES | VK_PIPELINE_STAGE_2_HOST_BIT, // the host reads downloads
        .dstAccessMask = ALL_ACCESS,
    };
    VkDependencyInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .memoryBarrierCount = 1,
        .pMemoryBarriers = &memory,
        .imageMemoryBarrierCount = device->transitions.count,
        .pImageMemoryBarriers = device->transitions.items,
    };
    if (device->gpu.failure.code == SN_OK) {
        device->table.vkCmdPipelineBarrier2(commands, &info);
    }
    device->transitions.count = 0;
}

void sn_vk_barrier(sn_vk_device* device) {
    if (device->has_unordered_work || device->transitions.count > 0) {
        record_barrier(device, device->frame->commands);
        device->has_unordered_work = false;
    }
}

bool sn_vk_begin_work(sn_vk_device* device) {
    sn_vk_barrier(device);
    device->has_unordered_work = true;
    return device->gpu.failure.code == SN_OK;
}

void sn_vk_record_prologue(sn_vk_device* device) {
    for (uint32_t i = 0; i < device->new_textures.count; i++) {
        const sn_vk_texture* texture = device->new_textures.items[i];
        sn_vk_transition_texture(device, texture, VK_IMAGE_LAYOUT_UNDEFINED, texture->resting_layout);
    }
    record_barrier(device, device->frame->prologue);
}
