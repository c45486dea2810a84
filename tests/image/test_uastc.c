// UASTC blocks, built from the bit positions and value tables of the Khronos Data Format Specification.
#include "image/ktx2_writer.h"

typedef struct layout {
    uint8_t code;
    uint8_t digits_start, values_start, weights_start; // in bits
    uint8_t value_bits, weight_bits, channel_count, plane_count;
    const char* subsets; // of pattern 0
} layout;

#define ONE "0000000000000000"
#define TWO "0011001100110011"

// clang-format off
static const layout layouts[] = {
    [0]  = {0x01, 19, 29, 65, 6, 4, 3, 1, ONE},
    [1]  = {0x35, 21, 21, 69, 8, 2, 3, 1, ONE},
    [2]  = {0x1d, 25, 25, 73, 4, 3, 3, 1, TWO},
    [3]  = {0x03, 24, 53, 89, 2, 2, 3, 1, "0000000011221122"},
    [4]  = {0x13, 25, 53, 89, 3, 2, 3, 1, TWO},
    [5]  = {0x0b, 20, 20, 68, 8, 3, 3, 1, ONE},
    [6]  = {0x1b, 22, 36, 66, 5, 2, 3, 2, ONE},
    [7]  = {0x07, 25, 53, 89, 3, 2, 3, 1, "0000111100000000"},
    [9]  = {0x0f, 33, 33, 97, 4, 2, 4, 1, TWO},
    [10] = {0x02, 20, 33, 65, 4, 4, 4, 1, ONE},
    [11] = {0x00, 21, 34, 66, 4, 2, 4, 2, ONE},
    [12] = {0x06, 20, 33, 81, 6, 3, 4, 1, ONE},
    [13] = {0x1f, 30, 30, 94, 8, 1, 4, 2, ONE},
    [14] = {0x0d, 28, 28, 92, 8, 2, 4, 1, ONE},
    [15] = {0x05, 30, 30, 62, 8, 4, 2, 1, ONE},
    [16] = {0x15, 34, 34, 98, 8, 2, 2, 1, TWO},
    [17] = {0x25, 29, 29, 61, 8, 2, 2, 2, ONE},
    [18] = {0x09, 19, 19, 49, 5, 5, 3, 1, ONE},
};
// clang-format on

static void put_at(test_stream* block, size_t position, uint64_t value, uint32_t count) {
    block->bit_count = position;
    test_put_bits(block, value, count);
}

// Its value `index` is 255, and the others are 0.
static test_stream start_block(const layout* mode, size_t index) {
    test_stream block = {.bytes = {mode->code}};
    bool has_digits = mode->digits_start < mode->values_start;
    put_at(&block, mode->values_start + index * mode->value_bits, has_digits ? 1 : UINT8_MAX,
           mode->value_bits);
    return block;
}

static sn_block decode(const test_stream* bytes) {
    sn_block block;
    sn_uastc_decode_block(bytes->bytes, &block);
    return block;
}

// Every weight is the greatest that it can be, which for the first of a subset is just under half.
static void check_high_endpoint(const layout* mode, size_t index) {
    static const uint8_t first_results[] = {0, 0, 84, 108, 116, 120}; // by weight bits
    test_stream bytes = start_block(mode, index);
    put_at(&bytes, mode->weights_start, UINT64_MAX, 64);
    test_put_bits(&bytes, UINT64_MAX, 64);
    test_ktx2 seed = test_describe_solid_ktx2(4, 4, 1);
    memcpy(seed.levels[0].bytes, bytes.bytes, SN_BLOCK_BYTES);
    test_write_ktx2(&seed);

    sn_block block = decode(&bytes);
    char subset = (char)('0' + index / 2 / mode->channel_count);
    for (size_t i = 0; i < sizeof block; i++) {
        size_t texel = i / 4, channel = i % 4;
        size_t stored_channel = mode->channel_count == 2 ? channel / 3 : channel;
        bool is_lit = mode->subsets[texel] == subset && stored_channel == index / 2 % mode->channel_count;
        int light =
            strchr(mode->subsets, subset) == mode->subsets + texel ? first_results[mode->weight_bits] : 255;
        int dark = stored_channel == mode->channel_count ? 255 : 0;
        assert_int_equal(block.texels[texel][channel], is_lit ? light : dark);
    }
}

static void every_mode_finds_each_endpoint(void** state) {
    (void)state;
    for (const layout* mode = layouts; mode < layouts + SN_COUNT_OF(layouts); mode++) {
        for (size_t i = 1; mode->subsets && mode->values_start + i * mode->value_bits < mode->weights_start;
             i += 2) {
            check_high_endpoint(mode, i);
        }
    }
}

