// The parent's side: dealing files out to workers, holding them to the limits, and showing progress.
#include "batch/ledger.h"

#include "base/system.h"
#include "base/worker.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define WATCH_SECONDS 0.02     // between looks at the workers' time and memory
#define PAUSE_SECONDS 1.0      // a longer wait for the next look means that all were suspended
#define PATIENCE_SECONDS 120.0 // for a renderer to start or to close, unless the time limit is longer

enum {
    MOST_DEFAULT_WORKERS = 8 // each has a device of its own, and more would only queue for the GPU
};

typedef enum seat_state {
    SEAT_EMPTY,
    SEAT_STARTING,
    SEAT_BUSY,
    SEAT_LEAVING,
    SEAT_CLOSED, // its worker could not start, and no other is tried
} seat_state;

typedef struct seat {
    seat_state state;
    double since;
    const batch_entry* entry; // while it is busy
    uint64_t signature;       // of that entry's file
} seat;

typedef struct crew {
    batch* batch;
    ledger* book;
    const char** arguments;
    sn_worker workers[SN_MAX_WORKERS];
    seat seats[SN_MAX_WORKERS];
    uint32_t seat_count;
    uint32_t dealt_count, done_count;
    double first_dealt, last_watched;
    char start_failure[2048]; // the latest
    exit_status status;
} crew;

static void show_progress(const crew* c, const record* r) {
    uint32_t total = c->batch->entries.count;
    double each = (sn_clock_get_seconds() - c->first_dealt) / c->done_count;
    unsigned long left = (unsigned long)ceil(each * (total - c->done_count));
    fprintf(stderr, "[%u/%u, %lu:%02lu:%02lu left] %s: %s%s%s%s\n", c->done_count, total, left / 3600,
            left / 60 % 60, left % 60, r->entry.name, record_get_status_name(r->status),
            r->status == RECORD_RENDERED && r->blank_count > 0 ? ", but blank" : "",
            r->reason.text ? ": " : "", r->reason.text ? r->reason.text : "");
}

static void enter_record(crew* c, const seat* s, const char* line) {
    exit_status status = line ? ledger_add(c->book, s->entry->name, line) : batch_fail_memory();
    if (status != EXIT_DONE) {
        c->status = status;
        return;
    }
    c->done_count++;
    show_progress(c, ledger_find(c->book, s->entry->name));
}

static void set_state(seat* s, seat_state state) {
    *s = (seat){.state = state, .since = sn_clock_get_seconds()};
}

static void dismiss(crew* c, uint32_t i) {
    sn_worker_dismiss(&c->workers[i]);
    set_state(&c->seats[i], SEAT_LEAVING);
}

// A failure to send shows soon after, as a worker that has gone.
static void deal(crew* c, uint32_t i) {
    batch* b = c->batch;
    if (c->dealt_count == b->entries.count) {
        dismiss(c, i);
        return;
    }
    seat* s = &c->seats[i];
    set_state(s, SEAT_BUSY);
    c->first_dealt = c->dealt_count == 0 ? s->since : c->first_dealt;
    s->entry = &b->entries.items[c->dealt_count++];
    s->signature = record_sign_input(b->options_hash, s->entry->file);
    char request[9 * SN_PATH_CAPACITY];
    snprintf(request, sizeof request, "%s\n%s", s->entry->name, s->entry->file);
    sn_worker_send(&c->workers[i], request);
}

static void close_seat(crew* c, uint32_t i, const char* prefix, const char* reason) {
    snprintf(c->start_failure, sizeof c->start_failure, "%s%s", prefix, reason);
    sn_worker_stop(c->batch->context, &c->workers[i]);
    set_state(&c->seats[i], SEAT_CLOSED);
}

// For a worker that has gone, or that must go. `memory` is what it was last seen to have.
static void remove_worker(crew* c, uint32_t i, record_status status, uint64_t memory) {
    const batch* b = c->batch;
    seat* s = &c->seats[i];
    double seconds = sn_clock_get_seconds() - s->since;
    sn_worker_end end = sn_worker_stop(b->context, &c->workers[i]);
    char reason[192];
    if (status == RECORD_TIMEOUT) {
        snprintf(reason, sizeof reason, "it was stopped after %.1f s; see --time-limit", seconds);
    } else if (status == RECORD_MEMORY) {
        snprintf(reason, sizeof reason, "it needs more than %u MiB; see --memory-limit", b->memory_limit_mib);
    } else {
        snprintf(reason, sizeof reason, "the worker ended with %s", end.text);
    }
    if (s->state == SEAT_STARTING) {
        close_seat(c, i, "the renderer did not start: ", reason);
        return;
    }
    if (s->state == SEAT_BUSY) {
        sn_folder_remove(batch_get_draft_folder(b, s->entry->name).text);
        record r = {.entry = *s->entry,
                    .status = status,
                    .reason.text = reason,
                    .seconds = seconds,
                    .memory = memory};
        r.signature = record_seal(b, &r, s->signature);
        char* line = record_write(&r, "");
        enter_record(c, s, line);
        free(line);
    }
    set_state(s, SEAT_EMPTY);
}

