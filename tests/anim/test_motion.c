// Root motion and events, as pure steps and through an animator.
#include "anim/walker.h"

#include <math.h>

static sn_root_motion* make_root_motion(test_fixture* fixture, const sn_model* model, uint32_t axes) {
    sn_root_motion_options options = SN_ROOT_MOTION_OPTIONS_INIT;
    options.axes = axes;
    sn_root_motion* root = NULL;
    assert_ok(fixture, sn_root_motion_create(model, &options, &root, &fixture->error));
    return root;
}

// Plays for `seconds`, in steps of at most `step`, and returns where that takes the model.
static sn_transform travel(const sn_root_motion* root, const sn_model* model, sn_playback playback,
                           double seconds, double step) {
    sn_transform place = SN_TRANSFORM_IDENTITY;
    while (seconds > 0) {
        step = fmin(step, seconds);
        sn_motion_apply(sn_root_motion_measure(root, &playback, step), &place);
        sn_playback_advance(&playback, model, step);
        seconds -= step;
    }
    return place;
}

static const double steps[] = {1.0 / 144, 1.0 / 60, 0.25, 0.37, 1, 3.3, 100};

static void ten_loops_are_ten_strides_whatever_the_step(void** state) {
    const sn_model* model = make_walker(*state, 0);
    sn_root_motion* root = make_root_motion(*state, model, SN_ROOT_GROUND);
    for (size_t i = 0; i < SN_COUNT_OF(steps); i++) {
        assert_vec3_near(travel(root, model, (sn_playback){{WALK}, true, 1, 0.6}, 10, steps[i]).translation,
                         0, 0, 20, 1e-3);
        assert_vec3_near(travel(root, model, (sn_playback){{RUN}, true, -2, 0}, 2.5, steps[i]).translation, 0,
                         0, -30, 1e-3);
        assert_vec3_near(travel(root, model, (sn_playback){{WALK}, false, 1, 0.25}, 10, steps[i]).translation,
                         0, 0, 1, 1e-4);
        // Two and a half times round a circle of radius 1.
        sn_transform turned = travel(root, model, (sn_playback){{TURN}, true, 1, 0}, 10, steps[i]);
        assert_vec3_near(turned.translation, 2, 0, 0, 1e-3);
        assert_same_rotation(turned.rotation, (sn_quat){0, 1, 0, 0}, 1e-4);
    }
    sn_root_motion_destroy(root);
    sn_model_release(model);
}

static void the_pose_and_the_motion_give_back_the_clip(void** state) {
    const sn_model* model = make_walker(*state, 0);
    poser subject = poser_create(*state, model, SN_ANIM_FASTEST);
    for (uint32_t axes = 0; axes < 16; axes++) {
        sn_root_motion* root = make_root_motion(*state, model, axes);
        for (sn_clip_id clip = {0}; clip.index < WALKER_CLIPS; clip.index++) {
            const float time = 0.137f;
            sn_pose_sample(subject.pose, clip, time);
            sn_mat4 expected = sn_pose_compute_node(subject.pose, NULL, HAND);
            sn_transform before = sn_pose_get_transform(subject.pose, ROOT);
            sn_root_motion_remove(root, clip, time, subject.pose);
            sn_transform after = sn_pose_get_transform(subject.pose, ROOT);
            assert_near(after.translation.y, axes & SN_ROOT_Y ? 0 : before.translation.y, 1e-6);
            assert_near(after.rotation.y, axes & SN_ROOT_YAW ? 0 : before.rotation.y, 1e-5);
            if (clip.index != TURN) {
                assert_near(after.translation.z, axes & SN_ROOT_Z ? 0 : before.translation.z, 1e-6);
            }
            sn_transform place = travel(root, model, (sn_playback){clip, true, 1, 0}, time, 0.05);
            sn_mat4 placement = sn_mat4_from_transform(&place);
            sn_mat4 rebuilt = sn_pose_compute_node(subject.pose, &placement, HAND);
            for (size_t i = 0; i < 16; i++) {
                assert_near(rebuilt.m[i], expected.m[i], 1e-5);
            }
        }
        sn_root_motion_destroy(root);
    }
    poser_destroy(&subject);
    sn_model_release(model);
}

