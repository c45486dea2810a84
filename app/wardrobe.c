// Outfits replace a base colour texture. The model is left as it is: a second one holds the texture array and
// copies of the materials, which override the originals.
#include "subject.h"

#include "base/diagnostic.h"
#include "base/memory.h"

#include <sinew/builder.h>

#include <math.h>

// As --shading lists them.
enum {
    SHADING_OWN,
    SHADING_BLINN_PHONG,
    SHADING_UNLIT,
};

static bool read_into_list(const cli_option* option, const char* text) {
    text_list* list = option->target;
    if (text[0] == '\0' || list->count == SN_COUNT_OF(list->items)) {
        return false;
    }
    list->items[list->count++] = text;
    return true;
}

static bool read_layer(const cli_option* option, const char* text) {
    wardrobe* w = option->target;
    double layer = 0;
    w->has_layer = cli_parse_numbers(text, ',', &layer, 1) && layer >= 0 && layer <= option->most &&
                   layer == floor(layer);
    w->layer = w->has_layer ? (uint32_t)layer : 0;
    return w->has_layer;
}

void wardrobe_add_options(wardrobe* w, cli* line) {
    line->topic = "Materials";
    cli_add_choice(line, "shading", "own|blinn-phong|unlit", &w->shading, "The shading model (default: own)");
    cli_add(line,
            (cli_option){"outfit", 0, "IMAGE", "Replaces the base colour texture; repeat it to vary a crowd",
                         "an image file, at most 256 times", read_into_list, &w->outfits, 0, 0});
    cli_add(line, (cli_option){"layer", 0, "N", "Shows this outfit, or layer of any texture array, from 0",
                               NULL, read_layer, w, 0, SN_MAX_TEXTURE_LAYERS - 1});
    cli_add(line,
            (cli_option){"material", 0, "M", "Limits those three to a material, by index or name; repeatable",
                         "a material, at most 256 times", read_into_list, &w->materials, 0, 0});
    cli_add(line,
            (cli_option){"oit", 0, "M", "Blends a material in any order, not from back to front; repeatable",
                         "a material, at most 256 times", read_into_list, &w->unsorted, 0, 0});
    line->topic = NULL;
}

static uint32_t count_garments(const subject* s) {
    return sn_model_get_counts(s->model)->materials + 1;
}

static sn_material_id get_original(const subject* s, uint32_t index) {
    return (sn_material_id){index + 1 < count_garments(s) ? index : SN_NONE};
}

// NULL if the material has none.
static const sn_texture* get_base_texture(const subject* s, uint32_t index) {
    const sn_material* material = sn_model_get_material(s->model, get_original(s, index));
    const sn_texture* texture = sn_model_get_texture(s->model, material->maps[SN_MAP_BASE_COLOR].texture);
    return texture && texture->image.index != SN_NONE ? texture : NULL;
}

static exit_status choose_materials(subject* s) {
    wardrobe* w = &s->wardrobe;
    for (uint32_t i = 0; i < count_garments(s); i++) {
        w->garments[i] = (garment){.is_chosen = w->materials.count == 0, .outfitted = {SN_NONE}};
    }
    for (uint32_t i = 0; i < w->materials.count; i++) {
        sn_material_id material;
        exit_status status = subject_find_material(s, w->materials.items[i], &material);
        if (status != EXIT_DONE) {
            return status;
        }
        w->garments[material.index].is_chosen = true;
    }
    return EXIT_DONE;
}

static exit_status choose_unsorted(subject* s) {
    wardrobe* w = &s->wardrobe;
    for (uint32_t i = 0; i < w->unsorted.count; i++) {
        sn_material_id material;
        exit_status status = subject_find_material(s, w->unsorted.items[i], &material);
        if (status != EXIT_DONE) {
            return status;
        }
        if (sn_model_get_material(s->model, material)->alpha_mode != SN_ALPHA_BLEND) {
            report_warning("--oit has no effect on material '%s', whose alpha mode is not BLEND",
                           w->unsorted.items[i]);
        }
        w->garments[material.index].blends_in_any_order = true;
    }
    return EXIT_DONE;
}

static sn_status load_layers(const subject* s, sn_builder* builder, sn_image_id* layers,
                             sn_diagnostic* error) {
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && i < s->wardrobe.outfits.count; i++) {
        sn_model_image layer = SN_MODEL_IMAGE_INIT;
        layer.name = s->wardrobe.outfits.items[i];
        status = sn_image_load(s->context, layer.name, &layer.image, error);
        if (status == SN_OK) {
            layers[i] = sn_builder_add_image(builder, &layer);
            sn_image_free(s->context, &layer.image);
        }
    }
    return status;
}

static sn_material_id add_outfitted(const subject* s, sn_builder* builder, uint32_t index,
                                    sn_texture_id array) {
    sn_material material = *sn_model_get_material(s->model, get_original(s, index));
    for (int map = 0; map < SN_MAP_COUNT; map++) {
        sn_texture_id* texture = &material.maps[map].texture;
        *texture = map == SN_MAP_BASE_COLOR ? array : sn_builder_copy_texture(builder, s->model, *texture);
    }
    return sn_builder_add_material(builder, &material);
}

