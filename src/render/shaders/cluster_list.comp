#version 450
// Fills the list: one thread for each cluster of each instance of each draw.
#include "common.glsl"
#include "instance.glsl"
#include "lists.glsl"

layout(local_size_x = LIST_GROUP_SIZE) in;

layout(std430, binding = SLOT_DRAWS) readonly buffer Draws {
    Draw draws[];
};

layout(std430, binding = SLOT_GROUPS) readonly buffer Groups {
    Group groups[];
};

layout(std430, binding = SLOT_INSTANCES) readonly buffer Instances {
    Instance instances[];
};

layout(std430, binding = SLOT_CLUSTERS) writeonly buffer Clusters {
    ListedCluster clusters[];
};

layout(push_constant) uniform Settings {
    uint draw_count;
    uint group_count;
};

void main() {
    uint at = SPREAD_GROUP_INDEX * LIST_GROUP_SIZE + gl_LocalInvocationIndex;
    if (at >= groups[group_count].listed_count) {
        return;
    }
    // The last draw that starts at or before this place; the empty ones before it start there too.
    uint draw = 0u;
    for (uint stride = 1u << findMSB(draw_count); stride > 0u; stride /= 2u) {
        if (draw + stride < draw_count && draws[draw + stride].first_listed <= at) {
            draw += stride;
        }
    }
    uint within = at - draws[draw].first_listed, cluster_count = draws[draw].cluster_count;
    uint instance = draws[draw].first_instance + within / cluster_count;
    clusters[at] = ListedCluster(instance, draws[draw].first_cluster + within % cluster_count,
                                 draws[draw].tag, instances[instance].transform);
}
