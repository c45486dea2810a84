// Status names, diagnostics and their text.
#include "base/diagnostic.h"

#include "base/context.h"
#include "base/memory.h"
#include "base/utf8.h"

#include <stdio.h>
#include <string.h>

static const struct {
    sn_status status;
    const char* name;
} status_names[] = {
    {SN_OK, "ok"},
    {SN_ERROR_OUT_OF_MEMORY, "out-of-memory"},
    {SN_ERROR_INVALID_ARGUMENT, "invalid-argument"},
    {SN_ERROR_STALE_HANDLE, "stale-handle"},
    {SN_ERROR_CYCLE, "cycle"},
    {SN_ERROR_LIMIT, "limit"},
    {SN_ERROR_FILE_NOT_FOUND, "file-not-found"},
    {SN_ERROR_FILE_READ, "file-read"},
    {SN_ERROR_FILE_WRITE, "file-write"},
    {SN_ERROR_PATH_REFUSED, "path-refused"},
    {SN_ERROR_UNKNOWN_FORMAT, "unknown-format"},
    {SN_ERROR_TRUNCATED, "truncated"},
    {SN_ERROR_SYNTAX, "syntax"},
    {SN_ERROR_UNSUPPORTED_VERSION, "unsupported-version"},
    {SN_ERROR_UNSUPPORTED_EXTENSION, "unsupported-extension"},
    {SN_ERROR_MISSING_PROPERTY, "missing-property"},
    {SN_ERROR_INVALID_VALUE, "invalid-value"},
    {SN_ERROR_BAD_REFERENCE, "bad-reference"},
    {SN_ERROR_OUT_OF_BOUNDS, "out-of-bounds"},
    {SN_ERROR_COUNT_MISMATCH, "count-mismatch"},
    {SN_ERROR_BAD_HIERARCHY, "bad-hierarchy"},
    {SN_ERROR_BAD_IMAGE, "bad-image"},
    {SN_ERROR_BAD_SOUND, "bad-sound"},
    {SN_ERROR_CORRUPT, "corrupt"},
    {SN_ERROR_CANNOT_HOLD, "cannot-hold"},
    {SN_ERROR_UNKNOWN_KEY, "unknown-key"},
    {SN_ERROR_SCRIPT, "script"},
    {SN_ERROR_STRICT, "strict"},
    {SN_ERROR_NO_DEVICE, "no-device"},
    {SN_ERROR_NO_DISPLAY, "no-display"},
    {SN_ERROR_DEVICE_MEMORY, "device-memory"},
    {SN_ERROR_DEVICE_LOST, "device-lost"},
    {SN_ERROR_DRIVER, "driver"},
    {SN_ERROR_VALIDATION, "validation"},
    {SN_WARNING_IMAGE_MISSING, "image-missing"},
    {SN_WARNING_IMAGE_UNREADABLE, "image-unreadable"},
    {SN_WARNING_IMAGE_SCALED, "image-scaled"},
    {SN_WARNING_EXTENSION_IGNORED, "extension-ignored"},
    {SN_WARNING_WEIGHTS_NORMALIZED, "weights-normalized"},
    {SN_WARNING_WEIGHTS_ZERO, "weights-zero"},
    {SN_WARNING_KEY_TIMES, "key-times"},
    {SN_WARNING_ROTATION_NORMALIZED, "rotation-normalized"},
    {SN_WARNING_PATH_REPAIRED, "path-repaired"},
    {SN_WARNING_CONTENT_IGNORED, "content-ignored"},
    {SN_WARNING_INTEGER_FORM, "integer-form"},
    {SN_WARNING_NOT_FINITE, "not-finite"},
    {SN_WARNING_INDICES_LEFT_OVER, "indices-left-over"},
    {SN_WARNING_CONVERTED, "converted"},
    {SN_WARNING_JOINTS_UNMATCHED, "joints-unmatched"},
    {SN_WARNING_DEVICE_FALLBACK, "device-fallback"},
    {SN_WARNING_VALIDATION, "validation-warning"},
    {SN_WARNING_NO_SOUND, "no-sound"},
    {SN_WARNING_ASSET_MISSING, "asset-missing"},
    {SN_WARNING_ASSET_KEPT, "asset-kept"},
    {SN_WARNING_SCRIPT_STOPPED, "script-stopped"},
    {SN_WARNING_SCRIPT_OUTPUT, "script-output"},
};

const char* sn_status_get_name(sn_status status) {
    for (size_t i = 0; i < SN_COUNT_OF(status_names); i++) {
        if (status_names[i].status == status) {
            return status_names[i].name;
        }
    }
    return "unknown";
}

