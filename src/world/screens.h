// The render targets of a world's offscreen cameras.
#pragma once

#include "world/world.h"

#include <sinew/target.h>

typedef struct sn_screen {
    sn_entity camera; // zero once it is retired: a picture that is yet to be drawn may still name its target
    sn_render_target target;
    uint32_t width, height;
    bool is_shown; // by some material
} sn_screen;

typedef SN_ARRAY(sn_screen) sn_screens;

// Makes and retires targets to match the cameras. Between two calls, every picture that was filled before the
// first must be drawn or dropped.
sn_status sn_screens_update(sn_screens* screens, sn_world* world, sn_renderer* renderer,
                            sn_diagnostic* error);

// Has each material sample the target of its camera.
sn_status sn_screens_connect(sn_screens* screens, sn_world* world, sn_diagnostic* error);

// Hides all that shows a screen from every view, or shows it again.
void sn_screens_hide(sn_world* world, bool hidden);

void sn_screens_free(sn_screens* screens, sn_world* world, sn_renderer* renderer);
