// Punctual lights and their shadows on a wall, against a ray tracer.
#include "render/wall.h"

#include "base/memory.h"
#include "render/renderer.h"

#include <sinew/builder.h>
#include <sinew/crowd.h>

#include <math.h>

// In pixels: for the filter, and for a point's being lifted off its surface.
#define MARGIN 1.1f

static void light_falls_off_with_the_square_of_the_distance(void** state) {
    (void)state;
    float shown[2];
    for (int i = 0; i < 2; i++) {
        wall_begin(1, 3);
        wall_light lamp =
            wall_describe_light(SN_LIGHT_POINT, 3, sn_vec3_make(0.0625f, 0.0625f, (float)(1 + i)));
        wall_add_light(&lamp);
        assert_true(wall_check(0).lit > 900);
        shown[i] = decode_srgb(canvas_get_pixel(0.0625f, 0.0625f)[0]);
    }
    assert_near(shown[0], 3 * 0.97 / SN_PI, 0.01);
    assert_near(shown[0] / shown[1], 4, 0.06);
}

static void falloff_range_and_colour_can_be_chosen(void** state) {
    (void)state;
    static const float powers[] = {0, 1, 3.5f};
    for (size_t i = 0; i < SN_COUNT_OF(powers); i++) {
        wall_begin(1, 3);
        wall_light lamp = wall_describe_light(SN_LIGHT_POINT, 3, sn_vec3_make(0.5f, 0, 1));
        lamp.options.falloff = powers[i];
        lamp.light.range = 2;
        lamp.light.color = sn_vec3_make(1, 0.5f, 0.1f);
        wall_add_light(&lamp);
        assert_in_range(wall_check(0).lit, 400, 610); // the range ends on a circle of 603 pixels
    }
}

static void a_spot_fades_between_its_two_cones(void** state) {
    (void)state;
    wall_begin(1, 3);
    wall_light spot = wall_describe_light(SN_LIGHT_SPOT, 10, sn_vec3_make(0, 0, 2));
    spot.light.inner_angle = atanf(0.25f);
    spot.light.outer_angle = atanf(0.75f);
    wall_add_light(&spot);
    wall_check(0);
    assert_true(canvas_get_pixel(1.3125f, 0.0625f)[0] > 15);
    assert_int_equal(canvas_get_pixel(1.5625f, 0.0625f)[0], 0);
}

static void look_from_the_side(void) {
    canvas.view.eye = sn_vec3_make(0, -3, 1.5f);
    canvas.view.fov_y = 1;
}

// More than one block of them, with some behind the eye and some without a range.
static void clustering_loses_no_light(void** state) {
    (void)state;
    uint64_t seed = 5;
    wall_begin(1, 20);
    for (int i = 0; i < 1500; i++) {
        sn_vec3 position = {test_random_float(&seed, -2, 2), test_random_float(&seed, -3.5f, 2),
                            test_random_float(&seed, 0.1f, 0.4f)};
        wall_light lamp = wall_describe_light(i % 3 == 0 ? SN_LIGHT_SPOT : SN_LIGHT_POINT, 0.02f, position);
        lamp.light.range = i % 100 == 0 ? 0 : test_random_float(&seed, 0.3f, 0.6f);
        lamp.light.outer_angle = test_random_float(&seed, 0.5f, SN_PI / 2);
        lamp.light.color = sn_vec3_make((float)(i % 2), (float)(i % 5 == 0), (float)(i % 7 == 0));
        lamp.direction = sn_quat_rotate(test_random_rotation(&seed), lamp.direction);
        wall_add_light(&lamp);
    }
    assert_true(wall_check(0).lit > 900);
    look_from_the_side();
    assert_true(wall_check(0.8f).lit > 400);
    canvas.view.projection = SN_ORTHOGRAPHIC;
    canvas.view.eye = sn_vec3_make(0, -30, 15);
    assert_true(wall_check(0).lit > 500);
}

