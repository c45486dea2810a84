// Rigs and poses: single values, blending, the hierarchy, bad arguments and a full heap.
#include "anim/poser.h"

#include <sinew/layers.h>

#include <math.h>

static const sn_node_id first_node = {0};
static const sn_vec3 z_axis = {0.0f, 0.0f, 1.0f};

static const sn_model* make_still_model(test_fixture* fixture) {
    const sn_channel channel = {
        .key_count = 1, .times = (float[1]){0}, .value_count = 3, .values = (float[3]){7}};
    return make_model_with_channels(fixture, &channel, 1);
}

static void values_can_be_set_and_sampling_resets_them(void** state) {
    poser subjects[PATH_COUNT];
    posers_create(*state, make_still_model(*state), subjects);
    uint64_t seed = 6;
    const sn_node_id second_node = {1};
    const sn_transform identity = SN_TRANSFORM_IDENTITY;
    for (uint32_t path = 0; path < PATH_COUNT; path++) {
        sn_pose* pose = subjects[path].pose;
        sn_transform given = make_random_transform(&seed);
        sn_pose_set_transform(pose, second_node, &given);
        sn_pose_set_transform(pose, (sn_node_id){2}, &given);
        sn_pose_set_weight(pose, second_node, 1, -2.0f);
        sn_pose_set_weight(pose, first_node, 8, 5.0f);
        sn_pose_set_weight(pose, (sn_node_id){SN_NONE}, 0, 5.0f);
        const sn_transform read[] = {sn_pose_get_transform(pose, first_node),
                                     sn_pose_get_transform(pose, second_node),
                                     sn_pose_get_transform(pose, (sn_node_id){2})};
        const sn_transform expected[] = {identity, given, identity};
        assert_memory_equal(read, expected, sizeof read);
        assert_memory_equal(sn_pose_get_weights(pose, second_node), ((float[]){0.25f, -2.0f}),
                            2 * sizeof(float));
        assert_null(sn_pose_get_weights(pose, (sn_node_id){2}));

        sn_pose_sample(pose, (sn_clip_id){0}, 0.0f);
        assert_near(sn_pose_get_transform(pose, first_node).translation.x, 7.0, 0.0);
        assert_near(sn_pose_get_transform(pose, second_node).translation.x, 0.0, 0.0);
        assert_near(sn_pose_get_weights(pose, second_node)[1], 0.75, 0.0);
        sn_pose_sample(pose, (sn_clip_id){1}, 0.0f);
        assert_near(sn_pose_get_transform(pose, first_node).translation.x, 0.0, 0.0);
    }
    posers_destroy(subjects);
}

static void blending_takes_the_shorter_arc(void** state) {
    poser subjects[PATH_COUNT];
    posers_create(*state, make_still_model(*state), subjects);
    const sn_transform far = {{4, 0, 0}, sn_quat_from_axis_angle(z_axis, 1.5f * SN_PI), {-1, 3, 1}};
    for (poser* subject = subjects; subject < subjects + PATH_COUNT; subject++) {
        sn_pose_set_transform(subject->other, first_node, &far);
        sn_pose_set_weight(subject->other, first_node, 0, 1.25f);
        sn_pose_blend(subject->other, subject->pose, subject->other, 0.5f);
        sn_transform mixed = sn_pose_get_transform(subject->other, first_node);
        assert_vec3_near(mixed.translation, 2, 0, 0, 0.0);
        assert_vec3_near(mixed.scale, 0, 2, 1, 0.0);
        assert_same_rotation(mixed.rotation, sn_quat_from_axis_angle(z_axis, -SN_PI / 4.0f), 1e-6);
        assert_near(sn_pose_get_weights(subject->other, first_node)[0], 0.75, 0.0);
    }
    posers_destroy(subjects);
}

