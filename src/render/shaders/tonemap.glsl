// From the scene's linear light to the display's.

// The twins of sn_tonemap.
const uint TONEMAP_NEUTRAL = 0u;
const uint TONEMAP_ACES = 1u;
const uint TONEMAP_AGX = 2u;

// Khronos PBR Neutral: takes off the 4% that every dielectric reflects, keeps colours up to a knee, and rolls
// what is brighter off towards white.
vec3 tonemap_neutral(vec3 light) {
    const float REFLECTED = 0.04, KNEE = 0.8 - REFLECTED, DESATURATION = 0.15;
    float darkest = min(min(light.r, light.g), min(light.b, 2.0 * REFLECTED));
    light -= darkest - darkest * darkest / (4.0 * REFLECTED);

    float peak = max_of(light);
    if (peak <= KNEE) {
        return light;
    }
    float rolled = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3(rolled), light * (rolled / peak), 1.0 / (1.0 + DESATURATION * (peak - rolled)));
}

// Stephen Hill's fit of the ACES reference and output transforms. The matrices are written by rows.
vec3 tonemap_aces(vec3 light) {
    const mat3 TO_WORKING =
        mat3(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    const mat3 TO_DISPLAY =
        mat3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
    // The fit darkens; viewers make up for it by this much.
    vec3 x = (light / 0.6) * TO_WORKING;
    return ((x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081)) * TO_DISPLAY;
}

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its curve. The matrix is written by rows.
vec3 tonemap_agx(vec3 light) {
    const mat3 INSET =
        mat3(0.842479, 0.078434, 0.079224, 0.042328, 0.878469, 0.079166, 0.042376, 0.078434, 0.879143);
    const float LOWEST_STOP = -12.47393, HIGHEST_STOP = 4.026069;
    vec3 x = clamp((log2(max(light * INSET, 1e-10)) - LOWEST_STOP) / (HIGHEST_STOP - LOWEST_STOP), 0.0, 1.0);
    vec3 curve = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(max(curve * inverse(INSET), 0.0), vec3(2.2));
}

vec3 tonemap(uint kind, vec3 light) {
    if (kind == TONEMAP_NEUTRAL) {
        light = tonemap_neutral(light);
    } else if (kind == TONEMAP_ACES) {
        light = tonemap_aces(light);
    } else if (kind == TONEMAP_AGX) {
        light = tonemap_agx(light);
    }
    return clamp(light, 0.0, 1.0);
}
