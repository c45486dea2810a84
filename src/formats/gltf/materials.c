// Samplers, textures and materials.
#include "formats/gltf/material_fields.h"
#include "formats/gltf/properties.h"

// OpenGL's numbers. The first of each list is the default.
static const uint32_t wrap_codes[] = {
    [SN_WRAP_REPEAT] = 10497, [SN_WRAP_MIRROR] = 33648, [SN_WRAP_CLAMP] = 33071};
static const uint32_t mag_filter_codes[] = {[SN_FILTER_LINEAR] = 9729, [SN_FILTER_NEAREST] = 9728};
// By 2 * mip filter + filter.
static const uint32_t min_filter_codes[] = {9987, 9986, 9985, 9984, 9729, 9728};

static uint32_t read_mode(sn_gltf* gltf, const sn_json_value* object, const char* key, const uint32_t* codes,
                          size_t count) {
    const sn_json_value* value = sn_gltf_find(gltf, object, key, SN_JSON_NUMBER);
    double code = value ? sn_json_get_double(&gltf->json, value) : codes[0];
    for (uint32_t i = 0; i < count; i++) {
        if (codes[i] == code) {
            return i;
        }
    }
    sn_gltf_warn(gltf, value, SN_GLTF_UNKNOWN_SAMPLER_MODE, "%.*s is not a value of %s; the default is used",
                 SN_GLTF_QUOTE(sn_json_get_source(&gltf->json, value)), key);
    return 0;
}

static sn_sampler read_sampler(sn_gltf* gltf, const sn_json_value* object) {
    sn_sampler sampler;
    sampler.mag_filter =
        (sn_filter)read_mode(gltf, object, "magFilter", mag_filter_codes, SN_COUNT_OF(mag_filter_codes));
    uint32_t minification =
        read_mode(gltf, object, "minFilter", min_filter_codes, SN_COUNT_OF(min_filter_codes));
    sampler.min_filter = (sn_filter)(minification % 2);
    sampler.mip_filter = (sn_filter)(minification / 2);
    sampler.wrap_u = (sn_wrap)read_mode(gltf, object, "wrapS", wrap_codes, SN_COUNT_OF(wrap_codes));
    sampler.wrap_v = (sn_wrap)read_mode(gltf, object, "wrapT", wrap_codes, SN_COUNT_OF(wrap_codes));
    return sampler;
}

void sn_gltf_read_textures(sn_gltf* gltf) {
    sn_sampler* samplers =
        sn_gltf_alloc_scratch(gltf, gltf->collections[SN_GLTF_SAMPLER].count, sizeof *samplers);
    sn_sampler* next = samplers;
    SN_GLTF_FOR_EACH (gltf, object, SN_GLTF_SAMPLER) {
        *next++ = read_sampler(gltf, object);
    }
    SN_GLTF_FOR_EACH (gltf, object, SN_GLTF_TEXTURE) {
        sn_texture texture = SN_TEXTURE_INIT;
        SN_GLTF_READ_LABELS(gltf, object, texture);
        uint32_t sampler = sn_gltf_get_index(gltf, object, "sampler", SN_GLTF_SAMPLER);
        if (sampler != SN_NONE) {
            texture.sampler = samplers[sampler];
        }
        sn_builder_add_texture(gltf->builder, &texture);
    }
}

static void read_value(sn_gltf* gltf, const sn_json_value* object, const char* key, sn_property property,
                       sn_material* material) {
    sn_channel place = {.property = property};
    float* floats = (float*)((char*)&material->values + sn_channel_get_offset(&place));
    uint32_t width = sn_channel_get_width(gltf->builder->model, &place);
    if (width == 1) {
        *floats = sn_gltf_get_float(gltf, object, key, *floats);
    } else {
        sn_gltf_get_floats(gltf, object, key, floats, width * sizeof *floats);
    }
}

// Leaves the file's own texCoord in `uv_set`.
static void read_map(sn_gltf* gltf, const sn_json_value* holder, const sn_gltf_field* field,
                     sn_material* material) {
    const sn_json_value* object = sn_gltf_find(gltf, holder, field->key, SN_JSON_OBJECT);
    if (!object) {
        return;
    }
    const sn_json_value* extension = sn_gltf_find_extension(gltf, object, "KHR_texture_transform");
    sn_uv_transform* transform = &material->values.uv_transforms[field->map];
    sn_gltf_get_floats(gltf, extension, "offset", &transform->offset, sizeof transform->offset);
    sn_gltf_get_floats(gltf, extension, "scale", &transform->scale, sizeof transform->scale);
    transform->rotation = sn_gltf_get_float(gltf, extension, "rotation", 0);

    uint64_t set =
        sn_gltf_get_integer(gltf, extension, "texCoord", sn_gltf_get_integer(gltf, object, "texCoord", 0));
    material->maps[field->map].texture.index = sn_gltf_require_index(gltf, object, "index", SN_GLTF_TEXTURE);
    material->maps[field->map].uv_set = (uint32_t)SN_MIN(set, SN_NONE - 1);
    if (field->scale_key) {
        read_value(gltf, object, field->scale_key, field->property, material);
    }
}

