// Decoding UASTC: blocks of 4x4 texels, each a weighted mix of two endpoints, in one of 19 modes.
#include "base/memory.h"
#include "image/ktx2.h"

enum {
    SOLID_MODE = 8,
    MOST_SUBSETS = 3,
    MOST_VALUES = 18, // of endpoints
    FULL_WEIGHT = 64,
    ALPHA = 3,
};

typedef uint32_t color __attribute__((vector_size(16)));

// The ways to divide a block into subsets. A pattern gives the subset of each texel.
typedef struct partitions {
    uint8_t subset_count, index_bits, pattern_count;
    const char (*patterns)[SN_BLOCK_TEXELS + 1];
} partitions;

static const char whole_patterns[][SN_BLOCK_TEXELS + 1] = {"0000000000000000"};

static const char half_patterns[][SN_BLOCK_TEXELS + 1] = {
    "0011001100110011", "0001000100010001", "1000100010001000", "0001001100110111", "1111111011101100",
    "0011011101111111", "1110110010000000", "1111111011001000", "0000000000010011", "1100100000000000",
    "0000000101111111", "1111111111101000", "1110100000000000", "1111111100000000", "0000111111111111",
    "1111111111110000", "1000111011111111", "1111111101110001", "0111001100010000", "0011000100000000",
    "0000100011001110", "1111111101110011", "1000110011001110", "0011000100010000", "1111011101110011",
    "0110011001100110", "1111000000001111", "1010101010101010", "1111000011110000", "1001001101101100"};

// Two subsets that BC7 can hold as three.
static const char merged_patterns[][SN_BLOCK_TEXELS + 1] = {
    "0000111100000000", "0010001000100010", "1100110010000000", "0000000100110011", "1111111100001111",
    "0100010001000100", "0001001111111111", "0111001100110011", "1100000000111100", "0111011100000000",
    "0000000011101110", "1100000000001100", "0111001100000000", "0000000111111111", "1111111111110110",
    "1100110011001000", "1111111110001000", "0011011011001000", "1111011100000000"};

static const char third_patterns[][SN_BLOCK_TEXELS + 1] = {
    "0000000011221122", "1111111100002222", "1111000000002222", "1111222200000000",
    "1120112011201120", "0112011201120112", "0211021102110211", "2000200021112111",
    "2012201220122012", "1111000022221111", "0022001100110022"};

static const partitions whole = {1, 0, SN_COUNT_OF(whole_patterns), whole_patterns};
static const partitions halves = {2, 5, SN_COUNT_OF(half_patterns), half_patterns};
static const partitions merged = {2, 5, SN_COUNT_OF(merged_patterns), merged_patterns};
static const partitions thirds = {3, 4, SN_COUNT_OF(third_patterns), third_patterns};

typedef struct mode {
    uint8_t code, code_bits;
    uint8_t hint_bits;     // which help only to transcode into other block formats
    uint8_t channel_count; // 2: gray and alpha
    uint8_t value_bits;    // the low bits of an endpoint's value
    uint8_t radix;         // of the digit above them: 3, 5, or 1 for none
    uint8_t weight_bits;
    uint8_t plane_count; // 2: one channel has weights of its own
    const partitions* division;
} mode;

// clang-format off
static const mode modes[] = {
    {0x01, 4, 15, 3, 6, 3, 4, 1, &whole},
    {0x35, 6, 15, 3, 8, 1, 2, 1, &whole},
    {0x1d, 5, 15, 3, 4, 1, 3, 1, &halves},
    {0x03, 5, 15, 3, 2, 3, 2, 1, &thirds},
    {0x13, 5, 15, 3, 3, 5, 2, 1, &halves},
    {0x0b, 5, 15, 3, 8, 1, 3, 1, &whole},
    {0x1b, 5, 15, 3, 5, 5, 2, 2, &whole},
    {0x07, 5, 15, 3, 3, 5, 2, 1, &merged},
    {0x17, 5,  0, 4, 8, 1, 0, 0, &whole}, // one solid colour
    {0x0f, 5, 23, 4, 4, 1, 2, 1, &halves},
    {0x02, 3, 17, 4, 4, 3, 4, 1, &whole},
    {0x00, 2, 17, 4, 4, 3, 2, 2, &whole},
    {0x06, 3, 17, 4, 6, 3, 3, 1, &whole},
    {0x1f, 5, 23, 4, 8, 1, 1, 2, &whole},
    {0x0d, 5, 23, 4, 8, 1, 2, 1, &whole},
    {0x05, 7, 23, 2, 8, 1, 4, 1, &whole},
    {0x15, 6, 23, 2, 8, 1, 2, 1, &halves},
    {0x25, 6, 23, 2, 8, 1, 2, 2, &whole},
    {0x09, 4, 15, 3, 5, 1, 5, 1, &whole},
};
// clang-format on

// NULL for the one code that is reserved.
static const mode* find_mode(uint32_t first_byte) {
    for (const mode* m = modes; m < modes + SN_COUNT_OF(modes); m++) {
        if ((first_byte & ((1u << m->code_bits) - 1)) == m->code) {
            return m;
        }
    }
    return NULL;
}

