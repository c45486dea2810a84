// Writing bit streams and KTX2 files in code.
#include "image/ktx2_writer.h"

#include <stdlib.h>
#include <zstd.h>

size_t test_get_size(const test_stream* stream) {
    return (stream->bit_count + 7) / 8;
}

void test_put_bits(test_stream* stream, uint64_t value, uint32_t count) {
    assert_true(stream->bit_count + count <= 8 * sizeof stream->bytes);
    for (uint32_t i = 0; i < count; i++, stream->bit_count++, value >>= 1) {
        stream->bytes[stream->bit_count / 8] |= (uint8_t)((value & 1) << stream->bit_count % 8);
    }
}

void test_put_stream(test_stream* stream, const test_stream* part) {
    for (size_t i = 0; i < test_get_size(part); i++) {
        test_put_bits(stream, part->bytes[i], 8);
    }
}

void test_put_code(test_stream* stream, uint32_t code, uint32_t length) {
    while (length-- > 0) {
        test_put_bits(stream, code >> length, 1);
    }
}

void test_put_table_start(test_stream* stream, uint32_t symbol_count) {
    test_put_bits(stream, symbol_count, 14);
    test_put_bits(stream, 21, 5);
    for (int i = 0; i < 21; i++) {
        test_put_bits(stream, 5, 3);
    }
}

void test_put_flat_table(test_stream* stream, uint32_t length) {
    test_put_table_start(stream, 1u << length);
    test_put_code(stream, length, 5);
    for (uint32_t left = (1u << length) - 1, run; left > 0; left -= run) {
        run = left >= 7 ? SN_MIN(left, 134) : 1;
        test_put_code(stream, run > 1 ? 20 : length, 5);
        test_put_bits(stream, run - 7, run > 1 ? 7 : 0);
    }
}

static test_stream write_descriptor(const test_ktx2* content) {
    test_stream descriptor = {0};
    test_put_bits(&descriptor, 28 + 16u * content->channel_count, 64);
    test_put_bits(&descriptor, 2 | (24 + 16u * content->channel_count) << 16, 32);
    test_put_bits(&descriptor, content->color_model, 128);
    for (int i = 0; i < content->channel_count; i++) {
        test_put_bits(&descriptor, (uint32_t)content->channels[i] << 24, 128);
    }
    return descriptor;
}

test_stream test_write_ktx2(const test_ktx2* content) {
    test_stream file = {SN_KTX2_SIGNATURE, (size_t)8 * SN_KTX2_SIGNATURE_SIZE},
                body = write_descriptor(content);
    uint32_t body_offset = KTX2_INDEX + 24 * content->level_count;
    const uint32_t fields[] = {0,
                               1,
                               content->width,
                               content->height,
                               0,
                               0,
                               1,
                               content->level_count,
                               content->scheme,
                               body_offset,
                               (uint32_t)test_get_size(&body),
                               0,
                               0};
    for (size_t i = 0; i < SN_COUNT_OF(fields); i++) {
        test_put_bits(&file, fields[i], 32);
    }
    test_put_bits(&file, body_offset + test_get_size(&body), 64);
    test_put_bits(&file, test_get_size(&content->global_data), 64);
    test_put_stream(&body, &content->global_data);
    for (uint32_t i = 0; i < content->level_count; i++) {
        test_stream stored = content->levels[i];
        size_t size = test_get_size(&stored);
        if (content->scheme == 2) {
            stored.bit_count =
                8 * ZSTD_compress(stored.bytes, sizeof stored.bytes, content->levels[i].bytes, size, 1);
        }
        test_put_bits(&file, body_offset + test_get_size(&body), 64);
        test_put_bits(&file, test_get_size(&stored), 64);
        test_put_bits(&file, size, 64);
        test_put_stream(&body, &stored);
    }
    test_put_stream(&file, &body);
    test_keep_seed("ktx2", file.bytes, test_get_size(&file));
    return file;
}

test_ktx2 test_describe_solid_ktx2(uint32_t width, uint32_t height, uint32_t level_count) {
    test_ktx2 content = {width, height, level_count, .color_model = 166, .channel_count = 1, .channels = {3}};
    for (uint32_t i = 0; i < level_count; i++) {
        uint32_t count = sn_count_blocks(SN_MAX(width >> i, 1)) * sn_count_blocks(SN_MAX(height >> i, 1));
        while (count-- > 0) {
            test_put_bits(&content.levels[i], 0x17, 5);
            test_put_bits(&content.levels[i], 0x80030200 + 10 * (i + 1), 123);
        }
    }
    return content;
}

sn_status test_decode(test_fixture* fixture, const uint8_t* bytes, size_t size, sn_image* image) {
    uint8_t* copy = memcpy(malloc(size), bytes, size);
    sn_status status = sn_image_decode(fixture->context, copy, size, image, &fixture->error);
    free(copy);
    return status;
}

void test_check_refusal(test_fixture* fixture, const test_stream* file, const char* words) {
    sn_image image;
    assert_status(fixture, test_decode(fixture, file->bytes, test_get_size(file), &image),
                  SN_ERROR_BAD_IMAGE);
    if (!strstr(fixture->error.message, words)) {
        fail_msg("'%s' lacks '%s'", fixture->error.message, words);
    }
}

void test_check_robustness(test_fixture* fixture, test_stream file) {
    size_t size = test_get_size(&file);
    sn_image image;
    for (size_t at = SN_KTX2_SIGNATURE_SIZE; at < size; at++) {
        assert_status(fixture, test_decode(fixture, file.bytes, at, &image), SN_ERROR_BAD_IMAGE);
        file.bytes[at] ^= 0x09;
        sn_status status = test_decode(fixture, file.bytes, size, &image);
        file.bytes[at] ^= 0x09;
        assert_int_equal(status == SN_OK, image.pixels != NULL);
        sn_image_free(fixture->context, &image);
    }
    sn_status status = SN_ERROR_OUT_OF_MEMORY;
    for (long count = 0; status == SN_ERROR_OUT_OF_MEMORY; count++) {
        test_fail_allocation(fixture, count);
        status = test_decode(fixture, file.bytes, size, &image);
    }
    test_fail_allocation(fixture, -1);
    assert_ok(fixture, status);
    sn_image_free(fixture->context, &image);
}
