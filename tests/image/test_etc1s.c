// BasisLZ: its Huffman tables, its codebooks, and slices written symbol by symbol.
#include "image/ktx2_writer.h"

#include "image/huffman.h"

#include <stdlib.h>

enum {
    CODE_BITS = 9, // of every table in a file
    SELECTOR_COUNT = 3,
    HISTORY_SIZE = 4,
    HISTORY = SELECTOR_COUNT, // the symbol of its first entry
    SELECTOR_RUN = HISTORY + HISTORY_SIZE,
    GROUP_RUN = 256,
    RAW = 1 << 12, // in a list of symbols, with a width and a value: plain bits
    END = -1,
};

enum {
    LEFT,
    ABOVE,
    CORNER,
    DELTA
};

#define GROUP(a, b, c, d) ((a) | (b) << 2 | (c) << 4 | (d) << 6)
#define BITS(value, width) (RAW * (width) + (value))

// What the codebooks below hold.
static const uint8_t palettes[3][4][4] = {
    {{247, 0, 124, 255}, {253, 0, 130, 255}, {255, 2, 134, 255}, {255, 8, 140, 255}},
    {{0, 0, 0, 255}, {0, 35, 85, 255}, {55, 129, 179, 255}, {191, 255, 255, 255}},
    {{0, 53, 111, 255}, {0, 73, 131, 255}, {17, 91, 149, 255}, {37, 111, 169, 255}},
};
static const uint32_t selectors[SELECTOR_COUNT] = {0xe4e4e4e4, 0xffaa5500, 0x1b00ff1b};

typedef struct options {
    bool is_gray, has_raw_selectors;
    const int* alpha;
} options;

static void put_symbols(test_stream* stream, const int* symbols) {
    for (; *symbols != END; symbols++) {
        if (*symbols >= RAW) {
            test_put_bits(stream, (uint32_t)*symbols % RAW, (uint32_t)*symbols / RAW);
        } else {
            test_put_code(stream, (uint32_t)*symbols, CODE_BITS);
        }
    }
}

// The three colour tables have codes of different lengths, so the wrong one would lose the thread.
static test_stream write_endpoints(bool is_gray) {
    static const uint32_t steps[3][4] = {{0, 15, 16, 0}, {7, 2, 10, 0}, {3, 0, 0, 1}};
    static const uint32_t lengths[3][4] = {{3, 6, 6, 6}, {3, 7, 5, 6}, {3, 5, 6, 6}};
    test_stream stream = {0};
    for (size_t i = 0; i < 4; i++) {
        test_put_flat_table(&stream, (uint32_t[]){5, 6, 7, 3}[i]);
    }
    test_put_bits(&stream, is_gray, 1);
    for (size_t i = 0; i < 12; i++) {
        test_put_code(&stream, steps[i / 4][i % 4], is_gray && i % 4 > 1 ? 0 : lengths[i / 4][i % 4]);
    }
    return stream;
}

static test_stream write_selectors(bool is_raw) {
    test_stream stream = {0};
    test_put_bits(&stream, is_raw ? 4 : 0, 3);
    if (!is_raw) {
        test_put_flat_table(&stream, 8);
    }
    for (size_t i = 0; i < (size_t)4 * SELECTOR_COUNT; i++) {
        if (is_raw || i < 4) {
            test_put_bits(&stream, selectors[i / 4] >> i % 4 * 8, 8);
        } else {
            test_put_code(&stream, (selectors[i / 4] ^ selectors[i / 4 - 1]) >> i % 4 * 8, 8);
        }
    }
    return stream;
}

