// A camera that the mouse turns, slides and zooms about a point.
#pragma once

#include <sinew/frame.h>
#include <sinew/window.h>

// Moves the view's eye and target by the drags and the wheel of one poll. The eye stays between `nearest` and
// `farthest` from the target.
void orbit_update(sn_view* view, const sn_input* input, float nearest, float farthest);
