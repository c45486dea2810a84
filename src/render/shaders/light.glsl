// The frame's lights.
#include "light_interface.h"

// The twin of sn_light_type.
const uint LIGHT_DIRECTIONAL = 0u;
const uint LIGHT_SPOT = 2u;

// The twin of sn_frame_light, which says what the fields mean.
struct Light {
    vec3 position;
    float range;
    vec3 direction;
    float falloff;
    vec3 color;
    uint type;
    float cone_scale;
    float cone_offset;
    uint first_map;
    uint map_count;
};

// The twin of lights_header, and then the lights.
layout(std430, binding = SLOT_LIGHTS) readonly buffer Lights {
    uint unclustered_count; // these come first, and are tried everywhere
    uint clustered_count;
    float first_distance; // slab n ahead starts at first_distance * 2^(n / slabs_per_doubling)
    float slabs_per_doubling;
    Light lights[];
}
lighting;

uint count_light_blocks() {
    return (lighting.clustered_count + LIGHTS_PER_BLOCK - 1u) / LIGHTS_PER_BLOCK;
}
