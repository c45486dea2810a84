// The loop, intents, recordings and settings.
#include "world/rig.h"

#include "base/table.h"
#include "scene/scene.h"

#include <sinew/loop.h>
#include <sinew/settings.h>

#include <math.h>
#include <pthread.h>

// A world and its loop, on the null backend.
typedef struct show {
    test_fixture* fixture;
    sn_world* world;
    sn_renderer* renderer;
    sn_loop* loop;
    sn_tick tick;
} show;

static show start(test_fixture* fixture, sn_world* world, sn_loop_options options) {
    show s = {fixture, world, NULL, NULL, SN_TICK_INIT};
    sn_renderer_options null = SN_RENDERER_OPTIONS_INIT;
    null.backend = SN_BACKEND_NULL;
    assert_ok(fixture, sn_renderer_create(sn_world_get_context(world), &null, &s.renderer, &fixture->error));
    options.renderer = s.renderer;
    assert_ok(fixture, sn_loop_create(world, &options, &s.loop, &fixture->error));
    s.tick.width = s.tick.height = 16;
    return s;
}

static void advance(show* s, double seconds) {
    s->tick.seconds = seconds;
    assert_ok(s->fixture, sn_loop_advance(s->loop, &s->tick, &s->fixture->error));
}

static void stop_show(show* s) {
    sn_loop_destroy(s->loop);
    sn_renderer_destroy(s->renderer);
}

// Of every matrix, joint and saved field.
static uint64_t hash_world(test_fixture* fixture, sn_world* world) {
    sn_scene* scene = sn_world_get_scene(world);
    sn_scene_update(scene, 0);
    char* text = save_text(fixture, world);
    uint64_t hash = sn_hash(text, strlen(text), scene->ticks);
    sn_world_free_text(world, text);
    for (sn_entity at = sn_scene_get_first_child(scene, NO_ENTITY); at.generation;
         at = sn_scene_get_next(scene, at, NO_ENTITY)) {
        hash = sn_hash(sn_world_get_matrix(world, at), sizeof(sn_mat4), hash);
        const sn_mat4* joints = sn_scene_get_node_matrices(scene, at);
        if (joints) {
            hash = sn_hash(joints, sn_model_get_counts(sn_world_get_model(world, at))->nodes * sizeof *joints,
                           hash);
        }
    }
    return hash;
}

// Each follows the one before, so the order of visits would show if it mattered.
static void chase(const sn_visit* visit, const sn_step* step) {
    const sn_mat4* leader = sn_world_get_matrix(visit->world, ((const sample*)visit->value)->other);
    sn_vec3 goal = sn_mat4_transform_point(leader, (sn_vec3){0.1f, 0, 0});
    visit->transform->translation =
        sn_vec3_lerp(visit->transform->translation, goal, 20 * (float)step->seconds);
}

static sn_world* make_parade(test_fixture* fixture, sn_context* context) {
    sn_world* world;
    assert_ok(fixture, sn_world_create(context, NULL, &world, &fixture->error));
    assert_ok(fixture, add_sample_type(world, &fixture->error));
    assert_ok(fixture, sn_world_load(world, get_data_path("version1.toml").text, &fixture->error));
    sn_world_despawn(world, sn_world_find(world, NO_ENTITY, "onlookers")); // a crowd is slow to prepare
    sn_system system = SN_SYSTEM_INIT;
    system.visit = chase;
    system.component = sn_world_find_type(world, "sample");
    system.moves = true;
    assert_ok(fixture, sn_world_add_system(world, &system, &fixture->error));
    sn_entity leader = sn_world_find(world, NO_ENTITY, "hero");
    for (int i = 0; i < 150; i++) {
        sn_entity follower = spawn_at(fixture, world, NULL, NO_ENTITY, (float)i, 0, 0);
        assert_ok(fixture,
                  sn_world_set_field(world, follower, system.component, "other", &leader, &fixture->error));
        leader = follower;
    }
    return world;
}

