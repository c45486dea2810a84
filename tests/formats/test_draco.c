// Loading primitives under KHR_draco_mesh_compression.
#include "formats/document.h"
#include "formats/draco_encoder.h"

#include <stdio.h>

#define PRIMITIVE "/meshes/0/primitives/0"
#define EXTENSION PRIMITIVE "/extensions/KHR_draco_mesh_compression"
#define DRACO(view, ids) \
    "'extensions': {'KHR_draco_mesh_compression': {'bufferView': " view ", 'attributes': {" ids "}}}"
#define SKINNED "'POSITION': 0, 'JOINTS_0': 1, 'WEIGHTS_0': 2"
#define SKINNED_PRIMITIVE "'attributes': {" SKINNED "}, " DRACO("0", SKINNED)
#define PLAIN_PRIMITIVE "'attributes': {'POSITION': 0}, " DRACO("0", "'POSITION': 0")
#define VERSION_OFFSET 5 // major, then minor
#define HEADER_SIZE 11

static void add_square(test_document* document, test_draco_method method, uint8_t side) {
    uint8_t bytes[512];
    size_t size = test_encode_draco_square(method, side, bytes, sizeof bytes);
    assert_true(size > 0);
    test_add_view(document, NULL, bytes, size, 0);
}

// View 0 is the stream. Accessors 0 to 2 are its attributes, with the joints widened, and 3 its indices.
static test_document make_square(test_draco_method method) {
    test_document document = {0};
    add_square(&document, method, 1);
    test_add_accessor(&document, TEST_FLOATS(VEC3, 4));
    test_add_accessor(&document, "'componentType': 5123, 'type': 'VEC4', 'count': 4");
    test_add_accessor(&document, TEST_FLOATS(VEC4, 4));
    test_add_accessor(&document, "'componentType': 5123, 'type': 'SCALAR', 'count': 6");
    return document;
}

static test_bytes make_glb(const test_document* document, const char* primitives) {
    char members[4096];
    snprintf(members, sizeof members,
             "'extensionsRequired': ['KHR_draco_mesh_compression'], 'meshes': [{'primitives': [{%s}]}]",
             primitives);
    return test_make_glb(document, members);
}

static sn_model* load(test_fixture* fixture, const test_document* document, const char* primitives) {
    test_bytes glb = make_glb(document, primitives);
    sn_model* model;
    assert_ok(fixture, test_try_load(fixture, &glb, NULL, &model));
    return model;
}

// Whatever order the method gave the corners.
static const sn_primitive* check_square(const sn_model* model, uint32_t index, float side,
                                        sn_topology topology) {
    const sn_primitive* primitive = sn_model_get_primitive(model, (sn_primitive_id){index});
    assert_int_equal(primitive->topology, topology);
    assert_int_equal(primitive->vertex_count, 4);
    assert_int_equal(primitive->index_count, topology == SN_POINTS ? 4 : 6);
    const sn_vec3* positions = primitive->positions;
    sn_vec3 sum = {0};
    for (uint32_t i = 0; i < 4; i++) {
        sum = sn_vec3_add(sum, positions[i]);
    }
    assert_vec3_near(sum, 2 * side, 2 * side, 0, 1e-4);
    for (uint32_t i = 0; topology == SN_TRIANGLES && i < 6; i += 3) {
        const uint32_t* corners = primitive->indices + i;
        assert_vec3_near(sn_vec3_cross(sn_vec3_sub(positions[corners[1]], positions[corners[0]]),
                                       sn_vec3_sub(positions[corners[2]], positions[corners[0]])),
                         0, 0, side * side, 1e-3);
    }
    return primitive;
}

static void reads_skinned_meshes_and_clouds_by_every_method(void** state) {
    for (test_draco_method method = 0; method <= TEST_DRACO_KD_TREE; method++) {
        bool is_mesh = method <= TEST_DRACO_EDGEBREAKER;
        test_document document = make_square(method);
        sn_model* model =
            load(*state, &document,
                 is_mesh ? "'indices': 3, " SKINNED_PRIMITIVE : "'mode': 0, " SKINNED_PRIMITIVE);
        const sn_primitive* primitive = check_square(model, 0, 1, is_mesh ? SN_TRIANGLES : SN_POINTS);
        for (uint32_t i = 0; i < 4; i++) {
            assert_near(primitive->joints[4 * i], primitive->positions[i].x, 1e-5);
            assert_near(primitive->joints[4 * i + 1], primitive->positions[i].y, 1e-5);
            assert_near(primitive->weights[4 * i], 1, 1e-5);
        }
        assert_int_equal(sn_model_get_counts(model)->warnings, 0);
        sn_model_release(model);
    }
}

