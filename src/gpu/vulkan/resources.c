// Buffers, textures and samplers.
#include "gpu/vulkan/device.h"

VkFormat sn_vk_get_format(sn_gpu_format format) {
    static const VkFormat formats[] = {
        [SN_GPU_RGBA8] = VK_FORMAT_R8G8B8A8_UNORM,
        [SN_GPU_RGBA8_SRGB] = VK_FORMAT_R8G8B8A8_SRGB,
        [SN_GPU_RGBA16F] = VK_FORMAT_R16G16B16A16_SFLOAT,
        [SN_GPU_RGBA32F] = VK_FORMAT_R32G32B32A32_SFLOAT,
        [SN_GPU_R16F] = VK_FORMAT_R16_SFLOAT,
        [SN_GPU_R32F] = VK_FORMAT_R32_SFLOAT,
        [SN_GPU_R32UI] = VK_FORMAT_R32_UINT,
        [SN_GPU_DEPTH32F] = VK_FORMAT_D32_SFLOAT,
        [SN_GPU_BC5] = VK_FORMAT_BC5_UNORM_BLOCK,
        [SN_GPU_BC7] = VK_FORMAT_BC7_UNORM_BLOCK,
        [SN_GPU_BC7_SRGB] = VK_FORMAT_BC7_SRGB_BLOCK,
    };
    return formats[format];
}

VkImageSubresourceRange sn_vk_get_whole_range(VkImageAspectFlags aspect) {
    return (VkImageSubresourceRange){aspect, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS};
}

static VkResult create_buffer(sn_vk_device* device, sn_vk_buffer* buffer) {
    static const VkBufferUsageFlags usages[] = {
        [SN_GPU_HEAP_DEVICE] = VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                               VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                               VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
        [SN_GPU_HEAP_UPLOAD] = VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
        [SN_GPU_HEAP_DOWNLOAD] = VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = buffer->base.size,
        .usage = usages[buffer->base.heap],
    };
    VkResult result = device->table.vkCreateBuffer(device->handle, &info, NULL, &buffer->handle);
    if (result != VK_SUCCESS) {
        return result;
    }
    VkMemoryRequirements needs;
    device->table.vkGetBufferMemoryRequirements(device->handle, buffer->handle, &needs);
    result = sn_vk_allocate(device, &needs, buffer->base.heap, false, &buffer->allocation);
    if (result != VK_SUCCESS) {
        return result;
    }
    buffer->base.mapped = buffer->allocation.block->mapped;
    return device->table.vkBindBufferMemory(device->handle, buffer->handle, buffer->allocation.block->memory,
                                            buffer->allocation.range.offset);
}

VkResult sn_vk_create_image(sn_vk_device* device, const VkImageCreateInfo* info, sn_vk_image* image) {
    VkResult result = device->table.vkCreateImage(device->handle, info, NULL, &image->handle);
    if (result != VK_SUCCESS) {
        return result;
    }
    VkMemoryRequirements needs;
    device->table.vkGetImageMemoryRequirements(device->handle, image->handle, &needs);
    result = sn_vk_allocate(device, &needs, SN_GPU_HEAP_DEVICE, true, &image->allocation);
    if (result != VK_SUCCESS) {
        return result;
    }
    return device->table.vkBindImageMemory(device->handle, image->handle, image->allocation.block->memory,
                                           image->allocation.range.offset);
}

void sn_vk_destroy_image(sn_vk_device* device, const sn_vk_image* image) {
    device->table.vkDestroyImage(device->handle, image->handle, NULL);
    sn_vk_free(device, image->allocation);
}

static VkImageUsageFlags get_image_usage(const sn_gpu_texture_desc* desc) {
    const VkImageUsageFlags usages[] = {
        [SN_GPU_SAMPLED] = 0,
        [SN_GPU_STORAGE] = VK_IMAGE_USAGE_STORAGE_BIT,
        [SN_GPU_TARGET] = desc->format == SN_GPU_DEPTH32F ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                                          : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
    };
    VkImageUsageFlags copies = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    return VK_IMAGE_USAGE_SAMPLED_BIT | usages[desc->usage] | (desc->sample_count == 1 ? copies : 0);
}

static VkResult create_views(sn_vk_device* device, sn_vk_texture* texture) {
    const sn_gpu_texture_desc* desc = &texture->base.desc;
    VkImageViewType flat_type =
        desc->cube || desc->layer_count > 0 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
    VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = texture->image.handle,
        .viewType = desc->cube ? VK_IMAGE_VIEW_TYPE_CUBE : flat_type,
        .format = sn_vk_get_format(desc->format),
        .subresourceRange = sn_vk_get_whole_range(sn_vk_get_aspect(desc)),
    };
    VkResult result = device->table.vkCreateImageView(device->handle, &info, NULL, &texture->view);

    info.viewType = flat_type;
    info.subresourceRange.levelCount = 1;
    uint32_t count = desc->usage == SN_GPU_SAMPLED ? 0 : desc->level_count;
    for (uint32_t level = 0; level < count && result == VK_SUCCESS; level++) {
        info.subresourceRange.baseMipLevel = level;
        result = device->table.vkCreateImageView(device->handle, &info, NULL, &texture->level_views[level]);
    }
    return result;
}

