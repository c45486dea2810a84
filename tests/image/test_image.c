// Creating images, telling their formats apart, and Radiance HDR.
#include "support/test.h"

#include "base/file.h"

#include <sinew/image.h>

#include <string.h>

// Two run-length rows of eight pixels: (1, 0.5, 0.25), then four times that.
static const char radiance[] = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n"
                               "\2\2\0\10\210\200\210\100\210\40\210\201"
                               "\2\2\0\10\210\200\210\100\210\40\210\203";

static void decodes_hdr_whatever_its_name(void** state) {
    test_fixture* fixture = *state;
    test_keep_seed("image", radiance, sizeof radiance - 1);
    test_path path = test_get_path(fixture, "sky.png");
    assert_ok(fixture, sn_file_write(path.text, radiance, sizeof radiance - 1, &fixture->error));
    sn_image image;
    assert_ok(fixture, sn_image_load(fixture->context, path.text, &image, &fixture->error));
    assert_int_equal(image.format, SN_PIXEL_RGBA32F);
    assert_int_equal(sn_image_get_byte_count(&image), 16 * sizeof(sn_vec4));
    const sn_vec4* pixels = image.pixels;
    assert_memory_equal(&pixels[7], ((float[]){1, 0.5f, 0.25f, 1}), sizeof *pixels);
    assert_memory_equal(&pixels[8], ((float[]){4, 2, 1, 1}), sizeof *pixels);
    sn_image_free(fixture->context, &image);
    assert_null(image.pixels);
}

static void refuses_hdr_cut_anywhere(void** state) {
    test_fixture* fixture = *state;
    for (size_t size = strlen("#?RADIANCE\n"); size < sizeof radiance - 1; size++) {
        sn_image image;
        assert_status(fixture, sn_image_decode(fixture->context, radiance, size, &image, &fixture->error),
                      SN_ERROR_BAD_IMAGE);
    }
}

static void refuses_other_formats_and_names_the_file(void** state) {
    test_fixture* fixture = *state;
    static const char pixmap[] = "P6 1 1 255 abc"; // which stb_image could decode
    test_path path = test_get_path(fixture, "sky.hdr");
    sn_image image;
    assert_int_equal(sn_image_load(fixture->context, path.text, &image, NULL), SN_ERROR_FILE_NOT_FOUND);
    assert_int_equal(sn_image_decode(fixture->context, NULL, 0, &image, NULL), SN_ERROR_UNKNOWN_FORMAT);
    assert_ok(fixture, sn_file_write(path.text, pixmap, sizeof pixmap, &fixture->error));
    assert_status(fixture, sn_image_load(fixture->context, path.text, &image, &fixture->error),
                  SN_ERROR_UNKNOWN_FORMAT);
    assert_string_equal(fixture->error.file, path.text);
}

static void creates_only_sound_sizes(void** state) {
    test_fixture* fixture = *state;
    sn_image image;
    assert_int_equal(sn_image_allocate(fixture->context, SN_PIXEL_RGBA8, 0, 4, &image, NULL),
                     SN_ERROR_INVALID_ARGUMENT);
    assert_int_equal(sn_image_allocate(fixture->context, SN_PIXEL_RGBA8, 65536, 65536, &image, NULL),
                     SN_ERROR_LIMIT);
    test_fail_allocation(fixture, 0);
    assert_int_equal(sn_image_allocate(fixture->context, SN_PIXEL_RGBA8, 4, 4, &image, NULL),
                     SN_ERROR_OUT_OF_MEMORY);
    assert_int_equal(image.width, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(decodes_hdr_whatever_its_name),
        fixture_test(refuses_hdr_cut_anywhere),
        fixture_test(refuses_other_formats_and_names_the_file),
        fixture_test(creates_only_sound_sizes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
