// Writes JSON to a stream as it goes. The output is valid whatever the text, and the same in every locale.
#pragma once

#include <sinew/base.h>

#include <stdio.h>

// Start from {.stream = stream}. Check the stream with ferror afterwards. A line feed follows the outermost
// value.
typedef struct sn_json_writer {
    FILE* stream;
    uint32_t depth;
    bool needs_comma;
} sn_json_writer;

// `key` names the value within an object, and is NULL elsewhere.
void sn_json_begin_object(sn_json_writer* writer, const char* key);
void sn_json_end_object(sn_json_writer* writer);
void sn_json_begin_array(sn_json_writer* writer, const char* key);
void sn_json_end_array(sn_json_writer* writer);

void sn_json_write_null(sn_json_writer* writer, const char* key);
void sn_json_write_bool(sn_json_writer* writer, const char* key, bool value);
void sn_json_write_integer(sn_json_writer* writer, const char* key, int64_t value);

// Bytes that are not UTF-8 become U+FFFD, and control characters are escaped. NULL is written as null.
void sn_json_write_string(sn_json_writer* writer, const char* key, const char* text);

// With just enough digits to read back the same value. Infinity and NaN are written as null.
void sn_json_write_float(sn_json_writer* writer, const char* key, float value);
void sn_json_write_double(sn_json_writer* writer, const char* key, double value);

// A whole array.
void sn_json_write_floats(sn_json_writer* writer, const char* key, const float* values, size_t count);
