// The keys of glTF's materials and of their extensions.
#include "formats/gltf/material_fields.h"

// clang-format off
#define VALUE(text, name) {.key = (text), .property = SN_PROPERTY_##name}
#define MAP(text, name) {.key = (text), .is_map = true, .map = SN_MAP_##name}
#define SCALED_MAP(text, name, scale_text, scale_name) \
    {(text), SN_PROPERTY_##scale_name, true, SN_MAP_##name, (scale_text)}

const sn_gltf_fields sn_gltf_material_fields[SN_GLTF_HOLDER_COUNT] = {
    [SN_GLTF_IN_MATERIAL] = {NULL, {
        VALUE("emissiveFactor", EMISSIVE),
        VALUE("alphaCutoff", ALPHA_CUTOFF),
        MAP("emissiveTexture", EMISSIVE),
        SCALED_MAP("normalTexture", NORMAL, "scale", NORMAL_SCALE),
        SCALED_MAP("occlusionTexture", OCCLUSION, "strength", OCCLUSION_STRENGTH)}},
    [SN_GLTF_IN_METALLIC_ROUGHNESS] = {"pbrMetallicRoughness", {
        VALUE("baseColorFactor", BASE_COLOR),
        VALUE("metallicFactor", METALLIC),
        VALUE("roughnessFactor", ROUGHNESS),
        MAP("baseColorTexture", BASE_COLOR),
        MAP("metallicRoughnessTexture", METALLIC_ROUGHNESS)}},
    [SN_GLTF_IN_EMISSIVE_STRENGTH] = {"KHR_materials_emissive_strength", {
        VALUE("emissiveStrength", EMISSIVE_STRENGTH)}},
    [SN_GLTF_IN_IOR] = {"KHR_materials_ior", {
        VALUE("ior", IOR)}},
    [SN_GLTF_IN_SPECULAR] = {"KHR_materials_specular", {
        VALUE("specularFactor", SPECULAR),
        VALUE("specularColorFactor", SPECULAR_COLOR),
        MAP("specularTexture", SPECULAR),
        MAP("specularColorTexture", SPECULAR_COLOR)}},
    [SN_GLTF_IN_CLEARCOAT] = {"KHR_materials_clearcoat", {
        VALUE("clearcoatFactor", CLEARCOAT),
        VALUE("clearcoatRoughnessFactor", CLEARCOAT_ROUGHNESS),
        MAP("clearcoatTexture", CLEARCOAT),
        MAP("clearcoatRoughnessTexture", CLEARCOAT_ROUGHNESS),
        SCALED_MAP("clearcoatNormalTexture", CLEARCOAT_NORMAL, "scale", CLEARCOAT_NORMAL_SCALE)}},
    [SN_GLTF_IN_SHEEN] = {"KHR_materials_sheen", {
        VALUE("sheenColorFactor", SHEEN_COLOR),
        VALUE("sheenRoughnessFactor", SHEEN_ROUGHNESS),
        MAP("sheenColorTexture", SHEEN_COLOR),
        MAP("sheenRoughnessTexture", SHEEN_ROUGHNESS)}},
    [SN_GLTF_IN_TRANSMISSION] = {"KHR_materials_transmission", {
        VALUE("transmissionFactor", TRANSMISSION),
        MAP("transmissionTexture", TRANSMISSION)}},
    [SN_GLTF_IN_VOLUME] = {"KHR_materials_volume", {
        VALUE("thicknessFactor", THICKNESS),
        VALUE("attenuationColor", ATTENUATION_COLOR),
        VALUE("attenuationDistance", ATTENUATION_DISTANCE),
        MAP("thicknessTexture", THICKNESS)}},
    [SN_GLTF_IN_DISPERSION] = {"KHR_materials_dispersion", {
        VALUE("dispersion", DISPERSION)}},
    [SN_GLTF_IN_IRIDESCENCE] = {"KHR_materials_iridescence", {
        VALUE("iridescenceFactor", IRIDESCENCE),
        VALUE("iridescenceIor", IRIDESCENCE_IOR),
        VALUE("iridescenceThicknessMinimum", IRIDESCENCE_THICKNESS_MIN),
        VALUE("iridescenceThicknessMaximum", IRIDESCENCE_THICKNESS_MAX),
        MAP("iridescenceTexture", IRIDESCENCE),
        MAP("iridescenceThicknessTexture", IRIDESCENCE_THICKNESS)}},
    [SN_GLTF_IN_ANISOTROPY] = {"KHR_materials_anisotropy", {
        VALUE("anisotropyStrength", ANISOTROPY),
        VALUE("anisotropyRotation", ANISOTROPY_ROTATION),
        MAP("anisotropyTexture", ANISOTROPY)}},
    [SN_GLTF_IN_DIFFUSE_TRANSMISSION] = {"KHR_materials_diffuse_transmission", {
        VALUE("diffuseTransmissionFactor", DIFFUSE_TRANSMISSION),
        VALUE("diffuseTransmissionColorFactor", DIFFUSE_TRANSMISSION_COLOR),
        MAP("diffuseTransmissionTexture", DIFFUSE_TRANSMISSION),
        MAP("diffuseTransmissionColorTexture", DIFFUSE_TRANSMISSION_COLOR)}},
    [SN_GLTF_IN_SPECULAR_GLOSSINESS] = {"KHR_materials_pbrSpecularGlossiness", {
        VALUE("diffuseFactor", BASE_COLOR),
        VALUE("specularFactor", SPECULAR_COLOR),
        VALUE("glossinessFactor", GLOSSINESS),
        MAP("diffuseTexture", BASE_COLOR),
        MAP("specularGlossinessTexture", SPECULAR_COLOR)}},
};
// clang-format on
