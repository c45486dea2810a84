// Animators in a scene, and entities that hang from joints.
#include "scene/set.h"

// The draft's clip moves this node 5 along X each second.
#define JOINT ((sn_node_id){2})

static sn_animator* animate(set* s, sn_entity entity) {
    sn_animator* animator = NULL;
    assert_ok(s->fixture, sn_scene_add_animator(s->scene, entity, NULL, &animator, s->error));
    assert_ok(s->fixture, sn_animator_play(animator, "0", 0, s->error));
    return animator;
}

static sn_vec3 find_joint(const sn_scene* scene, sn_entity entity) {
    return get_origin(&sn_scene_get_node_matrices(scene, entity)[JOINT.index]);
}

static void a_scene_advances_and_poses_its_animators(void** state) {
    set* s = *state;
    sn_entity entity = set_place(s, s->skinned, make_translation(0, 1, 0));
    sn_animator* animator = animate(s, entity);
    assert_ptr_equal(sn_scene_get_animator(s->scene, entity), animator);
    long allocation_count = s->fixture->allocation_count;
    sn_scene_update(s->scene, 0.5);
    assert_vec3_near(find_joint(s->scene, entity), 2.5f, 1, 0, 1e-6);
    sn_animator_advance(animator, 0.5);
    sn_scene_update(s->scene, 0);
    assert_vec3_near(find_joint(s->scene, entity), 5, 1, 0, 1e-6);
    assert_int_equal(s->fixture->allocation_count, allocation_count);

    set_play(s, entity, 0.2, 0, true);
    assert_null(sn_scene_get_animator(s->scene, entity));
    sn_scene_update(s->scene, 1);
    assert_vec3_near(find_joint(s->scene, entity), 1, 1, 0, 1e-6);

    sn_graph* graph;
    assert_ok(s->fixture, sn_graph_create(s->rigid, NULL, &graph, s->error));
    assert_status(s->fixture, sn_scene_add_animator(s->scene, entity, graph, NULL, s->error),
                  SN_ERROR_INVALID_ARGUMENT);
    sn_graph_release(graph);
    animate(s, entity); // which goes with the scene
}

static void sockets_never_lag(void** state) {
    set* s = *state;
    // Each is added before its carrier, and the last hangs from a chain of two.
    sn_entity tip = set_place(s, NULL, make_translation(0, 0, 1));
    sn_entity rider = set_place(s, s->skinned, make_translation(0, 0, 0));
    sn_entity saddle = set_place(s, NULL, make_translation(0, 2, 0));
    sn_entity horse = set_place(s, s->skinned, make_translation(1, 0, 0));
    animate(s, rider);
    set_play(s, horse, 0, 1, true);
    assert_ok(s->fixture, sn_scene_set_socket(s->scene, tip, rider, JOINT, s->error));
    assert_ok(s->fixture, sn_scene_set_parent(s->scene, rider, saddle, s->error));
    assert_ok(s->fixture, sn_scene_set_socket(s->scene, saddle, horse, JOINT, s->error));
    for (int frame = 1; frame <= 3; frame++) {
        sn_scene_update(s->scene, 0.2);
        assert_vec3_near(get_origin(sn_scene_get_matrix(s->scene, rider)), 1 + (float)frame, 2, 0, 1e-5);
        assert_vec3_near(get_origin(sn_scene_get_matrix(s->scene, tip)), 1 + 2 * (float)frame, 2, 1, 1e-5);
    }
    sn_transform moved = make_translation(0, 0, -5);
    assert_ok(s->fixture, sn_scene_set_transform(s->scene, horse, &moved, s->error));
    sn_scene_update(s->scene, 0);
    assert_vec3_near(get_origin(sn_scene_get_matrix(s->scene, tip)), 6, 2, -4, 1e-5);

    assert_status(s->fixture, sn_scene_set_socket(s->scene, horse, rider, JOINT, s->error),
                  SN_ERROR_BAD_HIERARCHY);
    assert_status(s->fixture, sn_scene_set_socket(s->scene, tip, horse, (sn_node_id){3}, s->error),
                  SN_ERROR_INVALID_ARGUMENT);
    assert_int_equal(sn_scene_get_socket(s->scene, saddle).index, JOINT.index);
    assert_ok(s->fixture, sn_scene_set_parent(s->scene, saddle, horse, s->error));
    assert_int_equal(sn_scene_get_socket(s->scene, saddle).index, SN_NONE);
    sn_scene_update(s->scene, 0.2);
    assert_vec3_near(get_origin(sn_scene_get_matrix(s->scene, tip)), 4, 2, -4, 1e-5);

    // The slots of removed sockets are used again.
    sn_scene_remove(s->scene, rider);
    sn_entity fresh[] = {set_place(s, s->skinned, moved), set_place(s, s->skinned, moved)};
    set_play(s, fresh[1], 0, 1, true);
    sn_scene_update(s->scene, 0.2);
    assert_vec3_near(find_joint(s->scene, fresh[0]), 0, 0, -5, 1e-6);
    assert_vec3_near(find_joint(s->scene, fresh[1]), 1, 0, -5, 1e-6);
}

enum {
    PAIRS = 200
};

static void play_pairs(set* s, uint32_t thread_count, sn_mat4 results[PAIRS]) {
    sn_context_options options = SN_CONTEXT_OPTIONS_INIT;
    options.thread_count = thread_count;
    sn_context* context;
    set own = *s;
    assert_ok(s->fixture, sn_context_create(&options, &context, s->error));
    assert_ok(s->fixture, sn_scene_create(context, &own.scene, s->error));
    sn_entity riders[PAIRS];
    for (int i = 0; i < PAIRS; i++) {
        sn_entity horse = set_place(&own, s->skinned, make_translation((float)i, 0, 0));
        riders[i] = set_place(&own, s->skinned, make_translation(0, 1, 0));
        sn_animator_advance(animate(&own, horse), i * 0.01);
        sn_animator* animator = animate(&own, riders[i]);
        sn_animator_advance(animator, i * 0.03);
        assert_ok(s->fixture,
                  sn_animator_play_clip(animator, 0, &(sn_playback){{0}, true, -1, 0}, 1, s->error));
        assert_ok(s->fixture, sn_scene_set_socket(own.scene, riders[i], horse, JOINT, s->error));
    }
    for (int frame = 0; frame < 5; frame++) {
        sn_scene_update(own.scene, 0.1);
    }
    for (int i = 0; i < PAIRS; i++) {
        results[i] = sn_scene_get_node_matrices(own.scene, riders[i])[JOINT.index];
    }
    sn_scene_destroy(own.scene);
    sn_context_destroy(context);
}

static void the_number_of_threads_does_not_matter(void** state) {
    sn_mat4 alone[PAIRS], together[PAIRS];
    play_pairs(*state, 1, alone);
    play_pairs(*state, 3, together);
    assert_memory_equal(alone, together, sizeof alone);
    assert_vec3_near(get_origin(&alone[1]), 1 + 2.55f + (2.65f + 7.5f) / 2, 1, 0, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        set_test(a_scene_advances_and_poses_its_animators),
        set_test(sockets_never_lag),
        set_test(the_number_of_threads_does_not_matter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
