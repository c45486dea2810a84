// The two rasterisers against each other, and what must hold of both: no cracks, chunks that do not show, and
// levels of detail that do not thin a crowd.
#include "character_data.h"
#include "render/tile.h"

#include <sinew/builder.h>
#include <sinew/crowd.h>
#include <sinew/load.h>

#include <math.h>
#include <stdlib.h>

enum {
    WIDTH = 240,
    HEIGHT = 160,
    PIXEL_COUNT = WIDTH * HEIGHT,
    GRID_SIDE = 5,
    MEMBER_COUNT = GRID_SIDE * GRID_SIDE,
};

static const sn_raster rasterisers[] = {SN_RASTER_HARDWARE, SN_RASTER_COMPUTE};

static sn_renderer_options get_options(sn_raster raster, uint32_t sample_count) {
    sn_renderer_options options = canvas_get_options();
    options.raster = raster;
    options.sample_count = sample_count;
    return options;
}

static void open_renderer(sn_renderer_options options) {
    canvas_open(&options);
    canvas_set_light(CANVAS_COMPASS);
}

static void look(sn_vec3 eye, sn_vec3 target) {
    canvas.view.width = WIDTH;
    canvas.view.height = HEIGHT;
    canvas.view.fov_y = 1;
    canvas.view.background = SN_BACKGROUND_TRANSPARENT;
    canvas.view.eye = eye;
    canvas.view.target = target;
}

static sn_model* load_character(void) {
    sn_model* model;
    assert_succeeds(sn_model_load_memory(canvas.context, sn_character_glb, sn_character_glb_size, NULL,
                                         &model, canvas.error));
    return model;
}

// Every third is mirrored, and every other blends two clips.
static sn_member get_member(const sn_model* model, uint32_t index) {
    uint32_t clip_count = sn_model_get_counts(model)->clips;
    uint32_t row = index / GRID_SIDE, column = index % GRID_SIDE;
    sn_member member = SN_MEMBER_INIT;
    member.transform.translation = (sn_vec3){(float)column - 2, 0, (float)row - 2};
    member.transform.rotation = sn_quat_from_axis_angle((sn_vec3){0, 1, 0}, 0.1f * (float)index);
    member.transform.scale.x = index % 3 == 0 ? -1 : 1;
    if (clip_count > 0) {
        member.animation.first = (sn_playback){{index % clip_count}, true, 1, 0.017 * index};
        member.animation.second = (sn_playback){{(index + 1) % clip_count}, true, 1, 0.2};
        member.animation.blend = index % 2 ? 0.3f : 0;
    }
    return member;
}

static sn_entity add_crowd(const sn_model* model) {
    sn_entity crowd;
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = model;
    assert_succeeds(sn_scene_add_crowd(canvas.scene, &options, MEMBER_COUNT, &crowd, canvas.error));
    for (uint32_t i = 0; i < MEMBER_COUNT; i++) {
        sn_member member = get_member(model, i);
        assert_succeeds(sn_scene_set_members(canvas.scene, crowd, i, 1, &member, canvas.error));
    }
    return crowd;
}

static void add_crowd_as_entities(const sn_model* model) {
    for (uint32_t i = 0; i < MEMBER_COUNT; i++) {
        sn_member member = get_member(model, i);
        sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
        options.model = model;
        options.transform = member.transform;
        options.animation = member.animation;
        assert_succeeds(sn_scene_add(canvas.scene, &options, NULL, canvas.error));
    }
}

static void add_character_crowd(void) {
    sn_model* model = load_character();
    add_crowd(model);
    sn_model_release(model);
}

static double get_covered_share(void) {
    return canvas_sum(3) / PIXEL_COUNT;
}

static sn_frame_stats count_drawn(void) {
    sn_frame_stats drawn;
    assert_succeeds(sn_renderer_count_drawn(canvas.renderer, &drawn, canvas.error));
    return drawn;
}

// Coverage differs in under 0.05% of the pixels, and colour plainly in under `most_recolored` of them.
static void check_like(const sn_image* a, const sn_image* b, double most_recolored) {
    const uint8_t *left = a->pixels, *right = b->pixels;
    uint32_t recovered = 0, recolored = 0;
    for (size_t i = 0; i < PIXEL_COUNT; i++, left += 4, right += 4) {
        recovered += abs(left[3] - right[3]) > 1;
        recolored += abs(left[0] - right[0]) + abs(left[1] - right[1]) + abs(left[2] - right[2]) > 24;
    }
    assert_near((double)recovered / PIXEL_COUNT, 0, 0.0005);
    assert_near((double)recolored / PIXEL_COUNT, 0, most_recolored);
}

