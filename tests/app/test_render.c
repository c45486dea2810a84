// sinew render.
#include "app/shell.h"

#define RENDER "sinew render models/slide.gltf --size 64x32 -o out.png "

static void frames_the_built_in_character_with_no_display(void** state) {
    shell* sh = *state;
    shell_run(sh, 0,
              "env -u DISPLAY sinew render --clip Run --time 0.4 --size 96x96 --background '#1080f1' "
              "--validate -o out.png");
    assert_int_equal(sh->out.size, 0);
    const uint32_t* pixels = shell_load_picture(sh, "out.png", 96, 96);
    for (int i = 0; i < 96; i++) {
        assert_true(pixels[i] == 0xfff18010 && pixels[95 * 96 + i] == 0xfff18010);
    }
    assert_near(shell_get_coverage(sh), 0.3, 0.25);
}

static void the_camera_and_the_clip_decide_the_picture(void** state) {
    shell* sh = *state;
    // Eight pixels a metre, with the origin in the middle.
    shell_run(sh, 0,
              RENDER "--eye 0,0,2 --target 0,0,0 --fov 90 --clip Slide --time 1 --background transparent");
    const uint32_t* pixels = shell_load_picture(sh, "out.png", 64, 32);
    assert_int_equal(pixels[14 * 64 + 49] >> 24, 255);
    assert_int_equal(pixels[14 * 64 + 33] >> 24, 0);
    assert_int_equal(pixels[17 * 64 + 49] >> 24, 0);
}

static void an_empty_picture_comes_with_its_reason(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, RENDER "--scene 0");
    check_contains(sh->err, "nothing to draw");
    shell_run(sh, 0, RENDER "--eye 0,0,5 --target 0,0,6");
    check_contains(sh->err, "out of view");
    shell_load_picture(sh, "out.png", 64, 32);
    assert_near(shell_get_coverage(sh), 0, 0);
}

static void a_failure_leaves_the_old_output_and_no_other(void** state) {
    shell* sh = *state;
    const char* cases[][2] = {
        {RENDER "--raster compute --size 32768x32768", "limit"},
        {RENDER "--device 255", "no Vulkan device 255"},
        {RENDER "--environment absent.hdr", "absent.hdr"},
        {RENDER "--environment data.bin", "data.bin"},
        {RENDER "--root models", "data.bin"},
        {RENDER "-o nowhere/out.png", "folder does not exist"},
        {"trap '' XFSZ && ulimit -f 2 && sinew render --size 200x200 -o out.png", "out.png: cannot write"},
    };
    shell_run(sh, 0, "echo old >out.png");
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        shell_refuse(sh, 1, cases[i][0], cases[i][1]);
        shell_run(sh, 0, "cat out.png && LC_ALL=C ls -A");
        assert_string_equal((const char*)sh->out.bytes,
                            "old\ndata.bin\nmodels\nout.png\nstderr.txt\nstdout.txt\n");
    }
    shell_run(sh, 0, RENDER "--raster hardware --backend vulkan --msaa 1 --no-shadows --tonemap agx");
    shell_load_picture(sh, "out.png", 64, 32);
    assert_true(shell_get_coverage(sh) > 0.05);
}

static void outfits_and_shading_change_the_materials(void** state) {
    shell* sh = *state;
    shell_run(sh, 0, RENDER "--scene 0 --background '#204080' -o blue.png");
    shell_run(sh, 0, RENDER "--scene 0 --background '#804020' -o brown.png");
    shell_run(
        sh, 0,
        "sinew bench crowd \"$CHARACTER\" --count 4 --frames 1 --size 64x32 --lod-error 0 --tonemap none "
        "--shading unlit --outfit blue.png --outfit brown.png -o out.png");
    const uint32_t* pixels = shell_load_picture(sh, "out.png", 64, 32);
    int blue_count = 0, brown_count = 0;
    for (int i = 0; i < 64 * 32; i++) {
        blue_count += pixels[i] == 0xff804020;
        brown_count += pixels[i] == 0xff204080;
    }
    assert_true(blue_count > 4 && brown_count > 4);

    shell_run(sh, 0, RENDER "--scene 0 --size 8x8 -o small.png");
    shell_refuse(sh, 1, RENDER "--material 0 --outfit blue.png --outfit small.png", "'small.png', is 8x8");
    shell_refuse(sh, 1, RENDER "--material 0 --outfit absent.png", "absent.png");
    shell_refuse(sh, 2, RENDER "--shading blinn-phong --material Velvet", "no material 'Velvet'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(frames_the_built_in_character_with_no_display),
        shell_test(the_camera_and_the_clip_decide_the_picture),
        shell_test(outfits_and_shading_change_the_materials),
        shell_test(an_empty_picture_comes_with_its_reason),
        shell_test(a_failure_leaves_the_old_output_and_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
