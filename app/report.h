// What the program says on standard error, and its exit statuses. All text is made safe for a terminal.
#pragma once

#include "base/diagnostic.h"

typedef enum exit_status {
    EXIT_DONE = 0,
    EXIT_FAULT = 1, // of the input or the machine
    EXIT_USAGE = 2, // of the command line
} exit_status;

// Prints "sinew: error: ..." and returns `status`.
exit_status report_error(exit_status status, const char* format, ...) SN_PRINTF(2, 3);
void report_warning(const char* format, ...) SN_PRINTF(1, 2);

// Prints a warning or an error of the library. It is an sn_log's `write`.
void report_diagnostic(void* user, const sn_diagnostic* diagnostic);

// EXIT_DONE for SN_OK; otherwise prints the error and gives EXIT_FAULT.
exit_status report_status(sn_status status, const sn_diagnostic* error);

// Hears each message, made safe, in place of standard error. `code` is SN_OK for the program's own.
typedef void report_listener(void* user, bool is_error, sn_status code, const char* text);

// NULL has messages printed again. The listener is called with the lock held.
void report_set_listener(report_listener* listener, void* user);
void report_lock(void);
void report_unlock(void);

// Text from a file, for printing to a terminal.
typedef struct safe_text {
    char text[256];
} safe_text;
safe_text make_safe(const char* text);
