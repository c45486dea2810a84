// The output pass: from the drawn samples to the sRGB picture. Without effects that is one dispatch.
#include "render/renderer.h"

#include "image/levels.h"

#include "buffer_output.comp.h"
#include "buffer_resolve.comp.h"
#include "multisampled_output.comp.h"
#include "multisampled_resolve.comp.h"
#include "output.comp.h"
#include "resolve.comp.h"
#include "show_shadow_maps.comp.h"

#include <math.h>

// Where the samples are.
enum {
    IN_TARGET,
    IN_MULTISAMPLED_TARGET,
    IN_BUFFER,
};

static const sn_program output_programs[] = {
    [IN_TARGET] = {.compute = SN_GPU_SHADER(output_comp)},
    [IN_MULTISAMPLED_TARGET] = {.compute = SN_GPU_SHADER(multisampled_output_comp)},
    [IN_BUFFER] = {.compute = SN_GPU_SHADER(buffer_output_comp)},
};

static const sn_program resolve_programs[] = {
    [IN_TARGET] = {.compute = SN_GPU_SHADER(resolve_comp)},
    [IN_MULTISAMPLED_TARGET] = {.compute = SN_GPU_SHADER(multisampled_resolve_comp)},
    [IN_BUFFER] = {.compute = SN_GPU_SHADER(buffer_resolve_comp)},
};

static const sn_program shadow_maps_program = {.compute = SN_GPU_SHADER(show_shadow_maps_comp)};

static float decode_srgb(float encoded) {
    return (float)sn_decode_srgb(fminf(fmaxf(encoded, 0), 1));
}

sn_vec4 sn_view_get_background(const sn_view* view) {
    sn_vec3 color = view->background_color;
    return view->background == SN_BACKGROUND_COLOR
               ? (sn_vec4){decode_srgb(color.x), decode_srgb(color.y), decode_srgb(color.z), 1}
               : (sn_vec4){0};
}

static sn_pipeline_key get_key(const sn_renderer* renderer, const sn_view* view,
                               const sn_program programs[]) {
    int in_targets = renderer->options.sample_count > 1 ? IN_MULTISAMPLED_TARGET : IN_TARGET;
    bool shows_oit = view->debug == SN_DEBUG_OIT_COLOR || view->debug == SN_DEBUG_OIT_COVERAGE;
    return (sn_pipeline_key){
        .program = &programs[sn_plan_draws_forward(&renderer->plan) ? in_targets : IN_BUFFER],
        .constants = {[CONSTANT_VARIANT] = view->tonemap,
                      [CONSTANT_SHOWS_SKY] = view->background == SN_BACKGROUND_SKY,
                      [CONSTANT_HAS_OIT] = (renderer->plan.layers & SN_LAYER_OIT) != 0,
                      [CONSTANT_DEBUG_VIEW] = shows_oit ? view->debug : SN_DEBUG_NONE},
    };
}

static sn_status prepare_resolve(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error) {
    const sn_frame_look* look = &frame->look;
    if (look->effects.count == 0 && !look->tests_lines && !sn_renderer_keeps_depth(renderer, &frame->view)) {
        return SN_OK;
    }
    sn_pipeline_key key = get_key(renderer, &frame->view, resolve_programs);
    key.constants[CONSTANT_RESOLVES] = look->effects.count == 0             ? RESOLVES_NO_COLOR
                                       : sn_frame_look_develops_first(look) ? RESOLVES_DEVELOPED
                                                                            : RESOLVES_LIGHT;
    renderer->plan.post.extra_targets |= 1u << SN_TARGET_FIRST_COLORS | 1u << SN_TARGET_DISTANCES;
    return sn_renderer_get_pipeline(renderer, &key, &renderer->plan.post.resolve, error);
}

