#version 450
// What is seen through glass: the blended surfaces, over the opaque ones, over the background.
#include "material_interface.h"
#include "post_interface.h"
#include "view.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

// Where there is one sample, its index serves as the level.
#ifdef MULTISAMPLED
#define Target sampler2DMS
#else
#define Target sampler2D
#endif

#include "oit_targets.glsl"
#include "sky.glsl"

layout(binding = SLOT_SOURCE) uniform Target opaque;
layout(binding = SLOT_VEIL) uniform Target veil;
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

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, view.size))) {
        return;
    }
    vec4 sum = vec4(0.0);
    for (int i = 0; i < int(SAMPLE_COUNT); i++) {
        vec4 light =
            lay_over(has_veil ? texelFetch(veil, pixel, i) : vec4(0.0), texelFetch(opaque, pixel, i));
        sum += lay_under_oit(light, pixel, i);
    }
    vec4 behind = shows_sky ? vec4(get_sky_light(pixel), 1.0) : background;
    imageStore(backdrop, pixel, min(lay_over(sum / float(SAMPLE_COUNT), behind), HALF_MAX));
}