static void the_rasterisers_agree(void** state) {
    (void)state;
    const sn_vec3 cameras[][2] = {
        {{0, 4, 7}, {0, 0, 0}},               // the whole crowd
        {{0.5f, 1, 3.5f}, {0, 0.6f, 0}},      // at eye level
        {{0.1f, 1, 2.45f}, {0, 1, 2}},        // a face
        {{0.03f, 0.5f, 2.02f}, {1, 0.6f, 0}}, // from inside a body
    };
    enum {
        CAMERA_COUNT = sizeof cameras / sizeof *cameras
    };
    add_character_crowd();
    // A floor that passes under and behind the eye, and a pane that blends over it all.
    test_tile tile = tile_describe(0.2f, 0.5f, 0.2f);
    sn_entity floor = tile_place(&tile, 0, 0.01f, 0);
    tile_turn(floor, (sn_vec3){1, 0, 0}, -90);
    tile_scale(floor, 2, 50, 1);
    tile.material.alpha_mode = SN_ALPHA_BLEND;
    tile.material.values.base_color.w = 0.5f;
    tile_place(&tile, 0, 0.5f, 0.5f);

    for (uint32_t sample_count = 1; sample_count <= 4; sample_count *= 4) {
        sn_image pictures[2][CAMERA_COUNT];
        for (size_t r = 0; r < 2; r++) {
            open_renderer(get_options(rasterisers[r], sample_count));
            for (size_t i = 0; i < CAMERA_COUNT; i++) {
                look(cameras[i][0], cameras[i][1]);
                canvas_take_picture();
                assert_int_equal(canvas_get_stats().raster, rasterisers[r]);
                assert_true(get_covered_share() > 0.1);
                assert_succeeds(sn_renderer_read(canvas.renderer, &pictures[r][i], canvas.error));
            }
        }
        for (size_t i = 0; i < CAMERA_COUNT; i++) {
            check_like(&pictures[0][i], &pictures[1][i], 0.01);
            sn_image_free(canvas.context, &pictures[0][i]);
            sn_image_free(canvas.context, &pictures[1][i]);
        }
    }
}

static void a_crowd_looks_like_its_members_as_entities(void** state) {
    (void)state;
    sn_model* model = load_character();
    look((sn_vec3){1, 2, 4}, (sn_vec3){1, 0.5f, 0});
    for (size_t r = 0; r < 2; r++) {
        sn_renderer_options options = get_options(rasterisers[r], 1);
        options.lod_pixels = 0;
        open_renderer(options);
        canvas_clear();
        add_crowd_as_entities(model);
        canvas_take_picture();
        canvas_keep();
        sn_frame_stats entities = count_drawn();

        canvas_clear();
        add_crowd(model);
        canvas_take_picture();
        check_like(&canvas.picture, &canvas.kept, 0.001);
        // A member's bound holds for every clip, so it is the looser.
        assert_in_range(count_drawn().entities, entities.entities, MEMBER_COUNT);
        assert_true(count_drawn().triangles >= entities.triangles);
    }
    sn_model_release(model);
}

// A closed, double-sided ball of triangles from tiny to huge: rings crowd towards one pole.
static sn_model* build_uneven_ball(void) {
    enum {
        RINGS = 40,
        SECTORS = 23
    };
    static sn_vec3 positions[(RINGS + 1) * SECTORS];
    static uint32_t indices[RINGS * SECTORS * 6];
    uint64_t seed = 7;
    for (uint32_t ring = 0, *next = indices; ring <= RINGS; ring++) {
        for (uint32_t sector = 0; sector < SECTORS; sector++) {
            float tilt = ring == 0 ? 0 : SN_PI * powf(0.82f, (float)(RINGS - ring));
            float turn = 2 * SN_PI * ((float)sector + test_random_float(&seed, 0, 0.5f)) / SECTORS;
            float radius = ring == RINGS ? 0 : sinf(tilt);
            positions[ring * SECTORS + sector] =
                (sn_vec3){radius * cosf(turn), radius * sinf(turn), -cosf(tilt)};
            uint32_t a = ring * SECTORS + sector, b = ring * SECTORS + (sector + 1) % SECTORS;
            const uint32_t quad[] = {a, b, b + SECTORS, a, b + SECTORS, a + SECTORS};
            for (size_t i = 0; ring < RINGS && i < 6; i++) {
                *next++ = quad[i];
            }
        }
    }
    test_tile ball = tile_describe(1, 1, 1);
    ball.material.double_sided = true;
    ball.primitive = (sn_primitive)SN_PRIMITIVE_INIT;
    ball.primitive.material.index = 0;
    ball.primitive.positions = positions;
    ball.primitive.vertex_count = sizeof positions / sizeof *positions;
    ball.primitive.indices = indices;
    ball.primitive.index_count = sizeof indices / sizeof *indices;
    return tile_build(&ball);
}

