// A file of lines that one process at a time adds to, and that is of use however that process ends.
#pragma once

#include <sinew/base.h>

typedef struct sn_journal {
    const char* path; // borrowed; NULL unless it is open
    int descriptor;
} sn_journal;

// Creates the file if need be, and ends a last line that was cut short. Fails if another process has it open,
// on a file system that can tell, unless neither will add to it.
sn_status sn_journal_open(const char* path, bool will_add, sn_journal* journal, sn_diagnostic* error);

// Whether some process has it open to add to it, on a file system that can tell.
bool sn_journal_is_in_use(const char* path);

// `line` includes its line feed.
sn_status sn_journal_add(const sn_journal* journal, const char* line, sn_diagnostic* error);

void sn_journal_close(sn_journal* journal);
