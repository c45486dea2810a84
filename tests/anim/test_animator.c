// What an animator plays: fades, blends, layers, transitions and adjustments.
#include "anim/walker.h"

#include <math.h>

static const sn_parameter parameters[] = {
    {.name = "x"}, {.name = "y"}, {.name = "go", .trigger = true}, {.name = "slow", .ease = 0.5f}};

static actor make_actor(test_fixture* fixture, uint32_t layer_count, const sn_anim_layer* layers) {
    sn_graph_options options = SN_GRAPH_OPTIONS_INIT;
    SET_LIST(options.parameters, options.parameter_count, parameters);
    options.layer_count = layer_count;
    options.layers = layers;
    return actor_create(fixture, make_walker(fixture, 0), &options);
}

static void a_fade_can_be_interrupted(void** state) {
    test_fixture* fixture = *state;
    actor subject = actor_create(fixture, make_walker(fixture, 0), NULL);
    assert_near(actor_step(&subject, 0).x, 0, 0);
    actor_play(&subject, "Walk", 5);
    assert_vec3_near(actor_step(&subject, 0.25), 1, 1, 0, 1e-6);
    actor_play(&subject, "Walk", 5);
    assert_false(sn_animator_get_status(subject.animator, 0).fading);
    actor_play(&subject, "Run", 1);
    assert_near(actor_step(&subject, 0.25).x, 1.5, 1e-6);
    actor_play(&subject, "3", 1);
    assert_near(actor_step(&subject, 0).x, 1.5, 1e-6);
    assert_near(actor_step(&subject, 0.5).x, 5.75, 1e-6);
    assert_true(sn_animator_get_status(subject.animator, 0).fading);
    assert_near(actor_step(&subject, 0.5).x, 10, 0);

    assert_ok(fixture, sn_animator_play_clip(subject.animator, 0, &(sn_playback){{WALK}, false, -2, 0.75}, 0,
                                             &fixture->error));
    assert_vec3_near(actor_step(&subject, 0.25), 1, 1, 0, 1e-6);
    actor_step(&subject, 1);
    sn_layer_status status = sn_animator_get_status(subject.animator, 0);
    assert_true(status.finished && status.playback.clip.index == WALK && status.playback.speed == -2);
    assert_status(fixture, sn_animator_play(subject.animator, "Fly", 0, &fixture->error),
                  SN_ERROR_BAD_REFERENCE);
    assert_status(fixture, sn_animator_play(subject.animator, "Run", NAN, &fixture->error),
                  SN_ERROR_INVALID_ARGUMENT);
    assert_status(fixture, sn_animator_set(subject.animator, "x", 1, &fixture->error),
                  SN_ERROR_BAD_REFERENCE);
    actor_destroy(&subject);
}

static void no_number_of_interruptions_pops(void** state) {
    test_fixture* fixture = *state;
    for (uint32_t idle_count = 0; idle_count <= 400; idle_count += 400) { // too large for the stack as well
        actor subject = actor_create(fixture, make_walker(fixture, idle_count), NULL);
        uint64_t seed = 1;
        for (int frame = 0; frame < 300; frame++) {
            sn_vec3 before = actor_step(&subject, test_random_float(&seed, 0.001f, 0.05f));
            sn_quat turned = sn_pose_get_transform(subject.pose, ROOT).rotation;
            uint32_t clip = test_random(&seed) % (WALKER_CLIPS + 1);
            sn_playback playback = {{clip < WALKER_CLIPS ? clip : SN_NONE}, true, 1, 0.4};
            assert_ok(fixture, sn_animator_play_clip(subject.animator, 0, &playback,
                                                     test_random_float(&seed, 0.1f, 1), &fixture->error));
            assert_vec3_near(actor_step(&subject, 0), before.x, before.y, before.z, 1e-5);
            assert_same_rotation(sn_pose_get_transform(subject.pose, ROOT).rotation, turned, 1e-5);
        }
        actor_destroy(&subject);
    }
}

