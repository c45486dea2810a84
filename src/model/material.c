// Which features a material needs.
#include "model/material.h"

#include "model/finish.h"
#include "model/uv_transform.h"

bool sn_values_are_finite(const sn_material_values* values) {
    return sn_floats_are_finite(values, offsetof(sn_material_values, texture_layer) / sizeof(float));
}

static bool is_grey(sn_vec3 color, float level) {
    return color.x == level && color.y == level && color.z == level;
}

uint32_t sn_values_get_features(const sn_material_values* values) {
    bool is_plain = values->ior == 1.5f && values->specular == 1 && is_grey(values->specular_color, 1);
    uint32_t features = is_plain ? 0 : SN_FEATURE_SPECULAR;
    features |= sn_values_transform_uvs(values) ? SN_FEATURE_UV_TRANSFORMS : 0;
    features |= values->clearcoat > 0 ? SN_FEATURE_CLEARCOAT : 0;
    features |= is_grey(values->sheen_color, 0) ? 0 : SN_FEATURE_SHEEN;
    features |= values->transmission > 0 ? SN_FEATURE_TRANSMISSION : 0;
    features |= values->thickness > 0 ? SN_FEATURE_VOLUME : 0;
    features |= values->dispersion > 0 ? SN_FEATURE_DISPERSION : 0;
    features |= values->iridescence > 0 ? SN_FEATURE_IRIDESCENCE : 0;
    features |= values->anisotropy > 0 ? SN_FEATURE_ANISOTROPY : 0;
    features |= values->diffuse_transmission > 0 ? SN_FEATURE_DIFFUSE_TRANSMISSION : 0;
    return features;
}

uint32_t sn_property_get_features(sn_property property) {
    static const uint32_t features[SN_PROPERTY_COUNT] = {
        [SN_PROPERTY_IOR] = SN_FEATURE_SPECULAR,
        [SN_PROPERTY_SPECULAR] = SN_FEATURE_SPECULAR,
        [SN_PROPERTY_SPECULAR_COLOR] = SN_FEATURE_SPECULAR,
        [SN_PROPERTY_CLEARCOAT] = SN_FEATURE_CLEARCOAT,
        [SN_PROPERTY_SHEEN_COLOR] = SN_FEATURE_SHEEN,
        [SN_PROPERTY_TRANSMISSION] = SN_FEATURE_TRANSMISSION,
        [SN_PROPERTY_THICKNESS] = SN_FEATURE_VOLUME,
        [SN_PROPERTY_DISPERSION] = SN_FEATURE_DISPERSION,
        [SN_PROPERTY_IRIDESCENCE] = SN_FEATURE_IRIDESCENCE,
        [SN_PROPERTY_ANISOTROPY] = SN_FEATURE_ANISOTROPY,
        [SN_PROPERTY_DIFFUSE_TRANSMISSION] = SN_FEATURE_DIFFUSE_TRANSMISSION,
        [SN_PROPERTY_UV_OFFSET] = SN_FEATURE_UV_TRANSFORMS,
        [SN_PROPERTY_UV_ROTATION] = SN_FEATURE_UV_TRANSFORMS,
        [SN_PROPERTY_UV_SCALE] = SN_FEATURE_UV_TRANSFORMS,
    };
    return features[property];
}

static bool has_map(const sn_material* material, sn_map map) {
    return material->maps[map].texture.index != SN_NONE;
}

// Every other map multiplies a value that is zero unless its feature is in use.
uint32_t sn_material_get_features(const sn_material* material) {
    bool maps_specular = has_map(material, SN_MAP_SPECULAR) || has_map(material, SN_MAP_SPECULAR_COLOR);
    return sn_values_get_features(&material->values) | (maps_specular ? SN_FEATURE_SPECULAR : 0);
}

uint32_t sn_features_keep_usable(uint32_t features, sn_shading_model shading) {
    if (shading != SN_SHADING_PBR) {
        return features & SN_FEATURE_UV_TRANSFORMS;
    }
    if (!(features & (SN_FEATURE_TRANSMISSION | SN_FEATURE_DIFFUSE_TRANSMISSION))) {
        features &= ~(uint32_t)SN_FEATURE_VOLUME;
    }
    bool refracts = (features & SN_FEATURE_TRANSMISSION) && (features & SN_FEATURE_VOLUME);
    return refracts ? features : features & ~(uint32_t)SN_FEATURE_DISPERSION;
}

uint32_t sn_material_get_tangent_uv_set(const sn_material* material) {
    static const sn_map directed_maps[] = {SN_MAP_NORMAL, SN_MAP_CLEARCOAT_NORMAL, SN_MAP_ANISOTROPY};
    for (size_t i = 0; i < SN_COUNT_OF(directed_maps); i++) {
        if (has_map(material, directed_maps[i])) {
            return material->maps[directed_maps[i]].uv_set;
        }
    }
    return material->features & SN_FEATURE_ANISOTROPY ? 0 : SN_NONE;
}
