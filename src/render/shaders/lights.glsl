// The punctual lights that reach a point. It follows view.glsl, and costs nothing in a scene without lights:
//
//     LightSearch search = find_lights(point.position, point.position_dx, point.position_dy, normal);
//     for (Incident incident; next_light(search, incident);) {
//         reflected += incident.light * cosine * brdf;
//     }
#include "light.glsl"
#include "shadows.glsl"

layout(constant_id = CONSTANT_LIGHTING) const uint LIGHTING = 0u;

const bool HAS_LIGHTS = (LIGHTING & LIGHTING_LIGHTS) != 0u;
const bool HAS_SHADOWS = (LIGHTING & LIGHTING_SHADOWS) != 0u;

layout(std430, binding = SLOT_LIGHT_SLABS) readonly buffer LightSlabs {
    uint slab_words[];
};

struct Incident {
    vec3 to_light; // of unit length
    vec3 light;    // the illuminance of a surface that faces it, after falloff, cone and shadow
};

struct LightSearch {
    Receiver receiver;
    vec3 side;
    vec3 unshadowed; // the last light found, as it would be without its shadow
    uint unclustered_left;
    uvec3 block;      // where the block that is being searched starts, in each of the point's slabs
    uint block_count; // begun so far
    uint words;       // a bit for each of that block's that is still to be read
    uint bits;        // what is left of the last word read
    uint first;       // the light of its lowest bit
};

uvec3 find_slabs(vec3 position) {
    vec3 clip = transform_point(view.clip_rows, position);
    vec3 slabs = vec3((0.5 + 0.5 * clip.xy / get_clip_w(clip)) * SLABS_PER_AXIS,
                      log2(max(clip.z / lighting.first_distance, 1.0)) * lighting.slabs_per_doubling);
    return uvec3(clamp(ivec3(slabs), 0, int(SLABS_PER_AXIS) - 1)) + uvec3(0u, 1u, 2u) * SLABS_PER_AXIS;
}

// Lights behind the normal `side` come back dark, with no look at their shadows. Zero keeps both sides lit.
LightSearch find_lights(vec3 position, vec3 position_dx, vec3 position_dy, vec3 side) {
    vec3 across = normalize_safely(position_dx), down = normalize_safely(position_dy);
    Receiver receiver = Receiver(position, normalize_safely(cross(across, down)),
                                 min(dot(across, position_dx), dot(down, position_dy)));
    LightSearch search = LightSearch(receiver, side, vec3(0.0), 0u, uvec3(0u), 0u, 0u, 0u, 0u);
    if (HAS_LIGHTS) {
        search.unclustered_left = lighting.unclustered_count;
        search.block = (find_slabs(position) * count_light_blocks() - 1u) * WORDS_PER_BLOCK;
    }
    return search;
}

uint read_cluster_word(uvec3 at) {
    return slab_words[at.x] & slab_words[at.y] & slab_words[at.z];
}

uint take_lowest_bit(inout uint bits) {
    uint lowest = uint(findLSB(bits));
    bits &= bits - 1u;
    return lowest;
}

// Moves on to the next word of bits, which may be zero. False when there is none.
bool read_next_word(inout LightSearch search) {
    if (search.unclustered_left > 0u) {
        uint count = min(search.unclustered_left, 32u);
        search.unclustered_left -= count;
        search.first = search.unclustered_left;
        search.bits = ~0u >> (32u - count);
        return true;
    }
    if (search.words == 0u) {
        if (search.block_count == count_light_blocks()) {
            return false;
        }
        search.block_count++;
        search.block += WORDS_PER_BLOCK;
        search.words = read_cluster_word(search.block + WORDS_PER_BLOCK - 1u);
    }
    if (search.words != 0u) {
        uint word = take_lowest_bit(search.words);
        search.bits = read_cluster_word(search.block + word);
        search.first = lighting.unclustered_count + (search.block_count - 1u) * LIGHTS_PER_BLOCK + 32u * word;
    }
    return true;
}

bool is_in_range(uint index, vec3 position) {
    vec3 offset = lighting.lights[index].position - position;
    float range = lighting.lights[index].range;
    return range == 0.0 || dot(offset, offset) < range * range;
}

// The range and the cone are those that KHR_lights_punctual recommends.
Incident shine(Light light, vec3 position) {
    if (light.type == LIGHT_DIRECTIONAL) {
        return Incident(-light.direction, light.color);
    }
    vec3 offset = light.position - position;
    float squared = max(dot(offset, offset), 1e-36);
    vec3 to_light = offset * inversesqrt(squared);
    float reach = light.range > 0.0 ? squared / (light.range * light.range) : 0.0;
    float cone = saturate(light.cone_scale * dot(light.direction, -to_light) + light.cone_offset);
    float falloff = min(pow(squared, -0.5 * light.falloff), 1e30);
    return Incident(to_light,
                    min(light.color * (saturate(1.0 - reach * reach) * cone * cone * falloff), 1e20));
}

// False when all have been found.
bool next_light(inout LightSearch search, out Incident incident) {
    incident = Incident(vec3(0.0), vec3(0.0));
    uint index = 0u;
    bool found = false;
    while (HAS_LIGHTS && !found && (search.bits != 0u || read_next_word(search))) {
        if (search.bits != 0u) {
            index = search.first + take_lowest_bit(search.bits);
            found = is_in_range(index, search.receiver.position);
        }
    }
    if (!found) {
        return false;
    }
    Light light = lighting.lights[index];
    incident = shine(light, search.receiver.position);
    incident.light *= step(0.0, dot(incident.to_light, search.side));
    search.unshadowed = incident.light;
    if (HAS_SHADOWS && light.map_count > 0u && max_of(incident.light) > 0.0) {
        incident.light *= get_visibility(light, incident.to_light, search.receiver);
    }
    return true;
}
