// The camera controller, and the player as a whole.
#include "base/memory.h"
#include "world/yard.h"

#include <math.h>

#define V sn_vec3_make

static sn_entity add_camera(const yard* y) {
    sn_entity camera = spawn_at(y->fixture, y->world, "camera", NO_ENTITY, 0, 0, 0);
    set_component(y, camera, SN_COMPONENT_CAMERA_CONTROLLER, NULL);
    sn_camera_controller_component* controller =
        sn_world_get(y->world, camera, SN_COMPONENT_CAMERA_CONTROLLER);
    controller->pitch = 0;
    return camera;
}

static void switch_view(const yard* y) {
    take_step(y, (sn_intent){.pressed = sn_world_get_action(y->world, "view")});
    hold(y, REST, 0.5);
}

static void the_camera_orbits_and_the_player_walks_away_from_it(void** state) {
    yard y = make_yard(*state, 60);
    sn_entity camera = add_camera(&y);
    take_step(&y, REST);
    assert_vec3_near(get_place(y.world, camera), 0, 1.62f, 4, 1e-5);
    take_step(&y, (sn_intent){.look = {SN_PI / 2, -SN_PI / 6}});
    assert_vec3_near(get_place(y.world, camera), -4 * cosf(SN_PI / 6), 3.62f, 0, 1e-4);
    hold(&y, WALK, 1);
    assert_vec3_near(get_feet(&y), 1.56f, 0, 0, 0.01);
    take_step(&y, (sn_intent){.look = {0, -3}});
    assert_near(sn_world_get_matrix(y.world, camera)->m[9], sinf(75 * DEGREE), 1e-5);

    switch_view(&y);
    sn_vec3 feet = get_feet(&y);
    assert_vec3_near(get_place(y.world, camera), feet.x, 1.62f, feet.z, 1e-4);
    hold(&y, (sn_intent){.move = {1, 0}}, 0.5); // in first person it steps aside without turning
    assert_true(get_feet(&y).z > 0.7f);
    assert_near(sn_world_get_matrix(y.world, y.player)->m[8], 1, 1e-5);
    assert_near(get_place(y.world, camera).z, get_feet(&y).z, 1e-5);
    sn_world_destroy(y.world);
}

static void a_wall_pushes_the_camera_in_at_once_and_it_comes_back_slowly(void** state) {
    yard y = make_yard(*state, 60);
    sn_entity camera = add_camera(&y);
    take_step(&y, REST);
    sn_entity wall = add_solid(&y, SN_SHAPE_QUAD, V(0, 2, 2), V(9, 4, 0));
    take_step(&y, REST);
    assert_near(get_place(y.world, camera).z, 1.79, 1e-4);
    sn_world_despawn(y.world, wall);
    hold(&y, REST, 0.1);
    assert_near(get_place(y.world, camera).z, 2.5, 0.1);
    hold(&y, REST, 2);
    assert_near(get_place(y.world, camera).z, 4, 0.01);
    sn_world_destroy(y.world);
}

// A low room of thin walls, with a pillar and stairs that lead into the ceiling.
static void build_room(const yard* y) {
    for (int side = 0; side < 4; side++) {
        float angle = SN_PI / 2 * (float)side;
        put(y, add_solid(y, SN_SHAPE_QUAD, V(0, 0, 0), V(6, 6, 0)), V(3 * sinf(angle), 0, 3 * cosf(angle)),
            angle);
    }
    add_solid(y, SN_SHAPE_PLANE, V(0, 2.4f, 0), V(6, 0, 6));
    add_solid(y, SN_SHAPE_CYLINDER, V(1, 1, 1), V(0.6f, 4, 0.6f));
    add_solid(y, SN_SHAPE_STAIRS, V(-2, 0.7f, -2), V(2, 1.4f, 2));
}

static void the_camera_stays_outside_walls(void** state) {
    yard y = make_yard(*state, 60);
    build_room(&y);
    sn_entity camera = add_camera(&y);
    ((sn_camera_controller_component*)sn_world_get(y.world, camera, SN_COMPONENT_CAMERA_CONTROLLER))->side =
        0.5f;
    uint64_t seed = 5, view = sn_world_get_action(y.world, "view");
    sn_intent intent = REST;
    float farthest = 0;
    for (int step = 0; step < 3000; step++) {
        if (step % 30 == 0) {
            intent.move.x = test_random_float(&seed, -1, 1);
            intent.move.y = test_random_float(&seed, -1, 1);
            intent.look.x = test_random_float(&seed, -0.15f, 0.15f);
            intent.look.y = test_random_float(&seed, -0.05f, 0.05f);
            intent.held = test_random(&seed) % 4;
        }
        intent.pressed = step % 400 == 399 ? view : 0;
        take_step(&y, intent);

        sn_query lens = SN_QUERY_INIT;
        lens.start = get_place(y.world, camera);
        lens.radius = 0.199f;
        lens.ignored = y.player;
        assert_int_equal(sn_world_overlap(y.world, &lens, NULL, 0), 0);
        assert_true(fabsf(lens.start.x) < 3 && fabsf(lens.start.z) < 3 && fabsf(lens.start.y - 1.2f) < 1.2f);
        assert_true(hypotf(lens.start.x - 1, lens.start.z - 1) > 0.49f);
        farthest = fmaxf(farthest, sn_vec3_length(sn_vec3_sub(lens.start, get_feet(&y))));
    }
    assert_true(farthest > 3);
    sn_world_destroy(y.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(the_camera_orbits_and_the_player_walks_away_from_it),
        fixture_test(a_wall_pushes_the_camera_in_at_once_and_it_comes_back_slowly),
        fixture_test(the_camera_stays_outside_walls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
