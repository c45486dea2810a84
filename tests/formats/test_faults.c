// Faulty documents: each is refused with its code and place, and none leaks or crashes.
#include "formats/document.h"

#include <stdio.h>

// One of everything, so that a fault can be planted anywhere.
static test_bytes make_full_glb(test_fixture* fixture) {
    test_document document = test_make_triangle();
    test_add_values(&document, "'componentType': 5121, 'type': 'SCALAR', 'count': 3", uint8_t, 0, 1, 2);
    test_add_values(&document, TEST_FLOATS(SCALAR, 3), float, 0, 1, 2);
    test_add_values(&document, TEST_FLOATS(VEC4, 3), float, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    test_bytes png = test_make_png(fixture, 1);
    test_add_view(&document, NULL, png.start, png.size, 0);
    test_add_accessor(&document, "'componentType': 5123, 'type': 'VEC4', 'count': 3");
    test_add_accessor(
        &document,
        TEST_FLOATS(VEC2, 3) ", 'sparse': {'count': 2, 'values': {'bufferView': 0}, "
                             "'indices': {'byteOffset': 1, 'bufferView': 1, 'componentType': 5121}}");
    test_add_accessor(&document, TEST_FLOATS(MAT4, 1));
    return test_make_glb(&document,
                         "'extensionsUsed': [], 'images': [{'bufferView': 4}], 'samplers': [{}], 'textures': "
                         "[{'source': 0, 'sampler': 0}], "
                         "'materials': [{'name': 'a\\tb', 'alphaMode': 'MASK', 'normalTexture': {'index': "
                         "0}, 'doubleSided': true}], "
                         "'meshes': [{'primitives': [{'mode': 4, 'material': 0, 'indices': 1, 'targets': "
                         "[{'POSITION': 0}], 'attributes': "
                         "{'POSITION': 0, 'NORMAL': 0, 'TEXCOORD_0': 5, 'JOINTS_0': 4, 'WEIGHTS_0': 3, "
                         "'_ID': 1}}], 'weights': [1]}], "
                         "'skins': [{'joints': [1], 'inverseBindMatrices': 6}], "
                         "'cameras': [{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 1}}], "
                         "'nodes': [{'mesh': 0, 'skin': 0, 'children': [1, 2]}, {'camera': 0, 'children': [ "
                         "]}, {'scale': [1, 1, 1e00]}], "
                         "'scene': 0, 'scenes': [{'nodes': [0]}], "
                         "'animations': [{'samplers': [{'input': 2, 'output': 0}], 'channels': [{'sampler': "
                         "0, 'target': {'node': 1, 'path': 'scale'}}]}]");
}

// Replaces the first `before` with `after`, which is no longer.
static void plant(test_bytes* file, const char* before, const char* after) {
    test_bytes old_text = test_make_json("%s", before),
               new_text = test_make_json("%-*s", (int)strlen(before), after);
    uint8_t* place = memmem(file->start, file->size, old_text.start, old_text.size);
    assert_int_equal(new_text.size, old_text.size);
    if (place) {
        memcpy(place, new_text.start, new_text.size);
    } else {
        fail_msg("the document has no %s", before);
    }
}

#define PRIMITIVE "/meshes/0/primitives/0"

static const struct {
    const char *before, *after;
    sn_status code;
    const char* pointer;
} faults[] = {
    {"'2.0'", "'1.0'", SN_ERROR_UNSUPPORTED_VERSION, "/asset/version"},
    {"'asset'", "'other'", SN_ERROR_UNKNOWN_FORMAT, ""},
    {"'extensionsUsed': [], 'images': [{'bufferView': 4}]", "'extensionsRequired': ['ACME_x']",
     SN_ERROR_UNSUPPORTED_EXTENSION, "/extensionsRequired/0"},
    {"BIN", "XYZ", SN_ERROR_MISSING_PROPERTY, "/buffers/0"},
    {"JSON", "XYZW", SN_ERROR_UNKNOWN_FORMAT, ""},
    {"'byteLength': 1", "'byteLength':99", SN_ERROR_TRUNCATED, "/buffers/0"},
    {"'buffer': 0", "'buffer': 1", SN_ERROR_BAD_REFERENCE, "/bufferViews/0/buffer"},
    {"'byteLength': 36, 'byteStride': 0", "'byteLength': 4294967332", SN_ERROR_OUT_OF_BOUNDS,
     "/bufferViews/0"},
    {"'byteLength': 36", "'byteLength': 35", SN_ERROR_OUT_OF_BOUNDS, "/accessors/0"},
    {"'byteStride': 0", "'byteStride': 8", SN_ERROR_INVALID_VALUE, "/accessors/0"},
    {"5126", "5124", SN_ERROR_INVALID_VALUE, "/accessors/0/componentType"},
    {"'VEC3'", "'VEC5'", SN_ERROR_INVALID_VALUE, "/accessors/0/type"},
    {"'count': 3", "'count':-3", SN_ERROR_INVALID_VALUE, "/accessors/0/count"},
    {"'count': 3", "'other': 3", SN_ERROR_MISSING_PROPERTY, "/accessors/0"},
    {"'type': 'MAT4', 'count': 1", "'type':'MAT4','count':1e10", SN_ERROR_LIMIT, "/accessors/6"},
    {"'count': 2", "'count': 4", SN_ERROR_COUNT_MISMATCH, "/accessors/5/sparse"},
    {"'VEC2', 'count': 3", "'VEC2', 'count': 2", SN_ERROR_OUT_OF_BOUNDS, "/accessors/5/sparse/indices"},
    {"'byteOffset': 1,", "'byteOffset': 2,", SN_ERROR_OUT_OF_BOUNDS, "/accessors/5/sparse/indices"},
    {"5121}", "5120}", SN_ERROR_INVALID_VALUE, "/accessors/5/sparse/indices"},
    {"'bufferView': 4", "'bufferView': 5", SN_ERROR_BAD_REFERENCE, "/images/0/bufferView"},
    {"[{}]", "[[]]", SN_ERROR_INVALID_VALUE, "/samplers/0"},
    {"'source': 0", "'source': 1", SN_ERROR_BAD_REFERENCE, "/textures/0/source"},
    {"'sampler': 0", "'sampler': 1", SN_ERROR_BAD_REFERENCE, "/textures/0/sampler"},
    {"'MASK'", "'mask'", SN_ERROR_INVALID_VALUE, "/materials/0/alphaMode"},
    {"true", "1", SN_ERROR_INVALID_VALUE, "/materials/0/doubleSided"},
    {"'index': 0", "'index': 1", SN_ERROR_BAD_REFERENCE, "/materials/0/normalTexture/index"},
    {"'mode': 4", "'mode': 7", SN_ERROR_INVALID_VALUE, PRIMITIVE "/mode"},
    {"'material': 0", "'material': 1", SN_ERROR_BAD_REFERENCE, PRIMITIVE "/material"},
    {"'indices': 1", "'indices': 2", SN_ERROR_INVALID_VALUE, PRIMITIVE "/indices"},
    {"{'POSITION': 0}", "{'POSITION': 3}", SN_ERROR_INVALID_VALUE, PRIMITIVE "/targets/0/POSITION"},
    {"'NORMAL': 0", "'NORMAL':''", SN_ERROR_INVALID_VALUE, PRIMITIVE "/attributes/NORMAL"},
    {"'JOINTS_0': 4", "'JOINTS_0': 0", SN_ERROR_INVALID_VALUE, PRIMITIVE "/attributes/JOINTS_0"},
    {"'_ID': 1", "'_ID': 6", SN_ERROR_COUNT_MISMATCH, PRIMITIVE "/attributes/_ID"},
    {"'joints': [1]", "'joints': [3]", SN_ERROR_BAD_REFERENCE, "/skins/0/joints/0"},
    {"'joints': [1], ", "'joints':[1,2],", SN_ERROR_COUNT_MISMATCH, "/skins/0/inverseBindMatrices"},
    {"'yfov'", "'xfov'", SN_ERROR_MISSING_PROPERTY, "/cameras/0/perspective"},
    {"'mesh': 0", "'mesh': 1", SN_ERROR_BAD_REFERENCE, "/nodes/0/mesh"},
    {"[1, 2]", "[1, 1]", SN_ERROR_BAD_HIERARCHY, "/nodes/0/children/1"},
    {"[1, 2]", "[1.5]", SN_ERROR_INVALID_VALUE, "/nodes/0/children/0"},
    {"[ ]", "[2]", SN_ERROR_BAD_HIERARCHY, "/nodes/1/children/0"},
    {"[1, 2]", "[0]", SN_ERROR_BAD_HIERARCHY, "/nodes/0"},
    {"1e00", "1e39", SN_ERROR_INVALID_VALUE, "/nodes/2/scale"},
    {"1e00", "null", SN_ERROR_INVALID_VALUE, "/nodes/2/scale/2"},
    {"1e00", "1, 1", SN_ERROR_COUNT_MISMATCH, "/nodes/2/scale"},
    {"'scene': 0", "'scene': 1", SN_ERROR_BAD_REFERENCE, "/scene"},
    {"'nodes': [0]", "'nodes': [3]", SN_ERROR_BAD_REFERENCE, "/scenes/0/nodes/0"},
    {"'output': 0", "'output': 3", SN_ERROR_INVALID_VALUE, "/animations/0/samplers/0/output"},
    {"5126, 'type': 'SCALAR', 'count': 3", "5126, 'type': 'SCALAR', 'count': 2", SN_ERROR_COUNT_MISMATCH,
     "/animations/0/samplers/0"},
    {"[{'sampler': 0", "[{'sampler': 1", SN_ERROR_BAD_REFERENCE, "/animations/0/channels/0/sampler"},
    {"'node': 1", "'node': 3", SN_ERROR_BAD_REFERENCE, "/animations/0/channels/0/target/node"},
};

static void names_each_fault_and_its_place(void** state) {
    test_fixture* fixture = *state;
    const test_bytes sound = make_full_glb(fixture);
    sn_load_options options = SN_LOAD_OPTIONS_INIT;
    options.name = "upload";
    assert_ok(fixture, test_try_load(fixture, &sound, &options, NULL));
    assert_int_equal(fixture->logged_count, 0);
    for (size_t i = 0; i < SN_COUNT_OF(faults); i++) {
        test_bytes file = sound;
        plant(&file, faults[i].before, faults[i].after);
        assert_status(fixture, test_try_load(fixture, &file, &options, NULL), faults[i].code);
        assert_string_equal(fixture->error.pointer, faults[i].pointer);
        assert_string_equal(fixture->error.file, "upload");
    }
}

static void says_what_a_file_is_instead(void** state) {
    test_fixture* fixture = *state;
    static const char* const cases[][2] = {
        {"", "empty"},
        {"version https://git-lfs", "LFS"},
        {"\n<!DOCTYPE html>", "HTML"},
        {"// a model\n{}", "comment"},
        {"PK\3\4", "zip"},
        {"Kaydara FBX Binary", "FBX"},
        {"\xff\xfe{", "UTF-16"},
        {"v 0 0 0", "not glTF"},
        {"{}", "not glTF"},
    };
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        test_bytes file = test_make_json("%s", cases[i][0]);
        assert_status(fixture, test_try_load(fixture, &file, NULL, NULL), SN_ERROR_UNKNOWN_FORMAT);
        assert_non_null(strstr(fixture->error.message, cases[i][1]));
    }
    test_bytes file = test_make_json("{\n" TEST_ASSET ",\n  }");
    assert_status(fixture, test_try_load(fixture, &file, NULL, NULL), SN_ERROR_SYNTAX);
    assert_true(fixture->error.line == 3 && fixture->error.column == 3);
}

