// Which members the GPU finds visible, and that its copy of them is always the frame's.
#include "render/muster.h"
#include "render/tile.h"

#include <math.h>

enum {
    COUNT = 4 * SN_BLOCK_MEMBERS
};

#define TILE_RADIUS 1.4142136f

static sn_entity add_tiles(uint32_t count) {
    test_tile tile = tile_describe(1, 1, 1);
    return add_crowd(tile_build(&tile), count);
}

static void place(sn_entity crowd, uint32_t member, sn_vec3 position, float scale) {
    sn_transform transform = {position, SN_QUAT_IDENTITY, {scale, scale, scale}};
    assert_succeeds(sn_scene_move_members(canvas.scene, crowd, member, 1, &transform, canvas.error));
}

// The view sees as far to each side as it is ahead, from the origin down -Z.
static void look_from_origin(void) {
    canvas.view.eye = (sn_vec3){0, 0, 0};
    canvas.view.target = (sn_vec3){0, 0, -1};
    canvas.view.fov_y = SN_PI / 2;
    canvas_extract();
}

static void members_outside_the_frustum_are_culled(void** state) {
    (void)state;
    sn_entity crowd = add_tiles(COUNT);
    static float clearances[COUNT]; // how far each ball is outside the frustum
    uint64_t seed = 1;
    for (uint32_t i = 0; i < COUNT; i++) {
        sn_vec3 position = sn_quat_rotate(test_random_rotation(&seed), (sn_vec3){20, 0, 0});
        float scale = i % 50 == 0 ? 0 : test_random_float(&seed, -3, 3);
        place(crowd, i, position, scale);
        float beyond = (fmaxf(fabsf(position.x), fabsf(position.y)) + position.z) / sqrtf(2);
        clearances[i] = scale == 0 ? 1 : fmaxf(beyond, position.z) - TILE_RADIUS * fabsf(scale);
    }
    look_from_origin();
    const uint32_t first = 100, count = COUNT - 300;
    muster taken = muster_take(canvas.renderer, canvas.frame, first, count);
    assert_in_range(taken.count, count / 6, count / 3);
    for (uint32_t v = 0; v < taken.count; v++) {
        uint32_t member = taken.members[v].member, before = v > 0 ? taken.members[v - 1].member : 0;
        assert_in_range(member, first, first + count - 1);
        assert_true(clearances[member] < 0.01f);
        assert_true(member > before ||
                    (member - first) / CROWD_GROUP_SIZE != (before - first) / CROWD_GROUP_SIZE);
        clearances[member] = 1;
    }
    for (uint32_t i = first; i < first + count; i++) {
        assert_true(clearances[i] >= 0);
    }
    muster_free(&taken);

    tile_move(crowd, 0, 0, 100);
    look_from_origin();
    taken = muster_take(canvas.renderer, canvas.frame, 0, COUNT);
    assert_int_equal(taken.count, 0);
    muster_free(&taken);
}

static void a_visible_member_has_its_tint_and_its_size_in_pixels(void** state) {
    (void)state;
    const float focal = CANVAS_SIDE / 2.0f, units[] = {1, 1e-22f, 1e22f};
    for (size_t i = 0; i < SN_COUNT_OF(units); i++) {
        canvas_clear();
        sn_entity crowd = add_tiles(3);
        sn_member tinted = SN_MEMBER_INIT;
        tinted.tint = (sn_vec4){1, 0.5f, 2, 0};
        assert_succeeds(sn_scene_set_members(canvas.scene, crowd, 0, 1, &tinted, canvas.error));
        place(crowd, 0, (sn_vec3){0, 0, -100}, 2);
        place(crowd, 1, (sn_vec3){750, 0, -1000}, -1);
        place(crowd, 2, (sn_vec3){0, 0, 1}, 1);
        tile_scale(crowd, units[i], units[i], units[i]);
        look_from_origin();
        muster taken = muster_take(canvas.renderer, canvas.frame, 0, 3);
        assert_int_equal(taken.count, 3);
        assert_memory_equal(taken.members[0].tint, ((uint16_t[]){0x3c00, 0x3800, 0x4000, 0}), 8);
        assert_near(taken.members[0].pixels_per_unit / (2 * focal / (100 - 2 * TILE_RADIUS)), 1.001, 0.001);
        assert_near(taken.members[1].pixels_per_unit / (1.25 * focal / (1000 - TILE_RADIUS)), 1.001, 0.001);
        assert_true(taken.members[2].pixels_per_unit > 1e20f && isfinite(taken.members[2].pixels_per_unit));
        muster_free(&taken);
    }
}

