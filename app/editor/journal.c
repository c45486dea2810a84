#include "editor/journal.h"

#include "base/path.h"
#include "ui/ui.h"

#include <stdio.h>
#include <string.h>

static void add_line(journal* j, journal_line line) {
    journal_line* last = j->count > 0 ? &j->lines[(j->count - 1) % JOURNAL_CAPACITY] : NULL;
    if (last && last->level == line.level && strcmp(last->text, line.text) == 0) {
        last->repeats++;
    } else {
        j->lines[j->count++ % JOURNAL_CAPACITY] = line;
    }
}

void journal_write(journal* j, journal_level level, const char* text) {
    pthread_mutex_lock(&j->lock);
    while (*text) {
        size_t length = strcspn(text, "\n");
        journal_line line = {.level = level, .repeats = 1};
        memcpy(line.text, text, length < sizeof line.text ? length : sizeof line.text - 1);
        add_line(j, line);
        text += length + (text[length] == '\n');
    }
    pthread_mutex_unlock(&j->lock);
}

void journal_write_diagnostic(void* user, const sn_diagnostic* diagnostic) {
    char text[2560];
    sn_diagnostic brief = *diagnostic;
    if (brief.code == SN_WARNING_SCRIPT_OUTPUT || brief.code == SN_WARNING_SCRIPT_STOPPED) {
        sn_diagnostic_set_file(&brief, sn_path_get_name(diagnostic->file)); // to leave room for the message
    }
    if (brief.code == SN_WARNING_SCRIPT_OUTPUT) {
        snprintf(text, sizeof text, "%s: %s", brief.file, brief.message);
        journal_write(user, JOURNAL_INFO, text);
        return;
    }
    bool is_warning = sn_status_is_warning(brief.code) && brief.code != SN_WARNING_SCRIPT_STOPPED;
    journal_write(user, is_warning ? JOURNAL_WARNING : JOURNAL_ERROR,
                  sn_diagnostic_format(&brief, text, sizeof text));
}

static uint64_t get_oldest(const journal* j) {
    return j->count > JOURNAL_CAPACITY ? j->count - JOURNAL_CAPACITY : 0;
}

void journal_show_controls(journal* j) {
    static const char* const names[] = {"Info", "Warnings", "Errors"};
    for (int level = 0; level < JOURNAL_LEVEL_COUNT; level++) {
        j->hides[level] ^= ui_toggle(names[level], !j->hides[level]);
        ui_same_line();
    }
    if (ui_button("Clear")) {
        pthread_mutex_lock(&j->lock);
        j->count = 0;
        pthread_mutex_unlock(&j->lock);
    }
    ui_same_line();
    ui_next_bare(0);
    ui_text_input("Filter", "Filter", j->filter, sizeof j->filter);
}

static void show_line(void* user, uint32_t row) {
    static const ui_color colors[] = {UI_PLAIN, UI_WARNING, UI_ERROR};
    const journal* j = user;
    const journal_line* line = &j->lines[j->shown[row]];
    if (line->repeats > 1) {
        ui_textf(colors[line->level], "%s (%u times)", line->text, line->repeats);
    } else {
        ui_text(colors[line->level], line->text);
    }
    ui_tooltip(line->text);
}

void journal_show_lines(journal* j, float height) {
    if (!ui_begin_region("Lines", height)) {
        return;
    }
    pthread_mutex_lock(&j->lock);
    uint32_t shown_count = 0;
    for (uint64_t i = get_oldest(j); i < j->count; i++) {
        const journal_line* line = &j->lines[i % JOURNAL_CAPACITY];
        if (!j->hides[line->level] && strcasestr(line->text, j->filter)) {
            j->shown[shown_count++] = (uint16_t)(i % JOURNAL_CAPACITY);
        }
    }
    ui_rows(shown_count, SN_NONE, show_line, j);
    pthread_mutex_unlock(&j->lock);
    ui_follow_end();
    ui_end_region();
}
