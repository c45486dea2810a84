// What a material is like at one point, from its values and its maps.
#include "maps.glsl"

// At normal incidence, for an index of refraction of 1.5.
const float DIELECTRIC_F0 = 0.04;

// Sheen that is smoother lies in a band at the outline that is too thin to draw.
const float SMOOTHEST_SHEEN = 0.07;

// Directions are of unit length, and normals are on the side of the surface that is seen. The fields of an
// extension are set only if the material has it.
struct Material {
    vec3 base_color;
    float roughness;
    float metallic;
    float occlusion;
    vec3 normal;

    vec3 f0;        // of the part that is not metal
    float specular; // scales all that this part reflects
    float ior;

    float clearcoat, clearcoat_roughness;
    vec3 clearcoat_normal;

    vec3 sheen_color;
    float sheen_roughness;

    float transmission, dispersion;
    float thickness;  // in the world
    vec3 attenuation; // the share of light that crosses the volume
    float diffuse_transmission;
    vec3 diffuse_transmission_color;

    float iridescence, film_ior, film_nanometres;

    float anisotropy;
    vec3 rough_axis, smooth_axis;
};

// For a primitive that has no tangents: the directions in which u grows and v falls.
mat2x3 derive_tangents(SurfacePoint point, vec3 normal) {
    uint map = HAS_MAP(MAP_NORMAL)             ? MAP_NORMAL
               : HAS_MAP(MAP_CLEARCOAT_NORMAL) ? MAP_CLEARCOAT_NORMAL
                                               : MAP_ANISOTROPY;
    vec2 uv_dx = choose_uv(map, point.uvs_dx), uv_dy = choose_uv(map, point.uvs_dy);
    float orientation = sign(uv_dx.x * uv_dy.y - uv_dx.y * uv_dy.x);
    vec3 along_u = orientation * (uv_dy.y * point.position_dx - uv_dx.y * point.position_dy);
    vec3 along_v = orientation * (uv_dx.x * point.position_dy - uv_dy.x * point.position_dx);
    vec3 tangent = normalize_safely(along_u - normal * dot(normal, along_u));
    vec3 bitangent = cross(normal, tangent);
    return mat2x3(tangent, dot(bitangent, along_v) > 0.0 ? -bitangent : bitangent);
}

// The tangent, the bitangent and the normal, before any map bends it.
mat3 get_tangent_space(SurfacePoint point) {
    float side = point.faces_front ? 1.0 : -1.0;
    vec3 normal = point.normal;
    if (!HAS(FEATURE_NORMALS)) {
        normal = side * cross(normalize_safely(point.position_dy), normalize_safely(point.position_dx));
    }
    normal = normalize_safely(normal);
    vec3 tangent = normalize_safely(point.tangent.xyz);
    mat2x3 tangents = HAS(FEATURE_TANGENTS) ? mat2x3(tangent, cross(normal, tangent) * sign(point.tangent.w))
                                            : derive_tangents(point, normal);
    return side * mat3(tangents[0], tangents[1], normal);
}

vec3 read_normal(sampler2DArray image, uint map, float scale, mat3 space, SurfacePoint point, Values values) {
    if (!HAS_MAP(map)) {
        return space[2];
    }
    vec3 bump = read_map(image, map, point, values).xyz * 2.0 - 1.0;
    // A map of two channels, such as BC5, reads no blue at all.
    bump.z = bump.z == -1.0 ? sqrt(saturate(1.0 - dot(bump.xy, bump.xy))) : bump.z;
    return normalize_safely(space * vec3(bump.xy * scale, bump.z));
}

// What a boundary between these indices of refraction reflects at normal incidence.
vec3 get_f0(vec3 ior, float other_ior) {
    vec3 amplitude = (ior - other_ior) / (ior + other_ior);
    return amplitude * amplitude;
}

// Specular-glossiness is a non-metal that may reflect any colour.
void read_specular(inout Material material, SurfacePoint point, Values values) {
    vec4 factors = get_extension_values(values, CELL_SPECULAR);
    vec4 texel = read_factor(specular_color_map, MAP_SPECULAR_COLOR, point, values);
    vec3 color = max(factors.rgb * texel.rgb, 0.0);
    if (EXTENDS(EXTENSION_GLOSSINESS)) {
        material.f0 = min(color, 1.0);
        material.roughness = 1.0 - saturate(get_extension_values(values, CELL_ABSORPTION).w * texel.a);
        material.metallic = 0.0;
        return;
    }
    material.ior = get_extension_values(values, CELL_REFRACTION).x;
    material.f0 = min(get_f0(vec3(material.ior), 1.0) * color, 1.0);
    material.specular = saturate(factors.a * read_factor(specular_map, MAP_SPECULAR, point, values).a);
}

void read_clearcoat(inout Material material, mat3 space, SurfacePoint point, Values values) {
    vec4 factors = get_extension_values(values, CELL_CLEARCOAT);
    material.clearcoat = saturate(factors.x * read_factor(clearcoat_map, MAP_CLEARCOAT, point, values).r);
    material.clearcoat_roughness =
        saturate(factors.y * read_factor(clearcoat_roughness_map, MAP_CLEARCOAT_ROUGHNESS, point, values).g);
    material.clearcoat_normal =
        read_normal(clearcoat_normal_map, MAP_CLEARCOAT_NORMAL, factors.z, space, point, values);
}

