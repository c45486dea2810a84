// Loading meshes: accessor forms, modes, attributes, influences and morph targets.
#include "formats/document.h"

static const sn_primitive* get_primitive(const sn_model* model, uint32_t index) {
    const sn_primitive* primitive = sn_model_get_primitive(model, (sn_primitive_id){index});
    assert_non_null(primitive);
    return primitive;
}

static void reads_interleaved_and_normalized_attributes(void** state) {
    static const struct {
        float position[3];
        uint16_t uv[2];
        uint8_t color[4];
    } vertices[] = {{{1, 2, 3}, {0, 65535}, {255, 0, 51, 9}}, {{4, 5, 6}, {13107, 0}, {0, 255, 0, 9}}};
    test_document document = {0};
    test_add_view(&document, TEST_FLOATS(VEC3, 2), vertices, sizeof vertices, sizeof *vertices);
    test_add_accessor(&document, "'bufferView': 0, 'byteOffset': 12, 'componentType': 5123, 'normalized': "
                                 "true, 'type': 'VEC2', 'count': 2");
    test_add_accessor(
        &document,
        "'bufferView': 0.0, 'byteOffset': 1.6e1, 'componentType': 5121, 'type': 'VEC3', 'count': 2");
    sn_model* model =
        test_load(*state, &document,
                  "'meshes': [{'primitives': [{'mode': 0, 'extras': [1], 'attributes': "
                  "{'POSITION': 0, 'TEXCOORD_1': 1, 'COLOR_0': 2, '_HEAT': 2, 'TEXCOORD_2': 1}}]}]");
    const sn_primitive* primitive = get_primitive(model, 0);
    assert_values(primitive->positions, float, 1, 2, 3, 4, 5, 6);
    assert_null(primitive->uvs[0]);
    assert_values(primitive->uvs[1], float, 0, 1, 0.2f, 0);
    assert_values(primitive->colors, float, 1, 0, 0.2f, 1, 0, 1, 0, 1);
    assert_string_equal(primitive->extras, "[1]");
    assert_int_equal(primitive->attribute_count, 2);
    assert_int_equal(sn_primitive_find_attribute(primitive, "_HEAT")->width, 3);
    assert_values(sn_primitive_find_attribute(primitive, "_HEAT")->values, float, 255, 0, 51, 0, 255, 0);
    assert_values(sn_primitive_find_attribute(primitive, "TEXCOORD_2")->values, float, 0, 1, 0.2f, 0);
    sn_model_release(model);
}

static void reads_each_index_size_and_shares_vertices(void** state) {
    test_document document = test_make_triangle();
    test_add_values(&document, "'componentType': 5121, 'type': 'SCALAR', 'count': 3", uint8_t, 2, 0, 1);
    test_add_values(&document, "'componentType': 5123, 'type': 'SCALAR', 'count': 3", uint16_t, 2, 0, 1);
    test_add_values(&document, "'componentType': 5125, 'type': 'SCALAR', 'count': 3", uint32_t, 2, 0, 1);
    sn_model* model = test_load(*state, &document,
                                "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1}, "
                                "{'attributes': {'POSITION': 0}, 'indices': 2}, {'attributes': {'POSITION': "
                                "0}, 'indices': 3}, {'attributes': {}}]}]");
    for (uint32_t i = 0; i < 3; i++) {
        assert_values(get_primitive(model, i)->indices, uint32_t, 2, 0, 1);
        assert_ptr_equal(get_primitive(model, i)->positions, get_primitive(model, 0)->positions);
    }
    assert_int_equal(sn_model_get_counts(model)->primitives, 3);
    test_check_warning(model, 1, SN_WARNING_CONTENT_IGNORED, "/meshes/0/primitives/3");
    sn_model_release(model);
}

static void reads_all_seven_modes(void** state) {
    static const struct {
        sn_topology topology;
        uint32_t count, indices[8];
    } modes[] = {
        {SN_POINTS, 4, {0, 1, 2, 3}},
        {SN_LINES, 4, {0, 1, 2, 3}},
        {SN_LINES, 8, {0, 1, 1, 2, 2, 3, 3, 0}},
        {SN_LINES, 6, {0, 1, 1, 2, 2, 3}},
        {SN_TRIANGLES, 3, {0, 1, 2}},
        {SN_TRIANGLES, 6, {0, 1, 2, 1, 3, 2}},
        {SN_TRIANGLES, 6, {1, 2, 0, 2, 3, 0}},
    };
    test_document document = {0};
    test_add_accessor(&document, TEST_FLOATS(VEC3, 4));
    for (size_t mode = 0; mode < SN_COUNT_OF(modes); mode++) {
        test_bytes members = test_make_json(
            "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'mode': %zu}]}]", mode);
        sn_model* model = test_load(*state, &document, (const char*)members.start);
        const sn_primitive* primitive = get_primitive(model, 0);
        assert_int_equal(primitive->topology, modes[mode].topology);
        assert_int_equal(primitive->index_count, modes[mode].count);
        assert_memory_equal(primitive->indices, modes[mode].indices, modes[mode].count * sizeof(uint32_t));
        sn_model_release(model);
    }
}

