// Hashing, and a table from fixed-size keys to indices.
#pragma once

#include <sinew/base.h>

uint64_t sn_hash(const void* bytes, size_t byte_count, uint64_t seed);

// Start from {.context = context, .key_size = sizeof key}. Keys are compared as bytes: leave no padding.
typedef struct sn_table {
    sn_context* context;
    size_t key_size;
    uint32_t count, capacity;
    uint32_t* values; // SN_NONE marks a free slot
    uint8_t* keys;
} sn_table;

// SN_NONE if the key is absent.
uint32_t sn_table_find(const sn_table* table, const void* key);

// Adds or replaces. `value` is not SN_NONE. False if memory ran out.
bool sn_table_put(sn_table* table, const void* key, uint32_t value);

// It is no fault if the key is absent.
void sn_table_remove(sn_table* table, const void* key);

// Empties the table and keeps its memory.
void sn_table_clear(sn_table* table);
void sn_table_free(sn_table* table);
