// An open-addressed hash table, at most half full.
#include "base/table.h"

#include "base/memory.h"

#include <string.h>
#include <xxhash.h>

// Where the library offers it, this makes its functions choose the widest SIMD. The hashes are the same.
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h>
#endif

uint64_t sn_hash(const void* bytes, size_t byte_count, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes, byte_count, seed);
}

// The slot that holds the key, or the free one where it belongs.
static size_t find_slot(const sn_table* table, const void* key) {
    size_t mask = table->capacity - 1;
    size_t slot = sn_hash(key, table->key_size, 0) & mask;
    while (table->values[slot] != SN_NONE &&
           memcmp(table->keys + slot * table->key_size, key, table->key_size) != 0) {
        slot = (slot + 1) & mask;
    }
    return slot;
}

static void store(sn_table* table, const void* key, uint32_t value) {
    size_t slot = find_slot(table, key);
    table->count += table->values[slot] == SN_NONE;
    table->values[slot] = value;
    memcpy(table->keys + slot * table->key_size, key, table->key_size);
}

static bool grow(sn_table* table) {
    if (table->capacity > UINT32_MAX / 2) {
        return false;
    }
    sn_table grown = *table;
    grown.capacity = SN_MAX(table->capacity * 2, 16);
    grown.values = sn_alloc(table->context, grown.capacity, sizeof *grown.values + table->key_size);
    if (!grown.values) {
        return false;
    }
    grown.keys = (uint8_t*)(grown.values + grown.capacity);
    sn_table_clear(&grown);
    for (size_t slot = 0; slot < table->capacity; slot++) {
        if (table->values[slot] != SN_NONE) {
            store(&grown, table->keys + slot * table->key_size, table->values[slot]);
        }
    }
    sn_table_free(table);
    *table = grown;
    return true;
}

uint32_t sn_table_find(const sn_table* table, const void* key) {
    return table->count > 0 ? table->values[find_slot(table, key)] : SN_NONE;
}

bool sn_table_put(sn_table* table, const void* key, uint32_t value) {
    if (table->count >= table->capacity / 2 && !grow(table)) {
        return false;
    }
    store(table, key, value);
    return true;
}

void sn_table_remove(sn_table* table, const void* key) {
    size_t gap = table->count > 0 ? find_slot(table, key) : 0;
    if (table->count == 0 || table->values[gap] == SN_NONE) {
        return;
    }
    // A later key of the same run moves into the gap, unless its search starts after that.
    size_t mask = table->capacity - 1, size = table->key_size;
    for (size_t slot = (gap + 1) & mask; table->values[slot] != SN_NONE; slot = (slot + 1) & mask) {
        size_t home = sn_hash(table->keys + slot * size, size, 0) & mask;
        if (((slot - home) & mask) >= ((slot - gap) & mask)) {
            table->values[gap] = table->values[slot];
            memcpy(table->keys + gap * size, table->keys + slot * size, size);
            gap = slot;
        }
    }
    table->values[gap] = SN_NONE;
    table->count--;
}

void sn_table_clear(sn_table* table) {
    table->count = 0;
    if (table->values) {
        memset(table->values, 0xff, table->capacity * sizeof *table->values);
    }
}

void sn_table_free(sn_table* table) {
    sn_free(table->context, table->values);
    *table = (sn_table){.context = table->context, .key_size = table->key_size};
}
