// The material extensions and Blinn-Phong, against answers worked out from their definitions. Every test
// changes the values of one tile that has all features, so that few pipelines are built.
#include "render/tile.h"

#include <sinew/crowd.h>
#include <sinew/light.h>

#include <math.h>
#include <stdlib.h>

static const sn_material_id FIRST = {0};

static struct {
    test_tile tile;
    sn_entity entity, sun;
} sample;

static sn_material_values* const values = &sample.tile.material.values;

static sn_vec3 make_grey(float level) {
    return sn_vec3_make(level, level, level);
}

// From +Z towards +X.
static sn_vec3 lean(float degrees) {
    return sn_vec3_make(sinf(degrees * SN_PI / 180), 0, cosf(degrees * SN_PI / 180));
}

// A smooth non-metal, of one of two sets of features: glass's, or all the others.
static test_tile describe(float grey, bool is_glass) {
    const uint32_t of_glass = SN_FEATURE_TRANSMISSION | SN_FEATURE_DISPERSION;
    test_tile tile = tile_describe(grey, grey, grey);
    tile.material.values.metallic = 0;
    tile.material.features =
        is_glass ? of_glass | SN_FEATURE_VOLUME | SN_FEATURE_SPECULAR : SN_FEATURE_ALL & ~of_glass;
    tile.material.values.transmission = is_glass;
    return tile;
}

// Turns the sun to shine from a direction in the plane y = 0.
static void set_sun(float degrees, float lux) {
    sn_light light = SN_LIGHT_INIT;
    light.type = SN_LIGHT_DIRECTIONAL;
    light.intensity = lux;
    assert_succeeds(sn_scene_set_light(canvas.scene, sample.sun, &light, NULL, canvas.error));
    tile_turn(sample.sun, sn_vec3_make(0, 1, 0), degrees);
}

// Makes the tile the whole scene, with a sun too faint to show.
static void place(test_tile tile) {
    canvas_clear();
    canvas.view.shadows = false;
    sample.tile = tile;
    sample.entity = tile_place(&tile, 0, 0, 0);
    assert_succeeds(
        sn_scene_add(canvas.scene, &(sn_entity_options)SN_ENTITY_OPTIONS_INIT, &sample.sun, canvas.error));
    set_sun(0, 1e-6f);
}

static void place_leaning(test_tile tile, float degrees) {
    tile_set_normal(&tile, lean(degrees));
    place(tile);
}

static void show(void) {
    tile_override_values(sample.entity, values);
    canvas_take_picture();
}

// From afar, every pixel is seen along -Z. The sun is so bright that the environment adds nothing, and a
// white matte surface that faces it shows `white`.
static void check_sunlit(float degrees, float white, sn_vec3 light) {
    const float lux = 1e4f;
    canvas.view.projection = SN_ORTHOGRAPHIC;
    canvas.view.half_height = 2;
    canvas.view.exposure = white * SN_PI / lux;
    set_sun(degrees, lux);
    show();
    assert_shows(0, 0, light.x, light.y, light.z);
}

static void check_grey(float level) {
    show();
    assert_shows(0, 0, level, level, level);
}

static float get_fresnel(float f0, float cosine) {
    return f0 + (1 - f0) * powf(1 - cosine, 5);
}

static void no_layer_gains_or_loses_in_a_white_furnace(void** state) {
    (void)state;
    canvas.view.exposure = 0.8f;
    for (int angle = 0; angle <= 80; angle += 40) {
        place_leaning(describe(1, false), (float)angle);
        for (int step = 0; step <= 4; step++) {
            values->roughness = values->clearcoat_roughness = values->sheen_roughness = (float)step / 4;
            values->metallic = (float)(step % 2);
            values->ior = 2.2f;
            values->specular = values->clearcoat = values->anisotropy = values->diffuse_transmission = 0.7f;
            values->sheen_color = make_grey(1);
            show();
            assert_near(decode_srgb(canvas_get_pixel(0, 0)[1]) / canvas.view.exposure, 1, 0.02);
        }
    }
}

