// JPEG in its colour spaces, whole and damaged.
#include "support/test.h"

#include "base/memory.h"

#include <sinew/image.h>

#include <stdlib.h>
#include <string.h>
#include <turbojpeg.h>

enum {
    WIDTH = 19,
    HEIGHT = 11
};

typedef struct jpeg_form {
    int pixel_format, subsampling, flags;
    uint8_t stored[4], expected[4];
} jpeg_form;

typedef struct jpeg_bytes {
    uint8_t start[8192];
    unsigned long size;
} jpeg_bytes;

static const jpeg_form forms[] = {
    {TJPF_RGBA, TJSAMP_444, 0, {200, 100, 30}, {200, 100, 30, 255}},
    {TJPF_RGBA, TJSAMP_420, TJFLAG_PROGRESSIVE, {20, 150, 230}, {20, 150, 230, 255}},
    {TJPF_RGBA, TJSAMP_GRAY, 0, {90, 90, 90}, {90, 90, 90, 255}},
    {TJPF_CMYK, TJSAMP_444, 0, {250, 128, 10, 128}, {125, 64, 5, 255}},
    {TJPF_CMYK, TJSAMP_420, TJFLAG_PROGRESSIVE, {250, 128, 10, 128}, {125, 64, 5, 255}},
    {TJPF_RGBA, TJSAMP_GRAY, TJFLAG_PROGRESSIVE, {90, 90, 90}, {90, 90, 90, 255}},
    {TJPF_RGBA, TJSAMP_422, 0, {200, 100, 30}, {200, 100, 30, 255}},
    {TJPF_RGBA, TJSAMP_440, 0, {200, 100, 30}, {200, 100, 30, 255}},
    {TJPF_RGBA, TJSAMP_411, 0, {200, 100, 30}, {200, 100, 30, 255}},
};

static void encode_flat(const jpeg_form* form, jpeg_bytes* jpeg) {
    uint8_t pixels[WIDTH * HEIGHT][4];
    for (size_t i = 0; i < SN_COUNT_OF(pixels); i++) {
        memcpy(pixels[i], form->stored, 4);
    }
    tjhandle encoder = tjInitCompress();
    uint8_t* start = jpeg->start;
    jpeg->size = sizeof jpeg->start;
    assert_int_equal(tjCompress2(encoder, (uint8_t*)pixels, WIDTH, 0, HEIGHT, form->pixel_format, &start,
                                 &jpeg->size, form->subsampling, 100, form->flags | TJFLAG_NOREALLOC),
                     0);
    tjDestroy(encoder);
}

static void check_flat(test_fixture* fixture, const jpeg_bytes* jpeg, const uint8_t expected[4]) {
    test_keep_seed("image", jpeg->start, jpeg->size);
    sn_image image;
    assert_ok(fixture, sn_image_decode(fixture->context, jpeg->start, jpeg->size, &image, &fixture->error));
    assert_int_equal(image.width, WIDTH);
    assert_int_equal(image.height, HEIGHT);
    for (size_t i = 0; i < sn_image_get_byte_count(&image); i++) {
        assert_near(((uint8_t*)image.pixels)[i], expected[i % 4], i % 4 == 3 ? 0 : 2);
    }
    sn_image_free(fixture->context, &image);
}

static void decodes_each_form_and_refuses_it_cut_short(void** state) {
    test_fixture* fixture = *state;
    for (size_t i = 0; i < SN_COUNT_OF(forms); i++) {
        jpeg_bytes jpeg;
        encode_flat(&forms[i], &jpeg);
        check_flat(fixture, &jpeg, forms[i].expected);
        for (size_t size = 3; size < jpeg.size - 2; size++) {
            sn_image image;
            assert_status(fixture,
                          sn_image_decode(fixture->context, jpeg.start, size, &image, &fixture->error),
                          SN_ERROR_BAD_IMAGE);
        }
    }
}

