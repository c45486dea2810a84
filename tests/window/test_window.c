// A real window. xdotool is the user, and the tests stand in for the window manager.
#include "base/system.h"
#include "support/test.h"

#include <sinew/window.h>

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct {
    sn_window* window;
    Display* display; // a second connection
    Window handle;
    atomic_bool was_restored;
} desk;

static void open_window(test_fixture* fixture) {
    sn_window_options options = {sizeof options, "First", 200, 100};
    assert_ok(fixture, sn_window_create(fixture->context, &options, &desk.window, &fixture->error));
    desk.display = XOpenDisplay(NULL);
    assert_non_null(desk.display);
    Window root, parent, *children;
    unsigned count;
    assert_true(XQueryTree(desk.display, DefaultRootWindow(desk.display), &root, &parent, &children, &count));
    desk.handle = children[count - 1]; // the topmost
    XFree(children);
}

static void close_window(void) {
    XCloseDisplay(desk.display);
    sn_window_destroy(desk.window);
}

// Asking for the size makes a round trip, after which all earlier events have arrived.
static const sn_input* poll_window(void) {
    XSync(desk.display, False);
    const sn_surface* surface = sn_window_get_surface(desk.window);
    uint32_t width, height;
    surface->get_size(surface->user, &width, &height);
    return sn_window_poll(desk.window);
}

static const sn_input* act(const char* actions) {
    char command[256];
    snprintf(command, sizeof command, "xdotool %s", actions);
    assert_int_equal(system(command), 0);
    return poll_window();
}

// First, because GLFW keeps a display once it has one.
static void no_display_is_an_error(void** state) {
    test_fixture* fixture = *state;
    char display[64];
    snprintf(display, sizeof display, "%s", getenv("DISPLAY"));
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    sn_status status = sn_window_create(fixture->context, NULL, &desk.window, &fixture->error);
    setenv("DISPLAY", display, 1);
    assert_status(fixture, status, SN_ERROR_NO_DISPLAY);
    assert_null(desk.window);

    test_fail_allocation(fixture, 0);
    assert_status(fixture, sn_window_create(fixture->context, NULL, &desk.window, &fixture->error),
                  SN_ERROR_OUT_OF_MEMORY);
}

static void size_and_title_can_change(void** state) {
    open_window(*state);
    assert_int_equal(poll_window()->width, 200);
    sn_window_set_title(desk.window, "Second");
    sn_window_set_size(desk.window, 321, 0);
    const sn_input* input = poll_window();
    assert_int_equal(input->width, 321);
    assert_int_equal(input->height, 1);
    char* title = NULL;
    XFetchName(desk.display, desk.handle, &title);
    assert_string_equal(title, "Second");
    XFree(title);
    close_window();
}

static void keys_are_held_and_pressed(void** state) {
    open_window(*state);
    const sn_input* input = act("mousemove 10 10 keydown w key space key Left key F5 key 7");
    assert_true(input->down['W'] && input->pressed['W']);
    assert_true(input->pressed[SN_KEY_SPACE] && !input->down[SN_KEY_SPACE]);
    assert_true(input->pressed[SN_KEY_LEFT] && input->pressed['7']);
    input = poll_window();
    assert_true(input->down['W'] && !input->pressed['W'] && !input->pressed[SN_KEY_SPACE]);
    assert_false(act("keyup w")->down['W']);
    close_window();
}

static void the_mouse_drags_and_scrolls(void** state) {
    open_window(*state);
    const sn_input* input =
        act("mousemove 20 30 mousedown 3 mousemove 50 20 mouseup 3 mousemove 60 70 click 4 click 4");
    assert_true(input->pressed[SN_KEY_MOUSE_RIGHT] && !input->down[SN_KEY_MOUSE_RIGHT]);
    assert_near(input->cursor.x, 60, 0);
    assert_near(input->cursor.y, 70, 0);
    assert_near(input->drag.x, 30, 0);
    assert_near(input->drag.y, -10, 0);
    assert_near(input->scroll, 2, 0);
    input = act("click 2");
    assert_true(input->pressed[SN_KEY_MOUSE_MIDDLE] && input->drag.x == 0 && input->scroll == 0);
    close_window();
}

static void set_state(long state) {
    Atom name = XInternAtom(desk.display, "WM_STATE", False);
    long value[] = {state, None};
    XChangeProperty(desk.display, desk.handle, name, name, 32, PropModeReplace, (unsigned char*)value, 2);
    XSync(desk.display, False);
}

static void restore_later(void* data) {
    (void)data;
    usleep(200000);
    desk.was_restored = true;
    set_state(NormalState);
}

static void a_minimised_window_waits(void** state) {
    open_window(*state);
    set_state(IconicState);
    const sn_surface* surface = sn_window_get_surface(desk.window);
    uint32_t width, height;
    surface->get_size(surface->user, &width, &height);
    assert_int_equal(width + height, 0);

    sn_thread thread;
    sn_thread_start(&thread, restore_later, NULL);
    const sn_input* input = sn_window_poll(desk.window);
    assert_true(desk.was_restored);
    sn_thread_join(&thread);
    assert_int_equal(input->width, 200);
    close_window();
}

static void closing_ends_the_polls_even_while_minimised(void** state) {
    open_window(*state);
    set_state(IconicState);
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = desk.handle,
                                .message_type = XInternAtom(desk.display, "WM_PROTOCOLS", False),
                                .format = 32,
                                .data.l = {(long)XInternAtom(desk.display, "WM_DELETE_WINDOW", False)}}};
    XSendEvent(desk.display, desk.handle, False, NoEventMask, &event);
    assert_null(poll_window());
    close_window();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(no_display_is_an_error),    fixture_test(size_and_title_can_change),
        fixture_test(keys_are_held_and_pressed), fixture_test(the_mouse_drags_and_scrolls),
        fixture_test(a_minimised_window_waits),  fixture_test(closing_ends_the_polls_even_while_minimised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
