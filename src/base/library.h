// Shared libraries that are loaded only once they are needed, so that other runs start sooner.
#pragma once

#include <sinew/base.h>

// For a list of functions written as X(first) X(second): a struct's members, and their names.
#define SN_LIBRARY_MEMBER(function) __typeof__(function)*(function);
#define SN_LIBRARY_NAME(function) #function,

// Fills `functions`, a struct of one pointer for each of `names`, which end with NULL. The library stays
// loaded. Fails with SN_ERROR_DRIVER.
sn_status sn_library_load(const char* file, const char* const* names, void* functions, sn_diagnostic* error);