static void the_index_and_specular_set_what_is_reflected(void** state) {
    (void)state;
    place(describe(0, false));
    values->ior = 3;
    check_grey(0.25f);
    values->ior = 0;
    check_grey(1);
    values->ior = 3;
    values->specular = 0.5f;
    values->specular_color = sn_vec3_make(8, 2, 0);
    show();
    assert_shows(0, 0, 0.5f, 0.25f, 0);

    // The body gets what the strongest channel leaves, so it shows no inverse colour.
    values->base_color = (sn_vec4){0.4f, 0.4f, 0.4f, 1};
    show();
    assert_shows(0, 0, 0.7f, 0.45f, 0.2f);

    // At roughness 1, GGX seen and lit head-on is a quarter of a matte surface.
    values->roughness = 1;
    check_sunlit(0, 1, sn_vec3_make(0.2f + 0.5f / 4, 0.2f + 0.25f / 4, 0.2f));
}

static void a_clear_coat_reflects_and_dims_what_is_under_it(void** state) {
    (void)state;
    place_leaning(describe(0, false), 80);
    float share = get_fresnel(0.04f, lean(80).z);
    values->specular = 0;
    values->clearcoat = 0.5f;
    check_grey(0.5f * share);

    values->clearcoat = 1;
    values->emissive = sn_vec3_make(0.1f, 0, 0);
    values->emissive_strength = 5;
    show();
    assert_shows(0, 0, share + 0.5f * (1 - share), share, share);

    // GGX's peak is 1 / (4 alpha^2) of a matte surface.
    place(describe(0, false));
    values->specular = 0;
    values->clearcoat = 1;
    values->clearcoat_roughness = 0.5f;
    check_sunlit(0, 1, make_grey(0.04f * 4));
}

// Half of the target moves the tile by 1, and leans its normal by 80 degrees.
static void a_clear_coat_follows_a_morph(void** state) {
    (void)state;
    sn_vec3 shift = {2, 0, 0}, turn = sn_vec3_scale(sn_vec3_sub(lean(80), lean(0)), 2);
    test_tile tile = describe(0, false);
    tile_set_normal(&tile, lean(0));
    tile.primitive.target_count = 1;
    tile.primitive.targets = &(sn_morph_target){.positions = (sn_vec3[]){shift, shift, shift, shift},
                                                .normals = (sn_vec3[]){turn, turn, turn, turn}};
    tile.morph_weights = &(float){0.5f};
    place(tile);
    canvas.view.projection = SN_ORTHOGRAPHIC;
    canvas.view.half_height = 2;
    values->specular = 0;
    values->clearcoat = 1;
    show();
    float share = get_fresnel(0.04f, lean(80).z);
    assert_shows(1.5f, 0, share, share, share);
    assert_shows(-0.5f, 0, 0, 0, 0);
}

// With Conty and Kulla's fit at roughness 1, lambda is 0 head-on and 3.155 at 80 degrees.
static void sheen_shows_at_grazing_light(void** state) {
    (void)state;
    place(describe(0, false));
    values->specular = 0;
    values->sheen_color = sn_vec3_make(1, 0.5f, 0);
    values->sheen_roughness = 1;
    check_sunlit(0, 4, make_grey(0));
    float distribution = 3 * lean(40).x / (2 * SN_PI);
    float light = 4 * SN_PI * distribution / (4 * (1 + 3.155f));
    check_sunlit(80, 4, sn_vec3_make(light, light / 2, 0));
}

static void a_film_cancels_or_strengthens_a_colour(void** state) {
    (void)state;
    // A quarter wave of index sqrt(n) reflects none of that wave, and a half wave is as if it were not there.
    place(describe(0, false));
    values->ior = 2.25f;
    values->iridescence = 1;
    values->iridescence_ior = 1.5f;
    values->iridescence_thickness_max = 545 / (4 * 1.5f);
    show();
    assert_near(decode_srgb(canvas_get_pixel(0, 0)[1]), 0, 0.005);
    assert_true(decode_srgb(canvas_get_pixel(0, 0)[2]) > 0.01f);
    values->iridescence_thickness_max *= 2;
    show();
    assert_near(decode_srgb(canvas_get_pixel(0, 0)[1]), 0.148, 0.01);

    // A thick one has no fringes: two boundaries of 4% reflect 2R / (1 + R).
    values->iridescence_thickness_max = 20000;
    check_grey(0.08f / 1.04f);
    values->roughness = 1;
    check_sunlit(0, 4, make_grey(0.08f / 1.04f));
}

