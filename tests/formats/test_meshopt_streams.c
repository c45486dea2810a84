// Meshopt streams by themselves: version 1, the COLOR filter, and the rules of a description.
#include "formats/document.h"
#include "formats/meshopt/meshopt.h"

#include <stdlib.h>

#define MOST_BYTES 40000

typedef struct writer {
    uint8_t bytes[2 * MOST_BYTES];
    size_t size;
    uint64_t seed;
} writer;

static void put(writer* out, unsigned byte) {
    out->bytes[out->size++] = (uint8_t)byte;
}

static void write_group(writer* out, const uint8_t deltas[16], unsigned bits) {
    unsigned escape = (1u << bits) - 1;
    for (unsigned first = 0; bits > 0 && first < 16; first += 8 / bits) {
        unsigned byte = 0;
        for (unsigned i = 0; i < 8 / bits; i++) {
            byte |= SN_MIN(deltas[first + i], escape) << (bits == 1 ? i : 8 - bits - i * bits);
        }
        put(out, byte);
    }
    for (unsigned i = 0; bits > 0 && bits < 8 && i < 16; i++) {
        if (deltas[i] >= escape) {
            put(out, deltas[i]);
        }
    }
}

static bool are_zero(const uint8_t* deltas, size_t count) {
    return deltas[0] == 0 && memcmp(deltas, deltas + 1, count - 1) == 0;
}

// Takes any of the forms that can hold the deltas, and returns it.
static unsigned write_plane(writer* out, const uint8_t* deltas, size_t count) {
    unsigned form = test_random(&out->seed) % 4;
    if (form == 2 && are_zero(deltas, count)) {
        return 2;
    }
    if (form >= 2) {
        memcpy(out->bytes + out->size, deltas, count);
        out->size += count;
        return 3;
    }
    uint8_t* widths = out->bytes + out->size;
    out->size += (count + 63) / 64;
    for (size_t group = 0; group * 16 < count; group++) {
        unsigned width = test_random(&out->seed) % 4;
        width += form + width == 0 && !are_zero(deltas + group * 16, 16);
        widths[group / 4] |= (uint8_t)(width << group % 4 * 2);
        write_group(out, deltas + group * 16, (1u << (form + width)) / 2);
    }
    return form;
}

static uint32_t make_delta(uint32_t value, uint32_t previous, unsigned mode) {
    if (mode % 16 == 2) {
        uint64_t shifted = (uint64_t)(value ^ previous) << mode / 16;
        return (uint32_t)(shifted | shifted >> 32);
    }
    uint32_t bits = mode == 0 ? 8 : 16, mask = (1u << bits) - 1, delta = 0;
    for (uint32_t shift = 0; shift < 32; shift += bits) {
        uint32_t difference = ((value >> shift) - (previous >> shift)) & mask;
        delta |= ((difference > mask / 2 ? ~(difference << 1) : difference << 1) & mask) << shift;
    }
    return delta;
}

// `rows` holds the baseline, then the elements.
static void write_stream(writer* out, const uint32_t* rows, size_t count, size_t channel_count) {
    uint8_t modes[64];
    for (size_t i = 0; i < channel_count; i++) {
        uint32_t choice = test_random(&out->seed);
        modes[i] = (uint8_t)(choice % 3 == 2 ? 2 | (choice & 0xf0) : choice % 3);
    }
    put(out, 0xa1);
    size_t capacity = channel_count <= 8 ? 256 : 2048 / channel_count / 16 * 16;
    for (size_t first = 0; first < count; first += capacity) {
        uint8_t* forms = out->bytes + out->size;
        out->size += channel_count;
        for (size_t plane = 0; plane < 4 * channel_count; plane++) {
            uint8_t deltas[256] = {0};
            size_t block_count = SN_MIN(capacity, count - first);
            for (size_t i = 0; i < block_count; i++) {
                const uint32_t* previous = rows + (first + i) * channel_count + plane / 4;
                deltas[i] = (uint8_t)(make_delta(previous[channel_count], *previous, modes[plane / 4]) >>
                                      plane % 4 * 8);
            }
            forms[plane / 4] |= (uint8_t)(write_plane(out, deltas, block_count) << plane % 4 * 2);
        }
    }
    out->size += SN_MAX(24, 5 * channel_count);
    memcpy(out->bytes + out->size - 5 * channel_count, rows, 4 * channel_count);
    memcpy(out->bytes + out->size - channel_count, modes, channel_count);
}

