// SIMD through the compiler's vector extensions, so that one source serves every processor.
//
// sn_quad always holds four floats. sn_wide holds as many as the including file is compiled for, so it never
// belongs in a struct or a call that crosses files. Each lane gives the same bits at either width.
#pragma once

#include <sinew/base.h>

#include <math.h>
#include <string.h>

#if defined(__SSE2__)
#include <immintrin.h>
#endif

#if defined(__AVX2__)
#define SN_WIDE_LANES 8u
#else
#define SN_WIDE_LANES 4u
#endif

typedef float sn_quad __attribute__((vector_size(16)));
typedef int32_t sn_quad_mask __attribute__((vector_size(16)));
typedef float sn_wide __attribute__((vector_size(4 * SN_WIDE_LANES)));
typedef int32_t sn_wide_mask __attribute__((vector_size(4 * SN_WIDE_LANES)));

static inline bool sn_simd_has_avx2(void) {
#if defined(__x86_64__) || defined(__i386__)
    return __builtin_cpu_supports("avx2");
#else
    return false;
#endif
}

// Loads and stores need no alignment.
static inline sn_quad sn_quad_load(const float* source) {
    sn_quad value;
    memcpy(&value, source, sizeof value);
    return value;
}

static inline void sn_quad_store(float* target, sn_quad value) {
    memcpy(target, &value, sizeof value);
}

static inline sn_quad sn_quad_abs(sn_quad value) {
    return (sn_quad)((sn_quad_mask)value & INT32_MAX);
}

static inline sn_quad sn_quad_select(sn_quad_mask mask, sn_quad chosen, sn_quad otherwise) {
    return (sn_quad)((mask & (sn_quad_mask)chosen) | (~mask & (sn_quad_mask)otherwise));
}

static inline bool sn_quad_all(sn_quad_mask mask) {
#if defined(__SSE2__)
    return _mm_movemask_ps((sn_quad)mask) == 0xf;
#else
    return (mask[0] & mask[1] & mask[2] & mask[3]) != 0;
#endif
}

// Where either is NaN, these two give `b`.
static inline sn_quad sn_quad_min(sn_quad a, sn_quad b) {
#if defined(__SSE2__)
    return _mm_min_ps(a, b);
#else
    return sn_quad_select(a < b, a, b);
#endif
}

static inline sn_quad sn_quad_max(sn_quad a, sn_quad b) {
#if defined(__SSE2__)
    return _mm_max_ps(a, b);
#else
    return sn_quad_select(a > b, a, b);
#endif
}

static inline sn_wide sn_wide_load(const float* source) {
    sn_wide value;
    memcpy(&value, source, sizeof value);
    return value;
}

static inline void sn_wide_store(float* target, sn_wide value) {
    memcpy(target, &value, sizeof value);
}

static inline sn_wide sn_wide_splat(float value) {
    return value - (sn_wide){0};
}

// The same four floats in every group of four lanes.
static inline sn_wide sn_wide_load_repeated(const float* source) {
#if defined(__AVX2__)
    return _mm256_broadcast_ps((const __m128*)(const void*)source);
#else
    return sn_quad_load(source);
#endif
}

// Fills each group of four lanes with its own lane `lane`. One instruction where `lane` is a constant.
static inline sn_wide sn_wide_spread(sn_wide value, uint32_t lane) {
#if defined(__AVX2__)
    float low = value[lane];
    float high = value[lane + 4];
    return (sn_wide){low, low, low, low, high, high, high, high};
#else
    return sn_wide_splat(value[lane]);
#endif
}

// The lanes before the last four become -0, whose addition changes no bit.
static inline sn_wide sn_wide_keep_last_quad(sn_wide value) {
#if defined(__AVX2__)
    return _mm256_blend_ps(sn_wide_splat(-0.0f), value, 0xf0);
#else
    return value;
#endif
}

#if defined(__AVX2__)
// The first four lanes of `a`, then those of `b`.
static inline sn_wide sn_wide_join_low(sn_wide a, sn_wide b) {
    return _mm256_permute2f128_ps(a, b, 0x20);
}

// The last four lanes of `a`, then those of `b`.
static inline sn_wide sn_wide_join_high(sn_wide a, sn_wide b) {
    return _mm256_permute2f128_ps(a, b, 0x31);
}
#endif

static inline sn_wide sn_wide_select(sn_wide_mask mask, sn_wide chosen, sn_wide otherwise) {
    return (sn_wide)((mask & (sn_wide_mask)chosen) | (~mask & (sn_wide_mask)otherwise));
}

static inline sn_wide sn_wide_negate_where(sn_wide_mask mask, sn_wide value) {
    return (sn_wide)((sn_wide_mask)value ^ (mask & INT32_MIN));
}

static inline sn_wide sn_wide_sqrt(sn_wide value) {
#if defined(__AVX2__)
    return _mm256_sqrt_ps(value);
#elif defined(__SSE2__)
    return _mm_sqrt_ps(value);
#else
    return (sn_wide){sqrtf(value[0]), sqrtf(value[1]), sqrtf(value[2]), sqrtf(value[3])};
#endif
}
