// The camera controller, and the player as a whole.
#include "base/memory.h"
#include "world/yard.h"

#include <sinew/builder.h>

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

static sn_animator* dress(const yard* y, const char* path, bool root_motion) {
    sn_asset_id file;
    assert_ok(y->fixture, sn_assets_load(sn_world_get_assets(y->world), SN_ASSET_MODEL, path, &file, NULL));
    assert_ok(y->fixture, sn_world_set_field(y->world, y->player, SN_COMPONENT_MODEL, "file", &file, NULL));
    sn_animator_component animator;
    sn_world_get_defaults(y->world, SN_COMPONENT_ANIMATOR, &animator);
    animator.locomotion = true;
    animator.root_motion = root_motion;
    set_component(y, y->player, SN_COMPONENT_ANIMATOR, &animator);
    take_step(y, REST);
    return sn_scene_get_animator(sn_world_get_scene(y->world), y->player);
}

static const char* get_clip(const yard* y, const sn_animator* animator) {
    sn_clip_id clip = sn_animator_get_status(animator, 0).playback.clip;
    return sn_model_get_clip(sn_world_get_model(y->world, y->player), clip)->name;
}

// `clips` are those for idling, walking, running and jumping.
static void go_through_the_gaits(test_fixture* fixture, const char* path, const char* const clips[4]) {
    yard y = make_yard(fixture, 60);
    add_solid(&y, SN_SHAPE_BOX, V(0, 0, -8), V(9, 9, 1));
    const sn_animator* animator = dress(&y, path, false);
    const sn_intent intents[] = {REST, {.move = {0, 0.6f}}, RUN, JUMP};
    for (size_t i = 0; i < SN_COUNT_OF(intents); i++) {
        hold(&y, intents[i], 0.3);
        assert_string_equal(get_clip(&y, animator), clips[i]);
    }
    hold(&y, RUN, 1);
    assert_string_equal(get_clip(&y, animator), clips[2]);
    hold(&y, RUN, 1.5); // into the wall
    assert_string_equal(get_clip(&y, animator), clips[0]);
    assert_int_equal(fixture->logged_count, 0);
    sn_world_destroy(y.world);
}

static void the_animator_follows_what_the_character_does(void** state) {
    go_through_the_gaits(*state, SN_BUILTIN_CHARACTER, (const char*[]){"Idle", "Walk", "Run", "Jump"});
}

static void the_knight_can_be_the_player(void** state) {
    test_path path;
    if (!test_find_reference("models/characters/KayKitKnight/Knight.glb", &path)) {
        skip();
    }
    go_through_the_gaits(*state, path.text, (const char*[]){"Idle", "Walking_A", "Running_A", "Jump_Start"});
}

// Its one clip carries it 1.4 along +Z in a second, all in the second half.
static void put_limper(const yard* y, const char* path) {
    sn_builder* builder;
    assert_ok(y->fixture, sn_builder_create(y->fixture->context, &builder, NULL));
    sn_channel channel = {.node = sn_builder_add_node(builder, &(sn_node)SN_NODE_INIT),
                          .key_count = 3,
                          .times = (const float[]){0, 0.5f, 1},
                          .value_count = 9,
                          .values = (const float[]){0, 0, 0, 0, 0, 0, 0, 0, 1.4f}};
    sn_builder_add_clip(builder,
                        &(sn_clip){sizeof(sn_clip), "Walk", .channel_count = 1, .channels = &channel});
    sn_model* model;
    sn_asset_id id;
    assert_ok(y->fixture, sn_builder_finish(builder, &model, &y->fixture->error));
    assert_ok(y->fixture,
              sn_assets_put(sn_world_get_assets(y->world), SN_ASSET_MODEL, path, model, &id, NULL));
}

static void root_motion_moves_the_character_as_far_as_walls_allow(void** state) {
    yard y = make_yard(*state, 60);
    add_solid(&y, SN_SHAPE_BOX, V(0, 0, -4), V(9, 9, 1));
    put_limper(&y, SN_BUILTIN "limper");
    dress(&y, SN_BUILTIN "limper", true);
    get_character(&y)->walk_speed = 1.4f;
    hold(&y, WALK, 0.5);
    assert_vec3_near(get_feet(&y), 0, 0, 0, 1e-5);
    hold(&y, WALK, 0.9);
    assert_vec3_near(get_feet(&y), 0, 0, -1.4f, 0.01);
    hold(&y, WALK, 2);
    assert_vec3_near(get_feet(&y), 0, 0, -3.2f, 0.01);
    sn_world_destroy(y.world);
}

static float get_ankle_height(const yard* y, const char* joint) {
    sn_node_id node = sn_model_find_node(sn_world_get_model(y->world, y->player), joint);
    return sn_scene_get_node_matrices(sn_world_get_scene(y->world), y->player)[node.index].m[13];
}

