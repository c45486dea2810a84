#version 450
// An effect that is compiled ahead of time.
#include <sinew/effect.glsl>

vec4 effect(ivec2 pixel) {
    vec4 color = read_color(pixel);
    return vec4(color.a - color.rgb, color.a);
}
