// Which source a texture takes, and which images are then read.
#include "formats/document.h"
#include "image/ktx2_writer.h"

#include <webp/encode.h>

enum {
    PNG,
    WEBP,
    KTX2,
    DAMAGED,
    WHITE = 255
};

#define WEBP_SOURCE(image) "'EXT_texture_webp': {'source': " #image "}"
#define KTX2_SOURCE(image) "'KHR_texture_basisu': {'source': " #image "}"

static const uint8_t reds[] = {[PNG] = 30, [WEBP] = 20, [KTX2] = 10};

// Texture 0 has the given members. Texture 1 names every image, but passes them over for an image 4.
static test_bytes make_file(test_fixture* fixture, const char* texture) {
    test_document document = {0};
    test_bytes png = test_make_png(fixture, reds[PNG]);
    test_add_view(&document, NULL, png.start, png.size, 0);
    uint8_t* webp;
    size_t size = WebPEncodeLosslessRGB((uint8_t[]){reds[WEBP], 0, 0}, 1, 1, 3, &webp);
    test_add_view(&document, NULL, webp, size, 0);
    WebPFree(webp);
    test_ktx2 content = test_describe_solid_ktx2(4, 4, 3);
    test_stream ktx2 = test_write_ktx2(&content);
    test_add_view(&document, NULL, ktx2.bytes, test_get_size(&ktx2), 0);
    test_add_view(&document, NULL, ktx2.bytes, test_get_size(&ktx2) - 1, 0);
    test_bytes members = test_make_json(
        "'extensionsRequired': ['KHR_texture_basisu', 'EXT_texture_webp'], 'images': [{'bufferView': 0}, "
        "{'bufferView': 1, 'mimeType': 'image/webp'}, {'bufferView': 2, 'mimeType': 'image/ktx2'}, "
        "{'bufferView': 3}, {'bufferView': 0}], 'textures': [{%s}, {'source': 4, 'extensions': {'A': "
        "{'source': 0}, "
        "'B': {'source': 1}, 'C': {'source': 2}, 'D': {'source': 3}, 'E': {'source': 9}, 'F': {'source': "
        "'x'}, 'G': 1}}]",
        texture);
    return test_make_glb(&document, (const char*)members.start);
}

static void a_texture_takes_its_best_readable_source(void** state) {
    test_fixture* fixture = *state;
    static const struct {
        const char* texture;
        uint32_t image, warning_count;
    } cases[] = {
        {"", SN_NONE, 0},
        {"'source': 0", PNG, 0},
        {"'source': 0, 'extensions': {'KHR_texture_basisu': {}}", PNG, 0},
        {"'source': 3, 'extensions': {" WEBP_SOURCE(1) "}", WEBP, 0},
        {"'source': 0, 'extensions': {" WEBP_SOURCE(1) ", " KTX2_SOURCE(2) "}", KTX2, 0},
        {"'source': 0, 'extensions': {" WEBP_SOURCE(1) ", " KTX2_SOURCE(3) "}", WEBP, 1},
        {"'source': 0, 'extensions': {" WEBP_SOURCE(3) ", " KTX2_SOURCE(3) "}", PNG, 1},
        {"'extensions': {" KTX2_SOURCE(3) "}", DAMAGED, 1},
    };
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        test_bytes file = make_file(fixture, cases[i].texture);
        sn_model* model;
        assert_ok(fixture, test_try_load(fixture, &file, NULL, &model));
        assert_int_equal(sn_model_get_texture(model, (sn_texture_id){0})->image.index, cases[i].image);
        assert_int_equal(sn_model_get_counts(model)->warnings, cases[i].warning_count);
        for (uint32_t index = 0; index < DAMAGED; index++) {
            const sn_image* image = &sn_model_get_image(model, (sn_image_id){index})->image;
            assert_int_equal(*(const uint8_t*)image->pixels, index == cases[i].image ? reds[index] : WHITE);
            assert_int_equal(image->level_count, index == cases[i].image && index == KTX2 ? 3 : 1);
        }
        sn_model_release(model);
    }
}

static void a_source_must_exist_and_fit_the_limits(void** state) {
    test_fixture* fixture = *state;
    test_bytes file = make_file(fixture, "'extensions': {" WEBP_SOURCE(5) "}");
    assert_status(fixture, test_try_load(fixture, &file, NULL, NULL), SN_ERROR_BAD_REFERENCE);
    assert_string_equal(fixture->error.pointer, "/textures/0/extensions/EXT_texture_webp/source");

    file = make_file(fixture, "'extensions': {" KTX2_SOURCE(2) "}");
    sn_load_options options = SN_LOAD_OPTIONS_INIT;
    options.limits.image_side = 3;
    assert_status(fixture, test_try_load(fixture, &file, &options, NULL), SN_ERROR_LIMIT);
    assert_string_equal(fixture->error.pointer, "/images/2");
    assert_non_null(strstr(fixture->error.message, "--max-image-side"));
}

static void any_allocation_may_fail_while_falling_back(void** state) {
    test_fixture* fixture = *state;
    test_bytes file = make_file(fixture, "'source': 2, 'extensions': {" KTX2_SOURCE(3) "}");
    sn_status status = SN_ERROR_OUT_OF_MEMORY;
    for (long count = 0; status == SN_ERROR_OUT_OF_MEMORY; count++) {
        test_fail_allocation(fixture, count);
        status = test_try_load(fixture, &file, NULL, NULL);
    }
    assert_ok(fixture, status);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_texture_takes_its_best_readable_source),
        fixture_test(a_source_must_exist_and_fit_the_limits),
        fixture_test(any_allocation_may_fail_while_falling_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
