// The transmission pass. Glass shows the backdrop: a picture of all that is not glass, with blurred levels.
#include "render/renderer.h"

#include "image/levels.h"

#include "backdrop.comp.h"
#include "multisampled_backdrop.comp.h"

static const sn_program backdrop_program = {.compute = SN_GPU_SHADER(backdrop_comp)};
static const sn_program multisampled_program = {.compute = SN_GPU_SHADER(multisampled_backdrop_comp)};

#define GLASS_LAYERS (SN_LAYER_GLASS | SN_LAYER_BLENDED_GLASS)

// The twin of Backdrop in backdrop.comp.
typedef struct backdrop_constants {
    sn_vec4 background;
    uint32_t shows_sky, has_veil;
} backdrop_constants;

sn_status sn_renderer_prepare_glass(sn_renderer* renderer, sn_diagnostic* error) {
    sn_pipeline_key key = {.program =
                               renderer->options.sample_count > 1 ? &multisampled_program : &backdrop_program,
                           .constants[CONSTANT_HAS_OIT] = (renderer->plan.layers & SN_LAYER_OIT) != 0};
    return renderer->plan.layers & GLASS_LAYERS
               ? sn_renderer_get_pipeline(renderer, &key, &renderer->plan.backdrop, error)
               : SN_OK;
}

static uint32_t get_layers_in_view(const sn_renderer* renderer, const sn_frame* frame) {
    uint32_t layers = 0;
    for (uint32_t i = 0; i < frame->draws.count; i++) {
        layers |= renderer->shapes.items[frame->draws.items[i].shape].layer;
    }
    for (uint32_t i = 0; i < frame->crowds.count; i++) {
        const sn_frame_crowd* crowd = &frame->crowds.items[i];
        for (uint32_t part = 0; crowd->in_view && part < crowd->part_count; part++) {
            layers |= renderer->shapes.items[crowd->parts[part].shape].layer;
        }
    }
    return layers;
}

static bool make_targets(sn_renderer* renderer, bool has_veil) {
    sn_targets* targets = &renderer->targets;
    sn_gpu_texture_desc backdrop = {SN_GPU_RGBA16F, SN_GPU_STORAGE, targets->width, targets->height,
                                    .level_count = sn_count_full_levels(targets->width, targets->height)};
    sn_gpu_texture_desc veil = {SN_GPU_RGBA16F, SN_GPU_TARGET, targets->width, targets->height,
                                .sample_count = renderer->options.sample_count};
    sn_status status = renderer->failure.code;
    if (status == SN_OK && !targets->backdrop) {
        status = sn_gpu_create_texture(renderer->gpu, &backdrop, &targets->backdrop, &renderer->failure);
    }
    if (status == SN_OK && has_veil && !targets->veil) {
        status = sn_gpu_create_texture(renderer->gpu, &veil, &targets->veil, &renderer->failure);
    }
    return status == SN_OK;
}

// Blended surfaces may lie behind glass or before it, so they are drawn both here and after the glass.
static void draw_veil(sn_renderer* renderer, const sn_frame* frame) {
    sn_targets* targets = &renderer->targets;
    sn_gpu_texture* light = targets->light;
    sn_gpu_begin_pass(renderer->gpu,
                      &(sn_gpu_pass_desc){{targets->veil}, targets->depth, .keep_depth = true});
    renderer->forward = SN_FORWARD_OPEN;
    targets->light = targets->veil;
    sn_renderer_record_crowds(renderer, frame, SN_LAYER_BLENDED);
    sn_renderer_forward_entities(renderer, frame, SN_LAYER_BLENDED);
    sn_renderer_close_forward_pass(renderer);
    targets->light = light;
}

static void make_backdrop(sn_renderer* renderer, const sn_view* view, bool has_veil) {
    sn_gpu* gpu = renderer->gpu;
    const sn_targets* targets = &renderer->targets;
    backdrop_constants constants = {sn_view_get_background(view), view->background == SN_BACKGROUND_SKY,
                                    has_veil};
    sn_gpu_set_pipeline(gpu, renderer->plan.backdrop);
    sn_gpu_set_texture(gpu, SLOT_SOURCE, targets->light, renderer->clamping_sampler);
    sn_gpu_set_texture(gpu, SLOT_VEIL, has_veil ? targets->veil : targets->light, renderer->clamping_sampler);
    sn_gpu_set_texture(gpu, SLOT_PANORAMA, renderer->environment.textures[SN_PANORAMA],
                       renderer->panorama_sampler);
    sn_renderer_bind_oit(renderer);
    sn_gpu_set_image(gpu, SLOT_RESULT, targets->backdrop, 0);
    sn_gpu_push(gpu, &constants, sizeof constants);
    sn_renderer_dispatch_pixels(renderer, targets->width, targets->height, 1);
    sn_gpu_generate_mips(gpu, targets->backdrop);
    sn_gpu_set_texture(gpu, SLOT_BACKDROP, targets->backdrop, renderer->clamping_sampler);
    sn_gpu_mark(gpu, SN_PASS_FORWARD);
}

void sn_renderer_record_glass(sn_renderer* renderer, const sn_frame* frame) {
    uint32_t layers = renderer->plan.layers & GLASS_LAYERS ? get_layers_in_view(renderer, frame) : 0;
    bool has_veil = layers & SN_LAYER_BLENDED;
    if (!(layers & GLASS_LAYERS) || !make_targets(renderer, has_veil)) {
        return;
    }
    // If nothing has opened it yet, this gives the targets their content.
    sn_renderer_open_forward_pass(renderer);
    sn_renderer_close_forward_pass(renderer);
    renderer->draws_veil = true;
    if (has_veil) {
        draw_veil(renderer, frame);
    }
    sn_renderer_record_oit(renderer, frame);
    renderer->draws_veil = false;
    make_backdrop(renderer, &frame->view, has_veil);
    sn_renderer_forward_entities(renderer, frame, SN_LAYER_GLASS);
    sn_renderer_record_crowds(renderer, frame, SN_LAYER_GLASS);
}
