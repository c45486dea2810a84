// The extensions for materials, nodes, lights and metadata, from the document to a pose.
#include "formats/document.h"

#include <sinew/scene.h>

#define TRIANGLE "{'attributes': {'POSITION': 0}}"
#define MESHES "'meshes': [{'primitives': [" TRIANGLE "]}]"
#define INSTANCED(attributes)                                                                         \
    "{'mesh': 0, 'translation': [0, 0, 5], 'extensions': {'EXT_mesh_gpu_instancing': {'attributes': " \
    "{" attributes "}}}}"
#define HIDDEN "'extensions': {'KHR_node_visibility': {'visible': false}}"
#define LIGHTS(list) "'extensions': {'KHR_lights_punctual': {'lights': [" list "]}}"
#define VARIANTS \
    "'extensions': {'KHR_materials_variants': {'variants': [{'name': 'red'}, {'name': 'blue'}, {}]}}"
#define MAPPED(mappings)                                                         \
    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0, " \
    "'extensions': {'KHR_materials_variants': {'mappings': [" mappings "]}}}]}]"

static void check_refused(test_fixture* fixture, const test_document* document, const char* members,
                          sn_status code, const char* pointer) {
    test_bytes glb = test_make_glb(document, members);
    assert_status(fixture, test_try_load(fixture, &glb, NULL, NULL), code);
    assert_string_equal(fixture->error.pointer, pointer);
}

// Also checks that the scene's quick bounds agree. Releases the model.
static sn_measure measure_model(test_fixture* fixture, const sn_model* model) {
    sn_scene* scene;
    sn_entity entity;
    sn_measure measure;
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = model;
    assert_ok(fixture, sn_scene_create(fixture->context, &scene, &fixture->error));
    assert_ok(fixture, sn_scene_add(scene, &options, &entity, &fixture->error));
    assert_ok(fixture, sn_scene_measure(scene, entity, &measure, &fixture->error));
    sn_box quick = sn_scene_get_bounds(scene, entity), exact = measure.bounds;
    assert_vec3_near(quick.min, exact.min.x, exact.min.y, exact.min.z, 1e-3);
    assert_vec3_near(quick.max, exact.max.x, exact.max.y, exact.max.z, 1e-3);
    sn_scene_destroy(scene);
    sn_model_release(model);
    return measure;
}

