// The chain of post effects.
#include "base/memory.h"
#include "render/tile.h"

#include "invert.comp.h"
#include "wide.comp.h"

#include <math.h>
#include <string.h>

#define show_with(...) \
    show_chain((sn_effect[]){__VA_ARGS__}, sizeof((sn_effect[]){__VA_ARGS__}) / sizeof(sn_effect))

static void show_chain(const sn_effect* effects, uint32_t count) {
    canvas.view.effects = effects;
    canvas.view.effect_count = count;
    canvas_take_picture();
    canvas.view.effect_count = 0;
}

static sn_effect make(sn_effect_kind kind, float strength) {
    sn_effect effect = sn_effect_make(kind);
    effect.strength = strength;
    return effect;
}

static sn_effect clip(void) {
    return (sn_effect){.kind = SN_EFFECT_TONEMAP, .tonemap = SN_TONEMAP_NONE};
}

static sn_entity place_light(float red, float green, float blue, float half_side) {
    test_tile tile = tile_describe(0, 0, 0);
    tile.material.values.emissive = sn_vec3_make(red, green, blue);
    sn_entity entity = tile_place(&tile, 0, 0, 0);
    tile_scale(entity, half_side, half_side, 1);
    return entity;
}

static void effects_run_in_the_order_given(void** state) {
    (void)state;
    place_light(2, 0.8f, 0.2f, 1);
    canvas.view.background_color = sn_vec3_make(0.2f, 0.4f, 1);
    show_with(make(SN_EFFECT_EXPOSURE, 0.5f), make(SN_EFFECT_EXPOSURE, 0.5f));
    assert_shows(0, 0, 0.5f, 0.2f, 0.05f);
    assert_memory_equal(canvas_get_pixel(1.5f, 1.5f), ((uint8_t[]){51, 102, 255, 255}), 4);
    show_with(clip(), make(SN_EFFECT_EXPOSURE, 0.25f));
    assert_shows(0, 0, 0.25f, 0.2f, 0.05f);
}

static void a_chain_that_does_nothing_changes_nothing(void** state) {
    (void)state;
    place_light(1.5f, 0.5f, 0.1f, 1);
    canvas.view.background = SN_BACKGROUND_SKY;
    for (canvas.view.tonemap = 0; canvas.view.tonemap < SN_TONEMAP_NONE; canvas.view.tonemap++) {
        canvas_take_picture();
        canvas_keep();
        show_with(make(SN_EFFECT_EXPOSURE, 1));
        assert_int_equal(canvas_count_changes(1), 0);
    }
}

static void bloom_spreads_just_the_light_above_its_threshold(void** state) {
    (void)state;
    place_light(3, 0, 0, 2 * CANVAS_PIXEL);
    sn_effect bloom = {.kind = SN_EFFECT_BLOOM, .strength = 0.5f, .radius = 0.15f, .threshold = 1};
    canvas.view.debug = SN_DEBUG_BLOOM;
    show_with(bloom);
    assert_near(canvas_sum(0), 16 * 0.5 * (3 - 1), 0.3);
    assert_near(canvas_get_pixel(0.55f, 0.05f)[0], canvas_get_pixel(-0.05f, -0.55f)[0], 1);
    float glow = decode_srgb(canvas_get_pixel(0.4f, 0)[0]);
    assert_true(glow > 0.02f);

    canvas.view.debug = SN_DEBUG_NONE;
    show_with(bloom);
    assert_shows(0.4f, 0, glow, 0, 0);
    bloom.threshold = 3;
    show_with(bloom);
    assert_near(canvas_sum(0), 16, 0);

    canvas.view.width = canvas.view.height = 1;
    show_with(bloom);
    assert_shows(0, 0, 0, 0, 0);
}

static void a_transparent_background_gets_no_dark_fringe(void** state) {
    (void)state;
    tile_turn(place_light(4, 0, 4, 0.7f), sn_vec3_make(0, 0, 1), 20);
    canvas.view.background = SN_BACKGROUND_TRANSPARENT;
    show_with(sn_effect_make(SN_EFFECT_OCCLUSION), sn_effect_make(SN_EFFECT_BLOOM),
              sn_effect_make(SN_EFFECT_FXAA));
    uint32_t partial_count = 0;
    for (size_t i = 0; i < (size_t)CANVAS_SIDE * CANVAS_SIDE; i++) {
        const uint8_t* pixel = (const uint8_t*)canvas.picture.pixels + 4 * i;
        assert_true(pixel[3] == 0 || (pixel[0] >= 254 && pixel[1] == 0 && pixel[2] >= 254));
        partial_count += pixel[3] > 0 && pixel[3] < 255;
    }
    assert_true(partial_count > 150);
    assert_int_equal(canvas_get_pixel(1.95f, 1.95f)[3], 0);
}

