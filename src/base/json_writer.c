// The streaming JSON writer.
#include "base/json_writer.h"

#include "base/utf8.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define REPLACEMENT_CHARACTER 0xfffdu

static void put_string(FILE* stream, const char* text) {
    fputc('"', stream);
    for (const uint8_t* next = (const uint8_t*)text; *next;) {
        uint32_t code;
        size_t length = sn_utf8_decode(next, &code);
        if (length == 0) {
            fprintf(stream, "\\u%04x", REPLACEMENT_CHARACTER);
            length = 1;
        } else if (code < ' ' || (code >= 0x7f && code <= 0x9f)) {
            fprintf(stream, "\\u%04x", code);
        } else if (code == '"' || code == '\\') {
            fprintf(stream, "\\%c", *next);
        } else {
            fwrite(next, 1, length, stream);
        }
        next += length;
    }
    fputc('"', stream);
}

static void begin_value(sn_json_writer* writer, const char* key) {
    if (writer->needs_comma) {
        fputs(", ", writer->stream);
    }
    if (key) {
        put_string(writer->stream, key);
        fputs(": ", writer->stream);
    }
}

static void end_value(sn_json_writer* writer) {
    writer->needs_comma = writer->depth > 0;
    if (writer->depth == 0) {
        fputc('\n', writer->stream);
    }
}

static void write_token(sn_json_writer* writer, const char* key, const char* token) {
    begin_value(writer, key);
    fputs(token, writer->stream);
    end_value(writer);
}

static void begin_container(sn_json_writer* writer, const char* key, char bracket) {
    begin_value(writer, key);
    fputc(bracket, writer->stream);
    writer->depth++;
    writer->needs_comma = false;
}

static void end_container(sn_json_writer* writer, char bracket) {
    fputc(bracket, writer->stream);
    writer->depth--;
    end_value(writer);
}

void sn_json_begin_object(sn_json_writer* writer, const char* key) {
    begin_container(writer, key, '{');
}

void sn_json_end_object(sn_json_writer* writer) {
    end_container(writer, '}');
}

void sn_json_begin_array(sn_json_writer* writer, const char* key) {
    begin_container(writer, key, '[');
}

void sn_json_end_array(sn_json_writer* writer) {
    end_container(writer, ']');
}

void sn_json_write_null(sn_json_writer* writer, const char* key) {
    write_token(writer, key, "null");
}

void sn_json_write_bool(sn_json_writer* writer, const char* key, bool value) {
    write_token(writer, key, value ? "true" : "false");
}

void sn_json_write_integer(sn_json_writer* writer, const char* key, int64_t value) {
    char token[24];
    snprintf(token, sizeof token, "%" PRId64, value);
    write_token(writer, key, token);
}

void sn_json_write_string(sn_json_writer* writer, const char* key, const char* text) {
    if (!text) {
        sn_json_write_null(writer, key);
        return;
    }
    begin_value(writer, key);
    put_string(writer->stream, text);
    end_value(writer);
}

// The locale's decimal mark may be any bytes.
static void use_decimal_point(char* token) {
    char* mark = token + strspn(token, "-0123456789");
    if (*mark != '\0' && *mark != 'e') {
        const char* fraction = mark + strcspn(mark, "0123456789");
        *mark = '.';
        memmove(mark + 1, fraction, strlen(fraction) + 1);
    }
}

static void write_real(sn_json_writer* writer, const char* key, double value, bool is_float) {
    if (!isfinite(value)) {
        sn_json_write_null(writer, key);
        return;
    }
    if (fabs(value) < 1e7 && value == (double)(int64_t)value) {
        sn_json_write_integer(writer, key, (int64_t)value);
        return;
    }
    char token[48];
    for (int digits = is_float ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(token, sizeof token, "%.*g", digits, value);
        if ((is_float ? (double)strtof(token, NULL) : strtod(token, NULL)) == value) {
            break;
        }
    }
    use_decimal_point(token);
    write_token(writer, key, token);
}

void sn_json_write_float(sn_json_writer* writer, const char* key, float value) {
    write_real(writer, key, value, true);
}

void sn_json_write_double(sn_json_writer* writer, const char* key, double value) {
    write_real(writer, key, value, false);
}

void sn_json_write_floats(sn_json_writer* writer, const char* key, const float* values, size_t count) {
    sn_json_begin_array(writer, key);
    for (size_t i = 0; i < count; i++) {
        sn_json_write_float(writer, NULL, values[i]);
    }
    sn_json_end_array(writer);
}
