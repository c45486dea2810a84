#include "job/result.h"

#include <string.h>

static const char* keep_text(job_result* result, const char* text) {
    return sn_arena_copy_text(&result->arena, text, strlen(text));
}

static void hear(void* user, bool is_error, sn_status code, const char* text) {
    job_result* result = user;
    if (is_error && result->reason.text) {
        return;
    }
    job_message message = {code, keep_text(result, text)};
    if (is_error) {
        result->reason = message.text ? message : (job_message){SN_ERROR_OUT_OF_MEMORY, "out of memory"};
    } else if (message.text) {
        (void)SN_ARRAY_PUSH(result->arena.context, result->warnings, message);
    }
}

void result_start_listening(job_result* result) {
    report_set_listener(hear, result);
}

void result_stop_listening(void) {
    report_set_listener(NULL, NULL);
}

sn_status result_add_file(job_result* result, const char* path, sn_diagnostic* error) {
    report_lock();
    const char* kept = keep_text(result, path);
    bool is_added = kept && SN_ARRAY_PUSH(result->arena.context, result->files, kept);
    report_unlock();
    return is_added ? SN_OK : sn_fail_memory(error);
}

void job_result_free(job_result* result) {
    if (result->arena.context) {
        sn_free(result->arena.context, result->warnings.items);
        sn_free(result->arena.context, result->files.items);
        sn_arena_free(&result->arena);
    }
    *result = (job_result){0};
}
