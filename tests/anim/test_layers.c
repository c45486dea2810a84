// Mixes, masks, layers and blend spaces, over the caller's poses.
#include "anim/walker.h"

#include <sinew/layers.h>

#include <math.h>
#include <string.h>

#define ROUNDS 20

static uint32_t count_nodes(const poser* subject) {
    return sn_model_get_counts(subject->model)->nodes;
}

static bool are_same_bytes(const void* a, const void* b, size_t size) {
    return size == 0 || memcmp(a, b, size) == 0;
}

static bool has_same_bits(const sn_pose* a, const sn_pose* b, const sn_model* model, sn_node_id node) {
    sn_transform first = sn_pose_get_transform(a, node), second = sn_pose_get_transform(b, node);
    const float* weights = sn_pose_get_weights(a, node);
    size_t size =
        weights ? sn_model_get_mesh(model, sn_model_get_node(model, node)->mesh)->target_count * sizeof(float)
                : 0;
    return are_same_bytes(&first, &second, sizeof first) &&
           are_same_bytes(weights, sn_pose_get_weights(b, node), size) &&
           sn_pose_get_visible(a, node) == sn_pose_get_visible(b, node);
}

static void assert_near_poses(const poser* subject, const sn_pose* actual, const sn_pose* expected) {
    for (sn_node_id node = {0}; node.index < count_nodes(subject); node.index++) {
        sn_transform a = sn_pose_get_transform(actual, node), b = sn_pose_get_transform(expected, node);
        assert_vec3_near(a.translation, b.translation.x, b.translation.y, b.translation.z, 1e-4);
        assert_same_rotation(a.rotation, b.rotation, 1e-5);
    }
    assert_near(sn_pose_get_weights(actual, ROOT)[0], sn_pose_get_weights(expected, ROOT)[0], 1e-5);
}

// Clip 0 in `pose` and clip 1 in `other`.
static void sample_both(poser* subject, float time) {
    sn_pose_sample(subject->pose, (sn_clip_id){0}, time);
    sn_pose_sample(subject->other, (sn_clip_id){1}, time);
}

static void a_masked_layer_leaves_other_joints_bit_identical(void** state) {
    test_fixture* fixture = *state;
    for (uint64_t round = 0, seed = 1; round < ROUNDS; round++) {
        poser all[PATH_COUNT];
        posers_create(fixture, make_random_model(fixture, &seed), all);
        poser *fast = &all[SN_ANIM_FASTEST], *portable = &all[SN_ANIM_PORTABLE];
        sn_mask* mask;
        assert_ok(fixture, sn_mask_create(all[SN_ANIM_SCALAR].rig, &mask, &fixture->error));
        for (sn_node_id node = {0}; node.index < count_nodes(fast); node.index++) {
            sn_mask_set(mask, node, (float)(test_random(&seed) % 3) / 2);
        }
        float time = test_random_float(&seed, 0, RANDOM_DURATION);
        for (int additive = 0; additive < 2; additive++) {
            for (poser* subject = fast; subject <= portable; subject++) {
                sample_both(subject, time);
                sn_pose_set_visible(subject->other, ROOT, false);
                if (additive) {
                    sn_pose_add(subject->pose, subject->other, NULL, 1, mask);
                } else {
                    sn_pose_override(subject->pose, subject->other, 1, mask);
                }
            }
            sn_pose_sample(portable->other, (sn_clip_id){0}, time);
            for (sn_node_id node = {0}; node.index < count_nodes(fast); node.index++) {
                float share = sn_mask_get(mask, node);
                assert_true(has_same_bits(fast->pose, portable->pose, fast->model, node));
                assert_true(share > 0 || has_same_bits(fast->pose, portable->other, fast->model, node));
                assert_true(share < 1 || additive ||
                            has_same_bits(fast->pose, fast->other, fast->model, node));
            }
        }
        sn_mask_destroy(mask);
        posers_destroy(all);
    }
}

static void layers_agree_with_a_blend_and_do_nothing_at_zero(void** state) {
    for (uint64_t round = 0, seed = 2; round < ROUNDS; round++) {
        poser all[PATH_COUNT];
        posers_create(*state, make_random_model(*state, &seed), all);
        poser *fast = &all[SN_ANIM_FASTEST], *oracle = &all[SN_ANIM_SCALAR], *plain = &all[SN_ANIM_PORTABLE];
        float time = test_random_float(&seed, 0, RANDOM_DURATION);
        sample_both(fast, time);
        sample_both(plain, time);
        sample_both(oracle, time);
        sn_pose_add(fast->pose, fast->other, NULL, 0, NULL);
        sn_pose_add(fast->pose, fast->other, NULL, NAN, NULL);
        sn_pose_override(fast->pose, fast->other, -1, NULL);
        sn_pose_mix(fast->pose, 2, (const sn_pose*[]){fast->other, plain->other}, (float[]){0, NAN});
        for (sn_node_id node = {0}; node.index < count_nodes(fast); node.index++) {
            assert_true(has_same_bits(fast->pose, plain->pose, fast->model, node));
        }

        sn_pose_blend(oracle->pose, oracle->pose, oracle->other, 0.25f);
        sn_pose_override(fast->pose, fast->other, 0.25f, NULL);
        assert_near_poses(fast, fast->pose, oracle->pose);
        sn_pose_mix(plain->pose, 3, (const sn_pose*[]){plain->other, plain->pose, fast->other},
                    (float[]){1, 9, 2});
        assert_near_poses(fast, plain->pose, oracle->pose);

        // The difference from a reference, added to that reference, is the layer.
        sample_both(fast, time);
        sample_both(plain, time);
        sn_pose_add(fast->pose, fast->other, plain->pose, 1, NULL);
        assert_near_poses(fast, fast->pose, fast->other);
        posers_destroy(all);
    }
}

