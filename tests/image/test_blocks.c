// BC7 and BC5. The render tests hold the decoders against a driver's.
#include "support/test.h"

#include "base/memory.h"
#include "image/bc7.h"
#include "image/mips.h"

#include <stdlib.h>

typedef void painter(uint32_t x, uint32_t y, uint8_t texel[4]);

static void paint_waves(uint32_t x, uint32_t y, uint8_t texel[4]) {
    float wave = sinf((float)x * 0.2f + (float)y * 0.11f);
    memcpy(texel, (uint8_t[]){(uint8_t)(128 + 100 * wave), (uint8_t)(90 + 60 * wave), (uint8_t)y, 255}, 4);
}

// Four colours that no one line comes near, two on each side of an edge.
static void paint_edges(uint32_t x, uint32_t y, uint8_t texel[4]) {
    static const uint8_t colors[4][4] = {
        {250, 0, 0, 255}, {0, 250, 0, 255}, {0, 0, 250, 255}, {240, 240, 240, 255}};
    memcpy(texel, colors[x % 4 / 2 * 2 + y % 2], 4);
}

// Alpha and colour change in different directions.
static void paint_veil(uint32_t x, uint32_t y, uint8_t texel[4]) {
    memcpy(texel, (uint8_t[]){(uint8_t)(x % 4 * 80), (uint8_t)(x % 4 * 40), 9, (uint8_t)(y % 4 * 85)}, 4);
}

static sn_image paint(test_fixture* fixture, uint32_t width, uint32_t height, painter* brush) {
    sn_image image;
    assert_ok(fixture,
              sn_image_allocate(fixture->context, SN_PIXEL_RGBA8, width, height, &image, &fixture->error));
    for (uint32_t i = 0; i < width * height; i++) {
        brush(i % width, i / width, (uint8_t*)image.pixels + (size_t)4 * i);
    }
    return image;
}

// Returns the largest error, which must be the one reported.
static uint32_t check_loss(test_fixture* fixture, painter* brush, sn_pixel_format format, size_t channels) {
    sn_image image = paint(fixture, 64, 32, brush), packed, plain;
    sn_image_loss loss;
    assert_ok(fixture, sn_image_compress(fixture->context, &image, format, &packed, &loss, &fixture->error));
    assert_int_equal(sn_image_get_byte_count(&packed), 64 * 32);
    assert_ok(fixture, sn_image_decompress(fixture->context, &packed, &plain, &fixture->error));
    const uint8_t *wanted = image.pixels, *got = plain.pixels;
    double squares = 0;
    int largest = 0;
    for (size_t i = 0; i < sn_image_get_byte_count(&image); i++) {
        if (i % 4 >= channels) {
            assert_int_equal(got[i], i % 4 == 3 ? 255 : 0);
            continue;
        }
        squares += (got[i] - wanted[i]) * (got[i] - wanted[i]);
        largest = SN_MAX(largest, abs(got[i] - wanted[i]));
    }
    assert_near(loss.mean_square, squares / (64 * 32 * (double)channels), 1e-9);
    assert_int_equal(loss.largest, largest);
    sn_image_free(fixture->context, &image);
    sn_image_free(fixture->context, &packed);
    sn_image_free(fixture->context, &plain);
    return loss.largest;
}

static void each_kind_of_block_stays_near_its_source(void** state) {
    assert_in_range(check_loss(*state, paint_waves, SN_PIXEL_BC7, 3), 1, 5);
    assert_in_range(check_loss(*state, paint_edges, SN_PIXEL_BC7, 3), 0, 2);
    assert_in_range(check_loss(*state, paint_veil, SN_PIXEL_BC7, 4), 0, 2);
    assert_in_range(check_loss(*state, paint_waves, SN_PIXEL_BC5, 2), 1, 7);
    assert_in_range(check_loss(*state, paint_edges, SN_PIXEL_BC5, 2), 0, 10);
}

