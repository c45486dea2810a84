// Views: those that are refused, and fitting one to a box.
#include "scene/set.h"

#include <math.h>

static void refuses_views_that_show_nothing(void** state) {
    set* s = *state;
    set_place(s, s->rigid, make_translation(0, 0, 0));
    sn_view bad[] = {s->view, s->view, s->view, s->view, s->view, s->view, s->view, s->view};
    bad[0].height = 0;
    bad[1].fov_y = SN_PI;
    bad[2].exposure = -1;
    bad[3].tonemap = (sn_tonemap)4;
    bad[4].eye = bad[4].target;
    bad[5].target.x = NAN;
    bad[6].background_color.y = NAN;
    bad[7].size = 0;
    for (size_t i = 0; i < SN_COUNT_OF(bad); i++) {
        set_extract(s, 1, 1);
        assert_status(s->fixture, sn_scene_extract(s->scene, &bad[i], s->frame, s->error),
                      SN_ERROR_INVALID_ARGUMENT);
        assert_int_equal(sn_frame_get_stats(s->frame)->draws, 0);
    }
}

static void looking_straight_down_has_minus_z_up(void** state) {
    set* s = *state;
    s->view.eye = (sn_vec3){0, 10, 0};
    set_extract(s, 0, 0);
    assert_vec3_near(s->frame->camera.up, 0, 0, -1, 1e-6);
}

// How near the box comes to the picture's edge, which is at 1.
static float get_filled_share(const set* s, sn_box box) {
    const sn_frame_camera* camera = &s->frame->camera;
    float share = 0;
    for (int i = 0; i < 8; i++) {
        sn_vec3 corner = {i & 1 ? box.min.x : box.max.x, i & 2 ? box.min.y : box.max.y,
                          i & 4 ? box.min.z : box.max.z};
        corner = sn_vec3_sub(corner, s->view.eye);
        sn_vec2 clip = {sn_vec3_dot(corner, camera->right) / camera->slope.x,
                        sn_vec3_dot(corner, camera->up) / camera->slope.y};
        float depth = sn_vec3_dot(corner, s->frame->camera.forward);
        assert_true(depth > 0);
        share = fmaxf(share, fmaxf(fabsf(clip.x), fabsf(clip.y)) / depth);
    }
    return share;
}

static void a_fitted_box_fills_the_picture_at_any_scale(void** state) {
    set* s = *state;
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        float size = powf(10, (float)(i % 41 - 20));
        sn_box box = {{size, -size, 0}, {size, 2 * size, 0}};
        box.max.x += size * test_random_float(&seed, 0, 9);
        box.max.z += size * (float)(i % 3);
        s->view.width = 100 + test_random(&seed) % 4000;
        s->view.fov_y = test_random_float(&seed, 0.1f, 2);
        sn_view_fit(&s->view, box);
        set_extract(s, 0, 0);
        assert_near(get_filled_share(s, box), 0.95, 0.04);
    }
}

static void even_a_point_or_nothing_gives_a_usable_view(void** state) {
    set* s = *state;
    const sn_box boxes[] = {
        SN_BOX_EMPTY, {{1, 2, 3}, {1, 2, 3}}, {{1e12f, 1e12f, 1e12f}, {1e12f, 1e12f, 1e12f}}};
    for (size_t i = 0; i < SN_COUNT_OF(boxes); i++) {
        sn_view_fit(&s->view, boxes[i]);
        set_extract(s, 0, 0);
        assert_true(s->view.eye.z > s->view.target.z);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        set_test(refuses_views_that_show_nothing),
        set_test(looking_straight_down_has_minus_z_up),
        set_test(a_fitted_box_fills_the_picture_at_any_scale),
        set_test(even_a_point_or_nothing_gives_a_usable_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
