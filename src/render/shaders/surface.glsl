// From a point on a triangle to the light that leaves it: the one way that any stage shades.
#include "environment_light.glsl"
#include "lights.glsl"
#include "lobes.glsl"
#include "material.glsl"

#include "blinn_phong.glsl"
#include "lighting.glsl"

vec3 expose(vec3 light) {
    return clamp(view.exposure * light, 0.0, HALF_MAX);
}

vec3 get_emitted_light(SurfacePoint point, Values values) {
    return HAS(FEATURE_NO_EMISSION)
               ? vec3(0.0)
               : values.emissive * read_factor(emissive_map, MAP_EMISSIVE, point, values).rgb;
}

float get_alpha(vec4 base_color, Values values) {
    return HAS(FEATURE_ALPHA_BLEND)  ? saturate(base_color.a)
           : HAS(FEATURE_ALPHA_MASK) ? step(values.alpha_cutoff, base_color.a)
                                     : 1.0;
}

// The exposed light that leaves the point towards the eye, with straight alpha. A point that is masked out
// has alpha 0.
vec4 shade_surface(SurfacePoint point, Values values) {
    vec4 base_color = get_base_color(point, values);
    float alpha = get_alpha(base_color, values);
    vec3 emitted = get_emitted_light(point, values);
    if (HAS(FEATURE_UNLIT)) {
        return vec4(expose(base_color.rgb + emitted), alpha);
    }

    Material material = get_material(point, values, base_color.rgb);
    vec3 to_eye = get_direction_to_eye(point.position);
    if (HAS(FEATURE_BLINN_PHONG)) {
        return vec4(expose(shade_blinn_phong(material, point, to_eye) + emitted), alpha);
    }

    Outlook outlook = get_outlook(material, to_eye);
    vec3 transmittance;
    vec3 light =
        reflect_environment(material, outlook, transmittance) + reflect_lights(material, outlook, point);
    light = expose(light + emitted * (1.0 - outlook.coat_share));
    if (EXTENDS(EXTENSION_TRANSMISSION)) {
        return add_backdrop(light, transmittance, look_through(material, point.position, to_eye)) *
               vec4(vec3(1.0), alpha);
    }
    return vec4(light, alpha);
}
