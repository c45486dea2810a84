// SIMD through the compiler's vector extensions, so that one source serves every processor.
//
// sn_quad always holds four floats. sn_wide holds as many as the including file is compiled for, so it never
// belongs in a struct or a call that crosses files. Each lane gives the same bits at either width.
#pragma once

#include <sinew/math.h>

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

static inline sn_quad sn_quad_from_vec3(sn_vec3 v) {
    return (sn_quad){v.x, v.y, v.z, 0.0f};
}

static inline sn_vec3 sn_quad_to_vec3(sn_quad v) {
    return (sn_vec3){v[0], v[1], v[2]};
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

static inline float sn_quad_sum(sn_quad value) {
    return (value[0] + value[2]) + (value[1] + value[3]);
}

static inline float sn_quad_least(sn_quad value) {
    value = sn_quad_min(value, __builtin_shufflevector(value, value, 2, 3, 0, 1));
    return value[0] < value[1] ? value[0] : value[1];
}

static inline float sn_quad_greatest(sn_quad value) {
    return -sn_quad_least(-value);
}

// Towards zero. The lanes must fit 32-bit integers.
static inline sn_quad sn_quad_truncate(sn_quad value) {
    return __builtin_convertvector(__builtin_convertvector(value, sn_quad_mask), sn_quad);
}

// The nearest whole number from 0 to `most`.
static inline sn_quad sn_quad_round_within(sn_quad value, sn_quad most) {
    return sn_quad_truncate(sn_quad_min(sn_quad_max(value, (sn_quad){0}), most) + 0.5f);
}

static inline sn_quad sn_quad_sqrt(sn_quad value) {
#if defined(__SSE2__)
    return _mm_sqrt_ps(value);
#else
    return (sn_quad){sqrtf(value[0]), sqrtf(value[1]), sqrtf(value[2]), sqrtf(value[3])};
#endif
}

// One channel of four RGBA8 texels.
static inline sn_quad sn_quad_load_channel(const void* texels, uint32_t channel) {
    sn_quad_mask words;
    memcpy(&words, texels, sizeof words);
    return __builtin_convertvector(words >> (int32_t)(8 * channel) & UINT8_MAX, sn_quad);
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

static inline bool sn_wide_any(sn_wide_mask mask) {
#if defined(__AVX2__)
    return _mm256_movemask_ps((sn_wide)mask) != 0;
#else
    return !sn_quad_all(~mask);
#endif
}

static inline sn_wide sn_wide_negate_where(sn_wide_mask mask, sn_wide value) {
    return (sn_wide)((sn_wide_mask)value ^ (mask & INT32_MIN));
}

static inline sn_wide sn_wide_sqrt(sn_wide value) {
#if defined(__AVX2__)
    return _mm256_sqrt_ps(value);
#else
    return sn_quad_sqrt(value);
#endif
}
