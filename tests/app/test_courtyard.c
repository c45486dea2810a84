// The courtyard: replayed, drawn by both backends, and played in a window with xdotool as the user.
#include "app/shell.h"

#include "base/system.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define TOUR "\"" COURTYARD_FOLDER "/tour.toml\""

enum {
    WIDTH = 128,
    HEIGHT = 72,
    PATIENCE_SECONDS = 240
};

// Open throughout, because an X server resets when its last client leaves.
static Display* display;

static void a_replay_ends_the_same_at_any_rate_and_on_any_threads(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "sinew play --headless --replay " TOUR " --steps 260 --state -");
    assert_int_equal(sh->err.size, 0);
    shell_check_string(sh, "entities/0/name", "hero");
    assert_near(shell_get_number(sh, "entities/0/position/1"), 0.9, 0.03);  // on the terrace
    assert_near(shell_get_number(sh, "entities/0/position/2"), -9.7, 0.03); // at the wall

    shell_run(sh, 0,
              "sinew play --headless --replay " TOUR
              " --state end.json && grep -o '\"coin\"' end.json | wc -l");
    assert_near(shell_get_number(sh, ""), 3, 0); // of five
    shell_run(sh, 0,
              "for rate in 30 60 144; do for threads in 1 2; do sinew play --headless --replay " TOUR
              " --fps $rate --threads $threads --state - | cmp - end.json || exit; done; done");
}

// The first coin is further on, and nothing else makes a sound.
static void footsteps_are_heard_only_while_it_runs(void** state) {
    shell* sh = *state;
    for (int runs = 0; runs < 2; runs++) {
        shell_run(sh, 0,
                  "sinew play --headless --steps 45 --sound out.wav %s && tail -c 100000 out.wav | "
                  "tr -d '\\000\\001\\377' | wc -c",
                  runs ? "--replay " TOUR : "");
        assert_true(runs ? shell_get_number(sh, "") > 5000 : shell_get_number(sh, "") == 0);
    }
}

static void both_backends_draw_it_alike(void** state) {
    shell* sh = *state;
    shell_run(sh, 0,
              "for backend in vulkan opengl; do sinew play --headless --steps 30 --size %dx%d --msaa 1 "
              "--backend $backend -o $backend.png || exit; done",
              WIDTH, HEIGHT);
    static uint32_t vulkan[WIDTH * HEIGHT];
    memcpy(vulkan, shell_load_picture(sh, "vulkan.png", WIDTH, HEIGHT), sizeof vulkan);
    assert_true(shell_get_coverage(sh) > 0.9);
    shell_load_picture(sh, "opengl.png", WIDTH, HEIGHT);
    double psnr = shell_get_psnr(sh, vulkan);
    print_message("%.1f dB\n", psnr);
    assert_true(psnr > 40);
}

// It says what the player does, whenever that changes.
static const char reporter[] =
    "function update()\n"
    "  local hero, eye = world.find('hero'), world.find('eye').camera_controller\n"
    "  local speed = hero:get_parameter('speed')\n"
    "  local gait = hero.character.jumped and 'jumping' or speed > 3 and 'running' or speed > 1 and "
    "'walking'\n"
    "  local now = (gait or 'resting') .. (eye.yaw < 0 and ' turned ' or ' ') .. eye.view\n"
    "  if now ~= said then said = now print(now) end\n"
    "end\n";

static void keep_waiting(double deadline, const char* what) {
    if (sn_clock_get_seconds() > deadline) {
        fail_msg("gave up waiting for %s", what);
    }
    usleep(100000);
}

static void act(shell* sh, const char* actions, const char* outcome) {
    shell_run(sh, 0, "xdotool %s", actions);
    for (double deadline = sn_clock_get_seconds() + PATIENCE_SECONDS;; keep_waiting(deadline, outcome)) {
        shell_run(sh, 0, "cat said.txt");
        if (strstr((const char*)sh->out.bytes, outcome)) {
            return;
        }
    }
}

// Its orange fur is in the lower middle of the picture.
static bool shows_hero(Window window) {
    XImage* image = XGetImage(display, window, WIDTH / 2 - 8, HEIGHT / 2, 16, 24, AllPlanes, ZPixmap);
    int fur = 0;
    for (int i = 0; i < 16 * 24; i++) {
        unsigned long color = XGetPixel(image, i % 16, i / 16);
        fur += (color >> 16 & 0xff) > 2 * (color >> 8 & 0xff) && (color >> 8 & 0xff) > 2 * (color & 0xff);
    }
    XDestroyImage(image);
    return fur > 20;
}

static void wait_for_hero(Window window, bool is_shown) {
    for (double deadline = sn_clock_get_seconds() + PATIENCE_SECONDS; shows_hero(window) != is_shown;) {
        keep_waiting(deadline, is_shown ? "the hero to show" : "the hero to be hidden");
    }
}

static void keys_and_the_mouse_play_it(void** state) {
    shell* sh = *state;
    assert_ok(sh->fixture, sn_file_write("reporter.lua", reporter, sizeof reporter - 1, &sh->fixture->error));
    shell_run(sh, 0,
              "cp \"" COURTYARD_FOLDER
              "\"/* . && printf '[[entity]]\\nscript.file = \"reporter.lua\"' >>world.toml && "
              "printf '[window]\\ntitle = \"Yard\"\\n[graphics]\\nmsaa = 1\\nshadows = false' >settings.toml "
              "&& touch said.txt");
    FILE* game = popen("echo $$; exec sinew play world.toml --size 128x72 2>said.txt", "r");
    char process[32];
    assert_true(game && fgets(process, sizeof process, game));
    shell_run(sh, 0, "timeout %d xdotool search --sync --onlyvisible --name '^Yard'", PATIENCE_SECONDS);
    Window window = strtoul((const char*)sh->out.bytes, NULL, 10);
    shell_run(sh, 0, "xdotool windowfocus --sync %lu mousemove --window %lu 60 30", window, window);
    wait_for_hero(window, true);

    act(sh, "key v", "resting first_person");
    wait_for_hero(window, false);
    shell_run(sh, 0, "xdotool key v");
    wait_for_hero(window, true);
    act(sh, "keydown w", "walking third_person");
    act(sh, "keyup w keydown Shift_L keydown s", "running third_person"); // back, in case it has met the wall
    act(sh, "keyup Shift_L keyup s key space", "jumping third_person");
    act(sh, "mousemove_relative 400 0", "turned");
    assert_int_equal(kill((pid_t)strtol(process, NULL, 10), SIGINT), 0);
    assert_int_equal(pclose(game), 0);
}

int main(void) {
    display = XOpenDisplay(NULL);
    const struct CMUnitTest tests[] = {
        shell_test(a_replay_ends_the_same_at_any_rate_and_on_any_threads),
        shell_test(footsteps_are_heard_only_while_it_runs),
        shell_test(both_backends_draw_it_alike),
        shell_test(keys_and_the_mouse_play_it),
    };
    return display ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
}