static void takes_other_attributes_and_targets_from_their_views(void** state) {
    test_document document = make_square(TEST_DRACO_SEQUENTIAL_MESH);
    test_add_values(&document, TEST_FLOATS(VEC3, 4), float, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0, 0, -1);
    sn_model* model =
        load(*state, &document,
             "'targets': [{'POSITION': 4}], 'attributes': {'POSITION': 0, 'NORMAL': 4, 'COLOR_0': 0}, " DRACO(
                 "0", "'_UNUSED': 9, 'COLOR_0': 0, 'POSITION': 0"));
    const sn_primitive* primitive = check_square(model, 0, 1, SN_TRIANGLES);
    assert_vec3_near(primitive->normals[3], 0, 0, -1, 0);
    assert_vec3_near(primitive->targets[0].positions[1], 0, 1, 0, 0);
    assert_values(primitive->colors + 1, float, 1, 0, 0, 1);
    sn_model_release(model);
}

static void believes_the_decoded_counts(void** state) {
    static const char* const declared[] = {TEST_FLOATS(VEC3, 3), TEST_FLOATS(VEC3, 500)};
    for (size_t i = 0; i < SN_COUNT_OF(declared); i++) {
        test_document document = {0};
        add_square(&document, TEST_DRACO_EDGEBREAKER, 2);
        test_add_accessor(&document, declared[i]);
        test_add_accessor(&document, "'componentType': 5121, 'type': 'SCALAR', 'count': 9");
        sn_model* model = load(*state, &document, "'indices': 1, " PLAIN_PRIMITIVE);
        check_square(model, 0, 2, SN_TRIANGLES);
        test_check_warning(model, 1, SN_WARNING_CONTENT_IGNORED, PRIMITIVE "/attributes/POSITION");
        sn_model_release(model);
    }
}

static void shares_a_stream_between_modes(void** state) {
    test_document document = make_square(TEST_DRACO_EDGEBREAKER);
    sn_model* model =
        load(*state, &document,
             PLAIN_PRIMITIVE "}, {'mode': 5, " PLAIN_PRIMITIVE "}, {'mode': 0, " PLAIN_PRIMITIVE);
    const sn_primitive* list = check_square(model, 0, 1, SN_TRIANGLES);
    assert_ptr_equal(check_square(model, 1, 1, SN_TRIANGLES)->indices, list->indices);
    assert_ptr_equal(check_square(model, 2, 1, SN_POINTS)->positions, list->positions);
    sn_model_release(model);
}

// More streams than one batch holds, out of order and all through one accessor. The first comes again last.
#define STREAM_COUNT 11
static test_bytes make_many_squares(void) {
    test_document document = {0};
    test_add_accessor(&document, TEST_FLOATS(VEC3, 4));
    char primitives[2048];
    int length = 0;
    for (uint8_t i = 0; i <= STREAM_COUNT; i++) {
        add_square(&document, TEST_DRACO_EDGEBREAKER, (uint8_t)(i + 1));
        length += snprintf(primitives + length, sizeof primitives - (size_t)length,
                           "%s'attributes': {'POSITION': 0}, " DRACO("%d", "'POSITION': 0"), i ? "}, {" : "",
                           i * 3 % STREAM_COUNT);
    }
    return make_glb(&document, primitives);
}

static void keeps_many_streams_apart(void** state) {
    test_bytes glb = make_many_squares();
    sn_model* model;
    assert_ok(*state, test_try_load(*state, &glb, NULL, &model));
    for (uint32_t i = 0; i <= STREAM_COUNT; i++) {
        check_square(model, i, (float)(i * 3 % STREAM_COUNT + 1), SN_TRIANGLES);
    }
    sn_model_release(model);
    test_fail_each_allocation(*state, &glb);
}

static void check_fault(test_fixture* fixture, const test_document* document, const char* primitive,
                        sn_status code, const char* pointer) {
    test_bytes glb = make_glb(document, primitive);
    assert_status(fixture, test_try_load(fixture, &glb, NULL, NULL), code);
    assert_string_equal(fixture->error.pointer, pointer);
}

