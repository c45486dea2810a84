// How microfacets spread light. Each lobe is a distribution times its visibility, without Fresnel's term.
// `alpha` is the square of a roughness.

// A light has no size, so a perfect mirror would never show it.
const float LEAST_ALPHA = 1e-3;

// Schlick's approximation moves a reflectance this far towards 1.
float get_grazing(float cosine) {
    float rest = saturate(1.0 - cosine), squared = rest * rest;
    return squared * squared * rest;
}

// GGX, with Smith's height-correlated visibility (Heitz, 2014).
float get_ggx_lobe(float alpha, vec3 normal, vec3 to_eye, vec3 to_light) {
    float lit = saturate(dot(normal, to_light)), seen = saturate(dot(normal, to_eye));
    float aligned = saturate(dot(normal, normalize_roughly(to_eye + to_light)));
    float squared = max(alpha * alpha, LEAST_ALPHA * LEAST_ALPHA);
    float spread = aligned * aligned * (squared - 1.0) + 1.0;
    float masking = lit * sqrt(mix(seen * seen, 1.0, squared)) + seen * sqrt(mix(lit * lit, 1.0, squared));
    return squared / (PI * spread * spread) * 0.5 / max(masking, 1e-6);
}

// The same with an alpha along X and one along Y. The normal is +Z.
float get_stretched_ggx_lobe(vec2 alphas, vec3 to_eye, vec3 to_light) {
    vec3 stretch = vec3(max(alphas, LEAST_ALPHA), 1.0);
    vec3 facet = normalize_roughly(to_eye + to_light) / stretch;
    float spread = max(dot(facet, facet), 1.0);
    float masking =
        saturate(to_light.z) * length(stretch * to_eye) + saturate(to_eye.z) * length(stretch * to_light);
    return 1.0 / (PI * stretch.x * stretch.y * spread * spread) * 0.5 / max(masking, 1e-6);
}

// The curve that Conty and Kulla (2017) fitted to the logarithm of Smith's lambda for fibres.
float fit_fibre_shadow(float cosine, float alpha) {
    float smoothness = (1.0 - alpha) * (1.0 - alpha);
    vec3 bend = mix(vec3(21.5473, 3.82987, 0.19823), vec3(25.3245, 3.32435, 0.16801), smoothness);
    vec2 line = mix(vec2(-1.97760, -4.32054), vec2(-1.27393, -4.85967), smoothness);
    return bend.x / (1.0 + bend.y * pow(max(cosine, 1e-9), bend.z)) + line.x * cosine + line.y;
}

float get_hidden_fibre_ratio(float cosine, float alpha) {
    float fitted = fit_fibre_shadow(min(cosine, 1.0 - cosine), alpha);
    return exp(cosine < 0.5 ? fitted : 2.0 * fit_fibre_shadow(0.5, alpha) - fitted);
}

// From the cosines of the eye and the light. The fit leaves it without bound where both graze.
float get_fibre_visibility(float alpha, float seen, float lit) {
    float hidden = get_hidden_fibre_ratio(seen, alpha) + get_hidden_fibre_ratio(lit, alpha);
    return 1.0 / max(4.0 * seen * lit * (1.0 + hidden), 1.0);
}

// Their "Charlie" sheen: fibres that stand about the normal.
float get_sheen_lobe(float alpha, vec3 normal, vec3 to_eye, vec3 to_light) {
    float lit = saturate(dot(normal, to_light)), seen = saturate(dot(normal, to_eye));
    float aligned = dot(normal, normalize_roughly(to_eye + to_light));
    float distribution =
        (2.0 + 1.0 / alpha) * pow(max(1.0 - aligned * aligned, 1e-9), 0.5 / alpha) / (2.0 * PI);
    return distribution * get_fibre_visibility(alpha, seen, lit);
}
