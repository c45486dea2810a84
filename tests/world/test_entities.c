// Entities, the store of components, and systems.
#include "world/rig.h"

#include "base/memory.h"

#include <math.h>

static void handles_go_stale_with_all_below(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    sn_component type = sn_world_find_type(world, "sample");
    sn_entity parent = spawn_at(fixture, world, "parent", NO_ENTITY, 0, 0, 0);
    sn_entity child = spawn_at(fixture, world, "child", parent, 0, 0, 0);
    assert_ok(fixture, sn_world_set(world, child, type, NULL, &fixture->error));
    assert_entity_equal(sn_world_find(world, NO_ENTITY, "child"), child);
    assert_entity_equal(sn_world_find(world, child, "parent"), NO_ENTITY);

    sn_world_despawn(world, parent);
    sn_entity heirs[] = {spawn_at(fixture, world, "a", NO_ENTITY, 0, 0, 0),
                         spawn_at(fixture, world, "b", NO_ENTITY, 0, 0, 0)};
    assert_true(heirs[0].index == child.index || heirs[1].index == child.index);
    assert_false(sn_world_contains(world, child));
    assert_string_equal(sn_world_get_name(world, child), "");
    assert_null(sn_world_get(world, child, type));
    assert_int_equal(sn_world_get_all(world, type).count, 0);
    assert_int_equal(sn_world_get_entity_count(world), 2);
    assert_status(fixture, sn_world_set(world, child, type, NULL, &fixture->error), SN_ERROR_STALE_HANDLE);
    assert_status(fixture, sn_world_set_name(world, heirs[0], "\xff", &fixture->error),
                  SN_ERROR_INVALID_VALUE);
    sn_world_destroy(world);
}

static void reparenting_keeps_order_and_place(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    sn_scene* scene = sn_world_get_scene(world);
    sn_transform turned = {{1, 2, 3}, sn_quat_from_axis_angle((sn_vec3){0, 1, 0}, SN_PI / 2), {2, 2, 2}};
    sn_entity cart;
    assert_ok(fixture, sn_world_spawn(world, "cart", NO_ENTITY, &turned, &cart, &fixture->error));
    sn_entity first = spawn_at(fixture, world, "first", cart, 1, 0, 0);
    sn_entity rider = spawn_at(fixture, world, "rider", NO_ENTITY, 5, 0, 0);
    assert_vec3_near(get_place(world, first), 1, 2, 1, 1e-5);

    assert_ok(fixture, sn_world_set_parent(world, rider, cart, first, SN_KEEP_WORLD, &fixture->error));
    assert_vec3_near(get_place(world, rider), 5, 0, 0, 1e-5);
    assert_vec3_near(sn_world_get_transform(world, rider)->scale, 0.5f, 0.5f, 0.5f, 1e-6);
    assert_entity_equal(sn_scene_get_first_child(scene, cart), rider);
    assert_entity_equal(sn_scene_get_next_sibling(scene, rider), first);

    assert_ok(fixture, sn_world_set_parent(world, first, NO_ENTITY, cart, SN_KEEP_LOCAL, &fixture->error));
    assert_vec3_near(get_place(world, first), 1, 0, 0, 0);
    assert_entity_equal(sn_scene_get_first_child(scene, NO_ENTITY), first);
    assert_status(fixture, sn_world_set_parent(world, cart, rider, NO_ENTITY, SN_KEEP_WORLD, &fixture->error),
                  SN_ERROR_BAD_HIERARCHY);
    assert_status(fixture, sn_world_set_parent(world, first, cart, cart, SN_KEEP_WORLD, &fixture->error),
                  SN_ERROR_INVALID_ARGUMENT);

    turned.scale.y = 0;
    assert_ok(fixture, sn_world_set_transform(world, cart, &turned, &fixture->error));
    assert_status(fixture, sn_world_set_parent(world, first, cart, NO_ENTITY, SN_KEEP_WORLD, &fixture->error),
                  SN_ERROR_INVALID_ARGUMENT);
    assert_entity_equal(sn_scene_get_parent(scene, first), NO_ENTITY);
    sn_world_destroy(world);
}

