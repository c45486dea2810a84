// The fast path against the benchmark's double-precision evaluator, which is thereby tested too.
#include "anim/poser.h"

#include "commands/exact_pose.h"

#define TOLERANCE 1e-5

static void sample_both(sn_pose* pose, exact_pose* exact, uint64_t* seed) {
    sn_clip_id clip = {test_random(seed) % RANDOM_CLIPS};
    float time = test_random_float(seed, -0.2f, RANDOM_DURATION + 0.2f);
    sn_pose_sample(pose, clip, time);
    exact_pose_sample(exact, clip, time);
}

static void check_matrices(poser* subject, exact_pose* exact) {
    poser_update(subject, NULL);
    const sn_skin* skin = sn_model_get_skin(subject->model, (sn_skin_id){0});
    for (uint32_t joint = 0; joint < skin->joint_count; joint++) {
        sn_node_id node = {skin->joint_count - 1 - joint};
        assert_near(exact_pose_measure_error(exact, node, NULL, &subject->world[node.index]), 0.0, TOLERANCE);
        sn_mat4 matrix = subject->palette[joint];
        assert_near(
            exact_pose_measure_error(exact, skin->joints[joint], &skin->inverse_binds[joint], &matrix), 0.0,
            TOLERANCE);
        matrix.m[joint % 16] += 0.5f;
        assert_near(
            exact_pose_measure_error(exact, skin->joints[joint], &skin->inverse_binds[joint], &matrix), 0.5,
            TOLERANCE);
    }
}

static void matrices_are_near_the_exact_ones(void** state) {
    uint64_t seed = 12;
    for (uint32_t round = 0; round < 200; round++) {
        poser subject = poser_create(*state, make_random_model(*state, &seed), SN_ANIM_FASTEST);
        exact_pose* exact[] = {exact_pose_create(subject.model), exact_pose_create(subject.model)};
        sample_both(subject.pose, exact[0], &seed);
        check_matrices(&subject, exact[0]);
        sample_both(subject.other, exact[1], &seed);
        sn_pose_blend(subject.pose, subject.pose, subject.other, 0.3f);
        exact_pose_blend(exact[0], exact[1], 0.3f);
        check_matrices(&subject, exact[0]);
        exact_pose_destroy(exact[0]);
        exact_pose_destroy(exact[1]);
        sn_model_release(subject.model);
        poser_destroy(&subject);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {fixture_test(matrices_are_near_the_exact_ones)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
