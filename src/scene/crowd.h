// The inside of a crowd. Its instance lists its parts and overrides, and poses a member when one is asked
// for.
#pragma once

#include "anim/reach.h"
#include "scene/scene.h"

#include <sinew/crowd.h>

struct sn_crowd {
    sn_crowd_layout* layout;
    sn_members* members;
    sn_frame_crowd_part* parts; // one for each of the instance's, but for their shapes and values
    // In the crowd's space, as of the members' revision `bounded_revision`.
    SN_ARRAY(sn_box) range_bounds;
    sn_box bounds;
    uint64_t bounded_revision;
};

// ---- crowd_layout.c

// Fills in the crowd's layout and parts from the instance's parts.
sn_status sn_crowd_lay_out(sn_context* context, const sn_instance* instance, sn_diagnostic* error);

// ---- crowd_time.c

// `playback` has been checked, and is where the clip is when the clock reads `ticks`.
sn_timed_playback sn_playback_start(const sn_playback* playback, const sn_model* model, uint64_t ticks);

// Gives the time that shaders find, to the bit.
sn_playback sn_playback_read(const sn_timed_playback* timed, const sn_model* model, uint64_t ticks);

// In the crowd's space, around every pose of the member. Empty for one whose scale is zero.
sn_ball sn_member_get_ball(const sn_crowd_layout* layout, const sn_transform* member);
