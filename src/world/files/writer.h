// Writing TOML into memory.
#pragma once

#include "world/files/document.h"

// Start from {.context = context}, and free `text.items`. Unless it has failed or is empty, the text ends
// with a zero, which its count leaves out.
typedef struct sn_writer {
    sn_context* context;
    SN_ARRAY(char) text;
    bool failed; // memory ran out
} sn_writer;

void sn_write_bytes(sn_writer* writer, const char* bytes, size_t count);
void sn_write(sn_writer* writer, const char* text);

// Of at most 127 bytes.
void sn_write_format(sn_writer* writer, const char* format, ...) SN_PRINTF(2, 3);

void sn_write_string(sn_writer* writer, const char* text);
void sn_write_key(sn_writer* writer, const char* key);
void sn_write_number(sn_writer* writer, double number);
void sn_write_numbers(sn_writer* writer, const double* numbers, uint32_t count);

// An array of up to four.
void sn_write_floats(sn_writer* writer, const float* numbers, uint32_t count);

// On one line.
void sn_write_toml(sn_writer* writer, const sn_toml* node);

// Writes the text to a file that is on the disk before it replaces the old one, and frees it.
sn_status sn_writer_save(sn_writer* writer, const char* path, sn_diagnostic* error);
