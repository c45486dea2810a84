// The editor's log: the latest lines from the library, scripts and the editor, with a panel that filters
// them.
#pragma once

#include "base/diagnostic.h"

#include <pthread.h>

typedef enum journal_level {
    JOURNAL_INFO,
    JOURNAL_WARNING,
    JOURNAL_ERROR,
    JOURNAL_LEVEL_COUNT,
} journal_level;

enum {
    JOURNAL_CAPACITY = 1000
};

typedef struct journal_line {
    journal_level level;
    uint32_t repeats;
    char text[500];
} journal_line;

// Start from {.lock = PTHREAD_MUTEX_INITIALIZER}. Any thread may write.
typedef struct journal {
    pthread_mutex_t lock;
    journal_line lines[JOURNAL_CAPACITY]; // a ring
    uint64_t count;                       // so far

    // The panel's.
    bool hides[JOURNAL_LEVEL_COUNT];
    char filter[128];
    uint16_t shown[JOURNAL_CAPACITY];
} journal;

// Each line of the text becomes one of the log.
void journal_write(journal* j, journal_level level, const char* text);

// An sn_log's `write`, with the journal as its user.
void journal_write_diagnostic(void* user, const sn_diagnostic* diagnostic);

void journal_show_controls(journal* j);
void journal_show_lines(journal* j, float height);
