// Choosing between Vulkan and OpenGL.
#include "app/shell.h"

#include <string.h>

#define RENDER "sinew render --size 64x64 --validate -o out.png "
#define NO_VULKAN "VK_ICD_FILENAMES=none.json VK_DRIVER_FILES=none.json "
#define NO_OPENGL "__EGL_VENDOR_LIBRARY_FILENAMES=none.json "

enum {
    SIDE = 64
};

static void without_vulkan_opengl_gives_the_same_picture(void** state) {
    shell* sh = *state;
    uint8_t vulkan[SIDE * SIDE * 4];
    shell_run(sh, 0, NO_OPENGL RENDER);
    memcpy(vulkan, shell_load_picture(sh, "out.png", SIDE, SIDE), sizeof vulkan);
    assert_true(shell_get_coverage(sh) > 0.05);

    shell_run(sh, 0, "rm out.png && " NO_VULKAN RENDER);
    check_contains(sh->err, "drawing with OpenGL");
    shell_load_picture(sh, "out.png", SIDE, SIDE);
    assert_true(shell_get_psnr(sh, vulkan) > 40);
}

static void a_backend_that_is_asked_for_never_gives_way(void** state) {
    shell* sh = *state;
    shell_refuse(sh, 1, NO_VULKAN RENDER "--backend vulkan", "mesa-vulkan-drivers");
    shell_refuse(sh, 1, NO_OPENGL RENDER "--backend opengl", "libgl1-mesa-dri");
    shell_refuse(sh, 1, NO_VULKAN NO_OPENGL RENDER, "neither Vulkan nor OpenGL");
    shell_refuse(sh, 1, RENDER "--backend opengl --device 63", "no OpenGL device 63");
    shell_refuse(sh, 1,
                 "MESA_EXTENSION_OVERRIDE=-GL_ARB_gpu_shader_int64 LIBGL_ALWAYS_SOFTWARE=1 "
                 "__EGL_VENDOR_LIBRARY_FILENAMES=$(ls /usr/share/glvnd/egl_vendor.d/*mesa*) " RENDER
                 "--backend opengl --raster compute",
                 "64-bit atomics");
}

static void devices_lists_what_is_there_and_why_not(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "sinew devices");
    check_contains(sh->out, "vulkan 0 ");
    check_contains(sh->out, "opengl 0 ");
    shell_run(sh, 0, NO_VULKAN "sinew devices --json");
    check_contains(sh->out, "mesa-vulkan-drivers");
    assert_true(shell_get_number(sh, "opengl/devices/0/max_texture_size") >= 16384);
    shell_run(sh, 1, NO_VULKAN NO_OPENGL "sinew devices");
    shell_refuse(sh, 2, "sinew devices model.glb", "takes no file");
}

static void the_program_starts_without_either_library(void** state) {
    shell_run(*state, 0,
              "ldd \"$(which sinew)\" >needed && grep -q libc.so needed && "
              "! grep -E 'lib(vulkan|EGL|GL|GLX|OpenGL|spirv)[.-]' needed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(without_vulkan_opengl_gives_the_same_picture),
        shell_test(a_backend_that_is_asked_for_never_gives_way),
        shell_test(devices_lists_what_is_there_and_why_not),
        shell_test(the_program_starts_without_either_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
