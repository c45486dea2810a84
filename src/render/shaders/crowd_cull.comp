#version 450
// Appends the members whose balls touch the frustum to the list. Those of one workgroup stay in their order.
#include "crowd_members.glsl"

layout(local_size_x = CROWD_GROUP_SIZE) in;

// The twin of cull_constants. View space has X to the right, Y up and Z ahead.
layout(push_constant) uniform Cull {
    mat3x4 to_view; // from the crowd's space
    vec4 ball;      // in model space
    vec2 slope;
    vec2 half_size;
    float z_near;
    float z_far;
    float focal_pixels;  // orthographic: the pixels of one unit
    float magnification; // of `to_view`
    uint page_start;     // the page's first member
    uint first;          // in the page
    uint count;
    uint members_per_pose_group;
}
cull;

const float COUNTLESS_PIXELS = 1e30;
const uint MASK_WORDS = CROWD_GROUP_SIZE / 32u;

shared uint visible_masks[MASK_WORDS];
shared uint group_start;

bool touches_frustum(vec3 center, float radius) {
    vec2 beyond = abs(center.xy) - cull.slope * center.z - cull.half_size;
    return center.z + radius >= cull.z_near && center.z - radius <= cull.z_far &&
           all(lessThanEqual(beyond, radius * sqrt(1.0 + cull.slope * cull.slope)));
}

// A projection magnifies by the focal length over the depth, and off its axis by the secant of the angle too.
// Only the part of the ball that is in the frustum counts.
float get_pixels_per_unit(vec3 center, float radius, float scale) {
    if (cull.slope.y == 0.0) {
        return min(scale * cull.focal_pixels, COUNTLESS_PIXELS);
    }
    float unit = max(max_of(abs(center)), radius); // keeps the squares in range at any scale of scene
    center /= unit;
    radius /= unit;
    float corner_slope = length(cull.slope);
    float depth = max(center.z - radius, (length(center) - radius) / length(vec2(1.0, corner_slope)));
    if (!(depth > 0.0)) {
        return COUNTLESS_PIXELS;
    }
    float secant = length(vec2(1.0, min((length(center.xy) + radius) / depth, corner_slope)));
    return min(scale / unit * cull.focal_pixels * secant / depth, COUNTLESS_PIXELS);
}

bool find_visible(uint index, out VisibleMember visible) {
    Transform transform = get_member_transform(index);
    vec3 center = vec4(vec4(cull.ball.xyz, 1.0) * make_matrix(transform), 1.0) * cull.to_view;
    float scale = max_of(abs(transform.scale)) * cull.magnification;
    if (!(scale > 0.0 && touches_frustum(center, cull.ball.w * scale))) {
        return false;
    }
    vec4 tint = vec4(members[index].tint[0], members[index].tint[1]);
    float pixels_per_unit = get_pixels_per_unit(center, cull.ball.w * scale, scale);
    visible = VisibleMember(uvec2(packHalf2x16(tint.rg), packHalf2x16(tint.ba)),
                            add_texture_layer(pixels_per_unit, members[index].texture_layer),
                            cull.page_start + index);
    return true;
}

// Of the invocations before `end`.
uint count_visible(uint end) {
    uint count = 0u;
    for (uint word = 0u; word < MASK_WORDS; word++) {
        int bits = clamp(int(end) - int(32u * word), 0, 32);
        count += bitCount(bitfieldExtract(visible_masks[word], 0, bits));
    }
    return count;
}

// Claims room in the list, and has enough workgroups pose all that is in it so far.
void claim_room(uint count) {
    group_start = atomicAdd(visible_count, count);
    uint last_group = (group_start + count - 1u - first_visible) / cull.members_per_pose_group;
    atomicMax(pose_groups[0], min(last_group + 1u, POSE_GROUPS_PER_ROW));
    atomicMax(pose_groups[1], last_group / POSE_GROUPS_PER_ROW + 1u);
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    if (lane < MASK_WORDS) {
        visible_masks[lane] = 0u;
    }
    barrier();

    VisibleMember visible;
    uint index = gl_GlobalInvocationID.x;
    bool is_visible = index < cull.count && find_visible(cull.first + index, visible);
    if (is_visible) {
        atomicOr(visible_masks[lane / 32u], 1u << lane % 32u);
    }
    barrier();

    uint rank = count_visible(lane);
    if (is_visible && rank == 0u) {
        claim_room(count_visible(CROWD_GROUP_SIZE));
    }
    barrier();

    if (is_visible) {
        visible_members[group_start + rank] = visible;
    }
}
