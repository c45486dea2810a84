// sinew play without a window, sinew bench world, and the example that embeds a world.
#include "app/shell.h"

#define WORLD "\"" WORLD_DATA_FOLDER "/version1.toml\""
#define WALK "\"" WORLD_DATA_FOLDER "/walk.toml\""

static void a_replay_writes_its_state_and_can_be_recorded_again(void** state) {
    shell* sh = *state;
    shell_run(sh, 0,
              "sinew play " WORLD " --headless --replay " WALK " --steps 225 --record again.toml --state -");
    check_contains(sh->err,
                   "version1.toml:44:1: entity[5].paint: this unknown component is kept, but does nothing\n");
    assert_near(shell_get_number(sh, "time"), 4.5, 0);
    shell_check_string(sh, "entities/6/name", "hero");
    assert_near(shell_get_number(sh, "entities/6/position/1"), 0.8, 0.03); // on the landing
    assert_near(shell_get_number(sh, "entities/6/position/2"), -5.5, 0.1); // at the wall
    assert_near(shell_get_number(sh, "entities/7/components/camera_controller/target"), 6, 0);
    shell_check_string(sh, "entities/10/animation/clip", "Run");

    shell_run(sh, 0,
              "sinew play " WORLD " --headless --replay " WALK " --steps 225 --state a.json --threads 1 && "
              "sinew play " WORLD
              " --headless --replay again.toml --state b.json --fps 37 --threads 2 && cmp a.json b.json");
}

static void a_screen_shows_another_camera(void** state) {
    shell* sh = *state;
    // A green box is behind the eye, where only the second camera looks.
    shell_run(
        sh, 0,
        "printf '[window]\\nwidth = 40\\nheight = 20\\n[graphics]\\nmsaa = 1' >settings.toml && echo "
        "\"version = 1\n"
        "entity = [{ position = [0, 0, 2], camera = { tonemap = 'none' }, environment = { background = "
        "'#0000ff' } },\n"
        "{ shape.kind = 'quad', material = { unlit = true, screen = 'spy' } },\n"
        "{ name = 'spy', position = [0, 0, 9], camera = { offscreen = true, width = 8, height = 8, tonemap = "
        "'none' } },\n"
        "{ position = [0, 0, 8], shape = {}, material = { unlit = true, color = '#00ff00' } }]\" >w.toml && "
        "sinew play w.toml --headless --steps 30 -o out.png --sound out.wav && wc -c <out.wav");
    const uint32_t* pixels = shell_load_picture(sh, "out.png", 40, 20);
    assert_int_equal(pixels[10 * 40 + 20], 0xff00ff00);
    assert_int_equal(pixels[10 * 40 + 2], 0xffff0000);
    assert_true(shell_get_number(sh, "") >= 24000 * 2 * 2); // half a second, in stereo
}

static void a_camera_that_is_scaled_to_nothing_still_sees(void** state) {
    shell* sh = *state;
    // Its parent turns it towards a green box on +X.
    shell_run(
        sh, 0,
        "echo \"version = 1\n"
        "entity = [{ name = 'arm', rotation = [0, -90, 0], scale = 0 },\n"
        "{ parent = 'arm', camera.tonemap = 'none' },\n"
        "{ position = [3, 0, 0], shape = {}, material = { unlit = true, color = '#00ff00' } }]\" >w.toml && "
        "sinew play w.toml --headless --steps 1 --size 8x8 --msaa 1 -o out.png");
    assert_int_equal(shell_load_picture(sh, "out.png", 8, 8)[4 * 8 + 4], 0xff00ff00);
}

static void mistakes_are_explained(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "echo 'version = 1' >w.toml; printf 'version = 1\\n[[entity]]\\nscael = 2' >bad.toml");
    shell_refuse(sh, 2, "sinew play w.toml --headless", "--steps or --replay");
    shell_refuse(sh, 1, "sinew play absent.toml", "absent.toml: cannot open");
    shell_refuse(sh, 1, "sinew play bad.toml",
                 "bad.toml:3:1: entity[0].scael: unknown key; did you mean \"scale\"?");
    shell_refuse(sh, 1, "sinew play w.toml --settings bad.toml", "bad.toml:2:3: entity: unknown key");
    shell_refuse(sh, 1, "sinew play w.toml --headless --replay " WALK, "60 steps a second");
    shell_refuse(sh, 1, "sinew play w.toml --headless --steps 1 --state no/s.json", "folder does not exist");
    shell_refuse(sh, 1, "env -u DISPLAY sinew play w.toml", "--headless");

    // Before the window opens, so that nobody plays in vain.
    shell_refuse(sh, 1, "env -u DISPLAY sinew play w.toml --record no/r.toml", "folder does not exist");
    shell_refuse(sh, 2, "env -u DISPLAY sinew play w.toml --sound out.aac", ".wav, .flac");
    shell_refuse(sh, 2, "env -u DISPLAY sinew play w.toml --record ./w.toml", "would replace");
}

static void the_settings_choose_the_backend_unless_an_option_does(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "echo 'version = 1' >w.toml; echo 'graphics.backend = \"opengl\"' >settings.toml");
    shell_refuse(sh, 1, "sinew play w.toml --headless --steps 1 -o out.png --device 99", "OpenGL");
    shell_refuse(sh, 1, "sinew play w.toml --headless --steps 1 -o out.png --device 99 --backend vulkan",
                 "Vulkan");
}

static void churn_leaves_memory_flat(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "sinew bench world --count 200 --shapes --churn 1000 --json");
    assert_true(shell_get_number(sh, "ms_few_moving") >= 0 && shell_get_number(sh, "ns_per_entity") >= 0);
    assert_true(shell_get_number(sh, "bytes_before_churn") > 0);
    assert_near(shell_get_number(sh, "bytes_after_churn"), shell_get_number(sh, "bytes_before_churn"), 0);
}

static void the_example_runs_its_own_system(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "example_world out.png");
    check_contains(sh->out, "x = -2.50");
    shell_load_picture(sh, "out.png", 320, 180);
    assert_near(shell_get_coverage(sh), 0.1, 0.08);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(a_replay_writes_its_state_and_can_be_recorded_again),
        shell_test(a_screen_shows_another_camera),
        shell_test(a_camera_that_is_scaled_to_nothing_still_sees),
        shell_test(mistakes_are_explained),
        shell_test(the_settings_choose_the_backend_unless_an_option_does),
        shell_test(churn_leaves_memory_flat),
        shell_test(the_example_runs_its_own_system),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
