// Sampling a clip's packed channels in SIMD, one channel a lane. Compiled once for every processor and once
// for AVX2, with the same bits.
#include "anim/slerp.h"

#include "model/packed.h"

// The two keys around a time.
typedef struct keys {
    const uint8_t *from, *to;
    float fraction;
} keys;

// Three numbers of each channel, at those two keys.
typedef struct numbers {
    sn_wide from[3], to[3];
} numbers;

// Keys are mostly evenly spaced, so a guess comes before the search.
static uint32_t find_key(const float* times, uint32_t last, float time) {
    double share = ((double)time - times[0]) / ((double)times[last] - times[0]);
    uint32_t key = SN_MIN((uint32_t)(share * last), last - 1);
    if (times[key] <= time && time < times[key + 1]) {
        return key;
    }
    key = 0;
    for (uint32_t count = last; count > 1; count -= count / 2) {
        key += times[key + count / 2] <= time ? count / 2 : 0;
    }
    return key;
}

static keys find_keys(const sn_packed_clip* clip, float time) {
    const float* times = clip->times;
    uint32_t last = clip->header->key_count - 1;
    size_t size = clip->header->key_size;
    if (!(time > times[0] && time < times[last])) {
        const uint8_t* held = clip->keys + (time >= times[last] ? last * size : 0);
        return (keys){held, held, 0};
    }
    size_t key = find_key(times, last, time);
    double fraction = ((double)time - times[key]) / ((double)times[key + 1] - times[key]);
    return (keys){clip->keys + key * size, clip->keys + (key + 1) * size, (float)fraction};
}

// Where the bits of some lanes are in any key.
#if defined(__AVX2__)
typedef struct fields {
    size_t low_byte, high_byte; // where each four lanes start: they lie within 16 bytes
    __m256i bytes, shifts, masks;
} fields;

static inline fields locate(const uint8_t ends[SN_PACKED_LANES], size_t row_start, uint32_t lane) {
    (void)lane;
    __m128i end_bytes = _mm_loadl_epi64((const void*)ends);
    __m256i starts = _mm256_cvtepu8_epi32(_mm_slli_epi64(end_bytes, 8));
    __m256i widths = _mm256_sub_epi32(_mm256_cvtepu8_epi32(end_bytes), starts);
    __m256i bits = _mm256_add_epi32(starts, _mm256_set1_epi32((int)(row_start % 8)));
    __m256i bytes = _mm256_srli_epi32(bits, 3);
    bytes = _mm256_sub_epi32(bytes, _mm256_shuffle_epi32(bytes, 0));
    bytes = _mm256_mullo_epi32(bytes, _mm256_set1_epi32(0x01010101));
    return (fields){
        row_start / 8, (row_start + ends[3]) / 8, _mm256_add_epi32(bytes, _mm256_set1_epi32(0x03020100)),
        _mm256_and_si256(bits, _mm256_set1_epi32(7)), _mm256_sllv_epi32(_mm256_set1_epi32(-1), widths)};
}

static inline sn_wide read_fields(const fields* at, const uint8_t* key) {
    __m256i window =
        _mm256_loadu2_m128i((const void*)(key + at->high_byte), (const void*)(key + at->low_byte));
    __m256i words = _mm256_srlv_epi32(_mm256_shuffle_epi8(window, at->bytes), at->shifts);
    return _mm256_cvtepi32_ps(_mm256_andnot_si256(at->masks, words));
}
#else
// With no shift by lane, the bits are masked where they are and scaled as floats, which is exact.
typedef struct fields {
    sn_wide_mask bytes, masks;
    sn_wide scales;
} fields;

static inline sn_wide get_power_of_two(sn_wide_mask exponents) {
    return (sn_wide)((exponents + 127) << 23);
}

static inline fields locate(const uint8_t ends[SN_PACKED_LANES], size_t row_start, uint32_t lane) {
    sn_wide_mask own_ends = {ends[lane], ends[lane + 1], ends[lane + 2], ends[lane + 3]};
    sn_wide_mask starts = {lane > 0 ? ends[lane - 1] : 0, ends[lane], ends[lane + 1], ends[lane + 2]};
    sn_wide_mask bits = starts + (int32_t)(row_start % 8);
    sn_wide masks = (get_power_of_two(own_ends - starts) - 1.0f) * get_power_of_two(bits & 7);
    return (fields){(bits >> 3) + (int32_t)(row_start / 8), __builtin_convertvector(masks, sn_wide_mask),
                    get_power_of_two(-(bits & 7))};
}

