// Pipeline layouts, and the descriptor sets that carry the bindings to a draw or a dispatch.
#include "gpu/vulkan/device.h"

#include "base/table.h"

#include <string.h>

enum {
    SETS_PER_POOL = 64,
    CONSTANT_STAGES = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT,
};

static VkDescriptorType get_descriptor_type(const sn_gpu_slots* slots, uint32_t slot) {
    if (slots->uniform_buffers >> slot & 1) {
        return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    }
    if (slots->storage_buffers >> slot & 1) {
        return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    }
    return slots->textures >> slot & 1 ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                                       : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
}

static VkResult create_layout(sn_vk_device* device, sn_vk_layout* layout) {
    VkShaderStageFlags stages = layout->bind_point == VK_PIPELINE_BIND_POINT_COMPUTE
                                    ? VK_SHADER_STAGE_COMPUTE_BIT
                                    : VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
    VkDescriptorSetLayoutBinding bindings[SN_GPU_SLOT_COUNT];
    VkDescriptorSetLayoutCreateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .pBindings = bindings,
    };
    for (uint64_t rest = sn_gpu_slots_get_all(&layout->slots); rest; rest &= rest - 1) {
        uint32_t slot = (uint32_t)__builtin_ctzll(rest);
        bindings[set_info.bindingCount++] =
            (VkDescriptorSetLayoutBinding){slot, get_descriptor_type(&layout->slots, slot), 1, stages, NULL};
    }
    VkResult result =
        device->table.vkCreateDescriptorSetLayout(device->handle, &set_info, NULL, &layout->set_layout);
    if (result != VK_SUCCESS) {
        return result;
    }
    VkPushConstantRange constants = {CONSTANT_STAGES, 0, SN_GPU_PUSH_BYTES};
    VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &layout->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &constants,
    };
    return device->table.vkCreatePipelineLayout(device->handle, &info, NULL, &layout->handle);
}

static void destroy_layout(sn_vk_device* device, sn_vk_layout* layout) {
    device->table.vkDestroyPipelineLayout(device->handle, layout->handle, NULL);
    device->table.vkDestroyDescriptorSetLayout(device->handle, layout->set_layout, NULL);
    for (uint32_t i = 0; i < SN_GPU_FRAMES_IN_FLIGHT; i++) {
        sn_free(device->gpu.context, layout->sets[i].all.items);
    }
    sn_free(device->gpu.context, layout);
}

VkResult sn_vk_get_layout(sn_vk_device* device, const sn_gpu_slots* slots, VkPipelineBindPoint bind_point,
                          sn_vk_layout** layout) {
    for (*layout = device->layouts; *layout; *layout = (*layout)->next) {
        if ((*layout)->bind_point == bind_point && memcmp(&(*layout)->slots, slots, sizeof *slots) == 0) {
            return VK_SUCCESS;
        }
    }
    sn_vk_layout* created = sn_alloc(device->gpu.context, 1, sizeof *created);
    if (!created) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    *created = (sn_vk_layout){.slots = *slots, .bind_point = bind_point, .next = device->layouts};
    VkResult result = create_layout(device, created);
    if (result != VK_SUCCESS) {
        destroy_layout(device, created);
        return result;
    }
    *layout = device->layouts = created;
    return VK_SUCCESS;
}

void sn_vk_destroy_layouts(sn_vk_device* device) {
    for (uint32_t i = 0; i < device->descriptor_pools.count; i++) {
        device->table.vkDestroyDescriptorPool(device->handle, device->descriptor_pools.items[i], NULL);
    }
    sn_free(device->gpu.context, device->descriptor_pools.items);
    while (device->layouts) {
        sn_vk_layout* next = device->layouts->next;
        destroy_layout(device, device->layouts);
        device->layouts = next;
    }
}

// Sized for the largest sets, so that counting sets tells when it is full.
static VkResult add_pool(sn_vk_device* device) {
    if (!SN_ARRAY_RESERVE(device->gpu.context, device->descriptor_pools,
                          (size_t)device->descriptor_pools.count + 1)) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    static const VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, SETS_PER_POOL * SN_GPU_SLOT_COUNT},
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, SETS_PER_POOL * SN_GPU_SLOT_COUNT},
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, SETS_PER_POOL * SN_GPU_SLOT_COUNT},
        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, SETS_PER_POOL * SN_GPU_SLOT_COUNT},
    };
    VkDescriptorPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = SETS_PER_POOL,
        .poolSizeCount = SN_COUNT_OF(sizes),
        .pPoolSizes = sizes,
    };
    VkDescriptorPool* pool = &device->descriptor_pools.items[device->descriptor_pools.count];
    VkResult result = device->table.vkCreateDescriptorPool(device->handle, &info, NULL, pool);
    device->descriptor_pools.count += result == VK_SUCCESS;
    return result;
}

static VkResult allocate_set(sn_vk_device* device, const sn_vk_layout* layout, VkDescriptorSet* set) {
    uint32_t pool = device->set_count / SETS_PER_POOL;
    VkResult result = pool == device->descriptor_pools.count ? add_pool(device) : VK_SUCCESS;
    if (result != VK_SUCCESS) {
        return result;
    }
    device->set_count++;
    VkDescriptorSetAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = device->descriptor_pools.items[pool],
        .descriptorSetCount = 1,
        .pSetLayouts = &layout->set_layout,
    };
    return device->table.vkAllocateDescriptorSets(device->handle, &info, set);
}

