// Materials and their textures, as a model holds them. The names and the defaults are glTF's.
#ifndef SINEW_MATERIAL_H
#define SINEW_MATERIAL_H

#include <sinew/base.h>
#include <sinew/math.h>

#ifdef __cplusplus
extern "C" {
#endif

// Indices into one model; SN_NONE is none.
// clang-format off
typedef struct sn_image_id { uint32_t index; } sn_image_id;
typedef struct sn_texture_id { uint32_t index; } sn_texture_id;
typedef struct sn_material_id { uint32_t index; } sn_material_id;
// clang-format on

typedef enum sn_filter {
    SN_FILTER_LINEAR = 0,
    SN_FILTER_NEAREST = 1,
    SN_FILTER_NONE = 2, ///< For mip_filter only: the full-size image at every distance.
} sn_filter;

typedef enum sn_wrap {
    SN_WRAP_REPEAT = 0,
    SN_WRAP_MIRROR = 1,
    SN_WRAP_CLAMP = 2,
} sn_wrap;

typedef struct sn_sampler {
    sn_filter mag_filter, min_filter, mip_filter;
    sn_wrap wrap_u, wrap_v;
} sn_sampler;

#define SN_MAX_TEXTURE_LAYERS 256

typedef struct sn_texture {
    size_t size;
    const char* name;
    const char* extras;
    sn_image_id image; ///< None: the material behaves as if it had no texture there.
    sn_sampler sampler;
    /// Above 0, it is a texture array of these images, which have one size, and the builder sets `image` to
    /// the first. A surface shows the layer that is its material's `texture_layer` plus its instance's or
    /// member's, modulo this count.
    uint32_t layer_count;
    const sn_image_id* layers;
} sn_texture;

/// Each multiplies the value of its name. Colours are sRGB, and all else is linear.
typedef enum sn_map {
    SN_MAP_BASE_COLOR = 0,         ///< With alpha.
    SN_MAP_METALLIC_ROUGHNESS = 1, ///< Roughness in green, metalness in blue.
    SN_MAP_NORMAL = 2,
    SN_MAP_OCCLUSION = 3, ///< In red.
    SN_MAP_EMISSIVE = 4,
    SN_MAP_SPECULAR = 5,            ///< In alpha.
    SN_MAP_SPECULAR_COLOR = 6,      ///< With SN_SHADING_SPECULAR_GLOSSINESS, glossiness in alpha.
    SN_MAP_CLEARCOAT = 7,           ///< In red.
    SN_MAP_CLEARCOAT_ROUGHNESS = 8, ///< In green.
    SN_MAP_CLEARCOAT_NORMAL = 9,
    SN_MAP_SHEEN_COLOR = 10,
    SN_MAP_SHEEN_ROUGHNESS = 11,       ///< In alpha.
    SN_MAP_TRANSMISSION = 12,          ///< In red.
    SN_MAP_THICKNESS = 13,             ///< In green.
    SN_MAP_IRIDESCENCE = 14,           ///< In red.
    SN_MAP_IRIDESCENCE_THICKNESS = 15, ///< In green: from the least thickness to the greatest.
    SN_MAP_ANISOTROPY = 16,            ///< The direction in red and green, the strength in blue.
    SN_MAP_DIFFUSE_TRANSMISSION = 17,  ///< In alpha.
    SN_MAP_DIFFUSE_TRANSMISSION_COLOR = 18,
    SN_MAP_COUNT = 19,
} sn_map;

/// The length of arrays by sn_map. Leave those from SN_MAP_COUNT on as they start: they are for later maps.
#define SN_MAX_MAPS 24

/// UVs are scaled, then turned about the image's top left corner, then offset.
typedef struct sn_uv_transform {
    sn_vec2 offset;
    float rotation; ///< Radians, counter-clockwise.
    sn_vec2 scale;
} sn_uv_transform;

/// The numbers of a material. An instance can change them every frame at no cost. Colours are linear.
typedef struct sn_material_values {
    sn_vec4 base_color;
    sn_vec3 emissive;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float alpha_cutoff;
    float emissive_strength;
    float glossiness; ///< For SN_SHADING_SPECULAR_GLOSSINESS.

    float ior;      ///< The index of refraction. 0 stands for infinity.
    float specular; ///< Scales what a non-metal reflects.
    sn_vec3 specular_color;

    float clearcoat, clearcoat_roughness, clearcoat_normal_scale;

    sn_vec3 sheen_color;
    float sheen_roughness;

    float transmission;
    float thickness;            ///< In the mesh's space. 0: a thin wall, which does not refract.
    sn_vec3 attenuation_color;  ///< What is left of white light after `attenuation_distance`.
    float attenuation_distance; ///< In world space. 0: nothing is absorbed.
    float dispersion;           ///< 20 over the Abbe number.

    float iridescence, iridescence_ior;
    float iridescence_thickness_min, iridescence_thickness_max; ///< Nanometres. Without a map, the greater.

    float anisotropy;
    float anisotropy_rotation; ///< Radians from the tangent, counter-clockwise.

    float diffuse_transmission;
    sn_vec3 diffuse_transmission_color;

    sn_uv_transform uv_transforms[SN_MAX_MAPS];
    uint32_t texture_layer; ///< See sn_texture.
    float reserved[16];
} sn_material_values;

typedef enum sn_shading_model {
    SN_SHADING_PBR = 0,         ///< Metallic-roughness, with all features.
    SN_SHADING_UNLIT = 1,       ///< The base colour and nothing else.
    SN_SHADING_BLINN_PHONG = 2, ///< Cheap. It takes the first five maps and their values.
    /// `base_color` is the diffuse colour, with `specular_color` and `glossiness` in place of `metallic` and
    /// `roughness`.
    SN_SHADING_SPECULAR_GLOSSINESS = 3,
} sn_shading_model;

/// What a material's shaders do beyond the plain model. Each is a bit, and costs only where it is set.
typedef enum sn_material_feature {
    SN_FEATURE_UV_TRANSFORMS = 0x1, ///< The only one that every shading model has.
    SN_FEATURE_SPECULAR = 0x2,      ///< With `ior`.
    SN_FEATURE_CLEARCOAT = 0x4,
    SN_FEATURE_SHEEN = 0x8,
    SN_FEATURE_TRANSMISSION = 0x10,
    SN_FEATURE_VOLUME = 0x20,
    SN_FEATURE_DISPERSION = 0x40,
    SN_FEATURE_IRIDESCENCE = 0x80,
    SN_FEATURE_ANISOTROPY = 0x100,
    SN_FEATURE_DIFFUSE_TRANSMISSION = 0x200,
    SN_FEATURE_ALL = 0x3ff,
} sn_material_feature;

typedef enum sn_alpha_mode {
    SN_ALPHA_OPAQUE = 0,
    SN_ALPHA_MASK = 1,
    SN_ALPHA_BLEND = 2,
} sn_alpha_mode;

typedef enum sn_blending {
    SN_BLENDING_SORTED = 0,            ///< Primitives are drawn from back to front.
    SN_BLENDING_ORDER_INDEPENDENT = 1, ///< A weighted mean, which suits surfaces that cross.
} sn_blending;

#define SN_UV_SET_COUNT 2

typedef struct sn_material_map {
    sn_texture_id texture;
    uint32_t uv_set;
} sn_material_map;

typedef struct sn_material {
    size_t size;
    const char* name;
    const char* extras;
    sn_shading_model shading;
    sn_alpha_mode alpha_mode;
    sn_blending blending; ///< For SN_ALPHA_BLEND.
    bool double_sided;
    /// A set of sn_material_feature. The builder adds those that the values, the maps or a clip call for.
    uint32_t features;
    sn_material_values values;
    sn_material_map maps[SN_MAX_MAPS];
} sn_material;

// clang-format off
#define SN_TEXTURE_INIT {sizeof(sn_texture), NULL, NULL, {SN_NONE}, \
    {SN_FILTER_LINEAR, SN_FILTER_LINEAR, SN_FILTER_LINEAR, SN_WRAP_REPEAT, SN_WRAP_REPEAT}, 0, NULL}
