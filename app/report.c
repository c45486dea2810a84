// Messages on standard error.
#include "report.h"

#include <stdio.h>

SN_PRINTF(2, 0)
static void print_message(const char* severity, const char* format, va_list arguments) {
    char message[2048], escaped[4096];
    vsnprintf(message, sizeof message, format, arguments);
    fprintf(stderr, "sinew: %s: %s\n", severity, sn_text_escape(message, escaped, sizeof escaped));
}

exit_status report_error(exit_status status, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message("error", format, arguments);
    va_end(arguments);
    return status;
}

void report_warning(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message("warning", format, arguments);
    va_end(arguments);
}

void report_diagnostic(void* user, const sn_diagnostic* diagnostic) {
    (void)user;
    char text[4096];
    fprintf(stderr, "sinew: %s: %s\n", sn_status_is_warning(diagnostic->code) ? "warning" : "error",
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