// NULL, and a failure of the recording, if there is none to be had.
static sn_vk_set* take_set(sn_vk_device* device, sn_vk_layout* layout) {
    sn_gpu* gpu = &device->gpu;
    sn_vk_sets* sets = &layout->sets[gpu->serial % SN_GPU_FRAMES_IN_FLIGHT];
    if (sets->serial != gpu->serial) {
        sets->serial = gpu->serial;
        sets->taken_count = 0;
    }
    if (sets->taken_count == sets->all.count) {
        sn_vk_set added = {0};
        VkResult result = SN_ARRAY_RESERVE(gpu->context, sets->all, (size_t)sets->all.count + 1)
                              ? allocate_set(device, layout, &added.handle)
                              : VK_ERROR_OUT_OF_HOST_MEMORY;
        if (sn_vk_check(result, "bind resources", sn_gpu_get_failure(gpu)) != SN_OK) {
            return NULL;
        }
        sets->all.items[sets->all.count++] = added;
    }
    return &sets->all.items[sets->taken_count++];
}

// Resources go by their numbers, since a new one may get a dead one's address.
static uint64_t hash_binding(const sn_gpu_binding* binding, uint32_t slot) {
    if (binding->texture) {
        uint64_t sampler = binding->sampler ? binding->sampler->resource.number : 0;
        uint64_t words[] = {slot, binding->texture->resource.number, sampler, binding->level};
        return sn_hash(words, sizeof words, 0);
    }
    uint64_t words[] = {slot, binding->span.buffer->resource.number, binding->span.offset,
                        binding->span.size};
    return sn_hash(words, sizeof words, 0);
}

// Returns a hash of what is in these slots. Most draws change few, and only those are looked at again.
static uint64_t take_in_bindings(sn_vk_device* device, uint64_t slots) {
    sn_vk_bound* bound = &device->bound;
    for (uint64_t rest = slots & ~bound->hashed_slots; rest; rest &= rest - 1) {
        uint32_t slot = (uint32_t)__builtin_ctzll(rest);
        const sn_gpu_binding* binding = &device->gpu.recording.bindings[slot];
        bound->binding_hashes[slot] = hash_binding(binding, slot);
        // One that was laid out by a recording that failed needs it again, whether or not its set is written.
        if (binding->texture) {
            sn_vk_lay_out(device, (sn_vk_texture*)binding->texture);
        }
    }
    bound->hashed_slots |= slots;
    uint64_t sum = 0;
    for (uint64_t rest = slots; rest; rest &= rest - 1) {
        sum += bound->binding_hashes[__builtin_ctzll(rest)];
    }
    return sum | 1; // 0 is a new set's
}

static VkDescriptorImageInfo describe_image(const sn_gpu_binding* binding) {
    const sn_vk_texture* texture = (const sn_vk_texture*)binding->texture;
    const sn_vk_sampler* sampler = (const sn_vk_sampler*)binding->sampler;
    return (VkDescriptorImageInfo){
        .sampler = sampler ? sampler->handle : VK_NULL_HANDLE,
        .imageView = sampler ? texture->view : texture->level_views[binding->level],
        .imageLayout = texture->resting_layout,
    };
}

static void write_set(sn_vk_device* device, const sn_gpu_slots* slots, VkDescriptorSet set) {
    VkWriteDescriptorSet writes[SN_GPU_SLOT_COUNT];
    VkDescriptorBufferInfo buffers[SN_GPU_SLOT_COUNT];
    VkDescriptorImageInfo images[SN_GPU_SLOT_COUNT];
    uint32_t count = 0;
    for (uint64_t rest = sn_gpu_slots_get_all(slots); rest; rest &= rest - 1, count++) {
        uint32_t slot = (uint32_t)__builtin_ctzll(rest);
        const sn_gpu_binding* binding = &device->gpu.recording.bindings[slot];
        writes[count] = (VkWriteDescriptorSet){
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = set,
            .dstBinding = slot,
            .descriptorCount = 1,
            .descriptorType = get_descriptor_type(slots, slot),
        };
        if (binding->texture) {
            images[count] = describe_image(binding);
            writes[count].pImageInfo = &images[count];
        } else {
            sn_gpu_span span = binding->span;
            buffers[count] = (VkDescriptorBufferInfo){sn_vk_get_buffer(span.buffer), span.offset, span.size};
            writes[count].pBufferInfo = &buffers[count];
        }
    }
    device->table.vkUpdateDescriptorSets(device->handle, count, writes, 0, NULL);
}

bool sn_vk_bind(sn_vk_device* device) {
    const sn_gpu_recording* recording = &device->gpu.recording;
    const sn_vk_pipeline* pipeline = (const sn_vk_pipeline*)recording->pipeline;
    sn_vk_layout* layout = pipeline->layout;
    VkCommandBuffer commands = device->frame->commands;
    if (pipeline != device->bound.pipeline) {
        device->table.vkCmdBindPipeline(commands, layout->bind_point, pipeline->handle);
        device->bound.pipeline = pipeline;
    }
    bool is_new_layout = layout != device->bound.layout;
    device->bound.layout = layout;
    if (is_new_layout || recording->changed_constants) {
        device->table.vkCmdPushConstants(commands, layout->handle, CONSTANT_STAGES, 0, SN_GPU_PUSH_BYTES,
                                         recording->constants);
    }
    device->bound.hashed_slots &= ~recording->changed_slots;
    uint64_t slots = sn_gpu_slots_get_all(&layout->slots);
    if (slots & (is_new_layout ? UINT64_MAX : recording->changed_slots)) {
        sn_vk_set* set = take_set(device, layout);
        if (!set) {
            return false;
        }
        uint64_t content = take_in_bindings(device, slots);
        if (content != set->content) {
            write_set(device, &layout->slots, set->handle);
            set->content = content;
        }
        device->table.vkCmdBindDescriptorSets(commands, layout->bind_point, layout->handle, 0, 1,
                                              &set->handle, 0, NULL);
    }
    return true;
}
