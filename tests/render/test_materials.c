// Colour from maps, vertices and overrides; samplers; alpha.
#include "render/tile.h"

#include <string.h>

static void colour_maps_are_srgb_and_multiply_their_factors(void** state) {
    (void)state;
    const sn_image image = {SN_PIXEL_RGBA8, 1, 1, (uint8_t[]){200, 128, 64, 255}, 1};
    test_tile tile = tile_describe(0.5f, 1, 0.75f);
    tile.images[SN_MAP_BASE_COLOR] = image;
    tile_show(&tile);
    assert_shows(0, 0, 0.5f * decode_srgb(200), decode_srgb(128), 0.75f * decode_srgb(64));

    tile = tile_describe(0.1f, 0.1f, 0.1f);
    tile.material.values.emissive = sn_vec3_make(1, 0.5f, 0);
    tile.images[SN_MAP_EMISSIVE] = image;
    tile_show(&tile);
    assert_shows(0, 0, 0.1f + decode_srgb(200), 0.1f + 0.5f * decode_srgb(128), 0.1f);
}

static void occlusion_is_linear_red_and_spares_emission(void** state) {
    (void)state;
    test_tile tile = tile_describe(1, 1, 0);
    tile.images[SN_MAP_OCCLUSION] = (sn_image){SN_PIXEL_RGBA8, 1, 1, (uint8_t[]){51, 255, 0, 255}, 1};
    tile.material.values.emissive = sn_vec3_make(0, 0, 0.7f);
    tile_show(&tile);
    assert_shows(0, 0, 0.2f, 0.2f, 0.7f);
    tile.material.values.occlusion_strength = 0.5f;
    tile_show(&tile);
    assert_shows(0, 0, 0.6f, 0.6f, 0.7f);
}

