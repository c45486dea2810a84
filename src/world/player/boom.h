// The camera controller: where the eye goes in one step.
#pragma once

#include "collision/space.h"

#include <sinew/player.h>

// What a camera controller remembers between steps. Zero is a good start.
typedef struct sn_boom {
    bool started;
    sn_vec3 feet;  // where the target was
    sn_vec3 trail; // from its eyes to where the camera takes them to be
    float outside; // from 0 in first person to 1 in third
    float room;    // how far back walls let it go, eased
    float length;  // how far back it is
} sn_boom;

typedef struct sn_boom_target {
    sn_vec3 feet;
    float radius, height; // of a capsule that is clear of walls
    uint64_t owner;       // whose bodies the camera passes through
} sn_boom_target;

typedef struct sn_boom_place {
    sn_vec3 eye;
    sn_quat rotation;
    bool cut;    // it must not be shown on its way there, which may lead through a wall
    bool inside; // the target is in the way of the picture
} sn_boom_place;

// `look` is to the right and up.
void sn_camera_controller_turn(sn_camera_controller_component* controller, sn_vec2 look);

sn_boom_place sn_boom_move(sn_boom* boom, const sn_camera_controller_component* controller,
                           const sn_space* space, const sn_boom_target* target, float seconds);
