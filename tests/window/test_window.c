// A real window, for which the tests stand in as the window manager.
#include "base/system.h"
#include "window/desk.h"

#include <X11/Xutil.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static atomic_bool was_disturbed;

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

static void fullscreen_covers_the_display_and_goes_back(void** state) {
    open_window(*state);
    sn_window_set_fullscreen(desk.window, true);
    assert_int_equal(poll_window()->width, DisplayWidth(desk.display, 0));
    sn_window_set_fullscreen(desk.window, false);
    assert_int_equal(poll_window()->width, 200);
    assert_near(poll_window()->scale, 1, 0.1);
    close_window();
}

static void the_clipboard_keeps_text(void** state) {
    open_window(*state);
    assert_string_equal(sn_window_get_clipboard(desk.window), "");
    sn_window_set_clipboard(desk.window, "骨 two\nlines");
    assert_string_equal(sn_window_get_clipboard(desk.window), "骨 two\nlines");
    assert_int_not_equal(XGetSelectionOwner(desk.display, XInternAtom(desk.display, "CLIPBOARD", False)),
                         None);
    close_window();
}

static void wake_later(void* data) {
    (void)data;
    usleep(50000);
    was_disturbed = true;
    sn_window_wake(desk.window);
}

static void a_wait_ends_with_input_a_wake_or_its_time(void** state) {
    open_window(*state);
    act("mousemove 10 10");
    double start = sn_clock_get_seconds();
    assert_int_equal(sn_window_wait(desk.window, 0.05)->event_count, 0);
    assert_true(sn_clock_get_seconds() - start >= 0.05);

    sn_thread thread;
    was_disturbed = false;
    sn_thread_start(&thread, wake_later, NULL);
    assert_non_null(sn_window_wait(desk.window, INFINITY));
    assert_true(was_disturbed);
    sn_thread_join(&thread);

    sn_window_wake(desk.window); // a poll in between does not use it up
    poll_window();
    assert_non_null(sn_window_wait(desk.window, INFINITY));
    assert_int_equal(system("(sleep 0.05; xdotool keydown x) &"), 0);
    assert_true(sn_window_wait(desk.window, INFINITY)->pressed['X']);
    act("keyup x");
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
    was_disturbed = true;
    set_state(NormalState);
}

static void a_minimised_window_waits(void** state) {
    open_window(*state);
    set_state(IconicState);
    const sn_surface* surface = sn_window_get_surface(desk.window);
    uint32_t width, height;
    surface->get_size(surface->user, &width, &height);
    assert_int_equal(width + height, 0);

    assert_true(sn_window_wait(desk.window, 0)->minimized);

    sn_thread thread;
    was_disturbed = false;
    sn_thread_start(&thread, restore_later, NULL);
    const sn_input* input = sn_window_poll(desk.window);
    assert_true(was_disturbed);
    sn_thread_join(&thread);
    assert_int_equal(input->width, 200);
    close_window();
}

static void ask_to_close(void) {
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = desk.handle,
                                .message_type = XInternAtom(desk.display, "WM_PROTOCOLS", False),
                                .format = 32,
                                .data.l = {(long)XInternAtom(desk.display, "WM_DELETE_WINDOW", False)}}};
    XSendEvent(desk.display, desk.handle, False, NoEventMask, &event);
}

static void closing_ends_the_polls_even_while_minimised(void** state) {
    open_window(*state);
    set_state(IconicState);
    ask_to_close();
    assert_null(poll_window());
    assert_null(sn_window_wait(desk.window, INFINITY));
    close_window();
}

static void a_program_may_refuse_to_close(void** state) {
    open_window_with(*state, true);
    ask_to_close();
    assert_true(poll_window()->close_requested);
    assert_false(poll_window()->close_requested);
    set_state(IconicState);
    ask_to_close();
    const sn_input* input = poll_window();
    assert_true(input->close_requested);
    assert_int_equal(input->width, 200);
    close_window();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(no_display_is_an_error),
        fixture_test(size_and_title_can_change),
        fixture_test(fullscreen_covers_the_display_and_goes_back),
        fixture_test(the_clipboard_keeps_text),
        fixture_test(a_wait_ends_with_input_a_wake_or_its_time),
        fixture_test(a_program_may_refuse_to_close),
        fixture_test(a_minimised_window_waits),
        fixture_test(closing_ends_the_polls_even_while_minimised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