#define SN_UV_IDENTITY {{0.0f, 0.0f}, 0.0f, {1.0f, 1.0f}}
#define SN_FOR_ALL_MAPS(...) {__VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, \
    __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, \
    __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, \
    __VA_ARGS__, __VA_ARGS__}
#define SN_MATERIAL_VALUES_INIT { \
    {1.0f, 1.0f, 1.0f, 1.0f}, {0.0f, 0.0f, 0.0f}, 1.0f, 1.0f, 1.0f, 1.0f, 0.5f, 1.0f, 1.0f, \
    /* specular */ 1.5f, 1.0f, {1.0f, 1.0f, 1.0f}, \
    /* clearcoat */ 0.0f, 0.0f, 1.0f, \
    /* sheen */ {0.0f, 0.0f, 0.0f}, 0.0f, \
    /* transmission */ 0.0f, 0.0f, {1.0f, 1.0f, 1.0f}, 0.0f, 0.0f, \
    /* iridescence */ 0.0f, 1.3f, 100.0f, 400.0f, \
    /* anisotropy */ 0.0f, 0.0f, \
    /* diffuse transmission */ 0.0f, {1.0f, 1.0f, 1.0f}, \
    SN_FOR_ALL_MAPS(SN_UV_IDENTITY), 0, {0.0f}}
#define SN_MATERIAL_INIT {sizeof(sn_material), NULL, NULL, SN_SHADING_PBR, SN_ALPHA_OPAQUE, SN_BLENDING_SORTED, \
    false, 0, SN_MATERIAL_VALUES_INIT, SN_FOR_ALL_MAPS({{SN_NONE}, 0})}
// clang-format on

#ifdef __cplusplus
}
#endif

#endif