static void a_clip_drives_a_model_s_light(void** state) {
    (void)state;
    sn_builder* builder;
    assert_succeeds(sn_builder_create(canvas.context, &builder, canvas.error));
    sn_node node = SN_NODE_INIT;
    node.light = sn_builder_add_light(builder, &(sn_light)SN_LIGHT_INIT);
    sn_builder_add_node(builder, &node);
    const float times[] = {0, 2}, places[] = {0, 0, 0, 2, 0, 2}, colors[] = {0, 0, 0, 2, 1, 0};
    const float intensities[] = {0, 20 * WALL_BRIGHTNESS};
    const sn_channel channels[] = {
        {.property = SN_PROPERTY_TRANSLATION,
         .key_count = 2,
         .times = times,
         .value_count = 6,
         .values = places},
        {.property = SN_PROPERTY_LIGHT_COLOR,
         .key_count = 2,
         .times = times,
         .value_count = 6,
         .values = colors},
        {.property = SN_PROPERTY_INTENSITY,
         .key_count = 2,
         .times = times,
         .value_count = 2,
         .values = intensities},
    };
    sn_clip clip = SN_CLIP_INIT;
    clip.channel_count = SN_COUNT_OF(channels);
    clip.channels = channels;
    sn_builder_add_clip(builder, &clip);
    sn_model* model;
    assert_succeeds(sn_builder_finish(builder, &model, canvas.error));

    wall_begin(1, 3);
    sn_entity entity = tile_place_model(model, 0, 0, 1);
    sn_model_release(model);
    sn_scene_update(canvas.scene, 1);
    wall_light lamp = wall_describe_light(SN_LIGHT_POINT, 10, sn_vec3_make(1, 0, 2));
    lamp.light.color = sn_vec3_make(1, 0.5f, 0);
    lamp.options.shadows = SN_SHADOWS_ON;
    assert_succeeds(sn_scene_override_light(canvas.scene, entity, node.light, &lamp.options, canvas.error));
    wall_expect_light(&lamp);
    wall_add_blocker(wall_describe_blocker(0.5f, 0, 1, 0.4f));
    assert_true(wall_check(MARGIN).shadowed >= 100); // of 12.8 by 12.8 pixels
}

// Its shadows lie as far to the left of a blocker as that is from the wall, and half as far below.
static wall_light describe_sun(void) {
    wall_light sun = wall_describe_light(SN_LIGHT_DIRECTIONAL, 3, sn_vec3_make(0, 0, 0));
    sun.direction = sn_vec3_make(-1, -0.5f, -1);
    return sun;
}

static void begin_in_the_sun(void) {
    wall_light sun = describe_sun();
    wall_begin(1, 3);
    wall_add_light(&sun);
}

// The wall casts too, so acne would show. The fin stands on it, so a shadow that floats would.
static void shadows_are_right_at_any_scale(void** state) {
    (void)state;
    static const float scales[] = {1e-3f, 1, 1e4f};
    for (size_t i = 0; i < 3 * SN_COUNT_OF(scales); i++) {
        wall_begin(scales[i / 3], 2.2f);
        wall_light light = describe_sun();
        if (i % 3 != SN_LIGHT_DIRECTIONAL) {
            light = wall_describe_light((sn_light_type)(i % 3), 20, sn_vec3_make(1.8f, 0.3f, 2));
            light.direction = sn_vec3_make(-1, 0, -1.2f);
            light.options.shadows = SN_SHADOWS_ON;
            light.options.shadow_size = 512;
        }
        wall_add_light(&light);
        wall_add_blocker(wall_describe_blocker(1, 0.8f, 1, 0.3f));
        wall_add_blocker((wall_blocker){{0, -0.8f, 0.25f}, {0, 0, 0.25f}, {0, 0.5f, 0}, BLOCKER_MASK});
        wall_counts counts = wall_check(MARGIN);
        assert_true(counts.lit > 400 && counts.shadowed > 12);
        assert_true(canvas_get_pixel(-0.0625f, -0.9375f)[0] < canvas_get_pixel(0.0625f, -0.9375f)[0] / 10);
    }
}

