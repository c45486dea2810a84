// The character controller: floors, walls, steps, slopes and jumps.
#include "base/memory.h"
#include "world/yard.h"

#include <math.h>

#define V sn_vec3_make

static const uint32_t RATES[] = {30, 60, 240};

static void it_walks_runs_turns_and_stops(void** state) {
    yard y = make_yard(*state, 60);
    assert_int_equal(hold(&y, REST, 0.5), 0);
    assert_vec3_near(get_feet(&y), 0, 0, 0, 0);
    hold(&y, WALK, 2);
    assert_vec3_near(get_feet(&y), 0, 0, -3.16f, 0.01);
    assert_near(sn_world_get_matrix(y.world, y.player)->m[10], -1, 1e-3);
    hold(&y, (sn_intent){.move = {0.5f, 0}, .held = SN_ACTION_RUN}, 1);
    assert_vec3_near(get_character(&y)->velocity, 2.25f, 0, 0, 1e-4);
    assert_near(sn_world_get_matrix(y.world, y.player)->m[8], 1, 1e-3);
    hold(&y, REST, 0.2);
    sn_vec3 stopped = get_feet(&y);
    hold(&y, REST, 1);
    assert_vec3_near(get_feet(&y), stopped.x, stopped.y, stopped.z, 0);
    sn_world_destroy(y.world);
}

static void it_stops_at_walls_and_slides_along_them(void** state) {
    yard y = make_yard(*state, 60);
    for (int i = 0; i < 10; i++) { // their seams must not catch it
        add_solid(&y, i % 2 ? SN_SHAPE_BOX : SN_SHAPE_QUAD, V((float)i, 1, i % 2 ? -2.5f : -2), V(1, 2, 1));
    }
    get_character(&y)->run_speed = 300;
    get_character(&y)->acceleration = 1e5f;
    hold(&y, RUN, 0.2);
    assert_vec3_near(get_feet(&y), 0, 0, -1.7f, 0.004);
    assert_vec3_near(get_character(&y)->velocity, 0, 0, 0, 1e-3);
    for (int step = 0; step < 300; step++) {
        take_step(&y, (sn_intent){.move = {0.6f, 0.8f}});
        assert_near(get_character(&y)->velocity.x, 0.96, 1e-3);
    }
    assert_vec3_near(get_feet(&y), 4.8f, 0, -1.7f, 0.01);
    sn_world_destroy(y.world);
}

static void it_rests_in_corners_and_gets_out(void** state) {
    const float half_angles[] = {10 * DEGREE, 45 * DEGREE, 75 * DEGREE};
    for (size_t i = 0; i < SN_COUNT_OF(half_angles); i++) {
        yard y = make_yard(*state, 60);
        for (int side = -1; side <= 1; side += 2) {
            put(&y, add_solid(&y, SN_SHAPE_QUAD, V(0, 0, 0), V(20, 6, 0)), V(0, 0, -5),
                SN_PI / 2 + (float)side * half_angles[i]);
        }
        put(&y, y.player, V(0.2f, 0, 0), 0);
        assert_int_equal(hold(&y, RUN, 3), 0);
        sn_vec3 rest = get_feet(&y);
        assert_vec3_near(rest, 0, 0, -5 + 0.3f / sinf(half_angles[i]), 0.015);
        for (int step = 0; step < 30; step++) {
            take_step(&y, RUN);
            assert_vec3_near(get_feet(&y), rest.x, rest.y, rest.z, 1e-3);
        }
        hold(&y, (sn_intent){.move = {0, -1}}, 1);
        assert_true(get_feet(&y).z > rest.z + 1.5f);
        sn_world_destroy(y.world);
    }
}

static void it_takes_steps_up_to_its_limit(void** state) {
    const float heights[] = {0.03f, 0.2f, 0.35f, 0.37f, 0.6f};
    const sn_intent gaits[] = {{.move = {0, 0.1f}}, WALK, RUN, {.move = {0.95f, 0.25f}}};
    for (size_t i = 0; i < SN_COUNT_OF(heights) * SN_COUNT_OF(RATES); i++) {
        float height = heights[i / SN_COUNT_OF(RATES)];
        yard y = make_yard(*state, RATES[i % SN_COUNT_OF(RATES)]);
        add_solid(&y, SN_SHAPE_BOX, V(0, height / 2, -50.32f), V(100, height, 100));
        for (size_t gait = 0; gait < SN_COUNT_OF(gaits); gait++) {
            put(&y, y.player, V(0, 0, 0), 0);
            set_component(&y, y.player, SN_COMPONENT_CHARACTER, NULL);
            hold(&y, REST, 0.1);
            assert_int_equal(hold(&y, gaits[gait], gait == 0 ? 2.5 : 1), 0);
            assert_near(get_feet(&y).y, height <= 0.35f ? height : 0, 0.003);
        }
        sn_world_destroy(y.world);
    }
}

