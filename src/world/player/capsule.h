// Moving an upright capsule among bodies: along walls, up slopes and steps, and down to the ground.
#pragma once

#include "collision/space.h"

// The gap that a capsule keeps, so that it glides over the seams between triangles.
#define SN_SKIN 0.002f

typedef struct sn_capsule {
    const sn_space* space;
    float radius, height, step_height;
    float least_up; // the Y of the steepest normal that it can stand on
    uint32_t layers;
    uint64_t owner;
    sn_vec3 wish; // where it is trying to go, by which it holds on to a ledge

    sn_vec3 base; // its lowest point
    bool grounded;
    sn_touch ground;
} sn_capsule;

// Pushes it out of whatever it is in.
void sn_capsule_free(sn_capsule* capsule);

// Moves it horizontally. One that is grounded takes steps, and follows the ground down or else leaves it.
// Returns what walls have left of `motion`.
sn_vec3 sn_capsule_walk(sn_capsule* capsule, sn_vec3 motion);

// Moves it up, or down until it lands. False if that was stopped.
bool sn_capsule_rise(sn_capsule* capsule, float height);

// How far its base is above the ground right below, which on a slope is more than the skin.
float sn_capsule_get_hover(const sn_capsule* capsule);