static void blending_is_exact_at_and_beyond_its_ends(void** state) {
    poser subjects[PATH_COUNT];
    posers_create(*state, make_still_model(*state), subjects);
    uint64_t seed = 7;
    const float weights[] = {0.0f, -1.0f, NAN, 1.0f, INFINITY};
    for (size_t index = 0; index < 5; index++) {
        const sn_transform ends[] = {make_random_transform(&seed), make_random_transform(&seed)};
        sn_pose_set_transform(subjects->pose, first_node, &ends[0]);
        sn_pose_set_transform(subjects->other, first_node, &ends[1]);
        sn_pose_blend(subjects->pose, subjects->pose, subjects->other, weights[index]);
        sn_transform mixed = sn_pose_get_transform(subjects->pose, first_node);
        assert_memory_equal(&mixed, &ends[weights[index] >= 1.0f], sizeof mixed);
    }
    posers_destroy(subjects);
}

static void poses_of_one_model_go_together_whatever_their_rigs(void** state) {
    poser subjects[PATH_COUNT], strangers[PATH_COUNT];
    posers_create(*state, make_still_model(*state), subjects);
    posers_create(*state, make_still_model(*state), strangers);
    for (size_t path = 0; path < PATH_COUNT; path++) {
        sn_pose *pose = subjects[path].pose, *moved = subjects[(path + 1) % PATH_COUNT].other;
        sn_pose_sample(moved, (sn_clip_id){0}, 0);
        sn_pose_blend(pose, pose, moved, 0.5f);
        assert_near(sn_pose_get_transform(pose, first_node).translation.x, 3.5, 1e-6);
        sn_pose_copy(pose, moved);
        sn_pose_copy(pose, strangers[path].pose);
        sn_pose_blend(pose, pose, strangers[path].pose, 0.5f);
        assert_near(sn_pose_get_transform(pose, first_node).translation.x, 7, 0);
    }
    posers_destroy(subjects);
    posers_destroy(strangers);
}

static void a_pose_and_a_mask_can_be_destroyed_after_their_rig(void** state) {
    test_fixture* fixture = *state;
    const sn_model* model = make_still_model(fixture);
    poser subject = poser_create(fixture, model, SN_ANIM_FASTEST);
    sn_mask* mask;
    assert_ok(fixture, sn_mask_create(subject.rig, &mask, &fixture->error));
    sn_model_release(model);
    sn_rig_destroy(subject.rig);
    sn_mask_destroy(mask);
    sn_pose_destroy(subject.pose);
    sn_pose_destroy(subject.other);
    assert_int_equal(sn_context_get_live_bytes(fixture->context), 0);
}

// Node 2 turns and doubles; its child, node 0, is sheared; node 1 hangs below that and is the only joint.
static const sn_model* make_chain(test_fixture* fixture) {
    const sn_mat4 shear = {{1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1}};
    sn_node nodes[] = {SN_NODE_INIT, SN_NODE_INIT, SN_NODE_INIT};
    nodes[2].transform = (sn_transform){{0, 0, 0}, sn_quat_from_axis_angle(z_axis, SN_PI / 2.0f), {2, 2, 2}};
    nodes[0].parent.index = 2;
    nodes[0].matrix = &shear;
    nodes[1].parent.index = 0;
    nodes[1].transform.translation.y = 1.0f;
    sn_builder* builder = start_model(fixture);
    for (size_t index = 0; index < 3; index++) {
        sn_builder_add_node(builder, &nodes[index]);
    }
    const sn_mat4 inverse_bind = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -3, 1}};
    sn_skin skin = SN_SKIN_INIT;
    skin.joint_count = 1;
    skin.joints = &(const sn_node_id){1};
    skin.inverse_binds = &inverse_bind;
    sn_builder_add_skin(builder, &skin);
    return finish_model(fixture, builder);
}

static void matrices_follow_parents_placement_and_shear(void** state) {
    poser subjects[PATH_COUNT];
    posers_create(*state, make_chain(*state), subjects);
    uint64_t seed = 8;
    const sn_vec3 origin = {0};
    const sn_mat4 placement = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1}};
    for (poser* subject = subjects; subject < subjects + PATH_COUNT; subject++) {
        sn_transform ignored = make_random_transform(&seed);
        sn_pose_set_transform(subject->pose, first_node, &ignored);
        poser_update(subject, NULL);
        assert_vec3_near(sn_mat4_transform_point(&subject->world[1], origin), -2, 4, 0, 1e-5);
        poser_update(subject, &placement);
        sn_rig_compute_palette(subject->rig, (sn_skin_id){1}, subject->world, NULL);
        assert_vec3_near(sn_mat4_transform_point(&subject->world[0], origin), 10, 2, 0, 1e-5);
        assert_vec3_near(sn_mat4_transform_point(&subject->palette[0], origin), 8, 4, -6, 1e-5);
        assert_near(subject->palette[0].m[15], 1.0, 0.0);
    }
    posers_destroy(subjects);
}

