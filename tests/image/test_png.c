// PNG in every form against libspng, and what the writer produces.
#include "support/test.h"

#include "base/file.h"
#include "base/memory.h"
#include "image/png.h"

#include <spng.h>
#include <stdlib.h>
#include <string.h>

typedef struct png_form {
    struct spng_ihdr header;
    int filters;
    bool transparent;
} png_form;

typedef struct png_bytes {
    uint8_t* start; // from malloc
    size_t size;
} png_bytes;

static void set_tables(spng_ctx* encoder, const png_form* form, uint64_t* seed) {
    struct spng_plte palette = {.n_entries = 1u << SN_MIN(form->header.bit_depth, 8)};
    struct spng_trns transparency = {.n_type3_entries = palette.n_entries / 2};
    for (uint32_t i = 0; i < palette.n_entries; i++) {
        uint32_t color = test_random(seed);
        memcpy(&palette.entries[i], &color, sizeof color);
        transparency.type3_alpha[i] = (uint8_t)(color >> 24);
    }
    if (form->header.color_type == SN_PNG_PALETTE) {
        assert_int_equal(spng_set_plte(encoder, &palette), 0);
    }
    if (form->transparent && form->header.color_type < SN_PNG_GRAY_ALPHA) {
        assert_int_equal(spng_set_trns(encoder, &transparency), 0);
    }
}

static png_bytes encode(png_form form, const uint8_t* samples, size_t size, uint64_t* seed) {
    spng_ctx* encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(encoder, SPNG_ENCODE_TO_BUFFER, 1);
    assert_int_equal(spng_set_ihdr(encoder, &form.header), 0);
    spng_set_option(encoder, SPNG_FILTER_CHOICE, form.filters);
    set_tables(encoder, &form, seed);
    assert_int_equal(spng_encode_image(encoder, samples, size, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE), 0);
    int result;
    png_bytes png;
    png.start = spng_get_png_buffer(encoder, &png.size, &result);
    spng_ctx_free(encoder);
    return png;
}

// Noise, half of it within a narrow range, so that Paeth's ties occur.
static png_bytes encode_noise(png_form form, uint64_t* seed) {
    static const size_t channels[] = {1, 0, 3, 1, 2, 0, 4};
    size_t size = (channels[form.header.color_type] * form.header.bit_depth * form.header.width + 7) / 8 *
                  form.header.height;
    uint8_t* samples = malloc(size);
    for (size_t i = 0; i < size; i++) {
        samples[i] = (uint8_t)(test_random(seed) % (i < size / 2 ? 6 : 256));
    }
    png_bytes png = encode(form, samples, size, seed);
    free(samples);
    return png;
}

static void check_against_libspng(png_bytes png, const sn_image* image) {
    size_t size = sn_image_get_byte_count(image);
    uint8_t* expected = malloc(size);
    spng_ctx* decoder = spng_ctx_new(0);
    spng_set_png_buffer(decoder, png.start, png.size);
    assert_int_equal(spng_decode_image(decoder, expected, size, SPNG_FMT_RGBA8, SPNG_DECODE_TRNS), 0);
    assert_memory_equal(image->pixels, expected, size);
    spng_ctx_free(decoder);
    free(expected);
}

