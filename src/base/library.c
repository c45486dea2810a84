// Shared libraries that the program can start without.
#include "base/library.h"

#include "base/diagnostic.h"

#include <dlfcn.h>
#include <string.h>

sn_status sn_library_load(const char* file, const char* const* names, void* functions, sn_diagnostic* error) {
    void* library = dlopen(file, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    if (!library) {
        return SN_FAIL(error, SN_ERROR_DRIVER, "cannot load %s", dlerror());
    }
    sn_status status = SN_OK;
    for (size_t i = 0; names && names[i] && status == SN_OK; i++) {
        void* function = dlsym(library, names[i]);
        memcpy((char*)functions + i * sizeof function, &function, sizeof function);
        if (!function) {
            status = SN_FAIL(error, SN_ERROR_DRIVER, "%s has no function %s", file, names[i]);
        }
    }
    dlclose(library);
    return status;
}
