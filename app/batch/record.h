// One line of a batch's report, which docs/batch.md describes.
#pragma once

#include "batch/batch.h"

#include "base/json.h"

#define RECORD_VERSION 1

typedef enum record_status {
    RECORD_RENDERED,
    RECORD_EMPTY,
    RECORD_FAILED, // this and all that follow are failures
    RECORD_CRASHED,
    RECORD_TIMEOUT,
    RECORD_MEMORY,
    RECORD_STATUS_COUNT,
} record_status;

typedef struct record {
    batch_entry entry;
    record_status status;
    job_message reason;
    const job_message* warnings;
    const char* const* outputs;    // within the output folder
    const char* const* stale;      // earlier outputs that a failure has left; only ever read
    const char* const* companions; // the other paths that it depends on, from the model's folder
    uint32_t warning_count, output_count, stale_count, companion_count;
    uint32_t picture_count, blank_count;
    double seconds, load_seconds, render_seconds;
    uint64_t memory;
    double finished; // seconds since 1970
    uint64_t signature;
} record;

const char* record_get_status_name(record_status status);

static inline bool record_has_files(const record* r) {
    return r->output_count > 0 || r->stale_count > 0;
}

// A signature starts as the options' hash. It takes in the file and then each companion, before they are
// read, and is sealed once the outputs are in place.
uint64_t record_sign_input(uint64_t signature, const char* path);
uint64_t record_sign_companion(uint64_t signature, const char* file, const char* companion);
uint64_t record_seal(const batch* b, const record* r, uint64_t signature);

// Whether rendering the entry now would only give the same again.
bool record_is_current(const batch* b, const record* r, const batch_entry* entry);

// Sets the time, and returns `prefix` and the line, with its line feed, or NULL. Free it with free().
char* record_write(record* r, const char* prefix);

// The line again, with all that `old` left in the folder as its stale outputs, or NULL. Free it with free().
char* record_add_stale(const char* line, const record* old);

typedef enum record_reading {
    RECORD_READ,
    RECORD_DAMAGED, // not JSON, as when it was cut short
    RECORD_NEWER,   // of a later version
    RECORD_FOREIGN, // JSON, but no record
    RECORD_NO_MEMORY,
} record_reading;

// Reads all but the warnings, the codes and the measurements. The texts are put in the arena.
record_reading record_read(sn_arena* arena, sn_text line, record* r);
