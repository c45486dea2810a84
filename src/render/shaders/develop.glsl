// From a pixel's samples to what a display shows.
#include "samples.glsl"
#include "sky.glsl"
#include "tonemap.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(constant_id = CONSTANT_VARIANT) const uint TONEMAP = TONEMAP_NEUTRAL;
layout(constant_id = CONSTANT_SHOWS_SKY) const bool SHOWS_SKY = false;

layout(push_constant) uniform Develop {
    vec4 background; // linear, multiplied by its alpha
};

// Tone-mapped and over the background; linear, and multiplied by its alpha.
vec4 develop(ivec2 pixel) {
    // Each sample is tone-mapped before the mean is taken, or a highlight's edge would not be smoothed.
    vec4 drawn = vec4(0.0);
    for (uint i = 0u; i < SAMPLE_COUNT; i++) {
        vec4 light = read_sample(pixel, i);
        if (light.a > 0.0) {
            drawn += vec4(tonemap(TONEMAP, light.rgb / light.a), 1.0) * light.a;
        }
    }
    drawn /= float(SAMPLE_COUNT);
    return drawn +
           (1.0 - drawn.a) * (SHOWS_SKY ? vec4(tonemap(TONEMAP, get_sky_light(pixel)), 1.0) : background);
}