static inline int32_t read_word(const uint8_t* bytes) {
    int32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline sn_wide read_fields(const fields* at, const uint8_t* key) {
    sn_wide_mask words = {read_word(key + at->bytes[0]), read_word(key + at->bytes[1]),
                          read_word(key + at->bytes[2]), read_word(key + at->bytes[3])};
    return __builtin_convertvector(words & at->masks, sn_wide) * at->scales;
}
#endif

SN_ALWAYS_INLINE numbers read_numbers(const sn_packed_group* group, uint32_t lane, keys pair) {
    numbers read;
    sn_wide step = sn_wide_load(group->steps + lane);
    size_t row_start = group->first_bit;
#pragma GCC unroll 3
    for (size_t row = 0; row < 3; row++) {
        fields at = locate(group->ends[row], row_start, lane);
        sn_wide origin = sn_wide_load(group->origins[row] + lane);
        read.from[row] = origin + step * read_fields(&at, pair.from);
        read.to[row] = origin + step * read_fields(&at, pair.to);
        row_start += group->ends[row][SN_PACKED_LANES - 1];
    }
    return read;
}

// The twin of sn_packed_unproject.
static inline rotations unproject(const sn_wide point[3]) {
    sn_wide factor = 2.0f / (1.0f + (point[0] * point[0] + point[1] * point[1] + point[2] * point[2]));
    return (rotations){point[0] * factor, point[1] * factor, point[2] * factor, factor - 1.0f};
}

// Copies numbers that are `stride` floats apart to their node's lane in the pose.
SN_ALWAYS_INLINE void write_value(const sn_node_place* places, uint32_t target, bool is_rotation,
                                  const float* value, size_t stride, sn_row* pose) {
    size_t slot = places[sn_packed_get_node(target)].slot;
    size_t vector_row =
        sn_packed_get_property(target) == SN_PROPERTY_SCALE ? SN_SCALE_ROW : SN_TRANSLATION_ROW;
    sn_row* rows = pose + slot / SN_ROW_LANES * SN_BLOCK_ROWS + (is_rotation ? SN_ROTATION_ROW : vector_row);
    size_t width = is_rotation ? 4 : 3;
#pragma GCC unroll 4
    for (size_t i = 0; i < width; i++) {
        rows[i].lanes[slot % SN_ROW_LANES] = value[i * stride];
    }
}

static void sample_rotations(const sn_node_place* places, const sn_packed_clip* clip, keys pair,
                             sn_row* pose) {
    uint32_t terms = clip->header->slerp_terms, count = clip->header->rotation_count;
    slerp_series series;
    expand_series(pair.fraction, terms, &series);
    const sn_packed_group* group = clip->rotations;
    for (uint32_t first = 0; first < count; first += SN_PACKED_LANES, group++) {
        uint32_t used = SN_MIN(count - first, SN_PACKED_LANES);
        sn_row values[4];
        for (uint32_t lane = 0; lane < used; lane += SN_WIDE_LANES) {
            numbers points = read_numbers(group, lane, pair);
            rotations from = unproject(points.from), to = unproject(points.to);
            sn_wide sign = sn_wide_negate_where(dot(from, to) < 0.0f, sn_wide_splat(1));
            to = (rotations){to.x * sign, to.y * sign, to.z * sign, to.w * sign};
            store_rotations(values, lane, slerp(from, to, &series, terms));
        }
        for (uint32_t lane = 0; lane < used; lane++) {
            write_value(places, group->targets[lane], true, sn_rows_get_floats(values) + lane, SN_ROW_LANES,
                        pose);
        }
    }
}

static void sample_vectors(const sn_node_place* places, const sn_packed_clip* clip, keys pair, sn_row* pose) {
    uint32_t count = clip->header->vector_count;
    const sn_packed_group* group = clip->vectors;
    for (uint32_t first = 0; first < count; first += SN_PACKED_LANES, group++) {
        uint32_t used = SN_MIN(count - first, SN_PACKED_LANES);
        sn_row values[3];
        for (uint32_t lane = 0; lane < used; lane += SN_WIDE_LANES) {
            numbers read = read_numbers(group, lane, pair);
#pragma GCC unroll 3
            for (size_t row = 0; row < 3; row++) {
                store(values + row, lane, read.from[row] + (read.to[row] - read.from[row]) * pair.fraction);
            }
        }
        for (uint32_t lane = 0; lane < used; lane++) {
            write_value(places, group->targets[lane], false, sn_rows_get_floats(values) + lane, SN_ROW_LANES,
                        pose);
        }
    }
}

void SN_KERNEL(sn_sample_packed)(const sn_rig* rig, const void* block, float time, sn_row* pose) {
    sn_packed_clip clip = sn_packed_open(block);
    const sn_packed_constant* end = clip.constants + clip.header->constant_count;
    for (const sn_packed_constant* constant = clip.constants; constant < end; constant++) {
        if (sn_packed_get_property(constant->target) == SN_PROPERTY_ROTATION) {
            write_value(rig->places, constant->target, true, constant->value, 1, pose);
        } else {
            write_value(rig->places, constant->target, false, constant->value, 1, pose);
        }
    }
    if (clip.header->key_count > 1) {
        keys pair = find_keys(&clip, time);
        sample_rotations(rig->places, &clip, pair, pose);
        sample_vectors(rig->places, &clip, pair, pose);
    }
}
