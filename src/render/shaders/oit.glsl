// Writing weighted blended order-independent transparency (McGuire and Bavoil, 2013).

layout(location = 0) out vec4 weighted_light; // summed
layout(location = 1) out vec4 coverage;       // laid over what is there

// Weights and weighted light keep within these, so that sums of many fit a 16-bit float.
const float LEAST_WEIGHT = 0.125, MOST_WEIGHT = 256.0, MOST_LIGHT = 8192.0;

void write_fragment(vec4 shaded) {
    // Distance counts as a share of the farthest in view, so any scale of scene works.
    float nearness = view.farthest / get_distance_ahead(gl_FragCoord.z);
    float weight = clamp(LEAST_WEIGHT * nearness * nearness * nearness, LEAST_WEIGHT, MOST_WEIGHT);
    weight = min(weight, MOST_LIGHT / max(max_of(shaded.rgb), 1.0));
    weighted_light = weight * shaded.a * vec4(shaded.rgb, 1.0);
    coverage = shaded.aaaa;
}