static void a_playback_passes_each_time_once_a_loop(void** state) {
    const sn_model* model = make_walker(*state, 0);
    const float times[] = {0, 0.25f, 0.3f, 1};
    for (size_t i = 0; i < 4 * SN_COUNT_OF(steps); i++) {
        bool loop = i % 2, reverse = i / 2 % 2;
        for (size_t t = 0; t < SN_COUNT_OF(times); t++) {
            sn_playback playback = {{WALK}, loop, reverse ? -1.0f : 1.0f, loop ? 0.6 : reverse};
            uint64_t count = 0;
            for (double left = 10; left > 0;) {
                double step = fmin(steps[i / 4], left);
                count += sn_playback_count_passes(&playback, model, step, times[t]);
                sn_playback_advance(&playback, model, step);
                left -= step;
            }
            assert_int_equal(count, loop ? 10 : 1);
        }
    }
    sn_model_release(model);
}

static const sn_clip_event events[] = {
    {"left", .clip = "Walk", .time = 0.25f},  {"right", .clip = "Walk", .time = 0.75f},
    {"begin", .clip = "Hit", .time = 0},      {"end", .clip = "Hit", .time = 0.5f},
    {"left", .clip = "Run", .time = 0.15f},   {"right", .clip = "Run", .time = 0.4f},
    {"still", .clip = "Still", .time = 0.0f},
};

static actor make_actor(test_fixture* fixture) {
    static const sn_parameter parameters[] = {
        {.name = "speed"}, {.name = "hit", .trigger = true}, {.name = "share"}};
    static const sn_blend_clip gaits[] = {{"Walk", .x = 2}, {"Run", .x = 6}};
    static const sn_state states[] = {
        {"move", .blend_count = 2, .blend = gaits, .x = "speed"},
        {"paced", .blend_count = 2, .blend = gaits, .x = "speed", .paced = true},
        {"hit", "Hit", .once = true},
    };
    static const sn_transition transitions[] = {{NULL, "hit", "hit", .fade = 0.2f},
                                                {"hit", "move", .exit_time = 1}};
    static const sn_state upper[] = {{.name = "none"}, {"over", .clip = "Run"}};
    const sn_anim_layer layers[] = {{3, states, 2, .transitions = transitions},
                                    {2, upper, .weight = "share"}};
    sn_graph_options options = SN_GRAPH_OPTIONS_INIT;
    SET_LIST(options.parameters, options.parameter_count, parameters);
    SET_LIST(options.layers, options.layer_count, layers);
    SET_LIST(options.events, options.event_count, events);
    options.root_axes = SN_ROOT_GROUND;
    return actor_create(fixture, make_walker(fixture, 0), &options);
}

static void play_for(actor* subject, double seconds, double step) {
    for (double left = fabs(seconds); left > 0;) {
        sn_animator_advance(subject->animator, copysign(fmin(step, left), seconds));
        left -= step;
    }
}

static void an_animator_hands_over_the_motion_of_blends(void** state) {
    for (size_t i = 0; i < SN_COUNT_OF(steps); i++) {
        actor subject = make_actor(*state);
        actor_set(&subject, "speed", 4);
        play_for(&subject, 7.5, steps[i]); // ten cycles of 0.75 s, each of 2.5
        assert_vec3_near(sn_animator_take_motion(subject.animator).translation, 0, 0, 25, 1e-3);
        actor_step(&subject, 0.3);
        assert_near(sn_pose_get_transform(subject.pose, ROOT).translation.z, 0, 1e-5);

        // At the speed that is asked for, beyond the ends of the blend space too.
        actor_play(&subject, "paced", 0);
        actor_set(&subject, "speed", 1);
        sn_animator_take_motion(subject.animator);
        play_for(&subject, 4, steps[i]);
        assert_near(sn_animator_take_motion(subject.animator).translation.z, 4, 1e-3);

        // A layer takes over by its weight.
        actor_play(&subject, "over", 0);
        actor_set(&subject, "share", 0.25f);
        play_for(&subject, 2, steps[i]);
        assert_near(sn_animator_take_motion(subject.animator).translation.z, 0.75 * 2 + 0.25 * 12, 1e-3);

        // A fade from nothing to a run of 6 a second covers half of that.
        actor_set(&subject, "share", 1);
        actor_play(&subject, "Still", 0);
        actor_play(&subject, "none", 0);
        actor_play(&subject, "over", 1);
        play_for(&subject, 2, steps[i]);
        assert_near(sn_animator_take_motion(subject.animator).translation.z, 3 + 6, 1e-3);
        actor_destroy(&subject);
    }
}

