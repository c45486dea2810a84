// All that is drawn for one frame of a world. It points into no world, so it can be drawn while that steps.
#pragma once

#include "world/screens.h"

#include <sinew/loop.h>

// Start from zeros.
typedef struct sn_picture {
    SN_ARRAY(sn_frame*) frames; // the window's, then the screens'
    uint32_t filled_count;      // 0 once it has been drawn
} sn_picture;

// `blend` is from 0, the step before, to 1, the world as it is.
sn_status sn_picture_fill(sn_picture* picture, sn_world* world, sn_screens* screens, const sn_tick* tick,
                          float blend, sn_diagnostic* error);
sn_status sn_picture_draw(sn_picture* picture, sn_renderer* renderer, const sn_tick* tick,
                          sn_diagnostic* error);
void sn_picture_free(sn_picture* picture, sn_context* context);
