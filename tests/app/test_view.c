// sinew view and the window example. xdotool is the user; with no window manager, it also gives the focus.
#include "app/shell.h"

#include "base/system.h"
#include "base/table.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    SIDE = 120,
    BACKGROUND = 0xff00ff,
    PATIENCE_SECONDS = 60
};

// Open throughout, because an X server resets when its last client leaves.
static Display* display;

typedef struct screenshot {
    uint64_t hash;
    int covered; // pixels that are not the background
} screenshot;

typedef struct watcher {
    shell* sh;
    Window window;
    double deadline;
} watcher;

static void keep_waiting(const watcher* w, const char* what) {
    if (sn_clock_get_seconds() > w->deadline) {
        fail_msg("gave up waiting for %s", what);
    }
    usleep(20000);
}

static void act(watcher* w, const char* actions) {
    shell_run(w->sh, 0, "xdotool %s", actions);
    w->deadline = sn_clock_get_seconds() + PATIENCE_SECONDS;
}

static void wait_for_title(const watcher* w, const char* expected) {
    for (;; keep_waiting(w, expected)) {
        shell_run(w->sh, 0, "xdotool getwindowname %lu", w->window);
        if (strstr((const char*)w->sh->out.bytes, expected)) {
            return;
        }
    }
}

static screenshot take_screenshot(const watcher* w) {
    XImage* image = XGetImage(display, w->window, 0, 0, SIDE, SIDE, AllPlanes, ZPixmap);
    screenshot shot = {0};
    for (int i = 0; i < SIDE * SIDE; i++) {
        unsigned long color = XGetPixel(image, i % SIDE, i / SIDE) & 0xffffff;
        shot.hash = sn_hash(&color, sizeof color, shot.hash);
        shot.covered += color != BACKGROUND;
    }
    XDestroyImage(image);
    return shot;
}

static void wait_for_picture(const watcher* w, screenshot shot, bool same) {
    while ((take_screenshot(w).hash == shot.hash) != same) {
        keep_waiting(w, same ? "the first picture to return" : "the picture to change");
    }
}

static screenshot wait_for_window(watcher* w) {
    shell_run(w->sh, 0, "timeout %d xdotool search --sync --onlyvisible --name '^Sinew - '",
              PATIENCE_SECONDS);
    w->window = strtoul((const char*)w->sh->out.bytes, NULL, 10);
    char focus[128];
    snprintf(focus, sizeof focus, "windowfocus --sync %lu mousemove --window %lu 60 60", w->window,
             w->window);
    act(w, focus);
    for (;; keep_waiting(w, "the model")) {
        screenshot shot = take_screenshot(w);
        if (shot.covered > 0 && shot.covered < SIDE * SIDE / 2) {
            return shot;
        }
    }
}

static void move_the_camera(watcher* w, screenshot first) {
    act(w, "click --repeat 3 --delay 1 4");
    while (take_screenshot(w).covered < 1.8 * first.covered) {
        keep_waiting(w, "the zoom");
    }
    const char* drags[] = {"mousedown 1 mousemove_relative 15 5 mouseup 1",
                           "mousedown 3 mousemove_relative -- -15 -5 mouseup 3"};
    for (size_t i = 0; i <= SN_COUNT_OF(drags); i++) {
        act(w, "key f");
        wait_for_picture(w, first, true);
        if (i < SN_COUNT_OF(drags)) {
            act(w, drags[i]);
            wait_for_picture(w, first, false);
        }
    }
}

static void the_viewer_obeys_the_mouse_and_the_keys(void** state) {
    watcher w = {.sh = *state};
    FILE* viewer = popen(
        "exec sinew view models/slide.gltf --clip Hold --size 120x120 --background '#ff00ff' --validate",
        "r");
    assert_non_null(viewer);
    screenshot first = wait_for_window(&w);
    wait_for_title(&w, "Hold (2/3)\n");
    act(&w, "key space");
    wait_for_title(&w, "Hold (2/3), paused");
    act(&w, "key n");
    wait_for_title(&w, "\\x1b[2J");
    act(&w, "key Right");
    wait_for_title(&w, "Slide (1/3), paused");

    // Slide starts where Hold stays, so the first picture can return only while it is really paused.
    move_the_camera(&w, first);
    act(&w, "key space");
    wait_for_picture(&w, first, false);
    act(&w, "key Left");
    wait_for_title(&w, "(3/3)\n");
    act(&w, "key Escape");
    assert_int_equal(pclose(viewer), 0);
}

static void the_example_shows_as_many_frames_as_asked(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "example_window \"$CHARACTER\" 3");
    check_contains(sh->out, "3 frames shown");
    shell_run(sh, 0, "VK_ICD_FILENAMES=none.json VK_DRIVER_FILES=none.json example_window \"$CHARACTER\" 3");
    check_contains(sh->out, "3 frames shown");
    shell_run(sh, 0, "example_opengl_host \"$CHARACTER\" 3");
    check_contains(sh->out, "3 frames shown by opengl");
}

static void the_viewer_shows_a_crowd_and_changes_its_clip(void** state) {
    watcher w = {.sh = *state};
    FILE* viewer = popen("exec sinew view models/slide.gltf --crowd 9 --clip Hold --size 120x120 "
                         "--background '#ff00ff' --validate",
                         "r");
    assert_non_null(viewer);
    screenshot first = wait_for_window(&w);
    wait_for_title(&w, "Hold (2/3)\n");
    act(&w, "key Left");
    wait_for_title(&w, "Slide (1/3)");
    wait_for_picture(&w, first, false);
    act(&w, "key Right");
    wait_for_picture(&w, first, true);
    act(&w, "key Escape");
    assert_int_equal(pclose(viewer), 0);
}

static void the_crowd_example_steers_its_members(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "sed s,../data,data, models/slide.gltf >slide.gltf && example_crowd slide.gltf 3");
    check_contains(sh->out, "1600 members, 3 frames shown");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(the_viewer_obeys_the_mouse_and_the_keys),
        shell_test(the_viewer_shows_a_crowd_and_changes_its_clip),
        shell_test(the_crowd_example_steers_its_members),
        shell_test(the_example_shows_as_many_frames_as_asked),
    };
    display = XOpenDisplay(NULL);
    if (!display) {
        print_error("there is no display\n");
        return 1;
    }
    int failed_count = cmocka_run_group_tests(tests, NULL, NULL);
    XCloseDisplay(display);
    return failed_count;
}
