// What the parts of a player ask of a character.
#pragma once

#include "world/components/collision.h"
#include "world/player/motor.h"

typedef struct sn_character_state {
    sn_body_link body;
    sn_motor motor;
    bool has_root; // in this step
    sn_motor_place root;
} sn_character_state;

// The character that the controller follows, or any other entity that it names. It may be stale or zero.
sn_entity sn_camera_controller_get_target(const sn_world* world,
                                          const sn_camera_controller_component* controller);

// Turns each camera controller by the intent, and tells its character which way is ahead.
void sn_world_turn_cameras(sn_world* world, const sn_intent* intent);

// Before characters move, and after.
void sn_world_take_root_motion(sn_world* world);
void sn_world_tell_animators(sn_world* world);

// Changes `transform`, the entity's own, to put it at a place in world space. `rotation` may be NULL.
void sn_world_localize(sn_world* world, sn_entity entity, sn_vec3 position, const sn_quat* rotation,
                       sn_transform* transform);