void read_sheen(inout Material material, SurfacePoint point, Values values) {
    vec4 factors = get_extension_values(values, CELL_SHEEN);
    vec3 color = factors.rgb * read_factor(sheen_color_map, MAP_SHEEN_COLOR, point, values).rgb;
    float roughness = factors.a * read_factor(sheen_roughness_map, MAP_SHEEN_ROUGHNESS, point, values).a;
    material.sheen_color = clamp(color, 0.0, 1.0);
    material.sheen_roughness = clamp(roughness, SMOOTHEST_SHEEN, 1.0);
}

void read_transmission(inout Material material, SurfacePoint point, Values values) {
    vec4 factors = get_extension_values(values, CELL_REFRACTION);
    material.transmission =
        saturate(factors.y * read_factor(transmission_map, MAP_TRANSMISSION, point, values).r);
    material.dispersion = factors.w;
}

// Beer's law.
void read_volume(inout Material material, SurfacePoint point, Values values) {
    float thickness = get_extension_values(values, CELL_REFRACTION).z * point.thickness_scale;
    material.thickness = max(thickness * read_factor(thickness_map, MAP_THICKNESS, point, values).g, 0.0);
    material.attenuation = exp(-material.thickness * get_extension_values(values, CELL_ABSORPTION).rgb);
}

void read_diffuse_transmission(inout Material material, SurfacePoint point, Values values) {
    vec4 factors = get_extension_values(values, CELL_DIFFUSE_TRANSMISSION);
    material.diffuse_transmission = saturate(
        factors.a * read_factor(diffuse_transmission_map, MAP_DIFFUSE_TRANSMISSION, point, values).a);
    material.diffuse_transmission_color =
        factors.rgb *
        read_factor(diffuse_transmission_color_map, MAP_DIFFUSE_TRANSMISSION_COLOR, point, values).rgb;
}

// A film of no thickness is no film.
void read_iridescence(inout Material material, SurfacePoint point, Values values) {
    vec4 factors = get_extension_values(values, CELL_IRIDESCENCE);
    float thickness = read_factor(iridescence_thickness_map, MAP_IRIDESCENCE_THICKNESS, point, values).g;
    material.film_ior = max(factors.y, 1.0);
    material.film_nanometres = mix(factors.z, factors.w, thickness);
    float strength = saturate(factors.x * read_factor(iridescence_map, MAP_IRIDESCENCE, point, values).r);
    material.iridescence = material.film_nanometres > 0.0 ? strength : 0.0;
}

// Where the mesh or the map gives no direction, the surface is alike in all.
void read_anisotropy(inout Material material, mat3 space, SurfacePoint point, Values values) {
    vec4 factors = get_extension_values(values, CELL_ANISOTROPY);
    vec3 texel = HAS_MAP(MAP_ANISOTROPY) ? read_map(anisotropy_map, MAP_ANISOTROPY, point, values).rgb
                                         : vec3(1.0, 0.5, 1.0);
    vec2 direction = mat2(factors.xy, -factors.y, factors.x) * (2.0 * texel.rg - 1.0);
    vec3 across = cross(material.normal, mat2x3(space) * direction);
    material.anisotropy = dot(across, across) > 1e-12 ? saturate(factors.z * texel.b) : 0.0;
    material.smooth_axis = normalize_roughly(across);
    material.rough_axis = cross(material.smooth_axis, material.normal);
}

Material get_material(SurfacePoint point, Values values, vec3 base_color) {
    mat3 space = get_tangent_space(point);
    vec4 finish = read_factor(metallic_roughness_map, MAP_METALLIC_ROUGHNESS, point, values);
    float occlusion = read_factor(occlusion_map, MAP_OCCLUSION, point, values).r;

    Material material;
    material.base_color = base_color;
    material.roughness = saturate(values.roughness * finish.g);
    material.metallic = saturate(values.metallic * finish.b);
    material.occlusion = 1.0 + values.occlusion_strength * (occlusion - 1.0);
    material.normal = read_normal(normal_map, MAP_NORMAL, values.normal_scale, space, point, values);
    material.f0 = vec3(DIELECTRIC_F0);
    material.specular = 1.0;
    material.ior = 1.5;
    material.attenuation = vec3(1.0);

    if (EXTENDS(EXTENSION_SPECULAR | EXTENSION_GLOSSINESS)) {
        read_specular(material, point, values);
    }
    if (EXTENDS(EXTENSION_CLEARCOAT)) {
        read_clearcoat(material, space, point, values);
    }
    if (EXTENDS(EXTENSION_SHEEN)) {
        read_sheen(material, point, values);
    }
    if (EXTENDS(EXTENSION_TRANSMISSION)) {
        read_transmission(material, point, values);
    }
    if (EXTENDS(EXTENSION_VOLUME)) {
        read_volume(material, point, values);
    }
    if (EXTENDS(EXTENSION_DIFFUSE_TRANSMISSION)) {
        read_diffuse_transmission(material, point, values);
    }
    if (EXTENDS(EXTENSION_IRIDESCENCE)) {
        read_iridescence(material, point, values);
    }
    if (EXTENDS(EXTENSION_ANISOTROPY)) {
        read_anisotropy(material, space, point, values);
    }
    return material;
}
