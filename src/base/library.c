// Shared libraries that the program can start without.
#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

bool sn_library_load(const char* file, const sn_library_symbol* symbols, size_t count) {
    void* library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    bool is_whole = library != NULL;
    for (size_t i = 0; is_whole && i < count; i++) {
        void* address = dlsym(library, symbols[i].name);
        memcpy(symbols[i].function, &address, sizeof address);
        is_whole = address != NULL;
    }
    return is_whole;
}