static void one_color_is_exact(void** state) {
    (void)state;
    sn_bc7_encoder encoder;
    sn_bc7_encoder_init(&encoder);
    for (int value = 0; value < 256; value++) {
        sn_block block, decoded;
        for (int i = 0; i < SN_BLOCK_TEXELS; i++) {
            memcpy(block.texels[i],
                   (uint8_t[]){(uint8_t)value, (uint8_t)~value, (uint8_t)(7 * value), (uint8_t)(3 * value)},
                   4);
        }
        uint8_t bytes[SN_BLOCK_BYTES];
        sn_bc7_encode_block(&encoder, &block, bytes);
        sn_bc7_decode_block(bytes, &decoded);
        assert_memory_equal(&decoded, &block, sizeof block);
        sn_bc5_encode_block(&block, bytes);
        sn_bc5_decode_block(bytes, &decoded);
        assert_memory_equal(decoded.texels[9], block.texels[9], 2);
    }
}

static void noise_is_never_worse_than_its_mean_and_opaque_stays_opaque(void** state) {
    (void)state;
    sn_bc7_encoder encoder;
    sn_bc7_encoder_init(&encoder);
    uint64_t seed = 7;
    for (int round = 0; round < 4000; round++) {
        bool opaque = round % 2;
        uint32_t range = 8u << round % 6, start = test_random(&seed) % (257 - range);
        sn_block block, decoded;
        for (int i = 0; i < 4 * SN_BLOCK_TEXELS; i++) {
            block.texels[i / 4][i % 4] =
                opaque && i % 4 == 3 ? 255 : (uint8_t)(start + test_random(&seed) % range);
        }
        uint8_t bytes[SN_BLOCK_BYTES];
        sn_bc7_encode_block(&encoder, &block, bytes);
        sn_bc7_decode_block(bytes, &decoded);
        uint32_t squares = 0;
        for (int i = 0; i < 4 * SN_BLOCK_TEXELS; i++) {
            int miss = decoded.texels[i / 4][i % 4] - block.texels[i / 4][i % 4];
            squares += (uint32_t)(miss * miss);
            assert_true(!opaque || decoded.texels[i / 4][3] == 255);
        }
        assert_true(squares < 4 * SN_BLOCK_TEXELS * range * range / 12);
    }
}

static void odd_sizes_and_levels_give_the_same_bytes_on_any_threads(void** state) {
    test_fixture* fixture = *state;
    sn_context_options options = SN_CONTEXT_OPTIONS_INIT;
    options.thread_count = 1;
    sn_context* alone;
    assert_ok(fixture, sn_context_create(&options, &alone, &fixture->error));
    sn_image image = paint(fixture, 203, 157, paint_waves), mips, packed[2], plain;
    assert_ok(fixture, sn_image_make_mips(fixture->context, &image, true, &mips, &fixture->error));
    sn_image_loss losses[2];
    assert_ok(fixture,
              sn_image_compress(alone, &mips, SN_PIXEL_BC7, &packed[0], &losses[0], &fixture->error));
    assert_ok(fixture, sn_image_compress(fixture->context, &mips, SN_PIXEL_BC7, &packed[1], &losses[1],
                                         &fixture->error));
    assert_int_equal(packed[0].level_count, 8);
    assert_memory_equal(packed[0].pixels, packed[1].pixels, sn_image_get_byte_count(&packed[0]));
    assert_near(losses[0].mean_square, losses[1].mean_square, 0);

    assert_ok(fixture, sn_image_decompress(fixture->context, &packed[1], &plain, &fixture->error));
    size_t last = sn_image_get_byte_count(&mips) - 4;
    assert_memory_equal((uint8_t*)plain.pixels + last, (uint8_t*)mips.pixels + last, 4);
    uint8_t texel[4];
    sn_image_read_texel(&packed[0], 202, 156, texel);
    assert_memory_equal(texel, (uint8_t*)plain.pixels + 4 * (203 * 157 - 1), 4);
    assert_near(texel[2], 156, 2);
    sn_image_free(fixture->context, &plain);
    assert_status(fixture, sn_image_decompress(fixture->context, &image, &plain, &fixture->error),
                  SN_ERROR_INVALID_ARGUMENT);

    sn_image_free(alone, &packed[0]);
    sn_context_destroy(alone);
    sn_image_free(fixture->context, &packed[1]);
    sn_image_free(fixture->context, &mips);
    sn_image_free(fixture->context, &image);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(each_kind_of_block_stays_near_its_source),
        cmocka_unit_test(one_color_is_exact),
        cmocka_unit_test(noise_is_never_worse_than_its_mean_and_opaque_stays_opaque),
        fixture_test(odd_sizes_and_levels_give_the_same_bytes_on_any_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
