#version 450
// The built-in environment, as a panorama: a grey room with three soft boxes, set up for a model that faces
// +Z.
#include "common.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

layout(binding = SLOT_RESULT, rgba16f) writeonly uniform image2D panorama;

// How much of a rounded box is seen in a direction. Its half size is in tangents of the angle from its
// centre.
float see_soft_box(vec3 direction, vec3 towards, vec2 half_size) {
    vec3 forward = normalize(towards);
    vec3 right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
    float depth = dot(direction, forward);
    if (depth <= 0.0) {
        return 0.0;
    }
    vec2 at = vec2(dot(direction, right), dot(direction, cross(right, forward))) / (depth * half_size);
    return 1.0 - smoothstep(0.8, 1.1, sqrt(length(at * at)));
}

void main() {
    vec2 at = (vec2(gl_GlobalInvocationID.xy) + 0.5) / vec2(imageSize(panorama));
    float turn = 2.0 * PI * (at.x - 0.5), tilt = PI * at.y;
    vec3 direction = vec3(sin(tilt) * cos(turn), cos(tilt), sin(tilt) * sin(turn));

    vec3 ground = vec3(0.21, 0.2, 0.19), wall = vec3(0.3, 0.31, 0.33), ceiling = vec3(0.62, 0.64, 0.68);
    vec3 room = mix(ground, mix(wall, ceiling, smoothstep(0.0, 1.0, direction.y)),
                    smoothstep(-0.15, 0.05, direction.y));
    vec3 key = vec3(7.0, 6.7, 6.2) * see_soft_box(direction, vec3(-0.3, 0.7, 1.0), vec2(0.36, 0.28));
    vec3 fill = vec3(1.3, 1.4, 1.55) * see_soft_box(direction, vec3(1.0, 0.25, 0.35), vec2(0.4, 0.5));
    vec3 rim = vec3(6.0, 6.2, 6.6) * see_soft_box(direction, vec3(0.2, 0.55, -1.0), vec2(0.5, 0.2));
    imageStore(panorama, ivec2(gl_GlobalInvocationID.xy), vec4(room + key + fill + rim, 1.0));
}
