// A model in a scene of its own, alone or as a crowd, with its lights and a frame for the renderer to
// prepare. It is built on any thread, while another is shown.
#pragma once

#include "grid.h"

typedef struct arrangement {
    // Set these first.
    subject model; // a copy of a loaded one, of which only the scene is its own
    stage stage;   // a copy too, of which only the frame is its own
    grid crowd;    // its count is 0 for the model alone; its members are not set yet

    sn_box bounds; // with room for the clips to move in
    float floor_height;
    bool is_bare; // it has no mesh to show
} arrangement;

// Free it even after a failure.
exit_status arrangement_build(arrangement* a);
void arrangement_free(arrangement* a);