static void the_clips_of_a_blend_stay_in_phase(void** state) {
    const sn_blend_clip gaits[] = {{"Walk", .x = 0}, {"Run", .x = 1}};
    const sn_state moving = {"move", .blend_count = 2, .blend = gaits, .x = "x", .align = true};
    actor subject = make_actor(*state, 1, &(sn_anim_layer){1, .states = &moving});
    uint64_t seed = 1;
    double phase = 0;
    for (int frame = 0; frame < 200; frame++) {
        float share = test_random_float(&seed, 0, 1);
        actor_set(&subject, "x", share);
        phase += 0.03 / (1 - share / 2.0);
        // The swings agree, so no mix of them is any smaller.
        assert_vec3_near(actor_step(&subject, 0.03), 1 + 2 * share,
                         (float)(asin(sin(2 * M_PI * phase)) * 2 / M_PI), 0, 1e-4);
    }
    actor_destroy(&subject);
}

static void blends_follow_their_parameters(void** state) {
    const sn_blend_clip plane[] = {{"Walk", .x = 0}, {"Run", .x = 1}, {"Hit", .y = 1}};
    const sn_blend_clip weighed[] = {{.clip = "Still"}, {"Run", .weight = "x"}, {"Hit", .weight = "slow"}};
    const sn_state states[] = {{"plane", .blend_count = 3, .blend = plane, .x = "x", .y = "y"},
                               {"weighed", .blend_count = 3, .blend = weighed},
                               {"scaled", "Walk", .speed = -1, .speed_parameter = "y"}};
    actor subject = make_actor(*state, 1, &(sn_anim_layer){3, .states = states});
    actor_set(&subject, "y", 0.5f);
    assert_near(actor_step(&subject, 0.1).x, (1 + 10) / 2.0, 1e-5);
    actor_play(&subject, "weighed", 0);
    actor_set(&subject, "x", 3);
    assert_near(actor_step(&subject, 0).x, (-4 + 3 * 3) / 4.0, 1e-5);
    actor_set(&subject, "slow", 1);
    double eased = 1 - exp(-1);
    assert_near(actor_step(&subject, 0.5).x, (-4 + 3 * 3 + 10 * eased) / (4 + eased), 1e-5);
    assert_near(sn_animator_get(subject.animator, "slow"), 1, 0);
    actor_play(&subject, "scaled", 0);
    assert_near(actor_step(&subject, 0.5).y, -1, 1e-6);
    actor_destroy(&subject);
}

static void layers_lie_over_each_other(void** state) {
    const sn_state base = {"walk", .clip = "Walk"}, extra = {"extra", .clip = "Run"};
    const sn_state upper[] = {{.name = "none"}, {"hit", "Hit", .once = true}};
    const sn_transition transitions[] = {{"none", "hit", "go", .fade = 0.2f},
                                         {"hit", "none", .exit_time = 1, .fade = 0.2f}};
    const sn_branch hand = {.joint = "Hand", .weight = 1},
                    arm[] = {{.joint = "Arm", .weight = 1}, {.joint = "2", .weight = 0}};
    const sn_anim_layer layers[] = {
        {1, .states = &base},
        {2, upper, 2, transitions, 1, .mask = &hand},
        {1, &extra, .mask_count = 2, .mask = arm, .weight = "x", .additive = true, .reference = "Hit"},
    };
    actor subject = make_actor(*state, 3, layers);
    actor_set(&subject, "go", 1);
    const float hands[] = {2.5f, 5, 5, 5, 5, 2.5f, 0, 0};
    for (size_t i = 0; i < SN_COUNT_OF(hands); i++) {
        assert_near(actor_step(&subject, 0.1).x, 1, 0);
        assert_near(sn_pose_get_transform(subject.pose, HAND).translation.x, hands[i], 1e-5);
    }
    actor_set(&subject, "x", 0.5f);
    assert_near(actor_step(&subject, 0).x, 1 + (3 - 10) / 2.0, 1e-6);
    assert_near(sn_pose_get_transform(subject.pose, HAND).translation.x, 0, 0);
    actor_destroy(&subject);
}

