// Render targets. A view that has one as its output is drawn as any other, and its picture is then copied.
#include "render/renderer.h"

#include "image/levels.h"

#include "store_color.comp.h"
#include "store_depth.comp.h"

#include <stdio.h>
#include <string.h>

static const sn_program color_program = {.compute = SN_GPU_SHADER(store_color_comp)};
static const sn_program depth_program = {.compute = SN_GPU_SHADER(store_depth_comp)};

struct sn_user_target {
    uint32_t generation;
    char name[80];
    sn_render_target_options options; // without their name
    sn_gpu_texture *colors[SN_MAX_TARGET_COLORS], *depth;
    // See sn_renderer_swap_targets.
    sn_targets targets;
    bool has_picture;
};

static sn_user_target* find_target(const sn_renderer* renderer, sn_render_target handle) {
    const sn_user_targets* all = &renderer->user_targets;
    sn_user_target* target = handle.index < all->slots.count ? all->slots.items[handle.index] : NULL;
    return target && target->generation == handle.generation ? target : NULL;
}

static void free_target(sn_renderer* renderer, sn_user_target* target) {
    if (!target) {
        return;
    }
    for (uint32_t i = 0; i < SN_MAX_TARGET_COLORS; i++) {
        sn_gpu_destroy_texture(renderer->gpu, target->colors[i]);
    }
    sn_gpu_destroy_texture(renderer->gpu, target->depth);
    sn_targets_free(renderer, &target->targets);
    sn_free(renderer->context, target);
}

static sn_status check_options(const sn_renderer* renderer, const sn_render_target_options* options,
                               sn_diagnostic* error) {
    uint32_t limit = sn_gpu_get_info(renderer->gpu)->max_texture_size;
    if (options->width > limit || options->height > limit) {
        return SN_FAIL(error, SN_ERROR_LIMIT,
                       "a render target of %ux%u exceeds the device's limit of %u a side", options->width,
                       options->height, limit);
    }
    if (options->width == 0 || options->height == 0 || options->color_count == 0 ||
        options->color_count > SN_MAX_TARGET_COLORS) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "a render target needs pixels, and 1 to %d colour textures", SN_MAX_TARGET_COLORS);
    }
    for (uint32_t i = 0; i < options->color_count; i++) {
        if ((uint32_t)options->texels[i] > SN_TEXELS_DATA) {
            return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "colour texture %u has no known kind of texels",
                           i);
        }
    }
    return SN_OK;
}

static sn_gpu_texture_desc describe_texture(const sn_user_target* target, bool is_depth) {
    uint32_t width = target->options.width, height = target->options.height;
    return (sn_gpu_texture_desc){is_depth ? SN_GPU_RGBA32F : SN_GPU_RGBA16F,
                                 SN_GPU_STORAGE,
                                 width,
                                 height,
                                 .level_count = is_depth ? 1 : sn_count_full_levels(width, height),
                                 .layer_count = 1};
}

// Without staging memory, the submission reports the failure.
static sn_status make_texture(sn_renderer* renderer, sn_gpu_texture_desc desc, sn_gpu_texture** texture,
                              sn_diagnostic* error) {
    sn_status status = sn_gpu_create_texture(renderer->gpu, &desc, texture, error);
    status = status == SN_OK ? sn_renderer_record(renderer, error) : status;
    void* staged = status == SN_OK ? sn_gpu_write_texture(renderer->gpu, *texture, 0) : NULL;
    if (staged) {
        memset(staged, 0, sn_gpu_get_level_bytes(&desc, 0));
        sn_gpu_generate_mips(renderer->gpu, *texture);
    }
    return status;
}

static sn_status make_textures(sn_renderer* renderer, sn_user_target* target, sn_diagnostic* error) {
    sn_user_targets* all = &renderer->user_targets;
    sn_gpu_sampler_desc sampler = {.anisotropic = true, .wrap_u = SN_GPU_CLAMP, .wrap_v = SN_GPU_CLAMP};
    sn_status status = sn_gpu_get_sampler(renderer->gpu, &sampler, &all->sampler, error);
    for (uint32_t i = 0; status == SN_OK && i < target->options.color_count; i++) {
        status = make_texture(renderer, describe_texture(target, false), &target->colors[i], error);
    }
    if (status == SN_OK && target->options.has_depth) {
        status = make_texture(renderer, describe_texture(target, true), &target->depth, error);
    }
    return sn_renderer_submit(renderer, status, error);
}

