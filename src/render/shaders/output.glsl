// Develops the picture: tone mapping, the background, the mean of the samples, and sRGB.
// The including file defines read_sample.
#include "tonemap.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(constant_id = 0) const uint TONEMAP = TONEMAP_NEUTRAL;
layout(constant_id = 2) const bool SHOWS_SKY = false;

layout(binding = SLOT_PANORAMA) uniform sampler2D panorama;
layout(binding = SLOT_RESULT, rgba8) writeonly uniform image2D picture;

layout(push_constant) uniform Output {
    vec4 background; // linear, multiplied by its alpha
};

vec4 get_background(ivec2 pixel) {
    if (!SHOWS_SKY) {
        return background;
    }
    vec3 light = textureLod(panorama, locate_in_panorama(normalize(get_ray(vec2(pixel) + 0.5))), 0.0).rgb;
    return vec4(tonemap(TONEMAP, view.exposure * view.light_scale * light), 1.0);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(picture)))) {
        return;
    }
    // Each sample is tone-mapped before the mean is taken, or a highlight's edge would not be smoothed.
    vec4 drawn = vec4(0.0);
    for (uint i = 0u; i < SAMPLE_COUNT; i++) {
        vec4 light = read_sample(pixel, i);
        if (light.a > 0.0) {
            drawn += vec4(tonemap(TONEMAP, light.rgb / light.a), 1.0) * light.a;
        }
    }
    drawn /= float(SAMPLE_COUNT);

    vec4 color = drawn + (1.0 - drawn.a) * get_background(pixel);
    imageStore(picture, pixel, vec4(encode_srgb(color.rgb / max(color.a, 1e-6)), color.a));
}
