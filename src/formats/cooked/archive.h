// Passing a model into one section of a cooked file, or out of it. The same calls do both, so the reader and
// the writer cannot disagree. While writing, they change nothing that they are given.
//
// A section is a run of records, and then the arrays that these refer to. Records are read into the model's
// structs; arrays are used where they lie. After a failure, reading gives zeros and NULL.
#pragma once

#include "base/limit.h"
#include "base/table.h"
#include "model/builder.h"

enum {
    SN_ARCHIVE_ALIGNMENT = 16, // of each array, and the unit of its offset
};

// An array that is to be written.
typedef struct sn_piece {
    const void* bytes;
    uint64_t size, offset, hash;
} sn_piece;

typedef struct sn_archive {
    sn_model* model;
    sn_builder* builder;  // the model's while reading; NULL while writing
    uint32_t version;     // of the section
    const char* contents; // of the section, for messages
    sn_status status;     // the first failure
    sn_diagnostic* error;
    uint64_t array_bytes;  // of the section's arrays together
    uint64_t vertex_count; // of the primitive at hand

    // Reading.
    const uint8_t* next; // of the records
    const uint8_t* arrays;
    uint64_t charged_bytes; // against the limit of decoded bytes, over all sections

    // Writing.
    SN_ARRAY(uint8_t) records;
    SN_ARRAY(sn_piece) pieces;
    sn_table known_pieces; // from a hash to a piece, so that equal arrays are stored once
} sn_archive;

static inline bool sn_archive_is_reading(const sn_archive* a) {
    return a->builder != NULL;
}

// These keep the first failure, and return whether there has been none. The last completes the sentence "the
// cooked file's nodes are corrupt: ".
bool sn_archive_note(sn_archive* a, sn_status status);
bool sn_archive_check_limit(sn_archive* a, sn_limit limit, uint64_t count, const char* what);
bool sn_archive_require(sn_archive* a, bool holds, const char* fault);

// Anything made only of 32-bit numbers. The macro stops the build if its size ever changes.
void sn_archive_words(sn_archive* a, void* words, size_t count);
#define SN_PASS_WORDS(a, member, count)                                                  \
    do {                                                                                 \
        _Static_assert(sizeof(member) == (count) * sizeof(uint32_t),                     \
                       "the cooked format stores this: give its section a new version"); \
        sn_archive_words(a, &(member), count);                                           \
    } while (0)
#define SN_PASS_WORD(a, member) SN_PASS_WORDS(a, member, 1)

void sn_archive_flag(sn_archive* a, bool* flag);

// A text may be NULL, and a name is read as "" in its place.
void sn_archive_text(sn_archive* a, const char** text);
void sn_archive_name(sn_archive* a, const char** name);

// An array of plain numbers, or NULL. `pointer` is the address of the pointer to it. What is read is not
// writable, and may overlap any other array.
void sn_archive_array(sn_archive* a, void* pointer, uint64_t count, size_t element_size);
#define SN_PASS_ARRAY(a, array, count) sn_archive_array(a, &(array), count, sizeof *(array))

// Passes a record of at least one word. While reading, the item starts as zeros or as its defaults.
typedef void sn_pass(sn_archive* a, void* item);

// An array of structs, as that many records.
void sn_archive_list(sn_archive* a, void* pointer, uint32_t count, size_t item_size, sn_pass* pass);
#define SN_PASS_LIST(a, array, count, pass) sn_archive_list(a, &(array), count, sizeof *(array), pass)

// Passes how many records follow. False if there cannot be so many, or memory for items of that size.
bool sn_archive_count(sn_archive* a, uint32_t* count, size_t item_size);
