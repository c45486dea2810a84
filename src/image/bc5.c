// BC5, the Khronos Data Format Specification's two-channel RGTC: red, then green, in eight bytes each. A
// channel has two ends, and three bits a texel that choose one of them or a step between.
#include "image/block.h"

#include "base/memory.h"
#include "base/simd.h"

enum {
    CHANNEL_BYTES = 8,
    LAST_STEP = 7,
};

static void decode_channel(const uint8_t* bytes, size_t channel, sn_block* block) {
    uint32_t first = bytes[0], second = bytes[1];
    uint32_t steps = first > second ? LAST_STEP : LAST_STEP - 2;
    uint8_t values[8] = {bytes[0], bytes[1], [6] = 0, [7] = UINT8_MAX};
    for (uint32_t step = 1; step < steps; step++) {
        uint32_t sum = (steps - step) * first + step * second + steps / 2;
        values[step + 1] = (uint8_t)(first > second ? sum / LAST_STEP : sum / (LAST_STEP - 2));
    }
    uint64_t codes;
    memcpy(&codes, bytes, sizeof codes);
    for (int i = 0; i < SN_BLOCK_TEXELS; i++) {
        block->texels[i][channel] = values[codes >> (16 + 3 * i) & 7];
    }
}

void sn_bc5_decode_block(const uint8_t bytes[SN_BLOCK_BYTES], sn_block* block) {
    for (int i = 0; i < SN_BLOCK_TEXELS; i++) {
        memcpy(block->texels[i], (uint8_t[]){0, 0, 0, UINT8_MAX}, 4);
    }
    decode_channel(bytes, 0, block);
    decode_channel(bytes + CHANNEL_BYTES, 1, block);
}

typedef struct ramp {
    float low, high;
    sn_quad steps[SN_BLOCK_SIDE]; // each texel's, from the low end
    float error;
} ramp;

static ramp make_ramp(const sn_quad rows[SN_BLOCK_SIDE], float low, float high) {
    ramp made = {.low = low, .high = high};
    float scale = LAST_STEP / SN_MAX(high - low, 1);
    sn_quad squares = {0};
    for (int row = 0; row < SN_BLOCK_SIDE; row++) {
        made.steps[row] = sn_quad_round_within((rows[row] - low) * scale, (sn_quad){0} + LAST_STEP);
        sn_quad misses = low + made.steps[row] * ((high - low) / LAST_STEP) - rows[row];
        squares += misses * misses;
    }
    made.error = sn_quad_sum(squares);
    return made;
}

// The ramp whose ends suit these steps best, by linear regression. The steps are not all alike.
static ramp refine_ramp(const sn_quad rows[SN_BLOCK_SIDE], const sn_quad steps[SN_BLOCK_SIDE]) {
    sn_quad x = {0}, y = {0}, xx = {0}, xy = {0};
    for (int row = 0; row < SN_BLOCK_SIDE; row++) {
        x += steps[row];
        y += rows[row];
        xx += steps[row] * steps[row];
        xy += steps[row] * rows[row];
    }
    float mean_x = sn_quad_sum(x) / SN_BLOCK_TEXELS, mean_y = sn_quad_sum(y) / SN_BLOCK_TEXELS;
    float slope = (sn_quad_sum(xy) - mean_x * sn_quad_sum(y)) / (sn_quad_sum(xx) - mean_x * sn_quad_sum(x));
    sn_quad ends = mean_y + slope * ((sn_quad){0, LAST_STEP} - mean_x);
    ends = sn_quad_round_within(ends, (sn_quad){0} + UINT8_MAX);
    return make_ramp(rows, ends[0], ends[1]);
}

static void encode_channel(const sn_block* block, uint32_t channel, uint8_t* bytes) {
    static const uint8_t codes[LAST_STEP + 1] = {1, 7, 6, 5, 4, 3, 2, 0};
    sn_quad rows[SN_BLOCK_SIDE], least = (sn_quad){0} + UINT8_MAX, greatest = {0};
    for (size_t row = 0; row < SN_BLOCK_SIDE; row++) {
        rows[row] = sn_quad_load_channel(block->texels[SN_BLOCK_SIDE * row], channel);
        least = sn_quad_min(least, rows[row]);
        greatest = sn_quad_max(greatest, rows[row]);
    }
    ramp best = make_ramp(rows, sn_quad_least(least), sn_quad_greatest(greatest));
    if (best.high - best.low > LAST_STEP) {
        ramp refined = refine_ramp(rows, best.steps);
        best = refined.error < best.error ? refined : best;
    }
    uint64_t bits = (uint64_t)best.high | (uint64_t)best.low << 8;
    for (int i = 0; i < SN_BLOCK_TEXELS; i++) {
        bits |= (uint64_t)codes[(int)best.steps[i / 4][i % 4]] << (16 + 3 * i);
    }
    memcpy(bytes, &bits, CHANNEL_BYTES);
}

void sn_bc5_encode_block(const sn_block* block, uint8_t bytes[SN_BLOCK_BYTES]) {
    encode_channel(block, 0, bytes);
    encode_channel(block, 1, bytes + CHANNEL_BYTES);
}
