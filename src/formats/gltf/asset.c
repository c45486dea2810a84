// What a document says of itself: its version, the extensions it uses, and its credits.
#include "formats/gltf/properties.h"

// Version 1.0 need not state its version. It has objects where 2.0 has arrays.
static bool has_first_layout(const sn_gltf* gltf) {
    static const char* const keys[] = {"accessors", "meshes", "nodes"};
    for (size_t i = 0; i < SN_COUNT_OF(keys); i++) {
        const sn_json_value* collection = sn_json_find(&gltf->json, gltf->root, keys[i]);
        if (collection && collection->type == SN_JSON_OBJECT) {
            return true;
        }
    }
    return false;
}

void sn_gltf_check_version(sn_gltf* gltf) {
    const sn_json_value* asset = sn_gltf_find(gltf, gltf->root, "asset", SN_JSON_OBJECT);
    const sn_json_value* version = sn_json_find(&gltf->json, asset, "version");
    if (!version && has_first_layout(gltf)) {
        sn_gltf_fail(gltf, NULL, SN_ERROR_UNSUPPORTED_VERSION,
                     "this is laid out as glTF version 1.0, and only 2.0 can be read");
    }
    if (!asset) {
        sn_gltf_fail(gltf, NULL, SN_ERROR_UNKNOWN_FORMAT,
                     "this is JSON but not glTF: it has no 'asset' object");
        return;
    }
    // Early exporters wrote the version as a number.
    bool is_number = version && version->type == SN_JSON_NUMBER;
    if (!is_number && !sn_gltf_require(gltf, asset, "version", SN_JSON_STRING)) {
        return;
    }
    sn_text text =
        is_number ? sn_json_get_source(&gltf->json, version) : sn_json_get_string(&gltf->json, version);
    if (!sn_text_equals(text, "2") && !sn_text_equals((sn_text){text.start, SN_MIN(text.length, 2)}, "2.")) {
        sn_gltf_fail(gltf, version, SN_ERROR_UNSUPPORTED_VERSION,
                     "this is glTF version %.*s, and only 2.0 can be read", SN_GLTF_QUOTE(text));
    }
    const sn_json_value* least = sn_gltf_find(gltf, asset, "minVersion", SN_JSON_STRING);
    if (least && !sn_text_equals(sn_json_get_string(&gltf->json, least), "2.0")) {
        sn_gltf_fail(gltf, least, SN_ERROR_UNSUPPORTED_VERSION,
                     "the file needs glTF version %.*s, and only 2.0 can be read",
                     SN_GLTF_QUOTE(sn_json_get_string(&gltf->json, least)));
    }
}

static const char* const supported_extensions[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp",
    "KHR_xmp_json_ld",
};

// Looks only as far as warnings are kept, so that a long list takes no longer than reading it.
static bool is_listed_before(const sn_gltf* gltf, const sn_json_value* list, const sn_json_value* item) {
    sn_text name = sn_json_get_string(&gltf->json, item);
    const sn_json_value* end = list + SN_MIN(item - list, 64 + (ptrdiff_t)SN_COUNT_OF(supported_extensions));
    for (const sn_json_value* earlier = list + 1; earlier < end; earlier++) {
        sn_text other = sn_json_get_string(&gltf->json, earlier);
        if (other.length == name.length && memcmp(other.start, name.start, name.length) == 0) {
            return true;
        }
    }
    return false;
}

static void check_extension_list(sn_gltf* gltf, const char* key, bool required) {
    const sn_json_value* list = sn_gltf_find(gltf, gltf->root, key, SN_JSON_ARRAY);
    SN_JSON_FOR_EACH (item, list) {
        if (!sn_gltf_expect(gltf, item, SN_JSON_STRING)) {
            return;
        }
        if (sn_gltf_match(gltf, item, supported_extensions, SN_COUNT_OF(supported_extensions)) != SN_NONE) {
            continue;
        }
        sn_text name = sn_json_get_string(&gltf->json, item);
        if (required) {
            sn_gltf_fail(gltf, item, SN_ERROR_UNSUPPORTED_EXTENSION,
                         "the file requires the extension %.*s, which is not supported", SN_GLTF_QUOTE(name));
        } else if (!is_listed_before(gltf, list, item)) {
            sn_gltf_warn(gltf, item, SN_GLTF_EXTENSION_IGNORED,
                         "the extension %.*s is not supported and was ignored", SN_GLTF_QUOTE(name));
        }
    }
}

void sn_gltf_check_extensions(sn_gltf* gltf) {
    check_extension_list(gltf, "extensionsRequired", true);
    check_extension_list(gltf, "extensionsUsed", false);
}

void sn_gltf_read_asset(sn_gltf* gltf) {
    const sn_json_value* object = sn_gltf_find(gltf, gltf->root, "asset", SN_JSON_OBJECT);
    sn_model_asset asset = SN_MODEL_ASSET_INIT;
    asset.generator = sn_gltf_get_text(gltf, object, "generator");
    asset.copyright = sn_gltf_get_text(gltf, object, "copyright");
    asset.extras = sn_gltf_get_extras(gltf, object);
    if (!asset.extras) {
        asset.extras = sn_gltf_get_extras(gltf, gltf->root);
    }
    // A file with no scenes is given one, which "scene": 0 may name.
    asset.default_scene.index =
        sn_gltf_to_local_index(gltf, sn_gltf_find(gltf, gltf->root, "scene", SN_JSON_NUMBER), "scene",
                               SN_MAX(gltf->collections[SN_GLTF_SCENE].count, 1));
    sn_builder_set_asset(gltf->builder, &asset);
}