static void grazing_light_leaves_no_acne(void** state) {
    (void)state;
    for (sn_light_type type = SN_LIGHT_DIRECTIONAL; type <= SN_LIGHT_POINT; type++) {
        wall_begin(1, 3);
        wall_light light =
            wall_describe_light(type, type == SN_LIGHT_POINT ? 100 : 30, sn_vec3_make(3, 1, 0.2f));
        light.direction = sn_vec3_make(-1, -0.3f, -0.06f);
        light.options.shadows = SN_SHADOWS_ON;
        light.options.shadow_softness = 8;
        wall_add_light(&light);
        assert_true(wall_check(0).lit > 1000);
    }
}

static void edges_are_as_soft_as_asked(void** state) {
    (void)state;
    int widths[2] = {0};
    for (int i = 0; i < 2; i++) {
        wall_begin(1, 3);
        wall_light sun = wall_describe_light(SN_LIGHT_DIRECTIONAL, 3, sn_vec3_make(0, 0, 0));
        sun.options.shadow_size = 64;
        sun.options.shadow_softness = i == 0 ? 1 : 4;
        wall_add_light(&sun);
        wall_add_blocker(wall_describe_blocker(-1.5f, 0, 2, 1.5f));
        canvas_take_picture();
        uint8_t last = 0, lit = canvas_get_pixel(1.9f, 0)[0];
        for (int column = 8; column < CANVAS_SIDE; column++) {
            uint8_t level = canvas_get_pixel(((float)column + 0.5f) * CANVAS_PIXEL - 2, 0)[0];
            assert_true(level + 1 >= last);
            widths[i] += level > 1 && level + 1 < lit;
            last = level;
        }
    }
    assert_true(widths[0] <= 3 && widths[1] >= 7);
}

static sn_entity hide(sn_entity entity) {
    assert_succeeds(sn_scene_set_mask(canvas.scene, entity, BLOCKER_MASK, canvas.error));
    return entity;
}

// The clip's joint moves the tile, and a morph target halves it.
static void a_shadow_lies_where_the_pose_puts_the_mesh(void** state) {
    (void)state;
    static const sn_vec3 inwards[] = {{1, 1, 0}, {-1, 1, 0}, {-1, -1, 0}, {1, -1, 0}};
    test_tile tile = tile_describe(1, 1, 1);
    tile_add_joint(&tile);
    tile.primitive.target_count = 1;
    tile.primitive.targets = &(sn_morph_target){.positions = inwards};
    tile.morph_weights = &(float){0.5f};
    tile.channel = &(sn_channel){.node = {1},
                                 .property = SN_PROPERTY_TRANSLATION,
                                 .key_count = 2,
                                 .times = (float[]){0, 2},
                                 .value_count = 6,
                                 .values = (float[]){0, 0, 0, 4, 2, 0}};
    sn_model* model = tile_build(&tile);
    wall_light sun = describe_sun();
    sun.options.shadow_size = 512; // a crowd's bounds hold all that its clips can do
    wall_begin(1, 3);
    wall_add_light(&sun);
    hide(tile_place_model(model, 0, 0, 1));
    wall_expect_blocker(wall_describe_blocker(2, 1, 1, 0.5f));

    // The second member is out of view.
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = model;
    options.mask = BLOCKER_MASK;
    options.animation.first.clip.index = 0;
    sn_entity crowd;
    assert_succeeds(sn_scene_add_crowd(canvas.scene, &options, 2, &crowd, canvas.error));
    sn_model_release(model);
    sn_transform places[] = {SN_TRANSFORM_IDENTITY, SN_TRANSFORM_IDENTITY};
    places[0].translation = sn_vec3_make(-2, 0.5f, 1);
    places[1].translation = sn_vec3_make(2, 0, 5);
    assert_succeeds(sn_scene_move_members(canvas.scene, crowd, 0, 2, places, canvas.error));
    wall_expect_blocker(wall_describe_blocker(0, 1.5f, 1, 0.5f));
    wall_expect_blocker(wall_describe_blocker(4, 1, 5, 0.5f));
    wall_light lamp = wall_describe_light(SN_LIGHT_SPOT, 4, sn_vec3_make(0, 2, 3));
    lamp.options.shadows = SN_SHADOWS_ON;
    wall_add_light(&lamp);

    sn_scene_update(canvas.scene, 1);
    assert_true(wall_check(MARGIN).shadowed > 110);
    sn_frame_stats drawn;
    assert_succeeds(sn_renderer_count_drawn(canvas.renderer, &drawn, canvas.error));
    assert_int_equal(drawn.triangles, 2);
}

