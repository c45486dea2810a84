// The overlay pass: lines and 2D triangles, and the images that they show.
#include "render/renderer.h"

#include "compose.comp.h"
#include "lines.frag.h"
#include "lines.vert.h"
#include "overlay.frag.h"
#include "overlay.vert.h"

static const sn_program lines_program = {
    .vertex = SN_GPU_SHADER(lines_vert),
    .fragment = SN_GPU_SHADER(lines_frag),
    .color_count = 1,
    .colors = {{SN_GPU_RGBA8, SN_GPU_OVER}},
    .depth = SN_GPU_DEPTH_NONE,
};

static const sn_program overlay_program = {
    .vertex = SN_GPU_SHADER(overlay_vert),
    .fragment = SN_GPU_SHADER(overlay_frag),
    .color_count = 1,
    .colors = {{SN_GPU_RGBA8, SN_GPU_OVER}},
    .depth = SN_GPU_DEPTH_NONE,
};

static const sn_program compose_program = {.compute = SN_GPU_SHADER(compose_comp)};

enum {
    VERTICES_PER_LINE = 6
};

// So that filtering mixes in nothing of a transparent texel's colour.
static void multiply_by_alpha(const sn_image* image, sn_image* multiplied) {
    const uint8_t* from = image->pixels;
    uint8_t* to = multiplied->pixels;
    for (size_t i = 0, count = sn_image_get_byte_count(multiplied); i < count; i++) {
        to[i] = i % 4 == 3 ? from[i] : (uint8_t)((from[i] * from[i | 3] + 127) / 255);
    }
}

sn_status sn_renderer_add_overlay_texture(sn_renderer* renderer, const sn_image* image,
                                          sn_overlay_texture* texture, sn_diagnostic* error) {
    *texture = (sn_overlay_texture){0};
    if (!image || !image->pixels || image->format != SN_PIXEL_RGBA8) {
        return SN_FAIL(error, SN_ERROR_BAD_IMAGE, "an overlay's texture must be an RGBA8 image");
    }
    sn_post_state* post = &renderer->post;
    if (!SN_ARRAY_RESERVE(renderer->context, post->images, (size_t)post->images.count + 1)) {
        return sn_fail_memory(error);
    }
    sn_image multiplied;
    sn_gpu_texture* made = NULL;
    sn_status status =
        sn_image_allocate(renderer->context, SN_PIXEL_RGBA8, image->width, image->height, &multiplied, error);
    if (status == SN_OK) {
        multiply_by_alpha(image, &multiplied);
        status = sn_renderer_submit(renderer, sn_image_compile(renderer, &multiplied, 1, false, &made, error),
                                    error);
    }
    sn_image_free(renderer->context, &multiplied);
    if (status != SN_OK) {
        sn_gpu_destroy_texture(renderer->gpu, made);
        return status;
    }
    texture->id = ++post->last_image_id;
    post->images.items[post->images.count++] = (sn_overlay_image){texture->id, made};
    return SN_OK;
}

static sn_overlay_image* find_image(const sn_renderer* renderer, sn_overlay_texture texture) {
    for (uint32_t i = 0; i < renderer->post.images.count; i++) {
        if (renderer->post.images.items[i].id == texture.id) {
            return &renderer->post.images.items[i];
        }
    }
    return NULL;
}

void sn_renderer_remove_overlay_texture(sn_renderer* renderer, sn_overlay_texture texture) {
    sn_overlay_image* image = find_image(renderer, texture);
    if (image) {
        sn_gpu_destroy_texture(renderer->gpu, image->texture);
        *image = renderer->post.images.items[--renderer->post.images.count];
    }
}

void sn_renderer_free_overlay_images(sn_renderer* renderer) {
    for (uint32_t i = 0; i < renderer->post.images.count; i++) {
        sn_gpu_destroy_texture(renderer->gpu, renderer->post.images.items[i].texture);
    }
    sn_free(renderer->context, renderer->post.images.items);
}

// An overlay is not multisampled.
static sn_status get_pipeline(sn_renderer* renderer, const sn_program* program, sn_gpu_pipeline** pipeline,
                              sn_diagnostic* error) {
    return sn_renderer_get_pipeline(renderer, &(sn_pipeline_key){.program = program, .sample_count = 1},
                                    pipeline, error);
}

