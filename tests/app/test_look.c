// The options for environments, effects and debug views.
#include "app/shell.h"

#include "base/memory.h"

// Eight pixels a metre, with the origin in the middle. The triangle is unlit red.
#define RENDER                                                                                          \
    "sinew render models/slide.gltf --variant Red --size 64x32 --eye 0,0,2 --target 0,0,0 --fov 90 -o " \
    "out.png "

enum {
    IN_TRIANGLE = 14 * 64 + 33,
    ON_ITS_BOX = 8 * 64 + 38,
};

static void effects_run_in_order_with_their_values(void** state) {
    shell* sh = *state;
    shell_run(
        sh, 0,
        "echo 'vec4 effect(ivec2 p) { return vec4(read_color(p).bgr + settings.values.xyz, 1); }' >a:b.glsl");
    shell_run(sh, 0,
              RENDER "--tonemap none --background 000000 --effect exposure:4,tonemap --shader a:b.glsl:0,1 "
                     "--effect exposure:strength=0.2158 --bounds");
    const uint32_t* pixels = shell_load_picture(sh, "out.png", 64, 32);
    assert_int_equal(pixels[IN_TRIANGLE], 0xff808000);
    assert_int_equal(pixels[0], 0xff008000);
    assert_true((pixels[ON_ITS_BOX] >> 16 & 255) > 200);

    shell_run(sh, 0, "printf '\\nvec4 effect(ivec2 p) { return nothing; }' >bad.glsl");
    shell_refuse(sh, 1, RENDER "--shader bad.glsl", "bad.glsl:2: the effect does not compile: 'nothing'");
    shell_refuse(sh, 1, "program=$(command -v sinew) && PATH=. $program render --shader bad.glsl -o out.png",
                 "needs the compiler glslc");
}

static void a_wrong_option_is_explained(void** state) {
    const char* cases[][2] = {
        {RENDER "--effect blur", "bloom, occlusion"},
        {RENDER "--effect fxaa:radius=1", "--effect"},
        {RENDER "--effect grain:-1", "--effect"},
        {RENDER "--effect bloom,", "--effect"},
        {RENDER "--effect tonemap,fxaa,tonemap", "only once"},
        {RENDER "--shader a.glsl:1,2,3,4,5,6,7,8,9", "up to 8 numbers"},
        {RENDER "--cubemap a.png,b.png", "six files"},
        {RENDER "--gradient 000000,ffffff", "three colours"},
        {RENDER "--gradient 000000,ffffff,000000 --environment a.hdr", "only one"},
        {RENDER "--weights 1", "not a joint"},
    };
    for (size_t i = 0; i < SN_COUNT_OF(cases); i++) {
        shell_refuse(*state, 2, cases[i][0], cases[i][1]);
    }
}

static void a_cubes_bad_face_is_named(void** state) {
    shell* sh = *state;
    uint32_t pixels[2] = {0};
    for (uint32_t width = 1; width <= 2; width++) {
        test_path path = test_get_path(sh->fixture, width == 1 ? "a.png" : "b,c.png");
        assert_ok(sh->fixture,
                  sn_image_save_png(sh->fixture->context, &(sn_image){SN_PIXEL_RGBA8, width, 1, pixels, 1},
                                    path.text, &sh->fixture->error));
    }
    shell_refuse(sh, 1, RENDER "--cubemap a.png,a.png,a.png,a.png,gone.png,a.png", "gone.png");
    shell_refuse(
        sh, 1,
        RENDER
        "--cubemap a.png --cubemap a.png --cubemap a.png --cubemap b,c.png --cubemap a.png --cubemap a.png",
        "b,c.png: the cube's -Y face is 2x1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(effects_run_in_order_with_their_values),
        shell_test(a_wrong_option_is_explained),
        shell_test(a_cubes_bad_face_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