static void transitions_are_taken_at_their_moments(void** state) {
    const sn_state states[] = {{"a", .clip = "Walk"}, {"b", .clip = "Run"}, {"c", "Hit", .once = true}};
    const sn_transition transitions[] = {
        {NULL, "c", "go and not y", .start = 0.5f},
        {"a", "b", "x>=1 and x != 2", .exit_time = 0.5f, .keep_phase = true},
        {"b", "a", .exit_time = 2.5f},
    };
    const sn_anim_layer layers[] = {{3, states, 3, .transitions = transitions},
                                    {3, states, 1, .transitions = transitions}};
    actor subject = make_actor(*state, 2, layers);
    actor_set(&subject, "x", 2);
    actor_step(&subject, 3.75);
    actor_set(&subject, "x", 1);
    actor_step(&subject, 0.7);
    assert_state(&subject, 0, "a");
    actor_step(&subject, 0.15);
    assert_state(&subject, 0, "b");
    assert_near(sn_animator_get_status(subject.animator, 0).playback.time, 0.35, 1e-9);
    actor_step(&subject, 150 + 1); // a hundred times round, of 1.5 s each
    assert_state(&subject, 0, "a");
    assert_near(sn_animator_get_status(subject.animator, 0).playback.time, 0.1, 1e-9);

    // A trigger waits for the rest of its condition, then serves every layer once.
    actor_set(&subject, "y", 1);
    actor_set(&subject, "go", 1);
    actor_step(&subject, 0.1);
    assert_near(sn_animator_get(subject.animator, "go"), 1, 0);
    actor_set(&subject, "y", 0);
    for (int again = 0; again < 2; again++) {
        actor_step(&subject, 0.125);
        assert_state(&subject, 0, "c");
        assert_near(sn_animator_get_status(subject.animator, 1).playback.time, 0.375, 1e-9);
        assert_near(sn_animator_get(subject.animator, "go"), 0, 0);
        actor_set(&subject, "go", 1);
    }
    actor_destroy(&subject);
}

static void states_that_lead_round_at_once_do_not_hang(void** state) {
    const sn_state states[] = {{"a", .clip = "Walk"}, {"b", .clip = "Run"}, {"c", .clip = "Still"}};
    const sn_transition transitions[] = {{"a", "b", .fade = 1},
                                         {"b", "a", .when = "not x"},
                                         {"b", "c", .fade = 1},
                                         {"c", "c", .exit_time = 1}};
    actor subject = make_actor(*state, 1, &(sn_anim_layer){3, states, 4, .transitions = transitions});
    assert_true(isfinite(actor_step(&subject, 0.1).x));
    actor_set(&subject, "x", 1);
    assert_near(actor_step(&subject, 1e30).x, -4, 0);
    actor_destroy(&subject);
}

// Every play of the hit must begin, and the walk below must keep its count, whatever else goes on.
static void random_play_yields_no_nan_and_loses_no_event(void** state) {
    test_fixture* fixture = *state;
    const sn_blend_clip clips[] = {{"Run", .x = -1}, {"Turn", .y = 1}, {"Still", .x = 0}};
    const sn_state base = {"walk", .clip = "Walk"};
    const sn_state states[] = {
        {"plane", .blend_count = 3, .blend = clips, .x = "slow", .y = "y", .paced = true},
        {.name = "none"},
        {"hit", "Hit", .once = true},
        {"turn", "Turn", .speed_parameter = "x"}};
    const sn_transition transitions[] = {{NULL, "turn", "go", .fade = 0.3f},
                                         {"turn", "none", "x < 0", 0.7f, .fade = 0.4f},
                                         {"hit", "plane", .exit_time = 1, .fade = 0.1f}};
    const sn_anim_layer layers[] = {{1, .states = &base},
                                    {4, states, 3, transitions, .weight = "y"},
                                    {4, states, 3, transitions, .additive = true}};
    const sn_clip_event events[] = {{"step", .clip = "Walk", .time = 0.5f},
                                    {"begin", .clip = "Hit", .time = 0}};
    sn_graph_options options = SN_GRAPH_OPTIONS_INIT;
    SET_LIST(options.parameters, options.parameter_count, parameters);
    SET_LIST(options.layers, options.layer_count, layers);
    SET_LIST(options.events, options.event_count, events);
    options.root_axes = SN_ROOT_GROUND;
    actor subject = actor_create(fixture, make_walker(fixture, 0), &options);
    long allocation_count = fixture->allocation_count;
    uint64_t seed = 1, expected[2] = {0, 0}, taken[2] = {0, 0};
    double time = 0;
    for (int frame = 0; frame < 5000; frame++) {
        double seconds = test_random_float(&seed, -0.05f, 0.1f) * (frame % 97 ? 1.0 : 300.0);
        uint32_t choice = test_random(&seed) % 8;
        if (choice < 4) {
            actor_set(&subject, parameters[choice].name, test_random_float(&seed, -2, 2));
        } else if (choice == 4 && seconds > 0) {
            actor_set(&subject, "go", 0);
            assert_ok(fixture, sn_animator_play_clip(subject.animator, 1, &(sn_playback){{HIT}, false, 1, 0},
                                                     0.5f, &fixture->error));
            expected[1]++;
        }
        actor_step(&subject, seconds);
        expected[0] += (uint64_t)fabs(floor(time + seconds - 0.5) - floor(time - 0.5));
        time += seconds;
        for (sn_animator_event event;
             frame % 500 == 499 && sn_animator_take_event(subject.animator, &event);) {
            assert_true(event.weight >= 0 && event.weight <= 1.0001f);
            taken[event.index]++;
        }
        sn_mat4 hand = sn_pose_compute_node(subject.pose, NULL, HAND);
        sn_motion motion = sn_animator_take_motion(subject.animator);
        assert_near(sn_mat4_get_magnification(&hand), 1, 1e-4);
        assert_true(
            isfinite(hand.m[12] + hand.m[13] + hand.m[14] + sn_vec3_length(motion.translation) + motion.yaw));
    }
    assert_int_equal(taken[0], expected[0]);
    assert_true(taken[1] >= expected[1] && expected[1] > 100); // in reverse, it comes back to its beginning
    assert_int_equal(fixture->allocation_count, allocation_count);
    actor_destroy(&subject);
}

