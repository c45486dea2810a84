// A world with a floor at height 0 and a player on it, who walks along -Z.
#pragma once

#include "world/rig.h"

#include <sinew/collider.h>
#include <sinew/player.h>

#define DEGREE (SN_PI / 180)

typedef struct yard {
    test_fixture* fixture;
    sn_world* world;
    sn_entity floor, player;
    uint32_t rate; // steps a second
} yard;

static const sn_intent REST = {0};
static const sn_intent WALK = {.move = {0, 1}};
static const sn_intent RUN = {.move = {0, 1}, .held = SN_ACTION_RUN};
static const sn_intent JUMP = {.held = SN_ACTION_JUMP};

yard make_yard(test_fixture* fixture, uint32_t rate);

// A shape with a collider. Stairs have steps 0.25 deep.
sn_entity add_solid(const yard* y, sn_shape_kind kind, sn_vec3 center, sn_vec3 size);

void set_component(const yard* y, sn_entity entity, sn_component component, const void* value);
void put(const yard* y, sn_entity entity, sn_vec3 position, float yaw);

// What the player is.
sn_character_component* get_character(const yard* y);
sn_vec3 get_feet(const yard* y);

// Each step fails if it leaves the player inside anything.
void take_step(const yard* y, sn_intent intent);

// Returns the steps after which the player was in the air.
uint32_t hold(const yard* y, sn_intent intent, double seconds);
