#version 450
// Moves the depth of a map that the compute rasteriser drew into the atlas, and leaves its samples clear.
#define VISIBILITY_ACCESS
#include "common.glsl"
#include "visibility.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = SLOT_RESULT, r32f) writeonly uniform image2D atlas;

// An sn_gpu_rect, whose sides are whole workgroups.
layout(push_constant) uniform Area {
    ivec2 corner;
    ivec2 size;
};

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    int at = texel.y * size.x + texel.x;
    uint depth = visibility[at].y;
    imageStore(atlas, corner + texel, vec4(uintBitsToFloat(depth)));
    if (depth != 0u) {
        visibility[at] = uvec2(0u);
    }
}
