// Instances of a model: their playback, their poses and their memory.
#include "scene/set.h"

#include <math.h>

static sn_vec3 get_moving_joint(const set* s, sn_entity entity) {
    return get_origin(&sn_scene_get_palette(s->scene, entity, (sn_skin_id){0})[1]);
}

static void each_instance_has_its_own_playback_and_place(void** state) {
    // The clip lasts 2 seconds, and 1.5 pass.
    static const struct {
        double start;
        float speed;
        bool loop;
        double end;
    } cases[] = {
        {0, 1, true, 1.5}, {1, 1, true, 0.5},      {1, 1, false, 2},
        {0, 3, true, 0.5}, {0, 0.5f, false, 0.75}, {1, -1, true, 1.5},
        {1, -1, false, 0}, {0.25, 0, true, 0.25},  {99, 0, false, 2},
    };
    set* s = *state;
    sn_entity entities[300];
    for (size_t i = 0; i < SN_COUNT_OF(entities); i++) {
        size_t c = i % SN_COUNT_OF(cases);
        entities[i] = set_place(s, s->skinned, make_translation(0, (float)i, 0));
        set_play(s, entities[i], cases[c].start, cases[c].speed, cases[c].loop);
    }
    sn_scene_update(s->scene, 1);
    sn_scene_update(s->scene, NAN);
    sn_scene_update(s->scene, 0.5);
    for (size_t i = 0; i < SN_COUNT_OF(entities); i++) {
        double end = cases[i % SN_COUNT_OF(cases)].end;
        assert_near(sn_scene_get_animation(s->scene, entities[i])->first.time, end, 0);
        assert_vec3_near(get_moving_joint(s, entities[i]), 5 * (float)end, (float)i, 0, 1e-5);
        assert_vec3_near(sn_scene_get_bounds(s->scene, entities[i]).max, 5 * (float)end + 1, (float)i + 1, 0,
                         1e-3);
    }
    assert_null(sn_scene_get_palette(s->scene, entities[0], (sn_skin_id){1}));
}

static void blends_two_playbacks_that_both_move_on(void** state) {
    set* s = *state;
    sn_entity entity = set_place(s, s->skinned, make_translation(0, 0, 0));
    sn_animation animation = {{{0}, false, 0, 2}, {{0}, true, 1, 0}, 0.25f};
    assert_ok(s->fixture, sn_scene_set_animation(s->scene, entity, &animation, s->error));
    sn_scene_update(s->scene, 0);
    assert_vec3_near(get_moving_joint(s, entity), 7.5f, 0, 0, 1e-5);
    sn_scene_update(s->scene, 1);
    assert_vec3_near(get_moving_joint(s, entity), 8.75f, 0, 0, 1e-5);
    assert_ok(s->fixture, sn_scene_set_animation(s->scene, entity, NULL, s->error));
    sn_scene_update(s->scene, 1);
    assert_vec3_near(get_moving_joint(s, entity), 0, 0, 0, 1e-5);
}

static void measuring_sees_a_seek_at_once(void** state) {
    set* s = *state;
    sn_entity entity = set_place(s, s->skinned, (sn_transform){{0, 0, 3}, SN_QUAT_IDENTITY, {2, 2, 2}});
    sn_scene_update(s->scene, 0);
    set_play(s, entity, 1, 1, true);
    sn_measure measure;
    assert_ok(s->fixture, sn_scene_measure(s->scene, entity, &measure, s->error));
    assert_near(measure.area, 4, 1e-5);
    assert_vec3_near(measure.centroid, 11, 1, 3, 1e-5);
    sn_entity bare = set_place(s, NULL, make_translation(0, 0, 0));
    assert_status(s->fixture, sn_scene_measure(s->scene, bare, &measure, s->error),
                  SN_ERROR_INVALID_ARGUMENT);
}

static void what_cannot_be_played_changes_nothing(void** state) {
    set* s = *state;
    const sn_playback sound = {{0}, true, 1, 0};
    const sn_animation bad[] = {
        {{{1}, true, 1, 0}, sound, 0},        {sound, {{1}, true, 1, 0}, 0}, {{{0}, true, NAN, 0}, sound, 0},
        {{{0}, true, 1, INFINITY}, sound, 0}, {sound, sound, 1.5f},          {sound, sound, NAN},
    };
    sn_entity entity = set_place(s, s->skinned, make_translation(0, 0, 0)), added;
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = s->rigid;
    options.model_scene.index = 1;
    assert_status(s->fixture, sn_scene_add(s->scene, &options, NULL, s->error), SN_ERROR_INVALID_ARGUMENT);
    options.model_scene.index = 0;
    for (size_t i = 0; i < SN_COUNT_OF(bad); i++) {
        options.animation = bad[i];
        assert_status(s->fixture, sn_scene_add(s->scene, &options, &added, s->error),
                      SN_ERROR_INVALID_ARGUMENT);
        assert_int_equal(added.generation, 0);
        assert_status(s->fixture, sn_scene_set_animation(s->scene, entity, &bad[i], s->error),
                      SN_ERROR_INVALID_ARGUMENT);
        assert_int_equal(sn_scene_get_animation(s->scene, entity)->first.clip.index, SN_NONE);
    }
    set_extract(s, 1, 1);
}

static void adding_survives_each_allocation_failing(void** state) {
    set* s = *state;
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = s->skinned;
    options.animation.blend = 0.5f;
    sn_status status = SN_ERROR_OUT_OF_MEMORY;
    long attempt = 0;
    for (; status == SN_ERROR_OUT_OF_MEMORY; attempt++) {
        sn_scene_destroy(s->scene);
        test_fail_allocation(s->fixture, attempt);
        status = sn_scene_create(s->fixture->context, &s->scene, s->error);
        if (status == SN_OK) {
            status = sn_scene_add(s->scene, &options, NULL, s->error);
            test_fail_allocation(s->fixture, -1);
            set_extract(s, status == SN_OK, status == SN_OK);
        }
    }
    assert_ok(s->fixture, status);
    assert_true(attempt > 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        set_test(each_instance_has_its_own_playback_and_place),
        set_test(blends_two_playbacks_that_both_move_on),
        set_test(measuring_sees_a_seek_at_once),
        set_test(what_cannot_be_played_changes_nothing),
        set_test(adding_survives_each_allocation_failing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
