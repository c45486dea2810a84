// Writing bit streams and KTX2 files in code.
#pragma once

#include "support/test.h"

#include "base/memory.h"
#include "image/ktx2.h"

// Where the fields of a KTX2 file lie.
enum {
    KTX2_FORMAT = 12,
    KTX2_WIDTH = 20,
    KTX2_HEIGHT = 24,
    KTX2_DEPTH = 28,
    KTX2_LAYERS = 32,
    KTX2_FACES = 36,
    KTX2_LEVELS = 40,
    KTX2_SCHEME = 44,
    KTX2_DESCRIPTOR = 48,
    KTX2_GLOBAL_DATA = 64,
    KTX2_INDEX = 80,
};

typedef struct test_stream {
    uint8_t bytes[2048];
    size_t bit_count;
} test_stream;

typedef struct test_ktx2 {
    uint32_t width, height, level_count, scheme;
    uint8_t color_model, channel_count, channels[2];
    test_stream global_data;
    test_stream levels[3]; // compressed on writing, if the scheme is Zstandard
} test_ktx2;

size_t test_get_size(const test_stream* stream);
void test_put_bits(test_stream* stream, uint64_t value, uint32_t count);
void test_put_stream(test_stream* stream, const test_stream* part);

// A Huffman code, which goes from its highest bit down.
void test_put_code(test_stream* stream, uint32_t code, uint32_t length);

// Starts a Huffman table whose lengths and runs then follow as codes of five bits.
void test_put_table_start(test_stream* stream, uint32_t symbol_count);

// A table of 2^length symbols, each of which is its own code.
void test_put_flat_table(test_stream* stream, uint32_t length);

test_stream test_write_ktx2(const test_ktx2* content);

// UASTC whose levels are each one colour: red is 10 in the first, then 20 and so on.
test_ktx2 test_describe_solid_ktx2(uint32_t width, uint32_t height, uint32_t level_count);

// Decodes a copy with nothing after it, so that a sanitizer sees any read past the end.
sn_status test_decode(test_fixture* fixture, const uint8_t* bytes, size_t size, sn_image* image);

// Decoding must fail as a bad image, with `words` in the message.
void test_check_refusal(test_fixture* fixture, const test_stream* file, const char* words);

// Every shorter file is refused, no changed byte does harm, and any allocation may fail.
void test_check_robustness(test_fixture* fixture, test_stream file);
