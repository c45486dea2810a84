#version 460
// Averages four samples.

layout(local_size_x = 1) in;
layout(binding = 1) uniform sampler2DMS samples;
layout(binding = 2, rgba8) uniform writeonly image2D result;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    vec4 sum = vec4(0);
    for (int i = 0; i < 4; i++) {
        sum += texelFetch(samples, at, i);
    }
    imageStore(result, at, sum / 4);
}