static void no_sample_sees_out_of_a_closed_mesh(void** state) {
    (void)state;
    sn_model* ball = build_uneven_ball();
    tile_place_model(ball, 0, 0, 0);
    sn_model_release(ball);
    // The smallest chunks also overflow the queue of large triangles.
    const uint64_t chunk_sizes[] = {0, 64};
    for (size_t i = 0; i < 4; i++) {
        sn_renderer_options options = get_options(SN_RASTER_COMPUTE, i % 2 ? 4 : 1);
        options.chunk_bytes = chunk_sizes[i / 2];
        open_renderer(options);
        uint64_t seed = i;
        for (int view = 0; view < 5; view++) {
            sn_vec3 direction = sn_quat_rotate(test_random_rotation(&seed), (sn_vec3){0, 0, 1});
            sn_vec3 eye = sn_vec3_scale(direction, test_random_float(&seed, 0, 0.7f));
            look(eye, view % 2 ? sn_vec3_cross(direction, (sn_vec3){0, 1, 0}) : (sn_vec3){0, 0, -1});
            canvas_take_picture();
            assert_near(canvas_sum(3), PIXEL_COUNT, 0.01);
        }
    }
}

static void tiny_chunks_give_the_same_picture(void** state) {
    (void)state;
    sn_model* model = load_character();
    add_crowd(model);
    tile_place_model(model, 0.5f, 0, 2.5f);
    tile_place_model(model, -0.5f, 0, 2.5f);
    sn_model_release(model);
    // Blended members are sorted only within a chunk, so these do not overlap.
    test_tile pane = tile_describe(1, 0, 0);
    pane.material.alpha_mode = SN_ALPHA_BLEND;
    pane.material.double_sided = true;
    pane.material.values.base_color.w = 0.5f;
    model = tile_build(&pane);
    sn_entity panes = add_crowd(model);
    for (uint32_t i = 0; i < MEMBER_COUNT; i++) {
        sn_transform place = {{0.2f * (float)i - 2.4f, 0.7f, 0.5f}, SN_QUAT_IDENTITY, {0.08f, 0.6f, 1}};
        assert_succeeds(sn_scene_move_members(canvas.scene, panes, i, 1, &place, canvas.error));
    }
    sn_model_release(model);
    look((sn_vec3){0, 2, 5}, (sn_vec3){0, 0.5f, 0});

    for (size_t r = 0; r < 2; r++) {
        sn_renderer_options options = get_options(rasterisers[r], 1);
        open_renderer(options);
        canvas_take_picture();
        canvas_keep();
        sn_frame_stats whole = count_drawn();
        assert_int_equal(whole.entities, 2 * MEMBER_COUNT + 2);

        options.chunk_bytes = 500;
        open_renderer(options);
        canvas_take_picture();
        assert_in_range(canvas_count_changes(0), 0, 2); // where two triangles are at exactly one depth
        assert_int_equal(count_drawn().entities, whole.entities);
        assert_int_equal(count_drawn().triangles, whole.triangles);
        assert_true(count_drawn().draws > 10 * whole.draws);
    }
}

static void a_frame_with_more_steps_than_marks_is_still_timed(void** state) {
    (void)state;
    canvas_take_picture();
    assert_true(canvas_get_stats().pass_ms[SN_PASS_POSE] == 0);
    test_tile tile = tile_describe(1, 1, 1);
    for (int i = 0; i < 90; i++) {
        tile_place_crowd(&tile, 1, &(sn_member)SN_MEMBER_INIT);
    }
    canvas_take_picture();
    sn_renderer_stats stats = canvas_get_stats();
    assert_true(stats.pass_ms[SN_PASS_POSE] > 0 && stats.gpu_ms >= stats.pass_ms[SN_PASS_POSE]);
}

