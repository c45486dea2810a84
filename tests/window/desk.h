// A real window of 200 by 100 at the display's top left, with xdotool as its user.
#pragma once

#include "support/test.h"

#include <sinew/window.h>

#include <X11/Xlib.h>

extern struct desk {
    sn_window* window;
    Display* display; // a second connection
    Window handle;
} desk;

void open_window(test_fixture* fixture);
void open_window_with(test_fixture* fixture, bool confirm_close);
void close_window(void);

// A poll that sees all that has been done so far.
const sn_input* poll_window(void);

// Runs xdotool, then polls.
const sn_input* act(const char* actions);