bool sn_status_is_warning(sn_status status) {
    return status >= SN_WARNING_IMAGE_MISSING;
}

void sn_diagnostic_set_list(sn_diagnostic* error, sn_status code, const char* format, va_list arguments) {
    if (!error) {
        return;
    }
    // Formatted aside, so that the new message may quote the old one.
    char message[sizeof error->message];
    vsnprintf(message, sizeof message, format, arguments);
    memcpy(error->message, message, strlen(message) + 1);
    error->code = code;
    error->line = error->column = 0;
    error->file[0] = error->pointer[0] = '\0';
}

void sn_diagnostic_set(sn_diagnostic* error, sn_status code, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sn_diagnostic_set_list(error, code, format, arguments);
    va_end(arguments);
}

void sn_diagnostic_set_pointer(sn_diagnostic* error, const char* format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->pointer, sizeof error->pointer, format, arguments);
        va_end(arguments);
    }
}

void sn_diagnostic_set_file(sn_diagnostic* error, const char* path) {
    if (error) {
        snprintf(error->file, sizeof error->file, "%s", path ? path : "");
    }
}

void sn_log_diagnostic(sn_context* context, const sn_diagnostic* diagnostic) {
    if (context->log.write) {
        context->log.write(context->log.user, diagnostic);
    }
}

void sn_log_message(sn_context* context, sn_status code, const char* format, ...) {
    sn_diagnostic diagnostic;
    va_list arguments;
    va_start(arguments, format);
    sn_diagnostic_set_list(&diagnostic, code, format, arguments);
    va_end(arguments);
    sn_log_diagnostic(context, &diagnostic);
}

// The length of the character at `text`, or 0 if it is not UTF-8 or would act on a terminal.
static size_t get_printable_length(const uint8_t* text) {
    uint32_t code;
    size_t length = sn_utf8_decode(text, &code);
    bool is_control = code < ' ' || (code >= 0x7f && code < 0xa0);
    bool reorders_text = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return is_control || reorders_text ? 0 : length;
}

const char* sn_text_escape(const char* text, char* buffer, size_t capacity) {
    enum {
        ESCAPE_LENGTH = 4
    };
    size_t used = 0;
    for (const uint8_t* at = (const uint8_t*)text; *at;) {
        size_t length = get_printable_length(at);
        if (used + (length ? length : ESCAPE_LENGTH) >= capacity) {
            break;
        }
        if (length) {
            memcpy(buffer + used, at, length);
            used += length;
            at += length;
        } else {
            snprintf(buffer + used, ESCAPE_LENGTH + 1, "\\x%02x", *at++);
            used += ESCAPE_LENGTH;
        }
    }
    if (capacity > 0) {
        buffer[used] = '\0';
    }
    return buffer;
}

const char* sn_diagnostic_format(const sn_diagnostic* diagnostic, char* buffer, size_t capacity) {
    bool has_file = diagnostic->file[0] != '\0';
    char position[32] = "";
    if (diagnostic->line > 0) {
        snprintf(position, sizeof position, diagnostic->column > 0 ? "%s%u:%u" : "%s%u", has_file ? ":" : "",
                 diagnostic->line, diagnostic->column);
    }
    char text[sizeof *diagnostic + sizeof position];
    snprintf(text, sizeof text, "%s%s%s%s%s%s", diagnostic->file, position,
             has_file || position[0] ? ": " : "", diagnostic->pointer, diagnostic->pointer[0] ? ": " : "",
             diagnostic->message);
    return sn_text_escape(text, buffer, capacity);
}

static bool is_plausible(size_t struct_size) {
    enum {
        LARGEST_PLAUSIBLE = 4096
    };
    return struct_size > sizeof(size_t) && struct_size <= LARGEST_PLAUSIBLE;
}

sn_status sn_options_read(void* defaults, const void* given, const char* type_name, sn_diagnostic* error) {
    if (!given) {
        return SN_OK;
    }
    size_t our_size = *(const size_t*)defaults;
    size_t given_size = *(const size_t*)given;
    if (!is_plausible(given_size)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the %s did not start from its INIT macro",
                       type_name);
    }
    memcpy(defaults, given, SN_MIN(given_size, our_size));
    *(size_t*)defaults = our_size;
    return SN_OK;
}

bool sn_options_write(void* given, const void* ours) {
    size_t given_size = *(size_t*)given;
    if (!is_plausible(given_size)) {
        return false;
    }
    memcpy(given, ours, SN_MIN(given_size, *(const size_t*)ours));
    *(size_t*)given = given_size;
    return true;
}