static void feet_stand_at_different_heights_on_a_kerb(void** state) {
    yard y = make_yard(*state, 60);
    add_solid(&y, SN_SHAPE_BOX, V(1, 0, 0), V(2, 0.16f, 9));
    set_component(&y, y.player, SN_COMPONENT_FEET, NULL);
    dress(&y, SN_BUILTIN_CHARACTER, false);
    hold(&y, REST, 0.3);
    assert_near(get_ankle_height(&y, "LeftFoot") - get_ankle_height(&y, "RightFoot"), 0.08, 0.005);
    assert_ok(y.fixture,
              sn_world_set_field(y.world, y.player, SN_COMPONENT_FEET, "left", &(const char*){"Lef"}, NULL));
    assert_int_equal(y.fixture->logged_count, 1);
    hold(&y, REST, 0.3);
    assert_near(get_ankle_height(&y, "LeftFoot") - get_ankle_height(&y, "RightFoot"), 0, 0.005);
    sn_world_destroy(y.world);
}

// Above a kerb, in the air.
static float jump_and_get_ankle_height(test_fixture* fixture, bool sets_animator) {
    yard y = make_yard(fixture, 60);
    add_solid(&y, SN_SHAPE_BOX, V(1, 0, 0), V(2, 0.16f, 9));
    set_component(&y, y.player, SN_COMPONENT_FEET, NULL);
    dress(&y, SN_BUILTIN_CHARACTER, false);
    hold(&y, REST, 0.3);
    get_character(&y)->gravity = 0;
    get_character(&y)->velocity.y = 0.2f;
    assert_int_equal(hold(&y, REST, 0.25), 15);
    if (sets_animator) {
        set_component(&y, y.player, SN_COMPONENT_ANIMATOR,
                      sn_world_get(y.world, y.player, SN_COMPONENT_ANIMATOR));
    }
    take_step(&y, REST);
    float height = get_ankle_height(&y, "RightFoot");
    sn_world_destroy(y.world);
    return height;
}

static void setting_the_animator_leaves_the_feet_alone(void** state) {
    assert_near(jump_and_get_ankle_height(*state, true), jump_and_get_ankle_height(*state, false), 0);
}

// The entities that the camera has in its picture, with nothing but the player and its hat in the world.
static uint32_t count_seen(const yard* y, sn_entity camera) {
    sn_view view = SN_VIEW_INIT;
    sn_frame* frame;
    assert_ok(y->fixture, sn_frame_create(y->fixture->context, &frame, NULL));
    assert_ok(y->fixture, sn_world_aim_view(y->world, camera, &view, &y->fixture->error));
    assert_ok(y->fixture, sn_scene_extract(sn_world_get_scene(y->world), &view, frame, &y->fixture->error));
    uint32_t count = sn_frame_get_stats(frame)->entities;
    sn_frame_destroy(frame);
    return count;
}

static void only_its_own_eyes_do_not_see_the_body(void** state) {
    yard y = make_yard(*state, 60);
    assert_ok(y.fixture,
              sn_world_set_field(y.world, y.floor, SN_COMPONENT_SHAPE, "mask", &(uint32_t){0}, NULL));
    dress(&y, SN_BUILTIN_CHARACTER, false);
    set_component(&y, spawn_at(y.fixture, y.world, "hat", y.player, 0, 1.6f, 0), SN_COMPONENT_SHAPE, NULL);
    sn_entity camera = add_camera(&y), other = spawn_at(y.fixture, y.world, "other", NO_ENTITY, 0, 1, 5);
    set_component(&y, camera, SN_COMPONENT_CAMERA, NULL);
    set_component(&y, other, SN_COMPONENT_CAMERA, NULL);
    take_step(&y, (sn_intent){.look = {0, -1.2f}});
    for (uint32_t expected = 2, round = 0; round < 3; round++, expected = 2 - expected) {
        assert_int_equal(count_seen(&y, camera), expected);
        assert_int_equal(count_seen(&y, other), 2);
        switch_view(&y);
    }
    sn_world_destroy(y.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(the_camera_orbits_and_the_player_walks_away_from_it),
        fixture_test(a_wall_pushes_the_camera_in_at_once_and_it_comes_back_slowly),
        fixture_test(the_camera_stays_outside_walls),
        fixture_test(the_animator_follows_what_the_character_does),
        fixture_test(the_knight_can_be_the_player),
        fixture_test(root_motion_moves_the_character_as_far_as_walls_allow),
        fixture_test(feet_stand_at_different_heights_on_a_kerb),
        fixture_test(setting_the_animator_leaves_the_feet_alone),
        fixture_test(only_its_own_eyes_do_not_see_the_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