static void keep_seed(const sn_meshopt_stream* stream) {
    uint8_t seed[2048] = {(uint8_t)stream->mode, (uint8_t)stream->filter, (uint8_t)(stream->stride - 1),
                          (uint8_t)stream->count, (uint8_t)(stream->count >> 8)};
    if (stream->size <= sizeof seed - 5) {
        memcpy(seed + 5, stream->bytes, stream->size);
        test_keep_seed("meshopt", seed, stream->size + 5);
    }
}

// From and to blocks with no spare byte, for the sanitizers. `expected` may be NULL.
static bool decode(sn_meshopt_stream stream, const void* expected) {
    if (sn_meshopt_check(&stream)) {
        return false;
    }
    uint8_t* copy = malloc(SN_MAX(stream.size, 1));
    void* elements = malloc(stream.count * stream.stride);
    stream.bytes = memcpy(copy, stream.bytes, stream.size);
    bool is_decoded = sn_meshopt_decode(&stream, elements);
    if (expected) {
        assert_memory_equal(elements, expected, stream.count * stream.stride);
        keep_seed(&stream);
    }
    free(elements);
    free(copy);
    return is_decoded;
}

// Channels that stand still, creep and leap.
static sn_meshopt_stream make_stream(writer* out, uint32_t* rows, size_t count, size_t stride) {
    size_t channel_count = stride / 4;
    for (size_t i = 0; i < (count + 1) * channel_count; i++) {
        static const uint32_t step_masks[] = {0, 1, 0x00030003, 0x0f0f, UINT32_MAX};
        uint32_t step = test_random(&out->seed);
        rows[i] = i < channel_count
                      ? step
                      : rows[i - channel_count] + (step & step_masks[(i % channel_count + count) % 5]);
    }
    memset(out->bytes, 0, sizeof out->bytes);
    out->size = 0;
    write_stream(out, rows, count, channel_count);
    return (sn_meshopt_stream){out->bytes,           out->size, count, stride, SN_MESHOPT_ATTRIBUTES,
                               SN_MESHOPT_UNFILTERED};
}

static void decodes_every_form_of_version_1(void** state) {
    (void)state;
    static const size_t strides[] = {4, 8, 20, 36, 256}, counts[] = {1, 15, 16, 17, 64, 129, 256, 258, 1003};
    static writer out = {.seed = 1};
    static uint32_t rows[MOST_BYTES / 4];
    for (size_t i = 0; i < SN_COUNT_OF(strides); i++) {
        for (size_t j = 0; j < SN_COUNT_OF(counts) && (counts[j] + 1) * strides[i] <= MOST_BYTES; j++) {
            assert_true(decode(make_stream(&out, rows, counts[j], strides[i]), rows + strides[i] / 4));
        }
    }
}

// Worked by hand: three elements of three channels, one of each kind.
static void decodes_a_known_stream(void** state) {
    (void)state;
    // clang-format off
    static const uint8_t bytes[] = {
        0xa1, 0xa4, 0xaf, 0xab,
        0x01, 0x05, 0x00, 4, 1,             // flags for elements 0 and 2: +2, 0, -1
        0x01, 0x6c, 0, 0, 0, 200,           // two bits each: -1, +1, +100
        2, 3, 0,  0, 0, 2,                  // the low short: +1, -2, +256
        0x01, 0x10, 0x00,                   // to be rotated right by 4
        0, 0, 0, 0, 0, 0, 0, 0, 0,
        10, 0, 7, 8,  0xff, 0, 5, 0,  0, 0, 0, 0,
        0x00, 0x01, 0x42};
    // clang-format on
    static const uint32_t expected[] = {0x0807ff0c, 0x00050100, 0x10000000, 0x0807000c, 0x000500fe,
                                        0x10000001, 0x0807640b, 0x000501fe, 0x10000001};
    assert_true(decode((sn_meshopt_stream){.bytes = bytes, .size = sizeof bytes, .count = 3, .stride = 12},
                       expected));
}

