#version 450
// Gives each part of each visible member its level of detail, and appends it to that level's draw. Workgroups
// run over the members along x and over the parts along y.
#include "common.glsl"
#include "crowd.glsl"
#include "instance.glsl"
#include "lists.glsl"
#include "material_interface.h"

layout(local_size_x = LIST_GROUP_SIZE) in;

const uint MOST_DRAWS_OF_A_PART = 16u; // 2 * SN_MAX_LEVELS

// The twin of sn_batch_part. Its draws are, for each level, the plain copies and the mirrored ones.
struct Part {
    uint first_draw;
    uint level_count;
    uint values;
    uint transform;
    uint winding_transform;
    uint first_morph;
    uint morph_count;
    float scale;
};

layout(std430, binding = SLOT_VISIBLE_MEMBERS) readonly buffer VisibleMembers {
    uint visible_count;
    uint padding[3];
    VisibleMember visible[];
};

layout(std430, binding = SLOT_TRANSFORMS) readonly buffer Transforms {
    mat3x4 transforms[];
};

layout(std430, binding = SLOT_PARTS) readonly buffer Parts {
    Part parts[];
};

layout(std430, binding = SLOT_DRAWS) buffer Draws {
    Draw draws[];
};

layout(std430, binding = SLOT_INSTANCES) writeonly buffer Instances {
    Instance instances[];
};

// The twin of sn_crowd_totals.
layout(std430, binding = SLOT_TOTALS) buffer Totals {
    uint total_members;
    uint total_triangles[2]; // low, then high
};

// The twin of level_constants.
layout(push_constant) uniform Settings {
    uint transform_count; // of one member
    uint morph_count;
    uint first_part;
    uint counts_members;
    float error_pixels;
}
settings;

shared uint counts[MOST_DRAWS_OF_A_PART], firsts[MOST_DRAWS_OF_A_PART];

uint choose_draw(Part part, VisibleMember member, uint first_transform) {
    float allowed = settings.error_pixels / (member.pixels_per_unit * part.scale);
    uint level = 0u;
    while (level + 1u < part.level_count && draws[part.first_draw + 2u * level + 2u].error <= allowed) {
        level++;
    }
    bool mirrored =
        determinant(get_rows_of_unit_size(transforms[first_transform + part.winding_transform])) < 0.0;
    return 2u * level + (mirrored ? 1u : 0u);
}

void count_triangles(uint instance_count, uint triangle_count) {
    uint high, low;
    umulExtended(instance_count, triangle_count, high, low);
    high += atomicAdd(total_triangles[0], low) > ~low ? 1u : 0u;
    if (high > 0u) {
        atomicAdd(total_triangles[1], high);
    }
}

void main() {
    uint at = gl_GlobalInvocationID.x, lane = gl_LocalInvocationIndex;
    Part part = parts[settings.first_part + gl_WorkGroupID.y];
    if (lane < MOST_DRAWS_OF_A_PART) {
        counts[lane] = 0u;
    }
    if (at == 0u && gl_WorkGroupID.y == 0u && settings.counts_members != 0u) {
        atomicAdd(total_members, visible_count);
    }
    barrier();

    // Counting in shared memory first leaves one global atomic for each draw of a workgroup.
    uint first_transform = at * settings.transform_count, chosen, rank;
    if (at < visible_count) {
        chosen = choose_draw(part, visible[at], first_transform);
        rank = atomicAdd(counts[chosen], 1u);
    }
    barrier();
    if (lane < MOST_DRAWS_OF_A_PART && counts[lane] > 0u) {
        uint draw = part.first_draw + lane;
        firsts[lane] = draws[draw].first_instance + atomicAdd(draws[draw].instance_count, counts[lane]);
        count_triangles(counts[lane], draws[draw].triangle_count);
    }
    barrier();
    if (at < visible_count) {
        uint values = part.values | get_texture_layer(visible[at]) << TEXTURE_LAYER_SHIFT;
        instances[firsts[chosen] + rank] =
            Instance(first_transform + part.transform, values, at * settings.morph_count + part.first_morph,
                     part.morph_count, visible[at].tint);
    }
}
