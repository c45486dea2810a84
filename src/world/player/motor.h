// The character controller: one step of speed, facing, gravity and jumping.
#pragma once

#include "collision/space.h"

#include <sinew/player.h>

// What a character remembers between steps. Zero is a good start.
typedef struct sn_motor {
    bool started;
    float sink; // how far the feet are below the capsule
    sn_touch ground;
    uint64_t ground_owner;
    sn_vec3 foothold, placed_foothold; // in the ground's space and in the world's, to ride on it
    float jump_chance;                 // seconds left in which it may still jump
    float jump_wish;                   // seconds left in which it still wants to
    bool jump_was_held;
    bool rising; // by its own jump
} sn_motor;

typedef struct sn_motor_place {
    sn_vec3 feet;
    float yaw; // about +Y; at 0 it faces +Z
} sn_motor_place;

typedef struct sn_motor_step {
    const sn_space* space;
    uint64_t owner; // whose bodies it passes through
    float seconds;
    bool jump_pressed;          // anew, even if `jump` seems to have been held or released throughout
    const sn_motor_place* root; // root motion in world space, or NULL
} sn_motor_step;

// The velocity that it is told to have.
sn_vec3 sn_character_get_wish(const sn_character_component* character);

void sn_motor_move(sn_motor* motor, sn_character_component* character, const sn_motor_step* step,
                   sn_motor_place* place);
