// Copies and mip levels, gathered into batches, in which a level costs one barrier however many textures have
// it.
#include "gpu/vulkan/device.h"

static VkImageSubresourceLayers get_layers(const sn_gpu_texture_desc* desc, uint32_t level) {
    return (VkImageSubresourceLayers){sn_vk_get_aspect(desc), level, 0, sn_gpu_get_layer_count(desc)};
}

static VkBufferImageCopy get_copy(const sn_gpu_texture_desc* desc, uint32_t level, uint64_t offset) {
    sn_gpu_rect area = sn_gpu_get_level_area(desc, level);
    return (VkBufferImageCopy){
        .bufferOffset = offset,
        .imageSubresource = get_layers(desc, level),
        .imageExtent = {area.width, area.height, 1},
    };
}

static VkOffset3D get_far_corner(const sn_gpu_texture_desc* desc, uint32_t level) {
    return (VkOffset3D){(int32_t)sn_gpu_get_level_extent(desc->width, level),
                        (int32_t)sn_gpu_get_level_extent(desc->height, level), 1};
}

static void leave_rest(sn_vk_device* device, sn_vk_texture* texture, VkImageLayout layout) {
    sn_vk_lay_out(device, texture);
    sn_vk_transition_texture(device, texture, texture->resting_layout, layout);
}

static void transition_levels(sn_vk_device* device, const sn_vk_texture* texture, uint32_t first,
                              uint32_t count, VkImageLayout from, VkImageLayout to) {
    VkImageSubresourceRange range = {sn_vk_get_aspect(&texture->base.desc), first, count, 0,
                                     VK_REMAINING_ARRAY_LAYERS};
    sn_vk_transition_range(device, texture->image.handle, range, from, to);
}

// Making mips leaves every level but the last as a source.
static void return_to_rest(sn_vk_device* device, const sn_vk_texture* texture) {
    uint32_t source_count = texture->wants_mips ? texture->base.desc.level_count - 1 : 0;
    if (source_count > 0) {
        transition_levels(device, texture, 0, source_count, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                          texture->resting_layout);
    }
    transition_levels(device, texture, source_count, VK_REMAINING_MIP_LEVELS,
                      VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, texture->resting_layout);
}