static void check_copy(sn_renderer* renderer, const sn_frame* frame) {
    const sn_members* members = frame->crowds.items[0].members;
    muster taken = muster_take(renderer, frame, 0, members->count);
    assert_int_equal(taken.count, members->count);
    for (uint32_t v = 0; v < taken.count; v++) {
        assert_near(taken.transforms[v].rows[0].w,
                    sn_members_get_transform(members, taken.members[v].member)->translation.x, 0);
    }
    muster_free(&taken);
}

static void two_renderers_draw_any_frames_in_any_order(void** state) {
    (void)state;
    sn_renderer_options options = canvas_get_options();
    sn_renderer* renderers[2] = {canvas.renderer, NULL};
    assert_succeeds(sn_renderer_create(canvas.context, &options, &renderers[1], canvas.error));
    assert_succeeds(
        sn_renderer_set_environment(renderers[1], canvas_get_panorama(CANVAS_WHITE), canvas.error));
    renderers[1]->crowds.page_members = 2 * SN_BLOCK_MEMBERS;
    sn_entity crowd = add_tiles(COUNT);
    sn_frame* frames[4];
    uint64_t seed = 2;
    for (uint32_t step = 0; step < 120; step++) {
        if (step < 4) {
            assert_succeeds(sn_frame_create(canvas.context, &frames[step], canvas.error));
        }
        if (step % 5 == 4) {
            sn_member newcomer = SN_MEMBER_INIT;
            newcomer.transform.translation.x = (float)step / 120;
            assert_succeeds(sn_scene_resize_crowd(canvas.scene, crowd, 1 + test_random(&seed) % COUNT,
                                                  &newcomer, canvas.error));
        }
        place(crowd, test_random(&seed) % sn_scene_get_member_count(canvas.scene, crowd),
              (sn_vec3){-(float)step / 120, 0, 0}, 1);
        assert_succeeds(sn_scene_extract(canvas.scene, &canvas.view, frames[step % 4], canvas.error));
        if (step >= 3) {
            sn_renderer* renderer = renderers[test_random(&seed) % 2];
            check_copy(renderer, frames[test_random(&seed) % 4]);
        }
    }
    for (int i = 0; i < 4; i++) {
        sn_frame_destroy(frames[i]);
    }
    sn_renderer_destroy(renderers[1]);
}

static void a_failed_preparation_leaves_no_stale_copy(void** state) {
    (void)state;
    sn_entity crowd = add_tiles(COUNT);
    sn_status status = SN_ERROR_OUT_OF_MEMORY;
    long attempt = 0;
    for (; status == SN_ERROR_OUT_OF_MEMORY; attempt++) {
        place(crowd, 7, (sn_vec3){(float)attempt / 100, 0, 0}, 1);
        sn_entity other = add_tiles(1);
        canvas_extract();
        test_fail_allocation(canvas.fixture, attempt);
        status = sn_renderer_prepare(canvas.renderer, canvas.frame, canvas.error);
        test_fail_allocation(canvas.fixture, -1);
        check_copy(canvas.renderer, canvas.frame);
        sn_scene_remove(canvas.scene, other);
    }
    assert_succeeds(status);
    assert_true(attempt > 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(members_outside_the_frustum_are_culled),
        canvas_test(a_visible_member_has_its_tint_and_its_size_in_pixels),
        canvas_test(two_renderers_draw_any_frames_in_any_order),
        canvas_test(a_failed_preparation_leaves_no_stale_copy),
    };
    return run_picture_tests(tests);
}