static void hear(crew* c, uint32_t i, const char* reply) {
    if (reply[0] == REPLY_CANNOT_START) {
        close_seat(c, i, "", reply + 1);
        return;
    }
    if (c->seats[i].state == SEAT_BUSY) {
        enter_record(c, &c->seats[i], reply + 1);
    }
    if (reply[0] == REPLY_LAST_RECORD) {
        dismiss(c, i);
    } else {
        deal(c, i);
    }
}

static void enforce_limits(crew* c, uint32_t i) {
    const batch* b = c->batch;
    const seat* s = &c->seats[i];
    double allowed = s->state == SEAT_BUSY ? b->time_limit : fmax(b->time_limit, PATIENCE_SECONDS);
    uint64_t memory = sn_worker_get_memory(&c->workers[i]);
    if (memory >> 20 >= b->memory_limit_mib) {
        remove_worker(c, i, RECORD_MEMORY, memory);
    } else if (sn_clock_get_seconds() - s->since > allowed) {
        remove_worker(c, i, RECORD_TIMEOUT, memory);
    }
}

static void attend(crew* c, uint32_t i, bool watches) {
    const char* reply;
    if (c->workers[i].id && !sn_worker_receive(c->batch->context, &c->workers[i], false, &reply)) {
        remove_worker(c, i, RECORD_CRASHED, 0);
    } else if (c->workers[i].id && reply) {
        hear(c, i, reply);
    } else if (c->workers[i].id && watches) {
        enforce_limits(c, i);
    }
    if (c->seats[i].state == SEAT_EMPTY && c->dealt_count < c->batch->entries.count) {
        sn_diagnostic error;
        set_state(&c->seats[i], SEAT_STARTING);
        if (sn_worker_start(c->arguments, &c->workers[i], &error) != SN_OK) {
            close_seat(c, i, "", error.message);
        }
    }
}

// A job that was suspended, as schedulers do, has not spent that time on its files.
static bool start_watch(crew* c) {
    double now = sn_clock_get_seconds(), gap = now - c->last_watched;
    for (uint32_t i = 0; gap > PAUSE_SECONDS && i < c->seat_count; i++) {
        c->seats[i].since = fmin(c->seats[i].since + gap, now);
    }
    c->last_watched = gap >= WATCH_SECONDS ? now : c->last_watched;
    return gap >= WATCH_SECONDS;
}

static void run(crew* c) {
    for (bool is_manned = true; is_manned && c->status == EXIT_DONE;) {
        bool watches = start_watch(c);
        is_manned = false;
        for (uint32_t i = 0; i < c->seat_count && c->status == EXIT_DONE; i++) {
            attend(c, i, watches);
            is_manned |= c->workers[i].id != 0;
        }
        sn_worker_wait(c->workers, c->seat_count, is_manned ? WATCH_SECONDS : 0);
    }
    for (uint32_t i = 0; i < c->seat_count; i++) {
        sn_worker_stop(c->batch->context, &c->workers[i]);
    }
}

exit_status batch_render_entries(batch* b, ledger* book, int argc, char** argv) {
    if (b->entries.count == 0) {
        return EXIT_DONE;
    }
    if (job_try_ffmpeg(&b->job) != EXIT_DONE) {
        return EXIT_FAULT;
    }
    uint32_t processors = sn_system_get_processor_count();
    uint32_t wanted = b->worker_count ? b->worker_count : SN_MIN(processors, MOST_DEFAULT_WORKERS);
    crew c = {.batch = b, .book = book, .seat_count = SN_MIN(wanted, b->entries.count)};

    // The user's own --threads comes later, and wins.
    char threads[32];
    snprintf(threads, sizeof threads, "--threads=%u", SN_MIN(SN_MAX(processors / c.seat_count, 1), 256));
    const char* const first[] = {"sinew", argv[0], BATCH_WORKER_MARK, threads};
    c.arguments = sn_arena_alloc_zeroed(&b->arena, SN_COUNT_OF(first) + (size_t)argc, sizeof *c.arguments);
    if (!c.arguments) {
        return batch_fail_memory();
    }
    memcpy(c.arguments, first, sizeof first);
    memcpy(c.arguments + SN_COUNT_OF(first), argv + 1, (size_t)(argc - 1) * sizeof *argv);

    run(&c);
    if (c.status == EXIT_DONE && c.done_count < b->entries.count) {
        return report_error(EXIT_FAULT, "%s", c.start_failure);
    }
    if (c.start_failure[0]) {
        report_warning("some workers were done without: %s", c.start_failure);
    }
    return c.status;
}
