// The course of one frame.
#include "render/renderer.h"

void sn_targets_free(sn_renderer* renderer, const sn_targets* targets) {
    sn_gpu_destroy_texture(renderer->gpu, targets->light);
    sn_gpu_destroy_texture(renderer->gpu, targets->depth);
    sn_gpu_destroy_texture(renderer->gpu, targets->picture);
    for (int i = 0; i < SN_EXTRA_TARGET_COUNT; i++) {
        sn_gpu_destroy_texture(renderer->gpu, targets->extras[i]);
    }
    sn_gpu_destroy_texture(renderer->gpu, targets->backdrop);
    sn_gpu_destroy_texture(renderer->gpu, targets->veil);
}

// Builds the new targets whole before it lets the old ones go.
static sn_status fit_targets(sn_renderer* renderer, uint32_t width, uint32_t height, sn_diagnostic* error) {
    bool draws_forward = sn_plan_draws_forward(&renderer->plan);
    if (renderer->targets.width == width && renderer->targets.height == height &&
        (renderer->targets.light || !draws_forward)) {
        return SN_OK;
    }
    uint32_t limit = sn_gpu_get_info(renderer->gpu)->max_texture_size;
    if (width > limit || height > limit) {
        return SN_FAIL(error, SN_ERROR_LIMIT, "a picture of %ux%u exceeds the device's limit of %u a side",
                       width, height, limit);
    }
    sn_targets made = {.width = width, .height = height};
    sn_gpu_texture_desc picture = {SN_GPU_RGBA8, SN_GPU_STORAGE, .width = width, .height = height};
    sn_gpu_texture_desc light = {SN_GPU_RGBA16F, SN_GPU_TARGET, width, height,
                                 .sample_count = renderer->options.sample_count};
    sn_gpu_texture_desc depth = light;
    depth.format = SN_GPU_DEPTH32F;

    sn_status status = sn_gpu_create_texture(renderer->gpu, &picture, &made.picture, error);
    if (status == SN_OK && draws_forward) {
        status = sn_gpu_create_texture(renderer->gpu, &light, &made.light, error);
    }
    if (status == SN_OK && draws_forward) {
        status = sn_gpu_create_texture(renderer->gpu, &depth, &made.depth, error);
    }
    sn_targets_free(renderer, status == SN_OK ? &renderer->targets : &made);
    if (status == SN_OK) {
        renderer->targets = made;
        renderer->has_picture = false;
    }
    return status;
}

static void bind_environment(sn_renderer* renderer) {
    sn_gpu_texture** textures = renderer->environment.textures;
    sn_gpu_set_texture(renderer->gpu, SLOT_SPECULAR_LIGHT, textures[SN_SPECULAR_LIGHT],
                       renderer->clamping_sampler);
    sn_gpu_set_texture(renderer->gpu, SLOT_DIFFUSE_LIGHT, textures[SN_DIFFUSE_LIGHT],
                       renderer->clamping_sampler);
    sn_gpu_set_texture(renderer->gpu, SLOT_REFLECTANCE, textures[SN_REFLECTANCE], renderer->clamping_sampler);
    // Only glass reads this, but it must be bound for all.
    sn_gpu_set_texture(renderer->gpu, SLOT_BACKDROP, textures[SN_REFLECTANCE], renderer->clamping_sampler);
}

void sn_renderer_mark(sn_renderer* renderer, sn_pass pass) {
    if (!renderer->shadows.map) {
        sn_gpu_mark(renderer->gpu, pass);
    }
}

void sn_renderer_record_solid_layer(sn_renderer* renderer, const sn_frame* frame) {
    if (renderer->plan.computes) {
        sn_renderer_rasterize_entities(renderer, frame);
    } else {
        sn_renderer_forward_entities(renderer, frame, SN_LAYER_SOLID);
    }
    sn_renderer_record_crowds(renderer, frame, SN_LAYER_SOLID);
}

static void record_passes(sn_renderer* renderer, const sn_frame* frame) {
    sn_renderer_upload_frame(renderer, frame);
    bind_environment(renderer);
    sn_gpu_mark(renderer->gpu, SN_PASS_UPLOAD);
    sn_renderer_record_shadows(renderer, frame);
    sn_renderer_begin_view(renderer, frame);
    sn_renderer_record_lights(renderer, frame);

    if (renderer->plan.computes) {
        sn_renderer_clear_visibility(renderer);
    }
    sn_renderer_record_solid_layer(renderer, frame);
    sn_renderer_record_ground(renderer, frame);

    if (sn_plan_draws_forward(&renderer->plan)) {
        sn_renderer_forward_entities(renderer, frame, SN_LAYER_THIN);
        sn_renderer_record_crowds(renderer, frame, SN_LAYER_THIN);
        sn_renderer_record_glass(renderer, frame);
        sn_renderer_record_crowds(renderer, frame, SN_LAYER_BLENDED | SN_LAYER_BLENDED_GLASS);
        sn_renderer_forward_entities(renderer, frame, SN_LAYER_BLENDED | SN_LAYER_BLENDED_GLASS);
        // Even with nothing in view, the targets must be cleared.
        if (renderer->forward == SN_FORWARD_UNUSED) {
            sn_renderer_open_forward_pass(renderer);
        }
        sn_renderer_close_forward_pass(renderer);
        sn_renderer_record_oit(renderer, frame);
    }
    if (renderer->failure.code == SN_OK) {
        sn_renderer_record_output_pass(renderer, frame);
    }
    sn_renderer_record_store(renderer, &frame->view);
}

sn_status sn_renderer_draw_frame(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error) {
    sn_status status = sn_renderer_prepare(renderer, frame, error);
    if (status == SN_OK) {
        status = fit_targets(renderer, frame->view.width, frame->view.height, error);
    }
    if (status == SN_OK) {
        status = sn_renderer_fit_extra_targets(renderer, error);
    }
    if (status == SN_OK) {
        status = sn_gpu_begin(renderer->gpu, error);
    }
    if (status != SN_OK) {
        return status;
    }

    renderer->failure.code = SN_OK;
    renderer->forward = SN_FORWARD_UNUSED;
    renderer->stats.draw_count = 0;
    record_passes(renderer, frame);
    sn_gpu_stats timed = sn_gpu_get_stats(renderer->gpu);
    for (int pass = 0; pass < SN_PASS_COUNT; pass++) {
        renderer->stats.pass_cpu_ms[pass] = timed.recorded_ms[pass];
    }

    // A frame that could not be recorded whole leaves the last picture as it was.
    bool is_whole = renderer->failure.code == SN_OK;
    bool shows = is_whole && renderer->options.surface && !sn_render_texture_is_set(frame->view.output);
    status = sn_gpu_submit(renderer->gpu, shows ? renderer->targets.picture : NULL, error);
    if (!is_whole) {
        status = SN_FAIL(error, renderer->failure.code, "%s", renderer->failure.message);
    }
    renderer->has_picture |= status == SN_OK;
    renderer->drew_crowds = status == SN_OK && frame->crowds.count > 0;
    renderer->drawn = frame->stats;
    renderer->stats.raster = renderer->plan.computes ? SN_RASTER_COMPUTE : SN_RASTER_HARDWARE;
    return status;
}
