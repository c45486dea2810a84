#version 450
// What is seen through glass: the blended surfaces, over the opaque ones, over the background.
#include "material_interface.h"
#include "view.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

// Where there is one sample, its index serves as the level.
#ifdef MULTISAMPLED
#define Target sampler2DMS
#else
#define Target sampler2D
#endif

layout(binding = SLOT_SOURCE) uniform Target opaque;
layout(binding = SLOT_VEIL) uniform Target veil;
layout(binding = SLOT_PANORAMA) uniform sampler2D panorama;
layout(binding = SLOT_RESULT, rgba16f) writeonly uniform image2D backdrop;

// The twin of backdrop_constants.
layout(push_constant) uniform Backdrop {
    vec4 background; // linear, multiplied by its alpha
    bool shows_sky;
    bool has_veil;
};

vec4 lay_over(vec4 front, vec4 back) {
    return front + (1.0 - front.a) * back;
}

vec4 get_background(ivec2 pixel) {
    if (!shows_sky) {
        return background;
    }
    vec3 light = textureLod(panorama, locate_in_panorama(normalize(get_ray(vec2(pixel) + 0.5))), 0.0).rgb;
    return vec4(view.exposure * view.light_scale * light, 1.0);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, view.size))) {
        return;
    }
    vec4 sum = vec4(0.0);
    for (int i = 0; i < int(SAMPLE_COUNT); i++) {
        sum += lay_over(has_veil ? texelFetch(veil, pixel, i) : vec4(0.0), texelFetch(opaque, pixel, i));
    }
    imageStore(backdrop, pixel, min(lay_over(sum / float(SAMPLE_COUNT), get_background(pixel)), HALF_MAX));
}
