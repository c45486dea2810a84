// Loading quantized attributes, and views under EXT_ and KHR_meshopt_compression.
#include "formats/document.h"

#include <meshoptimizer.h>
#include <stdio.h>

#define EXT "EXT_meshopt_compression"
#define KHR "KHR_meshopt_compression"
#define POINTS "'meshes': [{'primitives': [{'mode': 0, 'attributes': {'POSITION': 0}}]}]"

static const float corners[] = {0, 0, 0, 1.5f, 0, 0, 0, -2, 0, 1, 1, 0.25f};

// Appends a view whose own buffer is 1. `members` follow the extension's range.
static void add_stream(test_document* document, const char* extension, const uint8_t* bytes, size_t size,
                       size_t decoded_size, const char* members) {
    size_t length = strlen(document->views);
    snprintf(document->views + length, sizeof document->views - length,
             "%s{'buffer': 1, 'byteLength': %zu, 'extensions': {'%s': {'buffer': 0, 'byteOffset': %u, "
             "'byteLength': %zu, %s}}}",
             length ? ", " : "", decoded_size, extension, document->binary_size, size, members);
    memcpy(document->binary + document->binary_size, bytes, size);
    document->binary_size += (uint32_t)sn_align_up(size, 4);
    document->view_count++;
}

static void add_accessor(test_document* document, const char* members) {
    char text[256];
    snprintf(text, sizeof text, "'bufferView': %u, %s", document->view_count - 1, members);
    test_add_accessor(document, text);
}

static void add_attribute(test_document* document, const char* accessor, const void* four_elements,
                          size_t stride, const char* filter) {
    uint8_t bytes[512];
    size_t size = meshopt_encodeVertexBuffer(bytes, sizeof bytes, four_elements, 4, stride);
    char members[128];
    snprintf(members, sizeof members, "'mode': 'ATTRIBUTES', 'count': 4, 'byteStride': %zu, 'filter': '%s'",
             stride, filter);
    add_stream(document, EXT, bytes, size, 4 * stride, members);
    add_accessor(document, accessor);
}

static test_document make_corners(void) {
    test_document document = {0};
    add_attribute(&document, TEST_FLOATS(VEC3, 4), corners, 12, "NONE");
    return document;
}

static test_bytes make_glb(test_document document, const char* fallback, const char* members) {
    document.more_buffers = fallback;
    return test_make_glb(&document, members);
}

static test_bytes make_filtered_glb(void) {
    static const float directions[] = {0, 0, -1, 1, 0.6f, 0.8f, 0, -1, 1, 0, 0, 1, 0, -1, 0, 1};
    static const float rotations[] = {0, 0, 0, 1, 0.6f, 0, 0.8f, 0, 1, 0, 0, 0, 0.5f, 0.5f, 0.5f, 0.5f};
    test_document document = {0};
    uint32_t elements[12];
    meshopt_encodeFilterExp(elements, 4, 12, 16, corners);
    add_attribute(&document, TEST_FLOATS(VEC3, 4), elements, 12, "EXPONENTIAL");
    meshopt_encodeFilterOct(elements, 4, 8, 14, directions);
    add_attribute(&document, "'componentType': 5122, 'normalized': true, 'type': 'VEC4', 'count': 4",
                  elements, 8, "OCTAHEDRAL");
    meshopt_encodeFilterQuat(elements, 4, 8, 14, rotations);
    add_attribute(&document, "'componentType': 5122, 'normalized': true, 'type': 'VEC4', 'count': 4",
                  elements, 8, "QUATERNION");
    // Version 1, with planes that are all zero: every element is the baseline.
    static const uint8_t colors[26] = {0xa1, 0xaa, [21] = 102, 51, 0, 0xff, 0};
    add_stream(&document, KHR, colors, sizeof colors, 16,
               "'mode': 'ATTRIBUTES', 'count': 4, 'byteStride': 4, 'filter': 'COLOR'");
    add_accessor(&document, "'componentType': 5121, 'normalized': true, 'type': 'VEC4', 'count': 4");

    static const unsigned indices[] = {0, 1, 2, 2, 1, 3};
    uint8_t bytes[256];
    meshopt_encodeIndexVersion(1);
    add_stream(&document, KHR, bytes, meshopt_encodeIndexBuffer(bytes, sizeof bytes, indices, 6), 12,
               "'mode': 'TRIANGLES', 'count': 6, 'byteStride': 2");
    add_accessor(&document, "'componentType': 5123, 'type': 'SCALAR', 'count': 6");
    add_stream(&document, EXT, bytes, meshopt_encodeIndexSequence(bytes, sizeof bytes, indices + 2, 4), 16,
               "'mode': 'INDICES', 'count': 4, 'byteStride': 4");
    add_accessor(&document, "'componentType': 5125, 'type': 'SCALAR', 'count': 4");
    return make_glb(document, ", {'byteLength': 200}",
                    "'extensionsRequired': ['" EXT "', '" KHR "'], 'meshes': [{'primitives': [{'indices': 4, "
                    "'attributes': {'POSITION': 0, '_DIRECTION': 1, '_ROTATION': 2, 'COLOR_0': 3}}, "
                    "{'mode': 1, 'indices': 5, 'attributes': {'POSITION': 0}}]}]");
}

