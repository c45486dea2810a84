// OpenEXR files: ours, those of OpenEXRCore's own encoder, and damaged ones.
#include "base/file.h"
#include "base/memory.h"
#include "support/test.h"

#include <sinew/image.h>

#include <openexr.h>
#include <string.h>

enum {
    WIDTH = 21,
    HEIGHT = 38,
    TILE_SIDE = 16,
    LEFT = -4, // of the data window
    TOP = 6,
};

typedef struct recipe {
    const char* channels; // a letter each, in order
    exr_compression_t compression;
    exr_pixel_type_t type;
    bool is_tiled;
} recipe;

// Each is exact as a half, and even over the four by four pixels that B44 packs together.
static float get_light(char channel, int x, int y) {
    int square = x / 4 + y / 4 * 8;
    return (float)(square - channel) / 4;
}

static void write_chunk(exr_context_t exr, const recipe* r, int left, int top) {
    static float planes[8][HEIGHT][WIDTH];
    exr_chunk_info_t chunk;
    exr_encode_pipeline_t encoder;
    assert_false(r->is_tiled
                     ? exr_write_tile_chunk_info(exr, 0, left / TILE_SIDE, top / TILE_SIDE, 0, 0, &chunk)
                     : exr_write_scanline_chunk_info(exr, 0, TOP + top, &chunk));
    assert_false(exr_encoding_initialize(exr, 0, &chunk, &encoder));
    for (int i = 0; r->channels[i]; i++) {
        for (int at = 0; at < chunk.width * chunk.height; at++) {
            int x = at % chunk.width, y = at / chunk.width;
            planes[i][y][x] = get_light(r->channels[i], left + x, top + y);
        }
        encoder.channels[i].encode_from_ptr = (const uint8_t*)planes[i];
        encoder.channels[i].user_data_type = EXR_PIXEL_FLOAT;
        encoder.channels[i].user_bytes_per_element = sizeof(float);
        encoder.channels[i].user_pixel_stride = sizeof(float);
        encoder.channels[i].user_line_stride = sizeof planes[i][0];
    }
    assert_false(exr_encoding_choose_default_routines(exr, 0, &encoder));
    assert_false(exr_encoding_run(exr, 0, &encoder));
    exr_encoding_destroy(exr, &encoder);
}

