// A worker: it starts a renderer once, and then renders each file that its parent names.
#include "batch/record.h"

#include "base/path.h"
#include "base/system.h"
#include "base/worker.h"

#include <stdio.h>
#include <stdlib.h>

// The work on one file.
typedef struct task {
    batch* batch;
    record record;
    sn_arena arena;
    SN_ARRAY(const char*) companions, outputs;
    uint64_t signature;
    char reason[2048];
} task;

// If memory runs out the signature will not match again, which costs only another rendering.
static void add_companion(task* t, const char* relative) {
    t->signature = record_sign_companion(t->signature, t->record.entry.file, relative);
    const char* kept = sn_arena_copy_text(&t->arena, relative, strlen(relative));
    (void)(kept && SN_ARRAY_PUSH(t->arena.context, t->companions, kept));
}

// A relative path still holds when the models are moved, and when JSON cannot spell their folder's name.
static void note_companion(void* user, const char* path) {
    task* t = user;
    char folder[SN_PATH_CAPACITY], relative[SN_PATH_CAPACITY];
    sn_path_get_folder(t->record.entry.file, folder);
    add_companion(t, sn_path_make_relative(folder, path, relative) ? relative : path);
}

// A folder's time changes when a file is put into it, as the missing image may be.
static void watch_for_missing_images(task* t, const job_result* result) {
    for (uint32_t i = 0; i < result->warnings.count; i++) {
        if (result->warnings.items[i].code == SN_WARNING_IMAGE_MISSING) {
            add_companion(t, ".");
            return;
        }
    }
}

static sn_status check_destination(const task* t, sn_diagnostic* error) {
    char resolved[SN_PATH_CAPACITY];
    char inside[SN_PATH_CAPACITY + 1];
    snprintf(inside, sizeof inside, "%s.", batch_get_output_path(t->batch, t->record.entry.name).text);
    if (!sn_path_follow(inside, resolved) || strcmp(inside, ".") == 0) {
        return SN_FAIL(error, SN_ERROR_FILE_WRITE, "the path of the output is too long");
    }
    return strcmp(inside, resolved) == 0
               ? SN_OK
               : SN_FAIL(error, SN_ERROR_PATH_REFUSED, "a link would lead its outputs to %s*", resolved);
}

// Renaming replaces a link, where writing would follow it out of the folder.
static sn_status publish(task* t, const job_result* result, sn_diagnostic* error) {
    const char* name = t->record.entry.name;
    int folder_length = (int)(sn_path_get_name(name) - name);
    sn_status status = sn_path_make_folders(batch_get_output_path(t->batch, name).text, error);
    for (uint32_t i = 0; status == SN_OK && i < result->files.count; i++) {
        const char* draft = result->files.items[i];
        size_t size = (size_t)folder_length + strlen(sn_path_get_name(draft)) + 1;
        char* output = sn_arena_alloc(&t->arena, size, 1);
        if (!output || !SN_ARRAY_PUSH(t->arena.context, t->outputs, output)) {
            return sn_fail_memory(error);
        }
        snprintf(output, size, "%.*s%s", folder_length, name, sn_path_get_name(draft));
        status = sn_path_move(draft, batch_get_output_path(t->batch, output).text, error);
        t->outputs.count -= status != SN_OK;
    }
    return status;
}

static void take_result(record* r, const job_result* result) {
    r->status = result->status != EXIT_DONE ? RECORD_FAILED
                : result->has_geometry      ? RECORD_RENDERED
                                            : RECORD_EMPTY;
    r->reason = r->status == RECORD_EMPTY ? (job_message){SN_OK, "it has nothing to draw"} : result->reason;
    r->warnings = result->warnings.items;
    r->warning_count = result->warnings.count;
    r->picture_count = result->picture_count;
    r->blank_count = result->blank_count;
    r->load_seconds = result->load_seconds;
    r->render_seconds = result->render_seconds;
}

