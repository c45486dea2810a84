// The KTX2 container: levels, Zstandard, channels, limits and refusals.
#include "image/ktx2_writer.h"

static void check_solid(sn_image level, uint32_t width, uint32_t height, const uint8_t color[4]) {
    assert_int_equal(level.width, width);
    assert_int_equal(level.height, height);
    for (size_t i = 0; i < sn_image_get_byte_count(&level); i += 4) {
        assert_memory_equal((uint8_t*)level.pixels + i, color, 4);
    }
}

static void keeps_levels_plain_or_compressed(void** state) {
    test_fixture* fixture = *state;
    test_ktx2 content = test_describe_solid_ktx2(11, 3, 3);
    for (content.scheme = 0; content.scheme <= 2; content.scheme += 2) {
        test_stream file = test_write_ktx2(&content);
        sn_image image;
        assert_ok(fixture, test_decode(fixture, file.bytes, test_get_size(&file), &image));
        assert_int_equal(image.level_count, 3);
        check_solid(sn_image_get_level(&image, 0), 11, 3, (uint8_t[]){10, 2, 3, 128});
        check_solid(sn_image_get_level(&image, 1), 5, 1, (uint8_t[]){20, 2, 3, 128});
        check_solid(sn_image_get_level(&image, 2), 2, 1, (uint8_t[]){30, 2, 3, 128});
        sn_image_free(fixture->context, &image);
        test_check_robustness(fixture, file);
    }
}

static void reads_green_from_alpha_and_no_levels_as_one(void** state) {
    test_fixture* fixture = *state;
    test_ktx2 content = test_describe_solid_ktx2(4, 4, 1);
    content.channels[0] = 5;
    test_stream file = test_write_ktx2(&content);
    file.bytes[KTX2_LEVELS] = 0;
    sn_image image;
    assert_ok(fixture, test_decode(fixture, file.bytes, test_get_size(&file), &image));
    assert_int_equal(image.level_count, 1);
    check_solid(image, 4, 4, (uint8_t[]){10, 128, 0, 255});
    sn_image_free(fixture->context, &image);
}

static void names_what_it_refuses_before_allocating(void** state) {
    test_fixture* fixture = *state;
    static const struct {
        size_t offset;
        uint8_t value;
        const char* words;
    } cases[] = {
        {KTX2_FORMAT, 37, "Vulkan format 37"},
        {KTX2_WIDTH, 0, "no pixels"},
        {KTX2_HEIGHT, 0, "no pixels"},
        {KTX2_WIDTH + 1, 64, "level 0 should take"},
        {KTX2_DEPTH, 2, "volume"},
        {KTX2_LAYERS, 2, "array"},
        {KTX2_FACES, 6, "cube"},
        {KTX2_LEVELS, 5, "too many"},
        {KTX2_SCHEME, 1, "supercompression 1"},
        {KTX2_SCHEME, 3, "supercompression 3"},
        {KTX2_DESCRIPTOR + 3, 255, "format descriptor"},
        {KTX2_INDEX + 7, 255, "level 0 lies beyond"},
        {KTX2_INDEX + 15, 255, "level 0 lies beyond"},
    };
    test_ktx2 content = test_describe_solid_ktx2(8, 8, 2);
    long allocations = fixture->allocation_count;
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        test_stream file = test_write_ktx2(&content);
        file.bytes[cases[i].offset] = cases[i].value;
        test_check_refusal(fixture, &file, cases[i].words);
    }
    assert_int_equal(fixture->allocation_count, allocations);
}

static void refuses_compressed_levels_of_another_size(void** state) {
    for (uint32_t width = 4; width <= 12; width += 8) {
        test_ktx2 content = test_describe_solid_ktx2(width, 4, 1);
        content.width = 8;
        content.scheme = 2;
        test_stream file = test_write_ktx2(&content);
        file.bytes[KTX2_INDEX + 16] = 2 * SN_BLOCK_BYTES;
        test_check_refusal(*state, &file, "Zstandard");
    }
}

static void limits_can_be_lowered_and_raised(void** state) {
    (void)state;
    static const struct {
        uint32_t width, height;
        uint64_t side_limit, pixel_limit;
        sn_status status;
    } cases[] = {
        {8, 4, 8, 32, SN_OK},
        {4, 9, 8, 64, SN_ERROR_LIMIT},
        {8, 4, 8, 31, SN_ERROR_LIMIT},
        {65536, 65536, 65536, 1, SN_ERROR_LIMIT},
        {65536, 65536, 65536, UINT64_MAX, SN_OK},
        {UINT32_MAX, UINT32_MAX, UINT64_MAX, UINT64_MAX, SN_ERROR_LIMIT},
    };
    test_ktx2 content = test_describe_solid_ktx2(4, 4, 1);
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        content.width = cases[i].width;
        content.height = cases[i].height;
        test_stream file = test_write_ktx2(&content);
        sn_limits limits = {.image_side = cases[i].side_limit, .image_pixels = cases[i].pixel_limit};
        sn_image_file opened;
        assert_int_equal(sn_image_file_open(file.bytes, test_get_size(&file), &limits, &opened, NULL),
                         cases[i].status);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(keeps_levels_plain_or_compressed),
        fixture_test(reads_green_from_alpha_and_no_levels_as_one),
        fixture_test(names_what_it_refuses_before_allocating),
        fixture_test(refuses_compressed_levels_of_another_size),
        cmocka_unit_test(limits_can_be_lowered_and_raised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
