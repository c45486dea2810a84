#include "window/desk.h"

#include <stdio.h>
#include <stdlib.h>

struct desk desk;

void open_window_with(test_fixture* fixture, bool confirm_close) {
    sn_window_options options = {sizeof options, "First", 200, 100, .confirm_close = confirm_close};
    assert_ok(fixture, sn_window_create(fixture->context, &options, &desk.window, &fixture->error));
    desk.display = XOpenDisplay(NULL);
    assert_non_null(desk.display);
    Window root, parent, *children;
    unsigned count;
    assert_true(XQueryTree(desk.display, DefaultRootWindow(desk.display), &root, &parent, &children, &count));
    desk.handle = children[count - 1]; // the topmost
    XFree(children);
}

void open_window(test_fixture* fixture) {
    open_window_with(fixture, false);
}

void close_window(void) {
    XCloseDisplay(desk.display);
    sn_window_destroy(desk.window);
}

// Asking for the size makes a round trip, after which all earlier events have arrived.
const sn_input* poll_window(void) {
    XSync(desk.display, False);
    const sn_surface* surface = sn_window_get_surface(desk.window);
    uint32_t width, height;
    surface->get_size(surface->user, &width, &height);
    return sn_window_poll(desk.window);
}

const sn_input* act(const char* actions) {
    char command[256];
    snprintf(command, sizeof command, "xdotool %s", actions);
    assert_int_equal(system(command), 0);
    return poll_window();
}