static void holes_let_light_through(void** state) {
    (void)state;
    uint8_t texels[][4] = {
        {255, 255, 255, 255}, {255, 255, 255, 60}, {255, 255, 255, 0}, {255, 255, 255, 200}};
    for (sn_alpha_mode mode = SN_ALPHA_MASK; mode <= SN_ALPHA_BLEND; mode++) {
        begin_in_the_sun();
        test_tile tile = tile_describe(1, 1, 1);
        tile.material.alpha_mode = mode;
        tile.images[SN_MAP_BASE_COLOR] = (sn_image){SN_PIXEL_RGBA8, 2, 2, texels, 1};
        hide(tile_place(&tile, 1, 0.5f, 1));
        wall_expect_blocker(wall_describe_blocker(0.5f, 1, 1, 0.5f));
        wall_expect_blocker(wall_describe_blocker(1.5f, 0, 1, 0.5f));
        assert_true(wall_check(MARGIN).shadowed >= 72);
    }
}

static void masks_choose_what_is_seen_and_what_casts(void** state) {
    (void)state;
    wall_begin(1, 3);
    wall_light sun = describe_sun();
    sun.options.shadow_mask = 1u << 31;
    wall_add_light(&sun);
    wall_blocker blocker = wall_describe_blocker(1, 0.5f, 1, 0.5f);
    blocker.mask = 1u << 31;
    sn_entity entity = wall_add_blocker(blocker);
    wall_add_blocker(wall_describe_blocker(0, -1, 1, 0.5f));
    assert_int_equal(wall_check(MARGIN).shadowed, 36);

    sn_renderer_stats before = canvas_get_stats();
    assert_succeeds(sn_scene_set_casts_shadows(canvas.scene, entity, false, canvas.error));
    wall_forget_blockers();
    assert_int_equal(wall_check(0).lit, CANVAS_SIDE * CANVAS_SIDE);
    canvas.view.mask = 1u << 31;
    canvas_take_picture();
    assert_true(canvas_get_pixel(1, 0.5f)[0] > 100);
    assert_shows(0, -1, 0, 0, 0);
    assert_no_new_content(before);
}

static void a_node_s_mask_narrows_its_entity_s(void** state) {
    (void)state;
    const uint32_t casts = 4;
    test_tile tile = tile_describe(1, 1, 1);
    sn_member member = SN_MEMBER_INIT;
    member.transform.translation = sn_vec3_make(1, 0.5f, 1);
    for (int in_crowd = 0; in_crowd < 2; in_crowd++) {
        wall_begin(1, 3);
        wall_light sun = describe_sun();
        sun.options.shadow_mask = casts | BLOCKER_MASK;
        wall_add_light(&sun);
        sn_entity entity = in_crowd ? tile_place_crowd(&tile, 1, &member) : tile_place(&tile, 1, 0.5f, 1);
        assert_succeeds(sn_scene_set_mask(canvas.scene, entity, WALL_MASK | BLOCKER_MASK, canvas.error));
        assert_succeeds(sn_scene_set_node_mask(canvas.scene, entity, (sn_node_id){0}, casts, canvas.error));
        assert_int_equal(wall_check(0).lit, CANVAS_SIDE * CANVAS_SIDE);
        assert_succeeds(
            sn_scene_set_node_mask(canvas.scene, entity, (sn_node_id){0}, BLOCKER_MASK, canvas.error));
        wall_expect_blocker(wall_describe_blocker(1, 0.5f, 1, 1));
        assert_true(wall_check(MARGIN).shadowed > 150);
        assert_fails(sn_scene_set_node_mask(canvas.scene, entity, (sn_node_id){1}, 1, canvas.error),
                     SN_ERROR_INVALID_ARGUMENT);
    }
}