static void anisotropy_stretches_the_highlight_along_its_direction(void** state) {
    (void)state;
    place(describe(1, false));
    values->metallic = 1;
    values->roughness = 0.5f;
    values->anisotropy = 1;
    // The alphas are 1 and 1/4. Along the first, the distribution is the same at every angle.
    check_sunlit(0, 0.5f, make_grey(0.5f));
    check_sunlit(60, 0.5f, make_grey(0.5f * 4 * 0.5f * 0.5f / 1.5f));
    values->anisotropy_rotation = SN_PI / 2;
    float spread = 0.25f * 16 + 0.75f, masking = 0.5f + sqrtf(0.75f / 16 + 0.25f);
    check_sunlit(60, 0.5f, make_grey(0.5f * 4 / (spread * spread) * 0.5f * 0.5f / masking));

    // Fully stretched, a mirror that leans along its rough direction still sends the eye's ray back.
    canvas_set_light(CANVAS_COMPASS);
    canvas.view.exposure = 1;
    place_leaning(describe(1, false), 45);
    values->metallic = values->anisotropy = 1;
    show();
    assert_shows_near(0, 0, 0.5f, 0.5f, 1, 3);
    values->anisotropy_rotation = SN_PI / 2;
    show();
    assert_shows_near(0, 0, 1, 0.5f, 0.5f, 3);
}

static void diffuse_transmission_takes_light_from_behind(void** state) {
    (void)state;
    canvas_set_light(CANVAS_COMPASS);
    place(describe(0.8f, false));
    values->specular = 0;
    values->diffuse_transmission = 0.75f;
    values->diffuse_transmission_color = sn_vec3_make(1, 0, 1);
    show();
    assert_shows_near(0, 0, 0.1f + 0.375f, 0.1f, 0.2f * 5 / 6 + 0.75f / 6, 3);
    check_sunlit(0, 1, make_grey(0.2f));
    check_sunlit(120, 1, sn_vec3_make(0.375f, 0, 0.375f));

    // Thickness follows the scale along the normal.
    values->thickness = values->attenuation_distance = 1;
    values->attenuation_color = sn_vec3_make(0.5f, 1, 1);
    tile_scale(sample.entity, 1, 1.5f, 2);
    check_sunlit(180, 1, sn_vec3_make(0.75f / 4, 0, 0.75f));
}

static sn_entity place_unlit(sn_vec4 color, float x, float z) {
    test_tile tile = tile_describe(0, 0, 0);
    tile.material.shading = SN_SHADING_UNLIT;
    tile.material.values.base_color = color;
    tile.material.alpha_mode = color.w < 1 ? SN_ALPHA_BLEND : SN_ALPHA_OPAQUE;
    return tile_place(&tile, x, 0, z);
}

static void glass_shows_what_is_behind_it(void** state) {
    (void)state;
    canvas.view.background_color = sn_vec3_make(0, 0, 1);
    place(describe(1, true));
    place_unlit((sn_vec4){1, 0, 0, 1}, -1, -1);
    values->base_color = (sn_vec4){0.5f, 1, 0.25f, 1};
    show();
    assert_shows(-0.5f, 0, 0.04f + 0.96f * 0.5f, 0.04f, 0.04f);
    assert_shows(0.5f, 0, 0.04f, 0.04f, 0.04f + 0.96f * 0.25f);

    // The backdrop is exposed once, and the background's colour never.
    canvas.view.exposure = 0.5f;
    values->specular = 0;
    show();
    assert_shows(-0.5f, 0, 0.25f, 0, 0);
    assert_shows(0.5f, 0, 0, 0, 0.25f);

    canvas.view.background = SN_BACKGROUND_SKY;
    place_unlit((sn_vec4){0, 1, 0, 0.5f}, -1, -0.5f);
    show();
    assert_shows(-0.5f, 0, 0.125f, 0.25f, 0);
    assert_shows(0.5f, 0, 0.25f, 0.5f, 0.125f);
    assert_shows(-1.5f, 0, 0.25f, 0.25f, 0);

    // It blends by the least that it lets through.
    canvas.view.background = SN_BACKGROUND_TRANSPARENT;
    values->base_color = (sn_vec4){0.6f, 0.6f, 0.6f, 1};
    show();
    assert_near(canvas_get_pixel(0.5f, 0)[3], 0.4 * 255, 1);
    assert_int_equal(canvas_get_pixel(-0.5f, 0)[3], 255);
}

