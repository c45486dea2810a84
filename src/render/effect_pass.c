// The chain of effects: preparation breaks it into steps, and recording runs them.
#include "render/renderer.h"

#include "image/levels.h"

#include "bloom.comp.h"
#include "encode.comp.h"
#include "fxaa.comp.h"
#include "grade.comp.h"
#include "occlusion.comp.h"

#include <math.h>
#include <string.h>

static const sn_program bloom_program = {.compute = SN_GPU_SHADER(bloom_comp)};
static const sn_program encode_program = {.compute = SN_GPU_SHADER(encode_comp)};
static const sn_program fxaa_program = {.compute = SN_GPU_SHADER(fxaa_comp)};
static const sn_program grade_program = {.compute = SN_GPU_SHADER(grade_comp)};
static const sn_program occlusion_program = {.compute = SN_GPU_SHADER(occlusion_comp)};

// The twin of Settings in sinew/effect.glsl.
typedef struct effect_constants {
    float values[8];
    sn_vec2 slope, half_size;
    uint32_t width, height;
    float seconds;
} effect_constants;

// After a failure it adds nothing more.
typedef struct chain {
    sn_renderer* renderer;
    const sn_view* view;
    sn_status status;
    sn_diagnostic* error;
} chain;

static void add_keyed_step(chain* c, const sn_pipeline_key* key, sn_effect_step step) {
    sn_renderer* renderer = c->renderer;
    if (c->status == SN_OK) {
        c->status = sn_renderer_get_pipeline(renderer, key, &step.pipeline, c->error);
    }
    if (c->status == SN_OK && !SN_ARRAY_PUSH(renderer->context, renderer->post.steps, step)) {
        c->status = sn_fail_memory(c->error);
    }
    renderer->plan.post.extra_targets |=
        1u << (step.scratch_level == SN_NONE ? SN_TARGET_SECOND_COLORS : SN_TARGET_SCRATCH);
}

static void add_step(chain* c, const sn_program* program, uint32_t variant, uint32_t scratch_level,
                     float first_value, float second_value) {
    sn_pipeline_key key = {.program = program, .constants[CONSTANT_VARIANT] = variant};
    add_keyed_step(c, &key, (sn_effect_step){NULL, scratch_level, {first_value, second_value}});
}

// Level n spreads light over some 2^n pixels. Those up to the radius have equal shares, and the last a part
// of one, so that the glow grows smoothly with the radius and with the picture.
static void add_bloom(chain* c, const sn_effect* effect, uint32_t last_step) {
    uint32_t most = sn_count_full_levels(SN_MAX(c->view->width, 2), c->view->height) - 1;
    float shares = fminf(log2f(fmaxf(effect->radius * (float)c->view->height, 2)), (float)most);
    uint32_t last = (uint32_t)ceilf(shares);
    add_step(c, &bloom_program, STEP_BLOOM_FIRST, 1, 1, effect->threshold);
    for (uint32_t level = 2; level <= last; level++) {
        add_step(c, &bloom_program, STEP_BLOOM_DOWN, level, (float)level, 0);
    }
    for (uint32_t level = last - 1; level >= 1; level--) {
        float coarser = shares - (float)level;
        add_step(c, &bloom_program, STEP_BLOOM_UP, level, (float)level, coarser / (coarser + 1));
    }
    add_step(c, &bloom_program, last_step, SN_NONE, 0, effect->strength);
}

static void add_tonemap(chain* c, sn_tonemap tonemap) {
    sn_pipeline_key key = {
        .program = &grade_program,
        .constants = {[CONSTANT_VARIANT] = STEP_TONEMAP, [CONSTANT_EFFECT_TONEMAP] = tonemap}};
    sn_vec4 behind = sn_view_get_background(c->view);
    add_keyed_step(c, &key, (sn_effect_step){NULL, SN_NONE, {behind.x, behind.y, behind.z, behind.w}});
}

static void add_shader(chain* c, const sn_effect* effect) {
    const sn_post_state* post = &c->renderer->post;
    if (effect->shader.id > post->shaders.count) {
        c->status =
            SN_FAIL(c->error, SN_ERROR_STALE_HANDLE, "an effect's shader is not one of this renderer's");
        return;
    }
    sn_effect_step step = {.scratch_level = SN_NONE};
    memcpy(step.values, effect->values, sizeof step.values);
    add_keyed_step(c, &(sn_pipeline_key){.program = &post->shaders.items[effect->shader.id - 1]->program},
                   step);
}

