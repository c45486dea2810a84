// What a material's values and maps mean for its shaders.
#pragma once

#include <sinew/model.h>

// The maps that need no feature come first.
#define SN_CORE_MAP_COUNT (SN_MAP_EMISSIVE + 1)

// Whether its image holds sRGB colour.
static inline bool sn_map_is_color(sn_map map) {
    return map == SN_MAP_BASE_COLOR || map == SN_MAP_EMISSIVE || map == SN_MAP_SPECULAR_COLOR ||
           map == SN_MAP_SHEEN_COLOR || map == SN_MAP_DIFFUSE_TRANSMISSION_COLOR;
}

// Whether its image holds normals, in tangent space.
static inline bool sn_map_is_normal(sn_map map) {
    return map == SN_MAP_NORMAL || map == SN_MAP_CLEARCOAT_NORMAL;
}

bool sn_values_are_finite(const sn_material_values* values);

// These return sets of sn_material_feature: those without which the values, or a clip that drives the
// property, would not show.
uint32_t sn_values_get_features(const sn_material_values* values);
uint32_t sn_property_get_features(sn_property property);

// The same for the material's values and maps together.
uint32_t sn_material_get_features(const sn_material* material);

// Leaves out those that could not show: for the shading model, or for want of another.
uint32_t sn_features_keep_usable(uint32_t features, sn_shading_model shading);

// The UV set that the material needs tangents for, or SN_NONE.
uint32_t sn_material_get_tangent_uv_set(const sn_material* material);
