// Reading a TOML file into fields, with errors that name the file, the line and the key.
#pragma once

#include "base/array.h"
#include "base/diagnostic.h"
#include "world/fields.h"
#include "world/files/toml.h"

#include <sinew/world_file.h>

#define SN_TOML_FOR_EACH(child, container)              \
    for (const sn_toml*(child) = (container)->children; \
         (child) != (container)->children + (container)->count; (child)++)

typedef struct sn_comment {
    uint32_t line;
    bool trails;      // something comes before it on its line
    const char* text; // from its #
    size_t length;
} sn_comment;

typedef struct sn_document {
    sn_arena arena; // holds the tree, and the lists that are read from it
    const char* path;
    sn_diagnostic* error;
    sn_toml root;
    SN_ARRAY(sn_comment) comments; // they borrow the text
    uint8_t* file_bytes;

    // For fields of these two types.
    sn_assets* assets;
    const char* folder;
    sn_status (*find_entity)(void* user, const sn_toml* reference, sn_entity* entity);
    void* user;
} sn_document;

// NULL `text` reads the file. `path` and `text` must outlive the document. Close it whatever the outcome.
sn_status sn_document_open(sn_document* document, sn_context* context, const char* path, const char* text,
                           size_t length, sn_diagnostic* error);
void sn_document_close(sn_document* document);

// NULL if the table has no such key.
const sn_toml* sn_toml_find(const sn_toml* table, const char* key);

// Gives a diagnostic the place of a node.
void sn_document_place(const sn_document* document, const sn_toml* node, sn_diagnostic* diagnostic);

sn_status sn_document_fail(const sn_document* document, const sn_toml* node, sn_status code,
                           const char* format, ...) SN_PRINTF(4, 5);

// Fails unless the node has that type. `wanted` completes "expected ...".
sn_status sn_document_expect(const sn_document* document, const sn_toml* node, sn_toml_type type,
                             const char* wanted);

// Fails for the table's first key that is not among `names`, which end with NULL.
sn_status sn_document_check_keys(const sn_document* document, const sn_toml* table, const char* const* names);

// Fails unless the document has `version` from 1 to `newest`. `what` is the kind of file.
sn_status sn_document_check_version(const sn_document* document, int newest, const char* what);

// ---- read_fields.c. What is read borrows from the document.

sn_status sn_document_read_field(sn_document* document, const sn_toml* node, const sn_field* field,
                                 void* member);

// Lays a table over a value.
sn_status sn_document_read_value(sn_document* document, const sn_toml* table, const sn_layout* layout,
                                 void* value);

// ---- units.c: what files say in other terms than the engine.

float sn_angle_from_degrees(double degrees);
bool sn_color_from_text(const char* text, float color[3]); // false unless it is "#rrggbb"

// Each of these finds the plainest numbers that give exactly the same bits again. The last may find none.
double sn_float_to_decimal(float number);
double sn_angle_to_degrees(float angle);
bool sn_color_to_bytes(const float color[3], int bytes[3]);