static void rough_glass_blurs_unless_its_index_is_one(void** state) {
    (void)state;
    place(describe(1, true));
    tile_scale(place_unlit((sn_vec4){1, 1, 1, 1}, -3, -1), 3, 3, 1);
    values->specular = 0;
    values->roughness = 1;
    check_grey(0.5f);
    assert_shows(-0.8f, 0, 0.5f, 0.5f, 0.5f);
    values->ior = 1;
    show();
    assert_shows(-0.1f, 0, 1, 1, 1);
    assert_shows(0.1f, 0, 0, 0, 0);

    // A light behind comes through the lobe that would reflect it.
    place(describe(0.5f, true));
    values->specular = 0;
    values->roughness = 1;
    check_sunlit(180, 1, make_grey(0.5f / 4));
}

// How far left of the middle a channel turns dark, on the tile.
static float find_edge(int channel) {
    float lit = 0;
    for (int column = 0; column < CANVAS_SIDE / 2; column++) {
        lit += decode_srgb(canvas_get_pixel(((float)column + 0.5f) * CANVAS_PIXEL - 1, 0)[channel]);
    }
    return lit * CANVAS_PIXEL - 1;
}

static void a_volume_refracts_disperses_and_absorbs(void** state) {
    (void)state;
    canvas.view.projection = SN_ORTHOGRAPHIC;
    canvas.view.half_height = 2;
    place_leaning(describe(1, true), 45);
    tile_scale(place_unlit((sn_vec4){1, 1, 1, 1}, -3, -5), 3, 3, 1);
    values->specular = 0;
    values->thickness = 2;
    values->dispersion = 16;
    show();
    for (int channel = 0; channel < 3; channel++) {
        float ior = 1.3f + 0.2f * (float)channel;
        assert_near(find_edge(channel), 2 * sinf(SN_PI / 4 - asinf(lean(45).x / ior)), 0.01);
    }
    values->attenuation_color = sn_vec3_make(0.5f, 0, 1);
    values->attenuation_distance = 1;
    show();
    assert_shows(0, 0, 0.25f, 0, 1);
}

static void a_skinned_crowd_of_glass_counts_each_member_once(void** state) {
    (void)state;
    test_tile tile = describe(0.5f, true);
    tile.material.values.specular = 0;
    tile.material.values.thickness = tile.material.values.attenuation_distance = 1;
    tile.material.values.attenuation_color = sn_vec3_make(0.5f, 1, 1);
    tile_add_joint(&tile);
    sn_member members[2] = {SN_MEMBER_INIT, SN_MEMBER_INIT};
    members[0].transform.translation.x = -1;
    members[1].transform.translation.x = 1;
    members[1].transform.scale.z = 2;
    tile_place_crowd(&tile, 2, members);
    canvas.view.background_color = make_grey(1);
    canvas_take_picture();
    assert_shows(-1, 0, 0.25f, 0.5f, 0.5f);
    assert_shows(1, 0, 0.125f, 0.5f, 0.5f);
    sn_frame_stats drawn;
    assert_succeeds(sn_renderer_count_drawn(canvas.renderer, &drawn, canvas.error));
    assert_int_equal(drawn.entities, 2);
}

static void specular_glossiness_and_blinn_phong_take_the_same_inputs(void** state) {
    (void)state;
    test_tile tile = tile_describe(0.5f, 0.5f, 0.5f);
    tile.material.shading = SN_SHADING_SPECULAR_GLOSSINESS;
    tile.material.values.specular_color = sn_vec3_make(0.4f, 0.2f, 0);
    place(tile);
    show();
    assert_shows(0, 0, 0.7f, 0.5f, 0.3f);
    values->glossiness = 0.5f;
    check_sunlit(0, 0.5f, sn_vec3_make(0.15f + 0.8f, 0.15f + 0.4f, 0.15f));

    const sn_shading_model cheap = SN_SHADING_BLINN_PHONG;
    assert_succeeds(sn_scene_override_shading(canvas.scene, sample.entity, FIRST, &cheap, canvas.error));
    check_sunlit(0, 0.5f, sn_vec3_make(0.15f + 0.8f, 0.15f + 0.4f, 0.15f));
}

