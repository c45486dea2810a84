// A user of the editor's or the viewer's real window. xdotool is the hands, and the map of ui/map.h is the
// eyes.
#pragma once

#include "app/shell.h"

#include <sys/types.h>

#define USER_PATIENCE_SECONDS 120

typedef struct user {
    shell* sh;
    pid_t editor;
    unsigned long window;
} user;

typedef struct widget {
    int x, y; // its middle
    char value[512];
} widget;

// Starts `sinew edit` with these arguments, and waits for its panels.
user user_start(shell* sh, const char* arguments);

// The same for any command with panels, and one of its widgets.
user user_start_command(shell* sh, const char* arguments, const char* first_widget);

// Waits for the editor to end, and returns its status as waitpid gives it.
int user_wait_for_end(user* u);

// Kills an editor that a failed test has left, and then does shell_tear_down.
int user_tear_down(void** state);

// Gives xdotool these commands.
void user_do(user* u, const char* format, ...) __attribute__((format(printf, 2, 3)));

// Waits until the map has the widget, with this value unless that is NULL.
widget user_see(user* u, const char* name, const char* value);
void user_see_no(user* u, const char* name);
void user_see_change(user* u, const char* name, const char* old_value);

// Waits until the shell's command succeeds.
void user_await(user* u, const char* command);

// These first wait for the widget.
void user_click(user* u, const char* name);
void user_enter(user* u, const char* name, const char* text); // in place of what the field holds
void user_drag(user* u, widget from, int x, int y);

// Drops a file on that pixel, as a file manager does, and waits until the window has taken it.
void user_drop(user* u, const char* path, int x, int y);
