// The samples that were drawn: linear light multiplied by coverage, and depth. They are in the forward pass's
// targets, which may be MULTISAMPLED, or IN_BUFFER if the compute rasteriser drew alone.
#include "post_interface.h"
#include "view.glsl"

#include "debug_view.glsl"
#include "srgb.glsl"

const bool SHOWS_OIT = DEBUG_VIEW == DEBUG_OIT_COLOR || DEBUG_VIEW == DEBUG_OIT_COVERAGE;

#ifdef IN_BUFFER

#define VISIBILITY_ACCESS readonly
#include "visibility.glsl"

vec4 read_sample(ivec2 pixel, uint index) {
    return SHOWS_OIT ? vec4(0.0, 0.0, 0.0, 1.0) : read_sample_light(get_first_sample(pixel) + index);
}

float read_sample_depth(ivec2 pixel, uint index) {
    return uintBitsToFloat(visibility[get_first_sample(pixel) + index].y);
}

#else

// Where there is one sample, its index serves as the level.
#ifdef MULTISAMPLED
#define Target sampler2DMS
#else
#define Target sampler2D
#endif

#include "oit_targets.glsl"

layout(binding = SLOT_SOURCE) uniform Target light_target;
layout(binding = SLOT_DEPTH) uniform Target depth_target;

vec4 read_sample(ivec2 pixel, uint index) {
    if (SHOWS_OIT) {
        vec4 oit = read_oit(pixel, int(index));
        return vec4(DEBUG_VIEW == DEBUG_OIT_COLOR ? oit.rgb : show_numbers(oit.aaa), 1.0);
    }
    return lay_under_oit(texelFetch(light_target, pixel, int(index)), pixel, int(index));
}

float read_sample_depth(ivec2 pixel, uint index) {
    return texelFetch(depth_target, pixel, int(index)).r;
}

#endif
