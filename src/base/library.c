// Shared libraries that the program can start without.
#include "base/library.h"

#include "base/diagnostic.h"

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

sn_status sn_library_load_all(const char* file, const char* const* names, void* functions,
                              sn_diagnostic* error) {
    void* library = dlopen(file, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    if (!library) {
        return SN_FAIL(error, SN_ERROR_DRIVER, "cannot load %s", dlerror());
    }
    sn_status status = SN_OK;
    for (size_t i = 0; names[i] && status == SN_OK; i++) {
        void* function = dlsym(library, names[i]);
        memcpy((char*)functions + i * sizeof function, &function, sizeof function);
        if (!function) {
            status = SN_FAIL(error, SN_ERROR_DRIVER, "%s has no function %s", file, names[i]);
        }
    }
    dlclose(library);
    return status;
}
