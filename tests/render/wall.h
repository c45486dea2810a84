// A matte white wall in the plane z = 0, with lights and blockers before it, and what it should look like,
// found by tracing a ray for each pixel.
//
// Lengths are given as for a scale of 1. The lights are so bright, and the exposure so low, that the
// environment does not show.
#pragma once

#include "render/tile.h"

#include <sinew/light.h>

enum {
    WALL_MASK = 1,    // all that the view sees
    BLOCKER_MASK = 2, // of those that only cast
};

#define WALL_BRIGHTNESS 1e5f

typedef struct wall_light {
    sn_light light;
    sn_light_options options;
    sn_vec3 position, direction;
} wall_light;

// A rectangle, with the ways from its centre to two of its sides.
typedef struct wall_blocker {
    sn_vec3 center, across, up;
    uint32_t mask;
} wall_blocker;

// Starts a new scene. The view sees the wall from -2 to 2.
void wall_begin(float scale, float half_size);

// It shines along -Z, and casts as it does by default, with maps that are fine enough for wall_check.
wall_light wall_describe_light(sn_light_type type, float intensity, sn_vec3 position);

void wall_add_light(const wall_light* light);

// An upright square of BLOCKER_MASK that faces the eye.
wall_blocker wall_describe_blocker(float x, float y, float z, float half_size);

// Adds a tile in that place, which may be no more than turned about Y.
sn_entity wall_add_blocker(wall_blocker blocker);

// These only tell the tracer of what the test has put into the scene itself.
void wall_expect_light(const wall_light* light);
void wall_expect_blocker(wall_blocker blocker);
void wall_forget_blockers(void);

// Pixels that were compared.
typedef struct wall_counts {
    uint32_t lit, shadowed; // some light reaches them; some light is blocked
} wall_counts;

// Takes a picture, which must agree with the tracer wherever no shadow's edge is within `margin` pixels.
wall_counts wall_check(float margin);
