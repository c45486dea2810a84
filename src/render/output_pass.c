// The output pass: from the light target to the sRGB picture.
#include "render/renderer.h"

#include <math.h>

// The twin of Output in output.glsl.
typedef struct output_constants {
    sn_vec4 background;
    sn_vec3 top_left;
    float exposure;
    sn_vec3 step_across;
    float light_scale;
    sn_vec3 step_down;
} output_constants;

static float decode_srgb(float encoded) {
    encoded = fminf(fmaxf(encoded, 0), 1);
    return encoded <= 0.04045f ? encoded / 12.92f : powf((encoded + 0.055f) / 1.055f, 2.4f);
}

sn_pipeline_key sn_renderer_get_output_key(const sn_renderer* renderer, const sn_view* view) {
    uint32_t sample_count = renderer->options.sample_count;
    return (sn_pipeline_key){
        .program = sample_count > 1 ? SN_PROGRAM_OUTPUT_SAMPLES : SN_PROGRAM_OUTPUT,
        .constants = {sample_count, view->tonemap, view->background == SN_BACKGROUND_SKY},
    };
}

void sn_renderer_record_output_pass(sn_renderer* renderer, const sn_frame* frame) {
    const sn_view* view = &frame->view;
    sn_vec3 to_right_edge = sn_vec3_scale(frame->camera.right, frame->camera.slope.x);
    sn_vec3 to_top_edge = sn_vec3_scale(frame->camera.up, frame->camera.slope.y);
    output_constants constants = {
        .top_left = sn_vec3_add(frame->camera.forward, sn_vec3_sub(to_top_edge, to_right_edge)),
        .step_across = sn_vec3_scale(to_right_edge, 2 / (float)view->width),
        .step_down = sn_vec3_scale(to_top_edge, -2 / (float)view->height),
        .exposure = view->exposure,
        .light_scale = renderer->environment.light_scale,
    };
    if (view->background == SN_BACKGROUND_COLOR) {
        sn_vec3 color = view->background_color;
        constants.background = (sn_vec4){decode_srgb(color.x), decode_srgb(color.y), decode_srgb(color.z), 1};
    }

    sn_gpu* gpu = renderer->gpu;
    sn_gpu_set_pipeline(gpu, renderer->output_pipeline);
    sn_gpu_set_texture(gpu, SLOT_SOURCE, renderer->targets.light, renderer->clamping_sampler);
    sn_gpu_set_texture(gpu, SLOT_PANORAMA, renderer->environment.textures[SN_PANORAMA],
                       renderer->panorama_sampler);
    sn_gpu_set_image(gpu, SLOT_RESULT, renderer->targets.picture, 0);
    sn_gpu_push(gpu, &constants, sizeof constants);
    sn_renderer_dispatch_pixels(renderer, view->width, view->height, 1);
}
