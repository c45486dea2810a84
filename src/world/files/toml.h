// A TOML document as a tree of plain C, in the order of its text.
#pragma once

#include <sinew/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sn_toml_type {
    SN_TOML_TABLE,
    SN_TOML_ARRAY,
    SN_TOML_STRING,
    SN_TOML_INTEGER,
    SN_TOML_FLOAT,
    SN_TOML_BOOL,
    SN_TOML_DATE, // or a time
} sn_toml_type;

typedef struct sn_toml {
    sn_toml_type type;
    uint32_t line, column; // of its key, if it has one
    uint32_t last_line;    // of it and all within it
    uint32_t count;
    const struct sn_toml* children;
    const struct sn_toml* parent;
    const char* key;  // NULL in an array, and for the root
    const char* text; // a string; a date, as TOML
    int64_t integer;  // or a boolean
    double number;    // an integer too
} sn_toml;

#define SN_TOML_DEEPEST 64
#define SN_TOML_NUMBER_CAPACITY 32

// Where the tree's memory comes from. NULL if there is none.
typedef void* sn_toml_allocator(void* user, size_t count, size_t size);

// On failure, it sets the code, the message, the line and the column of `error`, which is not NULL.
sn_status sn_toml_parse(const char* text, size_t length, sn_toml_allocator* allocate, void* user,
                        sn_toml* root, sn_diagnostic* error);

// The shortest text that reads back as the same number, in every locale.
void sn_toml_format_number(double number, char text[SN_TOML_NUMBER_CAPACITY]);

#ifdef __cplusplus
}
#endif
