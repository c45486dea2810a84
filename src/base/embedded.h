// Files that cmake/embed.cmake has compiled in.
#pragma once

#include <stddef.h>

// An array of these ends with one that has no name.
typedef struct sn_embedded_file {
    const char* name;
    const void* bytes;
    size_t byte_count;
} sn_embedded_file;