static void an_additive_layer_turns_about_the_joints_own_axes(void** state) {
    const sn_model* model = make_walker(*state, 0);
    poser subject = poser_create(*state, model, SN_ANIM_FASTEST);
    sn_model_release(model);
    sn_quat base = sn_quat_from_axis_angle((sn_vec3){1, 0, 0}, 1);
    sn_pose_set_transform(subject.pose, ARM, &(sn_transform){{1, 0, 0}, base, {2, 2, 2}});
    sn_quat turn = sn_quat_from_axis_angle((sn_vec3){0, 1, 0}, 0.8f);
    sn_pose_set_transform(subject.other, ARM, &(sn_transform){{0, 4, 0}, turn, {3, 1, 1}});
    sn_pose_add(subject.pose, subject.other, NULL, 0.5f, NULL);
    sn_transform sum = sn_pose_get_transform(subject.pose, ARM);
    assert_vec3_near(sum.translation, 1, 2, 0, 1e-6);
    assert_vec3_near(sum.scale, 4, 2, 2, 1e-6);
    assert_same_rotation(sum.rotation, sn_quat_mul(base, sn_quat_from_axis_angle((sn_vec3){0, 1, 0}, 0.4f)),
                         1e-6);
    poser_destroy(&subject);
}

static void branches_and_morphs_go_by_name(void** state) {
    test_fixture* fixture = *state;
    actor subject = actor_create(fixture, load_character(fixture), NULL);
    sn_mask* mask;
    assert_ok(fixture, sn_mask_create(subject.rig, &mask, &fixture->error));
    sn_mask_set_branch(mask, sn_model_find_node(subject.model, "Spine"), 7);
    sn_mask_set_branch(mask, sn_model_find_node(subject.model, "Neck"), 0.5f);
    sn_mask_set_branch(mask, sn_model_find_node(subject.model, "Absent"), 1);
    const char* names[] = {"Hips", "LeftFoot", "Spine", "RightHand", "Neck", "LeftEarTip"};
    for (size_t i = 0; i < SN_COUNT_OF(names); i++) {
        assert_near(sn_mask_get(mask, sn_model_find_node(subject.model, names[i])),
                    i < 2   ? 0
                    : i < 4 ? 1
                            : 0.5,
                    0);
    }
    assert_true(sn_pose_set_morph(subject.pose, "Smile", 0.75f));
    assert_false(sn_pose_set_morph(subject.pose, "Frown", 1));
    const float* weights = sn_pose_get_weights(subject.pose, sn_model_find_node(subject.model, "Face"));
    assert_near(weights[0], 0, 0);
    assert_near(weights[1], 0.75, 0);
    sn_mask_destroy(mask);
    actor_destroy(&subject);
}

static void a_line_of_points_blends_linearly(void** state) {
    (void)state;
    const sn_vec2 points[] = {{4, 0}, {0, 0}, {1, 0}};
    const float places[] = {-3, 0.25f, 1, 3.25f, 9, NAN};
    const sn_vec3 expected[] = {{0, 1, 0},         {0, 0.75f, 0.25f}, {0, 0, 1},
                                {0.75f, 0, 0.25f}, {1, 0, 0},         {0, 1, 0}};
    for (size_t i = 0; i < SN_COUNT_OF(places); i++) {
        float weights[3];
        sn_blend_space_weigh(3, points, (sn_vec2){places[i], 0}, weights);
        assert_vec3_near(expected[i], weights[0], weights[1], weights[2], 1e-6);
    }
}

static void a_plane_of_points_blends_smoothly(void** state) {
    (void)state;
    const sn_vec2 points[] = {{0, 0}, {0, 1}, {0, -1}, {1, 0}, {-1, 0}, {0, 3}};
    float weights[6], nearby[6];
    for (size_t i = 0; i < 6; i++) {
        sn_blend_space_weigh(6, points, points[i], weights);
        assert_near(weights[i], 1, 0);
    }
    for (uint64_t round = 0, seed = 3; round < 500; round++) {
        sn_vec2 at = {test_random_float(&seed, -4, 4), test_random_float(&seed, -4, 4)};
        sn_blend_space_weigh(6, points, at, weights);
        sn_blend_space_weigh(6, points, (sn_vec2){at.x + 1e-3f, at.y - 1e-3f}, nearby);
        float total = 0;
        for (size_t i = 0; i < 6; i++) {
            assert_true(weights[i] >= 0);
            assert_near(nearby[i], weights[i], 5e-3);
            total += weights[i];
        }
        assert_near(total, 1, 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_masked_layer_leaves_other_joints_bit_identical),
        fixture_test(layers_agree_with_a_blend_and_do_nothing_at_zero),
        fixture_test(an_additive_layer_turns_about_the_joints_own_axes),
        fixture_test(branches_and_morphs_go_by_name),
        cmocka_unit_test(a_line_of_points_blends_linearly),
        cmocka_unit_test(a_plane_of_points_blends_smoothly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
