// The camera and the picture. Positions are relative to the eye, and pixels count from the top left.
#include "common.glsl"

layout(constant_id = 1) const uint SAMPLE_COUNT = 1u;

// The twin of view_uniforms.
layout(std140, binding = SLOT_VIEW) uniform View {
    mat3x4 clip_rows; // give clip space's x, y and w; its z is z_near
    vec3 top_left;    // the ray through that corner of the picture, one unit deep
    float z_near;
    vec3 step_across; // what one pixel adds to the ray
    float light_scale;
    vec3 step_down;
    float exposure;
    ivec2 size;
}
view;

vec3 get_ray(vec2 pixel) {
    return view.top_left + pixel.x * view.step_across + pixel.y * view.step_down;
}

// Where a pixel's samples start in the compute rasteriser's buffers.
uint get_first_sample(ivec2 pixel) {
    return uint(pixel.y * view.size.x + pixel.x) * SAMPLE_COUNT;
}