static void refuses_a_glb_cut_anywhere(void** state) {
    test_bytes file = make_full_glb(*state);
    while (--file.size >= strlen("glTF")) {
        assert_status(*state, test_try_load(*state, &file, NULL, NULL), SN_ERROR_TRUNCATED);
    }
}

// A few kilobytes that stand for a great deal: `primitive_count` uses of one large accessor, drawn by each
// node.
static sn_status load_repetitions(test_fixture* fixture, int primitive_count, int node_count) {
    test_document document = {0};
    test_add_accessor(&document, TEST_FLOATS(VEC3, 3000000));
    char members[12000];
    FILE* stream = fmemopen(members, sizeof members, "w");
    fputs("'meshes': [{'primitives': [", stream);
    for (int i = 0; i < primitive_count; i++) {
        fprintf(stream, "%s{'attributes':{'POSITION':0}}", i ? "," : "");
    }
    fputs("]}], 'nodes': [{}", stream);
    for (int i = 0; i < node_count; i++) {
        fputs(",{'mesh':0}", stream);
    }
    fputs("]", stream);
    fclose(stream);
    test_bytes file = test_make_glb(&document, members);
    return test_try_load(fixture, &file, NULL, NULL);
}

static void limits_what_sharing_multiplies(void** state) {
    test_fixture* fixture = *state;
    assert_status(fixture, load_repetitions(fixture, 250, 0), SN_ERROR_LIMIT);
    assert_non_null(strstr(fixture->error.message, "8589934592"));
    assert_status(fixture, load_repetitions(fixture, 100, 11), SN_ERROR_LIMIT);
    assert_string_equal(fixture->error.pointer, "/nodes/11");
}

