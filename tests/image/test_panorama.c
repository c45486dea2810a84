// What environments are made from: cubes and gradients.
#include "base/memory.h"
#include "support/test.h"

#include <sinew/image.h>

#include <math.h>
#include <string.h>

static sn_vec3 look_along(const sn_image* panorama, sn_vec3 to) {
    sn_vec3_normalize(&to);
    size_t column =
        (size_t)((0.5f + atan2f(to.z, to.x) / (2 * SN_PI)) * (float)panorama->width) % panorama->width;
    size_t row = SN_MIN((size_t)(acosf(to.y) / SN_PI * (float)panorama->height), panorama->height - 1);
    sn_vec4 light = ((const sn_vec4*)panorama->pixels)[row * panorama->width + column];
    return (sn_vec3){light.x, light.y, light.z};
}

static void each_face_lies_in_its_direction_the_right_way_up(void** state) {
    test_fixture* f = *state;
    // As in the Vulkan specification's table: where a face is, and where its right and its top are.
    static const sn_vec3 axes[6][3] = {
        {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
        {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}}, {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}},
        {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, 1, 0}},
    };
    sn_vec4 texels[6][4];
    sn_image faces[6], panorama;
    for (int i = 0; i < 24; i++) {
        texels[i / 4][i % 4] = (sn_vec4){floorf((float)i / 4), i & 1 ? 1.0f : 0.0f, i & 2 ? 1.0f : 0.0f, 1};
        faces[i / 4] = (sn_image){SN_PIXEL_RGBA32F, 2, 2, texels[i / 4], 1};
    }
    assert_ok(f, sn_image_unfold_cube(f->context, faces, &panorama, &f->error));
    for (int i = 0; i < 24; i++) {
        const sn_vec3* face = axes[i / 4];
        sn_vec3 aside = sn_vec3_add(sn_vec3_scale(face[1], i & 1 ? 0.7f : -0.7f),
                                    sn_vec3_scale(face[2], i & 2 ? -0.7f : 0.7f));
        sn_vec4 texel = texels[i / 4][i % 4];
        assert_vec3_near(look_along(&panorama, sn_vec3_add(face[0], aside)), texel.x, texel.y, texel.z, 1e-5);
    }
    sn_image_free(f->context, &panorama);
}

// Only the top is white, so a column's sum says where its edge with +X lies.
static void faces_meet_without_steps(void** state) {
    test_fixture* f = *state;
    sn_vec4 black = {0, 0, 0, 1}, white = {1, 1, 1, 1};
    sn_image faces[6], panorama;
    for (int i = 0; i < 6; i++) {
        faces[i] = (sn_image){SN_PIXEL_RGBA32F, 1, 1, i == 2 ? &white : &black, 1};
    }
    assert_ok(f, sn_image_unfold_cube(f->context, faces, &panorama, &f->error));
    float pixel_angle = SN_PI / (float)panorama.height;
    for (size_t step = 0; step < panorama.width / 10; step++) {
        float sum = 0, turn = ((float)step + 0.5f) * pixel_angle;
        for (size_t row = 0; row < panorama.height; row++) {
            sum += ((const sn_vec4*)panorama.pixels)[row * panorama.width + panorama.width / 2 + step].x;
        }
        assert_near(sum, atanf(1 / cosf(turn)) / pixel_angle, 0.1);
    }
    sn_image_free(f->context, &panorama);
}

static void the_bad_face_is_named(void** state) {
    test_fixture* f = *state;
    uint8_t grey[36];
    memset(grey, 188, sizeof grey);
    test_path good = test_get_path(f, "good.png"), bad = test_get_path(f, "bad.png");
    assert_ok(
        f, sn_image_save_png(f->context, &(sn_image){SN_PIXEL_RGBA8, 2, 2, grey, 1}, good.text, &f->error));
    const char* paths[] = {good.text, good.text, good.text, good.text, good.text, good.text};
    sn_image panorama;
    assert_ok(f, sn_image_load_cube(f->context, paths, &panorama, &f->error));
    assert_vec3_near(look_along(&panorama, sn_vec3_make(1, 2, 3)), 0.503f, 0.503f, 0.503f, 1e-3);
    sn_image_free(f->context, &panorama);

    static const char* const causes[] = {"+X face is 3x3", "-X face is 3x2", "+Y face is 3x3",
                                         "-Y face is 3x2", "+Z face is 3x3", "-Z face is 3x2"};
    for (uint32_t i = 0; i < 6; i++) {
        assert_ok(f, sn_image_save_png(f->context, &(sn_image){SN_PIXEL_RGBA8, 3, 3 - i % 2, grey, 1},
                                       bad.text, &f->error));
        paths[i] = bad.text;
        assert_status(f, sn_image_load_cube(f->context, paths, &panorama, &f->error), SN_ERROR_BAD_IMAGE);
        assert_non_null(strstr(f->error.message, causes[i]));
        assert_string_equal(f->error.file, bad.text);
        paths[i] = good.text;
    }
}

static void a_gradient_has_its_three_colours(void** state) {
    test_fixture* f = *state;
    sn_image sky;
    assert_ok(f, sn_image_paint_sky(f->context, sn_vec3_make(0, 0, 1), sn_vec3_make(1, 0, 0),
                                    sn_vec3_make(0, 1, 0), &sky, &f->error));
    assert_vec3_near(look_along(&sky, sn_vec3_make(0, 1, 0)), 0, 0, 1, 1e-3);
    assert_vec3_near(look_along(&sky, sn_vec3_make(1, 1e-3f, 0)), 1, 0, 0, 0.02);
    assert_vec3_near(look_along(&sky, sn_vec3_make(0, -1, 3)), 0, 1, 0, 1e-3);
    sn_image_free(f->context, &sky);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(each_face_lies_in_its_direction_the_right_way_up),
        fixture_test(faces_meet_without_steps),
        fixture_test(the_bad_face_is_named),
        fixture_test(a_gradient_has_its_three_colours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
