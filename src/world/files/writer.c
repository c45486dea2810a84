// TOML's strings, keys, numbers and inline tables.
#include "world/files/writer.h"

#include "base/file.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

void sn_write_bytes(sn_writer* writer, const char* bytes, size_t count) {
    writer->failed |= !SN_ARRAY_RESERVE(writer->context, writer->text, writer->text.count + count + 1);
    if (!writer->failed) {
        memcpy(writer->text.items + writer->text.count, bytes, count);
        writer->text.count += (uint32_t)count;
        writer->text.items[writer->text.count] = '\0';
    }
}

void sn_write(sn_writer* writer, const char* text) {
    sn_write_bytes(writer, text, strlen(text));
}

void sn_write_format(sn_writer* writer, const char* format, ...) {
    char text[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    sn_write(writer, text);
}

void sn_write_string(sn_writer* writer, const char* text) {
    sn_write(writer, "\"");
    for (const char* at = text; *at; at++) {
        if (*at == '"' || *at == '\\' || *at == '\n') {
            sn_write_format(writer, "\\%c", *at == '\n' ? 'n' : *at);
        } else if ((uint8_t)*at < ' ' || *at == 0x7f) {
            sn_write_format(writer, "\\u%04x", (unsigned)*at);
        } else {
            sn_write_bytes(writer, at, 1);
        }
    }
    sn_write(writer, "\"");
}

void sn_write_key(sn_writer* writer, const char* key) {
    (sn_name_is_plain(key) ? sn_write : sn_write_string)(writer, key);
    sn_write(writer, " = ");
}

static void write_real(sn_writer* writer, double number, bool needs_point) {
    char text[SN_TOML_NUMBER_CAPACITY];
    sn_toml_format_number(number, text);
    sn_write(writer, text);
    if (needs_point && !text[strspn(text, "-0123456789")]) {
        sn_write(writer, ".0");
    }
}

void sn_write_number(sn_writer* writer, double number) {
    // These would not survive as integers.
    write_real(writer, number, fabs(number) > 0x1p53 || (number == 0 && signbit(number)));
}

void sn_write_numbers(sn_writer* writer, const double* numbers, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        sn_write(writer, i == 0 ? "[" : ", ");
        sn_write_number(writer, numbers[i]);
    }
    sn_write(writer, "]");
}

void sn_write_floats(sn_writer* writer, const float* numbers, uint32_t count) {
    double decimals[4];
    for (uint32_t i = 0; i < count; i++) {
        decimals[i] = sn_float_to_decimal(numbers[i]);
    }
    sn_write_numbers(writer, decimals, count);
}

// NOLINTNEXTLINE(misc-no-recursion): the parser has checked the depth.
void sn_write_toml(sn_writer* writer, const sn_toml* node) {
    bool is_table = node->type == SN_TOML_TABLE;
    switch (node->type) {
    case SN_TOML_STRING:
        sn_write_string(writer, node->text);
        break;
    case SN_TOML_INTEGER:
        sn_write_format(writer, "%" PRId64, node->integer);
        break;
    case SN_TOML_FLOAT:
        write_real(writer, node->number, true);
        break;
    case SN_TOML_BOOL:
        sn_write(writer, node->integer ? "true" : "false");
        break;
    case SN_TOML_DATE:
        sn_write(writer, node->text);
        break;
    default:
        sn_write(writer, is_table ? "{" : "[");
        for (uint32_t i = 0; i < node->count; i++) {
            sn_write(writer, i > 0 ? ", " : is_table ? " " : "");
            if (is_table) {
                sn_write_key(writer, node->children[i].key);
            }
            sn_write_toml(writer, &node->children[i]);
        }
        sn_write(writer, !is_table ? "]" : node->count > 0 ? " }" : "}");
    }
}

sn_status sn_writer_save(sn_writer* writer, const char* path, sn_diagnostic* error) {
    sn_status status = writer->failed
                           ? sn_fail_memory(error)
                           : sn_file_write_durably(path, writer->text.items, writer->text.count, error);
    sn_free(writer->context, writer->text.items);
    return status;
}
