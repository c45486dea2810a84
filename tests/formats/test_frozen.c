// What version 1 of settings and of a recording must mean in every release.
// The world's is in world/test_files.c.
#include "world/rig.h"

#include "base/file.h"
#include "base/memory.h"

#include <sinew/loop.h>
#include <sinew/settings.h>

static test_path find_sample(test_fixture* f, const char* name) {
    test_path path = get_data_path(name);
    sn_file file;
    assert_ok(f, sn_file_read(f->context, path.text, &file, &f->error));
    test_keep_seed("world", file.bytes, file.size);
    sn_free(f->context, file.bytes);
    return path;
}

static void check_binding(const sn_settings* settings, const char* name, sn_key first, sn_key second) {
    const sn_binding* binding = settings->bindings;
    while (binding + 1 < settings->bindings + settings->binding_count && strcmp(binding->name, name) != 0) {
        binding++;
    }
    assert_string_equal(binding->name, name);
    assert_true(binding->keys[0] == first && binding->keys[1] == second && binding->keys[2] == SN_KEY_NONE);
}

static void settings_of_version_1_read_as_they_always_have(void** state) {
    test_fixture* f = *state;
    sn_settings s = sn_settings_make();
    assert_ok(f, sn_settings_load(f->context, find_sample(f, "settings1.toml").text, &s, &f->error));
    assert_string_equal(s.title, "Jörð");
    assert_true(s.width == 640 && s.height == 360 && s.fullscreen && !s.vsync);
    assert_true(s.backend == SN_BACKEND_OPENGL && s.raster == SN_RASTER_COMPUTE);
    assert_true(s.sample_count == 2 && !s.shadows && s.invert_y);
    assert_near(s.mouse_sensitivity, SN_PI / 360, 1e-8);
    assert_near(s.turn_speed, SN_PI / 2, 1e-6);
    check_binding(&s, "forward", 'Z', SN_KEY_NONE);
    check_binding(&s, "back", 'S', SN_KEY_LEFT_STICK_DOWN);
    check_binding(&s, "jump", SN_KEY_SPACE, SN_KEY_MOUSE_RIGHT);
    check_binding(&s, "fire", SN_KEY_MOUSE_LEFT, SN_KEY_PAD_B);

    test_path newer = write_text(f, "newer.toml", "version = 2\n[novelty]");
    assert_status(f, sn_settings_load(f->context, newer.text, &s, &f->error), SN_ERROR_UNSUPPORTED_VERSION);
    assert_string_equal(f->error.message,
                        "this is a settings file of version 2, and this Sinew reads up to 1");
}

static void a_recording_of_version_1_reads_as_it_always_has(void** state) {
    test_fixture* f = *state;
    sn_world* world = make_world(f);
    assert_ok(f, sn_world_load(world, find_sample(f, "version1.toml").text, &f->error));
    sn_recording* recording;
    assert_ok(f, sn_recording_load(world, find_sample(f, "walk.toml").text, &recording, &f->error));
    const uint64_t run = SN_ACTION_RUN, jump = SN_ACTION_JUMP, view = sn_world_get_action(world, "view");
    const struct {
        uint64_t end;
        sn_intent intent;
    } runs[] = {{5, {.held = 0}},
                {225, {.move = {0, 1}}},
                {245, {.look = {SN_PI / 40, -SN_PI / 720}}},
                {255, {.move = {0.6f, 0.8f}, .held = run}},
                {256, {.move = {0, 1}, .held = run | jump, .pressed = jump | view}},
                {270, {.move = {0, 1}, .held = run | jump}}};
    assert_int_equal(sn_recording_get_step_count(recording), 270);
    for (uint64_t step = 0, i = 0; step < 270; step++) {
        i += step == runs[i].end;
        sn_intent got = sn_recording_get_intent(recording, step), expected = runs[i].intent;
        assert_true(got.move.x == expected.move.x && got.move.y == expected.move.y);
        assert_true(got.held == expected.held && got.pressed == expected.pressed);
        assert_near(got.look.x, expected.look.x, 1e-7);
        assert_near(got.look.y, expected.look.y, 1e-7);
    }
    sn_recording_destroy(recording);

    test_path quoted = write_text(f, "quoted.toml", "version = 1\nsteps_per_second = '50'");
    assert_status(f, sn_recording_load(world, quoted.text, &recording, &f->error), SN_ERROR_INVALID_VALUE);
    assert_string_equal(f->error.message, "expected a number, not a string");
    test_path newer = write_text(f, "newer.toml", "version = 2\n[novelty]");
    assert_status(f, sn_recording_load(world, newer.text, &recording, &f->error),
                  SN_ERROR_UNSUPPORTED_VERSION);
    assert_string_equal(f->error.message, "this is a recording of version 2, and this Sinew reads up to 1");
    sn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(settings_of_version_1_read_as_they_always_have),
        fixture_test(a_recording_of_version_1_reads_as_it_always_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
