// A camera that the mouse turns, slides and zooms about a point.
#pragma once

#include <sinew/frame.h>
#include <sinew/window.h>

typedef struct orbit {
    float nearest, farthest; // limits on the distance from the eye to the target
    bool pans;               // what the latest drag does
} orbit;

// Moves the view's eye and target by the drags and the wheel of one poll.
void orbit_update(orbit* camera, sn_view* view, const sn_input* input);