static void adjustments_hold_until_they_are_ended(void** state) {
    test_fixture* fixture = *state;
    actor panda = actor_create(fixture, load_character(fixture), NULL);
    sn_node_id face = sn_model_find_node(panda.model, "Face");
    sn_limb_goal limb = SN_LIMB_GOAL_INIT;
    limb.end = sn_model_find_node(panda.model, "LeftHand");
    limb.target = (sn_vec3){0.2f, 0.8f, 0.15f};
    sn_joint_override joint = SN_JOINT_OVERRIDE_INIT;
    joint.node = sn_model_find_node(panda.model, "Hips");
    joint.transform.translation.y = 0.2f;
    joint.translate = joint.additive = true;
    joint.weight = 0.5f;
    assert_ok(fixture, sn_animator_set_limb(panda.animator, &limb, &fixture->error));
    assert_ok(fixture, sn_animator_set_joint(panda.animator, &joint, &fixture->error));
    assert_ok(fixture, sn_animator_set_morph(panda.animator, "Smile", 0.6f, &fixture->error));
    assert_status(fixture, sn_animator_set_morph(panda.animator, "Frown", 1, &fixture->error),
                  SN_ERROR_BAD_REFERENCE);
    for (int frame = 0; frame < 2; frame++) {
        assert_near(actor_step(&panda, 0.1).y, 0.54, 1e-6);
        sn_mat4 hand = sn_pose_compute_node(panda.pose, NULL, limb.end);
        assert_vec3_near(limb.target, hand.m[12], hand.m[13], hand.m[14], 2e-5);
        assert_near(sn_pose_get_weights(panda.pose, face)[1], 0.6, 1e-7);
    }
    joint.weight = 0;
    assert_ok(fixture, sn_animator_set_joint(panda.animator, &joint, &fixture->error));
    sn_animator_clear_morph(panda.animator, "Smile");
    assert_near(actor_step(&panda, 0).y, 0.44, 1e-6);
    assert_near(sn_pose_get_weights(panda.pose, face)[1], 0, 0);
    actor_destroy(&panda);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_fade_can_be_interrupted),
        fixture_test(no_number_of_interruptions_pops),
        fixture_test(the_clips_of_a_blend_stay_in_phase),
        fixture_test(blends_follow_their_parameters),
        fixture_test(layers_lie_over_each_other),
        fixture_test(transitions_are_taken_at_their_moments),
        fixture_test(states_that_lead_round_at_once_do_not_hang),
        fixture_test(random_play_yields_no_nan_and_loses_no_event),
        fixture_test(adjustments_hold_until_they_are_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
