#version 450
// From the samples straight to the picture.
#include "develop.glsl"

layout(binding = SLOT_RESULT, rgba8) writeonly uniform image2D picture;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, view.size))) {
        imageStore(picture, pixel, encode_pixel(develop(pixel)));
    }
}
