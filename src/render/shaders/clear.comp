#version 450
// Fills a buffer with zeros. A driver's own fill may run in the graphics stages, which are slow on some
// cards.
#include "common.glsl"

layout(local_size_x = LIST_GROUP_SIZE) in;

layout(std430, binding = SLOT_RESULT) writeonly buffer Result {
    uvec4 cells[];
};

layout(push_constant) uniform Settings {
    uint cell_count;
};

void main() {
    for (uint at = gl_GlobalInvocationID.x; at < cell_count; at += gl_NumWorkGroups.x * LIST_GROUP_SIZE) {
        cells[at] = uvec4(0u);
    }
}
