// Snapshots, as an editor uses them.
#include "world/rig.h"

#include "base/diagnostic.h"
#include "base/memory.h"

static sn_entity pick(const sn_world* world, uint64_t* seed) {
    const sn_scene* scene = sn_world_get_scene(world);
    sn_entity at = sn_scene_get_first_child(scene, NO_ENTITY);
    for (uint32_t left = test_random(seed) % sn_world_get_entity_count(world); left > 0; left--) {
        at = sn_scene_get_next(scene, at, NO_ENTITY);
    }
    return at;
}

static sn_snapshot* take(test_fixture* fixture, sn_world* world, sn_entity top) {
    sn_snapshot* snapshot;
    assert_ok(fixture, sn_snapshot_create(world, top, &snapshot, &fixture->error));
    return snapshot;
}

// An entity as it was before and after; NULL where it did not exist.
typedef struct edit {
    sn_entity entity;
    sn_snapshot *before, *after;
} edit;

static edit edit_at_random(test_fixture* fixture, sn_world* world, sn_entity root, uint64_t* seed) {
    sn_entity entity = pick(world, seed), other = pick(world, seed);
    sn_component type = sn_world_find_type(world, "sample");
    sn_snapshot* before = take(fixture, world, entity);
    uint32_t kind = test_random(seed) % 8;
    if (kind <= 1 && sn_world_get_entity_count(world) < 100) {
        assert_ok(fixture, sn_world_instantiate(world, before, other, &entity, &fixture->error));
        sn_snapshot_destroy(before);
        before = NULL;
    } else if (kind == 2 && entity.index != root.index) {
        sn_world_despawn(world, entity);
        return (edit){entity, before, NULL};
    } else if (kind == 3) {
        sn_entity first = sn_scene_get_first_child(sn_world_get_scene(world), other);
        sn_world_set_parent(world, entity, other, first, SN_KEEP_WORLD, NULL); // which may be refused
    } else if (kind == 4) {
        sn_transform transform = {
            {test_random_float(seed, -9, 9), 0, 0}, test_random_rotation(seed), {1, 1, 1}};
        assert_ok(fixture, sn_world_set_transform(world, entity, &transform, &fixture->error));
        assert_ok(fixture, sn_world_set_name(world, entity, "moved", &fixture->error));
    } else if (kind == 5) {
        sn_world_remove(world, entity, type);
    } else {
        assert_ok(fixture, sn_world_set_field(world, entity, type, "other", &other, &fixture->error));
        assert_ok(fixture, sn_world_set(world, entity, kind == 6 ? SN_COMPONENT_LIGHT : SN_COMPONENT_SHAPE,
                                        NULL, &fixture->error));
    }
    return (edit){entity, before, take(fixture, world, entity)};
}

static void go_to(test_fixture* fixture, sn_world* world, sn_entity entity, const sn_snapshot* snapshot) {
    if (!snapshot) {
        sn_world_despawn(world, entity);
        return;
    }
    sn_entity top;
    assert_ok(fixture, sn_world_restore(world, snapshot, &top, &fixture->error));
    assert_entity_equal(top, entity);
}

static void random_edits_undo_and_redo(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    assert_ok(fixture, load_text(fixture, world,
                                 "version = 1\n# the root\n[[entity]]\nname = 'root'\nalien = { a = 1 }"));
    sn_entity root = sn_world_find(world, NO_ENTITY, "root");
    edit edits[200];
    char* texts[SN_COUNT_OF(edits) + 1] = {save_text(fixture, world)};
    uint64_t seed = 9;
    for (size_t i = 0; i < SN_COUNT_OF(edits); i++) {
        edits[i] = edit_at_random(fixture, world, root, &seed);
        texts[i + 1] = save_text(fixture, world);
    }
    assert_true(sn_world_get_entity_count(world) > 10);
    for (size_t i = SN_COUNT_OF(edits); i-- > 0;) {
        go_to(fixture, world, edits[i].entity, edits[i].before);
        assert_saves_as(fixture, world, texts[i]);
    }
    for (size_t i = 0; i < SN_COUNT_OF(edits); i++) {
        go_to(fixture, world, edits[i].entity, edits[i].after);
        assert_saves_as(fixture, world, texts[i + 1]);
        sn_snapshot_destroy(edits[i].before);
        sn_snapshot_destroy(edits[i].after);
        sn_world_free_text(world, texts[i + 1]);
    }
    sn_world_free_text(world, texts[0]);
    sn_world_destroy(world);
}

