// Command buffers, their submission, and their timestamps.
#include "gpu/vulkan/device.h"

enum {
    QUERY_COUNT = SN_GPU_MAX_MARKS + 2
};

static VkResult create_frame(sn_vk_device* device, sn_vk_frame* frame) {
    VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
        .queueFamilyIndex = device->queue_family,
    };
    VkResult result = device->table.vkCreateCommandPool(device->handle, &pool, NULL, &frame->pool);
    if (result == VK_SUCCESS) {
        VkCommandBuffer buffers[2] = {0};
        VkCommandBufferAllocateInfo info = {
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
            .commandPool = frame->pool,
            .commandBufferCount = SN_COUNT_OF(buffers),
        };
        result = device->table.vkAllocateCommandBuffers(device->handle, &info, buffers);
        frame->prologue = buffers[0];
        frame->commands = buffers[1];
    }
    if (result == VK_SUCCESS) {
        VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
        result = device->table.vkCreateFence(device->handle, &info, NULL, &frame->fence);
    }
    if (result == VK_SUCCESS && device->timestamp_bits > 0) {
        VkQueryPoolCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
            .queryType = VK_QUERY_TYPE_TIMESTAMP,
            .queryCount = QUERY_COUNT,
        };
        result = device->table.vkCreateQueryPool(device->handle, &info, NULL, &frame->timestamps);
    }
    return result;
}

VkResult sn_vk_create_frames(sn_vk_device* device) {
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < SN_GPU_FRAMES_IN_FLIGHT && result == VK_SUCCESS; i++) {
        result = create_frame(device, &device->frames[i]);
    }
    return result;
}

void sn_vk_destroy_frames(sn_vk_device* device) {
    sn_context* context = device->gpu.context;
    for (uint32_t i = 0; i < SN_GPU_FRAMES_IN_FLIGHT; i++) {
        sn_vk_frame* frame = &device->frames[i];
        device->table.vkDestroyCommandPool(device->handle, frame->pool, NULL);
        device->table.vkDestroyFence(device->handle, frame->fence, NULL);
        device->table.vkDestroyQueryPool(device->handle, frame->timestamps, NULL);
    }
    sn_free(context, device->batch.uploads.items);
    sn_free(context, device->batch.textures.items);
    sn_free(context, device->new_textures.items);
    sn_free(context, device->transitions.items);
}

static void write_timestamp(sn_vk_device* device, VkCommandBuffer commands, uint32_t query) {
    if (device->frame->timed) {
        device->table.vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                           device->frame->timestamps, query);
    }
}

void sn_vk_mark(sn_gpu* gpu, uint32_t timer) {
    sn_vk_device* device = (sn_vk_device*)gpu;
    sn_vk_frame* frame = device->frame;
    if (frame->mark_count < SN_GPU_MAX_MARKS) {
        sn_vk_flush_transfers(device);
        frame->mark_timers[frame->mark_count++] = (uint8_t)timer;
        write_timestamp(device, frame->commands, frame->mark_count);
    }
}

sn_status sn_vk_begin(sn_gpu* gpu, bool timed, sn_diagnostic* error) {
    sn_vk_device* device = (sn_vk_device*)gpu;
    sn_vk_frame* frame = &device->frames[gpu->serial % SN_GPU_FRAMES_IN_FLIGHT];
    frame->mark_count = 0;
    frame->timed = timed && frame->timestamps;
    device->frame = frame;
    device->bound = (sn_vk_bound){0};
    device->new_textures.count = 0;
    device->transitions.count = 0;
    device->has_unordered_work = false; // the prologue ends with a barrier
    sn_vk_reset_batch(&device->batch);
    sn_vk_collect_swapchains(device);

    VkCommandBufferBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    };
    VkResult result = device->table.vkResetCommandPool(device->handle, frame->pool, 0);
    if (result == VK_SUCCESS) {
        result = device->table.vkBeginCommandBuffer(frame->prologue, &info);
    }
    if (result == VK_SUCCESS) {
        result = device->table.vkBeginCommandBuffer(frame->commands, &info);
    }
    if (result == VK_SUCCESS && frame->timed) {
        device->table.vkCmdResetQueryPool(frame->commands, frame->timestamps, 0, QUERY_COUNT);
        write_timestamp(device, frame->commands, 0);
    }
    return sn_vk_check(result, "begin a frame", error);
}