// Accessor 0 is a right triangle with sides of 1.
static test_document make_triangle(void) {
    test_document document = {0};
    test_add_values(&document, TEST_FLOATS(VEC3, 3), float, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    return document;
}

static void reads_unlit_and_texture_transforms(void** state) {
    test_document document = make_triangle();
    sn_model* model = test_load(
        *state, &document,
        "'extensionsRequired': ['KHR_materials_unlit', 'KHR_texture_transform'], 'textures': [{}], "
        "'materials': ["
        "{'extensions': {'KHR_materials_unlit': {}}, 'emissiveTexture': {'index': 0, 'texCoord': 1, "
        "'extensions': {'KHR_texture_transform': {}}}}, "
        "{'normalTexture': {'index': 0, 'texCoord': 0, 'extensions': {'KHR_texture_transform': "
        "{'offset': [1, 2], 'rotation': 3, 'scale': [4, 5], 'texCoord': 1}}}}]");
    const sn_material* unlit = sn_model_get_material(model, (sn_material_id){0});
    assert_true(unlit->shading == SN_SHADING_UNLIT && unlit->features == 0 &&
                unlit->maps[SN_MAP_EMISSIVE].uv_set == 1);
    const sn_material* moved = sn_model_get_material(model, (sn_material_id){1});
    assert_true(moved->shading == SN_SHADING_PBR && moved->features == SN_FEATURE_UV_TRANSFORMS &&
                moved->maps[SN_MAP_NORMAL].uv_set == 1);
    assert_values(moved->values.uv_transforms, sn_uv_transform, SN_UV_IDENTITY, SN_UV_IDENTITY,
                  {{1, 2}, 3, {4, 5}});
    assert_int_equal(sn_model_get_counts(model)->warnings, 0);
    sn_model_release(model);
}

static void a_hidden_node_hides_all_below_it(void** state) {
    test_document document = make_triangle();
    sn_measure measure =
        measure_model(*state, test_load(*state, &document,
                                        MESHES ", 'nodes': [{'mesh': 0, 'translation': [9, 0, 0], "
                                               "'extensions': {'KHR_node_visibility': {'visible': true}}}, "
                                               "{'children': [0], " HIDDEN
                                               "}, {'mesh': 0, 'extensions': {'KHR_node_visibility': {}}}]"));
    assert_near(measure.area, 0.5, 1e-6);
    assert_vec3_near(measure.bounds.max, 1, 1, 0, 0);
}

static void copies_replace_the_mesh_and_come_before_the_node(void** state) {
    test_document document = make_triangle();
    test_add_values(&document, TEST_FLOATS(VEC3, 2), float, 10, 0, 0, 20, 0, 0);
    test_add_values(&document, "'componentType': 5120, 'normalized': true, 'type': 'VEC4', 'count': 2",
                    int8_t, 0, 0, 0, 127, 0, 0, 90, 90);
    test_add_values(&document, TEST_FLOATS(VEC3, 2), float, -1, 1, 1, 3, 1, 1);
    sn_model* model =
        test_load(*state, &document,
                  MESHES ", 'nodes': [" INSTANCED("'TRANSLATION': 1, 'ROTATION': 2, 'SCALE': 3") "]");
    assert_int_equal(sn_model_get_counts(model)->nodes, 1);
    sn_measure measure = measure_model(*state, model);
    assert_near(measure.area, 2, 1e-5);
    assert_vec3_near(measure.bounds.min, 9, 0, 5, 1e-5);
    assert_vec3_near(measure.bounds.max, 20, 3, 5, 1e-5);

    model = test_load(*state, &document, MESHES ", 'nodes': [" INSTANCED("'_ID': 0") "]");
    assert_near(measure_model(*state, model).area, 1.5, 1e-6);
    check_refused(*state, &document, MESHES ", 'nodes': [" INSTANCED("'TRANSLATION': 1, 'SCALE': 0") "]",
                  SN_ERROR_COUNT_MISMATCH, "/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE");
}

static void copies_count_against_the_limits(void** state) {
    test_fixture* fixture = *state;
    static const char* const cases[][3] = {
        {TEST_FLOATS(VEC3, 3000), TEST_FLOATS(VEC3, 1000001), "1000001000 triangles"},
        {TEST_FLOATS(VEC3, 3), TEST_FLOATS(VEC3, 4000001), "4000001 instanced primitives"},
    };
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        test_document document = {0};
        test_add_accessor(&document, cases[i][0]);
        test_add_accessor(&document, cases[i][1]);
        test_add_values(&document, NULL, float, 0);
        check_refused(fixture, &document, MESHES ", 'nodes': [" INSTANCED("'SCALE': 1") "]", SN_ERROR_LIMIT,
                      "/nodes/0/extensions/EXT_mesh_gpu_instancing");
        assert_non_null(strstr(fixture->error.message, cases[i][2]));
    }
}

static void reads_lights(void** state) {
    test_document document = make_triangle();
    sn_model* model = test_load(
        *state, &document,
        LIGHTS(
            "{'type': 'directional'}, {'type': 'spot', 'name': 'lamp', 'color': [1, 0.5, 0], 'intensity': 7, "
            "'range': 9, 'spot': {'innerConeAngle': 0.25}}, {'type': 'ambient'}") ", 'nodes': [{}, "
                                                                                  "{'extensions': "
                                                                                  "{'KHR_lights_punctual': "
                                                                                  "{'light': 1}}}]");
    const sn_light* sun = sn_model_get_light(model, (sn_light_id){0});
    assert_true(sun->type == SN_LIGHT_DIRECTIONAL && sun->intensity == 1 && sun->range == 0);
    assert_null(sn_model_get_light(model, sn_model_get_node(model, (sn_node_id){0})->light));
    const sn_light* lamp = sn_model_get_light(model, sn_model_get_node(model, (sn_node_id){1})->light);
    assert_string_equal(lamp->name, "lamp");
    assert_true(lamp->type == SN_LIGHT_SPOT && lamp->intensity == 7 && lamp->range == 9 &&
                lamp->inner_angle == 0.25f);
    assert_vec3_near(lamp->color, 1, 0.5f, 0, 0);
    assert_near(lamp->outer_angle, SN_PI / 4, 1e-6);
    assert_near(sn_model_get_light(model, (sn_light_id){2})->intensity, 0, 0);
    test_check_warning(model, 1, SN_WARNING_CONTENT_IGNORED, "/extensions/KHR_lights_punctual/lights/2/type");
    sn_model_release(model);
    check_refused(*state, &document, "'nodes': [{'extensions': {'KHR_lights_punctual': {'light': 0}}}]",
                  SN_ERROR_BAD_REFERENCE, "/nodes/0/extensions/KHR_lights_punctual/light");
}