// Synchronization validation reports uploads that overlap.
static void maps_that_draw_no_part_of_a_crowd_upload_nothing(void** state) {
    (void)state;
    wall_begin(1, 3);
    wall_light sun = describe_sun();
    sun.options.shadow_mask = BLOCKER_MASK;
    for (int i = 0; i < 3; i++) {
        wall_add_light(&sun);
    }
    test_tile tile = tile_describe(1, 1, 1);
    sn_entity crowd = tile_place_crowd(&tile, 1, &(sn_member)SN_MEMBER_INIT);
    hide(crowd);
    assert_succeeds(sn_scene_set_node_mask(canvas.scene, crowd, (sn_node_id){0}, 0, canvas.error));
    assert_int_equal(wall_check(0).lit, CANVAS_SIDE * CANVAS_SIDE);
}

static void a_crowd_in_tiny_chunks_casts_the_same_shadows(void** state) {
    (void)state;
    begin_in_the_sun();
    sn_member members[5];
    for (size_t i = 0; i < SN_COUNT_OF(members); i++) {
        sn_vec3 at = {(float)(i % 3) - 0.5f, 0.7f * (float)i - 1.2f, 0.5f};
        members[i] = (sn_member)SN_MEMBER_INIT;
        members[i].transform.translation = at;
        members[i].transform.scale = sn_vec3_make(0.3f, 0.3f, 0.3f);
        wall_expect_blocker(wall_describe_blocker(at.x, at.y, at.z, 0.3f));
    }
    test_tile tile = tile_describe(1, 1, 1);
    hide(tile_place_crowd(&tile, SN_COUNT_OF(members), members));
    assert_true(wall_check(MARGIN).shadowed >= 20);
    canvas_keep();

    uint64_t usual = canvas.renderer->options.chunk_bytes;
    canvas.renderer->options.chunk_bytes = 2 * sizeof(sn_affine); // so two members at most
    canvas_take_picture();
    canvas.renderer->options.chunk_bytes = usual;
    assert_int_equal(canvas_count_changes(0), 0);
}

static void only_the_sun_casts_unless_told_otherwise(void** state) {
    (void)state;
    wall_begin(1, 3);
    wall_light lights[] = {describe_sun(), describe_sun(),
                           wall_describe_light(SN_LIGHT_POINT, 9, sn_vec3_make(0, 0, 3))};
    lights[0].light.color = sn_vec3_make(1, 0, 0);
    lights[1].light.color = sn_vec3_make(0, 1, 0);
    lights[1].options.shadows = SN_SHADOWS_OFF;
    lights[2].light.color = sn_vec3_make(0, 0, 1);
    for (size_t i = 0; i < SN_COUNT_OF(lights); i++) {
        wall_add_light(&lights[i]);
    }
    wall_add_blocker(wall_describe_blocker(1, 0.5f, 1, 0.5f));
    assert_int_equal(wall_check(MARGIN).shadowed, 36);
    canvas.view.shadows = false;
    assert_int_equal(wall_check(0).shadowed, 0);
}

static void a_sun_and_twelve_spots_of_which_six_cast(void** state) {
    (void)state;
    wall_begin(1, 3);
    wall_light sun = describe_sun();
    sun.light.intensity = 0.5f;
    wall_add_light(&sun);
    for (int i = 0; i < 12; i++) {
        float angle = (float)i * SN_PI / 6;
        wall_light spot =
            wall_describe_light(SN_LIGHT_SPOT, 3, sn_vec3_make(2 * cosf(angle), 2 * sinf(angle), 2));
        spot.direction = sn_vec3_sub(sn_vec3_make(0, 0, 1), spot.position);
        spot.light.color = sn_vec3_make(1, (float)(i % 3) / 2, (float)(i % 4) / 3);
        spot.options.shadows = i % 2 ? SN_SHADOWS_ON : SN_SHADOWS_OFF;
        spot.options.shadow_size = i % 4 == 1 ? 256 : 512;
        wall_add_light(&spot);
    }
    wall_add_blocker(wall_describe_blocker(0, 0, 0.8f, 0.3f));
    assert_true(wall_check(1.5f).shadowed > 50); // low lights stretch their texels
    assert_int_equal(sn_frame_get_stats(canvas.frame)->shadow_maps, 7);
}

