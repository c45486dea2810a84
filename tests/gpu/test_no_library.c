// A machine without the Vulkan and OpenGL libraries. The linker sends the backend's dlopen here.
#include "gpu/rig.h"

#include <string.h>

void* fail_to_open(const char* name, int flags) __asm__("__wrap_dlopen");

void* fail_to_open(const char* name, int flags) {
    (void)name;
    (void)flags;
    return NULL;
}

static void the_message_says_what_to_install(void** state) {
    test_fixture* fixture = *state;
    sn_gpu_options options = rig_get_options(fixture, SN_GPU_VULKAN);
    sn_gpu* gpu;
    assert_status(fixture, sn_gpu_create(fixture->context, &options, &gpu, &fixture->error),
                  SN_ERROR_NO_DEVICE);
    assert_non_null(strstr(fixture->error.message, "library cannot be loaded"));
    assert_non_null(strstr(fixture->error.message, "libvulkan1"));

    options.backend = SN_GPU_OPENGL;
    assert_status(fixture, sn_gpu_create(fixture->context, &options, &gpu, &fixture->error),
                  SN_ERROR_NO_DEVICE);
    assert_non_null(strstr(fixture->error.message, "library cannot be loaded"));
    assert_non_null(strstr(fixture->error.message, "libegl1"));
}

// A host may have its own, which would clash with volk's variable if that were visible.
int vkCreateInstance(void);

int vkCreateInstance(void) {
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {fixture_test(the_message_says_what_to_install)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
