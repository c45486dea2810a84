// Directions for integrating over a hemisphere, and over the faces of a cube.
#include "common.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

// The Hammersley set: `count` points spread evenly over the unit square.
vec2 get_even_point(uint index, uint count) {
    return vec2((float(index) + 0.5) / float(count), float(bitfieldReverse(index) >> 8) / 16777216.0);
}

vec3 get_direction_about_z(float turn, float cosine_squared) {
    float angle = 2.0 * PI * turn;
    return vec3(sqrt(1.0 - cosine_squared) * vec2(cos(angle), sin(angle)), sqrt(cosine_squared));
}

// A microfacet's normal about +Z, drawn in proportion to GGX's distribution times its cosine.
vec3 sample_ggx(vec2 point, float alpha) {
    return get_direction_about_z(point.y, (1.0 - point.x) / (1.0 - point.x + alpha * alpha * point.x));
}

// `at` is in texels from the face's top left.
vec3 get_cube_direction(uint face, vec2 at, int side) {
    vec2 p = 2.0 * at / float(side) - 1.0;
    float outward = face % 2u == 0u ? 1.0 : -1.0;
    return normalize(face < 2u   ? vec3(outward, -p.y, -outward * p.x)
                     : face < 4u ? vec3(p.x, outward, outward * p.y)
                                 : vec3(outward * p.x, -p.y, outward));
}