static void a_copy_refers_to_its_own_parts(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    assert_ok(fixture,
              load_text(fixture, world,
                        "version = 1\nentity = [{ name = 'home' }, { name = 'wheel', parent = 'cart' },\n"
                        "{ name = 'cart', sample = { other = 'wheel', stops = [{ at = 'home' }] } }]"));
    sn_snapshot* snapshot = take(fixture, world, sn_world_find(world, NO_ENTITY, "cart"));
    sn_entity copy;
    assert_ok(fixture, sn_world_instantiate(world, snapshot, NO_ENTITY, &copy, &fixture->error));
    const sample* value = sn_world_get(world, copy, sn_world_find_type(world, "sample"));
    assert_int_equal(sn_world_get_entity_count(world), 5);
    assert_entity_equal(value->other, sn_world_find(world, copy, "wheel"));
    assert_entity_equal(((const stop*)value->stops.items)->at, sn_world_find(world, NO_ENTITY, "home"));
    sn_snapshot_destroy(snapshot);
    sn_world_destroy(world);
}

static void stopping_restores_the_world_before_play(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    assert_ok(fixture, sn_world_load(world, get_data_path("version1.toml").text, &fixture->error));
    sn_entity hero = sn_world_find(world, NO_ENTITY, "hero"), wall = sn_world_find(world, NO_ENTITY, "wall");
    char* before = save_text(fixture, world);
    sn_snapshot* snapshot = take(fixture, world, NO_ENTITY);
    sn_vec3 ends[2];
    sn_entity litter[2];
    for (int run = 0; run < 2; run++) {
        for (int i = 0; i < 30; i++) {
            assert_ok(fixture, sn_world_step(world, &(sn_intent){.move = {0.3f, 0.9f}, .look = {0.01f, 0}},
                                             &fixture->error));
        }
        ends[run] = get_place(world, hero);
        sn_world_despawn(world, wall);
        litter[run] = spawn_at(fixture, world, "litter", NO_ENTITY, 0, 0, 0);
        assert_ok(fixture, sn_world_restore(world, snapshot, NULL, &fixture->error));
        assert_saves_as(fixture, world, before);
        assert_string_equal(sn_world_get_name(world, wall), "wall");
        assert_false(sn_world_contains(world, litter[run]));
        assert_int_equal(sn_world_get_step(world)->count, 0);
    }
    assert_true(ends[0].z < -0.3f);
    assert_memory_equal(&ends[0], &ends[1], sizeof *ends);
    assert_int_not_equal(entity_to_number(litter[0]), entity_to_number(litter[1]));
    sn_snapshot_destroy(snapshot);
    sn_world_free_text(world, before);
    sn_world_destroy(world);
}

static sn_world* make_busy_world(test_fixture* fixture) {
    sn_world* world = make_world(fixture);
    assert_ok(fixture,
              load_text(fixture, world,
                        "# head\nversion = 1\n[[entity]]\nname = 'top' # note\nlight = {}\n"
                        "[[entity]]\nname = 'floor'\nparent = 'top'\nposition = [0, -0.5, 0]\n"
                        "shape.size = [9, 1, 9]\nmaterial.opacity = 0.5\ncollider = {}\n"
                        "sample.stops = ['x', { at = 'top' }]\n"
                        "[[entity]]\nname = 'hero'\nparent = 'top'\nmodel.file = 'builtin:character'\n"
                        "animator.locomotion = true\ncharacter = {}\nfeet = {}\n"
                        "[[entity]]\nparent = 'hero'\nsocket.joint = 'RightHand'\n"
                        "[[entity]]\nparent = 'top'\ncamera = {}\ncamera_controller = {}"));
    sn_world_refresh(world, true);
    return world;
}

// Where the hero gets to shows whether the floor, its animator and its character all work.
static sn_vec3 walk(test_fixture* fixture, sn_world* world) {
    for (int i = 0; i < 12; i++) {
        assert_ok(fixture, sn_world_step(world, &(sn_intent){.move = {0, 1}}, &fixture->error));
    }
    sn_entity hero = sn_world_find(world, NO_ENTITY, "hero");
    assert_non_null(sn_scene_get_animator(sn_world_get_scene(world), hero));
    return get_place(world, hero);
}

