// The environment as a background, infinitely far away.

layout(binding = SLOT_PANORAMA) uniform sampler2D panorama;
layout(binding = SLOT_SPECULAR_LIGHT) uniform samplerCube blurred_sky;

// Exposed.
vec3 get_sky_light(ivec2 pixel) {
    vec3 direction = to_environment(normalize(get_ray(vec2(pixel) + 0.5)));
    float level = view.sky_blur * float(SPECULAR_LEVELS - 1);
    vec3 light = level > 0.0 ? textureLod(blurred_sky, direction, level).rgb
                             : textureLod(panorama, locate_in_panorama(direction), 0.0).rgb;
    return min(view.exposure * view.light_scale * light, HALF_MAX);
}
