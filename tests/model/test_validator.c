// Each fault of a model gives its code and its place.
#include "model/draft.h"

#include <math.h>

// Makes one change to a sound draft, `d`.
#define assert_refused(change, code, place)                          \
    do {                                                             \
        draft d;                                                     \
        draft_init(&d);                                              \
        (change);                                                    \
        check_refusal(*state, &d, SN_ERROR_##code, place, __LINE__); \
    } while (0)

static void check_refusal(test_fixture* fixture, const draft* d, sn_status code, const char* pointer,
                          int line) {
    sn_model* model;
    test_check_status(fixture, draft_try_build(fixture, d, &model), code, __FILE__, line);
    assert_null(model);
    assert_int_equal(fixture->error.code, code);
    assert_string_equal(fixture->error.pointer, pointer);

    sn_builder* builder;
    assert_ok(fixture, sn_builder_create(fixture->context, &builder, &fixture->error));
    draft_add_all(d, builder);
    assert_int_equal(sn_builder_finish(builder, &model, NULL), code);
}

static void refuses_misuse_of_the_builder(void** state) {
    assert_refused(d.material.size = 0, INVALID_ARGUMENT, "");
    assert_refused(d.nodes[1].weights = d.heat, INVALID_ARGUMENT, "");
}

static void refuses_bad_materials(void** state) {
    assert_refused(d.image.image.width = 0, BAD_IMAGE, "/images/0");
    assert_refused(d.image.image.format = SN_PIXEL_RGBA32F, BAD_IMAGE, "/images/0");
    assert_refused(d.texture.image.index = 1, BAD_REFERENCE, "/textures/0");
    assert_refused(d.texture.sampler.mag_filter = SN_FILTER_NONE, INVALID_VALUE, "/textures/0");
    assert_refused(d.texture.sampler.wrap_v = (sn_wrap)3, INVALID_VALUE, "/textures/0");
    assert_refused(d.material.alpha_mode = (sn_alpha_mode)3, INVALID_VALUE, "/materials/0");
    assert_refused(d.material.values.alpha_cutoff = NAN, INVALID_VALUE, "/materials/0");
    assert_refused(d.material.maps[SN_MAP_EMISSIVE].texture.index = 1, BAD_REFERENCE, "/materials/0");
    assert_refused(d.material.maps[SN_MAP_NORMAL].uv_set = 2, INVALID_VALUE, "/materials/0");
}

static void refuses_bad_geometry(void** state) {
    const char* primitive = "/meshes/0/primitives/0";
    assert_refused(d.primitive.topology = (sn_topology)7, INVALID_VALUE, primitive);
    assert_refused(d.primitive.material.index = 1, BAD_REFERENCE, primitive);
    assert_refused(d.primitive.positions = NULL, MISSING_PROPERTY, primitive);
    assert_refused(d.primitive.joints = NULL, MISSING_PROPERTY, primitive);
    assert_refused(d.primitive.weights = NULL, MISSING_PROPERTY, primitive);
    assert_refused(d.primitive.targets = NULL, MISSING_PROPERTY, primitive);
    assert_refused(d.primitive.attributes = NULL, MISSING_PROPERTY, primitive);
    assert_refused(d.attribute.values = NULL, MISSING_PROPERTY, primitive);
    assert_refused(d.positions[3].z = INFINITY, INVALID_VALUE, primitive);
    assert_refused(d.offsets[3].z = NAN, INVALID_VALUE, primitive);
    assert_refused(d.weights[3][1] = NAN, INVALID_VALUE, primitive);
    assert_refused(d.indices[5] = 4, OUT_OF_BOUNDS, primitive);
    assert_refused((d.indices[5] = 4, d.mesh.primitive_count = 0), OUT_OF_BOUNDS, "/primitives/0");
    assert_refused(d.primitive_id.index = SN_NONE, BAD_REFERENCE, "/meshes/0");
    assert_refused(d.mesh.primitives = NULL, MISSING_PROPERTY, "/meshes/0");
    assert_refused(d.mesh.target_count = 0, COUNT_MISMATCH, "/meshes/0");
    assert_refused(d.morph_weight = NAN, INVALID_VALUE, "/meshes/0");
}

static void refuses_bad_skins_and_cameras(void** state) {
    static const sn_node_id too_many[65537];
    assert_refused(d.skin.joint_count = 0, INVALID_VALUE, "/skins/0");
    assert_refused((d.skin.joint_count = SN_COUNT_OF(too_many), d.skin.joints = too_many), LIMIT, "/skins/0");
    assert_refused(d.skin_joints[1].index = 3, BAD_REFERENCE, "/skins/0");
    assert_refused((d.skin.joint_count = 1, d.skin.inverse_binds = &d.matrix, d.matrix.m[15] = NAN),
                   INVALID_VALUE, "/skins/0");
    assert_refused(d.joints[3][0] = 2, OUT_OF_BOUNDS, "/nodes/0");
    assert_refused(d.camera.projection = (sn_projection)2, INVALID_VALUE, "/cameras/0");
    assert_refused(d.camera.z_far = INFINITY, INVALID_VALUE, "/cameras/0");
}

static void refuses_bad_nodes_and_scenes(void** state) {
    assert_refused(d.nodes[2].parent.index = 3, BAD_REFERENCE, "/nodes/2");
    assert_refused(d.nodes[1].mesh.index = 1, BAD_REFERENCE, "/nodes/1");
    assert_refused(d.nodes[1].skin.index = 1, BAD_REFERENCE, "/nodes/1");
    assert_refused(d.nodes[1].camera.index = 1, BAD_REFERENCE, "/nodes/1");
    assert_refused(d.nodes[1].transform.scale.z = NAN, INVALID_VALUE, "/nodes/1");
    assert_refused((d.nodes[1].matrix = &d.matrix, d.matrix.m[15] = NAN), INVALID_VALUE, "/nodes/1");
    assert_refused((d.nodes[0].weights = d.heat, d.heat[0] = NAN), INVALID_VALUE, "/nodes/0");
    assert_refused(d.roots[1].index = 3, BAD_REFERENCE, "/scenes/0");
    assert_refused(d.asset.default_scene.index = 1, BAD_REFERENCE, "/scene");
}

static void names_a_node_that_is_in_the_cycle(void** state) {
    assert_refused(d.nodes[1].parent.index = 1, BAD_HIERARCHY, "/nodes/1");
    assert_refused(d.nodes[1].parent.index = 2, BAD_HIERARCHY, "/nodes/2");
    assert_refused((d.nodes[0].parent.index = 2, d.nodes[1].parent.index = 1), BAD_HIERARCHY, "/nodes/1");
}

static void refuses_bad_clips(void** state) {
    const char* channel = "/animations/0/channels/0";
    assert_refused(d.clip.channels = NULL, MISSING_PROPERTY, "/animations/0");
    assert_refused(d.channel.node.index = SN_NONE, BAD_REFERENCE, channel);
    assert_refused(d.channel.property = SN_PROPERTY_COUNT, INVALID_VALUE, channel);
    assert_refused(d.channel.property = SN_PROPERTY_WEIGHTS, INVALID_VALUE, channel);
    assert_refused(d.channel.property = SN_PROPERTY_ROTATION, COUNT_MISMATCH, channel);
    assert_refused(d.channel.interpolation = (sn_interpolation)3, INVALID_VALUE, channel);
    assert_refused(d.channel.interpolation = SN_INTERPOLATION_CUBIC, COUNT_MISMATCH, channel);
    assert_refused(d.channel.key_count = 0, INVALID_VALUE, channel);
    assert_refused(d.channel.times = NULL, MISSING_PROPERTY, channel);
    assert_refused(d.channel.values = NULL, MISSING_PROPERTY, channel);
    assert_refused(d.times[0] = 3, INVALID_VALUE, channel);
    assert_refused(d.times[1] = INFINITY, INVALID_VALUE, channel);
    assert_refused(d.values[5] = NAN, INVALID_VALUE, channel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(refuses_misuse_of_the_builder),
        fixture_test(refuses_bad_materials),
        fixture_test(refuses_bad_geometry),
        fixture_test(refuses_bad_skins_and_cameras),
        fixture_test(refuses_bad_nodes_and_scenes),
        fixture_test(names_a_node_that_is_in_the_cycle),
        fixture_test(refuses_bad_clips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
