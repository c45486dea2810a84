// Moving a value towards another, in the same way at any length of step.
#pragma once

#include <sinew/math.h>

#include <math.h>

static inline float sn_approach(float value, float target, float most) {
    return value + fminf(fmaxf(target - value, -most), most);
}

// The share of a difference that is left after `seconds`, if 63% of it goes in every `lag`.
static inline float sn_decay(float seconds, float lag) {
    return lag > 0 ? expf(-seconds / lag) : 0;
}

// From -pi to pi.
static inline float sn_angle_wrap(float angle) {
    return remainderf(angle, 2 * SN_PI);
}

static inline sn_vec3 sn_vec3_step(sn_vec3 from, sn_vec3 direction, float distance) {
    return sn_vec3_add(from, sn_vec3_scale(direction, distance));
}

static inline sn_vec3 sn_vec3_limit(sn_vec3 v, float longest) {
    float length = sn_vec3_length(v);
    return length > longest ? sn_vec3_scale(v, longest / length) : v;
}

static inline sn_quat sn_quat_from_yaw(float yaw) {
    return sn_quat_from_axis_angle(sn_vec3_make(0, 1, 0), yaw);
}
