// Making mip levels.
#include "support/test.h"

#include "image/mips.h"

#include <math.h>
#include <string.h>

static sn_image make_mips(test_fixture* fixture, uint32_t width, uint32_t height, void* pixels, bool srgb) {
    sn_image image = {SN_PIXEL_RGBA8, width, height, pixels, 1}, mips;
    assert_ok(fixture, sn_image_make_mips(fixture->context, &image, srgb, &mips, &fixture->error));
    assert_memory_equal(mips.pixels, pixels, sn_image_get_byte_count(&image));
    return mips;
}

static void check_last_level(test_fixture* fixture, sn_image mips, const uint8_t expected[4]) {
    assert_memory_equal(sn_image_get_level(&mips, mips.level_count - 1).pixels, expected, 4);
    sn_image_free(fixture->context, &mips);
}

static void colors_average_in_linear_light_and_alpha_as_it_is(void** state) {
    uint8_t pixels[2][4] = {{0, 0, 0, 0}, {255, 100, 0, 200}};
    check_last_level(*state, make_mips(*state, 2, 1, pixels, true), (uint8_t[]){188, 71, 0, 100});
    check_last_level(*state, make_mips(*state, 1, 2, pixels, false), (uint8_t[]){128, 50, 0, 100});
}

static void every_gray_stays_itself(void** state) {
    for (int gray = 0; gray < 512; gray++) {
        uint8_t pixels[5 * 3][4];
        memset(pixels, gray / 2, sizeof pixels);
        check_last_level(*state, make_mips(*state, 5, 3, pixels, gray % 2), pixels[0]);
    }
}

static void the_last_texel_of_an_odd_side_counts(void** state) {
    uint8_t pixels[5][4] = {[4] = {250, 250, 250, 250}};
    check_last_level(*state, make_mips(*state, 5, 1, pixels, false), (uint8_t[]){50, 50, 50, 50});
}

static void a_short_normal_keeps_its_direction_through_x_and_y(void** state) {
    test_fixture* fixture = *state;
    uint8_t pixels[2][4] = {{166, 128, 178, 255}, {128, 128, 255, 255}}; // half of (0.6, 0, 0.8); flat
    sn_image image = {SN_PIXEL_RGBA8, 2, 1, pixels, 1};
    sn_image_normalize(fixture->context, &image);
    pixels[0][2] = pixels[1][2] = 0;
    sn_image_rebuild_z(&image);
    assert_near(pixels[0][0], 127.5 * 1.6, 1.5);
    assert_near(pixels[0][2], 127.5 * 1.8, 1.5);
    assert_memory_equal(pixels[1], ((uint8_t[]){128, 128, 255, 255}), 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(colors_average_in_linear_light_and_alpha_as_it_is),
        fixture_test(every_gray_stays_itself),
        fixture_test(the_last_texel_of_an_odd_side_counts),
        fixture_test(a_short_normal_keeps_its_direction_through_x_and_y),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