static test_ktx2 describe(uint32_t width, uint32_t height, const int* symbols, options form) {
    test_ktx2 content = {
        width, height, 1, 1, .color_model = 163, .channel_count = form.alpha ? 2 : 1, .channels = {0, 15}};
    test_stream parts[3] = {write_endpoints(form.is_gray), write_selectors(form.has_raw_selectors)},
                alpha = {0};
    for (int i = 0; i < 4; i++) {
        test_put_flat_table(&parts[2], CODE_BITS);
    }
    test_put_bits(&parts[2], HISTORY_SIZE, 13);
    put_symbols(&content.levels[0], symbols);
    put_symbols(&alpha, form.alpha ? form.alpha : (int[]){END});
    size_t size = test_get_size(&content.levels[0]);
    content.levels[0].bit_count = 8 * size;
    test_put_stream(&content.levels[0], &alpha);
    const size_t fields[] = {3 | SELECTOR_COUNT << 16,
                             test_get_size(&parts[0]),
                             test_get_size(&parts[1]),
                             test_get_size(&parts[2]),
                             0,
                             0,
                             0,
                             size,
                             size,
                             test_get_size(&alpha)};
    for (size_t i = 0; i < SN_COUNT_OF(fields); i++) {
        test_put_bits(&content.global_data, fields[i], 32);
    }
    for (size_t i = 0; i < SN_COUNT_OF(parts); i++) {
        test_put_stream(&content.global_data, &parts[i]);
    }
    return content;
}

static sn_image decode(test_fixture* fixture, const test_ktx2* content) {
    test_stream file = test_write_ktx2(content);
    sn_image image;
    assert_ok(fixture, test_decode(fixture, file.bytes, test_get_size(&file), &image));
    return image;
}

// Each text has a digit for each block, and its last one stands for the rest.
static void check_blocks(test_fixture* fixture, const test_ktx2* content, const char* endpoint_text,
                         const char* selector_text) {
    sn_image image = decode(fixture, content);
    for (size_t i = 0; i < (size_t)image.width * image.height; i++) {
        size_t x = i % image.width, y = i / image.width, block = y / 4 * sn_count_blocks(image.width) + x / 4;
        int endpoint = endpoint_text[SN_MIN(block, strlen(endpoint_text) - 1)] - '0';
        uint32_t selector = selectors[selector_text[SN_MIN(block, strlen(selector_text) - 1)] - '0'];
        assert_memory_equal((uint8_t*)image.pixels + 4 * i,
                            palettes[endpoint][selector >> (y % 4 * 8 + x % 4 * 2) & 3], 4);
    }
    sn_image_free(fixture->context, &image);
}

static void follows_every_prediction_and_the_history(void** state) {
    // clang-format off
    static const int symbols[] = {
        GROUP(DELTA, DELTA, ABOVE, CORNER), 1, 1,   1, 2,             GROUP(LEFT, LEFT, DELTA, LEFT), HISTORY + 2,
        HISTORY + 3,                                HISTORY + 1,      2, HISTORY,
        GROUP(ABOVE, DELTA, LEFT, LEFT), 0,         2, HISTORY + 1,   GROUP(CORNER, LEFT, LEFT, LEFT), HISTORY + 1,
        END};
    // clang-format on
    for (int raw = 0; raw < 2; raw++) {
        test_ktx2 content = describe(11, 9, symbols, (options){.has_raw_selectors = raw});
        check_blocks(*state, &content, "122110101", "121222002");
        test_check_robustness(*state, test_write_ktx2(&content));
    }
}

static void follows_short_and_long_runs(void** state) {
    // clang-format off
    static const int symbols[] = {
        GROUP(DELTA, LEFT, LEFT, LEFT), 2, 1,   HISTORY + 2,
        GROUP(LEFT, LEFT, LEFT, LEFT), HISTORY + 1,   SELECTOR_RUN, 0,
        GROUP_RUN, BITS(16 + 15, 5), BITS(4, 5), // 82 groups
        2,   SELECTOR_RUN, 63, BITS(128 + 30, 8), BITS(1, 8), // 161 blocks
        END};
    // clang-format on
    test_ktx2 content = describe(4 * 168, 4, symbols, (options){0});
    check_blocks(*state, &content, "2", "11111121");
}

