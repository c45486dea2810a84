#version 450
// Lays the ground's shadows over the light target, as black with some alpha.
#include "ground.glsl"

layout(location = 0) out vec4 light;

void main() {
    light = vec4(0.0, 0.0, 0.0, get_ground_shade(gl_FragCoord.xy));
}