static void blinn_phong_has_a_cosine_power_and_no_fresnel(void** state) {
    (void)state;
    test_tile tile = describe(0, false);
    tile.material.shading = SN_SHADING_BLINN_PHONG;
    tile.material.values.clearcoat = tile.material.values.transmission = 1;
    place_leaning(tile, 80);
    check_grey(0.04f);

    // A roughness of 1/2 is an exponent of 30.
    place(tile);
    values->base_color = (sn_vec4){1, 0.5f, 0, 1};
    values->metallic = 1;
    values->roughness = 0.5f;
    float light = 0.5f * lean(40).z * 4 * powf(lean(20).z, 30);
    check_sunlit(40, 0.5f, sn_vec3_make(light, light / 2, 0));
}

// Each map holds its share in its own channel and nothing in the others. Colours are sRGB.
static void maps_multiply_their_values(void** state) {
    (void)state;
    enum {
        HALF = 128,
        HALF_COLOR = 188
    };
    static uint8_t texels[SN_MAP_COUNT][4] = {
        [SN_MAP_SPECULAR] = {0, 0, 0, HALF},
        [SN_MAP_SPECULAR_COLOR] = {255, HALF_COLOR, 255, 0},
        [SN_MAP_CLEARCOAT] = {HALF, 0, 0, 0},
        [SN_MAP_CLEARCOAT_ROUGHNESS] = {0, HALF, 0, 0},
        [SN_MAP_CLEARCOAT_NORMAL] = {255, 128, 255, 0},
        [SN_MAP_SHEEN_COLOR] = {HALF_COLOR, 255, 255, 0},
        [SN_MAP_SHEEN_ROUGHNESS] = {0, 0, 0, HALF},
        [SN_MAP_TRANSMISSION] = {HALF, 0, 0, 0},
        [SN_MAP_THICKNESS] = {0, HALF, 0, 0},
        [SN_MAP_IRIDESCENCE] = {HALF, 0, 0, 0},
        [SN_MAP_IRIDESCENCE_THICKNESS] = {0, HALF, 0, 0},
        [SN_MAP_ANISOTROPY] = {128, 255, HALF, 0},
        [SN_MAP_DIFFUSE_TRANSMISSION] = {0, 0, 0, HALF},
        [SN_MAP_DIFFUSE_TRANSMISSION_COLOR] = {255, 255, HALF_COLOR, 0},
    };
    canvas_set_light(CANVAS_COMPASS);
    canvas.view.background = SN_BACKGROUND_SKY;
    test_tile tile = describe(0.6f, false);
    tile_set_normal(&tile, lean(65));
    sn_material_values* own = &tile.material.values;
    own->ior = 3;
    own->roughness = 0.2f;
    own->clearcoat_normal_scale = 0;
    own->attenuation_distance = 0.25f;
    own->attenuation_color = sn_vec3_make(0.5f, 1, 0.8f);
    own->specular = own->clearcoat = own->clearcoat_roughness = own->sheen_roughness = own->transmission =
        0.5f;
    own->thickness = own->iridescence = own->anisotropy = own->diffuse_transmission = 0.5f;
    own->specular_color.y = own->diffuse_transmission_color.z = 0.5f;
    own->sheen_color = sn_vec3_make(0.5f, 1, 1);
    own->iridescence_thickness_max = 250;
    own->anisotropy_rotation = SN_PI / 2;
    tile_show(&tile);
    canvas_keep();

    for (int map = SN_MAP_SPECULAR; map < SN_MAP_COUNT; map++) {
        tile.images[map] = (sn_image){SN_PIXEL_RGBA8, 1, 1, texels[map], 1};
    }
    own->specular = own->clearcoat = own->clearcoat_roughness = own->sheen_roughness = own->transmission = 1;
    own->thickness = own->iridescence = own->anisotropy = own->diffuse_transmission = 1;
    own->specular_color = own->diffuse_transmission_color = own->sheen_color = make_grey(1);
    own->iridescence_thickness_max = 400;
    own->anisotropy_rotation = 0;
    sn_entity entity = tile_show(&tile);
    assert_int_equal(canvas_count_changes(1), 0);

    // Bent by 25 degrees more, the coat is seen edge-on and hides all else.
    own->clearcoat_normal_scale = tanf(25 * SN_PI / 180);
    tile_override_values(entity, own);
    canvas_take_picture();
    assert_true(canvas_count_changes(10) >= 200);
}

