// Documents with one sensible reading: each is repaired, warned of once at its place, and refused if strict.
#include "formats/document.h"

#include <locale.h>
#include <math.h>

#define MESH(primitives) "'meshes': [{'primitives': [" primitives "]}]"
#define CLIP(samplers, channels) \
    "'nodes': [{}], 'animations': [{'samplers': [" samplers "], 'channels': [" channels "]}]"
#define CHANNEL(sampler, path) "{'sampler': " #sampler ", 'target': {'node': 0, 'path': '" path "'}}"
#define SKINNED(weights) "{'attributes': {'POSITION': 0, 'JOINTS_0': 1, 'WEIGHTS_0': " #weights "}}"
#define TWICE(item) item ", " item

static test_document make_flawed_data(void) {
    test_document document = test_make_triangle();
    test_add_accessor(&document, "'componentType': 5121, 'type': 'VEC4', 'count': 3");
    test_add_values(&document, TEST_FLOATS(VEC4, 3), float, 2, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0); // 2
    test_add_accessor(&document, TEST_FLOATS(VEC4, 3));                                          // 3
    test_add_values(&document, TEST_FLOATS(SCALAR, 3), float, 0, 1, 1);                          // 4
    test_add_values(&document, TEST_FLOATS(SCALAR, 3), float, -1, 0, 1);                         // 5
    test_add_values(&document, TEST_FLOATS(SCALAR, 3), float, 0, 1, 2);                          // 6
    test_add_values(&document, TEST_FLOATS(VEC3, 3), float, 1, 0, 0, 0, NAN, 0, 0, 1, INFINITY); // 7
    test_add_values(&document, TEST_FLOATS(VEC2, 3), float, 1, 2, 3, -INFINITY, 5, 6);           // 8
    test_add_values(&document, "'componentType': 5121, 'type': 'SCALAR', 'count': 4", uint8_t, 0, 1, 2,
                    0);                                                 // 9
    test_add_values(&document, TEST_FLOATS(SCALAR, 3), float, 2, 1, 0); // 10
    return document;
}

static const struct {
    const char* members;
    sn_status code;
    const char* pointer;
} repairs[] = {
    {"'extensionsUsed': [" TWICE("'ACME_x'") "]", SN_WARNING_EXTENSION_IGNORED, "/extensionsUsed/0"},
    {MESH(TWICE(SKINNED(2))), SN_WARNING_WEIGHTS_NORMALIZED, "/meshes/0/primitives/0"},
    {MESH(TWICE(SKINNED(3))), SN_WARNING_WEIGHTS_ZERO, "/meshes/0/primitives/0"},
    {MESH(TWICE("{'attributes': {'POSITION': 0, 'NORMAL': 7, 'TEXCOORD_0': 8}}")), SN_WARNING_NOT_FINITE,
     "/meshes/0/primitives/0"},
    {MESH("{'attributes': {'POSITION': 0}, 'targets': [{'NORMAL': 7}]}"), SN_WARNING_NOT_FINITE,
     "/meshes/0/primitives/0"},
    {MESH(TWICE("{'attributes': {'POSITION': 0}, 'indices': 9}")), SN_WARNING_INDICES_LEFT_OVER,
     "/meshes/0/primitives/0"},
    {MESH("{'attributes': {'POSITION': 0}, 'mode': 1}"), SN_WARNING_INDICES_LEFT_OVER,
     "/meshes/0/primitives/0"},
    {CLIP("{'input': 4, 'output': 0}", TWICE(CHANNEL(0, "scale"))), SN_WARNING_KEY_TIMES,
     "/animations/0/channels/0"},
    {CLIP("{'input': 5, 'output': 0}", CHANNEL(0, "scale")), SN_WARNING_KEY_TIMES,
     "/animations/0/channels/0"},
    {CLIP("{'input': 6, 'output': 2}", CHANNEL(0, "rotation")), SN_WARNING_ROTATION_NORMALIZED,
     "/animations/0/channels/0"},
    {"'nodes': [{}, " TWICE("{'rotation': [0, 0, 0, 2]}") "]", SN_WARNING_ROTATION_NORMALIZED,
     "/nodes/1/rotation"},
    {"'nodes': [{'children': [1.0, 0.2e1]}, {}, {}]", SN_WARNING_INTEGER_FORM, "/nodes/0/children/0"},
};