static sn_status render(task* t, job_result* result, sn_diagnostic* error) {
    const batch_entry* entry = &t->record.entry;
    if (entry->file[strlen(entry->file) - 1] == '/') {
        return SN_FAIL(error, SN_ERROR_FILE_READ, "cannot list the folder");
    }
    sn_status status = check_destination(t, error);
    if (status != SN_OK) {
        return status;
    }
    batch_path drafts = batch_get_draft_folder(t->batch, entry->name);
    char stem[2 * SN_PATH_CAPACITY];
    snprintf(stem, sizeof stem, "%s/%s", drafts.text, sn_path_get_name(entry->name));
    sn_folder_remove(drafts.text);
    status = sn_path_make_folders(stem, error);
    if (status != SN_OK) {
        return status;
    }

    t->batch->job.model.observer = (sn_load_observer){note_companion, t};
    job_render(&t->batch->job, entry->file, stem, result);
    t->batch->job.model.observer = (sn_load_observer){0};
    take_result(&t->record, result);
    watch_for_missing_images(t, result);
    status = t->record.status == RECORD_RENDERED ? publish(t, result, error) : SN_OK;
    sn_folder_remove(drafts.text);
    return status;
}

// Returns the reply, to be freed with free(), or NULL.
static char* answer(batch* b, batch_entry entry) {
    double start = sn_clock_get_seconds();
    task t = {.batch = b,
              .record.entry = entry,
              .arena.context = b->context,
              .signature = record_sign_input(b->options_hash, entry.file)};
    record* r = &t.record;
    job_result result = {0};
    sn_diagnostic error;
    if (render(&t, &result, &error) != SN_OK) {
        r->status = RECORD_FAILED;
        r->reason = (job_message){error.code, sn_diagnostic_format(&error, t.reason, sizeof t.reason)};
    }
    r->outputs = t.outputs.items;
    r->output_count = t.outputs.count;
    r->companions = t.companions.items;
    r->companion_count = t.companions.count;
    r->signature = record_seal(b, r, t.signature);
    r->memory = sn_worker_get_memory(NULL);
    r->seconds = sn_clock_get_seconds() - start;

    // What one file leaves behind must not use up the next one's allowance.
    bool is_spent = result.is_fatal || r->memory >> 20 > b->memory_limit_mib / 2;
    char* reply = record_write(r, (char[]){is_spent ? REPLY_LAST_RECORD : REPLY_RECORD, '\0'});
    job_result_free(&result);
    sn_free(b->context, t.outputs.items);
    sn_free(b->context, t.companions.items);
    sn_arena_free(&t.arena);
    return reply;
}

// A request is the entry's name, a line feed and its file.
static bool serve_one(batch* b, sn_worker* parent) {
    const char* request;
    if (!sn_worker_receive(b->context, parent, true, &request) || !request || !strchr(request, '\n')) {
        return false;
    }
    size_t length = strcspn(request, "\n");
    char* name = strndup(request, length);
    char* reply = name ? answer(b, (batch_entry){request + length + 1, name}) : NULL;
    bool is_sent = reply && sn_worker_send(parent, reply);
    free(reply);
    free(name);
    return is_sent;
}

typedef struct greeting {
    char text[2048];
} greeting;

static void hear_start(void* user, bool is_error, sn_status code, const char* text) {
    (void)code;
    greeting* reply = user;
    if (is_error) {
        snprintf(reply->text, sizeof reply->text, "%c%s", REPLY_CANNOT_START, text);
    } else {
        fprintf(stderr, "sinew: warning: %s\n", text);
    }
}

// The parent prints an error, once for all its workers.
static bool start(batch* b, const sn_worker* parent) {
    greeting reply = {{REPLY_READY}};
    report_set_listener(hear_start, &reply);
    bool has_started = stage_start(&b->job.stage, b->context) == EXIT_DONE;
    report_set_listener(NULL, NULL);
    return sn_worker_send(parent, reply.text) && has_started;
}

exit_status batch_serve(batch* b) {
    sn_worker parent;
    if (!sn_worker_attach(&parent)) {
        return report_error(EXIT_USAGE, BATCH_WORKER_MARK " is for the processes that a batch starts");
    }
    bool goes_on = start(b, &parent);
    while (goes_on) {
        goes_on = serve_one(b, &parent);
    }
    sn_free(b->context, parent.inbox.items);
    return EXIT_DONE;
}