static void values_are_copied_checked_and_dense(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    sn_component type = sn_world_find_type(world, "sample");
    sn_entity entities[3];
    char label[] = "gate";
    stop stops[] = {{label, 1, {0}}};
    for (int32_t i = 0; i < 3; i++) {
        entities[i] = spawn_at(fixture, world, NULL, NO_ENTITY, 0, 0, 0);
        sample value = {.count = i, .stops = {stops, 1}};
        assert_ok(fixture, sn_world_set(world, entities[i], type, &value, &fixture->error));
    }
    label[0] = 'm';
    sn_world_remove(world, entities[0], type);
    sn_components all = sn_world_get_all(world, type);
    const sample* values = all.values;
    assert_int_equal(all.count, 2);
    assert_entity_equal(all.entities[0], entities[2]);
    assert_ptr_equal(sn_world_get(world, entities[2], type), &values[0]);
    assert_int_equal(values[0].count, 2);
    assert_string_equal(values[0].text, "");
    assert_string_equal(((const stop*)values[0].stops.items)->label, "gate");
    assert_int_equal(sn_world_get_component_bits(world, entities[0]), 0);
    assert_int_equal(sn_world_get_component_bits(world, entities[1]), SN_COMPONENT_BIT(type));

    stops[0].wait = 61;
    assert_status(
        fixture, sn_world_set_field(world, entities[1], type, "stops", &(sn_list){stops, 1}, &fixture->error),
        SN_ERROR_INVALID_VALUE);
    assert_string_equal(fixture->error.pointer, "stops[0].wait");
    assert_status(fixture,
                  sn_world_set_field(world, entities[1], type, "amount", &(float){NAN}, &fixture->error),
                  SN_ERROR_INVALID_VALUE);
    assert_status(fixture,
                  sn_world_set_field(world, entities[1], type, "amuont", &(float){1}, &fixture->error),
                  SN_ERROR_UNKNOWN_KEY);
    assert_non_null(strstr(fixture->error.message, "did you mean \"amount\""));
    assert_ok(fixture, sn_world_set_field(world, entities[1], type, "amount", &(float){7}, &fixture->error));
    assert_near(values[1].amount, 7, 0);
    assert_near(((const stop*)values[1].stops.items)->wait, 1, 0);

    assert_ok(fixture, sn_world_set(world, entities[0], SN_COMPONENT_SHAPE, NULL, &fixture->error));
    assert_status(fixture, sn_world_set(world, entities[0], SN_COMPONENT_MODEL, NULL, &fixture->error),
                  SN_ERROR_INVALID_VALUE);
    sn_world_destroy(world);
}

typedef struct tally {
    int applied, released, finished;
} tally;

static sn_status refuse_odd(const sn_visit* visit, sn_diagnostic* error) {
    (void)error;
    ((tally*)visit->user)->applied++;
    assert_int_equal(sn_world_spawn(visit->world, NULL, NO_ENTITY, NULL, NULL, NULL),
                     SN_ERROR_INVALID_ARGUMENT);
    *(int*)visit->state = *(int*)visit->value;
    return *(int*)visit->value % 2 ? SN_ERROR_INVALID_VALUE : SN_OK;
}

static void count_release(const sn_visit* visit) {
    ((tally*)visit->user)->released++;
}

static void count_finish(void* user) {
    ((tally*)user)->finished++;
}

static void hooks_follow_changes_and_can_refuse(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    tally calls = {0};
    sn_component_type type = SN_COMPONENT_TYPE_INIT;
    type.name = "even";
    type.layout.byte_count = type.state_bytes = sizeof(int);
    type.watches = SN_COMPONENT_BIT(SN_COMPONENT_SHAPE);
    type.apply = refuse_odd;
    type.release = count_release;
    type.finish = count_finish;
    type.user = &calls;
    sn_component even;
    assert_ok(fixture, sn_world_add_type(world, &type, &even, &fixture->error));
    assert_status(fixture, sn_world_add_type(world, &type, NULL, &fixture->error), SN_ERROR_INVALID_ARGUMENT);

    sn_entity entity = spawn_at(fixture, world, NULL, NO_ENTITY, 0, 0, 0);
    assert_int_equal(sn_world_set(world, entity, even, &(int){1}, NULL), SN_ERROR_INVALID_VALUE);
    assert_null(sn_world_get(world, entity, even));
    assert_int_equal(sn_world_set(world, entity, even, &(int){2}, NULL), SN_OK);
    assert_int_equal(sn_world_set(world, entity, even, &(int){3}, NULL), SN_ERROR_INVALID_VALUE);
    assert_int_equal(*(int*)sn_world_get(world, entity, even), 2);
    assert_int_equal(*(int*)sn_world_get_state(world, entity, even), 2);

    calls.applied = 0;
    assert_ok(fixture, sn_world_set(world, entity, SN_COMPONENT_SHAPE, NULL, &fixture->error));
    sn_world_remove(world, entity, SN_COMPONENT_SHAPE);
    assert_int_equal(calls.applied, 2);
    sn_world_destroy(world);
    assert_int_equal(calls.released, 2);
    assert_int_equal(calls.finished, 1);
}

