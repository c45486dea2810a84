// The sRGB curve.
#ifndef SRGB_GLSL
#define SRGB_GLSL

vec3 encode_srgb(vec3 light) {
    return mix(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, 12.92 * light,
               lessThanEqual(light, vec3(0.0031308)));
}

vec3 decode_srgb(vec3 encoded) {
    return mix(pow((encoded + 0.055) / 1.055, vec3(2.4)), encoded / 12.92,
               lessThanEqual(encoded, vec3(0.04045)));
}

// From linear light that is multiplied by its alpha, to a picture's pixel.
vec4 encode_pixel(vec4 color) {
    return vec4(encode_srgb(color.rgb / max(color.a, 1e-6)), color.a);
}

// The light that a picture stores as these very numbers.
vec3 show_numbers(vec3 numbers) {
    return decode_srgb(clamp(numbers, 0.0, 1.0));
}

#endif
