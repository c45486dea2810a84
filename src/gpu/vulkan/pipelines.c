// Compiles pipelines.
#include "gpu/vulkan/device.h"

static VkResult create_stage(sn_vk_device* device, sn_gpu_shader shader, VkShaderStageFlagBits kind,
                             const VkSpecializationInfo* constants, VkPipelineShaderStageCreateInfo* stage) {
    *stage = (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = kind,
        .pName = "main",
        .pSpecializationInfo = constants,
    };
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = shader.size,
        .pCode = shader.words,
    };
    return device->table.vkCreateShaderModule(device->handle, &info, NULL, &stage->module);
}

static VkResult create_compute(sn_vk_device* device, const VkPipelineShaderStageCreateInfo* stage,
                               sn_vk_pipeline* pipeline) {
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = *stage,
        .layout = pipeline->layout->handle,
    };
    return device->table.vkCreateComputePipelines(device->handle, device->pipeline_cache.handle, 1, &info,
                                                  NULL, &pipeline->handle);
}

static VkPipelineColorBlendAttachmentState get_blending(sn_gpu_blend blend) {
    VkBlendFactor kept = blend == SN_GPU_ADD ? VK_BLEND_FACTOR_ONE : VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA;
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = blend != SN_GPU_REPLACE,
        .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstColorBlendFactor = kept,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = kept,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
                          VK_COLOR_COMPONENT_A_BIT,
    };
}

// Vulkan leaves these optional, though every desktop driver has them.
static bool has_features_for(const sn_vk_device* device, const sn_gpu_pipeline_desc* desc) {
    return (!desc->depth_clamp || device->features.depthClamp) &&
           (desc->color_count < 2 || device->features.independentBlend);
}

static VkResult create_graphics(sn_vk_device* device, const VkPipelineShaderStageCreateInfo stages[2],
                                sn_vk_pipeline* pipeline) {
    static const VkPrimitiveTopology topologies[] = {
        [SN_GPU_TRIANGLES] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
        [SN_GPU_LINES] = VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
        [SN_GPU_POINTS] = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
    };
    static const VkDynamicState dynamic_states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                                    VK_DYNAMIC_STATE_CULL_MODE, VK_DYNAMIC_STATE_FRONT_FACE};
    const sn_gpu_pipeline_desc* desc = &pipeline->base.desc;
    VkFormat formats[SN_GPU_MAX_COLORS];
    VkPipelineColorBlendAttachmentState blendings[SN_GPU_MAX_COLORS];
    for (uint32_t i = 0; i < desc->color_count; i++) {
        formats[i] = sn_vk_get_format(desc->colors[i].format);
        blendings[i] = get_blending(desc->colors[i].blend);
    }
    VkPipelineRenderingCreateInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = desc->color_count,
        .pColorAttachmentFormats = formats,
        .depthAttachmentFormat =
            desc->depth == SN_GPU_DEPTH_NONE ? VK_FORMAT_UNDEFINED : sn_vk_get_format(SN_GPU_DEPTH32F),
    };
    VkPipelineVertexInputStateCreateInfo vertex_input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
    };
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = topologies[desc->topology],
    };
    VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1,
    };
    VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .depthClampEnable = desc->depth_clamp,
        .polygonMode = VK_POLYGON_MODE_FILL,
        .lineWidth = 1,
    };
    VkPipelineMultisampleStateCreateInfo multisample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = (VkSampleCountFlagBits)desc->sample_count,
    };
    VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = desc->depth != SN_GPU_DEPTH_NONE,
        .depthWriteEnable = desc->depth == SN_GPU_DEPTH_WRITE,
        .depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL,
    };
    VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = desc->color_count,
        .pAttachments = blendings,
    };
    VkPipelineDynamicStateCreateInfo dynamic = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = SN_COUNT_OF(dynamic_states),
        .pDynamicStates = dynamic_states,
    };
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &rendering,
        .stageCount = desc->fragment.words ? 2 : 1,
        .pStages = stages,
        .pVertexInputState = &vertex_input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &multisample,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blend,
        .pDynamicState = &dynamic,
        .layout = pipeline->layout->handle,
    };
    return device->table.vkCreateGraphicsPipelines(device->handle, device->pipeline_cache.handle, 1, &info,
                                                   NULL, &pipeline->handle);
}

static VkResult compile(sn_vk_device* device, const VkSpecializationInfo* constants,
                        VkPipelineShaderStageCreateInfo stages[2], sn_vk_pipeline* pipeline) {
    const sn_gpu_pipeline_desc* desc = &pipeline->base.desc;
    if (desc->compute.words) {
        VkResult result = create_stage(device, desc->compute, VK_SHADER_STAGE_COMPUTE_BIT, constants, stages);
        return result == VK_SUCCESS ? create_compute(device, stages, pipeline) : result;
    }
    if (!has_features_for(device, desc)) {
        return VK_ERROR_FEATURE_NOT_PRESENT;
    }
    VkResult result = create_stage(device, desc->vertex, VK_SHADER_STAGE_VERTEX_BIT, constants, &stages[0]);
    if (result == VK_SUCCESS && desc->fragment.words) {
        result = create_stage(device, desc->fragment, VK_SHADER_STAGE_FRAGMENT_BIT, constants, &stages[1]);
    }
    return result == VK_SUCCESS ? create_graphics(device, stages, pipeline) : result;
}

VkResult sn_vk_create_pipeline(sn_vk_device* device, sn_vk_pipeline* pipeline) {
    const sn_gpu_pipeline_desc* desc = &pipeline->base.desc;
    VkPipelineBindPoint bind_point =
        desc->compute.words ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
    VkResult result = sn_vk_get_layout(device, &pipeline->base.slots, bind_point, &pipeline->layout);
    if (result != VK_SUCCESS) {
        return result;
    }
    VkSpecializationMapEntry entries[SN_GPU_MAX_CONSTANTS];
    for (uint32_t i = 0; i < SN_GPU_MAX_CONSTANTS; i++) {
        entries[i] = (VkSpecializationMapEntry){i, i * (uint32_t)sizeof(uint32_t), sizeof(uint32_t)};
    }
    VkSpecializationInfo constants = {SN_GPU_MAX_CONSTANTS, entries, sizeof desc->constants, desc->constants};
    VkPipelineShaderStageCreateInfo stages[2] = {0};
    result = compile(device, &constants, stages, pipeline);
    for (size_t i = 0; i < SN_COUNT_OF(stages); i++) {
        device->table.vkDestroyShaderModule(device->handle, stages[i].module, NULL);
    }
    return result;
}
