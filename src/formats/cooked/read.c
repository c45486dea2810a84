// Reading a cooked file: each section is checked, and its records point the model into the file.
#include "formats/cooked/sections.h"

#include <string.h>

static const sn_section_kind* find_kind(const sn_section* section) {
    for (size_t i = 0; i < sn_section_kind_count; i++) {
        if (memcmp(sn_section_kinds[i].tag, section->tag, sizeof section->tag) == 0) {
            return &sn_section_kinds[i];
        }
    }
    return NULL;
}

static sn_status check_kind(const sn_section* section, sn_diagnostic* error) {
    const sn_section_kind* kind = find_kind(section);
    if (kind && section->version == 0) {
        return SN_FAIL(error, SN_ERROR_CORRUPT, "the cooked file's %s are corrupt: their version is 0",
                       kind->contents);
    }
    if ((kind && section->version <= kind->version) || section->flags & SN_SECTION_OPTIONAL) {
        return SN_OK;
    }
    if (!kind) {
        return SN_FAIL(
            error, SN_ERROR_UNSUPPORTED_VERSION,
            "the cooked file needs a section, '%.4s', of a newer version of Sinew; update Sinew or "
            "cook it again",
            section->tag);
    }
    return SN_FAIL(error, SN_ERROR_UNSUPPORTED_VERSION,
                   "the cooked file's %s are of version %u, newer than the %u that this Sinew reads; update "
                   "Sinew or cook it again",
                   kind->contents, section->version, kind->version);
}

// NULL if the file has none that can be read.
static const sn_section* find_section(sn_archive* a, const sn_file* file, const sn_section_kind* kind) {
    const sn_section* found = NULL;
    for (uint32_t i = 0; i < sn_cooked_get_header(file)->section_count; i++) {
        const sn_section* section = &sn_cooked_get_sections(file)[i];
        if (memcmp(section->tag, kind->tag, sizeof section->tag) == 0 && section->version <= kind->version) {
            sn_archive_require(a, !found, "they are there twice");
            found = section;
        }
    }
    return found;
}

static void read_section(sn_archive* a, const sn_file* file, const sn_section_kind* kind) {
    a->contents = kind->contents;
    const sn_section* section = find_section(a, file, kind);
    if (!section) {
        return;
    }
    const uint8_t* start = file->bytes + section->offset;
    uint64_t checksum = sn_cooked_compute_checksum(a->model->context, file, section), array_offset;
    memcpy(&array_offset, start, sizeof array_offset);
    bool has_arrays =
        array_offset > 0 && array_offset <= section->size && array_offset % SN_ARCHIVE_ALIGNMENT == 0;
    if (sn_archive_require(a, checksum == section->checksum, "their checksum is wrong") &&
        sn_archive_require(a, has_arrays, "their arrays are misplaced")) {
        a->version = section->version;
        a->next = start + sizeof array_offset;
        a->arrays = start + array_offset;
        a->array_bytes = section->size - array_offset;
        kind->pass(a);
    }
}

static void whiten_images(sn_model* model) {
    static const uint8_t white[4] = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX};
    for (uint32_t i = 0; i < model->images.count; i++) {
        model->images.items[i].image = (sn_image){SN_PIXEL_RGBA8, 1, 1, (void*)white, 1};
    }
}

sn_status sn_cooked_read(sn_builder* builder, bool skip_images, sn_diagnostic* error) {
    const sn_file* file = &builder->model->cooked_file.content;
    sn_archive a = {.model = builder->model, .builder = builder, .error = error};
    builder->is_finished = true;
    a.status = sn_cooked_check_front(file, error);
    for (uint32_t i = 0; a.status == SN_OK && i < sn_cooked_get_header(file)->section_count; i++) {
        a.status = check_kind(&sn_cooked_get_sections(file)[i], error);
    }
    for (size_t i = 0; a.status == SN_OK && i < sn_section_kind_count; i++) {
        if (skip_images && sn_section_kinds[i].part == SN_PART_PIXELS) {
            whiten_images(a.model);
        } else {
            read_section(&a, file, &sn_section_kinds[i]);
        }
    }
    return a.status;
}
