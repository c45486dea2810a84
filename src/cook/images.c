// Cooking images: mip levels and block compression, each as its use calls for.
#include "cook/cook.h"

#include "image/levels.h"
#include "image/mips.h"
#include "model/material.h"

#include <math.h>
#include <string.h>

enum {
    USED_AS_COLOR = 1,
    USED_AS_NORMALS = 2,
    USED_AS_NUMBERS = 4,
    USED_FOR_ALPHA = 8, // which is the same in sRGB
};

static uint8_t get_use(sn_map map) {
    if (map == SN_MAP_SPECULAR || map == SN_MAP_SHEEN_ROUGHNESS || map == SN_MAP_DIFFUSE_TRANSMISSION) {
        return USED_FOR_ALPHA;
    }
    return sn_map_is_color(map) ? USED_AS_COLOR : sn_map_is_normal(map) ? USED_AS_NORMALS : USED_AS_NUMBERS;
}

// The layers of an array must end up in one format, so each takes the uses of all. True if that added any.
static bool share_uses(const sn_texture* texture, uint8_t* uses) {
    uint8_t all = 0;
    for (uint32_t i = 0; i < texture->layer_count; i++) {
        all |= uses[texture->layers[i].index];
    }
    bool added = false;
    for (uint32_t i = 0; i < texture->layer_count; i++) {
        added |= uses[texture->layers[i].index] != all;
        uses[texture->layers[i].index] = all;
    }
    return added;
}

static void find_uses(const sn_model* model, uint8_t* uses) {
    for (uint32_t i = 0; i < model->materials.count; i++) {
        for (sn_map map = 0; map < SN_MAP_COUNT; map++) {
            const sn_texture* texture =
                sn_model_get_texture(model, model->materials.items[i].maps[map].texture);
            if (texture && texture->image.index != SN_NONE) {
                uses[texture->image.index] |= get_use(map);
            }
        }
    }
    for (bool added = true; added;) {
        added = false;
        for (uint32_t i = 0; i < model->textures.count; i++) {
            added |= share_uses(&model->textures.items[i], uses);
        }
    }
}

static void report_loss(sn_cook_report* report, uint32_t image, sn_image_loss loss) {
    report->compressed_images++;
    report->max_texel_error = SN_MAX(report->max_texel_error, loss.largest);
    if (loss.mean_square > 0) {
        float psnr = (float)(10 * log10(UINT8_MAX * UINT8_MAX / loss.mean_square));
        if (report->worst_image.index == SN_NONE || psnr < report->image_psnr) {
            report->worst_image.index = image;
            report->image_psnr = psnr;
        }
    }
}

// A copy with all levels. Those that the image came with are kept.
static sn_status copy_with_mips(sn_context* context, const sn_image* image, bool srgb, sn_image* copy,
                                sn_diagnostic* error) {
    if (image->level_count <= 1) {
        return sn_image_make_mips(context, image, srgb, copy, error);
    }
    sn_status status = sn_image_allocate_like(context, *image, copy, error);
    if (status == SN_OK) {
        memcpy(copy->pixels, image->pixels, sn_image_get_byte_count(image));
    }
    return status;
}

static sn_status compress(sn_cook* cook, uint32_t index, uint8_t use, sn_image* image, sn_diagnostic* error) {
    if (use == USED_AS_NORMALS) {
        sn_image_normalize(cook->context, image);
    }
    sn_image plain = *image;
    *image = (sn_image){0};
    sn_image_loss loss;
    sn_status status = sn_image_compress(
        cook->context, &plain, use == USED_AS_NORMALS ? SN_PIXEL_BC5 : SN_PIXEL_BC7, image, &loss, error);
    if (status == SN_OK) {
        report_loss(&cook->report, index, loss);
    }
    sn_image_free(cook->context, &plain);
    return status;
}

static sn_status cook_image(sn_cook* cook, uint32_t index, uint8_t use, sn_diagnostic* error) {
    sn_image* image = &cook->draft.images.items[index].image;
    bool srgb = use == 0 || use & USED_AS_COLOR;
    // No one set of levels is exact both as colour and as numbers, so those are left for the renderer to
    // make.
    bool is_ambiguous = srgb && use & (USED_AS_NORMALS | USED_AS_NUMBERS);
    if (sn_pixel_format_has_blocks(image->format) || (cook->options.lossless && is_ambiguous)) {
        return SN_OK;
    }
    sn_image made = {0};
    sn_status status = copy_with_mips(cook->context, image, srgb, &made, error);
    if (status == SN_OK && !cook->options.lossless) {
        status = compress(cook, index, use, &made, error);
    }
    if (status == SN_OK) {
        *image = made;
        image->pixels = sn_arena_copy(cook->arenas, made.pixels, sn_image_get_byte_count(&made), 1);
        status = image->pixels ? SN_OK : sn_fail_memory(error);
    }
    sn_image_free(cook->context, &made);
    return status;
}

sn_status sn_cook_images(sn_cook* cook, sn_diagnostic* error) {
    sn_model* draft = &cook->draft;
    uint32_t count = draft->images.count;
    uint8_t* uses = sn_arena_alloc_zeroed(cook->arenas, count, sizeof *uses);
    draft->images.items =
        sn_arena_copy(cook->arenas, draft->images.items, count, sizeof *draft->images.items);
    if (!uses || !draft->images.items) {
        return sn_fail_memory(error);
    }
    find_uses(draft, uses);
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && i < count; i++) {
        status = cook_image(cook, i, uses[i], error);
    }
    return status;
}
