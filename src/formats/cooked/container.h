// The outside of a cooked file: its header, its table of sections, and their checksums. See docs/formats.md.
#pragma once

#include "base/file.h"

#define SN_COOKED_SIGNATURE "\x89SINEW\r\n"

enum {
    SN_COOKED_VERSION = 1,
    SN_COOKED_ALIGNMENT = 64, // of each section's offset and size
    SN_COOKED_MOST_SECTIONS = 256,
};

typedef struct sn_cooked_header {
    char signature[8];
    uint32_t version;
    uint32_t section_count;
    uint64_t checksum; // of all from here to the first section
    uint64_t file_size;
    uint64_t recipe; // a hash of what the file was cooked from, and how
    uint8_t reserved[24];
} sn_cooked_header;

enum {
    SN_SECTION_OPTIONAL = 1, // a reader that does not know it, or its version, may pass over it
};

typedef struct sn_section {
    char tag[4];
    uint16_t version;
    uint16_t flags;
    uint64_t offset, size;
    uint64_t checksum;
} sn_section;

// The table follows the header. A file in memory starts at a multiple of SN_COOKED_ALIGNMENT.
static inline sn_section* sn_cooked_get_sections(const sn_file* file) {
    return (sn_section*)(file->bytes + sizeof(sn_cooked_header));
}

static inline sn_cooked_header* sn_cooked_get_header(const sn_file* file) {
    return (sn_cooked_header*)file->bytes;
}

// The bytes before the first section.
size_t sn_cooked_measure_front(uint32_t section_count);

// True also for a file that ends within the signature, or whose line ends have been converted.
bool sn_cooked_recognize(const void* bytes, size_t size);

// That the header and the table are whole, and that the sections fill the rest of the file.
sn_status sn_cooked_check_front(const sn_file* file, sn_diagnostic* error);

// On all threads, for a section that lies within the file.
uint64_t sn_cooked_compute_checksum(sn_context* context, const sn_file* file, const sn_section* section);

// Writes the checksums, as far as the header and the table make sense.
void sn_cooked_seal(sn_context* context, const sn_file* file);

// Whether there is an undamaged file of this recipe at `path`.
bool sn_cooked_is_current(sn_context* context, const char* path, uint64_t recipe);