// With its top at the height `rise`, 3 ahead of its foot, which is 1 ahead of the player.
static yard make_ascent(test_fixture* fixture, uint32_t rate, sn_shape_kind kind, float rise) {
    yard y = make_yard(fixture, rate);
    add_solid(&y, kind, V(0, rise / 2, -2.5f), V(4, rise, 3));
    add_solid(&y, SN_SHAPE_BOX, V(0, rise / 2, -14), V(4, rise, 20));
    return y;
}

// It keeps its pace and never leaves the ground, even against a wall.
static void go_up_and_down(const yard* y, float rise, sn_intent up) {
    double seconds = up.held ? 1.5 : 4;
    float pace = (up.held ? 4.5f : 1.6f) * up.move.y;
    assert_int_equal(hold(y, up, seconds), 0);
    assert_near(get_feet(y).y, rise, 0.003);
    assert_near(get_feet(y).z, -pace * (seconds - pace / 48), 0.25);
    hold(y, REST, 0.3);
    up.move.y *= -1;
    assert_int_equal(hold(y, up, seconds) + hold(y, REST, 0.3), 0);
    assert_near(get_feet(y).y, 0, 0.003);
    assert_near(get_feet(y).z, 0, 0.3);
}

static void it_goes_up_and_down_stairs_and_slopes(void** state) {
    const struct {
        sn_shape_kind kind;
        float rise;
    } ascents[] = {{SN_SHAPE_STAIRS, 1.2f},
                   {SN_SHAPE_STAIRS, 2.4f},
                   {SN_SHAPE_STAIRS, 3.6f},
                   {SN_SHAPE_RAMP, 0.5f},
                   {SN_SHAPE_RAMP, 3.5f}};
    for (size_t i = 0; i < 2 * SN_COUNT_OF(ascents); i++) {
        float rise = ascents[i / 2].rise;
        yard y = make_ascent(*state, RATES[i % 2], ascents[i / 2].kind, rise);
        go_up_and_down(&y, rise, WALK);
        add_solid(&y, SN_SHAPE_BOX, V(0.9f, 5, 0), V(1, 10, 40));
        go_up_and_down(&y, rise, (sn_intent){.move = {0.3f, 0.95f}, .held = SN_ACTION_RUN});
        sn_world_destroy(y.world);
    }
}

static void it_stands_on_a_gentle_slope_and_slides_off_a_steep_one(void** state) {
    yard y = make_ascent(*state, 60, SN_SHAPE_RAMP, 3);
    hold(&y, WALK, 1.5);
    hold(&y, REST, 0.5);
    sn_vec3 rest = get_feet(&y);
    assert_near(rest.y, -rest.z - 1, 0.003); // its feet are on the slope, though the capsule is round
    hold(&y, REST, 2);
    assert_vec3_near(get_feet(&y), rest.x, rest.y, rest.z, 1e-5);
    sn_world_destroy(y.world);

    y = make_ascent(*state, 60, SN_SHAPE_RAMP, 4);
    assert_int_equal(hold(&y, RUN, 1), 0);
    assert_near(get_feet(&y).y, 0, 0.003);
    for (int step = 0; step < 240; step++) { // nor can it hop up
        take_step(&y,
                  (sn_intent){RUN.move, .held = SN_ACTION_RUN | SN_ACTION_JUMP, .pressed = SN_ACTION_JUMP});
        assert_true(get_feet(&y).y < 1.11f);
    }
    put(&y, y.player, V(0, 3.5f, -3), 0);
    hold(&y, REST, 1.5);
    assert_near(get_feet(&y).y, 0, 0.003);
    sn_world_destroy(y.world);
}

