#version 450
// One triangle over the whole picture, at the ground's depth.
#include "ground_plane.glsl"

void main() {
    vec2 corner = vec2(gl_VertexIndex == 1 ? 3.0 : -1.0, gl_VertexIndex == 2 ? 3.0 : -1.0);
    gl_Position = vec4(corner, get_ground_depth((0.5 + vec2(0.5, -0.5) * corner) * vec2(view.size)), 1.0);
}
