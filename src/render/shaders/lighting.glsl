// The physically based model of glTF and its extensions. From the top, a surface is a clear coat, sheen, a
// specular boundary that may carry a thin film, and under that a body that scatters light or lets it through.
#include "iridescence.glsl"
#include "transmission.glsl"

// By cosine and roughness: the scale and the bias of GGX's Fresnel term, and the share that sheen reflects.
layout(binding = SLOT_REFLECTANCE) uniform sampler2D reflectance_table;

// What does not change from one light to the next.
struct Outlook {
    vec3 to_eye;
    float cosine;
    float coat_share; // of the light that the clear coat reflects
    float sheen_share;
    vec3 dielectric_film, metal_film;
};

// How the specular boundary divides light.
struct Shares {
    vec3 reflected;
    float entering;
};

vec3 read_reflectance(float cosine, float roughness) {
    return textureLod(reflectance_table, vec2(cosine, roughness), 0.0).xyz;
}

Outlook get_outlook(Material material, vec3 to_eye) {
    Outlook outlook = Outlook(to_eye, saturate(dot(material.normal, to_eye)), 0.0, 0.0, vec3(0.0), vec3(0.0));
    if (EXTENDS(EXTENSION_CLEARCOAT)) {
        float grazing = get_grazing(abs(dot(material.clearcoat_normal, to_eye)));
        outlook.coat_share = material.clearcoat * mix(DIELECTRIC_F0, 1.0, grazing);
    }
    if (EXTENDS(EXTENSION_SHEEN)) {
        outlook.sheen_share = read_reflectance(outlook.cosine, material.sheen_roughness).z;
    }
    if (EXTENDS(EXTENSION_IRIDESCENCE)) {
        outlook.dielectric_film =
            get_film_reflectance(material, material.specular * material.f0, outlook.cosine);
        outlook.metal_film = get_film_reflectance(material, material.base_color, outlook.cosine);
    }
    return outlook;
}

// From what the bare non-metal and the bare metal would reflect.
Shares divide_light(Material material, Outlook outlook, vec3 dielectric, vec3 metal) {
    if (EXTENDS(EXTENSION_IRIDESCENCE)) {
        dielectric = mix(dielectric, outlook.dielectric_film, material.iridescence);
        metal = mix(metal, outlook.metal_film, material.iridescence);
    }
    return Shares(mix(dielectric, metal, material.metallic),
                  (1.0 - material.metallic) * (1.0 - max_of(dielectric)));
}

// ---- The environment

// The split sum, with multiple scattering (Fdez-Aguera, 2019).
vec3 get_reflected_share(vec3 f0, float strength, float roughness, float cosine, vec2 split) {
    vec3 fresnel = mix(f0, max(f0, 1.0 - roughness), get_grazing(cosine));
    vec3 first_bounce = strength * (fresnel * split.x + split.y);
    // What the first bounce misses bounces again and again, at the mean Fresnel term: a geometric series.
    vec3 kept_per_bounce = (1.0 - split.x - split.y) * strength * mix(f0, vec3(1.0), 1.0 / 21.0);
    return first_bounce / (1.0 - kept_per_bounce);
}

// A stretched lobe mirrors much as a cylinder around its smooth axis would.
vec3 get_mirror_normal(Material material, vec3 to_eye) {
    if (!EXTENDS(EXTENSION_ANISOTROPY)) {
        return material.normal;
    }
    vec3 on_cylinder = to_eye - material.smooth_axis * dot(material.smooth_axis, to_eye);
    float flatness = 1.0 - material.anisotropy * (1.0 - material.roughness);
    flatness *= flatness;
    return normalize_roughly(mix(on_cylinder, material.normal, flatness * flatness));
}

vec3 scatter_environment(Material material) {
    vec3 light = material.base_color * get_diffuse_light(material.normal);
    if (EXTENDS(EXTENSION_DIFFUSE_TRANSMISSION)) {
        vec3 color = material.diffuse_transmission_color * material.attenuation;
        light = mix(light, color * get_diffuse_light(-material.normal), material.diffuse_transmission);
    }
    return EXTENDS(EXTENSION_TRANSMISSION) ? light * (1.0 - material.transmission) : light;
}