static void reads_variants(void** state) {
    test_document document = make_triangle();
    sn_model* model = test_load(*state, &document,
                                VARIANTS ", 'materials': [{}, {}, {}], " MAPPED(
                                    "{'material': 2, 'variants': [1]}, {'material': 1, 'variants': [2]}"));
    const sn_primitive* primitive = sn_model_get_primitive(model, (sn_primitive_id){0});
    assert_int_equal(sn_primitive_get_material(primitive, sn_model_find_variant(model, "blue")).index, 2);
    assert_int_equal(sn_primitive_get_material(primitive, (sn_variant_id){2}).index, 1);
    assert_int_equal(sn_primitive_get_material(primitive, sn_model_find_variant(model, "red")).index, 0);
    assert_int_equal(sn_primitive_get_material(primitive, sn_model_find_variant(model, "green")).index, 0);
    sn_model_release(model);
    check_refused(*state, &document,
                  VARIANTS ", 'materials': [{}], " MAPPED("{'material': 0, 'variants': [3]}"),
                  SN_ERROR_BAD_REFERENCE,
                  "/meshes/0/primitives/0/extensions/KHR_materials_variants/mappings/0/variants/0");
}

static void reads_metadata(void** state) {
    test_document document = make_triangle();
    sn_model* model = test_load(*state, &document,
                                "'extensions': {'KHR_xmp': {'packets': [{'a': 1}]}, 'KHR_xmp_json_ld': "
                                "{'packets': [{'@context': {'dc': 'x'}, "
                                "'dc:creator': {'@list': ['Ann', 'Bo']}, 'dc:title': {'@type': 'rdf:Alt', "
                                "'rdf:_1': {'@language': 'en', "
                                "'@value': 'Fox'}}, 'n': [1.5, true, null]}]}}, 'nodes': [{'extensions': "
                                "{'KHR_xmp': {'packet': 0}}}, "
                                "{'extensions': {'KHR_xmp_json_ld': {'packet': 0}}}], 'materials': "
                                "[{'extensions': {'KHR_xmp_json_ld': {'packet': 0}}}, "
                                "{'extensions': {'KHR_xmp_json_ld': {'packet': 1}}}]");
    const sn_packet* packet = sn_model_get_packet(model, (sn_packet_id){0});
    assert_true(packet->field_count == 3 && packet->subject_count == 2);
    assert_string_equal(packet->fields[0].name, "dc:creator");
    assert_string_equal(packet->fields[0].value, "Ann, Bo");
    assert_string_equal(packet->fields[1].value, "Fox");
    assert_string_equal(packet->fields[2].value, "1.5, true");
    assert_string_equal(packet->subjects[0], "/nodes/1");
    assert_string_equal(packet->subjects[1], "/materials/0");
    assert_string_equal(sn_model_get_packet(model, (sn_packet_id){1})->json, "{\"a\": 1}");
    test_check_warning(model, 1, SN_WARNING_CONTENT_IGNORED,
                       "/materials/1/extensions/KHR_xmp_json_ld/packet");
    sn_model_release(model);
}

static void survives_each_allocation_failing(void** state) {
    test_fixture* fixture = *state;
    test_document document = make_triangle();
    test_bytes glb = test_make_glb(
        &document, "'extensions': {'KHR_xmp': {'packets': [{'a': 1}]}, 'KHR_lights_punctual': {'lights': "
                   "[{'type': 'point'}]}, "
                   "'KHR_materials_variants': {'variants': [{}]}}, 'materials': [{}], " MAPPED(
                       "{'material': 0, 'variants': [0]}") ", 'nodes': [" INSTANCED("'SCALE': 0") "]");
    sn_model* model = NULL;
    for (long count = 0; !model; count++) {
        test_fail_allocation(fixture, count);
        sn_status status = test_try_load(fixture, &glb, NULL, &model);
        assert_status(fixture, status, model ? SN_OK : SN_ERROR_OUT_OF_MEMORY);
    }
    const sn_model_counts* counts = sn_model_get_counts(model);
    assert_true(counts->lights == 1 && counts->variants == 1 && counts->packets == 1);
    sn_model_release(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(reads_unlit_and_texture_transforms),
        fixture_test(a_hidden_node_hides_all_below_it),
        fixture_test(copies_replace_the_mesh_and_come_before_the_node),
        fixture_test(copies_count_against_the_limits),
        fixture_test(reads_lights),
        fixture_test(reads_variants),
        fixture_test(reads_metadata),
        fixture_test(survives_each_allocation_failing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
