#version 450
// Lays out the list of clusters: where each draw's and each group's start, and the dispatches that follow.
// One workgroup, whose threads each take a run of the draws.
#include "common.glsl"
#include "lists.glsl"

layout(local_size_x = LIST_GROUP_SIZE) in;

layout(std430, binding = SLOT_DRAWS) coherent buffer Draws {
    Draw draws[];
};

// After the batch's groups comes one that holds every draw. Its first dispatch fills the list.
layout(std430, binding = SLOT_GROUPS) buffer Groups {
    Group groups[];
};

layout(push_constant) uniform Settings {
    uint draw_count;
    uint group_count;
};

shared uint sums[LIST_GROUP_SIZE];

uint count_listed(uint draw) {
    return draws[draw].instance_count * draws[draw].cluster_count;
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint run = (draw_count + LIST_GROUP_SIZE - 1u) / LIST_GROUP_SIZE;
    uint begin = min(lane * run, draw_count), end = min(begin + run, draw_count);
    uint sum = 0u;
    for (uint i = begin; i < end; i++) {
        sum += count_listed(i);
    }
    sums[lane] = sum;
    barrier();

    sum = 0u;
    for (uint i = 0u; i < lane && begin < end; i++) {
        sum += sums[i];
    }
    for (uint i = begin; i < end; i++) {
        draws[i].first_listed = sum;
        sum += count_listed(i);
    }
    memoryBarrierBuffer();
    barrier();

    for (uint i = lane; i <= group_count; i += LIST_GROUP_SIZE) {
        uint first = draws[groups[i].first_draw].first_listed, last = groups[i].end_draw - 1u;
        uint count = draws[last].first_listed + count_listed(last) - first;
        groups[i].first_listed = first;
        groups[i].listed_count = count;
        uint per_workgroup = i < group_count ? CLUSTERS_PER_GROUP : LIST_GROUP_SIZE;
        groups[i].cluster_dispatch = spread_groups((count + per_workgroup - 1u) / per_workgroup);
    }
}