// With `shows`, the effect gives what it would add or multiply by.
static void add_effect(chain* c, const sn_effect* effect, bool shows) {
    switch (effect->kind) {
    case SN_EFFECT_BLOOM:
        add_bloom(c, effect, shows ? STEP_SHOW : STEP_APPLY);
        break;
    case SN_EFFECT_OCCLUSION:
        add_step(c, &occlusion_program, STEP_OCCLUSION_MEASURE, 0, effect->strength, effect->radius);
        add_step(c, &occlusion_program, shows ? STEP_SHOW : STEP_APPLY, SN_NONE, effect->strength, 0);
        break;
    case SN_EFFECT_EXPOSURE:
        add_step(c, &grade_program, STEP_EXPOSURE, SN_NONE, effect->strength, 0);
        break;
    case SN_EFFECT_TONEMAP:
        add_tonemap(c, effect->tonemap);
        break;
    case SN_EFFECT_FXAA:
        add_step(c, &fxaa_program, 0, SN_NONE, effect->strength, 0);
        break;
    case SN_EFFECT_VIGNETTE:
        add_step(c, &grade_program, STEP_VIGNETTE, SN_NONE, effect->strength, effect->radius);
        break;
    case SN_EFFECT_GRAIN:
        add_step(c, &grade_program, STEP_GRAIN, SN_NONE, effect->strength, 0);
        break;
    case SN_EFFECT_SHADER:
        add_shader(c, effect);
        break;
    }
}

sn_status sn_renderer_prepare_effects(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error) {
    const sn_frame_look* look = &frame->look;
    renderer->post.steps.count = 0;
    if (look->effects.count == 0) {
        return SN_OK;
    }
    chain c = {renderer, &frame->view, SN_OK, error};
    uint32_t first = sn_frame_look_develops_first(look) ? 1 : 0;
    for (uint32_t i = first; c.status == SN_OK && i < look->effects.count; i++) {
        add_effect(&c, &look->effects.items[i],
                   frame->view.debug != SN_DEBUG_NONE && i + 1 == look->effects.count);
    }
    return sn_renderer_get_variant(renderer, c.status, &encode_program, 0, &renderer->plan.post.encode,
                                   error);
}

static void run_step(sn_renderer* renderer, const sn_frame* frame, const sn_effect_step* step,
                     sn_gpu_texture* result, uint32_t level) {
    effect_constants constants = {
        .slope = frame->camera.slope,
        .half_size = frame->camera.half_size,
        .width = SN_MAX(frame->view.width >> level, 1),
        .height = SN_MAX(frame->view.height >> level, 1),
        .seconds = (float)(uint32_t)frame->ticks / SN_TICKS_PER_SECOND,
    };
    memcpy(constants.values, step->values, sizeof constants.values);
    sn_gpu_set_pipeline(renderer->gpu, step->pipeline);
    sn_gpu_set_image(renderer->gpu, SLOT_EFFECT_RESULT, result, level);
    sn_gpu_push(renderer->gpu, &constants, sizeof constants);
    sn_renderer_dispatch_pixels(renderer, constants.width, constants.height, 1);
}

void sn_renderer_record_effects(sn_renderer* renderer, const sn_frame* frame) {
    sn_gpu* gpu = renderer->gpu;
    sn_gpu_texture** extras = renderer->targets.extras;
    sn_gpu_set_texture(gpu, SLOT_EFFECT_DEPTHS, extras[SN_TARGET_DISTANCES], renderer->nearest_sampler);
    if (extras[SN_TARGET_SCRATCH]) {
        sn_gpu_set_texture(gpu, SLOT_EFFECT_SCRATCH, extras[SN_TARGET_SCRATCH], renderer->clamping_sampler);
    }
    sn_extra_target source = SN_TARGET_FIRST_COLORS;
    sn_gpu_set_texture(gpu, SLOT_EFFECT_SOURCE, extras[source], renderer->clamping_sampler);
    for (uint32_t i = 0; i < renderer->post.steps.count; i++) {
        const sn_effect_step* step = &renderer->post.steps.items[i];
        if (step->scratch_level != SN_NONE) {
            run_step(renderer, frame, step, extras[SN_TARGET_SCRATCH], step->scratch_level);
            continue;
        }
        source = source == SN_TARGET_FIRST_COLORS ? SN_TARGET_SECOND_COLORS : SN_TARGET_FIRST_COLORS;
        run_step(renderer, frame, step, extras[source], 0);
        sn_gpu_set_texture(gpu, SLOT_EFFECT_SOURCE, extras[source], renderer->clamping_sampler);
    }
    sn_gpu_mark(gpu, SN_PASS_EFFECTS);
    run_step(renderer, frame, &(sn_effect_step){.pipeline = renderer->plan.post.encode},
             renderer->targets.picture, 0);
}
