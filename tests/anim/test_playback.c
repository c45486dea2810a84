// Looping, clamping, speed, seeking and reverse play.
#include "anim/poser.h"

#include <math.h>

// Advances once through a clip whose last key is at `duration`, and returns the new time.
static double advance(test_fixture* fixture, float duration, sn_playback playback, double seconds) {
    const sn_channel channel = {
        .key_count = 1, .times = &duration, .value_count = 3, .values = (float[3]){0}};
    const sn_model* model = make_model_with_channels(fixture, &channel, 1);
    sn_playback_advance(&playback, model, seconds);
    sn_model_release(model);
    return playback.time;
}

static void a_loop_wraps_both_ways(void** state) {
    sn_playback playback = {.loop = true, .speed = 2.0f, .time = 0.5};
    assert_near(advance(*state, 2.0f, playback, 0.25), 1.0, 0.0);
    assert_near(advance(*state, 2.0f, playback, 0.75), 0.0, 0.0);
    assert_near(advance(*state, 2.0f, playback, 1e6 + 0.125), 0.75, 0.0);
    playback.speed = -1.0f;
    assert_near(advance(*state, 2.0f, playback, 0.75), 1.75, 0.0);
    assert_near(advance(*state, 2.0f, playback, 20.75), 1.75, 0.0);
    playback.time = 0.0;
    assert_true(advance(*state, 2.0f, playback, 1e-30) < 2.0);
}

static void without_a_loop_time_stops_at_the_ends(void** state) {
    sn_playback playback = {.speed = 1.0f, .time = 1.5};
    assert_near(advance(*state, 2.0f, playback, 0.25), 1.75, 0.0);
    assert_near(advance(*state, 2.0f, playback, 3.0), 2.0, 0.0);
    assert_near(advance(*state, 2.0f, playback, -3.0), 0.0, 0.0);
    assert_near(advance(*state, 2.0f, playback, INFINITY), 2.0, 0.0);
}

static void a_seek_is_brought_into_the_clip(void** state) {
    assert_near(advance(*state, 2.0f, (sn_playback){.loop = true, .time = 7.0}, 0.0), 1.0, 0.0);
    assert_near(advance(*state, 2.0f, (sn_playback){.time = 7.0}, 0.0), 2.0, 0.0);
}

static void what_has_no_answer_goes_to_the_start(void** state) {
    sn_playback playback = SN_PLAYBACK_INIT;
    assert_near(advance(*state, 2.0f, playback, 1.0), 0.0, 0.0);
    playback.clip.index = 0;
    assert_near(advance(*state, 0.0f, playback, 1.0), 0.0, 0.0);
    assert_near(advance(*state, 2.0f, playback, NAN), 0.0, 0.0);
    assert_near(advance(*state, 2.0f, playback, INFINITY), 0.0, 0.0);
    playback.loop = false;
    assert_near(advance(*state, 2.0f, playback, NAN), 0.0, 0.0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_loop_wraps_both_ways),
        fixture_test(without_a_loop_time_stops_at_the_ends),
        fixture_test(a_seek_is_brought_into_the_clip),
        fixture_test(what_has_no_answer_goes_to_the_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