// Two tiles meet at a right angle, in a crease that runs down the middle.
static void place_corner(float scale, float degrees) {
    test_tile tile = tile_describe(0, 0, 0);
    tile.material.values.emissive = sn_vec3_make(0.8f, 0.8f, 0.8f);
    canvas_clear();
    canvas.view.eye.z = scale * CANVAS_DISTANCE;
    for (int side = -1; side <= 1; side += 2) {
        sn_entity entity = tile_place(&tile, (float)side * scale * sqrtf(2) / 2 * 1.25f, 0, 0);
        tile_scale(entity, 1.25f * scale, 1.25f * scale, scale);
        tile_turn(entity, sn_vec3_make(0, 1, 0), (float)side * degrees);
    }
}

static void occlusion_darkens_creases_alone_at_any_scale(void** state) {
    (void)state;
    sn_effect occlusion = sn_effect_make(SN_EFFECT_OCCLUSION);
    place_corner(1, 45);
    occlusion.radius = 0.5f;
    show_with(occlusion);
    assert_shows(0.05f, 0, 0.8f, 0.8f, 0.8f);
    assert_shows(1.2f, 0, 0.8f, 0.8f, 0.8f);

    place_corner(1, -45);
    show_with(occlusion);
    float crease = decode_srgb(canvas_get_pixel(0.05f, 0)[0]);
    assert_near(crease, 0.45, 0.25);
    assert_shows(1.2f, 0, 0.8f, 0.8f, 0.8f);

    place_corner(1e-4f, -45);
    occlusion.radius = 0.5e-4f;
    canvas.view.debug = SN_DEBUG_OCCLUSION;
    show_with(occlusion);
    assert_near(canvas_get_pixel(0.05f, 0)[0], 255 * crease / 0.8, 4);
    assert_int_equal(canvas_get_pixel(0, 1.8f)[0], 255);
}

static void vignette_and_grain_scale_the_light(void** state) {
    (void)state;
    place_light(0.5f, 0.5f, 0.5f, 3);
    show_with((sn_effect){.kind = SN_EFFECT_VIGNETTE, .strength = 0.8f, .radius = 0.5625f});
    assert_shows(1, 1, 0.5f, 0.5f, 0.5f);
    assert_shows(1.56f, -1.56f, 0.3f, 0.3f, 0.3f);
    assert_shows_near(-1.99f, 1.99f, 0.1f, 0.1f, 0.1f, 3);

    show_with(make(SN_EFFECT_GRAIN, 0.2f));
    assert_near(canvas_sum(0) / (CANVAS_SIDE * CANVAS_SIDE), 0.5, 0.006);
    for (size_t i = 0; i < sn_image_get_byte_count(&canvas.picture); i += 4) {
        assert_near(decode_srgb(((const uint8_t*)canvas.picture.pixels)[i]), 0.5, 0.105);
    }
    canvas_keep();
    show_with(make(SN_EFFECT_GRAIN, 0.2f));
    assert_int_equal(canvas_count_changes(0), 0);
    sn_scene_update(canvas.scene, 0.01);
    show_with(make(SN_EFFECT_GRAIN, 0.2f));
    assert_true(canvas_count_changes(2) > CANVAS_SIDE * CANVAS_SIDE / 2);
}

static sn_effect compile(const char* text) {
    sn_effect effect = sn_effect_make(SN_EFFECT_SHADER);
    assert_succeeds(
        sn_renderer_add_shader(canvas.renderer, text, strlen(text), &effect.shader, canvas.error));
    return effect;
}

static void fxaa_makes_a_line_of_a_stair(void** state) {
    (void)state;
    // White below a line that falls by one pixel in eight.
    sn_effect stair = compile("vec4 effect(ivec2 p) { return vec4(vec3(p.y >= 12 + p.x / 8), 1); }");
    show_with(stair, make(SN_EFFECT_FXAA, 0));
    const uint8_t* pixels = canvas.picture.pixels;
    for (size_t column = 8; column < 24; column++) {
        double white = 0;
        for (size_t row = 0; row < CANVAS_SIDE; row++) {
            white += decode_srgb(pixels[4 * (row * CANVAS_SIDE + column)]);
        }
        assert_near(white, 20.5 - ((double)column + 0.5) / 8, 0.03);
    }
    assert_shows(0, 1.5f, 0, 0, 0);
    assert_shows(0, -1.5f, 1, 1, 1);
}

