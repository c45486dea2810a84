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

// For a vector whose length is within a few orders of magnitude of one, or zero.
vec3 normalize_roughly(vec3 v) {
    return v * inversesqrt(dot(v, v) + 1e-36);
}

// `rows` holds the rows of an affine matrix as its columns.
vec3 transform_point(mat3x4 rows, vec3 point) {
    mat4x3 columns = transpose(rows);
    return fma(columns[0], point.xxx, fma(columns[1], point.yyy, fma(columns[2], point.zzz, columns[3])));
}

// Without the translation, and scaled so that products of its entries neither overflow nor vanish.
mat3 get_rows_of_unit_size(mat3x4 rows) {
    return mat3(rows) * (1.0 / (max_of(abs(rows[0].xyz) + abs(rows[1].xyz) + abs(rows[2].xyz)) + 1e-37));
}

// Where a direction falls in an equirectangular image.
vec2 locate_in_panorama(vec3 direction) {
    return vec2(0.5 + atan(direction.z, direction.x) / (2.0 * PI), acos(clamp(direction.y, -1.0, 1.0)) / PI);
}
