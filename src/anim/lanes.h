// What the SIMD kernels share: arithmetic on the rows of a pose, one node a lane. Only they include this.
#pragma once

#include "anim/rig.h"

#include "base/simd.h"

#include <float.h>

// One quaternion a lane.
typedef struct rotations {
    sn_wide x, y, z, w;
} rotations;

static inline sn_wide load(const sn_row* row, uint32_t lane) {
    return sn_wide_load(row->lanes + lane);
}

static inline void store(sn_row* row, uint32_t lane, sn_wide value) {
    sn_wide_store(row->lanes + lane, value);
}

static inline rotations load_rotations(const sn_row* rows, uint32_t lane) {
    return (rotations){load(rows, lane), load(rows + 1, lane), load(rows + 2, lane), load(rows + 3, lane)};
}

static inline void store_rotations(sn_row* rows, uint32_t lane, rotations q) {
    store(rows, lane, q.x);
    store(rows + 1, lane, q.y);
    store(rows + 2, lane, q.z);
    store(rows + 3, lane, q.w);
}

static inline sn_wide dot(rotations a, rotations b) {
    return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}

static inline rotations mix(rotations a, sn_wide a_weight, rotations b, sn_wide b_weight) {
    return (rotations){a.x * a_weight + b.x * b_weight, a.y * a_weight + b.y * b_weight,
                       a.z * a_weight + b.z * b_weight, a.w * a_weight + b.w * b_weight};
}

// A quaternion with no length becomes the identity.
static inline rotations normalize(rotations q) {
    sn_wide squared = dot(q, q);
    sn_wide one = sn_wide_splat(1.0f);
    sn_wide_mask usable = squared >= FLT_MIN;
    sn_wide factor = sn_wide_select(usable, one / sn_wide_sqrt(squared), sn_wide_splat(0.0f));
    return (rotations){q.x * factor, q.y * factor, q.z * factor, sn_wide_select(usable, q.w * factor, one)};
}

static inline void lerp_rows(const sn_row* from, const sn_row* to, size_t count, float fraction,
                             sn_row* out) {
#pragma GCC unroll 3
    for (size_t row = 0; row < count; row++) {
        for (uint32_t lane = 0; lane < SN_ROW_LANES; lane += SN_WIDE_LANES) {
            sn_wide start = load(from + row, lane);
            store(out + row, lane, start + (load(to + row, lane) - start) * fraction);
        }
    }
}
