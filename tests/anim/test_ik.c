// Limbs, looks and feet, against answers from geometry.
#include "anim/walker.h"

#include <math.h>
#include <string.h>

// A chain of nodes 0 to 5: a base, then start, a twist joint, middle, another twist joint, and end.
#define START ((sn_node_id){1})
#define MIDDLE ((sn_node_id){3})
#define END ((sn_node_id){5})

static poser make_chain(test_fixture* fixture) {
    sn_builder* builder = start_model(fixture);
    for (uint32_t i = 0; i <= END.index; i++) {
        sn_node node = SN_NODE_INIT;
        node.parent.index = i > 0 ? i - 1 : SN_NONE;
        node.transform.translation.y = i > 1 ? -0.5f : 0;
        sn_builder_add_node(builder, &node);
    }
    const sn_model* model = finish_model(fixture, builder);
    poser chain = poser_create(fixture, model, SN_ANIM_FASTEST);
    sn_model_release(model);
    return chain;
}

static sn_limb_goal aim_at(sn_vec3 target) {
    sn_limb_goal goal = SN_LIMB_GOAL_INIT;
    goal.start = START;
    goal.middle = MIDDLE;
    goal.end = END;
    goal.target = target;
    return goal;
}

// From the whole pose, so as not to trust the way that IK finds a node.
static sn_mat4 locate(const sn_pose* pose, const sn_mat4* placement, sn_node_id node) {
    sn_mat4 world[MAX_NODES];
    sn_pose_compute_world(pose, placement, world);
    return world[node.index];
}

static sn_vec3 find(const sn_pose* pose, const sn_mat4* placement, sn_node_id node) {
    sn_mat4 matrix = locate(pose, placement, node);
    return sn_mat4_transform_point(&matrix, (sn_vec3){0, 0, 0});
}

static float get_distance(sn_vec3 a, sn_vec3 b) {
    return sn_vec3_length(sn_vec3_sub(a, b));
}

// Bones may be mirrored. The base may be stretched too.
static void scramble(poser* chain, uint64_t* seed) {
    for (sn_node_id node = {0}; node.index <= END.index; node.index++) {
        sn_transform transform = sn_pose_get_transform(chain->other, node);
        float scale = test_random_float(seed, 0.7f, 1.4f);
        float uneven = node.index == 0 ? test_random_float(seed, 0, 1) : 0;
        transform.rotation = test_random_rotation(seed);
        transform.scale = (sn_vec3){test_random(seed) % 4 ? scale : -scale, scale * (1 + uneven), scale};
        sn_pose_set_transform(chain->pose, node, &transform);
    }
}

static void set_rotation(sn_pose* pose, sn_node_id node, sn_quat rotation) {
    sn_transform transform = sn_pose_get_transform(pose, node);
    transform.rotation = rotation;
    sn_pose_set_transform(pose, node, &transform);
}

static void a_reachable_target_is_hit(void** state) {
    test_fixture* fixture = *state;
    poser chain = make_chain(fixture);
    for (uint64_t round = 0, seed = 1; round < 2000; round++) {
        sn_transform where = {{3, -2, 1}, test_random_rotation(&seed), {2, 2, 1}};
        sn_mat4 placement = sn_mat4_from_transform(&where);
        scramble(&chain, &seed);
        sn_limb_goal goal = aim_at(find(chain.pose, &placement, END)); // it has been there, so it can reach
        goal.has_pole = round % 2;
        goal.pole = (sn_vec3){test_random_float(&seed, -9, 9), 1, 2};
        set_rotation(chain.pose, START, test_random_rotation(&seed));
        set_rotation(chain.pose, MIDDLE, test_random_rotation(&seed));
        assert_ok(fixture, sn_pose_reach(chain.pose, &placement, &goal, &fixture->error));
        sn_vec3 middle = find(chain.pose, &placement, MIDDLE), end = find(chain.pose, &placement, END);
        float length = get_distance(find(chain.pose, &placement, START), middle) + get_distance(middle, end);
        assert_near(get_distance(end, goal.target) / length, 0, 1e-4);
        sn_mat4 single = sn_pose_compute_node(chain.pose, &placement, END);
        assert_vec3_near(end, single.m[12], single.m[13], single.m[14], 1e-4);
    }
    poser_destroy(&chain);
}