static void digits_and_low_bits_give_the_tables_values(void** state) {
    (void)state;
    static const struct {
        uint8_t mode, digits, low_bits, red, green; // the digits of red's and green's low ends
    } cases[] = {
        {3, 1 + 2 * 9, 2, 92, 46},   {3, 2, 3, 139, 0},          {3, 243 + 1, 0, 23, 0},
        {4, 4 + 1 * 25, 2, 58, 6},   {7, 2, 7, 145, 0},          {4, 125 + 2, 4, 78, 0},
        {10, 1 + 2 * 9, 10, 86, 11}, {11, 2, 15, 131, 0},        {6, 3 + 4 * 25, 22, 92, 6},
        {6, 4, 31, 129, 0},          {0, 2 + 1 * 9, 50, 102, 1}, {12, 1, 63, 130, 0},
        {18, 0, 0x13, 0x9c, 0},      {2, 0, 0x7, 0x77, 0},
    };
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        const layout* mode = &layouts[cases[i].mode];
        test_stream bytes = {.bytes = {mode->code}};
        put_at(&bytes, mode->digits_start, cases[i].digits, 8);
        put_at(&bytes, mode->values_start, cases[i].low_bits, mode->value_bits);
        sn_block block = decode(&bytes);
        assert_int_equal(block.texels[0][0], cases[i].red);
        assert_int_equal(block.texels[0][1], cases[i].green);
    }
}

static void weights_follow_their_tables(void** state) {
    (void)state;
    static const struct {
        uint8_t mode, weights[32];
    } cases[] = {
        {1, {0, 21, 43, 64}},
        {5, {0, 9, 18, 27, 37, 46, 55, 64}},
        {0, {0, 4, 8, 12, 17, 21, 25, 29, 35, 39, 43, 47, 52, 56, 60, 64}},
        {18, {0,  2,  4,  6,  8,  10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30,
              34, 36, 38, 40, 42, 44, 46, 48, 50, 52, 54, 56, 58, 60, 62, 64}},
    };
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        const layout* mode = &layouts[cases[i].mode];
        for (uint32_t stored = 0; stored < 1u << mode->weight_bits; stored++) {
            test_stream bytes = start_block(mode, 1);
            put_at(&bytes, mode->weights_start + 15u * mode->weight_bits - 1, stored, mode->weight_bits);
            assert_int_equal(decode(&bytes).texels[15][0],
                             (65535 * cases[i].weights[stored] + 32) / 64 / 256);
        }
    }
}

static void the_second_plane_drives_one_channel(void** state) {
    (void)state;
    for (const layout* mode = layouts; mode < layouts + SN_COUNT_OF(layouts); mode++) {
        for (size_t i = 0; mode->plane_count == 2 && i < (size_t)mode->channel_count * mode->channel_count;
             i++) {
            size_t lit = i / mode->channel_count,
                   chosen = mode->channel_count == 2 ? 1 : i % mode->channel_count;
            test_stream bytes = start_block(mode, 2 * lit + 1);
            put_at(&bytes, mode->digits_start - 2u, chosen, mode->channel_count == 2 ? 0 : 2);
            put_at(&bytes, mode->weights_start + 3u * mode->weight_bits - 2, UINT8_MAX, mode->weight_bits);
            assert_int_equal(decode(&bytes).texels[1][mode->channel_count == 2 ? 3 * lit : lit],
                             lit == chosen ? 255 : 0);
        }
    }
}

static void what_is_undefined_is_magenta(void** state) {
    (void)state;
    static const uint8_t magenta[] = {255, 0, 255, 255};
    assert_memory_equal(decode(&(test_stream){.bytes = {0x45}}).texels[15], magenta, 4);
    static const uint8_t pattern_counts[][2] = {{2, 30}, {3, 11}, {7, 19}};
    for (size_t i = 0; i < 2 * SN_COUNT_OF(pattern_counts); i++) {
        test_stream bytes = {.bytes = {layouts[pattern_counts[i / 2][0]].code}};
        put_at(&bytes, 20, pattern_counts[i / 2][1] - i % 2, 5);
        assert_int_equal(memcmp(decode(&bytes).texels[15], magenta, 4) == 0, i % 2 == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mode_finds_each_endpoint),
        cmocka_unit_test(digits_and_low_bits_give_the_tables_values),
        cmocka_unit_test(weights_follow_their_tables),
        cmocka_unit_test(the_second_plane_drives_one_channel),
        cmocka_unit_test(what_is_undefined_is_magenta),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