static void fast_path_matches_for_each_color_type_and_filter(void** state) {
    test_fixture* fixture = *state;
    static const uint8_t colors[] = {SN_PNG_GRAY, SN_PNG_RGB, SN_PNG_PALETTE, SN_PNG_GRAY_ALPHA, SN_PNG_RGBA};
    static const int filters[] = {SPNG_FILTER_CHOICE_NONE, SPNG_FILTER_CHOICE_SUB,   SPNG_FILTER_CHOICE_UP,
                                  SPNG_FILTER_CHOICE_AVG,  SPNG_FILTER_CHOICE_PAETH, SPNG_FILTER_CHOICE_ALL};
    static const uint32_t sizes[][2] = {{1, 1}, {1, 9}, {9, 1}, {4, 3}, {131, 97}};
    uint64_t seed = 3;
    for (size_t i = 0; i < SN_COUNT_OF(colors) * SN_COUNT_OF(filters) * SN_COUNT_OF(sizes); i++) {
        const uint32_t* size = sizes[i / SN_COUNT_OF(colors) / SN_COUNT_OF(filters)];
        uint8_t color = colors[i % SN_COUNT_OF(colors)];
        png_form form = {{.width = size[0], .height = size[1], .bit_depth = 8, .color_type = color},
                         filters[i / SN_COUNT_OF(colors) % SN_COUNT_OF(filters)],
                         color == SN_PNG_PALETTE && i % 2};
        png_bytes png = encode_noise(form, &seed);
        test_keep_seed("png", png.start, png.size);
        sn_image_file file;
        sn_image image;
        assert_ok(fixture, sn_image_file_open(png.start, png.size, NULL, &file, &fixture->error));
        assert_int_equal(sn_png_decode_fast(fixture->context, &file, &image), SN_OK);
        check_against_libspng(png, &image);
        sn_image_free(fixture->context, &image);
        free(png.start);
    }
}

static void decodes_every_depth_interlaced_or_keyed(void** state) {
    test_fixture* fixture = *state;
    static const uint8_t forms[][2] = {{0, 1}, {0, 2}, {0, 4}, {0, 8}, {0, 16}, {2, 8}, {2, 16}, {3, 1},
                                       {3, 2}, {3, 4}, {3, 8}, {4, 8}, {4, 16}, {6, 8}, {6, 16}};
    uint64_t seed = 4;
    for (size_t i = 0; i < 4 * SN_COUNT_OF(forms); i++) {
        struct spng_ihdr header = {.width = 21,
                                   .height = 13,
                                   .bit_depth = forms[i / 4][1],
                                   .color_type = forms[i / 4][0],
                                   .interlace_method = i % 2};
        png_bytes png = encode_noise((png_form){header, SPNG_FILTER_CHOICE_ALL, i % 4 >= 2}, &seed);
        sn_image image;
        assert_ok(fixture, sn_image_decode(fixture->context, png.start, png.size, &image, &fixture->error));
        check_against_libspng(png, &image);
        sn_image_free(fixture->context, &image);
        free(png.start);
    }
}

// Two pixels each. The transparent colour is black, at its full depth.
static void scales_samples_and_applies_the_color_key(void** state) {
    test_fixture* fixture = *state;
    static const struct {
        uint8_t color, depth, size, samples[12], expected[8];
    } cases[] = {
        {SN_PNG_GRAY, 1, 1, {0x80}, {255, 255, 255, 255, 0, 0, 0, 0}},
        {SN_PNG_GRAY, 2, 1, {0x60}, {85, 85, 85, 255, 170, 170, 170, 255}},
        {SN_PNG_GRAY, 4, 1, {0x0c}, {0, 0, 0, 0, 204, 204, 204, 255}},
        {SN_PNG_GRAY, 16, 4, {1, 0, 0, 0}, {0, 0, 0, 255, 0, 0, 0, 0}}, // low byte first
        {SN_PNG_RGB, 8, 6, {0, 0, 0, 0, 0, 9}, {0, 0, 0, 0, 0, 0, 9, 255}},
        {SN_PNG_RGB, 16, 12, {7, 7, 8, 8, 9, 9}, {7, 8, 9, 255, 0, 0, 0, 0}},
        {SN_PNG_GRAY_ALPHA, 16, 8, {5, 5, 6, 6, 7, 7, 8, 8}, {5, 5, 5, 6, 7, 7, 7, 8}},
    };
    uint64_t seed = 7;
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        png_form form = {{.width = 2, .height = 1, .bit_depth = cases[i].depth, .color_type = cases[i].color},
                         SPNG_FILTER_CHOICE_NONE,
                         true};
        png_bytes png = encode(form, cases[i].samples, cases[i].size, &seed);
        sn_image image;
        assert_ok(fixture, sn_image_decode(fixture->context, png.start, png.size, &image, &fixture->error));
        assert_memory_equal(image.pixels, cases[i].expected, sizeof cases[i].expected);
        sn_image_free(fixture->context, &image);
        free(png.start);
    }
}

