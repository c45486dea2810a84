// Writing the .fmat, and a PNG file for each image that it names.
#include "cook/forge/writer.h"

#include "base/json_writer.h"
#include "image/block.h"
#include "image/mips.h"
#include "image/png.h"
#include "model/material.h"

#include <stdlib.h>
#include <string.h>

#define IMAGE_SUFFIX "_img%u.png"

enum {
    LONGEST_PATH = 511
};

static uint32_t get_image(const sn_model* model, const sn_material* material, size_t map) {
    const sn_texture* texture = sn_model_get_texture(model, material->maps[map].texture);
    return texture ? texture->image.index : SN_NONE;
}

static void warn_of_losses(sn_forge_writer* w, const sn_material* material) {
    static const sn_texture plain = SN_TEXTURE_INIT;
    sn_forge_warn_if(w, material->shading != SN_SHADING_PBR,
                     "unlit, specular-glossiness or Blinn-Phong materials; they became metallic-roughness");
    sn_forge_warn_if(w, material->features & SN_FEATURE_UV_TRANSFORMS,
                     "texture transforms; they were left out");
    sn_forge_warn_if(w, material->features & ~(uint32_t)SN_FEATURE_UV_TRANSFORMS,
                     "material extensions, such as clearcoat or transmission; they were left out");
    sn_forge_warn_if(w, material->values.emissive_strength != 1,
                     "an emissive strength; it went into the emissive factor");
    for (int map = 0; map < SN_CORE_MAP_COUNT; map++) {
        const sn_texture* texture = sn_model_get_texture(w->model, material->maps[map].texture);
        if (texture) {
            const sn_sampler* sampler = &texture->sampler;
            sn_forge_warn_if(w,
                             sampler->wrap_u != plain.sampler.wrap_u ||
                                 sampler->wrap_v != plain.sampler.wrap_v ||
                                 sampler->mag_filter != plain.sampler.mag_filter,
                             "samplers; every texture repeats and is filtered smoothly");
            sn_forge_warn_if(w, texture->layer_count > 1, "texture arrays; the first layer was kept");
            sn_forge_warn_if(w, material->maps[map].uv_set > 0,
                             "maps on a second UV set; they use the first");
        }
    }
}

static void write_material(sn_forge_writer* w, sn_json_writer* json, const sn_material* material,
                           bool* is_used) {
    static const sn_forge_key keys[] = SN_FORGE_MATERIAL_KEYS;
    static const char* const alpha_modes[] = SN_FORGE_ALPHA_MODES;
    sn_material_values values = material->values;
    values.emissive = sn_vec3_scale(values.emissive, values.emissive_strength);
    sn_json_begin_object(json, NULL);
    sn_json_write_string(json, "name", sn_forge_make_name(w, material->name).text);
    for (const sn_forge_key* key = keys; key < keys + SN_COUNT_OF(keys); key++) {
        uint32_t image = key->width == 0 ? get_image(w->model, material, key->place) : SN_NONE;
        if (key->width > 1) {
            sn_json_write_floats(json, key->name, (const float*)((const char*)&values + key->place),
                                 key->width);
        } else if (key->width == 1) {
            sn_json_write_float(json, key->name, *(const float*)((const char*)&values + key->place));
        } else if (image == SN_NONE) {
            sn_json_write_null(json, key->name);
        } else {
            char path[LONGEST_PATH + 1];
            int length = snprintf(path, sizeof path, "%s" IMAGE_SUFFIX, w->stem, image);
            sn_forge_check_count(w, (uint64_t)length, LONGEST_PATH, "bytes in the path of an image");
            sn_json_write_string(json, key->name, path);
            is_used[image] = true;
        }
    }
    sn_json_write_string(json, "alpha_mode", alpha_modes[material->alpha_mode]);
    sn_json_write_float(json, "alpha_cutoff", values.alpha_cutoff);
    sn_json_write_bool(json, "double_sided", material->double_sided);
    sn_json_end_object(json);
}

static void put_materials(sn_forge_writer* w, bool* is_used) {
    char* text = NULL;
    size_t size = 0;
    sn_json_writer json = {.stream = open_memstream(&text, &size)};
    if (!json.stream) {
        sn_forge_check_memory(w, false);
        return;
    }
    sn_json_begin_object(&json, NULL);
    sn_json_write_integer(&json, "version", 1);
    sn_json_begin_array(&json, "materials");
    for (uint32_t i = 0; i < w->model->materials.count; i++) {
        warn_of_losses(w, &w->model->materials.items[i]);
        write_material(w, &json, &w->model->materials.items[i], is_used);
    }
    sn_json_end_array(&json);
    sn_json_end_object(&json);
    bool is_whole = !ferror(json.stream);
    sn_forge_check_memory(w, fclose(json.stream) == 0 && is_whole && text);
    sn_forge_put(w, text, size);
    free(text);
}

static void write_image(sn_forge_writer* w, uint32_t index) {
    sn_context* context = w->cook->context;
    sn_image image = sn_image_get_level(&w->model->images.items[index].image, 0), plain = {0};
    if (sn_pixel_format_has_blocks(image.format)) {
        w->status = sn_image_decompress(context, &image, &plain, w->error);
        if (w->status == SN_OK && image.format == SN_PIXEL_BC5) {
            sn_image_rebuild_z(&plain);
        }
        image = plain;
    }
    sn_file file = {0};
    w->status = w->status == SN_OK ? sn_png_encode(context, &image, &file, w->error) : w->status;
    char suffix[sizeof w->outputs.items->suffix];
    snprintf(suffix, sizeof suffix, IMAGE_SUFFIX, index);
    sn_forge_start(w, suffix);
    sn_forge_put(w, file.bytes, file.size);
    sn_free(context, file.bytes);
    sn_image_free(context, &plain);
}

void sn_forge_write_materials(sn_forge_writer* w) {
    const sn_model* model = w->model;
    bool* is_used = sn_arena_alloc_zeroed(w->cook->arenas, model->images.count, sizeof *is_used);
    sn_forge_start(w, ".fmat");
    sn_forge_check_memory(w, is_used != NULL);
    if (model->materials.count == 0 || !is_used ||
        !sn_forge_check_count(w, model->materials.count, SN_FORGE_MAX_MATERIALS, "materials")) {
        return;
    }
    put_materials(w, is_used);
    for (uint32_t i = 0; i < model->images.count && w->status == SN_OK; i++) {
        if (is_used[i]) {
            write_image(w, i);
        }
    }
}