// A frame rate of 0 takes bare steps.
static uint64_t replay(test_fixture* fixture, const char* path, double frame_rate, uint32_t thread_count) {
    sn_context_options threads = SN_CONTEXT_OPTIONS_INIT;
    threads.thread_count = thread_count;
    sn_context* context;
    assert_ok(fixture, sn_context_create(&threads, &context, &fixture->error));
    sn_world* world = make_parade(fixture, context);
    sn_recording* recording;
    assert_ok(fixture, sn_recording_load(world, path, &recording, &fixture->error));
    sn_loop_options options = SN_LOOP_OPTIONS_INIT;
    options.replay = recording;
    options.last_step = sn_recording_get_step_count(recording);
    show s = start(fixture, world, options);
    s.tick.intent.move.x = 1; // which a replay ignores
    while (sn_world_get_step(world)->count < options.last_step) {
        if (frame_rate > 0) {
            advance(&s, 1 / frame_rate);
        } else {
            assert_ok(fixture, sn_loop_step(s.loop, NULL, &fixture->error));
        }
    }
    assert_true(sn_vec3_length(get_place(world, sn_world_find(world, NO_ENTITY, "hero"))) > 1);
    uint64_t hash = hash_world(fixture, world);
    stop_show(&s);
    sn_recording_destroy(recording);
    sn_world_destroy(world);
    sn_context_destroy(context);
    return hash;
}

static void a_replay_ends_alike_at_any_frame_rate_and_thread_count(void** state) {
    test_fixture* fixture = *state;
    test_path path = get_data_path("walk.toml");
    uint64_t expected = replay(fixture, path.text, 0, 1);
    const double rates[] = {30, 60, 144};
    for (uint32_t i = 0; i < 6; i++) {
        assert_int_equal(replay(fixture, path.text, rates[i / 2], 1 + i % 2), expected);
    }
}

static void what_was_recorded_replays_exactly(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_parade(fixture, fixture->context);
    sn_loop_options options = SN_LOOP_OPTIONS_INIT;
    assert_ok(fixture, sn_recording_create(world, &options.record, &fixture->error));
    options.last_step = 100;
    show s = start(fixture, world, options);
    uint64_t seed = 3, view = sn_world_get_action(world, "view");
    while (sn_world_get_step(world)->count < options.last_step) {
        s.tick.intent = (sn_intent){{test_random_float(&seed, -1, 1), 1},
                                    {test_random_float(&seed, -0.05f, 0.05f), 0.001f},
                                    test_random(&seed) % 4,
                                    test_random(&seed) % 9 == 0 ? view : 0};
        advance(&s, test_random_float(&seed, 0, 0.05f));
    }
    test_path path = test_get_path(fixture, "recorded.toml");
    assert_ok(fixture, sn_recording_save(options.record, path.text, &fixture->error));
    assert_int_equal(replay(fixture, path.text, 0, 1), hash_world(fixture, world));

    const struct {
        const char* text;
        sn_status code;
    } bad[] = {{"version = 2", SN_ERROR_UNSUPPORTED_VERSION},
               {"version = 1\nsteps_per_second = 60", SN_ERROR_INVALID_VALUE},
               {"version = 1\nintents = [{ mvoe = [0, 1] }]", SN_ERROR_UNKNOWN_KEY},
               {"version = 1\nintents = [{ held = [''] }]", SN_ERROR_INVALID_VALUE}};
    for (size_t i = 0; i < SN_COUNT_OF(bad); i++) {
        sn_recording* recording;
        assert_status(fixture,
                      sn_recording_load(world, write_text(fixture, "bad.toml", bad[i].text).text, &recording,
                                        &fixture->error),
                      bad[i].code);
    }
    stop_show(&s);
    sn_recording_destroy(options.record);
    sn_world_destroy(world);
}

typedef struct witness {
    pthread_t logic_thread;
    float turned;
    uint32_t presses, sampled_count;
    sn_vec3 eye;      // of the last frame drawn
    uint64_t picture; // a hash of its matrices
} witness;

static sn_status push_camera(sn_world* world, const sn_step* step, void* user, sn_diagnostic* error) {
    witness* seen = user;
    seen->logic_thread = pthread_self();
    seen->turned += step->intent.look.x;
    seen->presses += step->intent.pressed != 0;
    sn_transform transform = SN_TRANSFORM_IDENTITY;
    transform.translation = (sn_vec3){(float)step->count * step->intent.move.x, 0, 20};
    return sn_world_set_transform(world, sn_world_get_camera(world), &transform, error);
}

