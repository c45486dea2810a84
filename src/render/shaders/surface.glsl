// From a point on a triangle to the material there: the one way that any stage shades.
#include "lighting.glsl"
#include "lights.glsl"

// The twin of sn_map.
const uint MAP_BASE_COLOR = 0u;
const uint MAP_METALLIC_ROUGHNESS = 1u;
const uint MAP_NORMAL = 2u;
const uint MAP_OCCLUSION = 3u;
const uint MAP_EMISSIVE = 4u;
const uint MAP_COUNT = 5u;

struct Values {
    vec4 base_color;
    vec3 emissive;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float alpha_cutoff;
    uint index; // of its record
};

// The twin of value_record. Only the materials that need the matrices read them.
struct ValueRecord {
    Values values;
    mat3x2 uv_matrices[MAP_COUNT];
};

layout(std430, binding = SLOT_VALUES) readonly buffer MaterialValues {
    ValueRecord value_records[];
};

layout(binding = SLOT_FIRST_MAP + MAP_BASE_COLOR) uniform sampler2D base_color_map;
layout(binding = SLOT_FIRST_MAP + MAP_METALLIC_ROUGHNESS) uniform sampler2D metallic_roughness_map;
layout(binding = SLOT_FIRST_MAP + MAP_NORMAL) uniform sampler2D normal_map;
layout(binding = SLOT_FIRST_MAP + MAP_OCCLUSION) uniform sampler2D occlusion_map;
layout(binding = SLOT_FIRST_MAP + MAP_EMISSIVE) uniform sampler2D emissive_map;

#define HAS_MAP(map) HAS(FEATURE_FIRST_MAP << (map))

// The interpolated vertex, and how it changes from one pixel to the next, across and down.
struct SurfacePoint {
    vec3 position, position_dx, position_dy;
    vec3 normal;
    vec4 tangent;
    vec4 uvs, uvs_dx, uvs_dy;
    vec4 color;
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
        mat3x2 matrix = value_records[values.index].uv_matrices[map];
        uvs = mat2(matrix) * uvs;
        uvs[0] += matrix[2];
    }
    return uvs;
}

// Averages up to `most` reads along the longer axis of the pixel's footprint.
vec4 read_anisotropic(sampler2D image, vec2 uv, vec2 uv_dx, vec2 uv_dy, float most) {
    vec2 size = vec2(textureSize(image, 0));
    float across = length(uv_dx * size), down = length(uv_dy * size);
    float longer = max(across, down);
    float count = clamp(round(longer / max(min(across, down), 1.0)), 1.0, most);
    float level = log2(max(longer / count, 1e-6));
    vec2 stride = (across > down ? uv_dx : uv_dy) / count;

    vec4 sum = vec4(0.0);
    for (float i = 0.0; i < count; i++) {
        sum += textureLod(image, uv + (i - 0.5 * (count - 1.0)) * stride, level);
    }
    return sum / count;
}

vec4 read_map(sampler2D image, uint map, SurfacePoint point, Values values) {
    mat3x2 uvs = get_uvs(map, point, values);
    vec2 uv = uvs[0], uv_dx = uvs[1], uv_dy = uvs[2];
    if (HAS(FEATURE_OWN_ANISOTROPY)) {
        return read_anisotropic(image, uv, uv_dx, uv_dy,
                                (draw.anisotropic_maps & (1u << map)) != 0u ? 16.0 : 1.0);
    }
    return textureGrad(image, uv, uv_dx, uv_dy);
}

// For a primitive that has no tangents: the directions in which u grows and v falls.
mat2x3 derive_tangents(SurfacePoint point, vec3 normal) {
    vec2 uv_dx = choose_uv(MAP_NORMAL, point.uvs_dx), uv_dy = choose_uv(MAP_NORMAL, point.uvs_dy);
    float orientation = sign(uv_dx.x * uv_dy.y - uv_dx.y * uv_dy.x);
    vec3 along_u = orientation * (uv_dy.y * point.position_dx - uv_dx.y * point.position_dy);
    vec3 along_v = orientation * (uv_dx.x * point.position_dy - uv_dy.x * point.position_dx);
    vec3 tangent = normalize_safely(along_u - normal * dot(normal, along_u));
    vec3 bitangent = cross(normal, tangent);
    return mat2x3(tangent, dot(bitangent, along_v) > 0.0 ? -bitangent : bitangent);
}

