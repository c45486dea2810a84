// Small arithmetic that shapes, paint and motion share.
#pragma once

#include <sinew/math.h>

#include <math.h>

#define TAU (2.0f * SN_PI)
#define DEGREES (SN_PI / 180.0f)

#define AXIS_X ((sn_vec3){1, 0, 0})
#define AXIS_Y ((sn_vec3){0, 1, 0})
#define AXIS_Z ((sn_vec3){0, 0, 1})

static inline float mix(float a, float b, float t) {
    return a + (b - a) * t;
}

static inline float saturate(float value) {
    return value < 0 ? 0 : value > 1 ? 1 : value;
}

static inline float square(float value) {
    return value * value;
}

static inline float fraction(float value) {
    return value - floorf(value);
}

static inline float ratio(int part, int whole) {
    return (float)part / (float)whole;
}

// Eases from 0 at `from` to 1 at `to`, which may be the smaller.
static inline float ramp(float from, float to, float value) {
    float t = saturate((value - from) / (to - from));
    return t * t * (3 - 2 * t);
}

// The cubic from `a` to `b` with these slopes at its ends.
static inline float hermite(float a, float slope_a, float b, float slope_b, float t) {
    return mix(a, b, ramp(0, 1, t)) + t * (1 - t) * (slope_a * (1 - t) - slope_b * t);
}

// The zero vector stays zero.
static inline sn_vec3 unit(sn_vec3 v) {
    sn_vec3_normalize(&v);
    return v;
}

static inline sn_vec3 move_along(sn_vec3 from, sn_vec3 direction, float amount) {
    return sn_vec3_add(from, sn_vec3_scale(direction, amount));
}

// The direction of what is left of `v` without its part along the unit `axis`.
static inline sn_vec3 perpendicular(sn_vec3 v, sn_vec3 axis) {
    return unit(move_along(v, axis, -sn_vec3_dot(v, axis)));
}