bool sn_vk_begin_transfer(sn_vk_device* device, sn_vk_texture* texture) {
    sn_vk_flush_transfers(device);
    leave_rest(device, texture, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    return sn_vk_begin_work(device);
}

void sn_vk_end_transfer(sn_vk_device* device, const sn_vk_texture* texture) {
    sn_vk_transition_texture(device, texture, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, texture->resting_layout);
    sn_vk_barrier(device);
}

static void record_upload(sn_vk_device* device, const sn_vk_upload* upload) {
    VkCommandBuffer commands = device->frame->commands;
    VkBuffer from = sn_vk_get_buffer(upload->from.buffer);
    if (upload->buffer) {
        VkBufferCopy copy = {upload->from.offset, upload->offset, upload->from.size};
        device->table.vkCmdCopyBuffer(commands, from, sn_vk_get_buffer(upload->buffer), 1, &copy);
    } else {
        VkBufferImageCopy copy = get_copy(&upload->texture->base.desc, upload->level, upload->from.offset);
        device->table.vkCmdCopyBufferToImage(commands, from, upload->texture->image.handle,
                                             VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &copy);
    }
}

static void record_level(sn_vk_device* device, const sn_vk_texture* texture, uint32_t level) {
    const sn_gpu_texture_desc* desc = &texture->base.desc;
    VkImageBlit blit = {
        .srcSubresource = get_layers(desc, level - 1),
        .srcOffsets[1] = get_far_corner(desc, level - 1),
        .dstSubresource = get_layers(desc, level),
        .dstOffsets[1] = get_far_corner(desc, level),
    };
    device->table.vkCmdBlitImage(device->frame->commands, texture->image.handle,
                                 VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, texture->image.handle,
                                 VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &blit, VK_FILTER_LINEAR);
}

static bool wants_level(const sn_vk_texture* texture, uint32_t level) {
    return texture->wants_mips && level < texture->base.desc.level_count;
}

// False if no texture of the batch wants this level, or on failure.
static bool record_mips(sn_vk_device* device, uint32_t level) {
    const sn_vk_batch* batch = &device->batch;
    for (uint32_t i = 0; i < batch->textures.count; i++) {
        if (wants_level(batch->textures.items[i], level)) {
            transition_levels(device, batch->textures.items[i], level - 1, 1,
                              VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
        }
    }
    if (device->transitions.count == 0 || !sn_vk_begin_work(device)) {
        return false;
    }
    for (uint32_t i = 0; i < batch->textures.count; i++) {
        if (wants_level(batch->textures.items[i], level)) {
            record_level(device, batch->textures.items[i], level);
        }
    }
    return true;
}

void sn_vk_reset_batch(sn_vk_batch* batch) {
    batch->number++;
    batch->uploads.count = 0;
    batch->textures.count = 0;
}

void sn_vk_flush_transfers(sn_vk_device* device) {
    sn_vk_batch* batch = &device->batch;
    if (batch->uploads.count == 0 && batch->textures.count == 0) {
        return;
    }
    for (uint32_t i = 0; i < batch->textures.count; i++) {
        leave_rest(device, batch->textures.items[i], VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    }
    if (sn_vk_begin_work(device)) {
        for (uint32_t i = 0; i < batch->uploads.count; i++) {
            record_upload(device, &batch->uploads.items[i]);
        }
        uint32_t level = 1;
        while (record_mips(device, level)) {
            level++;
        }
    }
    for (uint32_t i = 0; i < batch->textures.count; i++) {
        return_to_rest(device, batch->textures.items[i]);
    }
    sn_vk_barrier(device);
    sn_vk_reset_batch(batch);
}

static void join_batch(sn_vk_device* device, sn_vk_texture* texture) {
    if (texture->batch == device->batch.number) {
        return;
    }
    texture->batch = device->batch.number;
    texture->wants_mips = false;
    if (!SN_ARRAY_PUSH(device->gpu.context, device->batch.textures, texture)) {
        sn_fail_memory(sn_gpu_get_failure(&device->gpu));
    }
}

static void add_upload(sn_vk_device* device, sn_vk_upload upload) {
    if (!SN_ARRAY_PUSH(device->gpu.context, device->batch.uploads, upload)) {
        sn_fail_memory(sn_gpu_get_failure(&device->gpu));
    }
}

void sn_vk_copy_to_buffer(sn_gpu* gpu, sn_gpu_span from, sn_gpu_buffer* to, uint64_t offset) {
    add_upload((sn_vk_device*)gpu, (sn_vk_upload){.from = from, .buffer = to, .offset = offset});
}

void sn_vk_copy_to_texture(sn_gpu* gpu, sn_gpu_span from, sn_gpu_texture* to, uint32_t level) {
    sn_vk_device* device = (sn_vk_device*)gpu;
    sn_vk_texture* texture = (sn_vk_texture*)to;
    // A batch makes its mips last, which would overwrite this later write or be made from it.
    if (texture->batch == device->batch.number && texture->wants_mips) {
        sn_vk_flush_transfers(device);
    }
    join_batch(device, texture);
    add_upload(device, (sn_vk_upload){.from = from, .texture = texture, .level = level});
}

void sn_vk_generate_mips(sn_gpu* gpu, sn_gpu_texture* texture) {
    join_batch((sn_vk_device*)gpu, (sn_vk_texture*)texture);
    ((sn_vk_texture*)texture)->wants_mips = true;
}

void sn_vk_copy_from_texture(sn_gpu* gpu, sn_gpu_texture* from, uint32_t level, sn_gpu_span to) {
    sn_vk_device* device = (sn_vk_device*)gpu;
    sn_vk_texture* texture = (sn_vk_texture*)from;
    if (sn_vk_begin_transfer(device, texture)) {
        VkBufferImageCopy copy = get_copy(&from->desc, level, to.offset);
        device->table.vkCmdCopyImageToBuffer(device->frame->commands, texture->image.handle,
                                             VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                             sn_vk_get_buffer(to.buffer), 1, &copy);
        sn_vk_end_transfer(device, texture);
    }
}

void sn_vk_copy_from_buffer(sn_gpu* gpu, sn_gpu_span from, sn_gpu_span to) {
    sn_vk_device* device = (sn_vk_device*)gpu;
    sn_vk_flush_transfers(device);
    if (sn_vk_begin_work(device)) {
        VkBufferCopy copy = {from.offset, to.offset, from.size};
        device->table.vkCmdCopyBuffer(device->frame->commands, sn_vk_get_buffer(from.buffer),
                                      sn_vk_get_buffer(to.buffer), 1, &copy);
        sn_vk_barrier(device);
    }
}
