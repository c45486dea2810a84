// The environment's light, filtered for the split sum (Karis, 2013). Shading reads it only through these.

layout(binding = SLOT_SPECULAR_LIGHT) uniform samplerCube specular_light;
layout(binding = SLOT_DIFFUSE_LIGHT) uniform samplerCube diffuse_light;

// What a white matte surface with this normal would show.
vec3 get_diffuse_light(vec3 normal) {
    return view.light_scale * textureLod(diffuse_light, to_environment(normal), 0.0).rgb;
}

// The mean over a GGX lobe about the direction.
vec3 get_specular_light(vec3 direction, float roughness) {
    return view.light_scale *
           textureLod(specular_light, to_environment(direction), roughness * float(SPECULAR_LEVELS - 1)).rgb;
}
