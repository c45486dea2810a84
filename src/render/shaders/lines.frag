#version 450
// A line's pixels, multiplied by their alpha.
#include "line.glsl"

layout(binding = SLOT_DEPTH) uniform sampler2D depths;

layout(location = 0) flat in uint line_index;

layout(location = 0) out vec4 result;

float read_depth(ivec2 pixel) {
    return texelFetch(depths, clamp(pixel, ivec2(0), view.size - 1), 0).r;
}

// Of a surface's depth from one pixel to the next. The lesser side is the one without a silhouette.
float get_slope(ivec2 pixel, float depth, ivec2 axis) {
    float slope = min(abs(read_depth(pixel + axis) - depth), abs(read_depth(pixel - axis) - depth));
    return slope < depth ? slope : 0.0;
}

// A line that lies in a surface is not hidden by it, over all its width.
bool is_hidden(float line_depth, float width) {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float depth = read_depth(pixel);
    float slope = get_slope(pixel, depth, ivec2(1, 0)) + get_slope(pixel, depth, ivec2(0, 1));
    return line_depth - depth > slope * (0.5 * width + 1.0) + 1e-5 * depth;
}

void main() {
    Line line = lines[line_index];
    vec2 span = line.end.xy - line.start.xy, offset = gl_FragCoord.xy - line.start.xy;
    float share = saturate(dot(offset, span) / max(dot(span, span), 1e-8));
    float coverage =
        clamp(0.5 * line.width + 0.5 - distance(offset, share * span), 0.0, min(line.width, 1.0));

    vec2 weights = vec2((1.0 - share) * line.start.z, share * line.end.z);
    float depth = dot(weights, vec2(line.start.w, line.end.w)) / (weights.x + weights.y);
    if (depth > 0.0 && is_hidden(depth, line.width)) {
        discard;
    }
    vec4 color = unpackUnorm4x8(line.color);
    result = coverage * color.a * vec4(color.rgb, 1.0);
}