static void reads_every_mode_and_filter(void** state) {
    test_bytes glb = make_filtered_glb();
    sn_model* model;
    assert_ok(*state, test_try_load(*state, &glb, NULL, &model));
    assert_int_equal(sn_model_get_counts(model)->warnings, 0);
    const sn_primitive* primitive = sn_model_get_primitive(model, (sn_primitive_id){0});
    assert_memory_equal(primitive->positions, corners, sizeof corners);
    assert_values(primitive->indices, uint32_t, 0, 1, 2, 2, 1, 3);
    assert_values(primitive->colors + 3, float, 0.6f, 0.4f, 0.2f, 1);
    const float* direction = sn_primitive_find_attribute(primitive, "_DIRECTION")->values + 4;
    const float* rotation = sn_primitive_find_attribute(primitive, "_ROTATION")->values + 4;
    for (size_t i = 0; i < 4; i++) {
        assert_near(direction[i], ((float[]){0.6f, 0.8f, 0, -1})[i], 1e-3);
        assert_near(rotation[i], ((float[]){0.6f, 0, 0.8f, 0})[i], 1e-3);
    }
    assert_values(sn_model_get_primitive(model, (sn_primitive_id){1})->indices, uint32_t, 2, 2, 1, 3);
    sn_model_release(model);
}

static void never_opens_a_fallback_buffer(void** state) {
    static const char* const fallbacks[] = {
        ", {'byteLength': 1e15}",
        ", {'byteLength': 48, 'uri': 'absent.bin'}",
        ", {'byteLength': 48}, {'byteLength': 9, 'uri': 'absent.bin', 'extensions': {'" KHR
        "': {'fallback': true}}}",
    };
    for (size_t i = 0; i < SN_COUNT_OF(fallbacks); i++) {
        test_bytes glb = make_glb(make_corners(), fallbacks[i], POINTS);
        assert_ok(*state, test_try_load(*state, &glb, NULL, NULL));
    }
}

static void check_fault(test_fixture* fixture, test_document document, sn_status code, const char* pointer) {
    test_bytes glb =
        make_glb(document, ", {'byteLength': 48, 'extensions': {'" EXT "': {'fallback': true}}}", POINTS);
    sn_load_options options = SN_LOAD_OPTIONS_INIT;
    options.limits.decoded_bytes = 4000;
    assert_status(fixture, test_try_load(fixture, &glb, &options, NULL), code);
    assert_string_equal(fixture->error.pointer, pointer);
}

