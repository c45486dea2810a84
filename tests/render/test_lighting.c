// Normals, and what surfaces reflect. In the compass's light a mirror's colour gives away its normal.
#include "render/tile.h"

#include <math.h>

static void check_mirror(float x, float y, float z) {
    sn_vec3 normal = {x, y, z};
    assert_true(sn_vec3_normalize(&normal));
    sn_vec3 reflected = sn_vec3_sub(sn_vec3_scale(normal, 2 * normal.z), sn_vec3_make(0, 0, 1));
    assert_shows_near(0, 0, (1 + reflected.x) / 2, (1 + reflected.y) / 2, (1 + reflected.z) / 2, 3);
}

static void a_white_furnace_neither_gains_nor_loses(void** state) {
    (void)state;
    // From facing the eye on the left to grazing on the right.
    static const sn_vec3 normals[] = {{0, 0, 1}, {0.995f, 0, 0.0999f}, {0.995f, 0, 0.0999f}, {0, 0, 1}};
    test_tile tile = tile_describe(1, 1, 1);
    tile.primitive.normals = normals;
    sn_entity entity = tile_place(&tile, 0, 0, 0);
    canvas.view.exposure = 0.8f; // so that a gain is not clipped
    for (int metallic = 0; metallic <= 2; metallic++) {
        for (int roughness = 0; roughness <= 10; roughness++) {
            tile.material.values.metallic = (float)metallic / 2;
            tile.material.values.roughness = (float)roughness / 10;
            tile_override_values(entity, &tile.material.values);
            canvas_take_picture();
            for (int column = 0; column < 16; column++) {
                uint8_t level = canvas_get_pixel(((float)column + 0.5f) * CANVAS_PIXEL - 1, 0)[1];
                assert_near(decode_srgb(level) / canvas.view.exposure, 1, 0.02);
            }
        }
    }
}

static void black_plastic_follows_fresnel(void** state) {
    (void)state;
    test_tile tile = tile_describe(0, 0, 0);
    tile.material.values.metallic = 0;
    tile_show(&tile);
    assert_shows(0, 0, 0.04f, 0.04f, 0.04f);
    tile_set_normal(&tile, sn_vec3_make(5, 0, 1));
    tile_show(&tile);
    assert_true(decode_srgb(canvas_get_pixel(0, 0)[0]) > 0.3f);
}

static void a_mirror_reflects_every_direction(void** state) {
    (void)state;
    static const sn_vec3 normals[] = {{0, 0, 1},  {1, 0, 1},   {-1, 0, 2}, {0, 1, 1},
                                      {0, -1, 2}, {-2, -2, 3}, {2, 1, 1}};
    canvas_set_light(CANVAS_COMPASS);
    for (size_t i = 0; i < sizeof normals / sizeof *normals; i++) {
        test_tile tile = tile_describe(1, 1, 1);
        tile_set_normal(&tile, normals[i]);
        tile_show(&tile);
        check_mirror(normals[i].x, normals[i].y, normals[i].z);
    }
}

static void normals_stay_upright_under_uneven_scale(void** state) {
    (void)state;
    canvas_set_light(CANVAS_COMPASS);
    test_tile tile = tile_describe(1, 1, 1);
    tile_set_normal(&tile, sn_vec3_make(1, 1, 2));
    tile_scale(tile_place(&tile, 0, 0, 0), -2, 0.5f, 1);
    canvas_take_picture();
    check_mirror(-0.5f, 2, 2);
}

static void without_normals_each_face_is_flat(void** state) {
    (void)state;
    static const sn_vec3 folded[] = {{-1, -1, 0}, {1, -1, -0.8f}, {1, 1, 0}, {-1, 1, -0.8f}};
    canvas_set_light(CANVAS_COMPASS);
    test_tile tile = tile_describe(1, 1, 1);
    tile.primitive.positions = folded;
    tile.primitive.normals = NULL;
    sn_entity entity = tile_place(&tile, -0.3f, 0.3f, 0);
    canvas_take_picture();
    check_mirror(0.4f, -0.4f, 1);
    tile_move(entity, 0.3f, -0.3f, 0);
    canvas_take_picture();
    check_mirror(-0.4f, 0.4f, 1);
}

