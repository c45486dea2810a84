// Slerp for the SIMD kernels, one pair of rotations a lane.
#pragma once

#include "anim/lanes.h"

// True slerp with no trigonometry (Eberly, "A Fast and Accurate Algorithm for Computing SLERP", 2011). The
// weight sin(t a) / sin(a) is a power series in y = 1 - cos(a). Its first term is t, and term i is the one
// before times y (i^2 - t^2) / (i (2i + 1)). The coefficients serve every track that has the same t.
typedef struct slerp_series {
    sn_quad terms[SN_MAX_SLERP_TERMS + 1]; // lane 0 is for t, and lane 1 for 1 - t
} slerp_series;

static inline void expand_series(float t, uint32_t last_term, slerp_series* series) {
    sn_quad term = {t, 1.0f - t};
    sn_quad t_squared = term * term;
    series->terms[0] = term;
#pragma GCC unroll 24 // so that each term's factors are constants
    for (uint32_t i = 1; i <= SN_MAX_SLERP_TERMS; i++) {
        if (i > last_term) {
            break;
        }
        term *= ((float)(i * i) - t_squared) * (1.0f / (float)(i * (2 * i + 1)));
        series->terms[i] = term;
    }
}

// Working from the keys' difference keeps y precise, and a lane whose keys are equal exact.
static inline rotations slerp(rotations a, rotations b, const slerp_series* series, uint32_t last_term) {
    rotations change = {b.x - a.x, b.y - a.y, b.z - a.z, b.w - a.w};
    sn_wide y = dot(change, change) * 0.5f;
    const sn_quad* term = series->terms + last_term;
    sn_wide b_weight = sn_wide_splat((*term)[0]);
    sn_wide a_weight = sn_wide_splat((*term)[1]);
    while (term > series->terms) {
        term--;
        b_weight = b_weight * y + (*term)[0];
        a_weight = a_weight * y + (*term)[1];
    }
    return mix(a, a_weight + b_weight, change, b_weight);
}