static void accepts_stray_bytes_between_segments(void** state) {
    enum {
        FIRST_SEGMENT_END = 20,
        STRAY_COUNT = 3
    };
    for (size_t i = 0; i < 2; i++) {
        jpeg_bytes jpeg;
        encode_flat(&forms[i], &jpeg);
        uint8_t* gap = jpeg.start + FIRST_SEGMENT_END;
        memmove(gap + STRAY_COUNT, gap, jpeg.size - FIRST_SEGMENT_END);
        memset(gap, 1, STRAY_COUNT);
        jpeg.size += STRAY_COUNT;
        check_flat(*state, &jpeg, forms[i].expected);
    }
}

// The encoder takes these choices only from the environment.
static void decodes_arithmetic_coding_and_restart_markers(void** state) {
    static const char* const choices[][2] = {{"TJ_ARITHMETIC", "\xff\xc9"}, {"TJ_RESTART", "\xff\xd0"}};
    for (size_t i = 0; i < SN_COUNT_OF(choices); i++) {
        jpeg_bytes jpeg;
        setenv(choices[i][0], "1", 1);
        encode_flat(&forms[0], &jpeg);
        unsetenv(choices[i][0]);
        assert_non_null(memmem(jpeg.start, jpeg.size, choices[i][1], 2));
        check_flat(*state, &jpeg, forms[0].expected);
    }
}

// The encoder stores inks as YCCK. With Adobe's transform flag cleared, the same numbers are plain CMYK.
static void decodes_untransformed_cmyk(void** state) {
    jpeg_bytes jpeg;
    encode_flat(&(jpeg_form){TJPF_CMYK, TJSAMP_444, .stored = {55, 55, 55, 128}}, &jpeg);
    uint8_t* segment = memmem(jpeg.start, jpeg.size, "Adobe", 5);
    assert_non_null(segment);
    segment[11] = 0;
    check_flat(*state, &jpeg, (uint8_t[]){100, 64, 64, 255});
}

// Noise at the best quality has coefficients that need two bytes, and at a low one has none.
static void decodes_several_scans_exactly_as_libjpeg_does(void** state) {
    test_fixture* fixture = *state;
    static uint8_t pixels[70 * 70 * 4], expected[sizeof pixels];
    uint64_t seed = 1;
    tjhandle encoder = tjInitCompress(), decoder = tjInitDecompress();
    for (int round = 0; round < 60; round++) {
        int width = (int)(test_random(&seed) % 70 + 1), height = (int)(test_random(&seed) % 70 + 1);
        for (size_t i = 0; i < sizeof pixels; i++) {
            pixels[i] = test_random(&seed) % 2 ? UINT8_MAX : 0;
        }
        uint8_t* jpeg = NULL;
        unsigned long size = 0;
        assert_int_equal(tjCompress2(encoder, pixels, width, 0, height, TJPF_RGBA, &jpeg, &size,
                                     round % TJ_NUMSAMP, round % 5 < 3 ? 100 : 40, TJFLAG_PROGRESSIVE),
                         0);
        assert_int_equal(tjDecompress2(decoder, jpeg, size, expected, width, 0, height, TJPF_RGBA, 0), 0);
        test_keep_seed("image", jpeg, size);
        sn_image image;
        sn_status status = SN_ERROR_OUT_OF_MEMORY;
        for (long count = 0; status == SN_ERROR_OUT_OF_MEMORY; count++) {
            test_fail_allocation(fixture, count);
            status = sn_image_decode(fixture->context, jpeg, size, &image, &fixture->error);
        }
        assert_ok(fixture, status);
        assert_memory_equal(image.pixels, expected, sn_image_get_byte_count(&image));
        sn_image_free(fixture->context, &image);
        tjFree(jpeg);
    }
    tjDestroy(encoder);
    tjDestroy(decoder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(decodes_each_form_and_refuses_it_cut_short),
        fixture_test(decodes_arithmetic_coding_and_restart_markers),
        fixture_test(decodes_untransformed_cmyk),
        fixture_test(decodes_several_scans_exactly_as_libjpeg_does),
        fixture_test(accepts_stray_bytes_between_segments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