// SN_NONE if memory ran out.
static uint32_t find_free_slot(sn_renderer* renderer) {
    sn_user_targets* all = &renderer->user_targets;
    for (uint32_t i = 0; i < all->slots.count; i++) {
        if (!all->slots.items[i]) {
            return i;
        }
    }
    return SN_ARRAY_PUSH(renderer->context, all->slots, NULL) ? all->slots.count - 1 : SN_NONE;
}

sn_status sn_renderer_add_target(sn_renderer* renderer, const sn_render_target_options* options,
                                 sn_render_target* target, sn_diagnostic* error) {
    *target = (sn_render_target){0};
    sn_render_target_options chosen = SN_RENDER_TARGET_OPTIONS_INIT;
    sn_status status = sn_options_read(&chosen, options, "sn_render_target_options", error);
    status = status == SN_OK ? check_options(renderer, &chosen, error) : status;
    if (status != SN_OK) {
        return status;
    }
    uint32_t slot = find_free_slot(renderer);
    sn_user_target* made = slot != SN_NONE ? sn_alloc_zeroed(renderer->context, 1, sizeof *made) : NULL;
    if (!made) {
        return sn_fail_memory(error);
    }
    if (chosen.name) {
        char name[64];
        snprintf(made->name, sizeof made->name, "target '%s'",
                 sn_text_escape(chosen.name, name, sizeof name));
    } else {
        snprintf(made->name, sizeof made->name, "target %u", slot);
    }
    made->options = chosen;
    made->options.name = NULL;
    status = make_textures(renderer, made, error);
    if (status != SN_OK) {
        free_target(renderer, made);
        return status;
    }
    made->generation = ++renderer->user_targets.made_count;
    renderer->user_targets.slots.items[slot] = made;
    *target = (sn_render_target){slot, made->generation};
    return SN_OK;
}

void sn_renderer_remove_target(sn_renderer* renderer, sn_render_target target) {
    sn_user_target* found = find_target(renderer, target);
    if (found) {
        free_target(renderer, found);
        renderer->user_targets.slots.items[target.index] = NULL;
    }
}

void sn_renderer_free_user_targets(sn_renderer* renderer) {
    sn_user_targets* all = &renderer->user_targets;
    for (uint32_t i = 0; i < all->slots.count; i++) {
        free_target(renderer, all->slots.items[i]);
    }
    sn_free(renderer->context, all->slots.items);
    sn_free(renderer->context, all->order.items);
}

sn_status sn_renderer_find_texture(const sn_renderer* renderer, sn_render_texture wanted,
                                   sn_gpu_texture** texture, sn_gpu_sampler** sampler, sn_diagnostic* error) {
    const sn_user_target* target = find_target(renderer, wanted.target);
    if (!target) {
        return SN_FAIL(error, SN_ERROR_STALE_HANDLE, "render target %u is gone, or is another renderer's",
                       wanted.target.index);
    }
    bool is_depth = wanted.index == SN_TARGET_DEPTH;
    if (is_depth && !target->depth) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "%s was made without depth", target->name);
    }
    if (!is_depth && wanted.index >= target->options.color_count) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "%s has no colour texture %u: it has %u",
                       target->name, wanted.index, target->options.color_count);
    }
    *texture = is_depth ? target->depth : target->colors[wanted.index];
    // Between two depths there is no surface.
    *sampler = is_depth ? renderer->nearest_sampler : renderer->user_targets.sampler;
    return SN_OK;
}

const char* sn_renderer_get_target_name(const sn_renderer* renderer, sn_render_target target) {
    return find_target(renderer, target)->name;
}

sn_status sn_renderer_check_output(const sn_renderer* renderer, const sn_view* view, sn_diagnostic* error) {
    if (!sn_render_texture_is_set(view->output)) {
        return SN_OK;
    }
    if (view->output.index == SN_TARGET_DEPTH) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "a view's output must be a colour texture; it fills the depth too");
    }
    sn_gpu_texture* texture;
    sn_gpu_sampler* sampler;
    sn_status status = sn_renderer_find_texture(renderer, view->output, &texture, &sampler, error);
    const sn_user_target* target = find_target(renderer, view->output.target);
    if (status == SN_OK && (view->width != target->options.width || view->height != target->options.height)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "a view of %ux%u cannot draw into %s, which is %ux%u", view->width, view->height,
                       target->name, target->options.width, target->options.height);
    }
    return status;
}