static sn_file encode(test_fixture* f, recipe r) {
    test_path path = test_get_path(f, "made.exr");
    exr_context_t exr;
    int part, rows = TILE_SIDE;
    assert_false(exr_start_write(&exr, path.text, EXR_WRITE_FILE_DIRECTLY, NULL));
    assert_false(exr_add_part(exr, NULL, r.is_tiled ? EXR_STORAGE_TILED : EXR_STORAGE_SCANLINE, &part));
    assert_false(exr_initialize_required_attr_simple(exr, 0, WIDTH, HEIGHT, r.compression));
    exr_attr_box2i_t window = {{.x = LEFT, .y = TOP}, {.x = LEFT + WIDTH - 1, .y = TOP + HEIGHT - 1}};
    assert_false(exr_set_data_window(exr, 0, &window));
    if (r.is_tiled) {
        assert_false(
            exr_set_tile_descriptor(exr, 0, TILE_SIDE, TILE_SIDE, EXR_TILE_ONE_LEVEL, EXR_TILE_ROUND_DOWN));
    }
    for (const char* name = r.channels; *name; name++) {
        assert_false(exr_add_channel(exr, 0, (char[]){*name, 0}, r.type, EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
    }
    assert_false(exr_write_header(exr));
    assert_false(!r.is_tiled && exr_get_scanlines_per_chunk(exr, 0, &rows));
    for (int top = 0; top < HEIGHT; top += rows) {
        for (int left = 0; left < WIDTH; left += r.is_tiled ? TILE_SIDE : WIDTH) {
            write_chunk(exr, &r, left, top);
        }
    }
    assert_false(exr_finish(&exr));
    sn_file file;
    assert_ok(f, sn_file_read(f->context, path.text, &file, &f->error));
    test_keep_seed("image", file.bytes, file.size);
    return file;
}

static void check_pixels(test_fixture* f, recipe r) {
    sn_file file = encode(f, r);
    sn_image image;
    assert_ok(f, sn_image_decode(f->context, file.bytes, file.size, &image, &f->error));
    assert_true(image.format == SN_PIXEL_RGBA32F && image.width == WIDTH && image.height == HEIGHT);
    const char* sources = strchr(r.channels, 'R') ? "RGBA" : "YYYA";
    for (int i = 0; i < 4 * WIDTH * HEIGHT; i++) {
        char source = sources[i % 4];
        float expected = strchr(r.channels, source) ? get_light(source, i / 4 % WIDTH, i / 4 / WIDTH) : 1;
        assert_near(((const float*)image.pixels)[i], expected, 0);
    }
    sn_image_free(f->context, &image);
    sn_free(f->context, file.bytes);
}

static void every_compression_and_layout_is_read(void** state) {
    static const char* const channels[] = {"BGR", "ABGR", "BGRZ", "Y", "ABGRYZ"};
    for (unsigned i = 0; i < 4 * (EXR_COMPRESSION_B44A + 1); i++) {
        bool has_halves = i & 1 || i / 4 >= EXR_COMPRESSION_B44; // which packs nothing else
        check_pixels(*state, (recipe){channels[i % SN_COUNT_OF(channels)], i / 4,
                                      has_halves ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT, i & 2});
    }
}

// The first rows are noise, which is stored as it is.
static void ours_keeps_every_bit(void** state) {
    test_fixture* f = *state;
    uint32_t pixels[40][3][4];
    uint64_t seed = 5;
    for (uint32_t i = 0; i < sizeof pixels / sizeof(float); i++) {
        pixels[i / 12][i / 4 % 3][i % 4] = i / 12 < 16 ? test_random(&seed) : i << 20;
    }
    test_path path = test_get_path(f, "light.exr");
    sn_image image = {SN_PIXEL_RGBA32F, 3, 40, pixels, 1};
    long count = 0;
    do {
        test_fail_allocation(f, count++);
    } while (sn_image_save_exr(f->context, &image, path.text, &f->error) == SN_ERROR_OUT_OF_MEMORY);
    test_fail_allocation(f, -1);
    assert_ok(f, sn_image_load(f->context, path.text, &image, &f->error));
    assert_true(image.format == SN_PIXEL_RGBA32F && image.width == 3 && image.height == 40);
    assert_memory_equal(image.pixels, pixels, sizeof pixels);
    sn_image_free(f->context, &image);
    assert_status(
        f, sn_image_save_exr(f->context, &(sn_image){SN_PIXEL_RGBA8, 1, 1, pixels, 1}, path.text, &f->error),
        SN_ERROR_INVALID_ARGUMENT);
}

static void a_file_that_is_cut_short_is_refused(void** state) {
    test_fixture* f = *state;
    for (unsigned compression = 0; compression <= EXR_COMPRESSION_PIZ; compression++) {
        sn_file file = encode(f, (recipe){"BGR", compression, EXR_PIXEL_HALF, compression & 1});
        sn_image image;
        for (size_t missing = 1; missing < file.size - 4; missing += 37) {
            assert_status(f, sn_image_decode(f->context, file.bytes, file.size - missing, &image, &f->error),
                          SN_ERROR_BAD_IMAGE);
        }
        sn_free(f->context, file.bytes);
    }
}

static void refusals_name_their_cause(void** state) {
    test_fixture* f = *state;
    static const struct {
        const char* mark; // the byte to change is counted from this text
        size_t offset;
        uint8_t value;
        const char* cause;
    } cases[] = {
        {"\x76\x2f\x31\x01", 5, 0x10, "several parts"}, {"compression", 28, EXR_COMPRESSION_DWAA, "DWA"},
        {"chlist", 11, 'A', "neither the channels"},    {"chlist", 25, 2, "fewer samples"},
        {"chlist", 13, EXR_PIXEL_FLOAT, "wrong size"}, // so the rows are too short
    };
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        sn_file file = encode(f, (recipe){"BGR", EXR_COMPRESSION_NONE, EXR_PIXEL_HALF, false});
        uint8_t* mark = memmem(file.bytes, file.size, cases[i].mark, strlen(cases[i].mark));
        mark[cases[i].offset] = cases[i].value;
        sn_image image;
        assert_status(f, sn_image_decode(f->context, file.bytes, file.size, &image, &f->error),
                      SN_ERROR_BAD_IMAGE);
        assert_non_null(strstr(f->error.message, cases[i].cause));
        sn_free(f->context, file.bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(every_compression_and_layout_is_read),
        fixture_test(ours_keeps_every_bit),
        fixture_test(a_file_that_is_cut_short_is_refused),
        fixture_test(refusals_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
