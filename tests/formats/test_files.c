// Companion files: URIs, the path rules, readers and images. Every file is in the test's own folder.
#include "formats/document.h"

#include "base/file.h"

#include <sys/stat.h>
#include <unistd.h>

static const float point[] = {1, 2, 3};
#define POINT_BASE64 "AACAPwAAAEAAAEBA"

static void write_file(test_fixture* fixture, const char* name, const void* bytes, size_t size) {
    assert_ok(fixture, sn_file_write(test_get_path(fixture, name).text, bytes, size, &fixture->error));
}

static test_bytes make_point_document(const char* uri, const char* images) {
    return test_make_json(
        "{" TEST_ASSET
        ", 'buffers': [{'byteLength': 12, 'uri': '%s'}], 'bufferViews': [{'buffer': 0, 'byteLength': 12}], "
        "'accessors': [{'bufferView': 0, " TEST_FLOATS(
            VEC3,
            1) "}], "
               "'meshes': [{'primitives': [{'mode': 0, 'attributes': {'POSITION': 0}}]}], 'images': [%s]}",
        uri, images);
}

// Gives the first warning's code, if the document loads with one.
static sn_status load_point(test_fixture* fixture, const char* uri, const char* root) {
    test_bytes json = make_point_document(uri, "");
    test_keep_seed("gltf", json.start, json.size);
    write_file(fixture, "model/point.gltf", json.start, json.size);
    sn_load_options options = SN_LOAD_OPTIONS_INIT;
    options.root = root;
    sn_model* model;
    sn_status status = sn_model_load(fixture->context, test_get_path(fixture, "model/point.gltf").text,
                                     &options, &model, &fixture->error);
    if (status == SN_OK) {
        assert_values(sn_model_get_primitive(model, (sn_primitive_id){0})->positions, float, 1, 2, 3);
        const sn_diagnostic* warning = sn_model_get_warning(model, 0);
        status = warning ? warning->code : SN_OK;
    }
    sn_model_release(model);
    return status;
}

static void follows_uris_by_the_rules(void** state) {
    test_fixture* fixture = *state;
    static const struct {
        const char* uri;
        sn_status outcome;
    } cases[] = {
        {"a b.bin", SN_OK},
        {"a%20b.bin", SN_OK},
        {"parts/%E2%9D%A4.bin", SN_OK},
        {"data:application/gltf-buffer;base64," POINT_BASE64, SN_OK},
        {"DATA:;BASE64,AACAPwAA\\nAEAAAEBA_-8%3D", SN_OK},
        {"data:,%00%00%80?%00%00%00@%00%00@@", SN_OK},
        {"parts\\\\❤.bin", SN_WARNING_PATH_REPAIRED},
        {"A B.BIN", SN_WARNING_PATH_REPAIRED},
        {"100%25.bin", SN_WARNING_PATH_REPAIRED},
        {"C:\\\\work\\\\a b.bin", SN_WARNING_PATH_REPAIRED},
        {"scheme:folder/a%20b.bin?size=1/2", SN_WARNING_PATH_REPAIRED},
        {"scheme:folder/outer.bin", SN_ERROR_PATH_REFUSED},
        {"../outer.bin", SN_ERROR_PATH_REFUSED},
        {"%2e%2e%2Fouter.bin", SN_ERROR_PATH_REFUSED},
        {"..%5Couter.bin", SN_ERROR_PATH_REFUSED},
        {"link.bin", SN_ERROR_PATH_REFUSED},
        {"scheme:link.bin", SN_ERROR_PATH_REFUSED},
        {"a b.bin%00.png", SN_ERROR_PATH_REFUSED},
        {"absent.bin", SN_ERROR_FILE_NOT_FOUND},
        {"missing%20too.bin", SN_ERROR_FILE_NOT_FOUND},
        {"parts", SN_ERROR_FILE_READ},
        {"", SN_ERROR_INVALID_VALUE},
        {"data:;base64", SN_ERROR_INVALID_VALUE},
        {"data:;base64,AA*A" POINT_BASE64, SN_ERROR_INVALID_VALUE},
        {"data:;base64,AA==" POINT_BASE64, SN_ERROR_INVALID_VALUE},
        {"data:;base64,AACAPwAAAEAAAEB", SN_ERROR_TRUNCATED},
    };
    static const char* const files[] = {"outer.bin", "model/a b.bin", "model/parts/❤.bin",
                                        "model/100%25.bin"};
    assert_int_equal(mkdir(test_get_path(fixture, "model").text, 0700), 0);
    assert_int_equal(mkdir(test_get_path(fixture, "model/parts").text, 0700), 0);
    assert_int_equal(symlink("../outer.bin", test_get_path(fixture, "model/link.bin").text), 0);
    for (size_t i = 0; i < SN_COUNT_OF(files); i++) {
        write_file(fixture, files[i], point, sizeof point);
    }
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        assert_status(fixture, load_point(fixture, cases[i].uri, NULL), cases[i].outcome);
    }
    assert_ok(fixture, load_point(fixture, "../outer.bin", fixture->folder));
    assert_status(fixture, load_point(fixture, test_get_path(fixture, "outer.bin").text, "/"),
                  SN_ERROR_PATH_REFUSED);
    assert_status(fixture, load_point(fixture, "a b.bin", test_get_path(fixture, "absent").text),
                  SN_ERROR_INVALID_ARGUMENT);
}

