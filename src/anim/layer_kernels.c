// Sums and layers in SIMD, across the nodes of a pose. Compiled twice, as kernels.c is, with the same bits.
#include "anim/lanes.h"

static inline void accumulate_rows(const sn_row* source, size_t count, float keep, float weight,
                                   sn_row* sum) {
#pragma GCC unroll 3
    for (size_t row = 0; row < count; row++) {
        for (uint32_t lane = 0; lane < SN_ROW_LANES; lane += SN_WIDE_LANES) {
            store(sum + row, lane, load(sum + row, lane) * keep + load(source + row, lane) * weight);
        }
    }
}

// Mixes along the shorter arc, and does not normalise.
static inline rotations mix_nearer(rotations a, sn_wide a_weight, rotations b, sn_wide b_weight) {
    return mix(a, a_weight, b, sn_wide_negate_where(dot(a, b) < 0.0f, b_weight));
}

static void accumulate(const sn_rig* rig, const sn_row* source, float keep, float weight, sn_row* sum) {
    for (uint32_t block = 0; block < rig->block_count; block++) {
        accumulate_rows(source + SN_TRANSLATION_ROW, 3, keep, weight, sum + SN_TRANSLATION_ROW);
        for (uint32_t lane = 0; lane < SN_ROW_LANES; lane += SN_WIDE_LANES) {
            store_rotations(sum + SN_ROTATION_ROW, lane,
                            mix_nearer(load_rotations(sum + SN_ROTATION_ROW, lane), sn_wide_splat(keep),
                                       load_rotations(source + SN_ROTATION_ROW, lane),
                                       sn_wide_splat(weight)));
        }
        accumulate_rows(source + SN_SCALE_ROW, 3, keep, weight, sum + SN_SCALE_ROW);
        source += SN_BLOCK_ROWS;
        sum += SN_BLOCK_ROWS;
    }
    accumulate_rows(source, rig->row_count - rig->block_count * SN_BLOCK_ROWS, keep, weight, sum);
}

static void normalize_all(const sn_rig* rig, sn_row* pose) {
    for (size_t block = 0; block < rig->block_count; block++) {
        sn_row* rows = pose + block * SN_BLOCK_ROWS + SN_ROTATION_ROW;
        for (uint32_t lane = 0; lane < SN_ROW_LANES; lane += SN_WIDE_LANES) {
            store_rotations(rows, lane, normalize(load_rotations(rows, lane)));
        }
    }
}

// How much of a layer the nodes of one block take.
typedef struct portion {
    sn_wide share;
    sn_wide_mask some, all;
    uint32_t lane;
} portion;

static inline portion get_portion(const sn_row* mask, size_t block, uint32_t lane, float weight) {
    sn_wide share = mask ? load(mask + block, lane) * weight : sn_wide_splat(weight);
    return (portion){share, share > 0.0f, share >= 1.0f, lane};
}

// The lanes that take nothing keep their bits.
static inline void store_portion(sn_row* row, portion part, sn_wide value) {
    store(row, part.lane, sn_wide_select(part.some, value, load(row, part.lane)));
}

static inline void override_vectors(const sn_row* layer, portion part, sn_row* pose) {
#pragma GCC unroll 3
    for (size_t row = 0; row < 3; row++) {
        sn_wide from = load(pose + row, part.lane);
        sn_wide to = load(layer + row, part.lane);
        store_portion(pose + row, part, sn_wide_select(part.all, to, from + (to - from) * part.share));
    }
}

static inline void override_rotations(const sn_row* layer, portion part, sn_row* pose) {
    rotations to = load_rotations(layer, part.lane);
    rotations mixed =
        normalize(mix_nearer(load_rotations(pose, part.lane), 1.0f - part.share, to, part.share));
    store_portion(pose, part, sn_wide_select(part.all, to.x, mixed.x));
    store_portion(pose + 1, part, sn_wide_select(part.all, to.y, mixed.y));
    store_portion(pose + 2, part, sn_wide_select(part.all, to.z, mixed.z));
    store_portion(pose + 3, part, sn_wide_select(part.all, to.w, mixed.w));
}

