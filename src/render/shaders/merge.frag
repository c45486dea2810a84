#version 450
// Copies the compute rasteriser's light and depth into the forward pass's targets.
#define VISIBILITY_ACCESS readonly
#include "view.glsl"
#include "visibility.glsl"

layout(location = 0) flat in uint sample_index;

layout(location = 0) out vec4 light;

void main() {
    uint at = get_first_sample(ivec2(gl_FragCoord.xy)) + sample_index;
    light = read_sample_light(at);
    gl_FragDepth = uintBitsToFloat(visibility[at].y);
    gl_SampleMask[0] = 1 << sample_index;
}