static void normal_maps_have_red_right_and_green_up(void** state) {
    (void)state;
    static const sn_vec4 upwards[] = {{0, 1, 0, -1}, {0, 1, 0, -1}, {0, 1, 0, -1}, {0, 1, 0, -1}};
    canvas_set_light(CANVAS_COMPASS);
    test_tile tile = tile_describe(1, 1, 1);
    tile.images[SN_MAP_NORMAL] = (sn_image){SN_PIXEL_RGBA8, 1, 1, (uint8_t[]){179, 153, 230, 255}, 1};
    const float x = 179 / 127.5f - 1, y = 153 / 127.5f - 1, z = 230 / 127.5f - 1;
    const sn_vec3* normals[] = {NULL, tile.primitive.normals};
    for (int i = 0; i < 2; i++) {
        tile.primitive.normals = normals[i];
        sn_entity entity = tile_show(&tile);
        check_mirror(x, y, z);
        tile_scale(entity, -1, 1, 1);
        canvas_take_picture();
        check_mirror(-x, y, z);
    }

    tile.material.values.normal_scale = 0.5f;
    tile_show(&tile);
    check_mirror(x / 2, y / 2, z);

    tile.primitive.tangents = upwards;
    tile_show(&tile);
    check_mirror(y / 2, x / 2, z);

    static const sn_vec3 to_the_right[] = {{2, -2, 0}, {2, -2, 0}, {2, -2, 0}, {2, -2, 0}};
    tile.primitive.target_count = 1;
    tile.primitive.targets = &(sn_morph_target){.tangents = to_the_right};
    tile.morph_weights = &(float){0.5f};
    tile_show(&tile);
    check_mirror(x / 2, -y / 2, z);
}

// A cosine lobe sees two thirds of the compass's swing: about the normal for plastic, and about the mirror
// direction for a fully rough metal.
static void roughness_is_green_and_metalness_blue(void** state) {
    (void)state;
    uint8_t texels[][4] = {{0, 0, 255, 255}, {0, 255, 255, 255}, {255, 0, 0, 255}, {0, 102, 153, 255}};
    canvas_set_light(CANVAS_COMPASS);
    test_tile tile = tile_describe(1, 1, 1);
    tile_set_normal(&tile, sn_vec3_make(1, 0, 1));
    tile.material.values.roughness = 1;
    const float diffuse = 0.96f * (0.5f + sqrtf(0.5f) / 3);
    const sn_vec3 shown[] = {{1, 0.5f, 0.5f}, {0.833f, 0.5f, 0.5f}, {diffuse + 0.04f, 0.5f, diffuse + 0.02f}};
    for (int i = 0; i < 3; i++) {
        tile.images[SN_MAP_METALLIC_ROUGHNESS] = (sn_image){SN_PIXEL_RGBA8, 1, 1, texels[i], 1};
        tile_show(&tile);
        assert_shows_near(0, 0, shown[i].x, shown[i].y, shown[i].z, 3);
    }

    tile.images[SN_MAP_METALLIC_ROUGHNESS].pixels = texels[3];
    tile.material.values.metallic = 0.9f;
    tile_show(&tile);
    canvas_keep();
    tile.images[SN_MAP_METALLIC_ROUGHNESS].pixels = NULL;
    tile.material.values.roughness = 0.4f;
    tile.material.values.metallic = 0.9f * 0.6f;
    tile_show(&tile);
    assert_int_equal(canvas_count_changes(1), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(a_white_furnace_neither_gains_nor_loses),
        canvas_test(black_plastic_follows_fresnel),
        canvas_test(a_mirror_reflects_every_direction),
        canvas_test(normals_stay_upright_under_uneven_scale),
        canvas_test(without_normals_each_face_is_flat),
        canvas_test(normal_maps_have_red_right_and_green_up),
        canvas_test(roughness_is_green_and_metalness_blue),
    };
    return run_picture_tests(tests);
}
