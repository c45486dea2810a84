// The viewer's camera.
#include "support/test.h"

#include "viewer/orbit.h"

static void a_drag_orbits_and_stops_short_of_the_pole(void** state) {
    (void)state;
    orbit camera = {.nearest = 1, .farthest = 10};
    sn_view view = SN_VIEW_INIT;
    sn_input input = {.height = 100, .drag = {50, 0}, .down[SN_KEY_MOUSE_LEFT] = true};
    orbit_update(&camera, &view, &input);
    assert_vec3_near(view.eye, -5, 0, 0, 1e-5);
    input.drag = (sn_vec2){0, 500};
    orbit_update(&camera, &view, &input);
    assert_vec3_near(view.eye, -0.087f, 5, 0, 0.002);
}

static void a_pan_stays_one_until_its_last_movement(void** state) {
    (void)state;
    orbit camera = {.nearest = 1, .farthest = 10};
    sn_view view = SN_VIEW_INIT;
    view.fov_y = SN_PI / 2;
    orbit_update(&camera, &view,
                 &(sn_input){.height = 100, .drag = {10, 0}, .down[SN_KEY_MOUSE_RIGHT] = true});
    orbit_update(&camera, &view, &(sn_input){.height = 100, .drag = {0, 20}});
    assert_vec3_near(view.target, -1, 2, 0, 1e-5);
    assert_vec3_near(view.eye, -1, 2, 5, 1e-5);
}

static void zoom_keeps_to_its_limits(void** state) {
    (void)state;
    orbit camera = {.nearest = 1, .farthest = 10};
    sn_view view = SN_VIEW_INIT;
    orbit_update(&camera, &view, &(sn_input){.height = 100, .scroll = 1000});
    assert_vec3_near(view.eye, 0, 0, 1, 1e-5);
    orbit_update(&camera, &view, &(sn_input){.height = 100, .scroll = -1000});
    assert_vec3_near(view.eye, 0, 0, 10, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drag_orbits_and_stops_short_of_the_pole),
        cmocka_unit_test(a_pan_stays_one_until_its_last_movement),
        cmocka_unit_test(zoom_keeps_to_its_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