static void warns_once_and_fails_if_strict(void** state) {
    test_fixture* fixture = *state;
    test_document document = make_flawed_data();
    sn_load_options strict = SN_LOAD_OPTIONS_INIT;
    strict.strict = true;
    for (size_t i = 0; i < SN_COUNT_OF(repairs); i++) {
        sn_model* model = test_load(fixture, &document, repairs[i].members);
        test_check_warning(model, 1, repairs[i].code, repairs[i].pointer);
        test_bytes file = test_make_glb(&document, repairs[i].members);
        assert_status(fixture, test_try_load(fixture, &file, &strict, NULL), SN_ERROR_STRICT);
        assert_string_equal(fixture->error.pointer, repairs[i].pointer);
        assert_non_null(strstr(fixture->error.message, sn_model_get_warning(model, 0)->message));
        sn_model_release(model);
    }
    test_bytes sound = test_make_glb(&document, MESH("{'attributes': {'POSITION': 0}}"));
    assert_ok(fixture, test_try_load(fixture, &sound, &strict, NULL));
}

static void replaces_only_what_is_not_finite(void** state) {
    test_document document = make_flawed_data();
    sn_model* model =
        test_load(*state, &document,
                  MESH("{'attributes': {'POSITION': 0, 'NORMAL': 7, 'TEXCOORD_0': 8, 'COLOR_0': 7}}"));
    const sn_primitive* primitive = sn_model_get_primitive(model, (sn_primitive_id){0});
    assert_values(primitive->normals, float, 1, 0, 0, 0, 0, 1, 0, 0, 1);
    assert_values(primitive->uvs[0], float, 1, 2, 0, 0, 5, 6);
    assert_values(primitive->colors, float, 1, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1);
    sn_model_release(model);
}

static void warns_of_zeros_after_the_json(void** state) {
    test_bytes file = test_make_json("{" TEST_ASSET "}%c%c", 0, 0);
    sn_model* model;
    assert_ok(*state, test_try_load(*state, &file, NULL, &model));
    test_check_warning(model, 1, SN_WARNING_CONTENT_IGNORED, "");
    sn_model_release(model);
}

static void places_count_what_was_left_out(void** state) {
    test_fixture* fixture = *state;
    test_document document = make_flawed_data();
    sn_model* model = test_load(fixture, &document,
                                MESH(TWICE("{'attributes': {}}") ", " SKINNED(3) ", {'attributes': {}}"));
    test_check_warning(model, 2, SN_WARNING_WEIGHTS_ZERO, "/meshes/0/primitives/2");
    sn_model_release(model);

    test_bytes file = test_make_glb(&document, CLIP("{'input': 6, 'output': 0}, {'input': 10, 'output': 0}",
                                                    CHANNEL(0, "mood") ", " CHANNEL(0, "scale") ", " CHANNEL(
                                                        0, "mood") ", " CHANNEL(1, "translation")));
    assert_status(fixture, test_try_load(fixture, &file, NULL, NULL), SN_ERROR_INVALID_VALUE);
    assert_string_equal(fixture->error.pointer, "/animations/0/channels/3");
}

static void loads_only_a_skeleton_or_only_clips(void** state) {
    test_document document = make_flawed_data();
    sn_model* model =
        test_load(*state, &document, "'nodes': [{'children': [1]}, {}], 'skins': [{'joints': [0, 1]}]");
    assert_int_equal(sn_model_get_skin(model, (sn_skin_id){0})->joint_count, 2);
    assert_int_equal(sn_model_get_counts(model)->warnings, 0);
    sn_model_release(model);

    model = test_load(*state, &document, CLIP("{'input': 6, 'output': 0}", CHANNEL(0, "scale")));
    assert_near(sn_model_get_clip(model, (sn_clip_id){0})->duration, 2, 0);
    assert_int_equal(sn_model_get_counts(model)->warnings, 0);
    sn_model_release(model);
}

// The second number is too small for the parser's own arithmetic, so the C library converts it.
static void ignores_the_locale(void** state) {
    test_document document = test_make_triangle();
    test_use_decimal_comma();
    sn_model* model = test_load(*state, &document, "'nodes': [{'translation': [1.5, 2.5e-40, -0.125]}]");
    setlocale(LC_ALL, "C");
    assert_values(&sn_model_get_node(model, (sn_node_id){0})->transform.translation, float, 1.5f, 2.5e-40f,
                  -0.125f);
    sn_model_release(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(warns_once_and_fails_if_strict),      fixture_test(replaces_only_what_is_not_finite),
        fixture_test(warns_of_zeros_after_the_json),       fixture_test(places_count_what_was_left_out),
        fixture_test(loads_only_a_skeleton_or_only_clips), fixture_test(ignores_the_locale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
