// The kinds of asset that every manager has, and their placeholders.
#include "world/assets.h"

#include "character_data.h"
#include "world/shapes.h"

#include <sinew/load.h>

#include <string.h>

enum {
    CHECKER_SIDE = 64,
    CHECKER_SQUARE = 16,
};

static void note_companion(void* user, const char* path) {
    const sn_asset_source* source = user;
    source->depend(source, path);
}

static sn_status load_model(void* user, const sn_asset_source* source, void** object, sn_diagnostic* error) {
    (void)user;
    sn_load_options options = SN_LOAD_OPTIONS_INIT;
    options.name = source->path;
    options.never_map = true;                  // it may be overwritten while the game runs
    options.root = source->bytes ? NULL : "/"; // a game's models often share a folder of textures
    options.observer = (sn_load_observer){note_companion, (void*)source};
    sn_model* model;
    sn_status status = source->bytes ? sn_model_load_memory(source->context, source->bytes,
                                                            source->byte_count, &options, &model, error)
                                     : sn_model_load(source->context, source->path, &options, &model, error);
    *object = model;
    return status;
}

static sn_status make_cube(void* user, sn_context* context, void** object, sn_diagnostic* error) {
    (void)user;
    sn_material magenta = SN_MATERIAL_INIT;
    magenta.shading = SN_SHADING_UNLIT;
    magenta.values.base_color = (sn_vec4){1, 0, 1, 1};
    sn_shape_component cube = {.kind = SN_SHAPE_BOX, .size = {1, 1, 1}};
    sn_model* model;
    sn_status status = sn_shape_make_model(context, &cube, &magenta, &model, error);
    *object = model;
    return status;
}

static void destroy_model(void* user, sn_context* context, void* object) {
    (void)user;
    (void)context;
    sn_model_release(object);
}

static void destroy_image(void* user, sn_context* context, void* object) {
    (void)user;
    if (object) {
        sn_image_free(context, object);
        sn_free(context, object);
    }
}

static sn_status load_image(const sn_asset_source* source, sn_pixel_format format, void** object,
                            sn_diagnostic* error) {
    sn_image* image = sn_alloc_zeroed(source->context, 1, sizeof *image);
    if (!image) {
        return sn_fail_memory(error);
    }
    sn_status status = source->bytes
                           ? sn_image_decode(source->context, source->bytes, source->byte_count, image, error)
                           : sn_image_load(source->context, source->path, image, error);
    if (status == SN_OK && image->format != format) {
        status = SN_FAIL(error, SN_ERROR_BAD_IMAGE, "%s",
                         format == SN_PIXEL_RGBA8 ? "a texture must be PNG, JPEG, WebP or KTX2"
                                                  : "a cubemap is made from a Radiance .hdr panorama");
    }
    if (status != SN_OK) {
        destroy_image(NULL, source->context, image);
        return status;
    }
    *object = image;
    return SN_OK;
}

static sn_status load_texture(void* user, const sn_asset_source* source, void** object,
                              sn_diagnostic* error) {
    (void)user;
    return load_image(source, SN_PIXEL_RGBA8, object, error);
}

static sn_status load_cubemap(void* user, const sn_asset_source* source, void** object,
                              sn_diagnostic* error) {
    (void)user;
    return load_image(source, SN_PIXEL_RGBA32F, object, error);
}

// NULL if memory ran out.
static sn_image* make_image(sn_context* context, sn_pixel_format format, uint32_t width, uint32_t height) {
    sn_image* image = sn_alloc(context, 1, sizeof *image);
    if (image && sn_image_allocate(context, format, width, height, image, NULL) != SN_OK) {
        sn_free(context, image);
        return NULL;
    }
    return image;
}

static sn_status make_checkerboard(void* user, sn_context* context, void** object, sn_diagnostic* error) {
    (void)user;
    static const uint8_t colors[2][4] = {{255, 0, 255, 255}, {40, 40, 40, 255}};
    sn_image* image = *object = make_image(context, SN_PIXEL_RGBA8, CHECKER_SIDE, CHECKER_SIDE);
    for (uint32_t i = 0; image && i < CHECKER_SIDE * CHECKER_SIDE; i++) {
        uint32_t square = i % CHECKER_SIDE / CHECKER_SQUARE + i / CHECKER_SIDE / CHECKER_SQUARE;
        memcpy((uint8_t*)image->pixels + 4 * i, colors[square % 2], 4);
    }
    return image ? SN_OK : sn_fail_memory(error);
}

static sn_status make_grey_sky(void* user, sn_context* context, void** object, sn_diagnostic* error) {
    (void)user;
    sn_image* image = *object = make_image(context, SN_PIXEL_RGBA32F, 4, 2);
    for (uint32_t i = 0; image && i < image->width * image->height; i++) {
        ((sn_vec4*)image->pixels)[i] = (sn_vec4){0.5f, 0.5f, 0.5f, 1};
    }
    return image ? SN_OK : sn_fail_memory(error);
}

sn_status sn_assets_add_builtins(sn_assets* assets, sn_diagnostic* error) {
    static const sn_asset_kind kinds[] = {
        {sizeof(sn_asset_kind), SN_ASSET_MODEL, load_model, make_cube, destroy_model, NULL},
        {sizeof(sn_asset_kind), SN_ASSET_TEXTURE, load_texture, make_checkerboard, destroy_image, NULL},
        {sizeof(sn_asset_kind), SN_ASSET_CUBEMAP, load_cubemap, make_grey_sky, destroy_image, NULL},
    };
    sn_status status =
        sn_assets_mount(assets, SN_BUILTIN_CHARACTER, sn_character_glb, sn_character_glb_size, error);
    for (size_t i = 0; status == SN_OK && i < SN_COUNT_OF(kinds); i++) {
        status = sn_assets_add_kind(assets, &kinds[i], error);
    }
    return status;
}