static void gives_each_fault_its_place(void** state) {
    static const struct {
        const char* primitive;
        sn_status code;
        const char* pointer;
    } cases[] = {
        {"'attributes': {}, 'extensions': {'KHR_draco_mesh_compression': {}}", SN_ERROR_MISSING_PROPERTY,
         EXTENSION},
        {"'attributes': {}, " DRACO("9", ""), SN_ERROR_BAD_REFERENCE, EXTENSION "/bufferView"},
        {"'attributes': {}, " DRACO("1", ""), SN_ERROR_INVALID_VALUE, EXTENSION},
        {"'attributes': {'POSITION': 0}, " DRACO("0", "'POSITION': 3"), SN_ERROR_BAD_REFERENCE,
         EXTENSION "/attributes/POSITION"},
        {"'attributes': {'POSITION': 0}, " DRACO("0", "'POSITION': 2"), SN_ERROR_COUNT_MISMATCH,
         EXTENSION "/attributes/POSITION"},
        {"'attributes': {'POSITION': 0}, " DRACO("0", "'POSITION': '0'"), SN_ERROR_INVALID_VALUE,
         EXTENSION "/attributes/POSITION"},
        {"'attributes': {'POSITION': 5}, " DRACO("0", "'POSITION': 0"), SN_ERROR_COUNT_MISMATCH,
         PRIMITIVE "/attributes/POSITION"},
        {"'attributes': {'_M': 6}, " DRACO("0", "'_M': 1"), SN_ERROR_INVALID_VALUE,
         PRIMITIVE "/attributes/_M"},
        {"'targets': [{'POSITION': 5}], " PLAIN_PRIMITIVE, SN_ERROR_COUNT_MISMATCH,
         PRIMITIVE "/targets/0/POSITION"},
    };
    test_document document = make_square(TEST_DRACO_EDGEBREAKER);
    test_add_values(&document, TEST_FLOATS(VEC3, 1), float, 0, 0, 0);
    test_add_accessor(&document, TEST_FLOATS(VEC3, 9) ", 'sparse': {'count': 1, 'values': {'bufferView': 1}, "
                                                      "'indices': {'bufferView': 1, 'componentType': 5121}}");
    test_add_accessor(&document, "'componentType': 5121, 'type': 'MAT2', 'count': 4");
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        check_fault(*state, &document, cases[i].primitive, cases[i].code, cases[i].pointer);
    }
}

static void refuses_other_versions(void** state) {
    for (test_draco_method method = TEST_DRACO_EDGEBREAKER; method <= TEST_DRACO_KD_TREE; method += 2) {
        for (size_t change = 0; change < 4; change++) {
            test_document document = make_square(method);
            uint8_t* number = &document.binary[VERSION_OFFSET + change / 2];
            *number = (uint8_t)(change % 2 ? *number + 1 : *number - 1);
            check_fault(*state, &document, PLAIN_PRIMITIVE, SN_ERROR_UNSUPPORTED_VERSION, EXTENSION);
        }
    }
}

static void refuses_a_stream_cut_anywhere(void** state) {
    uint8_t bytes[512];
    for (size_t size = test_encode_draco_square(TEST_DRACO_EDGEBREAKER, 1, bytes, sizeof bytes);
         size-- > 0;) {
        test_document document = {0};
        test_add_view(&document, NULL, bytes, size, 0);
        test_add_values(&document, TEST_FLOATS(VEC3, 1), float, 0, 0, 0);
        check_fault(*state, &document, PLAIN_PRIMITIVE, SN_ERROR_INVALID_VALUE, EXTENSION);
    }
}

static void checks_counts_before_the_library_allocates(void** state) {
    test_fixture* fixture = *state;
    for (test_draco_method method = 0; method <= TEST_DRACO_KD_TREE; method++) {
        test_document document = make_square(method);
        static const uint8_t huge_varint[] = {0xff, 0xff, 0xff, 0xff, 0x04}, huge_int[] = {0, 0, 0, 0x7f, 0};
        memcpy(document.binary + HEADER_SIZE + (method == TEST_DRACO_EDGEBREAKER ? 2 : 0),
               method <= TEST_DRACO_EDGEBREAKER ? huge_varint : huge_int, 5);
        check_fault(fixture, &document, PLAIN_PRIMITIVE, SN_ERROR_LIMIT, EXTENSION);
        assert_non_null(strstr(fixture->error.message, "--max-decoded-bytes"));
    }
    // The points alone fit; their attributes do not.
    test_document document = make_square(TEST_DRACO_SEQUENTIAL_CLOUD);
    document.binary[HEADER_SIZE + 3] = 0x10;
    check_fault(fixture, &document, PLAIN_PRIMITIVE, SN_ERROR_LIMIT, EXTENSION);
}

static void refuses_a_tree_of_more_points_than_its_cloud(void** state) {
    test_document document = make_square(TEST_DRACO_KD_TREE);
    size_t after_count = HEADER_SIZE + sizeof(uint32_t);
    uint8_t* tree_count = memmem(document.binary + after_count, document.binary_size - after_count,
                                 &(uint32_t){4}, sizeof(uint32_t));
    assert_non_null(tree_count);
    memset(tree_count, 0xff, sizeof(uint32_t));
    check_fault(*state, &document, PLAIN_PRIMITIVE, SN_ERROR_INVALID_VALUE, EXTENSION);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(reads_skinned_meshes_and_clouds_by_every_method),
        fixture_test(takes_other_attributes_and_targets_from_their_views),
        fixture_test(believes_the_decoded_counts),
        fixture_test(shares_a_stream_between_modes),
        fixture_test(keeps_many_streams_apart),
        fixture_test(gives_each_fault_its_place),
        fixture_test(refuses_other_versions),
        fixture_test(refuses_a_stream_cut_anywhere),
        fixture_test(checks_counts_before_the_library_allocates),
        fixture_test(refuses_a_tree_of_more_points_than_its_cloud),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
