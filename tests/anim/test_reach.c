// The ball around all of a model's poses, and the most that they magnify it.
#include "anim/models.h"
#include "anim/reach.h"

#include <sinew/anim.h>

#include <math.h>

typedef struct reach_result {
    sn_ball ball;
    float magnifications[MAX_NODES]; // of each node's mesh
} reach_result;

static reach_result find_reach(test_fixture* fixture, const sn_model* model) {
    reach_result result = {0};
    sn_reach reach;
    assert_true(sn_reach_start(&reach, fixture->context, model));
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        const sn_node* node = &model->nodes.items[i];
        if (node->mesh.index != SN_NONE) {
            result.magnifications[i] = sn_reach_add_primitive(&reach, (sn_node_id){i}, (sn_primitive_id){0},
                                                              sn_model_get_skin(model, node->skin));
        }
    }
    result.ball = sn_reach_finish(&reach);
    sn_arena_free(&reach.arena);
    return result;
}

// Turning the model about the ball's centre lets a box find its farthest vertex in any direction.
static void check_pose(test_fixture* fixture, const sn_model* model, const sn_pose* pose,
                       const reach_result* reach, uint64_t* seed) {
    sn_transform turn = {{0, 0, 0}, test_random_rotation(seed), {1, 1, 1}};
    turn.translation = sn_quat_rotate(turn.rotation, sn_vec3_scale(reach->ball.center, -1));
    sn_mat4 placement = sn_mat4_from_transform(&turn), world[MAX_NODES];
    sn_pose_compute_world(pose, &placement, world);
    sn_measure measure;
    assert_ok(fixture, sn_pose_measure(pose, world, (sn_scene_id){SN_NONE}, &measure, &fixture->error));
    assert_vec3_near(measure.bounds.min, 0, 0, 0, reach->ball.radius);
    assert_vec3_near(measure.bounds.max, 0, 0, 0, reach->ball.radius);

    sn_vec3 direction = sn_quat_rotate(test_random_rotation(seed), (sn_vec3){1, 0, 0});
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        const sn_node* node = &model->nodes.items[i];
        const sn_skin* skin = sn_model_get_skin(model, node->skin);
        sn_mat4 matrix = world[i];
        if (skin) {
            uint32_t joint = model->primitive_bounds[0].joint_boxes[0].joint;
            matrix = sn_mat4_mul(&world[skin->joints[joint].index], &skin->inverse_binds[joint]);
        }
        float length = sn_vec3_length(sn_mat4_transform_direction(&matrix, direction));
        assert_true(node->mesh.index == SN_NONE || length <= reach->magnifications[i] * 1.0001f);
    }
}

static void every_clip_and_blend_stays_inside(void** state) {
    test_fixture* fixture = *state;
    uint64_t seed = 1;
    for (int i = 0; i < 150; i++) {
        const sn_model* model = make_random_model(fixture, &seed);
        reach_result reach = find_reach(fixture, model);
        sn_rig* rig;
        sn_pose* poses[2];
        assert_ok(fixture, sn_rig_create(model, NULL, &rig, &fixture->error));
        assert_ok(fixture, sn_pose_create(rig, &poses[0], &fixture->error));
        assert_ok(fixture, sn_pose_create(rig, &poses[1], &fixture->error));
        for (uint32_t trial = 0; trial < 100; trial++) {
            sn_pose_sample(poses[0], (sn_clip_id){trial % (RANDOM_CLIPS + 1)}, pick_random_time(&seed));
            sn_pose_sample(poses[1], (sn_clip_id){trial % RANDOM_CLIPS}, pick_random_time(&seed));
            sn_pose_blend(poses[0], poses[0], poses[1], test_random_float(&seed, -1, 1));
            check_pose(fixture, model, poses[0], &reach, &seed);
        }
        sn_pose_destroy(poses[0]);
        sn_pose_destroy(poses[1]);
        sn_rig_destroy(rig);
        sn_model_release(model);
    }
}

// With its default morphs, the triangle's box runs from the origin to (2, 2, 0).
static void each_kind_of_motion_adds_only_its_own_reach(void** state) {
    test_fixture* fixture = *state;
    const struct {
        sn_property property;
        sn_interpolation interpolation;
        uint32_t value_count;
        float values[18];
        float radius, magnification;
    } cases[] = {
        {SN_PROPERTY_ROTATION, SN_INTERPOLATION_LINEAR, 8, {0, 0, 0, 1, 0, 0, 0, 1}, sqrtf(2), 1},
        {SN_PROPERTY_ROTATION, SN_INTERPOLATION_LINEAR, 8, {0, 0, 0, 1, 0, 1, 0, 0}, sqrtf(8), 1},
        {SN_PROPERTY_TRANSLATION, SN_INTERPOLATION_STEP, 6, {0, 0, 0, 0, 0, 6}, sqrtf(2) + 3, 1},
        {SN_PROPERTY_TRANSLATION, SN_INTERPOLATION_CUBIC, 18, {[8] = 9}, sqrtf(2) + 3, 1},
        {SN_PROPERTY_SCALE, SN_INTERPOLATION_LINEAR, 6, {1, 1, 1, 1, -3, 1}, 3 * sqrtf(8), 3},
        {SN_PROPERTY_WEIGHTS, SN_INTERPOLATION_LINEAR, 4, {0, 0, 2.25f, 0}, sqrtf(8), 1},
    };
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        sn_channel channel = {.node = {0},
                              cases[i].property,
                              cases[i].interpolation,
                              2,
                              (const float[]){0, 2},
                              cases[i].value_count,
                              cases[i].values};
        const sn_model* model = make_model_with_channels(fixture, &channel, 1);
        reach_result reach = find_reach(fixture, model);
        assert_near(reach.ball.radius, cases[i].radius * 1.001, 0.002);
        assert_near(reach.magnifications[0], cases[i].magnification, 0);
        sn_model_release(model);
    }
}

static void a_matrix_magnifies_by_its_largest_scale(void** state) {
    (void)state;
    uint64_t seed = 2;
    sn_mat4 matrix =
        sn_mat4_from_transform(&(sn_transform){{9, 9, 9}, test_random_rotation(&seed), {2, -3e30f, 1}});
    assert_near(sn_mat4_get_magnification(&matrix), 3e30, 1e25);
    sn_mat4 shear = SN_MAT4_IDENTITY;
    shear.m[4] = 1; // stretches by the golden ratio
    assert_near(sn_mat4_get_magnification(&shear), 1.7, 0.08);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(every_clip_and_blend_stays_inside),
        fixture_test(each_kind_of_motion_adds_only_its_own_reach),
        cmocka_unit_test(a_matrix_magnifies_by_its_largest_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
