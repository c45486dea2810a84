// What blended surfaces need besides the forward pass: the order-independent targets, and crowds in order.
#include "render/renderer.h"

#include "forward.vert.h"
#include "oit_forward.frag.h"
#include "sort_members.comp.h"

const sn_program sn_oit_program = {
    .vertex = SN_GPU_SHADER(forward_vert),
    .fragment = SN_GPU_SHADER(oit_forward_frag),
    .color_count = 2,
    .colors = {{SN_GPU_RGBA16F, SN_GPU_ADD}, {SN_GPU_R16F, SN_GPU_OVER}},
    .depth = SN_GPU_DEPTH_TEST,
};

static const sn_program sort_program = {.compute = SN_GPU_SHADER(sort_members_comp)};

// The twin of Settings in sort_members.comp.
typedef struct sort_constants {
    uint32_t transform_count, anchor;
    uint32_t first_draw;
    uint32_t stride, partner;
} sort_constants;

sn_status sn_renderer_prepare_transparency(sn_renderer* renderer, const sn_frame* frame,
                                           sn_diagnostic* error) {
    sn_post_plan* plan = &renderer->plan.post;
    if (renderer->plan.layers & SN_LAYER_OIT) {
        plan->extra_targets |= 1u << SN_TARGET_OIT_LIGHT | 1u << SN_TARGET_OIT_COVERAGE;
    }
    for (uint32_t i = 0; i < frame->crowd_parts.count; i++) {
        if (renderer->shapes.items[frame->crowd_parts.items[i].shape].layer &
            (SN_LAYER_BLENDED | SN_LAYER_BLENDED_GLASS)) {
            return sn_renderer_get_variant(renderer, SN_OK, &sort_program, 0, &plan->sort_members, error);
        }
    }
    return SN_OK;
}

static void sort_round(sn_renderer* renderer, sort_constants constants, uint32_t member_count) {
    uint32_t draw_count = renderer->batch.draws.count;
    // No pair is needed whose earlier position is past the last member.
    uint32_t pair_count =
        (uint32_t)SN_MIN(sn_align_up(member_count, 2 * (size_t)constants.stride) / 2, member_count);
    for (; constants.first_draw < draw_count; constants.first_draw += SN_GPU_MAX_GROUPS) {
        sn_gpu_push(renderer->gpu, &constants, sizeof constants);
        sn_gpu_dispatch(renderer->gpu, (pair_count + LIST_GROUP_SIZE - 1) / LIST_GROUP_SIZE,
                        SN_MIN(draw_count - constants.first_draw, SN_GPU_MAX_GROUPS), 1);
    }
}

// Two sorted runs are merged by comparing them end to end, and then halves of halves. As every comparison
// goes the same way, the count need not be a power of two.
void sn_renderer_sort_members(sn_renderer* renderer, const sn_frame_crowd* crowd, uint32_t member_count) {
    sort_constants constants = {.transform_count = crowd->transform_count,
                                .anchor = renderer->batch.parts.items[0].winding_transform};
    sn_gpu_set_pipeline(renderer->gpu, renderer->plan.post.sort_members);
    for (uint32_t run = 1; run < member_count; run *= 2) {
        for (constants.stride = run; constants.stride > 0; constants.stride /= 2) {
            constants.partner = constants.stride == run ? 2 * run - 1 : constants.stride;
            sort_round(renderer, constants, member_count);
        }
    }
    sn_gpu_mark(renderer->gpu, SN_PASS_LIST);
}

void sn_renderer_record_oit(sn_renderer* renderer, const sn_frame* frame) {
    if (!(renderer->plan.layers & SN_LAYER_OIT)) {
        return;
    }
    sn_targets* targets = &renderer->targets;
    renderer->post.oit_pass =
        (sn_gpu_pass_desc){{targets->extras[SN_TARGET_OIT_LIGHT], targets->extras[SN_TARGET_OIT_COVERAGE]},
                           targets->depth,
                           .keep_depth = true};
    sn_renderer_open_forward_pass(renderer);
    renderer->post.oit_pass.keep_colors = true;
    sn_renderer_forward_entities(renderer, frame, SN_LAYER_OIT);
    sn_renderer_record_crowds(renderer, frame, SN_LAYER_OIT);
    sn_renderer_close_forward_pass(renderer);
    renderer->post.oit_pass = (sn_gpu_pass_desc){0};
}

void sn_renderer_bind_oit(sn_renderer* renderer) {
    const sn_targets* targets = &renderer->targets;
    bool has_oit = renderer->plan.layers & SN_LAYER_OIT;
    sn_gpu_set_texture(renderer->gpu, SLOT_OIT_LIGHT,
                       has_oit ? targets->extras[SN_TARGET_OIT_LIGHT] : targets->light,
                       renderer->nearest_sampler);
    sn_gpu_set_texture(renderer->gpu, SLOT_OIT_COVERAGE,
                       has_oit ? targets->extras[SN_TARGET_OIT_COVERAGE] : targets->light,
                       renderer->nearest_sampler);
}