static void read_fields(sn_gltf* gltf, const sn_json_value* holder, sn_gltf_holder kind,
                        sn_material* material) {
    for (const sn_gltf_field* field = sn_gltf_material_fields[kind].fields; holder && field->key; field++) {
        if (field->is_map) {
            read_map(gltf, holder, field, material);
        } else {
            read_value(gltf, holder, field->key, field->property, material);
        }
    }
}

static const sn_json_value* find_holder(sn_gltf* gltf, const sn_json_value* parent, sn_gltf_holder kind) {
    return sn_gltf_find(gltf, parent, sn_gltf_material_fields[kind].name, SN_JSON_OBJECT);
}

// Gives each TEXCOORD_n beyond the model's sets one that this material leaves unused.
static sn_gltf_uv_sources assign_uv_sets(sn_gltf* gltf, const sn_json_value* object, sn_material* material) {
    sn_gltf_uv_sources sources = {{0, 1}};
    bool taken[SN_UV_SET_COUNT] = {false};
    for (const sn_material_map* map = material->maps; map < material->maps + SN_MAP_COUNT; map++) {
        if (map->texture.index != SN_NONE && map->uv_set < SN_UV_SET_COUNT) {
            taken[map->uv_set] = true;
        }
    }
    for (sn_material_map* map = material->maps; map < material->maps + SN_MAP_COUNT; map++) {
        if (map->uv_set < SN_UV_SET_COUNT) {
            continue;
        }
        uint32_t set = SN_UV_SET_COUNT;
        while (set > 0 && taken[set - 1] && sources.sets[set - 1] != map->uv_set) {
            set--;
        }
        if (set > 0) {
            taken[set - 1] = true;
            sources.sets[set - 1] = map->uv_set;
        } else {
            sn_gltf_warn(gltf, object, SN_GLTF_TOO_MANY_UV_SETS,
                         "the material uses more than %d UV sets; TEXCOORD_%u stands in for TEXCOORD_%u",
                         SN_UV_SET_COUNT, sources.sets[0], map->uv_set);
        }
        map->uv_set = set > 0 ? set - 1 : 0;
    }
    return sources;
}

static sn_material read_material(sn_gltf* gltf, const sn_json_value* object) {
    static const char* const alpha_modes[] = {
        [SN_ALPHA_OPAQUE] = "OPAQUE", [SN_ALPHA_MASK] = "MASK", [SN_ALPHA_BLEND] = "BLEND"};
    sn_material material = SN_MATERIAL_INIT;
    SN_GLTF_READ_LABELS(gltf, object, material);
    material.double_sided = sn_gltf_get_flag(gltf, object, "doubleSided");
    material.alpha_mode = (sn_alpha_mode)sn_gltf_to_choice(
        gltf, sn_gltf_find(gltf, object, "alphaMode", SN_JSON_STRING), alpha_modes, SN_COUNT_OF(alpha_modes));

    const sn_json_value* extensions = sn_gltf_find(gltf, object, "extensions", SN_JSON_OBJECT);
    const sn_json_value* glossy = find_holder(gltf, extensions, SN_GLTF_IN_SPECULAR_GLOSSINESS);
    bool is_unlit = sn_gltf_find(gltf, extensions, "KHR_materials_unlit", SN_JSON_OBJECT) != NULL;
    read_fields(gltf, object, SN_GLTF_IN_MATERIAL, &material);
    if (glossy && !is_unlit) {
        // Its metallic-roughness is only a fallback, and emission's strength is the one extension that it
        // allows.
        material.shading = SN_SHADING_SPECULAR_GLOSSINESS;
        read_fields(gltf, glossy, SN_GLTF_IN_SPECULAR_GLOSSINESS, &material);
        read_fields(gltf, find_holder(gltf, extensions, SN_GLTF_IN_EMISSIVE_STRENGTH),
                    SN_GLTF_IN_EMISSIVE_STRENGTH, &material);
        return material;
    }
    material.shading = is_unlit ? SN_SHADING_UNLIT : SN_SHADING_PBR;
    read_fields(gltf, find_holder(gltf, object, SN_GLTF_IN_METALLIC_ROUGHNESS), SN_GLTF_IN_METALLIC_ROUGHNESS,
                &material);
    for (sn_gltf_holder kind = SN_GLTF_IN_EMISSIVE_STRENGTH;
         extensions && kind < SN_GLTF_IN_SPECULAR_GLOSSINESS; kind++) {
        read_fields(gltf, find_holder(gltf, extensions, kind), kind, &material);
    }
    return material;
}

void sn_gltf_read_materials(sn_gltf* gltf) {
    gltf->material_uv_sources =
        sn_gltf_alloc_scratch(gltf, gltf->collections[SN_GLTF_MATERIAL].count, sizeof(sn_gltf_uv_sources));
    sn_gltf_uv_sources* sources = gltf->material_uv_sources;
    SN_GLTF_FOR_EACH (gltf, object, SN_GLTF_MATERIAL) {
        sn_material material = read_material(gltf, object);
        *sources++ = assign_uv_sets(gltf, object, &material);
        sn_builder_add_material(gltf->builder, &material);
    }
}