// ASTC's endpoint unquantization, for the five ranges that have a digit. The lowest bit mirrors the value.
static uint32_t expand_with_digit(uint32_t digit, uint32_t low_bits, uint32_t bit_count) {
    uint32_t rest = low_bits >> 1, scaled;
    switch (bit_count) {
    case 2:
        scaled = digit * 93 + rest * 0x116;
        break;
    case 3:
        scaled = digit * 26 + (rest << 7 | rest << 1 | rest >> 1);
        break;
    case 4:
        scaled = digit * 22 + (rest << 6 | rest);
        break;
    case 5:
        scaled = digit * 6 + (rest << 5 | rest >> 3);
        break;
    default:
        scaled = digit * 5 + (rest << 4 | rest >> 4);
    }
    return low_bits & 1 ? UINT8_MAX - scaled / 4 : scaled / 4;
}

// Digits come first, five trits or three quints to a number, and then the low bits of every value.
static void read_values(const mode* m, sn_bits* bits, uint32_t count, uint32_t* values) {
    static const uint8_t trit_bits[] = {0, 2, 4, 5, 7, 8};
    for (uint32_t i = 0; m->radix > 1 && i < count;) {
        uint32_t digit_count = SN_MIN(count - i, m->radix == 3 ? 5 : 3);
        uint32_t number = sn_bits_read(bits, m->radix == 3 ? trit_bits[digit_count] : 7);
        for (uint32_t end = i + digit_count; i < end; i++) {
            values[i] = m->radix == 3 ? number % 3 : number % 5;
            number = m->radix == 3 ? number / 3 : number / 5;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t low_bits = sn_bits_read(bits, m->value_bits);
        values[i] = m->radix > 1 ? expand_with_digit(values[i], low_bits, m->value_bits)
                                 : low_bits << (8 - m->value_bits) | low_bits >> (2 * m->value_bits - 8);
    }
}

// Gives each subset its low and high colour, widened to 16 bits.
static void read_endpoints(const mode* m, sn_bits* bits, color endpoints[MOST_SUBSETS][2]) {
    uint32_t values[MOST_VALUES] = {0};
    read_values(m, bits, 2u * m->channel_count * m->division->subset_count, values);
    for (size_t subset = 0; subset < m->division->subset_count; subset++) {
        for (size_t end = 0; end < 2; end++) {
            const uint32_t* v = values + 2 * subset * m->channel_count + end;
            color made = m->channel_count == 2
                             ? (color){v[0], v[0], v[0], v[2]}
                             : (color){v[0], v[2], v[4], m->channel_count == 4 ? v[6] : UINT8_MAX};
            endpoints[subset][end] = made << 8 | made;
        }
    }
}

// The first weight of each subset lacks its top bit, which is zero.
static uint32_t read_weight(const mode* m, sn_bits* bits, bool is_first) {
    static const uint16_t repeaters[] = {0, 0xffff, 0x5555, 0x2492, 0x1111, 0x0842}; // copy it across 16 bits
    uint32_t weight =
        sn_bits_read(bits, m->weight_bits - (uint32_t)is_first) * repeaters[m->weight_bits] >> 10;
    return weight + (weight > FULL_WEIGHT / 2);
}

static void mix_texels(const mode* m, sn_bits* bits, const char* pattern, sn_block* block) {
    uint32_t own_channel = m->plane_count == 2 && m->channel_count > 2 ? sn_bits_read(bits, 2) : ALPHA;
    color is_own = (color)((color){0, 1, 2, 3} == own_channel);
    color endpoints[MOST_SUBSETS][2] = {0};
    read_endpoints(m, bits, endpoints);
    bool has_begun[MOST_SUBSETS] = {false};
    for (int i = 0; i < SN_BLOCK_TEXELS; i++) {
        int subset = pattern[i] - '0';
        uint32_t weight = read_weight(m, bits, !has_begun[subset]);
        uint32_t own_weight = m->plane_count == 2 ? read_weight(m, bits, i == 0) : weight;
        has_begun[subset] = true;
        color weights = (is_own & own_weight) | (~is_own & weight);
        color mixed = (endpoints[subset][0] * (FULL_WEIGHT - weights) + endpoints[subset][1] * weights +
                       FULL_WEIGHT / 2) >>
                      14;
        uint32_t packed = mixed[0] | mixed[1] << 8 | mixed[2] << 16 | mixed[3] << 24;
        memcpy(block->texels[i], &packed, sizeof packed);
    }
}

static void fill(sn_block* block, uint32_t packed) {
    for (int i = 0; i < SN_BLOCK_TEXELS; i++) {
        memcpy(block->texels[i], &packed, sizeof packed);
    }
}

void sn_uastc_decode_block(const uint8_t bytes[SN_BLOCK_BYTES], sn_block* block) {
    const uint32_t magenta = 0xffff00ff;
    const mode* m = find_mode(bytes[0]);
    if (!m) {
        fill(block, magenta);
        return;
    }
    uint8_t padded[SN_BLOCK_BYTES + sizeof(uint64_t)] = {0}; // keeps every read on the quick path
    memcpy(padded, bytes, SN_BLOCK_BYTES);
    sn_bits bits = {.bytes = padded, .size = sizeof padded, .position = (size_t)m->code_bits + m->hint_bits};
    uint32_t pattern = sn_bits_read(&bits, m->division->index_bits);
    if (m == &modes[SOLID_MODE]) {
        fill(block, sn_bits_read(&bits, 32));
    } else if (pattern < m->division->pattern_count) {
        mix_texels(m, &bits, m->division->patterns[pattern], block);
    } else {
        fill(block, magenta);
    }
}
