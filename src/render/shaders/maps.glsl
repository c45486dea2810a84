// Reading a material's textures at a point of a triangle.
#include "values.glsl"

// The twin of sn_map.
const uint MAP_BASE_COLOR = 0u;
const uint MAP_METALLIC_ROUGHNESS = 1u;
const uint MAP_NORMAL = 2u;
const uint MAP_OCCLUSION = 3u;
const uint MAP_EMISSIVE = 4u;
const uint MAP_SPECULAR = 5u;
const uint MAP_SPECULAR_COLOR = 6u;
const uint MAP_CLEARCOAT = 7u;
const uint MAP_CLEARCOAT_ROUGHNESS = 8u;
const uint MAP_CLEARCOAT_NORMAL = 9u;
const uint MAP_SHEEN_COLOR = 10u;
const uint MAP_SHEEN_ROUGHNESS = 11u;
const uint MAP_TRANSMISSION = 12u;
const uint MAP_THICKNESS = 13u;
const uint MAP_IRIDESCENCE = 14u;
const uint MAP_IRIDESCENCE_THICKNESS = 15u;
const uint MAP_ANISOTROPY = 16u;
const uint MAP_DIFFUSE_TRANSMISSION = 17u;
const uint MAP_DIFFUSE_TRANSMISSION_COLOR = 18u;

// A single image is an array of one layer.
layout(binding = SLOT_FIRST_MAP + MAP_BASE_COLOR) uniform sampler2DArray base_color_map;
layout(binding = SLOT_FIRST_MAP + MAP_METALLIC_ROUGHNESS) uniform sampler2DArray metallic_roughness_map;
layout(binding = SLOT_FIRST_MAP + MAP_NORMAL) uniform sampler2DArray normal_map;
layout(binding = SLOT_FIRST_MAP + MAP_OCCLUSION) uniform sampler2DArray occlusion_map;
layout(binding = SLOT_FIRST_MAP + MAP_EMISSIVE) uniform sampler2DArray emissive_map;
layout(binding = SLOT_FIRST_MAP + MAP_SPECULAR) uniform sampler2DArray specular_map;
layout(binding = SLOT_FIRST_MAP + MAP_SPECULAR_COLOR) uniform sampler2DArray specular_color_map;
layout(binding = SLOT_FIRST_MAP + MAP_CLEARCOAT) uniform sampler2DArray clearcoat_map;
layout(binding = SLOT_FIRST_MAP + MAP_CLEARCOAT_ROUGHNESS) uniform sampler2DArray clearcoat_roughness_map;
layout(binding = SLOT_FIRST_MAP + MAP_CLEARCOAT_NORMAL) uniform sampler2DArray clearcoat_normal_map;
layout(binding = SLOT_FIRST_MAP + MAP_SHEEN_COLOR) uniform sampler2DArray sheen_color_map;
layout(binding = SLOT_FIRST_MAP + MAP_SHEEN_ROUGHNESS) uniform sampler2DArray sheen_roughness_map;
layout(binding = SLOT_FIRST_MAP + MAP_TRANSMISSION) uniform sampler2DArray transmission_map;
layout(binding = SLOT_FIRST_MAP + MAP_THICKNESS) uniform sampler2DArray thickness_map;
layout(binding = SLOT_FIRST_MAP + MAP_IRIDESCENCE) uniform sampler2DArray iridescence_map;
layout(binding = SLOT_FIRST_MAP + MAP_IRIDESCENCE_THICKNESS) uniform sampler2DArray iridescence_thickness_map;
layout(binding = SLOT_FIRST_MAP + MAP_ANISOTROPY) uniform sampler2DArray anisotropy_map;
layout(binding = SLOT_FIRST_MAP + MAP_DIFFUSE_TRANSMISSION) uniform sampler2DArray diffuse_transmission_map;
layout(binding = SLOT_FIRST_MAP +
                 MAP_DIFFUSE_TRANSMISSION_COLOR) uniform sampler2DArray diffuse_transmission_color_map;

layout(constant_id = CONSTANT_MAPS) const uint MAPS = 0u;

#define HAS_MAP(map) ((MAPS & (1u << (map))) != 0u)

// The interpolated vertex, and how it changes from one pixel to the next, across and down.
struct SurfacePoint {
    vec3 position, position_dx, position_dy;
    vec3 normal;
    vec4 tangent;
    vec4 uvs, uvs_dx, uvs_dy;
    vec4 color;
    float thickness_scale;
    bool faces_front;
};

vec2 choose_uv(uint map, vec4 uvs) {
    return HAS(FEATURE_SECOND_UV) && (draw.second_uv_maps & (1u << map)) != 0u ? uvs.zw : uvs.xy;
}

// Where the map is read, and how that changes across and down.
mat3x2 get_uvs(uint map, SurfacePoint point, Values values) {
    mat3x2 uvs =
        mat3x2(choose_uv(map, point.uvs), choose_uv(map, point.uvs_dx), choose_uv(map, point.uvs_dy));
    if (HAS(FEATURE_UV_TRANSFORMS)) {
        mat3x2 matrix = get_uv_transform(values, map);
        uvs = mat2(matrix) * uvs;
        uvs[0] += matrix[2];
    }
    return uvs;
}

// Averages up to `most` reads along the longer axis of the pixel's footprint.
vec4 read_anisotropic(sampler2DArray image, mat3x2 uvs, float layer, float most) {
    vec2 size = vec2(textureSize(image, 0));
    float across = length(uvs[1] * size), down = length(uvs[2] * size);
    float longer = max(across, down);
    float count = clamp(round(longer / max(min(across, down), 1.0)), 1.0, most);
    float level = log2(max(longer / count, 1e-6));
    vec2 stride = (across > down ? uvs[1] : uvs[2]) / count;

    vec4 sum = vec4(0.0);
    for (float i = 0.0; i < count; i++) {
        sum += textureLod(image, vec3(uvs[0] + (i - 0.5 * (count - 1.0)) * stride, layer), level);
    }
    return sum / count;
}

vec4 read_map(sampler2DArray image, uint map, SurfacePoint point, Values values) {
    mat3x2 uvs = get_uvs(map, point, values);
    float layer =
        HAS(FEATURE_TEXTURE_LAYERS) ? float(values.texture_layer % uint(textureSize(image, 0).z)) : 0.0;
    // Such a device is a processor, whose compiler takes many seconds over a loop for every map there can be.
    if (HAS(FEATURE_OWN_ANISOTROPY) && map <= MAP_EMISSIVE) {
        return read_anisotropic(image, uvs, layer, (draw.anisotropic_maps & (1u << map)) != 0u ? 16.0 : 1.0);
    }
    return textureGrad(image, vec3(uvs[0], layer), uvs[1], uvs[2]);
}

// What multiplies a value: white where the material has no such map.
vec4 read_factor(sampler2DArray image, uint map, SurfacePoint point, Values values) {
    return HAS_MAP(map) ? read_map(image, map, point, values) : vec4(1.0);
}

// Every material has this map: one without a texture has a white pixel.
vec4 get_base_color(SurfacePoint point, Values values) {
    vec4 color = HAS(FEATURE_COLORS) ? max(point.color, 0.0) : vec4(1.0);
    return values.base_color * color * read_map(base_color_map, MAP_BASE_COLOR, point, values);
}