// `transmittance` is the share of the backdrop that is to be added.
vec3 reflect_environment(Material material, Outlook outlook, out vec3 transmittance) {
    float roughness = material.roughness, cosine = outlook.cosine;
    vec2 split = read_reflectance(cosine, roughness).xy;
    Shares shares = divide_light(
        material, outlook, get_reflected_share(material.f0, material.specular, roughness, cosine, split),
        get_reflected_share(min(material.base_color, 1.0), 1.0, roughness, cosine, split));
    vec3 mirrored = reflect(-outlook.to_eye, get_mirror_normal(material, outlook.to_eye));
    vec3 light = shares.reflected * get_specular_light(mirrored, roughness) +
                 shares.entering * scatter_environment(material);
    float entering = shares.entering * (1.0 - outlook.coat_share) * material.occlusion;

    if (EXTENDS(EXTENSION_SHEEN)) {
        float uncovered = 1.0 - max_of(material.sheen_color) * outlook.sheen_share;
        // Fibres gather light from all around, as a matte surface does.
        light = uncovered * light +
                material.sheen_color * outlook.sheen_share * get_diffuse_light(material.normal);
        entering *= uncovered;
    }
    if (EXTENDS(EXTENSION_CLEARCOAT)) {
        mirrored = reflect(-outlook.to_eye, material.clearcoat_normal);
        light = mix(light, get_specular_light(mirrored, material.clearcoat_roughness), outlook.coat_share);
    }
    transmittance = EXTENDS(EXTENSION_TRANSMISSION)
                        ? entering * material.transmission * material.base_color * material.attenuation
                        : vec3(0.0);
    return light * material.occlusion;
}

// ---- Punctual lights. These return the share of one light that leaves towards the eye.

float get_specular_lobe(Material material, vec3 to_eye, vec3 to_light) {
    float alpha = material.roughness * material.roughness;
    if (EXTENDS(EXTENSION_ANISOTROPY) && material.anisotropy > 0.0) {
        mat3 axes = mat3(material.rough_axis, material.smooth_axis, material.normal);
        vec2 alphas = vec2(mix(alpha, 1.0, material.anisotropy * material.anisotropy), alpha);
        return get_stretched_ggx_lobe(alphas, to_eye * axes, to_light * axes);
    }
    return get_ggx_lobe(alpha, material.normal, to_eye, to_light);
}

// From a light in front, or from one behind that has been mirrored to the front.
vec3 scatter_light(Material material, vec3 to_eye, vec3 to_light, bool from_behind) {
    vec3 color = from_behind ? vec3(0.0) : material.base_color;
    if (EXTENDS(EXTENSION_DIFFUSE_TRANSMISSION)) {
        vec3 passed = from_behind ? material.diffuse_transmission_color * material.attenuation : vec3(0.0);
        color = mix(color, passed, material.diffuse_transmission);
    }
    if (EXTENDS(EXTENSION_TRANSMISSION)) {
        float alpha = material.roughness * material.roughness * get_scattering(material);
        float lobe = from_behind ? get_ggx_lobe(alpha, material.normal, to_eye, to_light) : 0.0;
        return mix(color / PI, lobe * material.base_color * material.attenuation, material.transmission);
    }
    return color / PI;
}

vec3 reflect_light(Material material, Outlook outlook, vec3 to_light) {
    vec3 to_eye = outlook.to_eye, normal = material.normal;
    bool from_behind =
        EXTENDS(EXTENSION_TRANSMISSION | EXTENSION_DIFFUSE_TRANSMISSION) && dot(normal, to_light) < 0.0;
    vec3 to_front = from_behind ? reflect(to_light, normal) : to_light;
    float lit = saturate(dot(normal, to_front));
    float grazing = get_grazing(dot(to_eye, normalize_roughly(to_eye + to_front)));
    Shares shares = divide_light(material, outlook, material.specular * mix(material.f0, vec3(1.0), grazing),
                                 mix(material.base_color, vec3(1.0), grazing));
    vec3 share = shares.entering * scatter_light(material, to_eye, to_front, from_behind);
    if (!from_behind) {
        share += shares.reflected * get_specular_lobe(material, to_eye, to_light);
    }
    if (EXTENDS(EXTENSION_SHEEN)) {
        float roughness = material.sheen_roughness;
        float lobe = from_behind ? 0.0 : get_sheen_lobe(roughness * roughness, normal, to_eye, to_light);
        float covered = max(outlook.sheen_share, read_reflectance(lit, roughness).z);
        share = (1.0 - max_of(material.sheen_color) * covered) * share + material.sheen_color * lobe;
    }
    share *= lit;
    if (EXTENDS(EXTENSION_CLEARCOAT)) {
        float alpha = material.clearcoat_roughness * material.clearcoat_roughness;
        float lobe = get_ggx_lobe(alpha, material.clearcoat_normal, to_eye, to_light);
        share =
            mix(share, vec3(lobe * saturate(dot(material.clearcoat_normal, to_light))), outlook.coat_share);
    }
    return share;
}

vec3 reflect_lights(Material material, Outlook outlook, SurfacePoint point) {
    // A coat may face a light that the surface under it does not.
    bool both_sides = EXTENDS(EXTENSION_TRANSMISSION | EXTENSION_DIFFUSE_TRANSMISSION | EXTENSION_CLEARCOAT);
    LightSearch search = find_lights(point.position, point.position_dx, point.position_dy,
                                     both_sides ? vec3(0.0) : material.normal);
    vec3 light = vec3(0.0);
    for (Incident incident; next_light(search, incident);) {
        light += incident.light * reflect_light(material, outlook, incident.to_light);
    }
    return light;
}
