// What the scene tests start from: an empty scene, a frame, a view down -Z, and models to place.
#pragma once

#include "frame/frame.h"
#include "model/draft.h"

#include <sinew/scene.h>

// A test whose *state is a `set`.
#define set_test(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

typedef struct set {
    test_fixture* fixture;
    sn_diagnostic* error; // the fixture's
    sn_scene* scene;
    sn_frame* frame;
    sn_view view;      // from (0, 0, 10); at Z = 0 it sees from -10 to 10
    sn_model* skinned; // the draft as it is
    sn_model* rigid;   // the square on node 0, with no skin
    sn_model* glass;   // the same, blended
} set;

int set_up(void** state);
int tear_down(void** state);

sn_transform make_translation(float x, float y, float z);

// `model` may be NULL.
sn_entity set_place(set* s, const sn_model* model, sn_transform transform);

// Plays clip 0.
void set_play(set* s, sn_entity entity, double time, float speed, bool loop);

// Extracts the frame, which must have so many entities and draws.
void set_extract(set* s, uint32_t entity_count, uint32_t draw_count);

static inline sn_vec3 get_origin(const sn_mat4* matrix) {
    return sn_mat4_transform_point(matrix, (sn_vec3){0, 0, 0});
}
