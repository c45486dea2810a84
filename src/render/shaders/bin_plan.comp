#version 450
// Gives each counted bin its place among the items, and its dispatch.
#include "common.glsl"
#include "lists.glsl"

layout(local_size_x = LIST_GROUP_SIZE) in;

layout(std430, binding = SLOT_BINS) buffer Bins {
    uint item_count;
    Bin bins[];
};

layout(push_constant) uniform Settings {
    uint bin_count;
};

void main() {
    uint bin = gl_GlobalInvocationID.x;
    if (bin < bin_count && bins[bin].count > 0u) {
        bins[bin].first = atomicAdd(item_count, bins[bin].count);
        bins[bin].dispatch = spread_groups((bins[bin].count + SHADE_GROUP_SIZE - 1u) / SHADE_GROUP_SIZE);
    }
}