static void survives_each_failed_allocation(void** state) {
    test_fixture* fixture = *state;
    test_bytes file = make_full_glb(fixture);
    test_fail_each_allocation(fixture, &file);
}

// Changing a digit keeps the syntax, so the damage reaches the later steps.
static void survives_changed_digits(void** state) {
    test_fixture* fixture = *state;
    test_bytes file = make_full_glb(fixture);
    uint32_t refused_count = 0;
    for (size_t at = 0; at < file.size; at++) {
        uint8_t original = file.start[at];
        for (uint8_t digit = '0'; original >= '0' && original <= '9' && digit <= '9'; digit++) {
            file.start[at] = digit;
            refused_count += test_try_load(fixture, &file, NULL, NULL) != SN_OK;
        }
        file.start[at] = original;
    }
    assert_true(refused_count > 500);
}

static void recognises_version_1_where_it_is_not_stated(void** state) {
    test_bytes bare = test_make_json("{'meshes': {'box': {}}}");
    test_bytes with_asset = test_make_json("{'asset': {'premultipliedAlpha': true}, 'nodes': {}}");
    assert_status(*state, test_try_load(*state, &bare, NULL, NULL), SN_ERROR_UNSUPPORTED_VERSION);
    assert_status(*state, test_try_load(*state, &with_asset, NULL, NULL), SN_ERROR_UNSUPPORTED_VERSION);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(names_each_fault_and_its_place),
        fixture_test(says_what_a_file_is_instead),
        fixture_test(refuses_a_glb_cut_anywhere),
        fixture_test(limits_what_sharing_multiplies),
        fixture_test(survives_each_failed_allocation),
        fixture_test(survives_changed_digits),
        fixture_test(recognises_version_1_where_it_is_not_stated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
