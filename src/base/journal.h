// A file of lines that one process at a time adds to, and that is of use however that process ends.
#pragma once

#include <sinew/base.h>

typedef struct sn_journal {
    const char* path; // borrowed; NULL unless it is open
    int descriptor;
} sn_journal;

// Creates the file if need be, and ends a last line that was cut short. Fails if another process has it open,
// on a file system that can tell.
sn_status sn_journal_open(const char* path, sn_journal* journal, sn_diagnostic* error);

// `line` includes its line feed.
sn_status sn_journal_add(const sn_journal* journal, const char* line, sn_diagnostic* error);

void sn_journal_close(sn_journal* journal);
