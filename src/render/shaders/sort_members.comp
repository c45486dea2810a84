#version 450
// One round of a bitonic sort, which puts the copies in each of a crowd's draws in order from back to front.
// Workgroups run over pairs of copies along x and over the draws along y.
#include "crowd.glsl"
#include "instance.glsl"
#include "lists.glsl"
#include "view.glsl"

layout(local_size_x = LIST_GROUP_SIZE) in;

layout(std430, binding = SLOT_VISIBLE_MEMBERS) readonly buffer VisibleMembers {
    uvec4 header;
    VisibleMember visible[];
};

layout(std430, binding = SLOT_TRANSFORMS) readonly buffer Transforms {
    mat3x4 transforms[];
};

layout(std430, binding = SLOT_DRAWS) readonly buffer Draws {
    Draw draws[];
};

layout(std430, binding = SLOT_INSTANCES) buffer Instances {
    Instance instances[];
};

// The twin of sort_constants.
layout(push_constant) uniform Settings {
    uint transform_count; // of one member
    uint anchor;          // the transform among them whose origin is sorted by
    uint first_draw;
    uint stride;  // positions with this bit are the later of their pairs
    uint partner; // the bits in which a pair's positions differ
}
settings;

float get_depth(uint member) {
    vec3 origin = transpose(transforms[member * settings.transform_count + settings.anchor])[3];
    return dot(origin, view.clip_rows[2].xyz);
}

// Ties go by the members' numbers, so that the picture is the same every time.
bool is_behind(Instance a, Instance b) {
    uvec2 members = uvec2(a.transform, b.transform) / settings.transform_count;
    float difference = get_depth(members.x) - get_depth(members.y);
    return difference != 0.0 ? difference > 0.0 : visible[members.x].member < visible[members.y].member;
}

void main() {
    Draw draw = draws[settings.first_draw + gl_WorkGroupID.y];
    uint pair = gl_GlobalInvocationID.x;
    uint earlier = 2u * pair - pair % settings.stride, later = earlier ^ settings.partner;
    if (later >= draw.instance_count) {
        return;
    }
    Instance first = instances[draw.first_instance + earlier],
             second = instances[draw.first_instance + later];
    if (is_behind(second, first)) {
        instances[draw.first_instance + earlier] = second;
        instances[draw.first_instance + later] = first;
    }
}
