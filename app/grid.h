// Copies of a command's model on a square grid, each with its own phase, and the cameras that look at them.
#pragma once

#include "stage.h"

enum {
    GRID_MAX_COUNT = 100000000
};

typedef enum grid_camera {
    GRID_OVERVIEW,
    GRID_EYE,
} grid_camera;

typedef struct grid {
    // Options.
    uint32_t count;
    bool blend; // two clips on each copy

    // Set by grid_start.
    subject* model; // its clip is the one that all play; with none, each plays its own
    sn_box rest;    // around the model
} grid;

// Gives the loaded model an empty scene, and measures it.
exit_status grid_start(grid* g, subject* model);

// Sets the view's eye and target, where the options have not.
void grid_aim(const grid* g, grid_camera camera, stage* s);

// Around the copies at rest.
sn_box grid_get_bounds(const grid* g);

// Scatters small coloured point lights evenly among the copies.
sn_status grid_add_lights(const grid* g, uint32_t count, sn_diagnostic* error);

// Adds one of the copies as an instance, which becomes the subject's entity.
sn_status grid_add_entity(const grid* g, uint32_t index, sn_diagnostic* error);

// Adds a crowd, which becomes the subject's entity, and sets none of its members.
sn_status grid_add_empty_crowd(const grid* g, sn_diagnostic* error);

// Adds the copies as one crowd, which becomes the subject's entity. The stage must have been aimed.
sn_status grid_add_crowd(const grid* g, stage* s, sn_diagnostic* error);

// The copies' transforms, for the caller to free; NULL if memory ran out.
sn_transform* grid_copy_transforms(const grid* g);

// Turns each of those on its spot, to where it is at this time at one radian a second.
void grid_steer(const grid* g, double seconds, sn_transform* transforms);

// Sets the crowd's members again, after the subject's clip has changed.
sn_status grid_set_members(const grid* g, sn_diagnostic* error);
