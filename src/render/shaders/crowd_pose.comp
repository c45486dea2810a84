#version 450
// Poses the visible members of a rig that fits a workgroup: one invocation a node, as many members as fit.
#include "crowd_rig.glsl"

layout(local_size_x = CROWD_GROUP_SIZE) in;

shared mat3x4 matrices[CROWD_GROUP_SIZE];

// Pointer jumping, four ways: after round r a node's matrix covers 4^(r + 1) levels.
void link_nodes(mat3x4 matrix, uint node, bool is_busy) {
    uint lane = gl_LocalInvocationIndex;
    matrices[lane] = matrix;
    for (uint link_round = 0u; link_round < pose.rig.round_count; link_round++) {
        uvec3 ancestors = is_busy ? get_ancestors(link_round, node) : uvec3(NONE);
        barrier();
        for (int i = 0; i < 3; i++) {
            if (ancestors[i] != NONE) {
                matrix = multiply(matrices[lane - node + ancestors[i]], matrix);
            }
        }
        barrier();
        matrices[lane] = matrix;
    }
    barrier();
}

void main() {
    uint group = gl_WorkGroupID.y * POSE_GROUPS_PER_ROW + gl_WorkGroupID.x;
    uint first = first_visible + group * pose.rig.members_per_group;
    if (first >= visible_count) {
        return;
    }
    uint count = min(visible_count - first, pose.rig.members_per_group);
    uint lane = gl_LocalInvocationIndex;

    uint place = lane / pose.rig.node_count, node = lane % pose.rig.node_count;
    bool is_busy = place < count;
    link_nodes(is_busy ? get_local_matrix(get_member(first + place), node) : mat3x4(0.0), node, is_busy);

    // One invocation a row, so that neighbours write neighbouring bytes.
    for (uint i = lane; i < 3u * count * pose.rig.transform_count; i += CROWD_GROUP_SIZE) {
        uint row = i % 3u, owner = i / 3u / pose.rig.transform_count;
        uint transform = i / 3u - owner * pose.rig.transform_count;
        write_transform_row(first + owner, transform, row,
                            matrices[owner * pose.rig.node_count + get_transform_node(transform)][row]);
    }
    for (uint i = lane; i < count * pose.rig.morph_count; i += CROWD_GROUP_SIZE) {
        write_morph(first + i / pose.rig.morph_count, i % pose.rig.morph_count);
    }
}
