// Shared libraries that the program can start without.
#pragma once

#include <sinew/base.h>

// For a list of functions written as X(first) X(second): a struct's members, and their names.
#define SN_LIBRARY_MEMBER(function) __typeof__(function)*(function);
#define SN_LIBRARY_NAME(function) #function,

// Loads a library by its file name, such as "libEGL.so.1", for the rest of the process. Fills `functions`, a
// struct of one pointer for each of `names`, which end with NULL; both may be NULL. Fails with
// SN_ERROR_DRIVER.
sn_status sn_library_load(const char* file, const char* const* names, void* functions, sn_diagnostic* error);

static inline bool sn_library_is_present(const char* file) {
    return sn_library_load(file, NULL, NULL, NULL) == SN_OK;
}