static VkResult create_texture(sn_vk_device* device, sn_vk_texture* texture) {
    const sn_gpu_texture_desc* desc = &texture->base.desc;
    texture->resting_layout =
        desc->usage == SN_GPU_STORAGE ? VK_IMAGE_LAYOUT_GENERAL : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = desc->cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = sn_vk_get_format(desc->format),
        .extent = {desc->width, desc->height, 1},
        .mipLevels = desc->level_count,
        .arrayLayers = sn_gpu_get_layer_count(desc),
        .samples = (VkSampleCountFlagBits)desc->sample_count,
        .usage = get_image_usage(desc),
    };
    VkResult result = sn_vk_create_image(device, &info, &texture->image);
    return result == VK_SUCCESS ? create_views(device, texture) : result;
}

static void destroy_texture(sn_vk_device* device, const sn_vk_texture* texture) {
    for (uint32_t level = 0; level < SN_GPU_MAX_LEVELS && texture->level_views[level]; level++) {
        device->table.vkDestroyImageView(device->handle, texture->level_views[level], NULL);
    }
    device->table.vkDestroyImageView(device->handle, texture->view, NULL);
    sn_vk_destroy_image(device, &texture->image);
}

static VkResult create_sampler(sn_vk_device* device, sn_vk_sampler* sampler) {
    static const VkSamplerAddressMode wraps[] = {
        [SN_GPU_REPEAT] = VK_SAMPLER_ADDRESS_MODE_REPEAT,
        [SN_GPU_MIRROR] = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
        [SN_GPU_CLAMP] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
    };
    const sn_gpu_sampler_desc* desc = &sampler->base.desc;
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = desc->nearest_mag ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
        .minFilter = desc->nearest_min ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
        .mipmapMode = desc->nearest_mip || desc->no_mips ? VK_SAMPLER_MIPMAP_MODE_NEAREST
                                                         : VK_SAMPLER_MIPMAP_MODE_LINEAR,
        .addressModeU = wraps[desc->wrap_u],
        .addressModeV = wraps[desc->wrap_v],
        .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .anisotropyEnable = desc->anisotropic && device->max_anisotropy > 1,
        .maxAnisotropy = device->max_anisotropy,
        // A quarter rounds to level 0, yet is above 0, where the min filter takes over.
        .maxLod = desc->no_mips ? 0.25f : VK_LOD_CLAMP_NONE,
    };
    return device->table.vkCreateSampler(device->handle, &info, NULL, &sampler->handle);
}

sn_status sn_vk_create_resource(sn_gpu* gpu, sn_gpu_resource* resource, sn_diagnostic* error) {
    sn_vk_device* device = (sn_vk_device*)gpu;
    switch (resource->kind) {
    case SN_GPU_BUFFER:
        return sn_vk_check(create_buffer(device, (sn_vk_buffer*)resource), "create a buffer", error);
    case SN_GPU_TEXTURE:
        return sn_vk_check(create_texture(device, (sn_vk_texture*)resource), "create a texture", error);
    case SN_GPU_SAMPLER:
        return sn_vk_check(create_sampler(device, (sn_vk_sampler*)resource), "create a sampler", error);
    default:
        return sn_vk_check(sn_vk_create_pipeline(device, (sn_vk_pipeline*)resource), "compile a pipeline",
                           error);
    }
}

void sn_vk_release(sn_gpu* gpu, sn_gpu_resource* resource) {
    sn_vk_device* device = (sn_vk_device*)gpu;
    switch (resource->kind) {
    case SN_GPU_BUFFER:
        device->table.vkDestroyBuffer(device->handle, ((sn_vk_buffer*)resource)->handle, NULL);
        sn_vk_free(device, ((sn_vk_buffer*)resource)->allocation);
        break;
    case SN_GPU_TEXTURE:
        destroy_texture(device, (sn_vk_texture*)resource);
        break;
    case SN_GPU_SAMPLER:
        device->table.vkDestroySampler(device->handle, ((sn_vk_sampler*)resource)->handle, NULL);
        break;
    default:
        device->table.vkDestroyPipeline(device->handle, ((sn_vk_pipeline*)resource)->handle, NULL);
        break;
    }
}
