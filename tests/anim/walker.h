// A model whose clips give themselves away, and an animator that plays it.
//
// Nodes: Root, its child Arm, and Arm's child Hand.
//
//   clip    seconds  Root                              Arm's X  Arm's Y                 Hand's X
//   Walk    1        2 along Z, half of it in 0.25 s   1        0, 1, 0, -1 by quarters
//   Run     0.5      3 along Z, and bobs by 0.5        3        a quarter later
//   Turn    1        to (1, 0, 1), and a right angle
//   Hit     0.5                                        10                               5
//   Still   0                                          -4
#pragma once

#include "anim/poser.h"

#include "base/memory.h"

#include <sinew/animator.h>

#define ROOT ((sn_node_id){0})
#define ARM ((sn_node_id){1})
#define HAND ((sn_node_id){2})

enum {
    WALK,
    RUN,
    TURN,
    HIT,
    STILL,
    WALKER_CLIPS
};

// `idle_count` more nodes follow, which nothing moves.
const sn_model* make_walker(test_fixture* fixture, uint32_t idle_count);

// The built-in character.
const sn_model* load_character(test_fixture* fixture);

typedef struct actor {
    test_fixture* fixture;
    const sn_model* model;
    sn_rig* rig;
    sn_pose* pose;
    sn_animator* animator;
} actor;

// Releases the model. With NULL `options` the animator has no graph.
actor actor_create(test_fixture* fixture, const sn_model* model, const sn_graph_options* options);
void actor_destroy(actor* subject);

// Advances, computes the pose, and returns the translation of node 1: the walker's Arm.
sn_vec3 actor_step(actor* subject, double seconds);

void actor_set(actor* subject, const char* parameter, float value);
void actor_play(actor* subject, const char* name, float fade);

// Takes all events, and returns their names' first letters.
const char* actor_take_events(actor* subject, char letters[64]);

#define assert_state(subject, layer, name) \
    assert_string_equal(sn_animator_get_status((subject)->animator, layer).state, name)

// Sets a list and its count from an array.
#define SET_LIST(items, count, array) ((items) = (array), (count) = SN_COUNT_OF(array))
