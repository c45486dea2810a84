// Vectors, quaternions, transforms, matrices and boxes.
#ifndef SINEW_MATH_H
#define SINEW_MATH_H

#include <sinew/base.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SN_PI 3.14159265358979323846f

typedef struct sn_vec2 {
    float x, y;
} sn_vec2;

typedef struct sn_vec3 {
    float x, y, z;
} sn_vec3;

typedef struct sn_vec4 {
    float x, y, z, w;
} sn_vec4;

typedef struct sn_quat {
    float x, y, z, w;
} sn_quat;

/// Scales, then rotates, then translates.
typedef struct sn_transform {
    sn_vec3 translation;
    sn_quat rotation;
    sn_vec3 scale;
} sn_transform;

/// Column-major: m[4 * column + row], so the translation is m[12], m[13], m[14].
typedef struct sn_mat4 {
    float m[16];
} sn_mat4;

/// An axis-aligned box. It is empty when min exceeds max.
typedef struct sn_box {
    sn_vec3 min, max;
} sn_box;

// clang-format off
#define SN_QUAT_IDENTITY {0.0f, 0.0f, 0.0f, 1.0f}
#define SN_TRANSFORM_IDENTITY {{0.0f, 0.0f, 0.0f}, SN_QUAT_IDENTITY, {1.0f, 1.0f, 1.0f}}
#define SN_MAT4_IDENTITY {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}
#define SN_BOX_EMPTY {{3.4e38f, 3.4e38f, 3.4e38f}, {-3.4e38f, -3.4e38f, -3.4e38f}}
// clang-format on

static inline sn_vec3 sn_vec3_make(float x, float y, float z) {
    sn_vec3 v = {x, y, z};
    return v;
}

static inline sn_vec3 sn_vec3_add(sn_vec3 a, sn_vec3 b) {
    return sn_vec3_make(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline sn_vec3 sn_vec3_sub(sn_vec3 a, sn_vec3 b) {
    return sn_vec3_make(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline sn_vec3 sn_vec3_scale(sn_vec3 v, float factor) {
    return sn_vec3_make(v.x * factor, v.y * factor, v.z * factor);
}

static inline float sn_vec3_dot(sn_vec3 a, sn_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline sn_vec3 sn_vec3_cross(sn_vec3 a, sn_vec3 b) {
    return sn_vec3_make(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline sn_vec3 sn_vec3_lerp(sn_vec3 a, sn_vec3 b, float t) {
    return sn_vec3_add(a, sn_vec3_scale(sn_vec3_sub(b, a), t));
}

/// Neither overflows nor underflows on the way.
SN_API float sn_vec3_length(sn_vec3 v);

/// Scales to unit length, from any finite magnitude. Returns false and leaves `v` alone if it is zero,
/// infinite or NaN.
SN_API bool sn_vec3_normalize(sn_vec3* v);

/// As sn_vec3_normalize.
SN_API bool sn_quat_normalize(sn_quat* q);

/// Counter-clockwise about `axis`, of any length. An axis with no direction gives the identity.
SN_API sn_quat sn_quat_from_axis_angle(sn_vec3 axis, float radians);

/// A rotation as world files and editors give it: degrees about X, Y and Z. It rolls about Z, pitches about
/// X, then turns about Y.
SN_API sn_quat sn_quat_from_euler_degrees(const double degrees[3]);

/// To a thousandth of a degree. True if those give exactly the same bits again.
SN_API bool sn_quat_to_euler_degrees(sn_quat rotation, double degrees[3]);

/// Turns -Z, along which cameras look and lights shine, to `direction`, and keeps X level.
SN_API sn_quat sn_quat_look_along(sn_vec3 direction);

/// Rotates by `b`, then by `a`.
SN_API sn_quat sn_quat_mul(sn_quat a, sn_quat b);

/// The inverse of a unit quaternion.
SN_API sn_quat sn_quat_conjugate(sn_quat q);

SN_API sn_vec3 sn_quat_rotate(sn_quat q, sn_vec3 v);

/// Turns from `a` to `b`, both of unit length, at constant speed along the shorter arc.
SN_API sn_quat sn_quat_slerp(sn_quat a, sn_quat b, float t);

SN_API sn_mat4 sn_mat4_from_transform(const sn_transform* transform);

/// Splits a matrix; a mirror becomes a negative x scale. Returns false where no transform gives that
/// matrix (shear, projection), and `transform` is then an approximation.
SN_API bool sn_mat4_decompose(const sn_mat4* matrix, sn_transform* transform);

/// Applies `b`, then `a`.
SN_API sn_mat4 sn_mat4_mul(const sn_mat4* a, const sn_mat4* b);

/// Returns false and leaves `inverse` alone if there is none.
SN_API bool sn_mat4_invert(const sn_mat4* matrix, sn_mat4* inverse);

/// These two take the matrix as affine: they ignore its last row.
SN_API sn_vec3 sn_mat4_transform_point(const sn_mat4* matrix, sn_vec3 point);
SN_API sn_vec3 sn_mat4_transform_direction(const sn_mat4* matrix, sn_vec3 direction);

/// True if the matrix turns right-handed space into left-handed.
SN_API bool sn_mat4_is_mirrored(const sn_mat4* matrix);

/// No direction is lengthened by more than this. It is exact for a matrix without shear.
SN_API float sn_mat4_get_magnification(const sn_mat4* matrix);

/// The view matrix of a camera that looks along its own -Z. Returns false and leaves `view` alone if
/// `eye` is `target` or the line of sight is along `up`.
SN_API bool sn_mat4_look_at(sn_vec3 eye, sn_vec3 target, sn_vec3 up, sn_mat4* view);

/// A projection with +Y up and reversed depth: 1 at `z_near`, 0 at `z_far`, which may be INFINITY.
SN_API sn_mat4 sn_mat4_perspective(float fov_y, float aspect, float z_near, float z_far);

SN_API bool sn_box_is_empty(sn_box box);
SN_API sn_box sn_box_add_point(sn_box box, sn_vec3 point);
SN_API sn_box sn_box_union(sn_box a, sn_box b);
SN_API sn_vec3 sn_box_get_center(sn_box box);

/// The length from min to max; 0 for an empty box.
SN_API float sn_box_get_diagonal(sn_box box);

/// The smallest box around the transformed box.
SN_API sn_box sn_box_transform(sn_box box, const sn_mat4* matrix);

#ifdef __cplusplus
}
#endif

#endif
