// The buffers that culling and posing a crowd share.
#include "common.glsl"
#include "crowd.glsl"
#include "crowd_interface.h"

const uint NONE = 0xffffffffu;

// The twins of sn_timed_playback and sn_member_state. Each uvec2 is 64 bits, the lower half first.
struct Playback {
    uvec2 start;
    uvec2 cycles_per_tick;
    uint clip;
    float time;
    float speed;
    float period;
};

struct MemberState {
    Playback playbacks[2];
    vec2 tint[2]; // a vec4 would bring padding
    float blend;
    uint texture_layer;
};

// One page of the crowd.
layout(std430, binding = SLOT_MEMBER_STATES) readonly buffer MemberStates {
    MemberState members[];
};

// An sn_transform is five of these.
layout(std430, binding = SLOT_MEMBER_TRANSFORMS) readonly buffer MemberTransforms {
    vec2 transform_pairs[];
};

struct Transform {
    vec3 translation;
    vec4 rotation;
    vec3 scale;
};

Transform get_member_transform(uint member) {
    uint at = 5u * member;
    vec2 a = transform_pairs[at], b = transform_pairs[at + 1u], c = transform_pairs[at + 2u];
    vec2 d = transform_pairs[at + 3u], e = transform_pairs[at + 4u];
    return Transform(vec3(a, b.x), vec4(b.y, c, d.x), vec3(d.y, e));
}

layout(std430, binding = SLOT_VISIBLE_MEMBERS) buffer VisibleMembers {
    uint visible_count;
    uint visible_padding[3];
    VisibleMember visible_members[];
};

// Each matrix holds its rows as its columns, so a vector goes on the left.
layout(std430, binding = SLOT_POSE_SCRATCH) buffer PoseScratch {
    uint pose_groups[3];
    uint first_visible; // of the page's members, in the list
    mat3x4 scratch_matrices[];
};

mat3x4 make_matrix(Transform transform) {
    vec3 translation = transform.translation, scale = transform.scale;
    vec4 q = transform.rotation;
    vec3 twice = 2.0 * q.xyz;
    vec3 squares = twice * q.xyz;
    vec3 across = twice.yzx * q.zxy;
    vec3 turns = twice * q.w;
    vec3 diagonal = 1.0 - squares.yzx - squares.zxy;
    return mat3x4(vec3(diagonal.x, across.z - turns.z, across.y + turns.y) * scale, translation.x,
                  vec3(across.z + turns.z, diagonal.y, across.x - turns.x) * scale, translation.y,
                  vec3(across.y - turns.y, across.x + turns.x, diagonal.z) * scale, translation.z);
}

vec4 multiply_row(vec4 row, mat3x4 inner) {
    return inner * row.xyz + vec4(0.0, 0.0, 0.0, row.w);
}

// Applies `inner`, then `outer`.
mat3x4 multiply(mat3x4 outer, mat3x4 inner) {
    return mat3x4(multiply_row(outer[0], inner), multiply_row(outer[1], inner),
                  multiply_row(outer[2], inner));
}