sn_status sn_renderer_prepare_output_pass(sn_renderer* renderer, const sn_frame* frame,
                                          sn_diagnostic* error) {
    sn_status status = prepare_resolve(renderer, frame, error);
    status = status == SN_OK ? sn_renderer_prepare_overlay(renderer, frame, error) : status;
    status = status == SN_OK ? sn_renderer_prepare_effects(renderer, frame, error) : status;
    if (status != SN_OK || frame->look.effects.count > 0) {
        return status;
    }
    sn_pipeline_key key = frame->view.debug == SN_DEBUG_SHADOW_MAPS
                              ? (sn_pipeline_key){.program = &shadow_maps_program}
                              : get_key(renderer, &frame->view, output_programs);
    return sn_renderer_get_pipeline(renderer, &key, &renderer->plan.output, error);
}

static void develop(sn_renderer* renderer, const sn_frame* frame, sn_gpu_pipeline* pipeline,
                    sn_gpu_texture* result) {
    sn_gpu* gpu = renderer->gpu;
    if (sn_plan_draws_forward(&renderer->plan)) {
        sn_gpu_set_texture(gpu, SLOT_SOURCE, renderer->targets.light, renderer->nearest_sampler);
        sn_gpu_set_texture(gpu, SLOT_DEPTH, renderer->targets.depth, renderer->nearest_sampler);
        sn_renderer_bind_oit(renderer);
    }
    sn_gpu_set_pipeline(gpu, pipeline);
    sn_gpu_set_texture(gpu, SLOT_PANORAMA, renderer->environment.textures[SN_PANORAMA],
                       renderer->panorama_sampler);
    sn_gpu_set_image(gpu, SLOT_RESULT, result, 0);
    sn_vec4 background = sn_view_get_background(&frame->view);
    sn_gpu_push(gpu, &background, sizeof background);
    sn_renderer_dispatch_pixels(renderer, frame->view.width, frame->view.height, 1);
}

// The twin of Settings in show_shadow_maps.comp.
typedef struct atlas_constants {
    sn_vec2 used_size;
    uint32_t map_count;
    float near_share;
} atlas_constants;

static void show_shadow_maps(sn_renderer* renderer, const sn_frame* frame) {
    const sn_frame_lighting* lighting = &frame->lighting;
    atlas_constants constants = {{(float)lighting->atlas_width, (float)lighting->atlas_height},
                                 lighting->maps.count,
                                 SN_SHADOW_NEAR_SHARE};
    sn_gpu_set_pipeline(renderer->gpu, renderer->plan.output);
    sn_gpu_set_image(renderer->gpu, SLOT_RESULT, renderer->targets.picture, 0);
    sn_gpu_push(renderer->gpu, &constants, sizeof constants);
    sn_renderer_dispatch_pixels(renderer, frame->view.width, frame->view.height, 1);
}

void sn_renderer_record_output_pass(sn_renderer* renderer, const sn_frame* frame) {
    sn_gpu_texture** extras = renderer->targets.extras;
    if (renderer->plan.post.resolve) {
        sn_gpu_set_image(renderer->gpu, SLOT_DEPTH_RESULT, extras[SN_TARGET_DISTANCES], 0);
        develop(renderer, frame, renderer->plan.post.resolve, extras[SN_TARGET_FIRST_COLORS]);
        sn_gpu_mark(renderer->gpu, SN_PASS_OUTPUT);
    }
    // The last step that can fail comes before the picture is touched.
    sn_renderer_record_overlay(renderer, frame);
    if (renderer->failure.code != SN_OK) {
        return;
    }
    if (frame->look.effects.count > 0) {
        sn_renderer_record_effects(renderer, frame);
    } else if (frame->view.debug == SN_DEBUG_SHADOW_MAPS) {
        show_shadow_maps(renderer, frame);
    } else {
        develop(renderer, frame, renderer->plan.output, renderer->targets.picture);
    }
    sn_gpu_mark(renderer->gpu, SN_PASS_OUTPUT);
    sn_renderer_compose_overlay(renderer);
}
