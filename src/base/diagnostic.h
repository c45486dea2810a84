// Filling in diagnostics. `error` may always be NULL.
#pragma once

#include <sinew/base.h>

#include <stdarg.h>

#define SN_PRINTF(format_index, first_argument) __attribute__((format(printf, format_index, first_argument)))

// Messages start in lower case and have no full stop, as in "accessor 3 has no count".
// Sets the code and the message, and clears the place.
void sn_diagnostic_set(sn_diagnostic* error, sn_status code, const char* format, ...) SN_PRINTF(3, 4);
void sn_diagnostic_set_list(sn_diagnostic* error, sn_status code, const char* format, va_list arguments)
    SN_PRINTF(3, 0);

void sn_diagnostic_set_pointer(sn_diagnostic* error, const char* format, ...) SN_PRINTF(2, 3);
void sn_diagnostic_set_file(sn_diagnostic* error, const char* path);

// Describes a failure and has the value `code`: `return SN_FAIL(error, code, "...", ...);`
#define SN_FAIL(error, code, ...) (sn_diagnostic_set(error, code, __VA_ARGS__), (sn_status)(code))

static inline sn_status sn_fail_memory(sn_diagnostic* error) {
    return SN_FAIL(error, SN_ERROR_OUT_OF_MEMORY, "out of memory");
}

// Send a diagnostic to the context's log.
void sn_log_diagnostic(sn_context* context, const sn_diagnostic* diagnostic);
void sn_log_message(sn_context* context, sn_status code, const char* format, ...) SN_PRINTF(3, 4);

// Copies a user's text with control characters and invalid UTF-8 written as \xNN, so that a terminal shows it
// and does not obey it. Cuts it to `capacity` and returns `buffer`.
const char* sn_text_escape(const char* text, char* buffer, size_t capacity);

// Lays a caller's sized struct over `defaults`, which holds the SN_*_INIT of this build. NULL leaves the
// defaults. Fails if `given` did not start from its macro.
sn_status sn_options_read(void* defaults, const void* given, const char* type_name, sn_diagnostic* error);

// Copies `ours` into a caller's sized struct, which may be of an older release and shorter, and keeps its
// size. False, writing nothing, if `given` did not start from its macro.
bool sn_options_write(void* given, const void* ours);
