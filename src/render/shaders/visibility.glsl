// The compute rasteriser's samples, for the programs that come after it.

// For each sample: its triangle's number plus one, or zero if it needs no shading; and its depth's bits.
layout(std430, binding = SLOT_VISIBILITY) VISIBILITY_ACCESS buffer Visibility {
    uvec2 visibility[];
};

// For each sample: linear light and coverage, as four halves.
layout(std430, binding = SLOT_SAMPLE_LIGHT) VISIBILITY_ACCESS buffer SampleLight {
    uvec2 sample_light[];
};

vec4 read_sample_light(uint at) {
    return vec4(unpackHalf2x16(sample_light[at].x), unpackHalf2x16(sample_light[at].y));
}