static sn_status watch_frame(void* user, sn_frame* frame, sn_diagnostic* error) {
    (void)error;
    witness* seen = user;
    seen->eye = frame->view.eye;
    seen->sampled_count = frame->sampled.count;
    seen->picture =
        sn_hash(frame->transforms.items, frame->transforms.count * sizeof *frame->transforms.items, 0);
    return SN_OK;
}

static show start_watched(test_fixture* fixture, witness* seen, bool threaded) {
    sn_world* world = make_world(fixture);
    assert_ok(fixture, load_text(fixture, world,
                                 "version = 1\nsteps_per_second = 10\nentity = [{ camera = { priority = -1 } "
                                 "}, { camera = {}, position = [0, 0, 20] },\n"
                                 "{ model = { file = 'builtin:character', clip = 'Run' } }]"));
    sn_world_refresh(world, true);
    sn_system system = SN_SYSTEM_INIT;
    system.update = push_camera;
    system.user = seen;
    assert_ok(fixture, sn_world_add_system(world, &system, &fixture->error));
    sn_loop_options options = SN_LOOP_OPTIONS_INIT;
    options.threaded = threaded;
    options.catch_up = 0.5;
    show s = start(fixture, world, options);
    s.tick.decorate = watch_frame;
    s.tick.user = seen;
    return s;
}

static void pictures_lie_between_steps(void** state) {
    test_fixture* fixture = *state;
    witness seen = {0};
    show s = start_watched(fixture, &seen, false);
    advance(&s, 0.11);
    uint64_t earlier_pose = seen.picture;
    advance(&s, 0.03);
    assert_int_equal(sn_world_get_step(s.world)->count, 1);
    assert_int_not_equal(seen.picture, earlier_pose);

    s.tick.intent.move.x = 1;
    advance(&s, 0.185);
    assert_near(seen.eye.x, 2.25, 1e-5);
    assert_near(get_place(s.world, sn_world_get_camera(s.world)).x, 3, 0);
    advance(&s, 0.05);
    assert_near(seen.eye.x, 2.75, 1e-5);
    s.tick.paused = true;
    advance(&s, 9);
    assert_near(seen.eye.x, 3, 0);
    assert_true(pthread_equal(seen.logic_thread, pthread_self()));
    stop_show(&s);
    sn_world_destroy(s.world);
}

static void the_logic_thread_is_a_frame_ahead_and_loses_no_input(void** state) {
    test_fixture* fixture = *state;
    witness seen = {0};
    show s = start_watched(fixture, &seen, true);
    s.tick.intent = (sn_intent){.move = {1, 0}, .look = {0.5f, 0}, .pressed = SN_ACTION_JUMP};
    advance(&s, 0.05);
    s.tick.intent.pressed = 0;
    advance(&s, 0.3);
    assert_near(seen.eye.x, 0, 0);
    assert_near(seen.turned, 1, 1e-6);
    assert_int_equal(seen.presses, 1);
    assert_false(pthread_equal(seen.logic_thread, pthread_self()));

    advance(&s, 60);
    assert_near(seen.eye.x, 2.5, 1e-5);
    assert_int_equal(sn_loop_get_stats(s.loop)->steps, 5);
    assert_near(sn_loop_get_stats(s.loop)->dropped_seconds, 59.5, 1e-9);
    advance(&s, NAN);
    assert_int_equal(sn_world_get_step(s.world)->count, 8);
    stop_show(&s);
    sn_world_destroy(s.world);
}

