#version 450
// A rectangle around each line, with room for its round ends and its soft edge.
#include "line.glsl"

layout(location = 0) flat out uint line_index;

void main() {
    const vec2 corners[6] =
        vec2[](vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1));
    line_index = uint(gl_VertexIndex) / 6u;
    Line line = lines[line_index];
    vec2 corner = corners[gl_VertexIndex % 6];
    vec2 span = line.end.xy - line.start.xy;
    vec2 along = dot(span, span) > 1e-8 ? normalize(span) : vec2(1.0, 0.0);
    vec2 margin = (0.5 * line.width + 1.0) * (corner.x * along + corner.y * vec2(-along.y, along.x));
    gl_Position = from_pixel_to_clip_space((corner.x < 0.0 ? line.start.xy : line.end.xy) + margin);
}
