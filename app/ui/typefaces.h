// The system's fonts, each opened when a character first needs it. DejaVu Sans comes first. Others are found
// through fontconfig, if the system has that.
#pragma once

#include "base/file.h"

enum {
    TYPEFACE_CAPACITY = 16
};

typedef struct typeface {
    sn_held_file file;
    int index;         // in a file of several
    float line_height; // in ems
} typeface;

// Start from {.context = context}.
typedef struct typefaces {
    sn_context* context;
    typeface items[TYPEFACE_CAPACITY];
    uint32_t count;
    bool has_sought_fontconfig;
    struct fontconfig* fontconfig; // NULL if it is not there
} typefaces;

// The first that has this character, or SN_NONE.
uint32_t typefaces_find(typefaces* all, uint32_t code);

void typefaces_free(typefaces* all);
