#version 450
// Finds the lights that reach into each slab of the view. Workgroups run over the blocks of lights along x,
// over the slabs along y, and over the three axes along z.
#include "light.glsl"
#include "view.glsl"

layout(local_size_x = LIST_GROUP_SIZE) in;

layout(std430, binding = SLOT_LIGHT_SLABS) writeonly buffer LightSlabs {
    uint slab_words[];
};

shared uint words[WORDS_PER_BLOCK];

// Slabs overlap by this share of one, so that rounding cannot lose a light.
const float OVERLAP = 1.0 / 32.0;

// The plane so many slabs along an axis. Its normal has unit length, and points to the later slabs.
vec4 get_boundary(uint axis, float slabs) {
    vec4 ahead = view.clip_rows[2];
    if (axis == 2u) {
        return ahead -
               vec4(0.0, 0.0, 0.0, lighting.first_distance * exp2(slabs / lighting.slabs_per_doubling));
    }
    vec4 w = view.is_orthographic ? vec4(0.0, 0.0, 0.0, 1.0) : ahead;
    vec4 plane =
        (axis == 0u ? view.clip_rows[0] : view.clip_rows[1]) - (2.0 * slabs / SLABS_PER_AXIS - 1.0) * w;
    return plane / length(plane.xyz);
}

// Whether any of the light's ball, or of its cone, is on the side of the plane that the normal points to.
bool reaches_past(Light light, vec4 plane) {
    float gap = -dot(plane, vec4(light.position, 1.0));
    float share = 1.0; // of its range that it reaches along the normal
    if (light.type == LIGHT_SPOT) {
        vec2 cosines = vec2(dot(plane.xyz, light.direction), -light.cone_offset / light.cone_scale);
        vec2 sines = sqrt(max(1.0 - cosines * cosines, 0.0));
        share = cosines.x >= cosines.y ? 1.0 : cosines.x * cosines.y + sines.x * sines.y;
    }
    return gap <= 0.0 || (light.range > 0.0 ? gap <= share * light.range : share >= 0.0);
}

void main() {
    uint lane = gl_LocalInvocationIndex, block = gl_WorkGroupID.x, slab = gl_WorkGroupID.y,
         axis = gl_WorkGroupID.z;
    if (lane < WORDS_PER_BLOCK) {
        words[lane] = 0u;
    }
    barrier();

    // The first and the last slab have no outer side.
    vec4 start = get_boundary(axis, float(slab) - OVERLAP),
         end = -get_boundary(axis, float(slab + 1u) + OVERLAP);
    uint count = min(lighting.clustered_count - block * LIGHTS_PER_BLOCK, LIGHTS_PER_BLOCK);
    for (uint i = lane; i < count; i += LIST_GROUP_SIZE) {
        Light light = lighting.lights[lighting.unclustered_count + block * LIGHTS_PER_BLOCK + i];
        if ((slab == 0u || reaches_past(light, start)) &&
            (slab == SLABS_PER_AXIS - 1u || reaches_past(light, end))) {
            atomicOr(words[i / 32u], 1u << i % 32u);
            atomicOr(words[WORDS_PER_BLOCK - 1u], 1u << i / 32u);
        }
    }
    barrier();

    if (lane < WORDS_PER_BLOCK) {
        slab_words[((axis * SLABS_PER_AXIS + slab) * count_light_blocks() + block) * WORDS_PER_BLOCK + lane] =
            words[lane];
    }
}