static void needs_a_base_folder_in_memory(void** state) {
    test_fixture* fixture = *state;
    write_file(fixture, "point.bin", point, sizeof point);
    test_bytes json = make_point_document("point.bin", "");
    assert_int_equal(chdir(fixture->folder), 0);
    assert_status(fixture, test_try_load(fixture, &json, NULL, NULL), SN_ERROR_FILE_NOT_FOUND);
    assert_int_equal(chdir(".."), 0);
    sn_load_options options = SN_LOAD_OPTIONS_INIT;
    options.base_folder = fixture->folder;
    assert_ok(fixture, test_try_load(fixture, &json, &options, NULL));
}

typedef struct archive {
    test_bytes png;
    int open_count, close_count;
} archive;

static sn_status open_entry(void* user, const char* path, const void** bytes, size_t* byte_count) {
    archive* entries = user;
    bool is_image = strcmp(path, "maps/a b.png") == 0;
    if (!is_image && !strstr(path, "point.bin")) {
        return SN_ERROR_FILE_NOT_FOUND;
    }
    *bytes = is_image ? entries->png.start : (const void*)point;
    *byte_count = is_image ? entries->png.size : sizeof point;
    entries->open_count++;
    return SN_OK;
}

static void close_entry(void* user, const void* bytes, size_t byte_count) {
    archive* entries = user;
    assert_int_equal(byte_count, bytes == point ? sizeof point : entries->png.size);
    entries->close_count++;
}

static void closes_all_that_a_reader_opens_even_without_memory(void** state) {
    test_fixture* fixture = *state;
    archive entries = {.png = test_make_png(fixture, 7)};
    sn_load_options options = SN_LOAD_OPTIONS_INIT;
    options.reader = (sn_reader){open_entry, close_entry, &entries};
    test_bytes json = make_point_document("../point.bin", "");
    assert_status(fixture, test_try_load(fixture, &json, &options, NULL), SN_ERROR_PATH_REFUSED);

    json = make_point_document("point.bin",
                               "{'uri': 'maps/a%20b.png'}, {'uri': 'absent.png'}, {'uri': 'data:,x'}");
    sn_model* model = NULL;
    for (long count = 0; !model; count++) {
        entries.open_count = entries.close_count = 0;
        test_fail_allocation(fixture, count);
        sn_status status = test_try_load(fixture, &json, &options, &model);
        assert_status(fixture, status, model ? SN_OK : SN_ERROR_OUT_OF_MEMORY);
        assert_int_equal(entries.close_count, entries.open_count);
    }
    assert_int_equal(entries.open_count, 2);
    assert_values(sn_model_get_image(model, (sn_image_id){0})->image.pixels, uint8_t, 7, 0, 0, 255);
    test_check_warning(model, 2, SN_WARNING_IMAGE_UNREADABLE, "/images/2");
    sn_model_release(model);
}

static void decodes_images_by_content_and_replaces_bad_ones(void** state) {
    test_fixture* fixture = *state;
    test_document document = {0};
    test_bytes png = test_make_png(fixture, 10);
    test_add_view(&document, NULL, png.start, png.size, 0);
    test_add_view(&document, NULL, png.start, png.size - 24, 0);
    png = test_make_png(fixture, 20);
    write_file(fixture, "really-png.jpg", png.start, png.size);
    test_bytes glb =
        test_make_glb(&document, "'images': [{'bufferView': 0, 'mimeType': 'image/jpeg'}, "
                                 "{'uri': 'really-png.jpg', 'name': 'skin'}, {'uri': 'absent.png'}, {'uri': "
                                 "'../absent.png'}, {}, {'bufferView': 1}]");
    sn_load_options options = SN_LOAD_OPTIONS_INIT;
    options.base_folder = fixture->folder;
    sn_model* model;
    assert_ok(fixture, test_try_load(fixture, &glb, &options, &model));
    assert_values(sn_model_get_image(model, (sn_image_id){0})->image.pixels, uint8_t, 10, 0, 0, 255);
    assert_values(sn_model_get_image(model, (sn_image_id){1})->image.pixels, uint8_t, 20, 0, 0, 255);
    assert_string_equal(sn_model_get_image(model, (sn_image_id){1})->name, "skin");
    for (uint32_t i = 2; i < 6; i++) {
        assert_true(sn_model_get_image(model, (sn_image_id){i})->image.width > 1);
    }
    assert_int_equal(sn_model_get_warning(model, 1)->code, SN_WARNING_IMAGE_MISSING);
    assert_non_null(strstr(sn_model_get_warning(model, 1)->message, "absent.png"));
    test_check_warning(model, 5, SN_WARNING_IMAGE_UNREADABLE, "/images/5");
    sn_model_release(model);

    options.skip_images = true;
    assert_ok(fixture, test_try_load(fixture, &glb, &options, &model));
    assert_int_equal(sn_model_get_counts(model)->warnings, 0);
    assert_values(sn_model_get_image(model, (sn_image_id){5})->image.pixels, uint8_t, 255, 255, 255, 255);
    sn_model_release(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(follows_uris_by_the_rules),
        fixture_test(needs_a_base_folder_in_memory),
        fixture_test(closes_all_that_a_reader_opens_even_without_memory),
        fixture_test(decodes_images_by_content_and_replaces_bad_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
