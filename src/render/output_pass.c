// The output pass: from the light target to the sRGB picture.
#include "render/renderer.h"

#include "output.comp.h"
#include "output_buffer.comp.h"
#include "output_samples.comp.h"

#include <math.h>

static const sn_program target_program = {.compute = SN_GPU_SHADER(output_comp)};
static const sn_program samples_program = {.compute = SN_GPU_SHADER(output_samples_comp)};
static const sn_program buffer_program = {.compute = SN_GPU_SHADER(output_buffer_comp)};

static float decode_srgb(float encoded) {
    encoded = fminf(fmaxf(encoded, 0), 1);
    return encoded <= 0.04045f ? encoded / 12.92f : powf((encoded + 0.055f) / 1.055f, 2.4f);
}

sn_status sn_renderer_prepare_output_pass(sn_renderer* renderer, const sn_view* view, sn_diagnostic* error) {
    const sn_program* from_target = renderer->options.sample_count > 1 ? &samples_program : &target_program;
    sn_pipeline_key key = {
        .program = sn_plan_draws_forward(&renderer->plan) ? from_target : &buffer_program,
        .constants = {view->tonemap, 0, view->background == SN_BACKGROUND_SKY},
    };
    return sn_renderer_get_pipeline(renderer, &key, &renderer->plan.output, error);
}

sn_vec4 sn_view_get_background(const sn_view* view) {
    sn_vec3 color = view->background_color;
    return view->background == SN_BACKGROUND_COLOR
               ? (sn_vec4){decode_srgb(color.x), decode_srgb(color.y), decode_srgb(color.z), 1}
               : (sn_vec4){0};
}

void sn_renderer_record_output_pass(sn_renderer* renderer, const sn_view* view) {
    sn_vec4 background = sn_view_get_background(view);
    sn_gpu* gpu = renderer->gpu;
    if (sn_plan_draws_forward(&renderer->plan)) {
        sn_gpu_set_texture(gpu, SLOT_SOURCE, renderer->targets.light, renderer->clamping_sampler);
    }
    sn_gpu_set_pipeline(gpu, renderer->plan.output);
    sn_gpu_set_texture(gpu, SLOT_PANORAMA, renderer->environment.textures[SN_PANORAMA],
                       renderer->panorama_sampler);
    sn_gpu_set_image(gpu, SLOT_RESULT, renderer->targets.picture, 0);
    sn_gpu_push(gpu, &background, sizeof background);
    sn_renderer_dispatch_pixels(renderer, view->width, view->height, 1);
    sn_gpu_mark(gpu, SN_PASS_OUTPUT);
}
