// KHR_animation_pointer, from the document to a pose, on every path of the kernels.
#include "formats/document.h"

#include <sinew/anim.h>

#define TARGET "{'POSITION': 0}"
#define CHANNEL(sampler, pointer) \
    "{'sampler': " #sampler       \
    ", 'target': {'path': 'pointer', 'extensions': {'KHR_animation_pointer': {'pointer': '" pointer "'}}}}"
#define TRANSFORM "/extensions/KHR_texture_transform"
#define LIGHT "/extensions/KHR_lights_punctual/lights/1"
#define VISIBLE "/extensions/KHR_node_visibility/visible"

// Samplers 1 to 4 have that many floats a value, and run in 2 seconds from zeros to 2, 4, 6, 8. Sampler 0 is
// true, false, true, a second apart; 5 is a cubic from 0 to 2 with flat ends; 6 is two keys of ten zeros.
// Node 1, below node 0, has ten morph targets.
static test_bytes make_file(const char* channels) {
    test_document document = test_make_triangle();
    test_add_values(&document, TEST_FLOATS(SCALAR, 2), float, 0, 2);
    test_add_values(&document, TEST_FLOATS(VEC2, 2), float, 0, 0, 2, 4);
    test_add_values(&document, TEST_FLOATS(VEC3, 2), float, 0, 0, 0, 2, 4, 6);
    test_add_values(&document, TEST_FLOATS(VEC4, 2), float, 0, 0, 0, 0, 2, 4, 6, 8);
    test_add_values(&document, TEST_FLOATS(SCALAR, 3), float, 0, 1, 2);
    test_add_values(&document, "'componentType': 5121, 'type': 'SCALAR', 'count': 3", uint8_t, 200, 0, 1, 0);
    test_add_values(&document, TEST_FLOATS(SCALAR, 6), float, 0, 0, 0, 0, 2, 0);
    test_add_accessor(&document, TEST_FLOATS(SCALAR, 20));
    test_bytes members = test_make_json(
        "'extensionsRequired': ['KHR_animation_pointer'], 'materials': [{}, {'alphaCutoff': 0.25}], "
        "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'point'}, {'type': 'spot'}]}}, "
        "'cameras': [{'type': 'perspective', 'perspective': {'yfov': 0.5, 'znear': 0.5}}], "
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'targets': [" TARGET "," TARGET "," TARGET
        "," TARGET "," TARGET "," TARGET "," TARGET "," TARGET "," TARGET "," TARGET "]}], "
        "'weights': [7, 7, 7, 7, 7, 7, 7, 7, 7, 7]}], 'nodes': [{'children': [1]}, {'mesh': 0}], "
        "'animations': [{'channels': [%s], 'samplers': [{'input': 5, 'output': 6}, {'input': 1, 'output': "
        "1}, "
        "{'input': 1, 'output': 2}, {'input': 1, 'output': 3}, {'input': 1, 'output': 4}, "
        "{'input': 1, 'output': 7, 'interpolation': 'CUBICSPLINE'}, {'input': 1, 'output': 8}]}]",
        channels);
    return test_make_glb(&document, (const char*)members.start);
}

// Checks the clip at 1 second, beside a pose at rest.
static void check_poses(test_fixture* fixture, const char* channels,
                        void (*check)(sn_pose* pose, sn_pose* rest)) {
    test_bytes glb = make_file(channels);
    sn_model* model;
    assert_ok(fixture, test_try_load(fixture, &glb, NULL, &model));
    assert_int_equal(sn_model_get_counts(model)->warnings, 0);
    for (sn_anim_path path = SN_ANIM_FASTEST; path <= SN_ANIM_SCALAR; path++) {
        sn_rig* rig;
        sn_pose *pose, *rest;
        assert_ok(fixture, sn_rig_create(model, &(sn_rig_options){sizeof(sn_rig_options), path}, &rig,
                                         &fixture->error));
        assert_ok(fixture, sn_pose_create(rig, &pose, &fixture->error));
        assert_ok(fixture, sn_pose_create(rig, &rest, &fixture->error));
        sn_pose_sample(pose, (sn_clip_id){0}, 1);
        check(pose, rest);
        sn_pose_destroy(pose);
        sn_pose_destroy(rest);
        sn_rig_destroy(rig);
    }
    sn_model_release(model);
}

static void check_nodes(sn_pose* pose, sn_pose* rest) {
    (void)rest;
    assert_vec3_near(sn_pose_get_transform(pose, (sn_node_id){0}).translation, 1, 2, 3, 0);
    assert_vec3_near(sn_pose_get_transform(pose, (sn_node_id){1}).scale, 1, 2, 3, 0);
    assert_values(sn_pose_get_weights(pose, (sn_node_id){1}), float, 7, 1, 1, 7, 7, 7, 7, 7, 7, 1);
    sn_pose_sample(pose, (sn_clip_id){0}, 0.5f);
    assert_values(sn_pose_get_weights(pose, (sn_node_id){1}), float, 7, 0.5f, 0.3125f, 7, 7, 7, 7, 7, 7,
                  0.5f);
}

static void check_all_weights(sn_pose* pose, sn_pose* rest) {
    (void)rest;
    assert_values(sn_pose_get_weights(pose, (sn_node_id){1}), float, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
}

static void drives_nodes_and_single_weights(void** state) {
    check_poses(
        *state,
        CHANNEL(3, "/nodes/0/translation") "," CHANNEL(3, "/nodes/1/scale") "," CHANNEL(
            1, "/nodes/1/weights/1") "," CHANNEL(5, "/nodes/1/weights/2") "," CHANNEL(1,
                                                                                      "/nodes/1/weights/9"),
        check_nodes);
    check_poses(*state, CHANNEL(6, "/nodes/1/weights"), check_all_weights);
}

static bool is_shown(const sn_pose* pose, uint32_t node) {
    bool shown[2];
    sn_pose_compute_shown(pose, shown);
    return shown[node];
}

static void check_visibility(sn_pose* pose, sn_pose* rest) {
    assert_true(sn_pose_get_visible(pose, (sn_node_id){1}) && !is_shown(pose, 1) && is_shown(rest, 1));
    sn_pose_blend(rest, rest, pose, 0.4f);
    assert_true(is_shown(rest, 1));
    sn_pose_blend(rest, rest, pose, 0.6f);
    assert_false(is_shown(rest, 1));
    for (int tenth = 0; tenth < 30; tenth++) {
        sn_pose_sample(pose, (sn_clip_id){0}, (float)tenth / 10);
        assert_int_equal(is_shown(pose, 1), tenth < 10 || tenth >= 20);
    }
}

static void check_hiding_by_hand(sn_pose* pose, sn_pose* rest) {
    sn_pose_set_visible(pose, (sn_node_id){1}, false);
    sn_pose_blend(rest, pose, rest, 0.25f);
    assert_true(is_shown(rest, 0) && !is_shown(rest, 1));
    sn_pose_sample(pose, (sn_clip_id){0}, 1);
    assert_true(is_shown(pose, 1));
}

static void drives_visibility_in_steps(void** state) {
    check_poses(*state, CHANNEL(0, "/nodes/0" VISIBLE), check_visibility);
    check_poses(*state, CHANNEL(3, "/nodes/0/scale"), check_hiding_by_hand);
}

static void check_materials(sn_pose* pose, sn_pose* rest) {
    sn_material_values values;
    assert_true(sn_pose_get_values(pose, (sn_material_id){1}, &values));
    sn_material_values expected = SN_MATERIAL_VALUES_INIT;
    expected.base_color = (sn_vec4){1, 2, 3, 4};
    expected.emissive = (sn_vec3){1, 2, 3};
    expected.alpha_cutoff = 0.25f;
    expected.uv_transforms[SN_MAP_BASE_COLOR].offset = (sn_vec2){1, 2};
    expected.uv_transforms[SN_MAP_NORMAL].rotation = 1;
    expected.uv_transforms[SN_MAP_EMISSIVE].scale = (sn_vec2){1, 2};
    assert_memory_equal(&values, &expected, sizeof values);
    sn_pose_sample(pose, (sn_clip_id){0}, 2);
    sn_pose_blend(pose, rest, pose, 0.5f);
    assert_true(sn_pose_get_values(pose, (sn_material_id){0}, &values));
    assert_values(&values, float, 1, 1, 1, 1, 0, 0, 0, 1.5f, 1.5f, 1.5f, 1.5f, 1.25f);
    assert_false(sn_pose_get_values(pose, (sn_material_id){2}, &values));
}

static void drives_materials_and_blends_them(void** state) {
    check_poses(
        *state,
        CHANNEL(4, "/materials/1/pbrMetallicRoughness/baseColorFactor") "," CHANNEL(
            3,
            "/materials/1/"
            "emissiveFactor") "," CHANNEL(2,
                                          "/materials/1/pbrMetallicRoughness/baseColorTexture" TRANSFORM
                                          "/offset") "," CHANNEL(5,
                                                                 "/materials/1/normalTexture" TRANSFORM
                                                                 "/rotation") "," CHANNEL(2,
                                                                                          "/materials/1/"
                                                                                          "emissiveTextur"
                                                                                          "e" TRANSFORM
                                                                                          "/scale") "," CHANNEL(1,
                                                                                                                "/materials/0/pbrMetallicRoughness/"
                                                                                                                "metallicFactor") "," CHANNEL(1,
                                                                                                                                              "/materials/0/"
                                                                                                                                              "pbrMetallicRo"
                                                                                                                                              "ughness/"
                                                                                                                                              "roughnessFact"
                                                                                                                                              "or") "," CHANNEL(1,
                                                                                                                                                                "/materials/0/normalTexture/scale") "," CHANNEL(1,
                                                                                                                                                                                                                "/materials/0/occlusionTexture/strength") "," CHANNEL(1,
                                                                                                                                                                                                                                                                      "/materials/0/alphaCutoff"),
        check_materials);
}

static void check_lights_and_cameras(sn_pose* pose, sn_pose* rest) {
    sn_light light = SN_LIGHT_INIT;
    sn_camera camera = SN_CAMERA_INIT;
    sn_pose_sample(pose, (sn_clip_id){0}, 2);
    assert_true(sn_pose_get_light(pose, (sn_light_id){1}, &light) && light.type == SN_LIGHT_SPOT);
    assert_values(&light.color, float, 2, 4, 6, 2, 2, 0, 2);
    assert_true(sn_pose_get_light(pose, (sn_light_id){0}, &light) && light.intensity == 1);
    assert_true(sn_pose_get_camera(pose, (sn_camera_id){0}, &camera));
    assert_true(camera.fov_y == 2 && camera.z_far == 2 && camera.z_near == 0.5f);
    assert_true(sn_pose_get_camera(rest, (sn_camera_id){0}, &camera) && camera.fov_y == 0.5f);
    assert_false(sn_pose_get_camera(pose, (sn_camera_id){1}, &camera));

    // A program that was built when the struct was shorter gets no more than it has room for.
    sn_camera older = {.size = offsetof(sn_camera, z_far), .z_far = -1};
    assert_true(sn_pose_get_camera(pose, (sn_camera_id){0}, &older));
    assert_true(older.size == offsetof(sn_camera, z_far) && older.fov_y == 2 && older.z_far == -1);
    assert_false(sn_pose_get_light(pose, (sn_light_id){0}, &(sn_light){0}));
}

static void drives_lights_and_cameras(void** state) {
    check_poses(
        *state,
        CHANNEL(3, LIGHT "/color") "," CHANNEL(1, LIGHT "/intensity") "," CHANNEL(
            1, LIGHT "/range") "," CHANNEL(1, LIGHT
                                           "/spot/outerConeAngle") "," CHANNEL(1,
                                                                               "/cameras/0/perspective/"
                                                                               "yfov") "," CHANNEL(1, "/camer"
                                                                                                      "as/0/"
                                                                                                      "perspe"
                                                                                                      "ctive/"
                                                                                                      "zfar"),
        check_lights_and_cameras);
}

static void warns_once_of_pointers_to_other_things(void** state) {
    test_bytes glb = make_file(CHANNEL(1, "/materials/0/extensions/KHR_materials_ior/iorFactor") "," CHANNEL(
        1,
        "/nodes/0/extras/"
        "x") "," CHANNEL(1,
                         "/nodes//scale") "," CHANNEL(1,
                                                      "/cameras/0/scale") "," CHANNEL(1,
                                                                                      "") "," CHANNEL(3,
                                                                                                      "/nodes"
                                                                                                      "/0/"
                                                                                                      "scal"
                                                                                                      "e"));
    sn_model* model;
    assert_ok(*state, test_try_load(*state, &glb, NULL, &model));
    test_check_warning(model, 1, SN_WARNING_CONTENT_IGNORED,
                       "/animations/0/channels/0/target/extensions/KHR_animation_pointer/pointer");
    assert_int_equal(sn_model_get_clip(model, (sn_clip_id){0})->channel_count, 1);
    sn_model_release(model);
}

static void refuses_faulty_channels(void** state) {
    static const struct {
        const char* channels;
        sn_status code;
    } cases[] = {
        {CHANNEL(1, "/materials/2/alphaCutoff"), SN_ERROR_BAD_REFERENCE},
        {CHANNEL(3, "/nodes/18446744073709551616/scale"), SN_ERROR_BAD_REFERENCE},
        {CHANNEL(2, "/materials/0/emissiveFactor"), SN_ERROR_INVALID_VALUE},
        {CHANNEL(6, "/materials/0/alphaCutoff"), SN_ERROR_COUNT_MISMATCH},
        {CHANNEL(5, "/nodes/0" VISIBLE), SN_ERROR_INVALID_VALUE},
        {CHANNEL(1, "/nodes/1/weights/1") "," CHANNEL(6, "/nodes/1/weights"), SN_ERROR_INVALID_VALUE},
    };
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        test_bytes glb = make_file(cases[i].channels);
        assert_status(*state, test_try_load(*state, &glb, NULL, NULL), cases[i].code);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(drives_nodes_and_single_weights),        fixture_test(drives_visibility_in_steps),
        fixture_test(drives_materials_and_blends_them),       fixture_test(drives_lights_and_cameras),
        fixture_test(warns_once_of_pointers_to_other_things), fixture_test(refuses_faulty_channels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
