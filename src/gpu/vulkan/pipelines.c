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

static VkPipelineColorBlendAttachmentState get_blending(bool blend) {
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = blend,
        .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
                          VK_COLOR_COMPONENT_A_BIT,
    };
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
    VkFormat color_format = sn_vk_get_format(desc->color_format);
    VkPipelineRenderingCreateInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &color_format,
        .depthAttachmentFormat = sn_vk_get_format(SN_GPU_DEPTH32F),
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
        .lineWidth = 1,
    };
    VkPipelineMultisampleStateCreateInfo multisample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = (VkSampleCountFlagBits)desc->sample_count,
    };
    VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = !desc->blend,
        .depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL,
    };
    VkPipelineColorBlendAttachmentState blending = get_blending(desc->blend);
    VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &blending,
    };
    VkPipelineDynamicStateCreateInfo dynamic = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = SN_COUNT_OF(dynamic_states),
        .pDynamicStates = dynamic_states,
    };
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &rendering,
        .stageCount = 2,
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
    VkResult result = create_stage(device, desc->vertex, VK_SHADER_STAGE_VERTEX_BIT, constants, &stages[0]);
    if (result == VK_SUCCESS) {
        result = create_stage(device, desc->fragment, VK_SHADER_STAGE_FRAGMENT_BIT, constants, &stages[1]);
    }
    return result == VK_SUCCESS ? create_graphics(device, stages, pipeline) : result;
}

VkResult sn_vk_create_pipeline(sn_vk_device* device, sn_vk_pipeline* pipeline) {
    const sn_gpu_pipeline_desc* desc = &pipeline->base.desc;
    VkPipelineBindPoint bind_point =
        desc->compute.words ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
    VkResult result = sn_vk_get_layout(device, &desc->slots, bind_point, &pipeline->layout);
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
