// Shared libraries that the program can start without.
#pragma once

#include <sinew/base.h>

typedef struct sn_library_symbol {
    const char* name;
    void* function; // the address of the function pointer that receives it
} sn_library_symbol;

// Loads a library by its file name, such as "libEGL.so.1", for the rest of the process. False if it or one of
// the symbols is missing.
bool sn_library_load(const char* file, const sn_library_symbol* symbols, size_t count);