// For a block whose nodes each take all or nothing.
static inline void replace_block(const sn_row* layer, portion part, sn_row* pose) {
#pragma GCC unroll 10
    for (size_t row = 0; row < SN_BLOCK_ROWS; row++) {
        store_portion(pose + row, part, load(layer + row, part.lane));
    }
}

static void override(const sn_rig* rig, const sn_row* layer, float weight, const sn_row* mask, sn_row* pose) {
    for (size_t block = 0; block < rig->block_count; block++) {
        for (uint32_t lane = 0; lane < SN_ROW_LANES; lane += SN_WIDE_LANES) {
            portion part = get_portion(mask, block, lane, weight);
            if (sn_wide_any(part.some & ~part.all)) {
                override_vectors(layer + SN_TRANSLATION_ROW, part, pose + SN_TRANSLATION_ROW);
                override_rotations(layer + SN_ROTATION_ROW, part, pose + SN_ROTATION_ROW);
                override_vectors(layer + SN_SCALE_ROW, part, pose + SN_SCALE_ROW);
            } else if (sn_wide_any(part.some)) {
                replace_block(layer, part, pose);
            }
        }
        layer += SN_BLOCK_ROWS;
        pose += SN_BLOCK_ROWS;
    }
}

static inline rotations multiply(rotations a, rotations b) {
    return (rotations){
        (a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y),
        (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
        (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x),
        (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z),
    };
}

static inline void add_rotations(const sn_row* layer, const sn_row* reference, portion part, sn_row* pose) {
    rotations from = load_rotations(reference, part.lane);
    rotations change =
        multiply((rotations){-from.x, -from.y, -from.z, from.w}, load_rotations(layer, part.lane));
    sn_wide take = sn_wide_negate_where(change.w < 0.0f, part.share);
    rotations taken = {change.x * take, change.y * take, change.z * take,
                       change.w * take + (1.0f - part.share)};
    rotations sum = normalize(multiply(load_rotations(pose, part.lane), taken));
    store_portion(pose, part, sum.x);
    store_portion(pose + 1, part, sum.y);
    store_portion(pose + 2, part, sum.z);
    store_portion(pose + 3, part, sum.w);
}

static inline void add_vectors(const sn_row* layer, const sn_row* reference, portion part, sn_row* pose) {
    for (size_t row = SN_TRANSLATION_ROW; row < SN_TRANSLATION_ROW + 3; row++) {
        sn_wide change = load(layer + row, part.lane) - load(reference + row, part.lane);
        store_portion(pose + row, part, load(pose + row, part.lane) + change * part.share);
    }
    for (size_t row = SN_SCALE_ROW; row < SN_SCALE_ROW + 3; row++) {
        // Nothing is a multiple of a scale of zero, so that one adds nothing.
        sn_wide from = load(reference + row, part.lane);
        sn_wide growth = sn_wide_select(from * from >= FLT_MIN, load(layer + row, part.lane) / from - 1.0f,
                                        sn_wide_splat(0.0f));
        store_portion(pose + row, part, load(pose + row, part.lane) * (1.0f + growth * part.share));
    }
}

static void add(const sn_rig* rig, const sn_row* layer, const sn_row* reference, float weight,
                const sn_row* mask, sn_row* pose) {
    for (size_t block = 0; block < rig->block_count; block++) {
        size_t first = block * SN_BLOCK_ROWS;
        size_t rotation = first + SN_ROTATION_ROW;
        for (uint32_t lane = 0; lane < SN_ROW_LANES; lane += SN_WIDE_LANES) {
            portion part = get_portion(mask, block, lane, weight);
            if (sn_wide_any(part.some)) {
                add_vectors(layer + first, reference + first, part, pose + first);
                add_rotations(layer + rotation, reference + rotation, part, pose + rotation);
            }
        }
    }
}

sn_layer_kernels SN_KERNEL(sn_layer_kernels_get)(void) {
    return (sn_layer_kernels){accumulate, normalize_all, override, add};
}