static void a_users_shader_gets_colours_positions_and_values(void** state) {
    (void)state;
    place_light(0.25f, 0.5f, 1, 1);
    sn_effect invert = sn_effect_make(SN_EFFECT_SHADER);
    assert_succeeds(sn_renderer_add_shader(canvas.renderer, invert_comp, sizeof invert_comp, &invert.shader,
                                           canvas.error));
    show_with(invert);
    assert_shows(0, 0, 0.75f, 0.5f, 0);
    assert_shows(1.5f, 0, 1, 1, 1);

    sn_effect place = compile("\xef\xbb\xbf#version 450\r\n#include <sinew/effect.glsl>\r\n"
                              "vec4 effect(ivec2 pixel) {\n"
                              "    vec3 at = read_position(pixel) * vec3(1, 1, settings.more_values.w);\n"
                              "    return vec4(read_depth(pixel) < NO_DEPTH ? at : vec3(0, 1, 0), 1);\n"
                              "}");
    place.values[7] = 0.01f;
    show_with(place);
    assert_shows(0.8125f, 0.3125f, 0.8125f, 0.3125f, 0.4f);
    assert_shows(-1.5f, 0, 0, 1, 0);
}

static void check_refusal(const void* bytes, size_t size, sn_status status, const char* cause) {
    sn_shader shader;
    assert_fails(
        sn_renderer_add_shader(canvas.renderer, bytes, size ? size : strlen(bytes), &shader, canvas.error),
        status);
    assert_non_null(strstr(canvas.error->message, cause));
    assert_int_equal(shader.id, 0);
}

static void a_faulty_shader_is_refused_with_its_cause(void** state) {
    (void)state;
    check_refusal("// One.\nvec4 effect(ivec2 pixel) {\n    return colour;\n}\n", 0, SN_ERROR_SYNTAX,
                  "'colour'");
    assert_int_equal(canvas.error->line, 3);
    check_refusal("float other() { return 1.0; }", 0, SN_ERROR_SYNTAX, "vec4 effect(ivec2 pixel)");
    check_refusal("layout(binding = 9) uniform sampler2D own;\n"
                  "vec4 effect(ivec2 pixel) { return texelFetch(own, pixel, 0); }",
                  0, SN_ERROR_INVALID_VALUE, "binding 9");
    check_refusal("", 0, SN_ERROR_UNKNOWN_FORMAT, "empty");
    check_refusal("\0\1\2\3", 4, SN_ERROR_UNKNOWN_FORMAT, "neither");
    check_refusal(wide_comp, sizeof wide_comp, SN_ERROR_INVALID_VALUE, "8x8");
    for (size_t size = 4; size < 400; size += 7) {
        check_refusal(invert_comp, size, SN_ERROR_INVALID_VALUE, "cut off");
    }
}

static void a_faulty_chain_is_refused(void** state) {
    (void)state;
    const sn_effect chains[][2] = {
        {clip(), clip()},
        {clip(), make(SN_EFFECT_GRAIN, -1)},
        {clip(), make(SN_EFFECT_BLOOM, NAN)},
        {clip(), make((sn_effect_kind)99, 1)},
        {clip(), sn_effect_make(SN_EFFECT_SHADER)},
    };
    canvas.view.effect_count = 2;
    for (size_t i = 0; i < SN_COUNT_OF(chains); i++) {
        canvas.view.effects = chains[i];
        assert_fails(sn_scene_extract(canvas.scene, &canvas.view, canvas.frame, canvas.error),
                     SN_ERROR_INVALID_ARGUMENT);
        assert_non_null(strstr(canvas.error->message, "effect 1"));
    }
    canvas.view.effects = (sn_effect[]){clip(), {.kind = SN_EFFECT_SHADER, .shader = {1000}}};
    canvas_extract();
    assert_fails(sn_renderer_draw(canvas.renderer, canvas.frame, canvas.error), SN_ERROR_STALE_HANDLE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(effects_run_in_the_order_given),
        canvas_test(a_chain_that_does_nothing_changes_nothing),
        canvas_test(bloom_spreads_just_the_light_above_its_threshold),
        canvas_test(a_transparent_background_gets_no_dark_fringe),
        canvas_test(occlusion_darkens_creases_alone_at_any_scale),
        canvas_test(vignette_and_grain_scale_the_light),
        canvas_test(fxaa_makes_a_line_of_a_stair),
        canvas_test(a_users_shader_gets_colours_positions_and_values),
        canvas_test(a_faulty_shader_is_refused_with_its_cause),
        canvas_test(a_faulty_chain_is_refused),
    };
    canvas_limit_compute_run("occlusion*");
    return run_picture_tests(tests);
}
