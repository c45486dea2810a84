#version 460
// Writes each packed pixel of a buffer, plus a uniform and a constant, to the same place in a cube.

layout(local_size_x = 1) in;
layout(constant_id = 3) const uint added = 0;

layout(binding = 1) readonly buffer Pixels {
    uint pixels[];
};
layout(binding = 3) uniform Uniforms {
    uint bias;
};
layout(binding = 63, rgba8) uniform writeonly image2DArray cube;

void main() {
    uvec3 at = gl_GlobalInvocationID;
    uint index = (at.z * gl_NumWorkGroups.y + at.y) * gl_NumWorkGroups.x + at.x;
    imageStore(cube, ivec3(at), unpackUnorm4x8(pixels[index] + bias + added));
}