bool sn_renderer_keeps_depth(const sn_renderer* renderer, const sn_view* view) {
    const sn_user_target* target = find_target(renderer, view->output.target);
    return target && target->depth;
}

sn_status sn_renderer_prepare_store(sn_renderer* renderer, const sn_view* view, sn_diagnostic* error) {
    sn_user_targets* all = &renderer->user_targets;
    const sn_user_target* target = find_target(renderer, view->output.target);
    sn_status status = sn_renderer_check_output(renderer, view, error);
    if (status != SN_OK || !target) {
        return status;
    }
    bool decodes = target->options.texels[view->output.index] == SN_TEXELS_COLOR;
    status = sn_renderer_get_variant(renderer, status, &color_program, decodes, &all->store_color, error);
    return target->depth
               ? sn_renderer_get_variant(renderer, status, &depth_program, 0, &all->store_depth, error)
               : status;
}

void sn_renderer_swap_targets(sn_renderer* renderer, const sn_view* view) {
    sn_user_target* target = find_target(renderer, view->output.target);
    if (!target) {
        return;
    }
    sn_targets targets = renderer->targets;
    bool has_picture = renderer->has_picture;
    renderer->targets = target->targets;
    renderer->has_picture = target->has_picture;
    target->targets = targets;
    target->has_picture = has_picture;
}

static void store(sn_renderer* renderer, sn_gpu_pipeline* pipeline, sn_gpu_texture* source,
                  sn_gpu_texture* result) {
    sn_gpu_set_pipeline(renderer->gpu, pipeline);
    sn_gpu_set_texture(renderer->gpu, SLOT_SOURCE, source, renderer->nearest_sampler);
    sn_gpu_set_image(renderer->gpu, SLOT_RESULT, result, 0);
    sn_renderer_dispatch_pixels(renderer, renderer->targets.width, renderer->targets.height, 1);
    sn_gpu_generate_mips(renderer->gpu, result);
}

void sn_renderer_record_store(sn_renderer* renderer, const sn_view* view) {
    const sn_user_targets* all = &renderer->user_targets;
    const sn_user_target* target = find_target(renderer, view->output.target);
    if (!target || renderer->failure.code != SN_OK) {
        return;
    }
    store(renderer, all->store_color, renderer->targets.picture, target->colors[view->output.index]);
    if (target->depth) {
        store(renderer, all->store_depth, renderer->targets.extras[SN_TARGET_DISTANCES], target->depth);
    }
    sn_gpu_mark(renderer->gpu, SN_PASS_OUTPUT);
}

// In place, from the end: the halves fill the first half of the image's memory.
static void widen_halves(sn_image* image) {
    uint8_t* bytes = image->pixels;
    for (size_t i = 4 * (size_t)image->width * image->height; i-- > 0;) {
        uint16_t half;
        memcpy(&half, bytes + i * sizeof half, sizeof half);
        float value = sn_unpack_half(half);
        memcpy(bytes + i * sizeof value, &value, sizeof value);
    }
}

sn_status sn_renderer_read_texture(sn_renderer* renderer, sn_render_texture texture, sn_image* image,
                                   sn_diagnostic* error) {
    *image = (sn_image){0};
    sn_gpu_texture* found;
    sn_gpu_sampler* sampler;
    sn_status status = sn_renderer_find_texture(renderer, texture, &found, &sampler, error);
    if (status != SN_OK) {
        return status;
    }
    const sn_render_target_options* options = &find_target(renderer, texture.target)->options;
    status =
        sn_image_allocate(renderer->context, SN_PIXEL_RGBA32F, options->width, options->height, image, error);
    status = status == SN_OK ? sn_gpu_read_texture(renderer->gpu, found, 0, image->pixels, error) : status;
    if (status != SN_OK) {
        sn_image_free(renderer->context, image);
    } else if (texture.index != SN_TARGET_DEPTH) {
        widen_halves(image);
    }
    return status;
}