static void a_model_without_nodes_has_an_empty_pose(void** state) {
    test_fixture* fixture = *state;
    poser subjects[PATH_COUNT];
    posers_create(fixture, finish_model(fixture, start_model(fixture)), subjects);
    for (poser* subject = subjects; subject < subjects + PATH_COUNT; subject++) {
        sn_pose_sample(subject->pose, (sn_clip_id){0}, 0.0f);
        sn_pose_blend(subject->pose, subject->pose, subject->other, 0.5f);
        sn_pose_compute_world(subject->pose, NULL, NULL);
        sn_measure measure;
        assert_ok(fixture,
                  sn_pose_measure(subject->pose, NULL, (sn_scene_id){SN_NONE}, &measure, &fixture->error));
        assert_true(sn_box_is_empty(measure.bounds));
    }
    posers_destroy(subjects);
}

static void bad_arguments_are_refused(void** state) {
    test_fixture* fixture = *state;
    const sn_model* model = make_still_model(fixture);
    sn_rig* rig = NULL;
    sn_pose* pose = NULL;
    sn_rig_options options = {sizeof options, (sn_anim_path)3};
    assert_status(fixture, sn_rig_create(model, &options, &rig, &fixture->error), SN_ERROR_INVALID_ARGUMENT);
    options = (sn_rig_options){0};
    assert_status(fixture, sn_rig_create(model, &options, &rig, &fixture->error), SN_ERROR_INVALID_ARGUMENT);
    assert_status(fixture, sn_rig_create(NULL, NULL, &rig, NULL), SN_ERROR_INVALID_ARGUMENT);
    assert_status(fixture, sn_pose_create(NULL, &pose, NULL), SN_ERROR_INVALID_ARGUMENT);
    sn_rig_destroy(rig);
    sn_pose_destroy(pose);
    sn_model_release(model);
}

static sn_status measure_from_scratch(const sn_model* model, sn_diagnostic* error) {
    sn_rig* rig = NULL;
    sn_pose* pose = NULL;
    sn_status status = sn_rig_create(model, NULL, &rig, error);
    status = status == SN_OK ? sn_pose_create(rig, &pose, error) : status;
    if (status == SN_OK) {
        sn_mat4 world[MAX_NODES];
        sn_measure measure;
        sn_pose_compute_world(pose, NULL, world);
        status = sn_pose_measure(pose, world, (sn_scene_id){SN_NONE}, &measure, error);
    }
    sn_pose_destroy(pose);
    sn_rig_destroy(rig);
    return status;
}

static void any_allocation_may_fail(void** state) {
    test_fixture* fixture = *state;
    uint64_t seed = 9;
    for (uint32_t round = 0; round < 20; round++) {
        const sn_model* model = make_random_model(fixture, &seed);
        long before = fixture->allocation_count;
        assert_ok(fixture, measure_from_scratch(model, &fixture->error));
        long needed = fixture->allocation_count - before;
        for (long count = 0; count < needed; count++) {
            test_fail_allocation(fixture, count);
            assert_status(fixture, measure_from_scratch(model, &fixture->error), SN_ERROR_OUT_OF_MEMORY);
        }
        test_fail_allocation(fixture, -1);
        sn_model_release(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(values_can_be_set_and_sampling_resets_them),
        fixture_test(blending_takes_the_shorter_arc),
        fixture_test(blending_is_exact_at_and_beyond_its_ends),
        fixture_test(poses_of_one_model_go_together_whatever_their_rigs),
        fixture_test(a_pose_and_a_mask_can_be_destroyed_after_their_rig),
        fixture_test(matrices_follow_parents_placement_and_shear),
        fixture_test(a_model_without_nodes_has_an_empty_pose),
        fixture_test(bad_arguments_are_refused),
        fixture_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
