// A document that uses every extension at once, with each of its allocations failing in turn.
#include "formats/document.h"
#include "formats/draco_encoder.h"
#include "image/ktx2_writer.h"

#include <meshoptimizer.h>
#include <webp/encode.h>

#include <stdio.h>

// View 0 is a Draco stream, 1 a KTX2 file, 2 a WebP file and 3 a PNG file.
static void add_encoded_views(test_fixture* fixture, test_document* document) {
    uint8_t draco[512];
    test_add_view(document, NULL, draco,
                  test_encode_draco_square(TEST_DRACO_EDGEBREAKER, 1, draco, sizeof draco), 0);
    test_ktx2 content = test_describe_solid_ktx2(4, 4, 2);
    test_stream ktx2 = test_write_ktx2(&content);
    test_add_view(document, NULL, ktx2.bytes, test_get_size(&ktx2), 0);
    uint8_t* webp;
    size_t webp_size = WebPEncodeLosslessRGBA((const uint8_t[]){1, 2, 3, 255}, 1, 1, 4, &webp);
    test_add_view(document, NULL, webp, webp_size, 0);
    WebPFree(webp);
    test_bytes png = test_make_png(fixture, 1);
    test_add_view(document, NULL, png.start, png.size, 0);
}

// A view of one key time, and an accessor over it.
static void add_meshopt_time(test_document* document, const char* extension) {
    uint8_t* stream = document->binary + document->binary_size;
    size_t size = meshopt_encodeVertexBuffer(stream, sizeof document->binary - document->binary_size,
                                             &(float){1}, 1, 4);
    size_t length = strlen(document->views);
    snprintf(document->views + length, sizeof document->views - length,
             ", {'buffer': 1, 'byteLength': 4, 'extensions': {'%s': {'buffer': 0, 'byteOffset': %u, "
             "'byteLength': %zu, 'mode': 'ATTRIBUTES', 'count': 1, 'byteStride': 4}}}",
             extension, document->binary_size, size);
    document->binary_size += (uint32_t)sn_align_up(size, 4);
    char accessor[128];
    snprintf(accessor, sizeof accessor, "'bufferView': %u, " TEST_FLOATS(SCALAR, 1), document->view_count++);
    test_add_accessor(document, accessor);
}

static test_bytes make_glb(test_fixture* fixture) {
    test_document document = {.more_buffers = ", {'byteLength': 4}"};
    add_encoded_views(fixture, &document);
    test_add_accessor(&document, TEST_FLOATS(VEC3, 4));
    test_add_values(&document, "'componentType': 5121, 'type': 'VEC2', 'count': 4", uint8_t, 0, 0, 1, 0, 0, 1,
                    1, 1);
    add_meshopt_time(&document, "EXT_meshopt_compression");
    add_meshopt_time(&document, "KHR_meshopt_compression");
    test_add_accessor(&document, TEST_FLOATS(VEC3, 2));
    return test_make_glb(
        &document,
        "'extensionsUsed': ['KHR_mesh_quantization', 'ACME_unknown'], "
        "'extensions': {'KHR_xmp_json_ld': {'packets': [{'dc:title': 'All'}]}, "
        "  'KHR_lights_punctual': {'lights': [{'type': 'point'}]}, "
        "  'KHR_materials_variants': {'variants': [{'name': 'other'}]}}, "
        "'images': [{'bufferView': 1}, {'bufferView': 2}, {'bufferView': 3}], "
        "'textures': [{'extensions': {'KHR_texture_basisu': {'source': 0}}}, "
        "  {'extensions': {'EXT_texture_webp': {'source': 1}}}, {'source': 2}], "
        "'materials': [{'extensions': {'KHR_materials_unlit': {}, 'KHR_xmp_json_ld': {'packet': 0}}}, "
        "  {'emissiveTexture': {'index': 0, 'extensions': {'KHR_texture_transform': {'scale': [2, 2]}}}}], "
        "'meshes': [{'primitives': [{'attributes': {}}, {'material': 0, "
        "  'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}, 'extensions': {"
        "  'KHR_draco_mesh_compression': {'bufferView': 0, 'attributes': {'POSITION': 0}}, "
        "  'KHR_materials_variants': {'mappings': [{'material': 1, 'variants': [0]}]}}}]}], "
        "'nodes': [{'mesh': 0, 'extensions': {'KHR_node_visibility': {'visible': false}, "
        "  'KHR_lights_punctual': {'light': 0}, "
        "  'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': 4}}}}], "
        "'animations': [{'samplers': [{'input': 2, 'output': 3}], 'channels': [{'sampler': 0, "
        "  'target': {'path': 'pointer', 'extensions': {'KHR_animation_pointer': "
        "  {'pointer': '/materials/1/alphaCutoff'}}}}]}]");
}

static void survives_each_failed_allocation(void** state) {
    test_fixture* fixture = *state;
    test_bytes file = make_glb(fixture);
    sn_model* model;
    assert_ok(fixture, test_try_load(fixture, &file, NULL, &model));
    const sn_model_counts* counts = sn_model_get_counts(model);
    assert_true(counts->images == 3 && counts->lights == 1 && counts->variants == 1 && counts->packets == 1);
    assert_int_equal(sn_model_get_primitive(model, (sn_primitive_id){0})->index_count, 6);
    assert_int_equal(sn_model_get_node(model, (sn_node_id){0})->copy_count, 2);
    assert_near(sn_model_get_clip(model, (sn_clip_id){0})->duration, 1, 0);
    test_check_warning(model, 2, SN_WARNING_CONTENT_IGNORED, "/meshes/0/primitives/0");
    sn_model_release(model);
    test_fail_each_allocation(fixture, &file);
}

int main(void) {
    const struct CMUnitTest tests[] = {fixture_test(survives_each_failed_allocation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
