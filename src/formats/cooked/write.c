// Writing a cooked file: every section's records first, and then all of it in one piece.
#include "formats/cooked/sections.h"

#include <string.h>

// An archive for each kind of section.
typedef struct writer {
    sn_context* context;
    sn_archive* archives;
    uint32_t section_count; // of those that are not empty
    sn_cooked_outline outline;
} writer;

static bool is_empty(const sn_archive* a) {
    static const uint32_t no_records = 0;
    return a->records.count == sizeof no_records &&
           memcmp(a->records.items, &no_records, sizeof no_records) == 0;
}

static uint64_t get_array_offset(const sn_archive* a) {
    return sn_align_up(sizeof(uint64_t) + a->records.count, SN_ARCHIVE_ALIGNMENT);
}

static uint64_t measure_section(const sn_archive* a) {
    return is_empty(a) ? 0 : sn_align_up(get_array_offset(a) + a->array_bytes, SN_COOKED_ALIGNMENT);
}

static uint64_t hash_section(const sn_archive* a, uint64_t hash) {
    hash = sn_hash(a->records.items, a->records.count, hash + a->version);
    for (uint32_t i = 0; i < a->pieces.count; i++) {
        hash = sn_hash(&a->pieces.items[i].hash, sizeof hash, hash);
    }
    return hash;
}

// Free the writer whatever the outcome.
static sn_status collect(writer* w, const sn_model* model, sn_diagnostic* error) {
    *w = (writer){.context = model->context};
    w->archives = sn_alloc_zeroed(w->context, sn_section_kind_count, sizeof *w->archives);
    if (!w->archives) {
        return sn_fail_memory(error);
    }
    for (size_t i = 0; i < sn_section_kind_count; i++) {
        const sn_section_kind* kind = &sn_section_kinds[i];
        sn_archive* a = &w->archives[i];
        *a = (sn_archive){.model = (sn_model*)model,
                          .version = kind->version,
                          .contents = kind->contents,
                          .error = error,
                          .known_pieces = {.context = w->context, .key_size = sizeof(uint64_t)}};
        kind->pass(a);
        sn_table_free(&a->known_pieces);
        if (a->status != SN_OK) {
            return a->status;
        }
        w->section_count += !is_empty(a);
        w->outline.part_bytes[kind->part] += measure_section(a);
        w->outline.content_hash = hash_section(a, w->outline.content_hash);
    }
    w->outline.part_bytes[SN_PART_OTHER] += sn_cooked_measure_front(w->section_count);
    return SN_OK;
}

static void free_writer(writer* w) {
    for (size_t i = 0; w->archives && i < sn_section_kind_count; i++) {
        sn_free(w->context, w->archives[i].records.items);
        sn_free(w->context, w->archives[i].pieces.items);
    }
    sn_free(w->context, w->archives);
}

static void copy_section(const sn_archive* a, uint8_t* start) {
    uint64_t array_offset = get_array_offset(a);
    memcpy(start, &array_offset, sizeof array_offset);
    memcpy(start + sizeof array_offset, a->records.items, a->records.count);
    for (uint32_t i = 0; i < a->pieces.count; i++) {
        const sn_piece* piece = &a->pieces.items[i];
        memcpy(start + array_offset + piece->offset, piece->bytes, piece->size);
    }
}

static sn_status assemble(const writer* w, uint64_t recipe, sn_file* file, sn_diagnostic* error) {
    size_t size = 0;
    for (int part = 0; part < SN_PART_COUNT; part++) {
        size += w->outline.part_bytes[part];
    }
    uint8_t* bytes = sn_alloc_zeroed(w->context, size + SN_FILE_PADDING, 1);
    if (!bytes) {
        return sn_fail_memory(error);
    }
    *file = (sn_file){bytes, size};
    sn_cooked_header* header = sn_cooked_get_header(file);
    *header = (sn_cooked_header){
        .version = SN_COOKED_VERSION, .section_count = w->section_count, .file_size = size, .recipe = recipe};
    memcpy(header->signature, SN_COOKED_SIGNATURE, sizeof header->signature);

    sn_section* section = sn_cooked_get_sections(file);
    uint64_t offset = sn_cooked_measure_front(w->section_count);
    for (size_t i = 0; i < sn_section_kind_count; i++) {
        const sn_archive* a = &w->archives[i];
        if (!is_empty(a)) {
            *section =
                (sn_section){.version = (uint16_t)a->version, .offset = offset, .size = measure_section(a)};
            memcpy(section->tag, sn_section_kinds[i].tag, sizeof section->tag);
            copy_section(a, bytes + offset);
            offset += section++->size;
        }
    }
    sn_cooked_seal(w->context, file);
    return SN_OK;
}

sn_status sn_cooked_measure(const sn_model* model, sn_cooked_outline* outline, sn_diagnostic* error) {
    writer w;
    sn_status status = collect(&w, model, error);
    *outline = w.outline;
    free_writer(&w);
    return status;
}

sn_status sn_cooked_write(const sn_model* model, uint64_t recipe, sn_file* file, sn_cooked_outline* outline,
                          sn_diagnostic* error) {
    *file = (sn_file){0};
    writer w;
    sn_status status = collect(&w, model, error);
    if (status == SN_OK) {
        status = assemble(&w, recipe, file, error);
    }
    *outline = w.outline;
    free_writer(&w);
    return status;
}