// `image` is the swapchain's image that the commands fill, or SN_NONE.
static VkResult queue_frame(sn_vk_device* device, uint32_t image) {
    sn_vk_frame* frame = device->frame;
    VkResult result = device->table.vkEndCommandBuffer(frame->prologue);
    if (result == VK_SUCCESS) {
        result = device->table.vkEndCommandBuffer(frame->commands);
    }
    if (result == VK_SUCCESS) {
        result = device->table.vkResetFences(device->handle, 1, &frame->fence);
    }
    if (result != VK_SUCCESS) {
        return result;
    }
    const VkCommandBufferSubmitInfo buffers[] = {
        {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = frame->prologue},
        {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = frame->commands},
    };
    VkSemaphoreSubmitInfo acquired = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
        .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
    };
    VkSemaphoreSubmitInfo drawn = acquired;
    VkSubmitInfo2 info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
        .pWaitSemaphoreInfos = &acquired,
        .commandBufferInfoCount = SN_COUNT_OF(buffers),
        .pCommandBufferInfos = buffers,
        .pSignalSemaphoreInfos = &drawn,
    };
    if (image != SN_NONE) {
        acquired.semaphore = device->swapchain->acquired[device->gpu.serial % SN_GPU_FRAMES_IN_FLIGHT];
        drawn.semaphore = device->swapchain->images[image].drawn;
        info.waitSemaphoreInfoCount = 1;
        info.signalSemaphoreInfoCount = 1;
    }
    return device->table.vkQueueSubmit2(device->queue, 1, &info, frame->fence);
}

void sn_vk_submit(sn_gpu* gpu, sn_gpu_texture* present) {
    sn_vk_device* device = (sn_vk_device*)gpu;
    uint32_t image = SN_NONE;
    sn_vk_flush_transfers(device);
    if (present && gpu->failure.code == SN_OK) {
        image = sn_vk_record_present(device, (sn_vk_texture*)present);
    }
    write_timestamp(device, device->frame->commands, device->frame->mark_count + 1);
    sn_vk_record_prologue(device);
    if (gpu->failure.code != SN_OK ||
        sn_vk_check(queue_frame(device, image), "run a frame", &gpu->failure) != SN_OK) {
        if (image != SN_NONE) {
            device->swapchain->is_stale = true; // its image and semaphore can never be given back
        }
        return;
    }
    device->frame->serial = gpu->serial;
    for (uint32_t i = 0; i < device->new_textures.count; i++) {
        device->new_textures.items[i]->is_laid_out = true;
    }
    if (image != SN_NONE) {
        sn_vk_check(sn_vk_present(device, image), "show a picture", &gpu->failure);
    }
}

static double get_milliseconds(const sn_vk_device* device, uint64_t start, uint64_t end) {
    uint64_t elapsed = (end - start) & (UINT64_MAX >> (64 - device->timestamp_bits));
    return (double)elapsed * device->properties.limits.timestampPeriod * 1e-6;
}

static VkResult read_timestamps(sn_vk_device* device, const sn_vk_frame* frame) {
    uint64_t ticks[QUERY_COUNT] = {0};
    VkResult result = device->table.vkGetQueryPoolResults(
        device->handle, frame->timestamps, 0, frame->mark_count + 2, sizeof ticks, ticks, sizeof *ticks,
        VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    if (result != VK_SUCCESS) {
        return result;
    }
    sn_gpu_stats* stats = &device->gpu.stats;
    for (uint32_t timer = 0; timer < SN_GPU_MAX_TIMERS; timer++) {
        stats->timer_ms[timer] = 0;
    }
    for (uint32_t i = 0; i < frame->mark_count; i++) {
        stats->timer_ms[frame->mark_timers[i]] += get_milliseconds(device, ticks[i], ticks[i + 1]);
    }
    stats->total_ms = get_milliseconds(device, ticks[0], ticks[frame->mark_count + 1]);
    return VK_SUCCESS;
}

sn_status sn_vk_wait(sn_gpu* gpu, uint64_t serial, sn_diagnostic* error) {
    sn_vk_device* device = (sn_vk_device*)gpu;
    for (uint32_t age = 1; age <= SN_GPU_FRAMES_IN_FLIGHT; age++) { // oldest first
        sn_vk_frame* frame = &device->frames[(gpu->serial + age) % SN_GPU_FRAMES_IN_FLIGHT];
        if (frame->serial == 0 || frame->serial > serial) {
            continue;
        }
        VkResult result =
            device->table.vkWaitForFences(device->handle, 1, &frame->fence, VK_TRUE, UINT64_MAX);
        if (result == VK_SUCCESS && frame->timed) {
            result = read_timestamps(device, frame);
        }
        if (result < VK_SUCCESS) {
            return sn_vk_check(result, "finish a frame", error);
        }
        frame->serial = 0;
    }
    return SN_OK;
}