static void levels_of_detail_save_triangles_and_keep_the_area(void** state) {
    (void)state;
    add_character_crowd();
    const float distances[] = {6, 20, 60};
    enum {
        DISTANCE_COUNT = sizeof distances / sizeof *distances
    };
    double areas[2][DISTANCE_COUNT];
    uint64_t triangles[2][DISTANCE_COUNT];
    for (int uses_levels = 0; uses_levels < 2; uses_levels++) {
        sn_renderer_options options = get_options(SN_RASTER_COMPUTE, 4);
        options.lod_pixels = (float)uses_levels;
        open_renderer(options);
        for (size_t i = 0; i < DISTANCE_COUNT; i++) {
            look((sn_vec3){0, 0.6f * distances[i], distances[i]}, (sn_vec3){0, 0, 0});
            canvas_take_picture();
            areas[uses_levels][i] = canvas_sum(3);
            triangles[uses_levels][i] = count_drawn().triangles;
        }
    }
    for (size_t i = 0; i < DISTANCE_COUNT; i++) {
        assert_near(areas[1][i] / areas[0][i], 1, 0.1);
        assert_int_equal(triangles[0][i], triangles[0][0]);
        assert_true(triangles[1][i] <= (i == 0 ? triangles[0][0] : triangles[1][i - 1]));
    }
    assert_true(triangles[1][DISTANCE_COUNT - 1] < triangles[0][0] / 8);
}

static void each_member_has_its_own_tint(void** state) {
    (void)state;
    test_tile tile = tile_describe(0.8f, 0.8f, 0.8f);
    sn_model* model = tile_build(&tile);
    sn_entity crowd;
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = model;
    assert_succeeds(sn_scene_add_crowd(canvas.scene, &options, 2, &crowd, canvas.error));
    sn_model_release(model);
    sn_member members[] = {SN_MEMBER_INIT, SN_MEMBER_INIT};
    members[0].transform.translation.x = -1;
    members[0].tint = (sn_vec4){1, 0.5f, 0, 1};
    members[1].transform.translation.x = 1;
    members[1].tint = (sn_vec4){0, 0.25f, 1, 1};
    assert_succeeds(sn_scene_set_members(canvas.scene, crowd, 0, 2, members, canvas.error));
    for (size_t r = 0; r < 2; r++) {
        sn_renderer_options drawing = get_options(rasterisers[r], 1);
        canvas_open(&drawing);
        canvas_set_light(CANVAS_WHITE);
        canvas_take_picture();
        assert_shows(-1, 0, 0.8f, 0.4f, 0);
        assert_shows(1, 0, 0, 0.2f, 0.8f);
    }
}

// More materials meet in one workgroup of pixels than its table of bins has rows.
static void every_pixel_finds_its_own_material(void** state) {
    (void)state;
    enum {
        SIDE = 16
    };
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        uint32_t row = i / SIDE, column = i % SIDE;
        uint8_t texel[] = {(uint8_t)(16 * column), (uint8_t)(16 * row), 128, 255};
        test_tile tile = tile_describe(1, 1, 1);
        tile.images[SN_MAP_BASE_COLOR] = (sn_image){SN_PIXEL_RGBA8, 1, 1, texel, 1};
        sn_entity entity =
            tile_place(&tile, ((float)column + 0.5f) * CANVAS_PIXEL, ((float)row + 0.5f) * CANVAS_PIXEL, 0);
        tile_scale(entity, CANVAS_PIXEL / 2, CANVAS_PIXEL / 2, 1);
    }
    sn_renderer_options options = get_options(SN_RASTER_COMPUTE, 4);
    canvas_open(&options);
    canvas_set_light(CANVAS_WHITE);
    canvas_take_picture();
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        uint32_t row = i / SIDE, column = i % SIDE;
        assert_shows(((float)column + 0.5f) * CANVAS_PIXEL, ((float)row + 0.5f) * CANVAS_PIXEL,
                     decode_srgb((uint8_t)(16 * column)), decode_srgb((uint8_t)(16 * row)), decode_srgb(128));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(the_rasterisers_agree),
        canvas_test(a_crowd_looks_like_its_members_as_entities),
        canvas_test(no_sample_sees_out_of_a_closed_mesh),
        canvas_test(tiny_chunks_give_the_same_picture),
        canvas_test(a_frame_with_more_steps_than_marks_is_still_timed),
        canvas_test(levels_of_detail_save_triangles_and_keep_the_area),
        canvas_test(each_member_has_its_own_tint),
        canvas_test(every_pixel_finds_its_own_material),
    };
    return run_picture_tests(tests);
}