static void bones_that_are_stretched_unevenly_still_reach(void** state) {
    test_fixture* fixture = *state;
    poser chain = make_chain(fixture);
    sn_pose_set_transform(chain.pose, START, &(sn_transform){{0, 0, 0}, SN_QUAT_IDENTITY, {1, 1.2f, 0.9f}});
    sn_limb_goal goal = aim_at((sn_vec3){0.5f, -1, 0.7f});
    assert_ok(fixture, sn_pose_reach(chain.pose, NULL, &goal, &fixture->error));
    assert_vec3_near(find(chain.pose, NULL, END), 0.5f, -1, 0.7f, 2e-4);
    poser_destroy(&chain);
}

static void an_unreachable_target_is_pointed_at(void** state) {
    test_fixture* fixture = *state;
    poser chain = make_chain(fixture);
    const sn_vec3 targets[] = {{30, 0, 40}, {0, 9, 0}, {0, -9, 0}, {1e18f, 0, 0}, {0, 0, 0}, {1e-30f, 0, 0}};
    const sn_vec3 ends[] = {{1.2f, 0, 1.6f}, {0, 2, 0}, {0, -2, 0}, {2, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    for (size_t i = 0; i < 2 * SN_COUNT_OF(targets); i++) {
        sn_limb_goal goal = aim_at(targets[i / 2]);
        goal.has_pole = i % 2; // at the start itself, where it says nothing
        sn_pose_sample(chain.pose, (sn_clip_id){SN_NONE}, 0);
        assert_ok(fixture, sn_pose_reach(chain.pose, NULL, &goal, &fixture->error));
        assert_vec3_near(find(chain.pose, NULL, END), ends[i / 2].x, ends[i / 2].y, ends[i / 2].z, 1e-5);
    }
    for (sn_node_id flat = {0}; flat.index <= END.index; flat.index++) {
        sn_pose_sample(chain.pose, (sn_clip_id){SN_NONE}, 0);
        sn_pose_set_transform(chain.pose, flat, &(sn_transform){{0, 0, 0}, SN_QUAT_IDENTITY, {0, 0, 0}});
        sn_limb_goal goal = aim_at((sn_vec3){3e38f, 1, 0});
        assert_ok(fixture, sn_pose_reach(chain.pose, NULL, &goal, &fixture->error));
        assert_true(isfinite(sn_vec3_length(find(chain.pose, NULL, END))));
    }
    poser_destroy(&chain);
}

static void the_pole_and_the_weight_count(void** state) {
    test_fixture* fixture = *state;
    poser chain = make_chain(fixture);
    sn_limb_goal goal = aim_at((sn_vec3){0, -1.2f, 0});
    assert_ok(fixture, sn_pose_reach(chain.pose, NULL, &goal, &fixture->error));
    assert_vec3_near(find(chain.pose, NULL, MIDDLE), 0, -0.6f, 0.8f, 1e-5);
    goal.has_pole = true;
    goal.pole = (sn_vec3){-5, 3, 0};
    assert_ok(fixture, sn_pose_reach(chain.pose, NULL, &goal, &fixture->error));
    assert_vec3_near(find(chain.pose, NULL, MIDDLE), -0.8f, -0.6f, 0, 1e-5);

    goal = aim_at((sn_vec3){7, 0, 0});
    goal.weight = 0.5f;
    assert_ok(fixture, sn_pose_reach(chain.other, NULL, &goal, &fixture->error));
    assert_vec3_near(find(chain.other, NULL, END), sqrtf(2), -sqrtf(2), 0, 1e-5);
    goal.weight = 0;
    assert_ok(fixture, sn_pose_reach(chain.other, NULL, &goal, &fixture->error));
    goal.weight = 1;
    goal.start = END;
    assert_status(fixture, sn_pose_reach(chain.other, NULL, &goal, &fixture->error),
                  SN_ERROR_INVALID_ARGUMENT);
    assert_non_null(strstr(fixture->error.message, "start must be a node above node 3"));
    goal = aim_at((sn_vec3){NAN, 0, 0});
    assert_status(fixture, sn_pose_reach(chain.other, NULL, &goal, &fixture->error),
                  SN_ERROR_INVALID_ARGUMENT);
    assert_vec3_near(find(chain.other, NULL, END), sqrtf(2), -sqrtf(2), 0, 1e-5);
    poser_destroy(&chain);
}

static sn_vec3 get_axis(const sn_pose* pose, const sn_mat4* placement, sn_node_id node, sn_vec3 axis) {
    sn_mat4 matrix = locate(pose, placement, node);
    axis = sn_mat4_transform_direction(&matrix, axis);
    sn_vec3_normalize(&axis);
    return axis;
}

static void a_chain_looks_within_its_limits(void** state) {
    test_fixture* fixture = *state;
    actor panda = actor_create(fixture, load_character(fixture), NULL);
    const sn_vec3 ahead = {0, 0, 1};
    sn_look_goal goal = SN_LOOK_GOAL_INIT;
    goal.head = sn_model_find_node(panda.model, "Head");
    goal.joint_count = 3;
    sn_mat4 placement = sn_mat4_from_transform(
        &(sn_transform){{5, 0, 0}, sn_quat_from_axis_angle((sn_vec3){0, 1, 0}, 1), {-2, 2, 2}});
    goal.target = sn_mat4_transform_point(&placement, (sn_vec3){0.4f, 1.1f, 1});
    sn_pose_sample(panda.pose, sn_model_find_clip(panda.model, "Run"), 0.1f);
    assert_ok(fixture, sn_pose_look(panda.pose, &placement, &goal, &fixture->error));
    sn_vec3 way = sn_vec3_sub(goal.target, find(panda.pose, &placement, goal.head));
    sn_vec3_normalize(&way);
    assert_vec3_near(get_axis(panda.pose, &placement, goal.head, ahead), way.x, way.y, way.z, 1e-4);

    sn_pose_sample(panda.pose, (sn_clip_id){SN_NONE}, 0);
    goal.target = (sn_vec3){10, 0.84f, -3};
    assert_ok(fixture, sn_pose_look(panda.pose, NULL, &goal, &fixture->error));
    assert_vec3_near(get_axis(panda.pose, NULL, goal.head, ahead), sinf(1.2f), 0, cosf(1.2f), 1e-4);
    sn_node_id chest = sn_model_find_node(panda.model, "Chest");
    assert_vec3_near(get_axis(panda.pose, NULL, chest, ahead), sinf(0.4f), 0, cosf(0.4f), 1e-4);

    const sn_vec3 targets[] = {{0, 100, 1}, {0, 0.84f, -5}};
    for (size_t i = 0; i < 2; i++) {
        sn_pose_sample(panda.pose, (sn_clip_id){SN_NONE}, 0);
        goal.target = targets[i];
        assert_ok(fixture, sn_pose_look(panda.pose, NULL, &goal, &fixture->error));
        float pitch = i == 0 ? goal.max_pitch : 0;
        assert_vec3_near(get_axis(panda.pose, NULL, goal.head, ahead), 0, sinf(pitch), cosf(pitch), 1e-4);
    }
    goal.joint_count = 7;
    assert_status(fixture, sn_pose_look(panda.pose, NULL, &goal, &fixture->error), SN_ERROR_INVALID_ARGUMENT);
    actor_destroy(&panda);
}

// The plane y = 3 + slope * x, with a step up beyond `edge` along Z.
typedef struct hillside {
    float slope, edge, step;
} hillside;

static bool find_hillside(void* user, sn_vec3 from, float depth, sn_ground_hit* hit) {
    const hillside* hill = user;
    *hit = (sn_ground_hit){3 + hill->slope * from.x + (from.z > hill->edge ? hill->step : 0),
                           {-hill->slope, 1, 0}};
    return hit->height <= from.y && hit->height >= from.y - depth;
}

static sn_feet_goal stand_on(const actor* panda, hillside* hill) {
    sn_feet_goal goal = SN_FEET_GOAL_INIT;
    goal.legs[0].foot = sn_model_find_node(panda->model, "LeftFoot");
    goal.legs[1].foot = sn_model_find_node(panda->model, "RightFoot");
    goal.ground = (sn_ground_probe){find_hillside, hill};
    return goal;
}

static void feet_keep_their_height_above_a_slope(void** state) {
    test_fixture* fixture = *state;
    actor panda = actor_create(fixture, load_character(fixture), NULL);
    hillside hill = {.slope = 0.3f};
    sn_feet_goal goal = stand_on(&panda, &hill);
    sn_quat tilt = sn_quat_from_axis_angle((sn_vec3){0, 0, 1}, atanf(hill.slope));
    for (int frame = 0; frame < 24; frame++) {
        sn_quat facing = sn_quat_from_axis_angle((sn_vec3){0, 1, 0}, (float)frame);
        sn_mat4 placement = sn_mat4_from_transform(&(sn_transform){{0, 3, 0}, facing, {2, 2, 2}});
        sn_pose_sample(panda.pose, sn_model_find_clip(panda.model, "Walk"), (float)frame / 30);
        sn_vec3 places[2], ups[2];
        for (size_t i = 0; i < 2; i++) {
            places[i] = find(panda.pose, &placement, goal.legs[i].foot);
            ups[i] =
                sn_quat_rotate(tilt, get_axis(panda.pose, &placement, goal.legs[i].foot, (sn_vec3){0, 1, 0}));
        }
        assert_ok(fixture, sn_pose_place_feet(panda.pose, &placement, &goal, NULL, 0, &fixture->error));
        for (size_t i = 0; i < 2; i++) {
            sn_node_id foot = goal.legs[i].foot;
            assert_vec3_near(find(panda.pose, &placement, foot), places[i].x,
                             places[i].y + hill.slope * places[i].x, places[i].z, 5e-5);
            assert_vec3_near(get_axis(panda.pose, &placement, foot, (sn_vec3){0, 1, 0}), ups[i].x, ups[i].y,
                             ups[i].z, 1e-4);
        }
    }
    goal.ground.find = NULL;
    assert_status(fixture, sn_pose_place_feet(panda.pose, NULL, &goal, NULL, 0, &fixture->error),
                  SN_ERROR_INVALID_ARGUMENT);
    actor_destroy(&panda);
}

static void an_animators_toes_settle_onto_a_step(void** state) {
    test_fixture* fixture = *state;
    actor panda = actor_create(fixture, load_character(fixture), NULL);
    hillside hill = {.edge = 0.05f, .step = 0.1f};
    sn_feet_goal goal = stand_on(&panda, &hill);
    goal.max_step = 0.2f;
    sn_mat4 placement = sn_mat4_from_transform(&(sn_transform){{0, 3, 0}, SN_QUAT_IDENTITY, {1, 1, 1}});
    const float rises[] = {0, 0.04f, 0.08f, 0.1f, 0.1f, 0.06f};
    for (size_t frame = 0; frame < SN_COUNT_OF(rises); frame++) {
        goal.toe_length = frame > 0 ? 0.1f : 0;
        hill.step = frame < 5 ? hill.step : -9; // out of reach
        assert_ok(fixture, sn_animator_set_feet(panda.animator, &goal, &fixture->error));
        sn_animator_advance(panda.animator, 0.02);
        sn_animator_compute_pose(panda.animator, &placement, panda.pose);
        assert_near(find(panda.pose, &placement, goal.legs[0].foot).y, 3.09f + rises[frame], 1e-5);
    }
    actor_destroy(&panda);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_reachable_target_is_hit),
        fixture_test(bones_that_are_stretched_unevenly_still_reach),
        fixture_test(an_unreachable_target_is_pointed_at),
        fixture_test(the_pole_and_the_weight_count),
        fixture_test(a_chain_looks_within_its_limits),
        fixture_test(feet_keep_their_height_above_a_slope),
        fixture_test(an_animators_toes_settle_onto_a_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