static void bad_types_are_refused(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    static const sn_field bad[][2] = {
        {{SN_FIELD(sample, flag, BOOL)}, {SN_FIELD(sample, flag, BOOL)}},
        {{SN_FIELD(sample, flag, BOOL)}, {SN_FIELD(sample, mood, CHOICE)}},
        {{SN_FIELD(sample, flag, BOOL)}, {SN_FIELD(sample, seen, VEC4)}},
        {{SN_FIELD(sample, flag, BOOL)}, {.name = "a b", .offset = 4}},
    };
    sn_component_type type = SN_COMPONENT_TYPE_INIT;
    type.name = "bad";
    for (size_t i = 0; i < SN_COUNT_OF(bad); i++) {
        type.layout = (sn_layout){sizeof(sample), NULL, 2, bad[i]};
        assert_status(fixture, sn_world_add_type(world, &type, NULL, &fixture->error),
                      SN_ERROR_INVALID_ARGUMENT);
    }

    // Tags, up to the last bit.
    char names[65][3] = {{0}};
    sn_component last = SN_NONE;
    type.layout = (sn_layout){0};
    for (int i = 0; last != 63; i++) {
        names[i][0] = (char)('a' + i / 10);
        names[i][1] = (char)('0' + i % 10);
        type.name = names[i];
        assert_ok(fixture, sn_world_add_type(world, &type, &last, &fixture->error));
    }
    type.name = "more";
    assert_status(fixture, sn_world_add_type(world, &type, NULL, &fixture->error), SN_ERROR_LIMIT);
    sn_entity entity = spawn_at(fixture, world, NULL, NO_ENTITY, 0, 0, 0);
    assert_ok(fixture, sn_world_set(world, entity, last, NULL, &fixture->error));
    assert_non_null(sn_world_get(world, entity, last));
    assert_int_equal(sn_world_get_component_bits(world, entity), UINT64_C(1) << 63);
    sn_world_destroy(world);
}

static void drift(const sn_visit* visit, const sn_step* step) {
    visit->transform->translation.x += ((const sample*)visit->value)->amount * step->intent.move.x;
}

static sn_status reap(sn_world* world, const sn_step* step, void* user, sn_diagnostic* error) {
    (void)step;
    (void)error;
    sn_components all = sn_world_get_all(world, *(sn_component*)user);
    for (uint32_t i = 0; i < all.count; i++) {
        if (get_place(world, all.entities[i]).x > 500) {
            sn_world_despawn_later(world, all.entities[i]);
        }
    }
    return SN_OK;
}

static void systems_run_by_phase_over_threads(void** state) {
    test_fixture* fixture = *state;
    sn_world* world = make_world(fixture);
    sn_component type = sn_world_find_type(world, "sample");
    sn_system late = SN_SYSTEM_INIT, mover = SN_SYSTEM_INIT;
    late.phase = SN_PHASE_LATE;
    late.update = reap;
    late.user = &type;
    mover.visit = drift;
    mover.component = type;
    mover.with = SN_COMPONENT_BIT(SN_COMPONENT_SHAPE);
    mover.moves = true;
    assert_ok(fixture, sn_world_add_system(world, &late, &fixture->error));
    assert_ok(fixture, sn_world_add_system(world, &mover, &fixture->error));

    sn_entity entities[1000];
    for (int i = 0; i < 1000; i++) {
        entities[i] = spawn_at(fixture, world, NULL, NO_ENTITY, 0, 0, 0);
        assert_ok(fixture, sn_world_set_field(world, entities[i], type, "amount", &(float){(float)i},
                                              &fixture->error));
        if (i % 2 == 0) {
            assert_ok(fixture, sn_world_set(world, entities[i], SN_COMPONENT_SHAPE, NULL, &fixture->error));
        }
    }
    assert_ok(fixture, sn_world_step(world, &(sn_intent){.move = {5, 0}}, &fixture->error));
    assert_near(sn_world_get_step(world)->time, 1.0 / 60, 0);
    for (int i = 0; i < 1000; i++) {
        assert_int_equal(sn_world_contains(world, entities[i]), i % 2 == 1 || i <= 500);
    }
    assert_near(sn_box_get_center(sn_scene_get_bounds(sn_world_get_scene(world), entities[400])).x, 400,
                1e-3);
    assert_near(get_place(world, entities[401]).x, 0, 0);
    sn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(handles_go_stale_with_all_below),
        fixture_test(reparenting_keeps_order_and_place),
        fixture_test(values_are_copied_checked_and_dense),
        fixture_test(hooks_follow_changes_and_can_refuse),
        fixture_test(bad_types_are_refused),
        fixture_test(systems_run_by_phase_over_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
