// Random rigs and clips: the SIMD paths agree with the scalar one, and with each other to the bit.
#include "anim/poser.h"

#include <math.h>

#define MODEL_COUNT 150
#define TIMES_PER_MODEL 40
#define LOCAL_TOLERANCE 2e-6

static void check_nodes(const poser subjects[PATH_COUNT], sn_node_id node) {
    const sn_pose* fastest = subjects[SN_ANIM_FASTEST].pose;
    const sn_pose* portable = subjects[SN_ANIM_PORTABLE].pose;
    const sn_pose* scalar = subjects[SN_ANIM_SCALAR].pose;
    sn_transform actual = sn_pose_get_transform(fastest, node);
    sn_transform twin = sn_pose_get_transform(portable, node);
    sn_transform expected = sn_pose_get_transform(scalar, node);
    assert_memory_equal(&actual, &twin, sizeof actual);
    test_check_vec3(actual.translation, expected.translation, LOCAL_TOLERANCE, "translation", __FILE__,
                    __LINE__);
    test_check_vec3(actual.scale, expected.scale, LOCAL_TOLERANCE, "scale", __FILE__, __LINE__);
    assert_same_rotation(actual.rotation, expected.rotation, LOCAL_TOLERANCE);

    const float* weights = sn_pose_get_weights(fastest, node);
    uint32_t target_count = weights ? sn_model_get_mesh(subjects->model, (sn_mesh_id){0})->target_count : 0;
    for (uint32_t target = 0; target < target_count; target++) {
        assert_memory_equal(&weights[target], &sn_pose_get_weights(portable, node)[target], sizeof(float));
        assert_near(weights[target], sn_pose_get_weights(scalar, node)[target], LOCAL_TOLERANCE);
    }
}

static void check_matrices(const sn_mat4* fastest, const sn_mat4* portable, const sn_mat4* scalar) {
    assert_memory_equal(fastest, portable, sizeof *fastest);
    for (size_t index = 0; index < 16; index++) {
        assert_near(fastest->m[index], scalar->m[index], 2e-5f * (1.0f + fabsf(scalar->m[index])));
    }
}

static void check_paths_agree(poser subjects[PATH_COUNT], uint64_t* seed) {
    sn_transform transform = make_random_transform(seed);
    sn_mat4 placement = sn_mat4_from_transform(&transform);
    for (uint32_t path = 0; path < PATH_COUNT; path++) {
        poser_update(&subjects[path], &placement);
    }
    for (uint32_t node = 0; node < sn_model_get_counts(subjects->model)->nodes; node++) {
        check_nodes(subjects, (sn_node_id){node});
        check_matrices(&subjects[0].world[node], &subjects[1].world[node], &subjects[2].world[node]);
        check_matrices(&subjects[0].palette[node], &subjects[1].palette[node], &subjects[2].palette[node]);
    }
}

static void sample_randomly(poser subjects[PATH_COUNT], uint64_t* seed) {
    sn_clip_id clip = {test_random(seed) % RANDOM_CLIPS};
    float time = pick_random_time(seed);
    for (uint32_t path = 0; path < PATH_COUNT; path++) {
        sn_pose_sample(subjects[path].pose, clip, time);
    }
}

static void blend_randomly(poser subjects[PATH_COUNT], uint64_t* seed) {
    sample_randomly(subjects, seed);
    sn_clip_id clip = {test_random(seed) % RANDOM_CLIPS};
    float time = pick_random_time(seed);
    float weight = test_random_float(seed, -0.1f, 1.1f);
    for (poser* subject = subjects; subject < subjects + PATH_COUNT; subject++) {
        sn_pose_sample(subject->other, clip, time);
        sn_pose_blend(subject->pose, subject->pose, subject->other, weight);
    }
}

static void check_random_models(test_fixture* fixture, uint64_t seed, void (*move)(poser*, uint64_t*)) {
    for (uint32_t model = 0; model < MODEL_COUNT; model++) {
        poser subjects[PATH_COUNT];
        posers_create(fixture, make_random_model(fixture, &seed), subjects);
        for (uint32_t round = 0; round < TIMES_PER_MODEL; round++) {
            move(subjects, &seed);
            check_paths_agree(subjects, &seed);
        }
        posers_destroy(subjects);
    }
}

static void sampling_agrees(void** state) {
    check_random_models(*state, 1, sample_randomly);
}

static void blending_agrees(void** state) {
    check_random_models(*state, 2, blend_randomly);
}

static void each_path_runs_its_own_code(void** state) {
    uint64_t seed = 3;
    poser subjects[PATH_COUNT];
    posers_create(*state, make_random_model(*state, &seed), subjects);
    const char* fastest = "portable";
#if defined(__x86_64__)
    fastest = __builtin_cpu_supports("avx2") ? "avx2" : fastest;
#endif
    assert_string_equal(sn_rig_get_path_name(subjects[SN_ANIM_FASTEST].rig), fastest);
    assert_string_equal(sn_rig_get_path_name(subjects[SN_ANIM_PORTABLE].rig), "portable");
    assert_string_equal(sn_rig_get_path_name(subjects[SN_ANIM_SCALAR].rig), "scalar");
    posers_destroy(subjects);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(sampling_agrees),
        fixture_test(blending_agrees),
        fixture_test(each_path_runs_its_own_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