// Holds the intent until it lands.
static float measure_jump(const yard* y, sn_intent intent) {
    take_step(y, (sn_intent){.held = intent.held, .pressed = SN_ACTION_JUMP});
    assert_true(get_character(y)->jumped);
    float top = 0;
    for (uint32_t step = 0; !get_character(y)->landed; step++) {
        assert_true(step < y->rate);
        top = fmaxf(top, get_feet(y).y);
        take_step(y, intent);
    }
    assert_int_equal(hold(y, intent, 0.3), 0);
    return top;
}

static void a_jump_is_as_high_as_it_is_held_or_as_the_ceiling(void** state) {
    for (size_t i = 0; i < SN_COUNT_OF(RATES); i++) {
        yard y = make_yard(*state, RATES[i]);
        assert_near(measure_jump(&y, JUMP), 1.1, 0.005);
        assert_near(measure_jump(&y, REST), 0.55, 0.005);
        add_solid(&y, SN_SHAPE_BOX, V(0, 2.5f, 0), V(5, 1, 5));
        assert_near(measure_jump(&y, JUMP), 0.2, 0.005);
        sn_world_destroy(y.world);
    }
}

static void a_jump_may_be_a_little_late_or_early(void** state) {
    for (int late = 0; late < 2; late++) {
        yard y = make_yard(*state, 60);
        add_solid(&y, SN_SHAPE_BOX, V(0, 1.5f, 0), V(2, 3, 2));
        put(&y, y.player, V(0, 3, 0), 0);
        do {
            take_step(&y, RUN);
        } while (get_character(&y)->grounded);
        hold(&y, RUN, late ? 0.15 : 0.05);
        take_step(&y, JUMP);
        assert_int_equal(get_character(&y)->jumped, !late);

        while (get_feet(&y).y > (late ? 2.5f : 0.5f)) {
            take_step(&y, REST);
        }
        do {
            take_step(&y, JUMP);
        } while (!get_character(&y)->landed);
        take_step(&y, JUMP);
        assert_int_equal(get_character(&y)->jumped, !late);
        sn_world_destroy(y.world);
    }
}

static void it_jumps_onto_a_crate_and_out_of_a_crevice(void** state) {
    yard y = make_yard(*state, 60);
    add_solid(&y, SN_SHAPE_BOX, V(0, 0.5f, -3), V(2, 1, 4));
    hold(&y, WALK, 1);
    hold(&y, (sn_intent){WALK.move, .held = SN_ACTION_JUMP}, 1);
    assert_near(get_feet(&y).y, 1, 0.003);

    put(&y, add_solid(&y, SN_SHAPE_RAMP, V(0, 0, 0), V(4, 4, 1)), V(10, 2, -0.5f), 0);
    put(&y, add_solid(&y, SN_SHAPE_RAMP, V(0, 0, 0), V(4, 4, 1)), V(10, 2, 0.5f), SN_PI);
    put(&y, y.player, V(10, 4, 0.3f), 0);
    hold(&y, REST, 1.5);
    assert_int_equal(hold(&y, REST, 0.5), 0);
    take_step(&y, JUMP);
    assert_true(get_character(&y)->jumped);
    sn_world_destroy(y.world);
}

static void it_rides_what_moves_and_is_pushed_by_it(void** state) {
    yard y = make_yard(*state, 60);
    sn_entity lift = add_solid(&y, SN_SHAPE_BOX, V(0, 0, 0), V(2, 0.2f, 2)); // its feet start in this
    for (int step = 0; step <= 120; step++) {
        put(&y, lift, V(0.02f * (float)step, 0.05f * (float)SN_MIN(step, 120 - step), 0), 0);
        assert_int_equal(hold(&y, REST, 1.0 / 60), 0);
    }
    assert_vec3_near(get_feet(&y), 2.4f, 0.1f, 0, 0.003);
    sn_world_despawn(y.world, lift);
    sn_entity door = add_solid(&y, SN_SHAPE_BOX, V(0, 0, 0), V(1, 4, 4));
    for (int step = 0; step <= 60; step++) {
        put(&y, door, V(0.05f * (float)step, 0, 0), 0);
        take_step(&y, REST);
    }
    assert_vec3_near(get_feet(&y), 3.8f, 0, 0, 0.003);
    sn_world_destroy(y.world);
}

