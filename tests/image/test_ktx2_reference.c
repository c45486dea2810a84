// KTX2 files against the pictures that Basis Universal's own transcoder made of them.
#include "support/test.h"

#include "base/memory.h"

#include <sinew/image.h>

#include <stdio.h>

static sn_image load(test_fixture* fixture, const char* name, const char* ending) {
    char relative[64];
    snprintf(relative, sizeof relative, "ktx2/%s.%s", name, ending);
    test_path path;
    if (!test_find_reference(relative, &path)) {
        skip();
    }
    sn_image image;
    assert_ok(fixture, sn_image_load(fixture->context, path.text, &image, &fixture->error));
    return image;
}

static void compare(test_fixture* fixture, sn_image level, const char* name, const char* ending) {
    sn_image expected = load(fixture, name, ending);
    assert_int_equal(level.width, expected.width);
    assert_int_equal(level.height, expected.height);
    assert_memory_equal(level.pixels, expected.pixels, sn_image_get_byte_count(&expected));
    sn_image_free(fixture->context, &expected);
}

static void levels_match_their_pictures(void** state) {
    test_fixture* fixture = *state;
    static const char* const names[] = {"etc1s_rgb", "etc1s_rgba", "uastc_rgb", "uastc_rgba_zstd"};
    for (size_t i = 0; i < SN_COUNT_OF(names); i++) {
        sn_image image = load(fixture, names[i], "ktx2");
        compare(fixture, sn_image_get_level(&image, 0), names[i], "level0.png");
        compare(fixture, sn_image_get_level(&image, 2), names[i], "level2.png");
        sn_image_free(fixture->context, &image);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {fixture_test(levels_match_their_pictures)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
