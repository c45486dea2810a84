// Looking through glass, at the backdrop: a picture of all that is not glass, with blurred levels.

// Exposed light, multiplied by its coverage.
layout(binding = SLOT_BACKDROP) uniform sampler2D backdrop;

// The blur is the Khronos viewer's: from one to all of this many parts of the picture, as roughness grows.
const float BLUR_PARTS = 1024.0;

// With an index of 1, even a rough boundary bends no ray.
float get_scattering(Material material) {
    return saturate(2.0 * material.ior - 2.0);
}

// Where the ray from the eye leaves the volume.
vec3 find_exit(Material material, vec3 position, vec3 to_eye, float ior) {
    return EXTENDS(EXTENSION_VOLUME)
               ? position + material.thickness * refract(-to_eye, material.normal, 1.0 / ior)
               : position;
}

vec4 read_backdrop(vec3 position, float level) {
    vec3 clip = transform_point(view.clip_rows, position);
    vec2 place = clamp(clip.xy / max(get_clip_w(clip), 1e-30), -1.0, 1.0);
    return textureLod(backdrop, 0.5 + vec2(0.5, -0.5) * place, level);
}

vec4 look_through(Material material, vec3 position, vec3 to_eye) {
    float part = float(max(view.size.x, view.size.y)) / BLUR_PARTS;
    float blur = part * pow(BLUR_PARTS, material.roughness * get_scattering(material)) - max(part - 1.0, 0.0);
    float level = log2(max(blur, 1.0));
    vec4 seen = read_backdrop(find_exit(material, position, to_eye, material.ior), level);
    if (EXTENDS(EXTENSION_DISPERSION)) {
        // Blue's index less red's is (ior - 1) over the Abbe number.
        float half_spread = 0.5 * (material.ior - 1.0) * material.dispersion / 20.0;
        seen.r =
            read_backdrop(find_exit(material, position, to_eye, max(material.ior - half_spread, 1.0)), level)
                .r;
        seen.b =
            read_backdrop(find_exit(material, position, to_eye, max(material.ior + half_spread, 1.0)), level)
                .b;
    }
    return seen;
}

// Adds what is seen through the surface to its own exposed light, and returns that with straight alpha. Where
// the backdrop is transparent, alpha can only dim what is put behind later, so the colour is made right for
// white.
vec4 add_backdrop(vec3 light, vec3 transmittance, vec4 seen) {
    vec3 open = min(transmittance, 1.0) * (1.0 - seen.a);
    float least = min(open.r, min(open.g, open.b));
    light += transmittance * seen.rgb + open - least;
    float alpha = clamp(max(1.0 - least, max_of(light)), 1e-3, 1.0);
    return vec4(min(light / alpha, HALF_MAX), alpha);
}