// Of unit length, on the side of the surface that is seen.
vec3 get_shading_normal(SurfacePoint point, Values values) {
    float side = point.faces_front ? 1.0 : -1.0;
    vec3 normal = point.normal;
    if (!HAS(FEATURE_NORMALS)) {
        normal = side * cross(normalize_safely(point.position_dy), normalize_safely(point.position_dx));
    }
    normal = normalize_safely(normal);

    if (HAS_MAP(MAP_NORMAL)) {
        vec3 tangent = normalize_safely(point.tangent.xyz);
        mat2x3 tangents = HAS(FEATURE_TANGENTS)
                              ? mat2x3(tangent, cross(normal, tangent) * sign(point.tangent.w))
                              : derive_tangents(point, normal);
        vec3 bump = read_map(normal_map, MAP_NORMAL, point, values).xyz * 2.0 - 1.0;
        normal = normalize_safely(tangents * (bump.xy * values.normal_scale) + normal * bump.z);
    }
    return side * normal;
}

// The metallic-roughness model of glTF's appendix B, times the cosine.
vec3 reflect_light(Material material, vec3 normal, vec3 to_eye, Incident incident) {
    vec3 halfway = normalize_roughly(to_eye + incident.to_light);
    float lit = saturate(dot(normal, incident.to_light)), seen = saturate(dot(normal, to_eye));
    float aligned = saturate(dot(normal, halfway));
    float alpha = max(material.roughness * material.roughness, 1e-3), squared = alpha * alpha;
    float spread = aligned * aligned * (squared - 1.0) + 1.0;
    float masking = lit * sqrt(mix(seen * seen, 1.0, squared)) + seen * sqrt(mix(lit * lit, 1.0, squared));
    vec3 specular = vec3(squared / (PI * spread * spread) * 0.5 / max(masking, 1e-6));
    float grazing = pow(saturate(1.0 - dot(to_eye, halfway)), 5.0);
    vec3 dielectric = mix(material.base_color / PI, specular, mix(DIELECTRIC_F0, 1.0, grazing));
    vec3 metal = specular * mix(material.base_color, vec3(1.0), grazing);
    return incident.light * lit * mix(dielectric, metal, material.metallic);
}

vec3 expose(vec3 light) {
    return clamp(view.exposure * light, 0.0, HALF_MAX);
}

Values get_values(Instance instance) {
    Values values = value_records[instance.values].values;
    if (HAS(FEATURE_TINT)) {
        values.base_color *= vec4(unpackHalf2x16(instance.tint.x), unpackHalf2x16(instance.tint.y));
    }
    return values;
}

// Every material has this map: one without a texture has a white pixel.
vec4 get_base_color(SurfacePoint point, Values values) {
    vec4 color = HAS(FEATURE_COLORS) ? max(point.color, 0.0) : vec4(1.0);
    return values.base_color * color * read_map(base_color_map, MAP_BASE_COLOR, point, values);
}

// The exposed light that leaves the point towards the eye, with straight alpha. A masked point has alpha 0
// or 1.
vec4 shade_surface(SurfacePoint point, Values values) {
    vec4 base_color = get_base_color(point, values);
    float alpha = HAS(FEATURE_ALPHA_BLEND)  ? saturate(base_color.a)
                  : HAS(FEATURE_ALPHA_MASK) ? step(values.alpha_cutoff, base_color.a)
                                            : 1.0;
    vec3 emitted = HAS(FEATURE_NO_EMISSION) ? vec3(0.0) : values.emissive;
    if (HAS_MAP(MAP_EMISSIVE)) {
        emitted *= read_map(emissive_map, MAP_EMISSIVE, point, values).rgb;
    }
    if (HAS(FEATURE_UNLIT)) {
        return vec4(expose(base_color.rgb + emitted), alpha);
    }

    vec2 roughness_metallic = vec2(values.roughness, values.metallic);
    if (HAS_MAP(MAP_METALLIC_ROUGHNESS)) {
        roughness_metallic *= read_map(metallic_roughness_map, MAP_METALLIC_ROUGHNESS, point, values).gb;
    }
    Material material =
        Material(base_color.rgb, saturate(roughness_metallic.x), saturate(roughness_metallic.y));
    vec3 normal = get_shading_normal(point, values);
    vec3 to_eye = get_direction_to_eye(point.position);
    vec3 reflected = view.light_scale * reflect_environment(material, normal, to_eye);
    if (HAS_MAP(MAP_OCCLUSION)) {
        reflected *=
            mix(1.0, read_map(occlusion_map, MAP_OCCLUSION, point, values).r, values.occlusion_strength);
    }
    LightSearch search = find_lights(point.position, point.position_dx, point.position_dy, normal);
    for (Incident incident; next_light(search, incident);) {
        reflected += reflect_light(material, normal, to_eye, incident);
    }
    return vec4(expose(reflected + emitted), alpha);
}
