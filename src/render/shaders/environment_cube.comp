#version 450
// Projects a panorama onto a cube.
#include "sampling.glsl"

layout(binding = SLOT_SOURCE) uniform sampler2D panorama;
layout(binding = SLOT_RESULT, rgba16f) writeonly uniform image2DArray cube;

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    int side = imageSize(cube).x;
    // Enough reads that no texel of a large panorama, which may be the sun, is missed.
    int steps = max(textureSize(panorama, 0).x / (2 * side), 1);
    vec3 sum = vec3(0.0);
    for (int y = 0; y < steps; y++) {
        for (int x = 0; x < steps; x++) {
            vec3 direction =
                get_cube_direction(uint(texel.z), vec2(texel.xy) + (vec2(x, y) + 0.5) / float(steps), side);
            sum += textureLod(panorama, locate_in_panorama(direction), 0.0).rgb;
        }
    }
    imageStore(cube, texel, vec4(sum / float(steps * steps), 1.0));
}
