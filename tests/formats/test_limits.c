// The adjustable limits, and the memory that a load needs at its peak.
#include "formats/document.h"

#include "base/file.h"

#include <stdio.h>
#include <stdlib.h>

static void each_limit_holds_exactly(void** state) {
    test_fixture* fixture = *state;
    test_document document = test_make_triangle();
    test_bytes file = test_make_glb(
        &document,
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'targets': [{}, {}, {}]}]}], "
        "'skins': [{'joints': [0, 1]}], 'nodes': [{'mesh': 0}, {'mesh': 0}, {'mesh': 0}, {'mesh': 0}]");
    sn_load_options options = SN_LOAD_OPTIONS_INIT;
    const struct {
        uint64_t* limit;
        uint64_t needed;
        const char *pointer, *option;
    } cases[] = {
        {&options.limits.json_depth, 7, "", "--max-json-depth"},
        {&options.limits.objects, 4, "/nodes", "--max-objects"},
        {&options.limits.joints, 2, "/skins/0/joints", "--max-joints"},
        {&options.limits.morph_targets, 3, "/meshes/0/primitives/0/targets", "--max-morph-targets"},
        {&options.limits.decoded_bytes, 48, "/meshes/0/primitives/0", "--max-decoded-bytes"},
        {&options.limits.triangles, 4, "/nodes/3", "--max-triangles"},
    };
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        *cases[i].limit = cases[i].needed - 1;
        assert_status(fixture, test_try_load(fixture, &file, &options, NULL), SN_ERROR_LIMIT);
        assert_string_equal(fixture->error.pointer, cases[i].pointer);
        const char* message = fixture->error.message;
        assert_int_equal(strtoull(message, NULL, 10), cases[i].needed);
        assert_non_null(strstr(
            message,
            (char*)test_make_json("limit of %d, which %s", (int)cases[i].needed - 1, cases[i].option).start));
        *cases[i].limit = cases[i].needed;
        assert_ok(fixture, test_try_load(fixture, &file, &options, NULL));
    }
}

typedef struct text {
    char* start;
    size_t size;
} text;

// The asset, `head`, `count` times `item`, and `tail`. Free it with free.
static text repeat(const char* head, const char* item, int count, const char* tail) {
    text json;
    FILE* stream = open_memstream(&json.start, &json.size);
    fprintf(stream, "{" TEST_ASSET ", %s", head);
    for (int i = 0; i < count; i++) {
        fputs(item, stream);
    }
    fprintf(stream, "%s}", tail);
    assert_int_equal(fclose(stream), 0);
    for (size_t i = 0; i < json.size; i++) {
        json.start[i] = (char)(json.start[i] == '\'' ? '"' : json.start[i]);
    }
    return json;
}

static void a_raised_depth_needs_no_stack(void** state) {
    enum {
        DEPTH = 1000000
    };
    test_fixture* fixture = *state;
    char* closing = calloc(DEPTH + 1, 1);
    text json = repeat("'extras': ", "[", DEPTH, memset(closing, ']', DEPTH));
    sn_load_options options = SN_LOAD_OPTIONS_INIT;
    sn_model* model;
    assert_int_equal(sn_model_load_memory(fixture->context, json.start, json.size, &options, &model, NULL),
                     SN_ERROR_LIMIT);
    options.limits.json_depth = DEPTH + 1;
    assert_ok(fixture, sn_model_load_memory(fixture->context, json.start, json.size, &options, &model,
                                            &fixture->error));
    assert_int_equal(strlen(sn_model_get_asset(model)->extras), 2 * DEPTH);
    sn_model_release(model);
    free(json.start);
    free(closing);
}

static void refuses_before_allocating(void** state) {
    test_fixture* fixture = *state;
    test_document document = {0};
    test_add_accessor(&document, TEST_FLOATS(VEC3, 3000000));
    test_bytes file =
        test_make_glb(&document, "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}]");
    sn_load_options options = SN_LOAD_OPTIONS_INIT;
    options.limits.decoded_bytes = 30000000;
    assert_status(fixture, test_try_load(fixture, &file, &options, NULL), SN_ERROR_LIMIT);
    assert_in_range(fixture->peak_bytes, 1, 100000);
}

// Loads it from a file, and frees it. `buffer_size` is that of its companion file, or of its decoded data
// URI.
static void check_peak(test_fixture* fixture, text json, size_t buffer_size) {
    test_path path = test_get_path(fixture, "large.gltf");
    assert_ok(fixture, sn_file_write(path.text, json.start, json.size, &fixture->error));
    free(json.start);
    fixture->peak_bytes = 0;
    sn_model* model;
    assert_ok(fixture, sn_model_load(fixture->context, path.text, NULL, &model, &fixture->error));
    size_t model_bytes = sn_context_get_live_bytes(fixture->context);
    assert_in_range(fixture->peak_bytes, model_bytes, model_bytes * 3 / 2 + json.size + buffer_size);
    sn_model_release(model);
}

#define MANY_VERTICES                                                 \
    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}], " \
    "'accessors': [{'bufferView': 0, " TEST_FLOATS(                   \
        VEC3,                                                         \
        30000) "}], "                                                 \
               "'bufferViews': [{'buffer': 0, 'byteLength': 360000}], 'buffers': [{'byteLength': 360000, "

static void peak_memory_follows_the_model(void** state) {
    static const uint8_t zeros[360000];
    test_fixture* fixture = *state;
    check_peak(fixture,
               repeat("'nodes': [", "{'name': 'a node', 'translation': [0.125, 0.25, 0.5]}, ", 20000, "{}]"),
               0);
    check_peak(fixture, repeat(MANY_VERTICES "'uri': 'data:;base64,", "AAAA", sizeof zeros / 3, "'}]"),
               sizeof zeros);
    assert_ok(fixture,
              sn_file_write(test_get_path(fixture, "zeros.bin").text, zeros, sizeof zeros, &fixture->error));
    check_peak(fixture, repeat(MANY_VERTICES, "'uri': 'zeros.bin'", 1, "}]"), sizeof zeros);
}

static void many_accessors_leave_the_rest_readable(void** state) {
    test_fixture* fixture = *state;
    text json = repeat(
        "'nodes': [{'mesh': 0}], 'accessors': [", "{" TEST_FLOATS(VEC3, 3) "}, ", 2000,
        "{" TEST_FLOATS(
            VEC3, 6) "}], 'meshes': [{'primitives': [{'attributes': {'POSITION': 2000}}]}], 'scene': 7");
    sn_model* model;
    assert_status(
        fixture, sn_model_load_memory(fixture->context, json.start, json.size, NULL, &model, &fixture->error),
        SN_ERROR_BAD_REFERENCE);
    assert_string_equal(fixture->error.pointer, "/scene");

    strstr(json.start, "scene")[0] = '_';
    assert_ok(fixture,
              sn_model_load_memory(fixture->context, json.start, json.size, NULL, &model, &fixture->error));
    assert_int_equal(sn_model_get_primitive(model, (sn_primitive_id){0})->vertex_count, 6);
    sn_model_release(model);
    free(json.start);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(each_limit_holds_exactly),
        fixture_test(a_raised_depth_needs_no_stack),
        fixture_test(refuses_before_allocating),
        fixture_test(peak_memory_follows_the_model),
        fixture_test(many_accessors_leave_the_rest_readable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
