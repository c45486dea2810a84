// Dispatches, passes and draws.
#include "gpu/vulkan/device.h"

static bool begin_overlapping_work(sn_vk_device* device) {
    sn_vk_flush_transfers(device);
    if (device->gpu.recording.overlaps_next && device->has_unordered_work && device->transitions.count == 0) {
        return device->gpu.failure.code == SN_OK;
    }
    return sn_vk_begin_work(device);
}

void sn_vk_dispatch(sn_gpu* gpu, uint32_t groups_x, uint32_t groups_y, uint32_t groups_z) {
    sn_vk_device* device = (sn_vk_device*)gpu;
    if (begin_overlapping_work(device) && sn_vk_bind(device)) {
        device->table.vkCmdDispatch(device->frame->commands, groups_x, groups_y, groups_z);
    }
}

void sn_vk_dispatch_indirect(sn_gpu* gpu, sn_gpu_span counts) {
    sn_vk_device* device = (sn_vk_device*)gpu;
    if (begin_overlapping_work(device) && sn_vk_bind(device)) {
        device->table.vkCmdDispatchIndirect(device->frame->commands, sn_vk_get_buffer(counts.buffer),
                                            counts.offset);
    }
}

void sn_vk_fill_buffer(sn_gpu* gpu, sn_gpu_span span, uint32_t word) {
    sn_vk_device* device = (sn_vk_device*)gpu;
    if (begin_overlapping_work(device)) {
        device->table.vkCmdFillBuffer(device->frame->commands, sn_vk_get_buffer(span.buffer), span.offset,
                                      span.size, word);
    }
}

static VkRenderingAttachmentInfo get_attachment(const sn_vk_texture* texture, bool clear) {
    return (VkRenderingAttachmentInfo){
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = texture->level_views[0],
        .imageLayout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
        .loadOp = clear ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
    };
}

void sn_vk_begin_pass(sn_gpu* gpu, sn_gpu_texture* color, sn_gpu_texture* depth, bool clear) {
    sn_vk_device* device = (sn_vk_device*)gpu;
    sn_vk_texture* color_texture = (sn_vk_texture*)color;
    const sn_vk_texture* depth_texture = (const sn_vk_texture*)depth;
    sn_vk_flush_transfers(device);
    sn_vk_lay_out(device, color_texture);
    // The clear replaces level 0; other levels must survive.
    VkImageLayout kept =
        !clear || color->desc.level_count > 1 ? color_texture->resting_layout : VK_IMAGE_LAYOUT_UNDEFINED;
    sn_vk_transition(device, color_texture->image.handle, kept, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
    sn_vk_transition_range(device, depth_texture->image.handle,
                           sn_vk_get_whole_range(VK_IMAGE_ASPECT_DEPTH_BIT),
                           clear ? VK_IMAGE_LAYOUT_UNDEFINED : VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
                           VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
    if (!sn_vk_begin_work(device)) {
        return;
    }
    VkRenderingAttachmentInfo color_attachment = get_attachment(color_texture, clear);
    VkRenderingAttachmentInfo depth_attachment = get_attachment(depth_texture, clear);
    VkRenderingInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea.extent = {color->desc.width, color->desc.height},
        .layerCount = 1,
        .colorAttachmentCount = 1,
        .pColorAttachments = &color_attachment,
        .pDepthAttachment = &depth_attachment,
    };
    // A negative height turns Vulkan's +Y down into +Y up.
    float height = (float)color->desc.height;
    VkViewport viewport = {.y = height, .width = (float)color->desc.width, .height = -height, .maxDepth = 1};
    VkCommandBuffer commands = device->frame->commands;
    device->table.vkCmdBeginRendering(commands, &info);
    device->table.vkCmdSetViewport(commands, 0, 1, &viewport);
    device->table.vkCmdSetScissor(commands, 0, 1, &info.renderArea);
}

void sn_vk_end_pass(sn_gpu* gpu) {
    sn_vk_device* device = (sn_vk_device*)gpu;
    const sn_vk_texture* color = (const sn_vk_texture*)gpu->recording.target;
    device->table.vkCmdEndRendering(device->frame->commands);
    sn_vk_transition(device, color->image.handle, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, color->resting_layout);
    sn_vk_barrier(device);
}

void sn_vk_draw(sn_gpu* gpu, const sn_gpu_draw_desc* desc) {
    sn_vk_device* device = (sn_vk_device*)gpu;
    if (!sn_vk_bind(device)) {
        return;
    }
    VkCommandBuffer commands = device->frame->commands;
    sn_vk_bound* bound = &device->bound;
    bool is_first_draw = !bound->has_drawn;
    bound->has_drawn = true;
    if (is_first_draw || desc->cull_back != bound->cull_back) {
        device->table.vkCmdSetCullMode(commands, desc->cull_back ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE);
        bound->cull_back = desc->cull_back;
    }
    if (is_first_draw || desc->mirrored != bound->mirrored) {
        device->table.vkCmdSetFrontFace(commands, desc->mirrored ? VK_FRONT_FACE_CLOCKWISE
                                                                 : VK_FRONT_FACE_COUNTER_CLOCKWISE);
        bound->mirrored = desc->mirrored;
    }
    if (!desc->indices) {
        device->table.vkCmdDraw(commands, desc->index_count, desc->instance_count, desc->first_index,
                                desc->first_instance);
        return;
    }
    if (desc->indices != bound->indices) {
        device->table.vkCmdBindIndexBuffer(commands, sn_vk_get_buffer(desc->indices), 0,
                                           VK_INDEX_TYPE_UINT32);
        bound->indices = desc->indices;
    }
    if (desc->commands) {
        device->table.vkCmdDrawIndexedIndirect(commands, sn_vk_get_buffer(desc->commands),
                                               desc->command_offset, 1, 0);
    } else {
        device->table.vkCmdDrawIndexed(commands, desc->index_count, desc->instance_count, desc->first_index,
                                       0, desc->first_instance);
    }
}
