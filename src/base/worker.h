// Further copies of the running program, which do its risky work, and the messages that pass between them.
#pragma once

#include "base/array.h"

#define SN_MAX_WORKERS 256

// The other side: a worker for the parent, and the parent for a worker. The two take turns to send one text.
typedef struct sn_worker {
    int id; // of the process; 0 unless it runs
    int channel;
    SN_ARRAY(char) inbox;
} sn_worker;

// Runs this program again with these arguments, which end with NULL. If it starts, it must be stopped.
sn_status sn_worker_start(const char* const* arguments, sn_worker* worker, sn_diagnostic* error);

// A worker calls it first, and from then on is killed when the parent ends. False if it has no such parent.
// Free the inbox with sn_free.
bool sn_worker_attach(sn_worker* parent);

// False if the other side has gone.
bool sn_worker_send(const sn_worker* other, const char* text);

// `*text` is a whole message, which lasts until the next call, or NULL if none has come. False if the other
// side has gone or has dismissed this one.
bool sn_worker_receive(sn_context* context, sn_worker* other, bool waits, const char** text);

// Returns when one of those that run has sent something or has gone, or when the time is up.
void sn_worker_wait(const sn_worker* workers, uint32_t count, double seconds);

// Bytes of resident memory, without mapped files; 0 if unknown. NULL asks about this process.
uint64_t sn_worker_get_memory(const sn_worker* worker);

// Tells it that no more messages will come.
void sn_worker_dismiss(const sn_worker* worker);

// Such as "signal 11 (Segmentation fault)" or "exit status 1".
typedef struct sn_worker_end {
    char text[96];
} sn_worker_end;

// Kills it, if it still runs, and the programs that it started.
sn_worker_end sn_worker_stop(sn_context* context, sn_worker* worker);