sn_status sn_renderer_prepare_overlay(sn_renderer* renderer, const sn_frame* frame, sn_diagnostic* error) {
    const sn_frame_look* look = &frame->look;
    if (!look->has_lines && look->parts.count == 0) {
        return SN_OK;
    }
    for (uint32_t i = 0; i < look->parts.count; i++) {
        sn_overlay_texture texture = look->parts.items[i].texture;
        if (texture.id != 0 && !find_image(renderer, texture)) {
            return SN_FAIL(error, SN_ERROR_STALE_HANDLE,
                           "an overlay's texture has been removed, or is not one of this renderer's");
        }
    }
    sn_post_plan* plan = &renderer->plan.post;
    plan->extra_targets |= 1u << SN_TARGET_OVERLAY;
    sn_status status = look->has_lines ? get_pipeline(renderer, &lines_program, &plan->lines, error) : SN_OK;
    if (status == SN_OK && look->parts.count > 0) {
        status = get_pipeline(renderer, &overlay_program, &plan->overlay, error);
    }
    return sn_renderer_get_variant(renderer, status, &compose_program, 0, &plan->compose, error);
}

static void draw_lines(sn_renderer* renderer, const sn_frame_look* look) {
    // Lines that are all on top read no distances, but something must be bound.
    sn_gpu_texture* distances = look->tests_lines ? renderer->targets.extras[SN_TARGET_DISTANCES]
                                                  : renderer->environment.textures[SN_REFLECTANCE];
    sn_gpu_set_pipeline(renderer->gpu, renderer->plan.post.lines);
    sn_gpu_set_texture(renderer->gpu, SLOT_DEPTH, distances, renderer->nearest_sampler);
    sn_renderer_bind_buffer(renderer, SN_BUFFER_LINES, 0);
    sn_gpu_draw(renderer->gpu, &(sn_gpu_draw_desc){.index_count = VERTICES_PER_LINE * look->lines.count,
                                                   .instance_count = 1});
}

static void draw_parts(sn_renderer* renderer, const sn_frame_look* look) {
    sn_gpu* gpu = renderer->gpu;
    sn_gpu_set_pipeline(gpu, renderer->plan.post.overlay);
    sn_renderer_bind_buffer(renderer, SN_BUFFER_OVERLAY_VERTICES, 0);
    for (uint32_t i = 0; i < look->parts.count; i++) {
        const sn_frame_overlay_part* part = &look->parts.items[i];
        const sn_overlay_image* image = find_image(renderer, part->texture);
        sn_gpu_set_texture(gpu, SLOT_SOURCE, image ? image->texture : renderer->white,
                           renderer->clamping_sampler);
        sn_gpu_set_scissor(
            gpu, (sn_gpu_rect){part->left, part->top, part->right - part->left, part->bottom - part->top});
        sn_gpu_draw(gpu, &(sn_gpu_draw_desc){.indices = renderer->buffers[SN_BUFFER_OVERLAY_INDICES].buffer,
                                             .first_index = part->first_index,
                                             .index_count = part->index_count,
                                             .instance_count = 1});
    }
}

void sn_renderer_record_overlay(sn_renderer* renderer, const sn_frame* frame) {
    const sn_frame_look* look = &frame->look;
    if (!renderer->plan.post.compose) {
        return;
    }
    SN_UPLOAD_ARRAY(renderer, SN_BUFFER_LINES, look->lines);
    SN_UPLOAD_ARRAY(renderer, SN_BUFFER_OVERLAY_VERTICES, look->vertices);
    SN_UPLOAD_ARRAY(renderer, SN_BUFFER_OVERLAY_INDICES, look->indices);
    if (renderer->failure.code != SN_OK) {
        return;
    }
    sn_gpu_begin_pass(renderer->gpu,
                      &(sn_gpu_pass_desc){.colors = {renderer->targets.extras[SN_TARGET_OVERLAY]}});
    if (look->lines.count > 0) {
        draw_lines(renderer, look);
    }
    if (look->parts.count > 0) {
        draw_parts(renderer, look);
    }
    sn_gpu_end_pass(renderer->gpu);
    sn_gpu_mark(renderer->gpu, SN_PASS_OVERLAY);
}

void sn_renderer_compose_overlay(sn_renderer* renderer) {
    if (!renderer->plan.post.compose) {
        return;
    }
    const sn_targets* targets = &renderer->targets;
    sn_gpu_set_pipeline(renderer->gpu, renderer->plan.post.compose);
    sn_gpu_set_texture(renderer->gpu, SLOT_SOURCE, targets->extras[SN_TARGET_OVERLAY],
                       renderer->nearest_sampler);
    sn_gpu_set_image(renderer->gpu, SLOT_RESULT, targets->picture, 0);
    sn_renderer_dispatch_pixels(renderer, targets->width, targets->height, 1);
    sn_gpu_mark(renderer->gpu, SN_PASS_OVERLAY);
}