static void gives_each_fault_its_place(void** state) {
    static const struct {
        size_t decoded_size;
        const char* members;
        sn_status code;
        const char* property;
    } cases[] = {
        {48, "'count': 4, 'byteStride': 12", SN_ERROR_MISSING_PROPERTY, ""},
        {48, "'mode': 'ZIP', 'count': 4, 'byteStride': 12", SN_ERROR_INVALID_VALUE, "/mode"},
        {48, "'mode': 'ATTRIBUTES', 'filter': 'BLUR', 'count': 4, 'byteStride': 12", SN_ERROR_INVALID_VALUE,
         "/filter"},
        {48, "'mode': 'ATTRIBUTES', 'count': 8, 'byteStride': 6", SN_ERROR_INVALID_VALUE, ""},
        {48, "'mode': 'ATTRIBUTES', 'count': 5, 'byteStride': 12", SN_ERROR_COUNT_MISMATCH, ""},
        {48, "'mode': 'ATTRIBUTES', 'count': 12, 'byteStride': 4", SN_ERROR_INVALID_VALUE, ""},
        {48, "'mode': 'TRIANGLES', 'count': 12, 'byteStride': 4", SN_ERROR_INVALID_VALUE, ""},
        {4800, "'mode': 'ATTRIBUTES', 'count': 400, 'byteStride': 12", SN_ERROR_LIMIT, ""},
        {1200000000, "'mode': 'ATTRIBUTES', 'count': 1e8, 'byteStride': 12", SN_ERROR_INVALID_VALUE, ""},
    };
    uint8_t bytes[512];
    size_t size = meshopt_encodeVertexBuffer(bytes, sizeof bytes, corners, 4, 12);
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        test_document document = make_corners();
        add_stream(&document, KHR, bytes, size, cases[i].decoded_size, cases[i].members);
        char pointer[128];
        snprintf(pointer, sizeof pointer, "/bufferViews/1/extensions/" KHR "%s", cases[i].property);
        check_fault(*state, document, cases[i].code, pointer);
    }
    test_document document = make_corners();
    document.binary_size -= 4;
    check_fault(*state, document, SN_ERROR_OUT_OF_BOUNDS, "/bufferViews/0/extensions/" EXT);
    document = make_corners();
    snprintf(document.views, sizeof document.views, "{'buffer': 1, 'byteLength': 48}");
    check_fault(*state, document, SN_ERROR_INVALID_VALUE, "/bufferViews/0");
}

static void survives_each_failed_allocation(void** state) {
    test_bytes glb = make_filtered_glb();
    test_fail_each_allocation(*state, &glb);
}

static void reads_quantized_attributes_and_targets(void** state) {
    test_document document = {0};
    test_add_view(&document, "'componentType': 5122, 'type': 'VEC3', 'count': 2",
                  (int16_t[]){-300, 0, 7, 99, 1, 2, 32767, 99}, 16, 8);
    test_add_view(&document, "'componentType': 5120, 'normalized': true, 'type': 'VEC3', 'count': 2",
                  (int8_t[]){-128, 0, 0, 99, 0, 127, 0, 99}, 8, 4);
    test_add_values(&document, "'componentType': 5123, 'type': 'VEC2', 'count': 2", uint16_t, 0, 4095, 65535,
                    1);
    sn_model* model =
        test_load(*state, &document,
                  "'extensionsRequired': ['KHR_mesh_quantization'], 'meshes': [{'primitives': [{'mode': 0, "
                  "'attributes': {'POSITION': 0, 'NORMAL': 1, 'TEXCOORD_0': 2}, "
                  "'targets': [{'POSITION': 1, 'NORMAL': 1}]}]}]");
    const sn_primitive* primitive = sn_model_get_primitive(model, (sn_primitive_id){0});
    assert_values(primitive->positions, float, -300, 0, 7, 1, 2, 32767);
    assert_values(primitive->normals, float, -1, 0, 0, 0, 1, 0);
    assert_values(primitive->uvs[0], float, 0, 4095, 65535, 1);
    assert_values(primitive->targets[0].positions, float, -1, 0, 0, 0, 1, 0);
    assert_int_equal(sn_model_get_counts(model)->warnings, 0);
    sn_model_release(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(reads_every_mode_and_filter),
        fixture_test(never_opens_a_fallback_buffer),
        fixture_test(gives_each_fault_its_place),
        fixture_test(survives_each_failed_allocation),
        fixture_test(reads_quantized_attributes_and_targets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
