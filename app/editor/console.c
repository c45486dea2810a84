// The line of Lua under the log.
#include "editor/editor.h"

#include <sinew/script.h>

#include <stdio.h>
#include <string.h>

static sn_status run_line(void* user, sn_diagnostic* error) {
    editor* e = user;
    char output[8192] = "";
    sn_status status =
        sn_world_run_line(e->world, editor_get_selected(e), e->console.line, output, sizeof output, error);
    journal_write(&e->journal, JOURNAL_INFO, output);
    return status;
}

static void remember(console* c) {
    if (c->history_count > 0 && strcmp(c->history[c->history_count - 1], c->line) == 0) {
        return;
    }
    if (c->history_count == CONSOLE_HISTORY) {
        memmove(c->history[0], c->history[1], --c->history_count * sizeof c->history[0]);
    }
    memcpy(c->history[c->history_count++], c->line, sizeof c->line);
}

void console_show(editor* e) {
    console* c = &e->console;
    const char* lines[CONSOLE_HISTORY];
    for (uint32_t i = 0; i < CONSOLE_HISTORY; i++) {
        lines[i] = c->history[i];
    }
    ui_next_bare(0);
    if (!ui_command_input("Console", "Lua; self is the selection", c->line, sizeof c->line, lines,
                          c->history_count) ||
        !c->line[0]) {
        return;
    }
    char echo[sizeof c->line + 2];
    snprintf(echo, sizeof echo, "> %s", c->line);
    journal_write(&e->journal, JOURNAL_INFO, echo);
    remember(c);
    editor_check(e, document_run(&e->document, run_line, e, &e->error));
    c->line[0] = 0;
}
