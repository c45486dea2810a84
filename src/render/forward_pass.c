// The forward pass: the graphics pipeline draws and shades into the light target. Posing a crowd's next chunk
// interrupts it, so it may be opened several times in a frame.
#include "render/renderer.h"

#include "forward.frag.h"
#include "forward.vert.h"
#include "merge.frag.h"
#include "merge.vert.h"
#include "plain_forward.frag.h"

const sn_program sn_forward_program = {
    .vertex = SN_GPU_SHADER(forward_vert),
    .fragment = SN_GPU_SHADER(forward_frag),
    .color_count = 1,
    .colors = {{SN_GPU_RGBA16F, SN_GPU_REPLACE}},
};

const sn_program sn_plain_forward_program = {
    .vertex = SN_GPU_SHADER(forward_vert),
    .fragment = SN_GPU_SHADER(plain_forward_frag),
    .color_count = 1,
    .colors = {{SN_GPU_RGBA16F, SN_GPU_REPLACE}},
};

const sn_program sn_blended_program = {
    .vertex = SN_GPU_SHADER(forward_vert),
    .fragment = SN_GPU_SHADER(forward_frag),
    .color_count = 1,
    .colors = {{SN_GPU_RGBA16F, SN_GPU_OVER}},
    .depth = SN_GPU_DEPTH_TEST,
};

static const sn_program merge_program = {
    .vertex = SN_GPU_SHADER(merge_vert),
    .fragment = SN_GPU_SHADER(merge_frag),
    .color_count = 1,
    .colors = {{SN_GPU_RGBA16F, SN_GPU_REPLACE}},
};

sn_status sn_renderer_prepare_forward_pass(sn_renderer* renderer, sn_diagnostic* error) {
    sn_plan* plan = &renderer->plan;
    return plan->computes && sn_plan_draws_forward(plan)
               ? sn_renderer_get_variant(renderer, SN_OK, &merge_program, 0, &plan->merge, error)
               : SN_OK;
}

// What the compute rasteriser drew becomes the start of the targets, so that what follows is tested against
// its depth and blended over its light.
static void merge_visibility(sn_renderer* renderer) {
    sn_gpu_set_pipeline(renderer->gpu, renderer->plan.merge);
    sn_gpu_draw(renderer->gpu,
                &(sn_gpu_draw_desc){.index_count = 3, .instance_count = renderer->options.sample_count});
}

void sn_renderer_open_forward_pass(sn_renderer* renderer) {
    if (renderer->forward == SN_FORWARD_OPEN) {
        return;
    }
    bool resumes = renderer->forward == SN_FORWARD_CLOSED;
    renderer->forward = SN_FORWARD_OPEN;
    if (renderer->shadows.map) {
        sn_renderer_begin_shadow_pass(renderer, resumes);
        return;
    }
    if (renderer->post.oit_pass.depth) {
        sn_gpu_begin_pass(renderer->gpu, &renderer->post.oit_pass);
        return;
    }
    sn_gpu_begin_pass(
        renderer->gpu,
        &(sn_gpu_pass_desc){{renderer->targets.light}, renderer->targets.depth, resumes, resumes});
    if (!resumes && renderer->plan.computes && renderer->failure.code == SN_OK) {
        merge_visibility(renderer);
    }
}

void sn_renderer_close_forward_pass(sn_renderer* renderer) {
    if (renderer->forward == SN_FORWARD_OPEN) {
        sn_gpu_end_pass(renderer->gpu);
        sn_renderer_mark(renderer, SN_PASS_FORWARD);
        renderer->forward = SN_FORWARD_CLOSED;
    }
}

// Binds all for a draw, and describes it but for its instances.
static sn_gpu_draw_desc begin_draw(sn_renderer* renderer, const sn_prepared_shape* shape,
                                   uint32_t level_index, uint32_t first_instance, bool mirrored) {
    const sn_compiled_level* level = &shape->primitive->levels[level_index];
    sn_renderer_open_forward_pass(renderer);
    sn_renderer_bind_shading(renderer, shape->shading.pipeline, &shape->shading, first_instance,
                             &level->layout);
    return (sn_gpu_draw_desc){
        .indices = shape->debug == SN_DEBUG_WIREFRAME ? NULL : shape->shading.page->buffer,
        .first_index = level->first_index,
        .index_count = level->index_count,
        .cull_back = !shape->double_sided,
        .mirrored = mirrored,
    };
}

void sn_renderer_forward_entities(sn_renderer* renderer, const sn_frame* frame, uint32_t layers) {
    sn_renderer_bind_entities(renderer);
    for (uint32_t i = 0; renderer->failure.code == SN_OK && i < frame->draws.count; i++) {
        const sn_frame_draw* draw = &frame->draws.items[i];
        const sn_prepared_shape* shape = &renderer->shapes.items[draw->shape];
        if (!(shape->layer & layers)) {
            continue;
        }
        sn_gpu_draw_desc desc = begin_draw(renderer, shape, 0, draw->first_instance, draw->mirrored);
        desc.instance_count = renderer->options.unbatched ? 1 : draw->instance_count;
        for (; desc.first_instance < draw->instance_count; desc.first_instance += desc.instance_count) {
            sn_gpu_draw(renderer->gpu, &desc);
            renderer->stats.draw_count++;
        }
    }
}

void sn_renderer_forward_batch(sn_renderer* renderer) {
    const sn_batch* batch = &renderer->batch;
    for (uint32_t i = 0; i < batch->draws.count; i++) {
        const sn_batch_draw* draw = &batch->draws.items[i];
        const sn_batch_source* source = &batch->sources.items[i];
        sn_gpu_draw_desc desc = begin_draw(renderer, &renderer->shapes.items[source->shape], source->level,
                                           draw->first_instance, draw->tag & TAG_MIRRORED);
        desc.commands = renderer->buffers[SN_BUFFER_DRAWS].buffer;
        desc.command_offset = i * sizeof *draw;
        sn_gpu_draw(renderer->gpu, &desc);
    }
    renderer->stats.draw_count += batch->draws.count;
}
