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

// For a list of functions written as X(first) X(second): a struct's members, and their names.
#define SN_LIBRARY_MEMBER(function) __typeof__(function)*(function);
#define SN_LIBRARY_NAME(function) #function,

// Fills `functions`, a struct of one pointer for each of `names`, which end with NULL. The library stays
// loaded. Fails with SN_ERROR_DRIVER.
sn_status sn_library_load_all(const char* file, const char* const* names, void* functions,
                              sn_diagnostic* error);