// Without --material, outfits go to the materials that share the image of `first`.
static sn_status build_outfits(subject* s, const sn_texture* first, sn_diagnostic* error) {
    wardrobe* w = &s->wardrobe;
    sn_builder* builder = NULL;
    sn_image_id layers[SN_MAX_TEXTURE_LAYERS];
    sn_status status = sn_builder_create(s->context, &builder, error);
    status = status == SN_OK ? load_layers(s, builder, layers, error) : status;
    if (status != SN_OK) {
        sn_builder_destroy(builder);
        return status;
    }
    sn_texture array = SN_TEXTURE_INIT;
    array.sampler = first ? first->sampler : array.sampler;
    array.layer_count = w->outfits.count;
    array.layers = layers;
    sn_texture_id array_id = sn_builder_add_texture(builder, &array);

    for (uint32_t i = 0; i < count_garments(s); i++) {
        const sn_texture* own = get_base_texture(s, i);
        bool shares_first = own && first && own->image.index == first->image.index;
        if (w->materials.count > 0 ? w->garments[i].is_chosen : shares_first) {
            w->garments[i].outfitted = add_outfitted(s, builder, i, array_id);
        }
    }
    return sn_builder_finish(builder, &w->model, error);
}

static exit_status open_outfits(subject* s) {
    const sn_texture* first = NULL;
    for (uint32_t i = 0; !first && i < count_garments(s); i++) {
        first = s->wardrobe.garments[i].is_chosen ? get_base_texture(s, i) : NULL;
    }
    if (!first && s->wardrobe.materials.count == 0) {
        return report_error(
            EXIT_USAGE, "%s has no base colour texture for --outfit to replace; name a --material", s->name);
    }
    sn_diagnostic error;
    return report_status(build_outfits(s, first, &error), &error);
}

exit_status wardrobe_open(subject* s) {
    wardrobe* w = &s->wardrobe;
    bool changes_chosen = w->shading != SHADING_OWN || w->outfits.count > 0 || w->has_layer;
    if (!changes_chosen && w->materials.count > 0) {
        report_warning("--material has no effect without --shading, --outfit or --layer");
    }
    if (!changes_chosen && w->unsorted.count == 0) {
        return EXIT_DONE;
    }
    sn_diagnostic error;
    w->garments = sn_alloc(s->context, count_garments(s), sizeof *w->garments);
    if (!w->garments) {
        return report_status(sn_fail_memory(&error), &error);
    }
    exit_status status = choose_materials(s);
    status = status == EXIT_DONE ? choose_unsorted(s) : status;
    return status == EXIT_DONE && w->outfits.count > 0 ? open_outfits(s) : status;
}

sn_shading_model wardrobe_get_shading(const subject* s, sn_material_id material) {
    const wardrobe* w = &s->wardrobe;
    if (w->shading == SHADING_OWN || !w->garments[SN_MIN(material.index, count_garments(s) - 1)].is_chosen) {
        return sn_model_get_material(s->model, material)->shading;
    }
    return w->shading == SHADING_UNLIT ? SN_SHADING_UNLIT : SN_SHADING_BLINN_PHONG;
}

static sn_status dress_material(const subject* s, sn_entity entity, uint32_t index, sn_diagnostic* error) {
    const wardrobe* w = &s->wardrobe;
    const garment* worn = &w->garments[index];
    sn_material_id original = get_original(s, index);
    sn_status status = SN_OK;
    if (worn->outfitted.index != SN_NONE) {
        status = sn_scene_override_material(s->scene, entity, original, w->model, worn->outfitted, error);
    }
    if (status == SN_OK && worn->is_chosen && w->shading != SHADING_OWN) {
        sn_shading_model shading = wardrobe_get_shading(s, original);
        status = sn_scene_override_shading(s->scene, entity, original, &shading, error);
    }
    if (status == SN_OK && worn->is_chosen && w->has_layer && w->materials.count > 0) {
        sn_material_values values = sn_model_get_material(s->model, original)->values;
        values.texture_layer = w->layer;
        status = sn_scene_override_values(s->scene, entity, original, &values, error);
    }
    if (status == SN_OK && worn->blends_in_any_order) {
        const sn_blending blending = SN_BLENDING_ORDER_INDEPENDENT;
        status = sn_scene_override_blending(s->scene, entity, original, &blending, error);
    }
    return status;
}

sn_status wardrobe_dress(const subject* s, sn_entity entity, sn_diagnostic* error) {
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && s->wardrobe.garments && i < count_garments(s); i++) {
        status = dress_material(s, entity, i, error);
    }
    return status;
}

// Squares times the golden ratio share the outfits out evenly, and in no stripes whatever the grid's width.
uint32_t wardrobe_get_layer(const wardrobe* w, uint32_t copy) {
    if (w->has_layer) {
        return w->materials.count > 0 ? 0 : w->layer;
    }
    uint32_t fraction = copy * copy * 0x9e3779b9u;
    return (uint32_t)((uint64_t)fraction * w->outfits.count >> 32);
}

void wardrobe_close(subject* s) {
    if (s->wardrobe.garments) {
        sn_free(s->context, s->wardrobe.garments);
    }
    sn_model_release(s->wardrobe.model);
    s->wardrobe.garments = NULL;
    s->wardrobe.model = NULL;
}
