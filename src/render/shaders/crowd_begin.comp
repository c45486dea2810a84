#version 450
// Readies the list of visible members for the culling of one page.
#include "crowd_members.glsl"

layout(local_size_x = 1) in;

layout(push_constant) uniform Begin {
    uint keeps_list; // 0 for the first page
};

void main() {
    first_visible = keeps_list != 0u ? visible_count : 0u;
    visible_count = first_visible;
    pose_groups = uint[](0u, 0u, 1u);
}
