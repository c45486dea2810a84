// Messages on standard error.
#include "report.h"

#include <pthread.h>
#include <stdio.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static report_listener* current_listener;
static void* listener_user;

void report_lock(void) {
    pthread_mutex_lock(&mutex);
}

void report_unlock(void) {
    pthread_mutex_unlock(&mutex);
}

void report_set_listener(report_listener* listener, void* user) {
    report_lock();
    current_listener = listener;
    listener_user = user;
    report_unlock();
}

static void deliver(bool is_error, sn_status code, const char* text) {
    report_lock();
    if (current_listener) {
        current_listener(listener_user, is_error, code, text);
    } else {
        const char* severity = is_error ? "error" : "warning";
        fprintf(stderr, "sinew: %s: %s\n", code == SN_WARNING_SCRIPT_OUTPUT ? "script" : severity, text);
    }
    report_unlock();
}

SN_PRINTF(2, 0)
static void print_message(bool is_error, const char* format, va_list arguments) {
    char message[2048], escaped[4096];
    vsnprintf(message, sizeof message, format, arguments);
    deliver(is_error, SN_OK, sn_text_escape(message, escaped, sizeof escaped));
}

exit_status report_error(exit_status status, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message(true, format, arguments);
    va_end(arguments);
    return status;
}

void report_warning(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message(false, format, arguments);
    va_end(arguments);
}

void report_diagnostic(void* user, const sn_diagnostic* diagnostic) {
    (void)user;
    char text[4096];
    deliver(!sn_status_is_warning(diagnostic->code), diagnostic->code,
            sn_diagnostic_format(diagnostic, text, sizeof text));
}

exit_status report_status(sn_status status, const sn_diagnostic* error) {
    if (status == SN_OK) {
        return EXIT_DONE;
    }
    report_diagnostic(NULL, error);
    return EXIT_FAULT;
}

safe_text make_safe(const char* text) {
    safe_text safe;
    sn_text_escape(text, safe.text, sizeof safe.text);
    return safe;
}
