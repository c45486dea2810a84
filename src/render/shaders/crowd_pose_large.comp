#version 450
// One step of posing a batch of members whose rig is too large for a workgroup, through scratch memory.
// X counts a member's nodes or outputs, and Y the members of the batch.
#include "crowd_rig.glsl"

layout(local_size_x = CROWD_GROUP_SIZE) in;

layout(constant_id = 0) const uint STEP = POSE_STEP_SAMPLE;

uint locate(uint start, uint node) {
    return start + gl_WorkGroupID.y * pose.rig.node_count + node;
}

mat3x4 link_node(uint node) {
    mat3x4 matrix = scratch_matrices[locate(pose.source, node)];
    uvec3 ancestors = get_ancestors(pose.link_round, node);
    for (int i = 0; i < 3; i++) {
        if (ancestors[i] != NONE) {
            matrix = multiply(scratch_matrices[locate(pose.source, ancestors[i])], matrix);
        }
    }
    return matrix;
}

void write_outputs(uint visible, uint index) {
    uint transform = index / 3u, row = index % 3u;
    if (transform < pose.rig.transform_count) {
        write_transform_row(visible, transform, row,
                            scratch_matrices[locate(pose.source, get_transform_node(transform))][row]);
    }
    if (index < pose.rig.morph_count) {
        write_morph(visible, index);
    }
}

void main() {
    uint visible = first_visible + pose.batch_start + gl_WorkGroupID.y;
    uint index = gl_GlobalInvocationID.x;
    if (visible >= visible_count) {
        return;
    }
    if (STEP == POSE_STEP_WRITE) {
        write_outputs(visible, index);
    } else if (index < pose.rig.node_count) {
        scratch_matrices[locate(pose.result, index)] =
            STEP == POSE_STEP_SAMPLE ? get_local_matrix(get_member(visible), index) : link_node(index);
    }
}