static void it_can_be_thrown_steered_and_put_below_a_parent(void** state) {
    yard y = make_yard(*state, 60);
    sn_entity parent = spawn_at(y.fixture, y.world, "parent", NO_ENTITY, 0, 0, 0);
    sn_transform turned = {{3, 1, 2}, sn_quat_from_axis_angle(V(1, 2, 3), 1), {2, 2, 2}};
    assert_ok(y.fixture, sn_world_teleport(y.world, parent, &turned, NULL));
    assert_ok(y.fixture, sn_world_set_parent(y.world, y.player, parent, NO_ENTITY, SN_KEEP_WORLD, NULL));
    sn_entity shield =
        add_solid(&y, SN_SHAPE_BOX, V(0, 1, 0.3f), V(1, 1, 0.1f)); // which is no obstacle to it
    assert_ok(y.fixture, sn_world_set_parent(y.world, shield, y.player, NO_ENTITY, SN_KEEP_WORLD, NULL));

    sn_character_component* character = get_character(&y);
    character->player = false;
    character->move = (sn_vec2){0, 1};
    character->heading = SN_PI / 2;
    hold(&y, RUN, 1);
    assert_vec3_near(get_feet(&y), -1.56f, 0, 0, 0.01);
    assert_near(sn_world_get_matrix(y.world, y.player)->m[8], -1, 1e-3);
    character->velocity.y = 10;
    assert_int_equal(hold(&y, REST, 0.5), 30);
    assert_near(get_feet(&y).y, 2.5, 0.01);
    sn_world_destroy(y.world);
}

// Many characters blunder about in a heap of shapes. Returns the sum of their places.
static sn_vec3 blunder(test_fixture* fixture) {
    yard y = make_yard(fixture, 60);
    uint64_t seed = 11;
    for (uint32_t i = 0; i < 60; i++) {
        sn_vec3 center = V(test_random_float(&seed, -9, 9), 0.2f, 0);
        center.z = test_random_float(&seed, -9, 9);
        sn_transform transform = {center, test_random_rotation(&seed), {1, 1, 1}};
        sn_entity solid = add_solid(&y, i % 8, center, V(1.5f, test_random_float(&seed, 0.3f, 1.5f), 2));
        assert_ok(fixture, sn_world_teleport(y.world, solid, &transform, NULL));
    }
    put(&y, y.player, V(0, 4, 0), 0);
    for (int i = 0; i < 70; i++) {
        sn_entity other = spawn_at(fixture, y.world, "other", NO_ENTITY, (float)(i % 10) * 2 - 9, 3,
                                   floorf((float)i / 10) * 2 - 7);
        set_component(&y, other, SN_COMPONENT_CHARACTER, NULL);
    }
    get_character(&y)->collides_with = 1;
    for (int turn = 0; turn < 6; turn++) {
        float angle = 2.4f * (float)turn;
        hold(&y, (sn_intent){{cosf(angle), sinf(angle)}, .held = test_random(&seed) % 4}, 0.4);
    }
    sn_components all = sn_world_get_all(y.world, SN_COMPONENT_CHARACTER);
    sn_vec3 sum = {0};
    for (uint32_t i = 0; i < all.count; i++) {
        assert_true(get_place(y.world, all.entities[i]).y > -0.05f);
        sum = sn_vec3_add(sum, get_place(y.world, all.entities[i]));
    }
    sn_world_destroy(y.world);
    return sum;
}

static void nobody_falls_through_and_threads_change_nothing(void** state) {
    test_fixture single = {0};
    sn_context_options options = SN_CONTEXT_OPTIONS_INIT;
    options.thread_count = 1;
    assert_ok(&single, sn_context_create(&options, &single.context, &single.error));
    sn_vec3 expected = blunder(&single);
    sn_context_destroy(single.context);
    assert_vec3_near(blunder(*state), expected.x, expected.y, expected.z, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(it_walks_runs_turns_and_stops),
        fixture_test(it_stops_at_walls_and_slides_along_them),
        fixture_test(it_rests_in_corners_and_gets_out),
        fixture_test(it_takes_steps_up_to_its_limit),
        fixture_test(it_goes_up_and_down_stairs_and_slopes),
        fixture_test(it_stands_on_a_gentle_slope_and_slides_off_a_steep_one),
        fixture_test(a_jump_is_as_high_as_it_is_held_or_as_the_ceiling),
        fixture_test(a_jump_may_be_a_little_late_or_early),
        fixture_test(it_jumps_onto_a_crate_and_out_of_a_crevice),
        fixture_test(it_rides_what_moves_and_is_pushed_by_it),
        fixture_test(it_can_be_thrown_steered_and_put_below_a_parent),
        fixture_test(nobody_falls_through_and_threads_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