// A change may be passed over only where it leaves the pixels as they were.
static void refuses_cut_and_changed_files(void** state) {
    test_fixture* fixture = *state;
    uint64_t seed = 5;
    png_form form = {
        {.width = 8, .height = 8, .bit_depth = 8, .color_type = SN_PNG_RGB}, SPNG_FILTER_CHOICE_ALL, false};
    png_bytes png = encode_noise(form, &seed);
    size_t trailer_size = SN_PNG_CHUNK_OVERHEAD + 8; // IEND and the two checksums before it
    sn_image image;
    for (size_t at = SN_PNG_SIGNATURE_SIZE; at < png.size - trailer_size; at++) {
        assert_status(fixture, sn_image_decode(fixture->context, png.start, at, &image, &fixture->error),
                      SN_ERROR_BAD_IMAGE);
        png.start[at] ^= 0x04;
        sn_status status = sn_image_decode(fixture->context, png.start, png.size, &image, NULL);
        png.start[at] ^= 0x04;
        if (status == SN_OK) {
            check_against_libspng(png, &image);
            sn_image_free(fixture->context, &image);
        }
        assert_null(image.pixels);
    }
    free(png.start);
}

static void checks_the_claimed_size_before_allocating(void** state) {
    test_fixture* fixture = *state;
    uint8_t file[64] = SN_PNG_SIGNATURE "\0\0\0\rIHDR";
    static const struct {
        uint8_t width, height; // in units of 256
        sn_status status;
    } cases[] = {{129, 1, SN_ERROR_LIMIT},
                 {128, 33, SN_ERROR_LIMIT},
                 {128, 32, SN_ERROR_BAD_IMAGE},
                 {0, 1, SN_ERROR_BAD_IMAGE}};
    long allocations = fixture->allocation_count;
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        file[18] = cases[i].width;
        file[22] = cases[i].height;
        sn_image image;
        assert_status(fixture, sn_image_decode(fixture->context, file, sizeof file, &image, &fixture->error),
                      cases[i].status);
    }
    assert_int_equal(fixture->allocation_count, allocations);
}

static void writes_alpha_only_where_there_is_some(void** state) {
    test_fixture* fixture = *state;
    uint8_t pixels[5 * 7 * 4];
    uint64_t seed = 6;
    for (size_t i = 0; i < sizeof pixels; i++) {
        pixels[i] = i % 4 == 3 ? UINT8_MAX : (uint8_t)test_random(&seed);
    }
    sn_image image = {SN_PIXEL_RGBA8, 5, 7, pixels, 1};
    test_path path = test_get_path(fixture, "out.png");
    for (int opaque = 1; opaque >= 0; opaque--) {
        pixels[sizeof pixels - 1] = opaque ? 255 : 254;
        assert_ok(fixture, sn_image_save_png(fixture->context, &image, path.text, &fixture->error));
        sn_file file;
        assert_ok(fixture, sn_file_read(fixture->context, path.text, &file, &fixture->error));
        assert_int_equal(file.bytes[25], opaque ? SN_PNG_RGB : SN_PNG_RGBA);
        check_against_libspng((png_bytes){file.bytes, file.size}, &image);
        sn_free(fixture->context, file.bytes);
    }
    test_fail_allocation(fixture, 0);
    assert_int_equal(sn_image_save_png(fixture->context, &image, path.text, NULL), SN_ERROR_OUT_OF_MEMORY);
    image.format = SN_PIXEL_RGBA32F;
    assert_int_equal(sn_image_save_png(fixture->context, &image, path.text, NULL), SN_ERROR_INVALID_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(fast_path_matches_for_each_color_type_and_filter),
        fixture_test(decodes_every_depth_interlaced_or_keyed),
        fixture_test(scales_samples_and_applies_the_color_key),
        fixture_test(refuses_cut_and_changed_files),
        fixture_test(checks_the_claimed_size_before_allocating),
        fixture_test(writes_alpha_only_where_there_is_some),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
