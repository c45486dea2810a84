// Keeps LeakSanitizer from blaming Sinew for the drivers' own leaks. Linked into every program that renders.
#include <dlfcn.h>
#include <sanitizer/lsan_interface.h>

#define EXPORTED __attribute__((visibility("default")))

// A leak in a library that has been unloaded has no name to suppress it by.
EXPORTED int dlclose(void* handle) {
    (void)handle;
    return 0;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizer looks for this name
EXPORTED const char* __lsan_default_suppressions(void) {
    return "leak:libvulkan_lvp\nleak:libVkLayer_khronos_validation\nleak:libLLVM\n"
           "leak:swrast_dri\nleak:libEGL_mesa\nleak:libGLX_mesa\n";
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizer looks for this name
EXPORTED const char* __lsan_default_options(void) {
    return "print_suppressions=0";
}