static void refuses_damage_to_version_1(void** state) {
    (void)state;
    static writer out = {.seed = 2};
    uint32_t rows[3 * 41];
    sn_meshopt_stream whole = make_stream(&out, rows, 40, 12), changed = whole;
    for (changed.size = 0; changed.size <= whole.size + 4; changed.size++) {
        assert_int_equal(decode(changed, NULL), changed.size == whole.size);
    }
    for (unsigned mode = 0; mode < 256; mode++) {
        out.bytes[out.size - 1] = (uint8_t)mode;
        assert_int_equal(decode(whole, NULL), mode < 2 || mode % 16 == 2);
    }
    out.bytes[out.size - 1] = 0;
    size_t refused_count = 0;
    for (size_t bit = 0; bit < 8 * out.size; bit++) {
        out.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        refused_count += !decode(whole, NULL);
        out.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    assert_in_range(refused_count, 50, 8 * out.size - 50);
}

static void filters_colors_of_any_precision(void** state) {
    (void)state;
    // 8 bits; 4 bits; then out of range, and with no precision bit.
    uint8_t narrow[] = {100, 20, (uint8_t)-10, 0xff, 8, (uint8_t)-3, 2, 0xa, 250, 100, 0, 0x80, 1, 0, 0, 0};
    sn_meshopt_filter_colors(narrow, 4, 4);
    assert_values(narrow, uint8_t, 130, 90, 90, 255, 51, 170, 153, 68, 255, 250, 150, 0, 255, 255, 255, 0);
    uint16_t wide[] = {40000, (uint16_t)-300, 1000, 0x8001, 512, 511, 0, 0x3ff, 0, 0, 5, 0xffff};
    sn_meshopt_filter_colors(wide, 3, 8);
    assert_values(wide, uint16_t, 38700, 41000, 39300, 3, 65535, 32800, 64, 65535, 0, 5, 0, 65535);
}

static void names_the_rule_that_a_description_breaks(void** state) {
    (void)state;
    static const struct {
        uint8_t header;
        size_t count, stride;
        sn_meshopt_mode mode;
        sn_meshopt_filter filter;
        const char* words;
    } cases[] = {
        {0xa0, 3, 0, SN_MESHOPT_ATTRIBUTES, SN_MESHOPT_UNFILTERED, "multiple of 4"},
        {0xa0, 3, 6, SN_MESHOPT_ATTRIBUTES, SN_MESHOPT_EXPONENTIAL, "multiple of 4"},
        {0xa1, 3, 260, SN_MESHOPT_ATTRIBUTES, SN_MESHOPT_UNFILTERED, "to 256"},
        {0xa0, 3, 4, SN_MESHOPT_ATTRIBUTES, SN_MESHOPT_QUATERNION, "QUATERNION"},
        {0xa0, 3, 12, SN_MESHOPT_ATTRIBUTES, SN_MESHOPT_OCTAHEDRAL, "4 or 8"},
        {0xa1, 3, 12, SN_MESHOPT_ATTRIBUTES, SN_MESHOPT_COLOR, "4 or 8"},
        {0xe1, 3, 1, SN_MESHOPT_TRIANGLES, SN_MESHOPT_UNFILTERED, "2 or 4"},
        {0xd1, 3, 4, SN_MESHOPT_INDICES, SN_MESHOPT_COLOR, "no filter"},
        {0xe1, 4, 2, SN_MESHOPT_TRIANGLES, SN_MESHOPT_UNFILTERED, "multiple of 3"},
        {0xa1, 1 << 20, 4, SN_MESHOPT_ATTRIBUTES, SN_MESHOPT_UNFILTERED, "too short"},
        {0xe1, 300, 2, SN_MESHOPT_TRIANGLES, SN_MESHOPT_UNFILTERED, "too short"},
        {0xd1, 100, 2, SN_MESHOPT_INDICES, SN_MESHOPT_UNFILTERED, "too short"},
        {0xa2, 3, 4, SN_MESHOPT_ATTRIBUTES, SN_MESHOPT_UNFILTERED, "first byte"},
        {0xa1, 3, 4, SN_MESHOPT_INDICES, SN_MESHOPT_UNFILTERED, "first byte"},
    };
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        uint8_t bytes[64] = {cases[i].header};
        const char* rule = sn_meshopt_check(&(sn_meshopt_stream){
            bytes, sizeof bytes, cases[i].count, cases[i].stride, cases[i].mode, cases[i].filter});
        assert_true(rule && strstr(rule, cases[i].words));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decodes_every_form_of_version_1),
        cmocka_unit_test(decodes_a_known_stream),
        cmocka_unit_test(refuses_damage_to_version_1),
        cmocka_unit_test(filters_colors_of_any_precision),
        cmocka_unit_test(names_the_rule_that_a_description_breaks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
