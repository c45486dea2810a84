// Unlit materials, texture transforms, visibility, copies, variants and driven values, alone and in crowds.
#include "render/tile.h"

#include <sinew/crowd.h>

static const float two_times[] = {0, 1};

static test_tile describe_unlit(float red, float green, float blue) {
    test_tile tile = tile_describe(red, green, blue);
    tile.material.shading = SN_SHADING_UNLIT;
    return tile;
}

static test_tile describe_quarters(void) {
    test_tile tile = describe_unlit(1, 1, 1);
    tile.images[SN_MAP_BASE_COLOR] = tile_get_quarters();
    return tile;
}

// Makes a crowd of one member, at the origin, the whole scene.
static sn_entity show_in_crowd(const test_tile* tile) {
    canvas_clear();
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = tile_build(tile);
    options.animation.first.clip.index = tile->channel ? 0 : SN_NONE;
    sn_entity crowd;
    assert_succeeds(sn_scene_add_crowd(canvas.scene, &options, 1, &crowd, canvas.error));
    sn_model_release(options.model);
    canvas_take_picture();
    return crowd;
}

static sn_entity (*const ways_to_show[])(const test_tile* tile) = {tile_show, show_in_crowd};

static void hold_clip(sn_entity entity, double time) {
    sn_animation animation = SN_ANIMATION_INIT;
    animation.first = (sn_playback){.clip = {0}, .time = time};
    assert_succeeds(sn_scene_set_animation(canvas.scene, entity, &animation, canvas.error));
}

static void unlit_shows_the_base_colour_alone(void** state) {
    (void)state;
    canvas_set_light(CANVAS_COMPASS);
    test_tile tile = describe_quarters();
    tile.material.values.emissive = sn_vec3_make(1, 1, 1);
    tile.images[SN_MAP_EMISSIVE] = tile.images[SN_MAP_OCCLUSION] = tile_get_quarters();
    for (int way = 0; way < 2; way++) {
        ways_to_show[way](&tile);
        tile_check_quarters(0, 0);
    }
}

// The left half of the image, turned a quarter clockwise.
static void uvs_are_scaled_then_turned_then_offset(void** state) {
    (void)state;
    test_tile tile = describe_quarters();
    tile.material.values.uv_transforms[SN_MAP_BASE_COLOR] = (sn_uv_transform){{0, 1}, SN_PI / 2, {1, 0.5f}};
    for (int way = 0; way < 2; way++) {
        ways_to_show[way](&tile);
        for (int row = 0; row < 2; row++) {
            assert_shows(-0.5f, (float)row - 0.5f, 0, 0, 1);
            assert_shows(0.5f, (float)row - 0.5f, 1, 0, 0);
        }
    }
}

static void each_map_has_its_own_transform(void** state) {
    (void)state;
    test_tile tile = tile_describe(0.5f, 0.5f, 0.5f);
    tile.images[SN_MAP_BASE_COLOR] = tile.images[SN_MAP_EMISSIVE] = tile_get_quarters();
    tile.material.values.emissive = sn_vec3_make(0.25f, 0.25f, 0.25f);
    tile.material.values.uv_transforms[SN_MAP_EMISSIVE].offset.y = 0.5f;
    tile_show(&tile);
    assert_shows(-0.5f, 0.5f, 0.5f, 0, 0.25f);
}

static void a_scale_chooses_the_mip_level(void** state) {
    (void)state;
    test_tile tile = describe_quarters();
    tile.sampler = (sn_sampler){0};
    tile.material.values.uv_transforms[SN_MAP_BASE_COLOR].scale = (sn_vec2){40.3f, 40.3f};
    tile_show(&tile);
    for (int pixel = 0; pixel < 4; pixel++) {
        assert_shows((float)pixel * CANVAS_PIXEL, 0.3f, 0.5f, 0.5f, 0.5f);
    }
}

static void masks_are_transformed(void** state) {
    (void)state;
    test_tile tile = describe_unlit(1, 1, 1);
    tile.images[SN_MAP_BASE_COLOR] = (sn_image){.width = 2,
                                                .height = 1,
                                                .format = SN_PIXEL_RGBA8,
                                                .pixels = (uint8_t[]){255, 255, 255, 255, 255, 255, 255, 0}};
    tile.material.alpha_mode = SN_ALPHA_MASK;
    tile.material.values.uv_transforms[SN_MAP_BASE_COLOR].offset.x = 0.5f;
    tile_show(&tile);
    assert_shows(-0.5f, 0, 0, 0, 0);
    assert_shows(0.5f, 0, 1, 1, 1);
}

static void an_instance_can_move_any_texture(void** state) {
    (void)state;
    test_tile tile = describe_quarters();
    sn_entity entity = tile_show(&tile);
    tile.material.values.uv_transforms[SN_MAP_BASE_COLOR].offset.x = 0.5f;
    tile_override_values(entity, &tile.material.values);
    canvas_take_picture();
    assert_shows(-0.5f, 0.5f, 0, 1, 0);

    sn_renderer_stats before = canvas_get_stats();
    tile.material.values.uv_transforms[SN_MAP_BASE_COLOR].offset = (sn_vec2){0, 0.5f};
    tile_override_values(entity, &tile.material.values);
    canvas_take_picture();
    assert_shows(-0.5f, 0.5f, 0, 0, 1);
    assert_no_new_content(before);
}

