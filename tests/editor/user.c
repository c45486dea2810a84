#include "editor/user.h"

#include "base/system.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t running_editor;

static void keep_waiting(user* u, double start, const char* what, const char* value) {
    if (sn_clock_get_seconds() > start + USER_PATIENCE_SECONDS || waitpid(u->editor, NULL, WNOHANG) != 0) {
        shell_run(u->sh, 0, "cat map || true");
        fputs((const char*)u->sh->out.bytes, stderr);
        fail_msg("gave up waiting for %s %s", what, value ? value : "");
    }
    usleep(10000);
}

static bool look(const char* name, widget* found) {
    FILE* map = fopen("map", "r");
    char line[1400];
    bool is_there = false;
    size_t length = strlen(name);
    while (map && !is_there && fgets(line, sizeof line, map)) {
        is_there = strncmp(line, name, length) == 0 && line[length] == '\t';
    }
    if (map) {
        fclose(map);
    }
    if (is_there) {
        char* at = line + length;
        long place[4];
        for (int i = 0; i < 4; i++) {
            place[i] = strtol(at, &at, 10);
        }
        *found = (widget){.x = (int)(place[0] + place[2] / 2), .y = (int)(place[1] + place[3] / 2)};
        snprintf(found->value, sizeof found->value, "%.*s", (int)strcspn(at + 1, "\n"), at + 1);
    }
    return is_there;
}

widget user_see(user* u, const char* name, const char* value) {
    widget found;
    for (double start = sn_clock_get_seconds();
         !look(name, &found) || (value && strcmp(found.value, value) != 0);) {
        keep_waiting(u, start, name, value);
    }
    return found;
}

void user_see_no(user* u, const char* name) {
    widget found;
    for (double start = sn_clock_get_seconds(); look(name, &found);) {
        keep_waiting(u, start, name, "to go");
    }
}

void user_see_change(user* u, const char* name, const char* old_value) {
    for (double start = sn_clock_get_seconds(); strcmp(user_see(u, name, NULL).value, old_value) == 0;) {
        keep_waiting(u, start, name, "to change");
    }
}

void user_await(user* u, const char* command) {
    shell_run(u->sh, 0, "timeout %d sh -c 'until %s; do sleep 0.1; done'", USER_PATIENCE_SECONDS, command);
}

void user_do(user* u, const char* format, ...) {
    char commands[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(commands, sizeof commands, format, arguments);
    va_end(arguments);
    shell_run(u->sh, 0, "xdotool %s", commands);
}

user user_start_command(shell* sh, const char* arguments, const char* first_widget) {
    char command[1024];
    snprintf(command, sizeof command, "SINEW_UI_MAP=map exec sinew %s --msaa 1", arguments);
    unlink("map");
    user u = {.sh = sh, .editor = fork()};
    if (u.editor == 0) {
        setenv("SINEW_UI_SCALE", "0.7", 1);
        execl("/bin/sh", "sh", "-c", command, NULL);
        _exit(127);
    }
    running_editor = u.editor;
    user_see(&u, first_widget, NULL);
    shell_run(sh, 0, "timeout %d xdotool search --sync --onlyvisible --name '^Sinew '",
              USER_PATIENCE_SECONDS);
    u.window = strtoul((const char*)sh->out.bytes, NULL, 10);
    user_do(&u, "windowfocus --sync %lu", u.window); // there is no window manager to give it
    return u;
}

user user_start(shell* sh, const char* arguments) {
    char command[512];
    snprintf(command, sizeof command, "edit --size 720x480 %s", arguments);
    return user_start_command(sh, command, "Hierarchy/World");
}

int user_wait_for_end(user* u) {
    int status = -1;
    for (double start = sn_clock_get_seconds(); waitpid(u->editor, &status, WNOHANG) == 0; usleep(10000)) {
        assert_true(sn_clock_get_seconds() < start + USER_PATIENCE_SECONDS);
    }
    running_editor = 0;
    return status;
}

int user_tear_down(void** state) {
    if (running_editor > 0 && waitpid(running_editor, NULL, WNOHANG) == 0) {
        kill(running_editor, SIGKILL);
        waitpid(running_editor, NULL, 0);
    }
    running_editor = 0;
    return shell_tear_down(state);
}

void user_click(user* u, const char* name) {
    widget at = user_see(u, name, NULL);
    user_do(u, "mousemove --window %lu %d %d mousedown 1 mouseup 1", u->window, at.x, at.y);
}

void user_enter(user* u, const char* name, const char* text) {
    user_click(u, name);
    user_do(u, "key ctrl+a type --delay 0 '%s'", text);
    user_do(u, "key Return");
}

void user_drag(user* u, widget from, int x, int y) {
    user_do(u, "mousemove --window %lu %d %d mousedown 1 mousemove --window %lu %d %d mouseup 1", u->window,
            from.x, from.y, u->window, x, y);
}
