// The parts of sinew batch. The parent finds the files, deals them out and keeps the report; only workers
// open a model or a device.
#pragma once

#include "job/job.h"

#include "base/folder.h"
#include "base/location.h"

// The first argument of a worker; the parent's own follow.
#define BATCH_WORKER_MARK "--as-worker"

enum {
    BATCH_MOST_SHARDS = 1000000
};

// The first character of a worker's message.
typedef enum batch_reply {
    REPLY_READY = 'R',
    REPLY_CANNOT_START = 'C', // the reason follows
    REPLY_RECORD = 'D',       // a line of the report follows
    REPLY_LAST_RECORD = 'L',  // the same, from a worker that is fit for no more
} batch_reply;

typedef struct batch_input {
    const char* path;
    bool is_list;
} batch_input;

typedef struct batch_entry {
    const char* file; // absolute
    const char* name; // its outputs' stem, within the output folder; unique, and valid UTF-8
} batch_entry;

typedef struct batch {
    // Options.
    job job;
    batch_input* inputs; // with room for every argument
    uint32_t input_count;
    const char* output;
    const char* base;
    uint32_t shard, shard_count; // from 0; a count of 0 without --shard
    uint32_t worker_count;
    double time_limit; // seconds
    uint32_t memory_limit_mib;
    bool force, wants_page, merges;
    uint64_t options_hash; // of all that decides how a file is rendered

    char folder[SN_PATH_CAPACITY]; // `output`, absolute and free of links
    sn_context* context;
    sn_arena arena;
    SN_ARRAY(batch_entry) entries; // in the order of their files
} batch;

// Fills the entries with the files that the inputs name, once each.
exit_status batch_find_files(batch* b);

// Names the entries after their paths below `base`, a folder with a final slash.
exit_status batch_name_entries(batch* b, const char* base);

// Of a name: the same on every machine and in every version, since it decides the shard.
uint64_t batch_get_id(const char* name);
bool batch_is_in_shard(const batch* b, const char* name);

typedef struct batch_path {
    char text[SN_PATH_CAPACITY]; // empty if it would be too long
} batch_path;

batch_path batch_get_output_path(const batch* b, const char* relative);

// Where an entry's files are until all of them are written.
batch_path batch_get_draft_folder(const batch* b, const char* name);

typedef struct ledger ledger;

// Has workers render all the entries, and adds their records. `argv` is the command's own.
exit_status batch_render_entries(batch* b, ledger* book, int argc, char** argv);

// The whole life of a worker.
exit_status batch_serve(batch* b);

exit_status batch_write_page(const batch* b, const ledger* book);

static inline exit_status batch_fail_memory(void) {
    return report_error(EXIT_FAULT, "out of memory");
}
