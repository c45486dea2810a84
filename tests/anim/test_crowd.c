// Many instances of one rig on the job pool: the same bits on any number of threads, and no allocation.
#include "anim/poser.h"

#define INSTANCE_COUNT 300
#define FRAME_COUNT 10

typedef struct character {
    sn_playback plays[2];
    sn_mat4 placement;
    sn_mat4 palette[MAX_NODES];
    sn_box bounds;
} character;

typedef struct crowd {
    const sn_model* model;
    sn_rig* rig;
    sn_pose* scratch[2][2]; // [worker][play]
    character characters[INSTANCE_COUNT];
} crowd;

static void pose_characters(void* data, uint32_t begin, uint32_t end, uint32_t worker) {
    crowd* all = data;
    sn_pose** poses = all->scratch[worker];
    for (character* one = all->characters + begin; one < all->characters + end; one++) {
        for (size_t play = 0; play < 2; play++) {
            sn_playback_advance(&one->plays[play], all->model, 1.0 / 60.0);
            sn_pose_sample(poses[play], one->plays[play].clip, (float)one->plays[play].time);
        }
        sn_mat4 world[MAX_NODES];
        sn_pose_blend(poses[0], poses[0], poses[1], 0.3f);
        sn_pose_compute_world(poses[0], &one->placement, world);
        sn_rig_compute_palette(all->rig, (sn_skin_id){0}, world, one->palette);
        one->bounds = sn_model_bound_primitive(all->model, (sn_primitive_id){0}, one->palette, true,
                                               sn_pose_get_weights(poses[0], (sn_node_id){0}));
    }
}

// The same crowd each time.
static crowd* create_crowd(test_fixture* fixture) {
    uint64_t seed = 11;
    crowd* all = test_calloc(1, sizeof *all);
    all->model = make_random_model(fixture, &seed);
    assert_ok(fixture, sn_rig_create(all->model, NULL, &all->rig, &fixture->error));
    for (size_t index = 0; index < 4; index++) {
        assert_ok(fixture, sn_pose_create(all->rig, &all->scratch[index / 2][index % 2], &fixture->error));
    }
    for (character* one = all->characters; one < all->characters + INSTANCE_COUNT; one++) {
        sn_transform transform = make_random_transform(&seed);
        one->placement = sn_mat4_from_transform(&transform);
        for (sn_playback* play = one->plays; play < one->plays + 2; play++) {
            play->clip.index = test_random(&seed) % RANDOM_CLIPS;
            play->loop = true;
            play->speed = test_random_float(&seed, -2.0f, 2.0f);
            play->time = test_random_float(&seed, 0.0f, RANDOM_DURATION);
        }
    }
    return all;
}

static void destroy_crowd(crowd* all) {
    for (size_t index = 0; index < 4; index++) {
        sn_pose_destroy(all->scratch[index / 2][index % 2]);
    }
    sn_rig_destroy(all->rig);
    sn_model_release(all->model);
    test_free(all);
}

static void play_frames(sn_context* context, crowd* all) {
    for (uint32_t frame = 0; frame < FRAME_COUNT; frame++) {
        sn_context_parallel_for(context, INSTANCE_COUNT, 7, pose_characters, all);
    }
}

static void one_and_two_threads_give_the_same_bits(void** state) {
    test_fixture* fixture = *state;
    sn_context_options options = SN_CONTEXT_OPTIONS_INIT;
    options.thread_count = 1;
    sn_context* single = NULL;
    assert_ok(fixture, sn_context_create(&options, &single, &fixture->error));
    assert_int_equal(sn_context_get_thread_count(fixture->context), 2);
    crowd* alone = create_crowd(fixture);
    crowd* shared = create_crowd(fixture);
    play_frames(single, alone);
    assert_memory_not_equal(alone->characters, shared->characters, sizeof alone->characters);
    play_frames(fixture->context, shared);
    assert_memory_equal(alone->characters, shared->characters, sizeof alone->characters);
    destroy_crowd(alone);
    destroy_crowd(shared);
    sn_context_destroy(single);
}

static void frames_allocate_nothing(void** state) {
    test_fixture* fixture = *state;
    crowd* all = create_crowd(fixture);
    long before = fixture->allocation_count;
    assert_true(before > 0);
    play_frames(fixture->context, all);
    assert_int_equal(fixture->allocation_count, before);
    destroy_crowd(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(one_and_two_threads_give_the_same_bits),
        fixture_test(frames_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