static void fail_each_allocation(test_fixture* fixture, const char* top) {
    sn_world* world = make_busy_world(fixture);
    char* first = save_text(fixture, world);
    sn_snapshot* snapshot = take(fixture, world, top ? sn_world_find(world, NO_ENTITY, top) : NO_ENTITY);
    sn_vec3 end = walk(fixture, world);
    long refusals = 0, count = 0;
    for (bool has_failed = true; has_failed; count++) {
        sn_entity hero = sn_world_find(world, NO_ENTITY, "hero");
        const sn_animator* animator = sn_scene_get_animator(sn_world_get_scene(world), hero);
        uint64_t revision = sn_world_get_tree_revision(world);
        char* before = save_text(fixture, world);
        test_fail_allocation(fixture, count);
        sn_status status = sn_world_restore(world, snapshot, NULL, &fixture->error);
        has_failed = fixture->allocation_count > fixture->fail_at;
        test_fail_allocation(fixture, -1);
        assert_saves_as(fixture, world, status == SN_OK ? first : before);
        assert_true(sn_world_contains(world, hero));
        if (status == SN_OK) {
            assert_vec3_near(walk(fixture, world), end.x, end.y, end.z, 0);
        } else {
            assert_int_equal(status, SN_ERROR_OUT_OF_MEMORY);
            assert_int_equal(sn_world_get_tree_revision(world), revision);
            assert_ptr_equal(sn_scene_get_animator(sn_world_get_scene(world), hero), animator);
            refusals++;
        }
        sn_world_free_text(world, before);
    }
    assert_true(refusals > 5 && count > refusals + 5);
    sn_snapshot_destroy(snapshot);
    sn_world_free_text(world, first);
    sn_world_destroy(world);
}

static void without_memory_a_restore_is_whole_or_not_begun(void** state) {
    fail_each_allocation(*state, NULL);
    fail_each_allocation(*state, "top");
}

typedef struct lock {
    bool refuses;
    int held_count;
} lock;

static sn_status take_lock(const sn_visit* visit, sn_diagnostic* error) {
    lock* l = visit->user;
    assert_false(*(bool*)visit->state);
    *(bool*)visit->state = true;
    l->held_count++;
    return l->refuses ? SN_FAIL(error, SN_ERROR_INVALID_VALUE, "not now") : SN_OK;
}

static void release_lock(const sn_visit* visit) {
    ((lock*)visit->user)->held_count--;
}

static void a_component_that_is_refused_waits_and_holds_up_the_steps(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    lock l = {0};
    sn_component_type type = SN_COMPONENT_TYPE_INIT;
    type.name = "lock";
    type.state_bytes = sizeof(bool);
    type.apply = take_lock;
    type.release = release_lock;
    type.user = &l;
    assert_ok(fixture, sn_world_add_type(world, &type, NULL, &fixture->error));
    assert_ok(fixture, load_text(fixture, world, "version = 1\nentity = [{ name = 'a', lock = {} }]"));
    sn_snapshot* snapshot = take(fixture, world, NO_ENTITY);
    l.refuses = true;
    for (unsigned i = 1; i <= 2; i++) {
        assert_ok(fixture, sn_world_restore(world, snapshot, NULL, &fixture->error));
        assert_status(fixture, sn_world_step(world, NULL, &fixture->error), SN_ERROR_INVALID_VALUE);
        assert_true(fixture->logged_count == i && l.held_count == 0 && sn_world_get_step(world)->count == 0);
    }
    l.refuses = false;
    sn_world_refresh(world, false);
    assert_int_equal(l.held_count, 1);
    assert_ok(fixture, sn_world_step(world, NULL, &fixture->error));
    sn_snapshot_destroy(snapshot);
    sn_world_destroy(world);
    assert_int_equal(l.held_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(random_edits_undo_and_redo),
        fixture_test(a_copy_refers_to_its_own_parts),
        fixture_test(stopping_restores_the_world_before_play),
        fixture_test(without_memory_a_restore_is_whole_or_not_begun),
        fixture_test(a_component_that_is_refused_waits_and_holds_up_the_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
