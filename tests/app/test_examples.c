// The examples that need no window. They confine a model to its folder, as the library does by default.
#include "app/shell.h"

static void picture_renders_the_model(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "example_picture \"$CHARACTER\" out.png");
    shell_load_picture(sh, "out.png", 1024, 1024);
    assert_near(shell_get_coverage(sh), 0.3, 0.27);
}

static void monitor_shows_its_second_camera(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, "example_monitor \"$CHARACTER\" out.png");
    const uint32_t* pixels = shell_load_picture(sh, "out.png", 480, 320);
    uint32_t blue_count = 0; // only that camera's background is
    for (int i = 0; i < 480 * 320; i++) {
        blue_count += (pixels[i] >> 16 & 255) > (pixels[i] & 255) + 40;
    }
    assert_true(blue_count > 10000);
}

static void skeleton_follows_a_node_through_each_clip(void** state) {
    shell* sh = *state;
    shell_run(sh, 0,
              "sed s,../data,data, models/slide.gltf >slide.gltf && example_skeleton slide.gltf triangle");
    check_contains(sh->out, "clip 0 at 1.50 s: (3.000, 0.000, 0.000)\n");
    check_contains(sh->out, "clip 1 at 1.50 s: (0.000, 0.000, 0.000)\n");
    shell_run(sh, 1, "example_skeleton slide.gltf square");
    check_contains(sh->err, "no such node");
}

static void each_explains_its_failures(void** state) {
    shell* sh = *state;
    const char* names[] = {"crowd", "monitor", "opengl_host", "picture", "skeleton", "window"};
    for (size_t i = 0; i < SN_COUNT_OF(names); i++) {
        shell_run(sh, 2, "example_%s", names[i]);
        check_contains(sh->err, "usage: ");
        shell_run(sh, 1, "example_%s absent.glb 1", names[i]);
        check_contains(sh->err, "absent.glb: cannot open");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(picture_renders_the_model),
        shell_test(monitor_shows_its_second_camera),
        shell_test(skeleton_follows_a_node_through_each_clip),
        shell_test(each_explains_its_failures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