static void cascades_hold_near_and_far_shadows(void** state) {
    (void)state;
    wall_begin(1, 400);
    wall_light sun = describe_sun();
    sun.options.shadow_size = 512;
    wall_add_light(&sun);
    wall_add_blocker(wall_describe_blocker(0.5f, -1.2f, 0.4f, 0.3f));
    wall_add_blocker(wall_describe_blocker(0, 2, 1, 1.5f));
    wall_add_blocker(wall_describe_blocker(30, 35, 20, 15));
    look_from_the_side();
    canvas.view.target = sn_vec3_make(0, 1.5f, 0);
    assert_true(wall_check(1.5f).shadowed > 20);
    assert_true(sn_frame_get_stats(canvas.frame)->shadow_maps >= 3);
}

// From above, with a sun that is as strong on the ground as the white environment.
static void the_ground_catches_shadows_on_any_background(void** state) {
    (void)state;
    test_tile tile = tile_describe(0, 0, 0);
    sn_entity entity = tile_place(&tile, 1, 3, 0);
    tile_turn(entity, sn_vec3_make(1, 0, 0), -90);
    tile_scale(entity, 0.75f, 0.75f, 1);
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.transform.rotation = sn_quat_look_along(sn_vec3_make(-1, -1, 0));
    wall_light sun = wall_describe_light(SN_LIGHT_DIRECTIONAL, SN_PI * sqrtf(2), sn_vec3_make(0, 0, 0));
    assert_succeeds(sn_scene_add(canvas.scene, &options, &entity, canvas.error));
    assert_succeeds(sn_scene_set_light(canvas.scene, entity, &sun.light, &sun.options, canvas.error));
    sn_ground ground = SN_GROUND_INIT;
    ground.height = 2;
    assert_succeeds(sn_scene_set_ground(canvas.scene, &ground, canvas.error));
    canvas.view.eye = sn_vec3_make(0, 2 + CANVAS_DISTANCE, 0);
    canvas.view.half_height = 2;

    for (sn_projection projection = SN_PERSPECTIVE; projection <= SN_ORTHOGRAPHIC; projection++) {
        canvas.view.projection = projection;
        canvas.view.background = SN_BACKGROUND_TRANSPARENT;
        canvas_take_picture();
        assert_near(canvas_get_pixel(-0.5f, 0)[3], 127.5, 2);
        assert_shows(-0.5f, 0, 0, 0, 0);
        assert_int_equal(canvas_get_pixel(-1, 0)[3], 0);
        assert_int_equal(canvas_get_pixel(0.5f, 0)[3], 255);
    }
    assert_near(canvas_sum(3), 12 * 12 + 8 * 12 * 0.5, 2);
    canvas.view.background = SN_BACKGROUND_COLOR;
    canvas.view.background_color = sn_vec3_make(1, 0, 1);
    ground.opacity = 0.5f;
    assert_succeeds(sn_scene_set_ground(canvas.scene, &ground, canvas.error));
    canvas_take_picture();
    assert_shows(-0.5f, 0, 0.75f, 0, 0.75f);
    assert_shows_near(-1, 0, 1, 0, 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(light_falls_off_with_the_square_of_the_distance),
        canvas_test(falloff_range_and_colour_can_be_chosen),
        canvas_test(a_spot_fades_between_its_two_cones),
        canvas_test(clustering_loses_no_light),
        canvas_test(a_clip_drives_a_model_s_light),
        canvas_test(shadows_are_right_at_any_scale),
        canvas_test(grazing_light_leaves_no_acne),
        canvas_test(edges_are_as_soft_as_asked),
        canvas_test(a_shadow_lies_where_the_pose_puts_the_mesh),
        canvas_test(holes_let_light_through),
        canvas_test(masks_choose_what_is_seen_and_what_casts),
        canvas_test(a_node_s_mask_narrows_its_entity_s),
        canvas_test(maps_that_draw_no_part_of_a_crowd_upload_nothing),
        canvas_test(a_crowd_in_tiny_chunks_casts_the_same_shadows),
        canvas_test(only_the_sun_casts_unless_told_otherwise),
        canvas_test(a_sun_and_twelve_spots_of_which_six_cast),
        canvas_test(cascades_hold_near_and_far_shadows),
        canvas_test(the_ground_catches_shadows_on_any_background),
    };
    return run_picture_tests(tests);
}