static void each_map_reads_its_own_uv_set(void** state) {
    (void)state;
    static const sn_vec2 upside_down[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    test_tile tile = tile_describe(0.5f, 0.5f, 0.5f);
    tile.primitive.uvs[1] = upside_down;
    tile.images[SN_MAP_BASE_COLOR] = tile.images[SN_MAP_EMISSIVE] = tile_get_quarters();
    tile.material.values.emissive = sn_vec3_make(0.25f, 0.25f, 0.25f);
    tile.material.maps[SN_MAP_EMISSIVE].uv_set = 1;
    tile_show(&tile);
    assert_shows(-0.5f, 0.5f, 0.5f, 0, 0.25f);

    tile.material.maps[SN_MAP_EMISSIVE].uv_set = 0;
    tile.material.maps[SN_MAP_BASE_COLOR].uv_set = 1;
    tile_show(&tile);
    assert_shows(-0.5f, 0.5f, 0.25f, 0, 0.5f);
}

static void vertex_colours_are_linear_and_interpolated(void** state) {
    (void)state;
    static const sn_vec4 colors[] = {{0, 0, 1, 1}, {1, 0, 1, 1}, {1, 1, 1, 1}, {0, 1, 1, 1}};
    test_tile tile = tile_describe(1, 1, 0.5f);
    tile.primitive.colors = colors;
    tile_show(&tile);
    const float x = -0.5f + CANVAS_PIXEL / 2, y = 0.5f + CANVAS_PIXEL / 2;
    assert_shows(x, y, (1 + x) / 2, (1 + y) / 2, 0.5f);
}

static void wrap_modes_apply_to_their_own_axis(void** state) {
    (void)state;
    static const sn_vec2 uvs[] = {{0, 2}, {2, 2}, {2, 0}, {0, 0}};
    static const int texels[][4] = {
        [SN_WRAP_REPEAT] = {0, 1, 0, 1}, [SN_WRAP_MIRROR] = {0, 1, 1, 0}, [SN_WRAP_CLAMP] = {0, 1, 1, 1}};
    test_tile tile = tile_describe(1, 1, 1);
    tile.primitive.uvs[0] = uvs;
    tile.images[SN_MAP_BASE_COLOR] = tile_get_quarters();
    for (sn_wrap wrap = SN_WRAP_REPEAT; wrap <= SN_WRAP_CLAMP; wrap++) {
        tile.sampler.wrap_u = wrap;
        tile.sampler.wrap_v = (wrap + 1) % 3;
        tile_show(&tile);
        for (int i = 0; i < 4; i++) {
            float along = 0.5f * (float)i - 0.75f;
            float across = (float)texels[tile.sampler.wrap_u][i],
                  down = (float)texels[tile.sampler.wrap_v][i];
            assert_shows(along, 0.75f, 1 - across, across, 0);
            assert_shows(-0.75f, -along, 1 - down, 0, down);
        }
    }
}

static void magnification_mixes_linear_light(void** state) {
    (void)state;
    test_tile tile = tile_describe(1, 1, 1);
    tile.images[SN_MAP_BASE_COLOR] = tile_get_quarters();
    tile.sampler = (sn_sampler){.wrap_u = SN_WRAP_CLAMP, .wrap_v = SN_WRAP_CLAMP};
    tile_show(&tile);
    const float x = CANVAS_PIXEL / 2;
    assert_shows(x, 0.8f, 0.5f - x, 0.5f + x, 0);
}

// White columns, `width` texels wide, at the start of every four widths.
static sn_image get_stripes(size_t width) {
    static uint8_t texels[256][256][4];
    for (size_t i = 0; i < sizeof texels / 4; i++) {
        memset(texels[i / 256][i % 256], i / width % 4 == 0 ? 255 : 0, 4);
    }
    return (sn_image){SN_PIXEL_RGBA8, 256, 256, texels, 1};
}

static void mipmaps_average_linear_light(void** state) {
    (void)state;
    test_tile tile = tile_describe(1, 1, 1);
    tile.images[SN_MAP_BASE_COLOR] = get_stripes(1);
    tile.sampler = (sn_sampler){0};
    tile_show(&tile);
    assert_shows(0.3f, 0.3f, 0.25f, 0.25f, 0.25f);

    // Each pixel's centre lies between a white column and a black one.
    tile.sampler.mip_filter = SN_FILTER_NONE;
    tile_show(&tile);
    assert_shows_near(0.3f, 0.3f, 0.5f, 0.5f, 0.5f, 4);
}

// The first level is red, and the others are green.
static void show_with_levels(uint32_t width, uint32_t height, uint32_t level_count) {
    static uint8_t texels[2 * 256 * 256][4];
    for (size_t i = 0; i < sizeof texels / 4; i++) {
        memcpy(texels[i], i < (size_t)width * height ? "\xff\0\0\xff" : "\0\xff\0\xff", 4);
    }
    test_tile tile = tile_describe(1, 1, 1);
    tile.images[SN_MAP_BASE_COLOR] = (sn_image){SN_PIXEL_RGBA8, width, height, texels, level_count};
    tile.sampler = (sn_sampler){0};
    tile_show(&tile);
}

static void an_images_own_levels_are_drawn(void** state) {
    (void)state;
    show_with_levels(256, 256, 9);
    assert_shows(0.3f, 0.3f, 0, 1, 0);
    show_with_levels(256, 256, 2);
    assert_shows(0.3f, 0.3f, 0, 1, 0);
    show_with_levels(4, 4, 3);
    assert_shows(0.3f, 0.3f, 1, 0, 0);
    show_with_levels(40000, 1, 16); // too wide for the device
    assert_shows(0.3f, 0.3f, 0, 1, 0);
    assert_int_equal(canvas.fixture->last_logged, SN_WARNING_IMAGE_SCALED);
}

static void anisotropy_keeps_a_squashed_texture_sharp(void** state) {
    (void)state;
    test_tile tile = tile_describe(1, 1, 1);
    tile.images[SN_MAP_BASE_COLOR] = get_stripes(32);
    tile.sampler = (sn_sampler){0};
    tile_scale(tile_place(&tile, 0, 0, 0), 2, CANVAS_PIXEL, 1);
    canvas_take_picture();
    assert_shows_near(0.2f, 0, 1, 1, 1, 12);
    assert_shows_near(1.2f, 0, 0, 0, 0, 12);
}

static void a_mask_keeps_what_reaches_the_cutoff(void** state) {
    (void)state;
    uint8_t texels[][4] = {{255, 0, 0, 0}, {255, 0, 0, 100}, {255, 0, 0, 150}, {255, 0, 0, 255}};
    test_tile tile = tile_describe(1, 1, 1), behind = tile_describe(0, 0, 1);
    tile.images[SN_MAP_BASE_COLOR] = (sn_image){SN_PIXEL_RGBA8, 4, 1, texels, 1};
    tile_show(&tile);
    assert_shows(-0.75f, 0, 1, 0, 0); // opaque, so its alpha has no say

    tile.material.alpha_mode = SN_ALPHA_MASK;
    const float cutoffs[] = {0, 0.3f, 0.5f, 1, 1.1f};
    for (int cut_count = 0; cut_count <= 4; cut_count++) {
        tile.material.values.alpha_cutoff = cutoffs[cut_count];
        canvas_clear();
        tile_place(&tile, 0, 0, 0);
        tile_place(&behind, 0, 0, -1);
        canvas_take_picture();
        for (int i = 0; i < 4; i++) {
            float kept = i >= cut_count ? 1 : 0;
            assert_shows(0.5f * (float)i - 0.75f, 0, kept, 0, 1 - kept);
        }
    }
}

static sn_entity place_glass(float red, float green, float z) {
    test_tile glass = tile_describe(red, green, 0);
    glass.material.alpha_mode = SN_ALPHA_BLEND;
    glass.material.values.base_color.w = 0.5f;
    return tile_place(&glass, 0, 0, z);
}

static void blending_runs_from_back_to_front_in_linear_light(void** state) {
    (void)state;
    canvas.view.background_color = sn_vec3_make(1, 1, 1);
    sn_entity red = place_glass(1, 0, 1);
    place_glass(0, 1, 0);
    test_tile wall = tile_describe(0, 0, 1);
    tile_place(&wall, 1, 0, -1);
    canvas_take_picture();
    assert_shows(0.5f, 0, 0.5f, 0.25f, 0.25f);
    assert_shows(-0.5f, 0, 0.75f, 0.5f, 0.25f);

    tile_move(red, 0, 0, -0.5f);
    canvas_take_picture();
    assert_shows(0.5f, 0, 0.25f, 0.5f, 0.25f);

    tile_move(red, 0, 0, -2);
    canvas_take_picture();
    assert_shows(0.5f, 0, 0, 0.5f, 0.5f);
}

static void alpha_is_factor_times_map_times_vertex(void** state) {
    (void)state;
    static const sn_vec4 colors[] = {{1, 1, 1, 0.5f}, {1, 1, 1, 0.5f}, {1, 1, 1, 0.5f}, {1, 1, 1, 0.5f}};
    test_tile tile = tile_describe(1, 1, 1);
    tile.material.alpha_mode = SN_ALPHA_BLEND;
    tile.material.values.base_color.w = 0.75f;
    tile.primitive.colors = colors;
    tile.images[SN_MAP_BASE_COLOR] = (sn_image){SN_PIXEL_RGBA8, 1, 1, (uint8_t[]){255, 255, 255, 204}, 1};
    tile_show(&tile);
    assert_shows(0, 0, 0.3f, 0.3f, 0.3f);
}

static void overrides_change_one_instance_until_restored(void** state) {
    (void)state;
    static const sn_vec3 small[] = {{-0.5f, -0.5f, 0}, {0.5f, -0.5f, 0}, {0.5f, 0.5f, 0}, {-0.5f, 0.5f, 0}};
    test_tile tile = tile_describe(0.5f, 0.5f, 0), spare = tile_describe(1, 1, 1);
    spare.primitive.positions = small;
    spare.images[SN_MAP_BASE_COLOR] = tile_get_quarters();
    sn_model *model = tile_build(&tile), *other = tile_build(&spare);
    sn_entity with_mesh = tile_place_model(model, -1, 1, 0), with_material = tile_place_model(model, 1, 1, 0);
    sn_entity with_values = tile_place_model(model, -1, -1, 0);
    tile_place_model(model, 1, -1, 0);
    canvas_take_picture();
    canvas_keep();

    tile_override_mesh(with_mesh, other);
    tile_override_material(with_material, other);
    sn_material_values values = tile_describe(0, 0.2f, 0.9f).material.values;
    tile_override_values(with_values, &values);
    sn_model_release(model);
    sn_model_release(other);
    canvas_take_picture();
    assert_shows(-1.25f, 1.25f, 1, 0, 0);
    assert_shows(-1.75f, 1.75f, 0, 0, 0);
    tile_check_quarters(1, 1);
    assert_shows(-1, -1, 0, 0.2f, 0.9f);
    assert_shows(1, -1, 0.5f, 0.5f, 0);

    tile_override_values(with_material, &values);
    canvas_take_picture();
    assert_shows(1.5f, 1.5f, 0, 0.2f, 0);

    tile_override_mesh(with_mesh, NULL);
    tile_override_material(with_material, NULL);
    tile_override_values(with_material, NULL);
    tile_override_values(with_values, NULL);
    canvas_take_picture();
    assert_int_equal(canvas_count_changes(0), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(colour_maps_are_srgb_and_multiply_their_factors),
        canvas_test(occlusion_is_linear_red_and_spares_emission),
        canvas_test(each_map_reads_its_own_uv_set),
        canvas_test(vertex_colours_are_linear_and_interpolated),
        canvas_test(wrap_modes_apply_to_their_own_axis),
        canvas_test(magnification_mixes_linear_light),
        canvas_test(mipmaps_average_linear_light),
        canvas_test(an_images_own_levels_are_drawn),
        canvas_test(anisotropy_keeps_a_squashed_texture_sharp),
        canvas_test(a_mask_keeps_what_reaches_the_cutoff),
        canvas_test(blending_runs_from_back_to_front_in_linear_light),
        canvas_test(alpha_is_factor_times_map_times_vertex),
        canvas_test(overrides_change_one_instance_until_restored),
    };
    return run_picture_tests(tests);
}