static void takes_gray_alpha_and_green(void** state) {
    test_fixture* fixture = *state;
    static const int symbols[] = {DELTA, 1, 0, END}, alpha[] = {DELTA, 0, 2, END};
    test_ktx2 content = describe(4, 1, symbols, (options){.is_gray = true, .alpha = alpha});
    sn_image image = decode(fixture, &content);
    assert_memory_equal(image.pixels,
                        ((uint8_t[]){0, 0, 0, 255, 0, 0, 0, 255, 55, 55, 55, 253, 191, 191, 191, 247}), 16);
    sn_image_free(fixture->context, &image);
    content.channels[1] = 4;
    image = decode(fixture, &content);
    assert_memory_equal((uint8_t*)image.pixels + 12, ((uint8_t[]){191, 247, 0, 255}), 4);
    sn_image_free(fixture->context, &image);
}

static void refuses_slices_that_point_nowhere(void** state) {
    static const int slices[][9] = {
        {LEFT, 0, END},
        {ABOVE, 0, END},
        {CORNER, 0, END},
        {DELTA, 6, 0, END},
        {DELTA, 0, SELECTOR_RUN + 1, END},
        {DELTA, 0, END},
        {DELTA, 0, SELECTOR_RUN, 63, BITS(4095, 12), BITS(4095, 12), BITS(4095, 12), BITS(4095, 12), END},
    };
    for (size_t i = 0; i < SN_COUNT_OF(slices); i++) {
        test_ktx2 content = describe(4, 4, slices[i], (options){0});
        test_stream file = test_write_ktx2(&content);
        test_check_refusal(*state, &file, "colours of level 0");
    }
}

static void names_the_damaged_codebook(void** state) {
    static const struct {
        size_t offset;
        uint8_t value;
        const char* words;
    } cases[] = {{0, 0, "endpoints"},       {0, 99, "endpoints"}, {2, 0, "selectors"}, {2, 99, "selectors"},
                 {12, 9, "Huffman tables"}, {20, 2, "video"},     {27, 1, "colours"}};
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        test_ktx2 content = describe(4, 4, (int[]){DELTA, 0, 0, END}, (options){0});
        content.global_data.bytes[cases[i].offset] = cases[i].value;
        test_stream file = test_write_ktx2(&content);
        test_check_refusal(*state, &file, cases[i].words);
    }
}

// `steps` are the table's lengths and runs. Gives the symbol that the code stands for, or END for any damage.
static int read_with_table(uint32_t symbol_count, const int* steps, uint32_t code, uint32_t length) {
    test_stream stream = {0};
    test_put_table_start(&stream, symbol_count);
    for (; *steps != END; steps++) {
        if (*steps >= RAW) {
            put_symbols(&stream, (int[]){*steps, END});
        } else {
            test_put_code(&stream, (uint32_t)*steps, 5);
        }
    }
    test_put_code(&stream, code, length);
    sn_bits bits = {.bytes = stream.bytes, .size = sizeof stream.bytes};
    sn_huffman* table = malloc(sizeof *table);
    sn_huffman_read_table(table, &bits);
    int symbol = (int)sn_huffman_read(table, &bits);
    free(table);
    return sn_bits_are_sound(&bits) ? symbol : END;
}

static void huffman_tables_have_runs_and_long_codes(void** state) {
    (void)state;
    static const int steps[] = {16, 17, BITS(1, 3), 1, 18, BITS(9, 7), 12, 19, BITS(0, 2), END};
    assert_int_equal(read_with_table(30, steps, 0, 1), 5);
    assert_int_equal(read_with_table(30, steps, 0x803, 12), 29);
    assert_int_equal(read_with_table(30, steps, 0x8040, 16), 0);
    assert_int_equal(read_with_table(30, steps, 0x8041, 16), END);
    assert_int_equal(read_with_table(29, steps, 0, 1), END);
    assert_int_equal(read_with_table(3, (int[]){1, 1, 1, END}, 0, 1), END);
    assert_int_equal(read_with_table(4, (int[]){19, BITS(0, 2), 1, END}, 0, 1), END);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(follows_every_prediction_and_the_history),
        fixture_test(follows_short_and_long_runs),
        fixture_test(takes_gray_alpha_and_green),
        fixture_test(refuses_slices_that_point_nowhere),
        fixture_test(names_the_damaged_codebook),
        cmocka_unit_test(huffman_tables_have_runs_and_long_codes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
