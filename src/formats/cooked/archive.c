// The kinds of value that records are made of.
#include "formats/cooked/archive.h"

#include <string.h>

#define WORD_BYTES sizeof(uint32_t)

bool sn_archive_note(sn_archive* a, sn_status status) {
    if (a->status == SN_OK) {
        a->status = status;
    }
    return a->status == SN_OK;
}

bool sn_archive_check_limit(sn_archive* a, sn_limit limit, uint64_t count, const char* what) {
    return a->status == SN_OK &&
           (!sn_archive_is_reading(a) ||
            sn_archive_note(a, sn_limits_check(&a->builder->limits, limit, count, what, a->error)));
}

bool sn_archive_require(sn_archive* a, bool holds, const char* fault) {
    if (!holds && a->status == SN_OK) {
        a->status =
            SN_FAIL(a->error, SN_ERROR_CORRUPT, "the cooked file's %s are corrupt: %s", a->contents, fault);
    }
    return a->status == SN_OK;
}

static bool require_memory(sn_archive* a, bool is_there) {
    return a->status == SN_OK && (is_there || sn_archive_note(a, sn_fail_memory(a->error)));
}

// Any number of records may refer to one array, and each costs time in proportion to it.
static bool charge(sn_archive* a, uint64_t bytes) {
    a->charged_bytes += bytes;
    return sn_archive_check_limit(a, SN_MAX_DECODED_BYTES, a->charged_bytes, "bytes of data");
}

static bool has_record_bytes(sn_archive* a, uint64_t size) {
    return sn_archive_require(a, size <= (uint64_t)(a->arrays - a->next), "a record runs past their end");
}

// Pads with zeros to whole words.
static void write_bytes(sn_archive* a, const void* bytes, size_t size) {
    size_t start = a->records.count, padded = sn_align_up(size, WORD_BYTES);
    if (require_memory(a, SN_ARRAY_RESIZE(a->model->context, a->records, start + padded))) {
        memcpy(a->records.items + start, bytes, size);
        memset(a->records.items + start + size, 0, padded - size);
    }
}

void sn_archive_words(sn_archive* a, void* words, size_t count) {
    size_t size = count * WORD_BYTES;
    if (!sn_archive_is_reading(a)) {
        write_bytes(a, words, size);
    } else if (has_record_bytes(a, size)) {
        memcpy(words, a->next, size);
        a->next += size;
    } else {
        memset(words, 0, size);
    }
}

void sn_archive_flag(sn_archive* a, bool* flag) {
    uint32_t word = *flag;
    SN_PASS_WORD(a, word);
    if (sn_archive_is_reading(a)) {
        *flag = word != 0;
    }
}

static const char* read_text(sn_archive* a) {
    uint32_t size = 0;
    SN_PASS_WORD(a, size);
    size_t padded = sn_align_up(size, WORD_BYTES);
    if (size == 0 || !has_record_bytes(a, padded) ||
        !sn_archive_require(a, a->next[size - 1] == '\0', "a text has no end")) {
        return NULL;
    }
    const char* text = (const char*)a->next;
    a->next += padded;
    return text;
}

void sn_archive_text(sn_archive* a, const char** text) {
    if (sn_archive_is_reading(a)) {
        *text = read_text(a);
        return;
    }
    uint32_t size = *text ? (uint32_t)strlen(*text) + 1 : 0;
    SN_PASS_WORD(a, size);
    if (*text) {
        write_bytes(a, *text, size);
    }
}

void sn_archive_name(sn_archive* a, const char** name) {
    const char* text = *name && **name ? *name : NULL;
    sn_archive_text(a, &text);
    if (sn_archive_is_reading(a)) {
        *name = text ? text : "";
    }
}

// Returns its offset in units.
static uint32_t add_piece(sn_archive* a, const void* bytes, uint64_t size) {
    sn_piece piece = {bytes, size, a->array_bytes, sn_hash(bytes, size, 0)};
    uint32_t index = sn_table_find(&a->known_pieces, &piece.hash);
    const sn_piece* known = index == SN_NONE ? NULL : &a->pieces.items[index];
    if (known && known->size == size && memcmp(known->bytes, bytes, size) == 0) {
        return (uint32_t)(known->offset / SN_ARCHIVE_ALIGNMENT);
    }
    a->array_bytes += sn_align_up(size, SN_ARCHIVE_ALIGNMENT);
    if (a->array_bytes / SN_ARCHIVE_ALIGNMENT >= SN_NONE && a->status == SN_OK) {
        a->status =
            SN_FAIL(a->error, SN_ERROR_LIMIT, "a cooked file holds less than 64 GiB of %s", a->contents);
    }
    require_memory(a, sn_table_put(&a->known_pieces, &piece.hash, a->pieces.count) &&
                          SN_ARRAY_PUSH(a->model->context, a->pieces, piece));
    return (uint32_t)(piece.offset / SN_ARCHIVE_ALIGNMENT);
}

static const void* read_array(sn_archive* a, uint64_t count, size_t element_size) {
    uint32_t place = 0;
    SN_PASS_WORD(a, place);
    uint64_t offset = (uint64_t)place * SN_ARCHIVE_ALIGNMENT;
    bool fits = offset <= a->array_bytes && count <= (a->array_bytes - offset) / element_size;
    if (place == SN_NONE || !sn_archive_require(a, fits, "an array runs past their end") ||
        !charge(a, count * element_size)) {
        return NULL;
    }
    return a->arrays + offset;
}

void sn_archive_array(sn_archive* a, void* pointer, uint64_t count, size_t element_size) {
    const void* array;
    if (sn_archive_is_reading(a)) {
        array = read_array(a, count, element_size);
        memcpy(pointer, &array, sizeof array);
        return;
    }
    memcpy(&array, pointer, sizeof array);
    uint32_t place = array && a->status == SN_OK ? add_piece(a, array, count * element_size) : SN_NONE;
    SN_PASS_WORD(a, place);
}

static bool can_read_records(sn_archive* a, uint32_t count, size_t item_size) {
    return has_record_bytes(a, (uint64_t)count * WORD_BYTES) &&
           sn_archive_check_limit(a, SN_MAX_OBJECTS, count, a->contents) && charge(a, count * item_size);
}

bool sn_archive_count(sn_archive* a, uint32_t* count, size_t item_size) {
    sn_archive_words(a, count, 1);
    return sn_archive_is_reading(a) ? can_read_records(a, *count, item_size) : a->status == SN_OK;
}

void sn_archive_list(sn_archive* a, void* pointer, uint32_t count, size_t item_size, sn_pass* pass) {
    uint8_t* items = NULL;
    if (!sn_archive_is_reading(a)) {
        memcpy(&items, pointer, sizeof items);
    } else if (count > 0 && can_read_records(a, count, item_size)) {
        items = sn_arena_alloc_zeroed(&a->model->arena, count, item_size);
        require_memory(a, items != NULL);
        memcpy(pointer, &items, sizeof items);
    }
    for (size_t i = 0; items && i < count && a->status == SN_OK; i++) {
        pass(a, items + i * item_size);
    }
}