static void clips_drive_each_instances_values_and_compile_nothing(void** state) {
    (void)state;
    test_tile tile = describe_quarters();
    tile.channel = &(sn_channel){.property = SN_PROPERTY_UV_OFFSET,
                                 .key_count = 2,
                                 .times = two_times,
                                 .value_count = 4,
                                 .values = (float[]){0, 0, 1, 0}};
    sn_model* model = tile_build(&tile);
    tile_place_model(model, -1, 0, 0);
    sn_entity moving = tile_place_model(model, 1, 0, 0);
    sn_model_release(model);
    canvas_take_picture();
    tile_check_quarters(1, 0);

    sn_renderer_stats before = canvas_get_stats();
    hold_clip(moving, 0.5);
    canvas_take_picture();
    tile_check_quarters(-1, 0);
    assert_shows(0.5f, 0.5f, 0, 1, 0);
    assert_int_equal(sn_frame_get_stats(canvas.frame)->draws, 1);
    assert_no_new_content(before);
}

static void showing_a_hidden_node_compiles_nothing(void** state) {
    (void)state;
    test_tile tile = describe_quarters();
    tile.hidden = true;
    tile.channel = &(sn_channel){.property = SN_PROPERTY_VISIBLE,
                                 .interpolation = SN_INTERPOLATION_STEP,
                                 .key_count = 2,
                                 .times = two_times,
                                 .value_count = 2,
                                 .values = two_times};
    show_in_crowd(&tile);
    assert_near(canvas_sum(0), 0, 0);
    sn_entity entity = tile_show(&tile);
    assert_near(canvas_sum(0), 0, 0);
    assert_true(sn_box_is_empty(sn_scene_get_bounds(canvas.scene, entity)));

    sn_renderer_stats before = canvas_get_stats();
    hold_clip(entity, 1);
    canvas_take_picture();
    tile_check_quarters(0, 0);
    assert_true(sn_pose_get_visible(sn_scene_get_pose(canvas.scene, entity), (sn_node_id){0}));
    assert_no_new_content(before);
}

static void copies_are_culled_and_share_a_draw(void** state) {
    (void)state;
    const sn_transform places[] = {{{-1, 1, 0}, SN_QUAT_IDENTITY, {1, 1, 1}},
                                   {{1, 1, 0}, SN_QUAT_IDENTITY, {1, 1, 1}},
                                   {{1, -1, 0}, SN_QUAT_IDENTITY, {-1, 1, 1}},
                                   {{50, 0, 0}, SN_QUAT_IDENTITY, {1, 1, 1}}};
    sn_mat4 copies[4];
    for (int i = 0; i < 4; i++) {
        copies[i] = sn_mat4_from_transform(&places[i]);
    }
    test_tile tile = describe_quarters();
    tile.copy_count = 4;
    tile.copies = copies;
    for (int way = 1; way >= 0; way--) {
        ways_to_show[way](&tile);
        tile_check_quarters(-1, 1);
        tile_check_quarters(1, 1);
        assert_shows(1.5f, -0.5f, 1, 0, 0);
        assert_shows(-0.5f, -0.5f, 0, 0, 0);
    }
    assert_int_equal(sn_frame_get_stats(canvas.frame)->draws, 2); // the mirrored copy has its own
    assert_int_equal(sn_frame_get_stats(canvas.frame)->triangles, 6);
}

static void a_variant_changes_the_material(void** state) {
    (void)state;
    test_tile tile = describe_unlit(1, 0, 0), other = describe_unlit(0, 0, 1);
    tile.variant = &other.material;
    for (int way = 0; way < 2; way++) {
        sn_entity entity = ways_to_show[way](&tile);
        assert_succeeds(sn_scene_set_variant(canvas.scene, entity, (sn_variant_id){0}, canvas.error));
        assert_fails(sn_scene_set_variant(canvas.scene, entity, (sn_variant_id){1}, canvas.error),
                     SN_ERROR_INVALID_ARGUMENT);
        canvas_take_picture();
        assert_shows(0, 0, 0, 0, 1);
        assert_succeeds(sn_scene_set_variant(canvas.scene, entity, (sn_variant_id){SN_NONE}, canvas.error));
        canvas_take_picture();
        assert_shows(0, 0, 1, 0, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(unlit_shows_the_base_colour_alone),
        canvas_test(uvs_are_scaled_then_turned_then_offset),
        canvas_test(each_map_has_its_own_transform),
        canvas_test(a_scale_chooses_the_mip_level),
        canvas_test(masks_are_transformed),
        canvas_test(an_instance_can_move_any_texture),
        canvas_test(clips_drive_each_instances_values_and_compile_nothing),
        canvas_test(showing_a_hidden_node_compiles_nothing),
        canvas_test(copies_are_culled_and_share_a_draw),
        canvas_test(a_variant_changes_the_material),
    };
    return run_picture_tests(tests);
}
