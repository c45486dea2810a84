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

static VkRenderingAttachmentInfo attach(sn_vk_device* device, sn_gpu_texture* target, bool keep) {
    sn_vk_texture* texture = (sn_vk_texture*)target;
    sn_vk_lay_out(device, texture);
    // A clear replaces level 0; other levels must survive.
    VkImageLayout from =
        keep || target->desc.level_count > 1 ? texture->resting_layout : VK_IMAGE_LAYOUT_UNDEFINED;
    sn_vk_transition_texture(device, texture, from, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
    return (VkRenderingAttachmentInfo){
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = texture->level_views[0],
        .imageLayout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
        .loadOp = keep ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_CLEAR,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
    };
}

static void detach(sn_vk_device* device, const sn_gpu_texture* target) {
    const sn_vk_texture* texture = (const sn_vk_texture*)target;
    sn_vk_transition_texture(device, texture, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, texture->resting_layout);
}

void sn_vk_begin_pass(sn_gpu* gpu, const sn_gpu_pass_desc* desc) {
    sn_vk_device* device = (sn_vk_device*)gpu;
    sn_vk_flush_transfers(device);
    VkRenderingAttachmentInfo colors[SN_GPU_MAX_COLORS], depth;
    VkRenderingInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea.extent = {gpu->recording.target->desc.width, gpu->recording.target->desc.height},
        .layerCount = 1,
        .colorAttachmentCount = sn_gpu_pass_count_colors(desc),
        .pColorAttachments = colors,
    };
    for (uint32_t i = 0; i < info.colorAttachmentCount; i++) {
        colors[i] = attach(device, desc->colors[i], desc->keep_colors);
    }
    if (desc->depth) {
        depth = attach(device, desc->depth, desc->keep_depth);
        info.pDepthAttachment = &depth;
    }
    if (sn_vk_begin_work(device)) {
        device->table.vkCmdBeginRendering(device->frame->commands, &info);
    }
}

void sn_vk_set_viewport(sn_gpu* gpu, sn_gpu_rect area) {
    sn_vk_device* device = (sn_vk_device*)gpu;
    // A negative height turns Vulkan's +Y down into +Y up.
    VkViewport viewport = {
        (float)area.x, (float)(area.y + area.height), (float)area.width, -(float)area.height, 0, 1};
    device->table.vkCmdSetViewport(device->frame->commands, 0, 1, &viewport);
}

void sn_vk_set_scissor(sn_gpu* gpu, sn_gpu_rect area) {
    sn_vk_device* device = (sn_vk_device*)gpu;
    VkRect2D scissor = {{(int32_t)area.x, (int32_t)area.y}, {area.width, area.height}};
    device->table.vkCmdSetScissor(device->frame->commands, 0, 1, &scissor);
}

void sn_vk_end_pass(sn_gpu* gpu) {
    sn_vk_device* device = (sn_vk_device*)gpu;
    const sn_gpu_pass_desc* pass = &gpu->recording.pass;
    device->table.vkCmdEndRendering(device->frame->commands);
    for (uint32_t i = 0; i < sn_gpu_pass_count_colors(pass); i++) {
        detach(device, pass->colors[i]);
    }
    if (pass->depth) {
        detach(device, pass->depth);
    }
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
    if (!desc->indices && desc->commands) {
        device->table.vkCmdDrawIndirect(commands, sn_vk_get_buffer(desc->commands), desc->command_offset, 1,
                                        0);
        return;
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
