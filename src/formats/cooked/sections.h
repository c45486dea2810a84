// The kinds of section that a cooked file has.
//
// To store something new, give its section a new version and pass it only `if (a->version >= 2)`, or add a
// kind. Then describe it in docs/formats.md. Every older version must still be read.
#pragma once

#include "formats/cooked/archive.h"
#include "formats/cooked/cooked.h"

typedef struct sn_section_kind {
    const char* tag;      // four letters
    const char* contents; // a plural
    uint16_t version;     // the one that is written
    sn_cooked_part part;
    // A section that would hold only a count of zero is left out, and then this is not called to read it.
    void (*pass)(sn_archive* a);
} sn_section_kind;

// In the order in which they are written and read. Each may rely on those before it.
extern const sn_section_kind sn_section_kinds[];
extern const size_t sn_section_kind_count;

// From bulk.c.
sn_pass sn_pass_primitive;
void sn_pass_levels(sn_archive* a);
void sn_pass_pixels(sn_archive* a);
