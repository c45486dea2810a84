// Exact bounds, area and centroid, against geometry.
#include "anim/poser.h"

// A right triangle with sides 3 and 6, and a far vertex that no index refers to. Its target doubles its
// width.
static sn_primitive make_triangle(void) {
    static const sn_vec3 positions[] = {{0, 0, 0}, {3, 0, 0}, {0, 6, 0}, {99, 99, 99}};
    static const sn_vec3 offsets[4] = {[1] = {3, 0, 0}};
    static const sn_morph_target target = {.positions = offsets};
    static const uint32_t indices[] = {0, 1, 2};
    sn_primitive primitive = SN_PRIMITIVE_INIT;
    primitive.vertex_count = 4;
    primitive.positions = positions;
    primitive.index_count = 3;
    primitive.indices = indices;
    primitive.target_count = 1;
    primitive.targets = &target;
    return primitive;
}

// Every vertex is a quarter joint 0's and three quarters joint 1's.
static sn_primitive make_skinned_triangle(void) {
    static const uint16_t joints[] = {0, 1, 0, 1, 0, 1, 0, 1};
    static const float weights[] = {0.25f, 0.75f, 0.25f, 0.75f, 0.25f, 0.75f, 0.25f, 0.75f};
    sn_primitive primitive = make_triangle();
    primitive.influence_count = 2;
    primitive.joints = joints;
    primitive.weights = weights;
    return primitive;
}

// Node 0 draws the primitive at z = 10. Nodes 1 and 2, at z = 4 and 8, are the joints. Scene 1 draws nothing.
static const sn_model* make_stage(test_fixture* fixture, sn_primitive primitive, bool has_skin) {
    sn_builder* builder = start_model(fixture);
    sn_primitive_id id = sn_builder_add_primitive(builder, &primitive);
    sn_mesh mesh = SN_MESH_INIT;
    mesh.target_count = 1;
    mesh.primitive_count = 1;
    mesh.primitives = &id;
    sn_node nodes[] = {SN_NODE_INIT, SN_NODE_INIT, SN_NODE_INIT};
    nodes[0].mesh = sn_builder_add_mesh(builder, &mesh);
    nodes[0].skin.index = has_skin ? 0 : SN_NONE;
    const float depths[] = {10.0f, 4.0f, 8.0f};
    sn_node_id ids[3];
    for (size_t index = 0; index < 3; index++) {
        nodes[index].transform.translation.z = depths[index];
        ids[index] = sn_builder_add_node(builder, &nodes[index]);
    }
    sn_skin skin = SN_SKIN_INIT;
    skin.joint_count = 2;
    skin.joints = ids + 1;
    sn_builder_add_skin(builder, &skin);
    for (uint32_t first = 0; first < 2; first++) {
        sn_model_scene scene = SN_MODEL_SCENE_INIT;
        scene.root_count = 3 - first;
        scene.roots = ids + first;
        sn_builder_add_scene(builder, &scene);
    }
    return finish_model(fixture, builder);
}

// Releases the model.
static sn_measure measure(test_fixture* fixture, const sn_model* model, uint32_t scene, float weight,
                          sn_status expected) {
    poser subject = poser_create(fixture, model, SN_ANIM_FASTEST);
    sn_model_release(model);
    sn_pose_set_weight(subject.pose, (sn_node_id){0}, 0, weight);
    poser_update(&subject, NULL);
    sn_measure result;
    assert_status(
        fixture, sn_pose_measure(subject.pose, subject.world, (sn_scene_id){scene}, &result, &fixture->error),
        expected);
    poser_destroy(&subject);
    return result;
}

static void check_triangle(test_fixture* fixture, sn_primitive primitive, bool has_skin, float weight,
                           float z) {
    sn_measure result = measure(fixture, make_stage(fixture, primitive, has_skin), SN_NONE, weight, SN_OK);
    float width = 3.0f + 3.0f * weight;
    assert_vec3_near(result.bounds.min, width < 0.0f ? width : 0.0f, 0, z, 1e-6);
    assert_vec3_near(result.bounds.max, width < 0.0f ? 0.0f : width, 6, z, 1e-6);
    assert_near(result.area, 3.0f * (width < 0.0f ? -width : width), 1e-6);
    assert_vec3_near(result.centroid, width / 3.0f, 2, z, 1e-6);
}

static void a_rigid_triangle_is_morphed_and_placed(void** state) {
    check_triangle(*state, make_triangle(), false, 0.0f, 10.0f);
    check_triangle(*state, make_triangle(), false, -3.0f, 10.0f);
}

static void joints_alone_place_a_skinned_triangle(void** state) {
    check_triangle(*state, make_skinned_triangle(), true, 1.0f, 7.0f);
}

static void skinning_needs_both_influences_and_a_skin(void** state) {
    check_triangle(*state, make_skinned_triangle(), false, 0.0f, 10.0f);
    check_triangle(*state, make_triangle(), true, 0.0f, 10.0f);
}

static void points_count_in_bounds_alone(void** state) {
    sn_primitive primitive = make_triangle();
    primitive.topology = SN_POINTS;
    sn_measure result = measure(*state, make_stage(*state, primitive, false), 0, 0.0f, SN_OK);
    assert_vec3_near(result.bounds.max, 3, 6, 10, 0.0);
    assert_near(result.area, 0.0, 0.0);
    assert_vec3_near(result.centroid, 0, 0, 0, 0.0);
}

static void only_the_chosen_scene_is_measured(void** state) {
    sn_measure result = measure(*state, make_stage(*state, make_triangle(), false), 1, 0.0f, SN_OK);
    assert_true(sn_box_is_empty(result.bounds));
    measure(*state, make_stage(*state, make_triangle(), false), 2, 0.0f, SN_ERROR_INVALID_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_rigid_triangle_is_morphed_and_placed),
        fixture_test(joints_alone_place_a_skinned_triangle),
        fixture_test(skinning_needs_both_influences_and_a_skin),
        fixture_test(points_count_in_bounds_alone),
        fixture_test(only_the_chosen_scene_is_measured),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
