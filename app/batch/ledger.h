// What is known of the files in an output folder: the latest record of each, from all the reports there.
#pragma once

#include "batch/record.h"

#include "base/journal.h"
#include "base/table.h"

typedef struct ledger_item {
    record record;
    const char* line; // as it was written, with its line feed
} ledger_item;

// Start from zero. It must not move once it is open.
struct ledger {
    const batch* batch;
    sn_arena arena;
    SN_ARRAY(ledger_item) items; // of this shard only
    sn_table places;             // from a name's id
    batch_path path;             // of this run's report
    sn_journal journal;
    uint32_t latest_shard_count; // of the shard's report that was written last; 0 if there is none
};

// Takes this run's report for itself, and reads them all. Close it whatever the outcome.
exit_status ledger_open(ledger* book, const batch* b);

// NULL if there is none. It lasts until the ledger changes.
const record* ledger_find(const ledger* book, const char* name);

// Appends the line for that name to the report, and removes the outputs that it supersedes.
exit_status ledger_add(ledger* book, const char* name, const char* line);

// Sorts the items by name, and rewrites the report with one line for each. Nothing can be added afterwards.
exit_status ledger_finish(ledger* book);

// Prints which shards of the latest split have not run to their end.
exit_status ledger_check_shards(const ledger* book);

void ledger_close(ledger* book);
