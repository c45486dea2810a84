// The debug views that paint surfaces. They have programs of their own, so that no other pays for them.
#include "render/renderer.h"

#include "debug_forward.frag.h"
#include "debug_forward.vert.h"
#include "debug_shade.comp.h"

static const sn_program shade_program = {.compute = SN_GPU_SHADER(debug_shade_comp)};

static const sn_program opaque_program = {
    .vertex = SN_GPU_SHADER(debug_forward_vert),
    .fragment = SN_GPU_SHADER(debug_forward_frag),
    .color_count = 1,
    .colors = {{SN_GPU_RGBA16F, SN_GPU_REPLACE}},
};

static const sn_program blended_program = {
    .vertex = SN_GPU_SHADER(debug_forward_vert),
    .fragment = SN_GPU_SHADER(debug_forward_frag),
    .color_count = 1,
    .colors = {{SN_GPU_RGBA16F, SN_GPU_OVER}},
    .depth = SN_GPU_DEPTH_TEST,
};

// The node's position among the skin's joints. If it is none of them, a number that no vertex has.
static uint32_t find_joint(const sn_skin* skin, sn_node_id node) {
    if (node.index == SN_NONE) {
        return ALL_JOINTS;
    }
    uint32_t joint = 0;
    while (skin && joint < skin->joint_count && skin->joints[joint].index != node.index) {
        joint++;
    }
    return joint;
}

void sn_shape_prepare_debug_view(const sn_view* view, const sn_frame_shape* shape,
                                 sn_prepared_shape* prepared) {
    if (!sn_debug_view_paints_surfaces(view->debug)) {
        return;
    }
    prepared->debug = view->debug;
    if (view->debug == SN_DEBUG_WIREFRAME) {
        prepared->debug = prepared->is_triangles ? SN_DEBUG_WIREFRAME : SN_DEBUG_BASE_COLOR;
        prepared->layer = prepared->is_triangles ? SN_LAYER_SOLID : SN_LAYER_THIN;
        prepared->masked = false;
    } else if (prepared->layer == SN_LAYER_GLASS) {
        prepared->layer = prepared->is_triangles ? SN_LAYER_SOLID : SN_LAYER_THIN;
    } else if (prepared->layer == SN_LAYER_BLENDED_GLASS) {
        prepared->layer = SN_LAYER_BLENDED;
    }
    if (view->debug == SN_DEBUG_MATERIAL) {
        prepared->shading.debug_value = shape->material.index;
    } else if (view->debug == SN_DEBUG_WEIGHTS) {
        prepared->shading.debug_value = find_joint(shape->skin, view->debug_joint);
    }
}

void sn_shape_choose_debug_program(const sn_prepared_shape* prepared, bool computes, sn_pipeline_key* key) {
    if (prepared->debug == SN_DEBUG_NONE) {
        return;
    }
    key->program = computes                              ? &shade_program
                   : prepared->layer == SN_LAYER_BLENDED ? &blended_program
                                                         : &opaque_program;
    key->constants[CONSTANT_DEBUG_VIEW] = prepared->debug;
    if (prepared->debug == SN_DEBUG_WIREFRAME) {
        key->constants[CONSTANT_VARIANT] &= ~(FEATURE_ALPHA_MASK | FEATURE_ALPHA_BLEND);
        key->constants[CONSTANT_VARIANT] |= FEATURE_SECOND_UV;
    }
}
