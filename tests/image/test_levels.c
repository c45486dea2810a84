// Finding mip levels, and shrinking.
#include "support/test.h"

#include "image/levels.h"

static void levels_follow_one_another(void** state) {
    (void)state;
    uint8_t pixels[5 * 2 + 2 * 1 + 1][4];
    sn_image image = {SN_PIXEL_RGBA8, 5, 2, pixels, sn_count_full_levels(5, 2)};
    assert_int_equal(image.level_count, 3);
    assert_int_equal(sn_image_get_byte_count(&image), sizeof pixels);
    sn_image level = sn_image_get_level(&image, 1);
    assert_ptr_equal(level.pixels, pixels[10]);
    assert_int_equal(level.width, 2);
    assert_int_equal(sn_image_get_byte_count(&level), 8);
    assert_ptr_equal(sn_image_get_level(&image, 2).pixels, pixels[12]);
    assert_null(sn_image_get_level(&image, 3).pixels);

    image.level_count = 0;
    assert_int_equal(sn_image_get_byte_count(&image), 40);
    assert_ptr_equal(sn_image_get_level(&image, 0).pixels, pixels);
    assert_null(sn_image_get_level(&image, 1).pixels);
}

static void shrinking_averages_light_and_rounds(void** state) {
    (void)state;
    uint8_t pixels[2][3][4] = {{{0, 10, 0, 0}, {255, 11, 0, 255}, {90, 0, 0, 9}},
                               {{0, 11, 0, 0}, {255, 11, 255, 255}, {90, 255, 0, 9}}};
    sn_image image = {SN_PIXEL_RGBA8, 3, 2, pixels, 1};
    uint8_t shrunk[8];
    sn_image_shrink(&image, 2, true, shrunk);
    assert_memory_equal(shrunk, ((uint8_t[]){188, 11, 137, 128, 90, 188, 0, 9}), sizeof shrunk);
    sn_image_shrink(&image, 2, false, shrunk);
    assert_memory_equal(shrunk, ((uint8_t[]){128, 11, 64, 128, 90, 128, 0, 9}), sizeof shrunk);
}

static void shrinking_keeps_every_flat_color(void** state) {
    (void)state;
    for (int value = 0; value < 256; value++) {
        uint8_t pixels[3][4] = {{(uint8_t)value}, {(uint8_t)value}, {(uint8_t)value}}, shrunk[4];
        sn_image_shrink(&(sn_image){SN_PIXEL_RGBA8, 3, 1, pixels, 1}, 3, true, shrunk);
        assert_int_equal(shrunk[0], value);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(levels_follow_one_another),
        cmocka_unit_test(shrinking_averages_light_and_rounds),
        cmocka_unit_test(shrinking_keeps_every_flat_color),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