#define SPARSE                                                                                        \
    ", 'sparse': {'count': 2, 'indices': {'bufferView': 1, 'byteOffset': 2, 'componentType': 5123}, " \
    "'values': {'bufferView': 2}}"

static void reads_sparse_morph_targets_with_weights_and_names(void** state) {
    test_document document = test_make_triangle();
    test_add_values(&document, NULL, uint16_t, 9, 0, 2);
    test_add_values(&document, NULL, float, 1, 2, 3, 4, 5, 6);
    test_add_accessor(&document, TEST_FLOATS(VEC3, 3) SPARSE);
    test_add_accessor(&document, "'bufferView': 0, " TEST_FLOATS(VEC3, 3) SPARSE);
    sn_model* model = test_load(*state, &document,
                                "'meshes': [{'weights': [0.5, 0.25], 'extras': {'targetNames': ['smile']}, "
                                "'primitives': [{'attributes': {'POSITION': 0}, "
                                "'targets': [{'POSITION': 1, 'COLOR_0': 1}, {'NORMAL': 2, 'TANGENT': 0}]}, "
                                "{'attributes': {'POSITION': 0}}]}], "
                                "'nodes': [{'mesh': 0}, {'mesh': 0, 'weights': [1]}]");
    const sn_morph_target* targets = get_primitive(model, 0)->targets;
    assert_values(targets[0].positions, float, 1, 2, 3, 0, 0, 0, 4, 5, 6);
    assert_values(targets[0].colors, float, 1, 2, 3, 0, 0, 0, 0, 0, 4, 5, 6, 0);
    assert_values(targets[1].normals, float, 1, 2, 3, 1, 0, 0, 4, 5, 6);
    assert_values(targets[1].tangents, float, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    assert_null(targets[1].positions);
    const sn_mesh* mesh = sn_model_get_mesh(model, (sn_mesh_id){0});
    assert_int_equal(mesh->target_count, 2);
    assert_string_equal(mesh->target_names[0], "smile");
    assert_string_equal(mesh->target_names[1], "");
    assert_values(sn_model_get_node(model, (sn_node_id){0})->weights, float, 0.5f, 0.25f);
    assert_values(sn_model_get_node(model, (sn_node_id){1})->weights, float, 1, 0);
    test_check_warning(model, 1, SN_WARNING_CONTENT_IGNORED, "/nodes/1/weights");
    sn_model_release(model);
}

#define TWO_SETS                                                                                            \
    "{'mode': 0, 'attributes': {'WEIGHTS_1': 4, 'JOINTS_0': 1, 'POSITION': 0, 'JOINTS_1': 2, 'WEIGHTS_0': " \
    "3}}"

static void merges_sets_of_influences(void** state) {
    test_document document = {0};
    test_add_accessor(&document, TEST_FLOATS(VEC3, 2));
    test_add_values(&document, "'componentType': 5121, 'type': 'VEC4', 'count': 2", uint8_t, 1, 2, 3, 4, 5, 6,
                    7, 8);
    test_add_values(&document, "'componentType': 5123, 'type': 'VEC4', 'count': 2", uint16_t, 300, 0, 0, 0, 9,
                    0, 0, 0);
    test_add_values(&document, "'componentType': 5121, 'normalized': true, 'type': 'VEC4', 'count': 2",
                    uint8_t, 0, 0, 0, 0, 0, 255, 0, 0);
    test_add_values(&document, TEST_FLOATS(VEC4, 2), float, 1, 0, 0, 0, 0, 0, 0, 0);
    sn_model* model = test_load(
        *state, &document,
        "'meshes': [{'primitives': [" TWO_SETS ", " TWO_SETS ", "
        "{'mode': 0, 'attributes': {'POSITION': 0, 'JOINTS_0': 1, 'JOINTS_7': 2, 'WEIGHTS_1': 3}}]}]");
    const sn_primitive* primitive = get_primitive(model, 0);
    assert_int_equal(primitive->influence_count, 8);
    assert_values(primitive->joints, uint16_t, 1, 2, 3, 4, 300, 0, 0, 0, 5, 6, 7, 8, 9, 0, 0, 0);
    assert_values(primitive->weights, float, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0);
    assert_ptr_equal(get_primitive(model, 1)->weights, primitive->weights);
    assert_int_equal(get_primitive(model, 2)->influence_count, 0);
    test_check_warning(model, 1, SN_WARNING_CONTENT_IGNORED, "/meshes/0/primitives/2/attributes");
    sn_model_release(model);
}

static void moves_a_high_uv_set_into_a_free_one(void** state) {
    test_document document = test_make_triangle();
    test_add_values(&document, TEST_FLOATS(VEC2, 3), float, 1, 1, 1, 1, 1, 1);
    test_add_values(&document, TEST_FLOATS(VEC2, 3), float, 2, 2, 2, 2, 2, 2);
    test_add_values(&document, TEST_FLOATS(VEC2, 3), float, 3, 3, 3, 3, 3, 3);
    sn_model* model = test_load(
        *state, &document,
        "'textures': [{}], 'materials': [{'emissiveTexture': {'index': 0, 'texCoord': 1}, "
        "'occlusionTexture': {'index': 0, 'texCoord': 2}, 'normalTexture': {'index': 0, 'texCoord': 2}}, "
        "{'emissiveTexture': {'index': 0, 'texCoord': 1}, 'occlusionTexture': {'index': 0, 'texCoord': 2}, "
        "'normalTexture': {'index': 0}}], "
        "'meshes': [{'primitives': [{'material': 0, 'attributes': {'POSITION': 0, 'TEXCOORD_0': 1, "
        "'TEXCOORD_1': 2, 'TEXCOORD_2': 3}}]}]");
    const sn_primitive* primitive = get_primitive(model, 0);
    const sn_material_map* maps = sn_model_get_material(model, primitive->material)->maps;
    assert_values(primitive->uvs[maps[SN_MAP_EMISSIVE].uv_set], float, 2, 2);
    assert_values(primitive->uvs[maps[SN_MAP_OCCLUSION].uv_set], float, 3, 3);
    assert_values(primitive->uvs[maps[SN_MAP_NORMAL].uv_set], float, 3, 3);
    assert_values(sn_primitive_find_attribute(primitive, "TEXCOORD_0")->values, float, 1, 1);
    test_check_warning(model, 1, SN_WARNING_CONTENT_IGNORED, "/materials/1");
    sn_model_release(model);
}

static void converts_joints_of_other_types(void** state) {
    static const char mesh[] = "'meshes': [{'primitives': [{'mode': 0, 'attributes': "
                               "{'POSITION': 0, 'JOINTS_0': 2, 'WEIGHTS_0': 1}}]}]";
    test_document start = {0};
    test_add_accessor(&start, TEST_FLOATS(VEC3, 1));
    test_add_values(&start, TEST_FLOATS(VEC4, 1), float, 0.25f, 0.25f, 0.25f, 0.25f);
    test_document documents[] = {start, start};
    test_add_values(&documents[0], TEST_FLOATS(VEC4, 1), float, 3, 0, 65535, 300);
    test_add_values(&documents[1], "'componentType': 5125, 'type': 'VEC4', 'count': 1", uint32_t, 3, 0, 65535,
                    300);
    for (size_t i = 0; i < SN_COUNT_OF(documents); i++) {
        sn_model* model = test_load(*state, &documents[i], mesh);
        assert_values(get_primitive(model, 0)->joints, uint16_t, 3, 0, 65535, 300);
        test_check_warning(model, 1, SN_WARNING_INTEGER_FORM, "/meshes/0/primitives/0/attributes/JOINTS_0");
        sn_model_release(model);
    }
    static const float wrong_joints[] = {0.5f, -1, 65536};
    for (size_t i = 0; i < SN_COUNT_OF(wrong_joints); i++) {
        test_document document = start;
        test_add_values(&document, TEST_FLOATS(VEC4, 1), float, 0, 0, 0, wrong_joints[i]);
        test_bytes glb = test_make_glb(&document, mesh);
        assert_status(*state, test_try_load(*state, &glb, NULL, NULL), SN_ERROR_INVALID_VALUE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(reads_interleaved_and_normalized_attributes),
        fixture_test(reads_each_index_size_and_shares_vertices),
        fixture_test(reads_all_seven_modes),
        fixture_test(reads_sparse_morph_targets_with_weights_and_names),
        fixture_test(merges_sets_of_influences),
        fixture_test(converts_joints_of_other_types),
        fixture_test(moves_a_high_uv_set_into_a_free_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
