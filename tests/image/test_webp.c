// WebP, lossless and lossy, whole and damaged.
#include "image/ktx2_writer.h"

#include <webp/encode.h>

enum {
    WIDTH = 7,
    HEIGHT = 5
};

static void decodes_both_kinds_with_straight_alpha(void** state) {
    test_fixture* fixture = *state;
    uint8_t pixels[WIDTH * HEIGHT * 4];
    for (size_t i = 0; i < sizeof pixels; i++) {
        pixels[i] = i % 4 == 3 ? (uint8_t)i : (uint8_t)(200 - 70 * (i % 4));
    }
    for (int lossy = 0; lossy < 2; lossy++) {
        uint8_t* bytes;
        size_t size = lossy ? WebPEncodeRGBA(pixels, WIDTH, HEIGHT, 4 * WIDTH, 100, &bytes)
                            : WebPEncodeLosslessRGBA(pixels, WIDTH, HEIGHT, 4 * WIDTH, &bytes);
        test_stream file = {.bit_count = 8 * size};
        assert_in_range(size, 1, sizeof file.bytes);
        memcpy(file.bytes, bytes, size);
        test_keep_seed("image", bytes, size);
        WebPFree(bytes);

        sn_image image;
        assert_ok(fixture, test_decode(fixture, file.bytes, size, &image));
        assert_int_equal(image.width, WIDTH);
        assert_int_equal(image.height, HEIGHT);
        for (size_t i = 0; i < sizeof pixels; i++) {
            assert_near(((uint8_t*)image.pixels)[i], pixels[i], lossy && i % 4 < 3 ? 3 : 0);
        }
        sn_image_free(fixture->context, &image);
        test_check_robustness(fixture, file);
    }
}

static void refuses_an_animation(void** state) {
    test_stream file = {"RIFF\x16\0\0\0WEBPVP8X\n\0\0\0\2", (size_t)8 * 30};
    test_check_refusal(*state, &file, "animation");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(decodes_both_kinds_with_straight_alpha),
        fixture_test(refuses_an_animation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
