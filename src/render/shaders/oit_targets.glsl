// Reading what oit.glsl has written. The including file defines Target, the type of its samplers.

layout(constant_id = CONSTANT_HAS_OIT) const bool HAS_OIT = false;

layout(binding = SLOT_OIT_LIGHT) uniform Target oit_light;
layout(binding = SLOT_OIT_COVERAGE) uniform Target oit_coverage;

// The weighted mean of the order-independent surfaces, and how much they hide.
vec4 read_oit(ivec2 pixel, int index) {
    float coverage = HAS_OIT ? texelFetch(oit_coverage, pixel, index).r : 0.0;
    if (coverage == 0.0) {
        return vec4(0.0);
    }
    vec4 sum = min(texelFetch(oit_light, pixel, index), HALF_MAX);
    return vec4(min(sum.rgb / max(sum.a, 1e-7), HALF_MAX), coverage);
}

vec4 lay_under_oit(vec4 light, ivec2 pixel, int index) {
    vec4 oit = read_oit(pixel, index);
    return HAS_OIT ? mix(light, vec4(oit.rgb, 1.0), oit.a) : light;
}