static void events_come_once_and_in_order(void** state) {
    char letters[64];
    for (size_t i = 0; i < SN_COUNT_OF(steps); i++) {
        actor subject = make_actor(*state);
        play_for(&subject, 3.1, steps[i]);
        assert_string_equal(actor_take_events(&subject, letters), "lrlrlr");
        play_for(&subject, -2, steps[i]);
        assert_string_equal(actor_take_events(&subject, letters), "rlrl");
        // The walk gives one more step as it fades, and starts over after the hit.
        actor_set(&subject, "hit", 1);
        play_for(&subject, 1.6, steps[i]);
        assert_string_equal(actor_take_events(&subject, letters), "blelr");
        actor_play(&subject, "Still", 0);
        play_for(&subject, 3, steps[i]);
        assert_string_equal(actor_take_events(&subject, letters), "s");
        actor_destroy(&subject);
    }
}

static void an_event_has_its_states_weight(void** state) {
    actor subject = make_actor(*state);
    sn_animator_advance(subject.animator, 0.2);
    actor_play(&subject, "Still", 0.2f);
    sn_animator_advance(subject.animator, 5);
    sn_animator_event event;
    assert_true(sn_animator_take_event(subject.animator, &event) && event.index == 6);
    assert_true(sn_animator_take_event(subject.animator, &event) && event.index == 0 && event.layer == 0);
    assert_near(event.weight, 0.75, 1e-6);
    assert_false(sn_animator_take_event(subject.animator, &event));
    actor_destroy(&subject);
}

static void footsteps_alternate_however_a_blend_is_steered(void** state) {
    actor subject = make_actor(*state);
    uint64_t seed = 1;
    double cycles = 0;
    uint64_t count = 0;
    for (int frame = 0; frame < 5000; frame++) {
        float speed = test_random_float(&seed, 2, 6);
        actor_set(&subject, "speed", speed);
        sn_animator_advance(subject.animator, 0.01);
        cycles += 0.01 / (1 - (speed - 2) / 8);
        for (sn_animator_event event; sn_animator_take_event(subject.animator, &event); count++) {
            assert_string_equal(event.name, count % 2 ? "right" : "left");
        }
    }
    assert_near(count, 2 * cycles, 1);
    actor_destroy(&subject);
}

static void events_that_are_not_taken_wait(void** state) {
    actor subject = make_actor(*state);
    play_for(&subject, 500, 0.125);
    sn_animator_advance(subject.animator, 10000);
    uint32_t counts[2] = {0, 0};
    for (sn_animator_event event; sn_animator_take_event(subject.animator, &event);) {
        counts[event.index == 1]++;
    }
    assert_int_equal(counts[0], 10500);
    assert_int_equal(counts[1], 10500);
    actor_destroy(&subject);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(ten_loops_are_ten_strides_whatever_the_step),
        fixture_test(the_pose_and_the_motion_give_back_the_clip),
        fixture_test(a_playback_passes_each_time_once_a_loop),
        fixture_test(an_animator_hands_over_the_motion_of_blends),
        fixture_test(events_come_once_and_in_order),
        fixture_test(an_event_has_its_states_weight),
        fixture_test(footsteps_alternate_however_a_blend_is_steered),
        fixture_test(events_that_are_not_taken_wait),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