static void screens_follow_their_cameras(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    assert_ok(fixture, load_text(fixture, world,
                                 "version = 1\nentity = [{ name = 'spy', position = [0, 0, 2], camera = { "
                                 "offscreen = true, width = 8, height = 8 } },\n"
                                 "{ shape = { kind = 'quad' }, material = { screen = 'spy' } }]"));
    sn_entity spy = sn_world_find(world, NO_ENTITY, "spy");
    assert_entity_equal(sn_world_get_camera(world), NO_ENTITY);
    witness seen = {0};
    for (int loops = 0; loops < 2; loops++) {
        show s = start(fixture, world, (sn_loop_options)SN_LOOP_OPTIONS_INIT);
        s.tick.decorate = watch_frame;
        s.tick.user = &seen;
        // The camera sees its own screen, and its target is replaced under pictures that are still to be
        // drawn.
        for (int32_t width = 4; width < 8; width++) {
            assert_ok(fixture,
                      sn_world_set_field(world, spy, SN_COMPONENT_CAMERA, "width", &width, &fixture->error));
            advance(&s, 0.01);
        }
        assert_int_equal(seen.sampled_count, 1);
        if (loops == 1) {
            sn_world_despawn(world, spy);
            advance(&s, 0.01);
            advance(&s, 0.01);
            assert_int_equal(seen.sampled_count, 0);
        }
        stop_show(&s);
    }
    sn_world_destroy(world);
}

static void bindings_turn_input_into_intent(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    sn_settings settings = sn_settings_make();
    test_path path =
        write_text(fixture, "settings.toml",
                   "\xef\xbb\xbf[window]\r\ntitle = 'Jörð'\r\nwidth = 640\r\n[graphics]\r\nmsaa = 1\r\n"
                   "[input]\r\nmouse_sensitivity = 1\r\nturn_speed = 90\r\ninvert_y = true\r\n"
                   "[bindings]\r\nforward = 'Z'\r\n[actions]\r\nfire = ['mouse_left', 'pad_b']\r\n");
    assert_ok(fixture, sn_settings_load(fixture->context, path.text, &settings, &fixture->error));
    assert_string_equal(settings.title, "Jörð");
    assert_true(settings.width == 640 && settings.height == 720 && settings.sample_count == 1);

    sn_input input = {.seconds = 0.5, .motion = {10, 20}};
    input.amount['Z'] = input.amount['D'] = input.amount['W'] = 1;
    input.amount[SN_KEY_RIGHT_STICK_LEFT] = 0.5f;
    input.down[SN_KEY_SHIFT] = input.pressed[SN_KEY_PAD_B] = true;
    sn_intent intent = sn_settings_get_intent(&settings, world, &input, true);
    assert_near(intent.move.x, sqrt(0.5), 1e-6);
    assert_near(intent.move.y, sqrt(0.5), 1e-6);
    assert_near(intent.look.x * 180 / SN_PI, 10 - 22.5, 1e-4);
    assert_near(intent.look.y * 180 / SN_PI, 20, 1e-4);
    assert_int_equal(intent.held, SN_ACTION_RUN);
    assert_int_equal(intent.pressed, sn_world_get_action(world, "fire"));
    input.amount['Z'] = 0;
    intent = sn_settings_get_intent(&settings, world, &input, false);
    assert_true(intent.move.y == 0 && intent.look.y == 0);

    const char* bad[][3] = {{"[window]\nwidth = 9\nhieght = 2", "window.hieght", "mean \"height\""},
                            {"\n\n[windows]", "windows", "mean \"window\""},
                            {"[bindings]\nrun = 'r'\njupm = 'j'", "bindings.jupm", "mean \"jump\""},
                            {"[actions]\nfire = ['a',\n'spcae']", "actions.fire[1]", "mean \"space\""},
                            {"[graphics]\n\nmsaa = 3", "graphics.msaa", "1, 2, 4"}};
    for (size_t i = 0; i < SN_COUNT_OF(bad); i++) {
        assert_int_not_equal(sn_settings_load(fixture->context, write_text(fixture, "s.toml", bad[i][0]).text,
                                              &settings, &fixture->error),
                             SN_OK);
        assert_string_equal(fixture->error.pointer, bad[i][1]);
        assert_non_null(strstr(fixture->error.message, bad[i][2]));
        assert_int_equal(fixture->error.line, 3);
        assert_int_equal(settings.width, 640);
    }
    sn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_replay_ends_alike_at_any_frame_rate_and_thread_count),
        fixture_test(what_was_recorded_replays_exactly),
        fixture_test(pictures_lie_between_steps),
        fixture_test(the_logic_thread_is_a_frame_ahead_and_loses_no_input),
        fixture_test(screens_follow_their_cameras),
        fixture_test(bindings_turn_input_into_intent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
