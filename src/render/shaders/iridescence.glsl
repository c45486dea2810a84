// Interference in a thin film (Belcour and Barla, 2017), with the simplifications of
// KHR_materials_iridescence: no polarisation, and a base that absorbs nothing.

// Gaussians fitted to the eye's X, Y and Z curves over wave number, then X's second hump. In nanometres.
const vec4 CURVE_AREAS = vec4(0.84659, 1.00022, 1.00112, 0.15387);
const vec4 CURVE_CENTERS = vec4(1.6810e-3, 1.7953e-3, 2.2084e-3, 2.2399e-3);
const vec4 CURVE_VARIANCES = vec4(4.3278e-9, 9.3046e-9, 6.6121e-9, 4.5282e-9);

// By rows.
const mat3 XYZ_TO_RGB = mat3(3.2404542, -1.5371385, -0.4985314, -0.9692660, 1.8760108, 0.0415560, 0.0556434,
                             -0.2040259, 1.0572252);

// The colour of the fringes between two waves whose paths differ by so much: the curves' Fourier transform.
vec3 get_fringes(float nanometres, vec3 signs) {
    float phase = 2.0 * PI * nanometres;
    vec4 response = CURVE_AREAS * cos(CURVE_CENTERS * phase) * exp(-CURVE_VARIANCES * phase * phase);
    return (signs * vec3(response.x + response.w, response.yz)) * XYZ_TO_RGB;
}

// The share that the film reflects, over a base that alone would reflect `base_f0`.
vec3 get_film_reflectance(Material material, vec3 base_f0, float cosine) {
    float ior = material.film_ior;
    float inner_cosine = sqrt(saturate(1.0 - (1.0 - cosine * cosine) / (ior * ior)));
    vec3 base_amplitude = sqrt(clamp(base_f0, 0.0, 0.9999));
    vec3 base_ior = (1.0 + base_amplitude) / (1.0 - base_amplitude);
    vec3 top = mix(get_f0(vec3(ior), 1.0), vec3(1.0), get_grazing(cosine));
    vec3 bottom = mix(get_f0(base_ior, ior), vec3(1.0), get_grazing(inner_cosine));

    // A wave turns over where it is reflected from a denser medium, as it always is at the top.
    vec3 signs = 2.0 * step(ior, base_ior) - 1.0;
    vec3 round_trip = clamp(top * bottom, 1e-5, 0.9999);
    vec3 from_within = (1.0 - top) * (1.0 - top) * bottom / (1.0 - round_trip);
    float path = 2.0 * ior * material.film_nanometres * inner_cosine;
    vec3 fringes =
        sqrt(round_trip) * get_fringes(path, -signs) + round_trip * get_fringes(2.0 * path, vec3(1.0));
    return clamp(top + from_within + 2.0 * (from_within - (1.0 - top)) * fringes, 0.0, 1.0);
}
