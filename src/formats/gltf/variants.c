// KHR_materials_variants: the variants' names, and the material that each gives a primitive.
#include "formats/gltf/properties.h"

void sn_gltf_read_variants(sn_gltf* gltf) {
    const sn_json_value* extension = sn_gltf_find_extension(gltf, gltf->root, "KHR_materials_variants");
    const sn_json_value* array = sn_gltf_find(gltf, extension, "variants", SN_JSON_ARRAY);
    if (sn_gltf_count_objects(gltf, array, SN_MAX_OBJECTS) == 0) {
        return;
    }
    SN_JSON_FOR_EACH (object, array) {
        sn_variant variant = SN_VARIANT_INIT;
        SN_GLTF_READ_LABELS(gltf, object, variant);
        sn_builder_add_variant(gltf->builder, &variant);
    }
}

// A primitive's UV sets are those that its own material chose.
static void check_uv_sets(sn_gltf* gltf, const sn_json_value* mapping, sn_material_id own,
                          sn_material_id other) {
    sn_gltf_uv_sources held =
        own.index == SN_NONE ? (sn_gltf_uv_sources){{0, 1}} : gltf->material_uv_sources[own.index];
    const sn_material_map* maps = sn_model_get_material(gltf->builder->model, other)->maps;
    for (const sn_material_map* map = maps; map < maps + SN_MAP_COUNT; map++) {
        uint32_t wanted = gltf->material_uv_sources[other.index].sets[map->uv_set];
        if (map->texture.index != SN_NONE && wanted != held.sets[map->uv_set]) {
            sn_gltf_warn(
                gltf, mapping, SN_GLTF_TOO_MANY_UV_SETS,
                "the primitive's materials use more than %d UV sets; TEXCOORD_%u stands in for TEXCOORD_%u",
                SN_UV_SET_COUNT, held.sets[map->uv_set], wanted);
        }
    }
}

void sn_gltf_read_variant_materials(sn_gltf* gltf, const sn_json_value* extension, sn_primitive* primitive) {
    const sn_json_value* mappings = sn_gltf_find(gltf, extension, "mappings", SN_JSON_ARRAY);
    if (sn_gltf_count_objects(gltf, mappings, SN_MAX_OBJECTS) == 0) {
        return;
    }
    size_t count = 0;
    SN_JSON_FOR_EACH (mapping, mappings) {
        count += sn_json_count_children(sn_gltf_require(gltf, mapping, "variants", SN_JSON_ARRAY));
    }
    sn_variant_material* choices = sn_gltf_alloc(gltf, count, sizeof *choices);
    primitive->variant_materials = choices;
    SN_JSON_FOR_EACH (mapping, mappings) {
        sn_material_id material = {sn_gltf_require_index(gltf, mapping, "material", SN_GLTF_MATERIAL)};
        if (!sn_gltf_is_sound(gltf)) {
            return;
        }
        check_uv_sets(gltf, mapping, primitive->material, material);
        const sn_json_value* variants = sn_gltf_find(gltf, mapping, "variants", SN_JSON_ARRAY);
        SN_JSON_FOR_EACH (item, variants) {
            uint32_t variant =
                sn_gltf_to_local_index(gltf, item, "variant", gltf->builder->model->variants.count);
            choices[primitive->variant_material_count++] = (sn_variant_material){{variant}, material};
        }
    }
}
