// Entities: handles, parents and world matrices.
#include "scene/set.h"

#include <math.h>

static void a_removed_entitys_handle_stays_stale(void** state) {
    set* s = *state;
    sn_transform transform = SN_TRANSFORM_IDENTITY;
    sn_entity old = set_place(s, s->rigid, transform);
    sn_scene_remove(s->scene, old);
    sn_entity successor = set_place(s, s->rigid, transform);
    const sn_entity stale[] = {old, {0, 0}, {successor.index, successor.generation + 1}, {99, 1}};
    for (size_t i = 0; i < SN_COUNT_OF(stale); i++) {
        sn_scene_remove(s->scene, stale[i]);
        assert_false(sn_scene_contains(s->scene, stale[i]));
        assert_null(sn_scene_get_matrix(s->scene, stale[i]));
        assert_null(sn_scene_get_animation(s->scene, stale[i]));
        assert_true(sn_box_is_empty(sn_scene_get_bounds(s->scene, stale[i])));
        assert_status(s->fixture, sn_scene_set_transform(s->scene, stale[i], &transform, s->error),
                      SN_ERROR_STALE_HANDLE);
    }
    assert_status(s->fixture, sn_scene_set_parent(s->scene, successor, old, s->error), SN_ERROR_STALE_HANDLE);
    set_extract(s, 1, 1);
}

static void refuses_transforms_that_mean_nothing(void** state) {
    set* s = *state;
    sn_transform sound = make_translation(1, 2, 3), bad[] = {sound, sound, sound};
    bad[0].translation.y = NAN;
    bad[1].scale.z = INFINITY;
    bad[2].rotation.w = 0;
    sn_entity entity = set_place(s, NULL, sound);
    for (size_t i = 0; i < SN_COUNT_OF(bad); i++) {
        assert_status(s->fixture, sn_scene_set_transform(s->scene, entity, &bad[i], s->error),
                      SN_ERROR_INVALID_ARGUMENT);
        assert_memory_equal(sn_scene_get_transform(s->scene, entity), &sound, sizeof sound);
    }
}

static void a_deep_chain_needs_no_stack(void** state) {
    set* s = *state;
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.transform = make_translation(1, 0, 0);
    sn_entity root = options.parent = set_place(s, NULL, options.transform);
    for (int i = 1; i < 100000; i++) {
        assert_ok(s->fixture, sn_scene_add(s->scene, &options, &options.parent, s->error));
    }
    sn_scene_update(s->scene, 0);
    assert_vec3_near(get_origin(sn_scene_get_matrix(s->scene, options.parent)), 100000, 0, 0, 0);
    sn_scene_remove(s->scene, root);
    assert_false(sn_scene_contains(s->scene, options.parent));
}

enum {
    SLOTS = 24
};

// The same tree, kept naively.
typedef struct slot {
    sn_entity entity;
    bool alive;
    struct slot* parent;
    sn_transform transform;
} slot;

static bool is_within(const slot* at, const slot* top) {
    while (at && at != top) {
        at = at->parent;
    }
    return at != NULL;
}

static void change_at_random(set* s, slot* slots, uint64_t* seed) {
    slot *chosen = &slots[test_random(seed) % SLOTS], *parent = &slots[test_random(seed) % SLOTS];
    parent = parent->alive ? parent : NULL;
    sn_transform transform = make_translation(test_random_float(seed, -1, 1), 1, 0);
    transform.rotation = test_random_rotation(seed);
    uint32_t action = test_random(seed) % 8;
    if (!chosen->alive) {
        *chosen = (slot){set_place(s, action % 2 ? s->rigid : s->glass, transform), true, NULL, transform};
    } else if (action == 0) {
        sn_scene_remove(s->scene, chosen->entity);
        for (int i = 0; i < SLOTS; i++) {
            slots[i].alive = slots[i].alive && !is_within(&slots[i], chosen);
        }
    } else if (action < 4) {
        chosen->transform = transform;
        assert_ok(s->fixture, sn_scene_set_transform(s->scene, chosen->entity, &transform, s->error));
    } else {
        bool cycle = is_within(parent, chosen);
        assert_status(
            s->fixture,
            sn_scene_set_parent(s->scene, chosen->entity, parent ? parent->entity : (sn_entity){0}, s->error),
            cycle ? SN_ERROR_BAD_HIERARCHY : SN_OK);
        chosen->parent = cycle ? chosen->parent : parent;
    }
}

static void check_slot(const set* s, const slot* checked) {
    sn_vec3 corner = {1, 1, 0}, expected = corner;
    for (const slot* at = checked; at; at = at->parent) {
        expected = sn_vec3_add(sn_quat_rotate(at->transform.rotation, expected), at->transform.translation);
    }
    const sn_mat4* matrices[] = {sn_scene_get_matrix(s->scene, checked->entity),
                                 sn_scene_get_node_matrices(s->scene, checked->entity)};
    for (size_t i = 0; i < SN_COUNT_OF(matrices); i++) {
        assert_vec3_near(sn_mat4_transform_point(matrices[i], corner), expected.x, expected.y, expected.z,
                         1e-4);
    }
}

static void any_changes_reach_all_that_is_below(void** state) {
    set* s = *state;
    slot slots[SLOTS] = {0};
    uint64_t seed = 1;
    for (int round = 0; round < 1000; round++) {
        for (int i = 0; i <= round % 9; i++) {
            change_at_random(s, slots, &seed);
        }
        sn_scene_update(s->scene, 0);
        for (int i = 0; i < SLOTS; i++) {
            assert_int_equal(sn_scene_contains(s->scene, slots[i].entity), slots[i].alive);
            if (slots[i].alive) {
                check_slot(s, &slots[i]);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        set_test(a_removed_entitys_handle_stays_stale),
        set_test(refuses_transforms_that_mean_nothing),
        set_test(a_deep_chain_needs_no_stack),
        set_test(any_changes_reach_all_that_is_below),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
