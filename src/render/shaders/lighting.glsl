// Image-based light on a metallic-roughness surface: the split sum (Karis, 2013) with multiple scattering
// (Fdez-Aguera, 2019), combined as the Khronos viewer combines them.

layout(binding = SLOT_SPECULAR_LIGHT) uniform samplerCube specular_light;
layout(binding = SLOT_DIFFUSE_LIGHT) uniform samplerCube diffuse_light;
layout(binding = SLOT_REFLECTANCE) uniform sampler2D reflectance_table;

// At normal incidence, for an index of refraction of 1.5.
const float DIELECTRIC_F0 = 0.04;

struct Material {
    vec3 base_color;
    float roughness;
    float metallic;
};

// The share of light that is reflected specularly. `split` holds the scale and the bias of Fresnel's term.
vec3 get_reflected_share(vec3 f0, float roughness, float grazing, vec2 split) {
    vec3 fresnel = mix(f0, max(f0, 1.0 - roughness), grazing);
    vec3 first_bounce = fresnel * split.x + split.y;
    // What the first bounce misses bounces again and again, at the mean Fresnel term: a geometric series.
    vec3 kept_per_bounce = (1.0 - split.x - split.y) * mix(f0, vec3(1.0), 1.0 / 21.0);
    return first_bounce / (1.0 - kept_per_bounce);
}

vec3 reflect_environment(Material material, vec3 normal, vec3 to_eye) {
    float cosine = saturate(dot(normal, to_eye));
    float squared = (1.0 - cosine) * (1.0 - cosine);
    float grazing = squared * squared * (1.0 - cosine);
    vec2 split = textureLod(reflectance_table, vec2(cosine, material.roughness), 0.0).xy;
    float level = material.roughness * float(SPECULAR_LEVELS - 1);
    vec3 specular = textureLod(specular_light, reflect(-to_eye, normal), level).rgb;
    vec3 diffuse = material.base_color * textureLod(diffuse_light, normal, 0.0).rgb;

    vec3 dielectric =
        mix(diffuse, specular, get_reflected_share(vec3(DIELECTRIC_F0), material.roughness, grazing, split));
    vec3 metal =
        specular * get_reflected_share(min(material.base_color, 1.0), material.roughness, grazing, split);
    return mix(dielectric, metal, material.metallic);
}
