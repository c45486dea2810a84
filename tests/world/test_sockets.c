// Entities that follow a joint of their parent's model.
#include "world/rig.h"

// The sword comes before its parent, and so before there is a model.
static const char hero_and_sword[] = "version = 1\n"
                                     "[[entity]]\n"
                                     "name = 'sword'\n"
                                     "parent = 'hero'\n"
                                     "position = [0, 0.25, 0]\n"
                                     "socket.joint = 'RightHand'\n"
                                     "[[entity]]\n"
                                     "name = 'hero'\n"
                                     "model = { file = 'builtin:character', clip = 'Run' }\n";

typedef struct duel {
    test_fixture* fixture;
    sn_world* world;
    sn_entity hero, sword;
} duel;

static duel begin_duel(test_fixture* fixture) {
    duel d = {.fixture = fixture, .world = make_world(fixture)};
    assert_ok(fixture, load_text(fixture, d.world, hero_and_sword));
    d.hero = sn_world_find(d.world, NO_ENTITY, "hero");
    d.sword = sn_world_find(d.world, NO_ENTITY, "sword");
    assert_ok(fixture, sn_world_step(d.world, NULL, &fixture->error));
    return d;
}

static void check_place(const duel* d, sn_vec3 expected) {
    assert_vec3_near(get_place(d->world, d->sword), expected.x, expected.y, expected.z, 1e-5);
}

// Takes a step, after which the sword must be a quarter of a metre along the hero's joint.
static sn_vec3 check_held(const duel* d, const char* joint) {
    assert_ok(d->fixture, sn_world_step(d->world, NULL, &d->fixture->error));
    const sn_mat4* joints = sn_scene_get_node_matrices(sn_world_get_scene(d->world), d->hero);
    sn_node_id node = sn_model_find_node(sn_world_get_model(d->world, d->hero), joint);
    sn_vec3 place = sn_mat4_transform_point(&joints[node.index], (sn_vec3){0, 0.25f, 0});
    check_place(d, place);
    return place;
}

static void set_joint(const duel* d, const char* joint) {
    assert_ok(d->fixture, sn_world_set_field(d->world, d->sword, SN_COMPONENT_SOCKET, "joint", &joint,
                                             &d->fixture->error));
}

static void a_sword_follows_the_hand(void** state) {
    duel d = begin_duel(*state);
    sn_vec3 first = check_held(&d, "RightHand"), second = check_held(&d, "RightHand");
    assert_true(sn_vec3_length(sn_vec3_sub(first, second)) > 1e-3f);

    // Between steps too.
    sn_transform aside = {{5, 0, 0}, SN_QUAT_IDENTITY, {1, 1, 1}};
    assert_ok(d.fixture, sn_world_teleport(d.world, d.hero, &aside, &d.fixture->error));
    second.x += 5;
    check_place(&d, second);
    sn_mat4 space = sn_world_get_parent_space(d.world, d.sword);
    check_place(&d, sn_mat4_transform_point(&space, (sn_vec3){0, 0.25f, 0}));

    set_joint(&d, "LeftHand");
    check_held(&d, "LeftHand");
    sn_world_remove(d.world, d.sword, SN_COMPONENT_SOCKET);
    check_place(&d, (sn_vec3){5, 0.25f, 0});
    sn_world_destroy(d.world);
}

static void it_is_held_again_after_any_change(void** state) {
    duel d = begin_duel(*state);
    sn_diagnostic* error = &d.fixture->error;
    sn_vec3 place = check_held(&d, "RightHand");
    assert_ok(d.fixture, sn_world_set_parent(d.world, d.sword, NO_ENTITY, NO_ENTITY, SN_KEEP_WORLD, error));
    check_place(&d, place);
    assert_ok(d.fixture, sn_world_set_parent(d.world, d.sword, d.hero, NO_ENTITY, SN_KEEP_WORLD, error));
    check_place(&d, place);
    check_held(&d, "RightHand");

    sn_snapshot* snapshot;
    assert_ok(d.fixture, sn_snapshot_create(d.world, d.sword, &snapshot, error));
    assert_ok(d.fixture, sn_world_restore(d.world, snapshot, NULL, error));
    sn_snapshot_destroy(snapshot);
    check_held(&d, "RightHand");

    void* model;
    assert_ok(d.fixture, sn_world_copy_value(d.world, d.hero, SN_COMPONENT_MODEL, &model, error));
    sn_world_remove(d.world, d.hero, SN_COMPONENT_MODEL);
    check_place(&d, (sn_vec3){0, 0.25f, 0});
    assert_ok(d.fixture, sn_world_set(d.world, d.hero, SN_COMPONENT_MODEL, model, error));
    sn_world_free_value(d.world, SN_COMPONENT_MODEL, model);
    check_held(&d, "RightHand");
    sn_world_destroy(d.world);
}

static void a_missing_joint_gives_one_warning(void** state) {
    duel d = begin_duel(*state);
    assert_int_equal(d.fixture->logged_count, 0);
    set_joint(&d, "RihgtHand");
    assert_int_equal(d.fixture->logged_count, 1);
    assert_int_equal(d.fixture->last_logged, SN_WARNING_CONTENT_IGNORED);
    check_place(&d, (sn_vec3){0, 0.25f, 0});
    sn_world_destroy(d.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_sword_follows_the_hand),
        fixture_test(it_is_held_again_after_any_change),
        fixture_test(a_missing_joint_gives_one_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