static void a_clip_drives_an_extension_and_compiles_nothing(void** state) {
    (void)state;
    test_tile tile = describe(0, false);
    tile.channel = &(sn_channel){.property = SN_PROPERTY_IOR,
                                 .key_count = 2,
                                 .times = (float[]){0, 2},
                                 .value_count = 2,
                                 .values = (float[]){1, 5}};
    place(tile);
    canvas_take_picture();
    assert_shows(0, 0, 0, 0, 0);
    sn_renderer_stats before = canvas_get_stats();
    sn_scene_update(canvas.scene, 1);
    canvas_take_picture();
    assert_shows(0, 0, 0.25f, 0.25f, 0.25f);
    values->clearcoat = 1;
    values->specular = 0;
    check_grey(0.04f);
    assert_no_new_content(before);
}

static void a_layer_is_chosen_by_material_instance_and_member(void** state) {
    (void)state;
    static uint8_t texels[][4] = {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 0}};
    test_tile tile = tile_describe(1, 1, 1);
    tile.material.alpha_mode = SN_ALPHA_MASK;
    tile.material.values.texture_layer = 1;
    tile.images[SN_MAP_BASE_COLOR] = (sn_image){SN_PIXEL_RGBA8, 1, 1, texels, 1};
    tile.layer_count = 4;
    sn_model* model = tile_build(&tile);
    tile_place_model(model, -1, 1, 0);
    sn_entity entity = tile_place_model(model, 1, 1, 0);
    sn_model_release(model);
    assert_succeeds(sn_scene_set_texture_layer(canvas.scene, entity, 1, canvas.error));
    canvas_take_picture();
    assert_shows(-1, 1, 0, 1, 0);
    assert_shows(1, 1, 0, 0, 1);
    assert_int_equal(canvas_get_stats().draw_count, 1);
    assert_fails(sn_scene_set_texture_layer(canvas.scene, entity, 256, canvas.error),
                 SN_ERROR_INVALID_ARGUMENT);

    static const uint32_t layers[] = {0, 1, 2, 255};
    sn_member members[4];
    for (int i = 0; i < 4; i++) {
        members[i] = (sn_member)SN_MEMBER_INIT;
        members[i].transform.translation = sn_vec3_make((float)i - 1.5f, -1, 0);
        members[i].transform.scale = make_grey(0.5f);
        members[i].texture_layer = layers[i];
    }
    sn_entity crowd = tile_place_crowd(&tile, 4, members);
    canvas_take_picture();
    assert_shows(-1.5f, -1, 0, 1, 0);
    assert_shows(-0.5f, -1, 0, 0, 1);
    assert_shows(0.5f, -1, 0, 0, 0);
    assert_shows(1.5f, -1, 1, 0, 0);
    assert_succeeds(sn_scene_get_members(canvas.scene, crowd, 3, 1, members, canvas.error));
    assert_int_equal(members[0].texture_layer++, 255);
    assert_fails(sn_scene_set_members(canvas.scene, crowd, 3, 1, members, canvas.error),
                 SN_ERROR_INVALID_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(no_layer_gains_or_loses_in_a_white_furnace),
        canvas_test(the_index_and_specular_set_what_is_reflected),
        canvas_test(a_clear_coat_reflects_and_dims_what_is_under_it),
        canvas_test(a_clear_coat_follows_a_morph),
        canvas_test(sheen_shows_at_grazing_light),
        canvas_test(a_film_cancels_or_strengthens_a_colour),
        canvas_test(glass_shows_what_is_behind_it),
        canvas_test(a_clip_drives_an_extension_and_compiles_nothing),
        canvas_test(a_layer_is_chosen_by_material_instance_and_member),
        canvas_test(anisotropy_stretches_the_highlight_along_its_direction),
        canvas_test(diffuse_transmission_takes_light_from_behind),
        // Each of these builds pipelines that would tell nothing more of the compute rasteriser.
        canvas_test(rough_glass_blurs_unless_its_index_is_one),
        canvas_test(a_volume_refracts_disperses_and_absorbs),
        canvas_test(a_skinned_crowd_of_glass_counts_each_member_once),
        canvas_test(specular_glossiness_and_blinn_phong_take_the_same_inputs),
        canvas_test(blinn_phong_has_a_cosine_power_and_no_fresnel),
        canvas_test(maps_multiply_their_values),
    };
    const size_t hardware_only_count = 6;
    size_t count = sizeof tests / sizeof *tests;
    return canvas_run(tests, getenv("SINEW_TEST_COMPUTE") ? count - hardware_only_count : count, true);
}
