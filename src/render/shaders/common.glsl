// Small functions that every shader may use.
#include "interface.h"

const float PI = 3.14159265358979;

// The largest number that a 16-bit float target holds.
const float HALF_MAX = 65504.0;

float saturate(float x) {
    return clamp(x, 0.0, 1.0);
}

float max_of(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

// Right at any scale of scene, where squaring would overflow or vanish. Zero stays zero.
vec3 normalize_safely(vec3 v) {
    v /= max(max_of(abs(v)), 1e-37);
    return v * inversesqrt(max(dot(v, v), 1e-6));
}

// Where a direction falls in an equirectangular image.
vec2 locate_in_panorama(vec3 direction) {
    return vec2(0.5 + atan(direction.z, direction.x) / (2.0 * PI), acos(clamp(direction.y, -1.0, 1.0)) / PI);
}
