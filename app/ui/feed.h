// Deals a window's events out over frames. Dear ImGui sees only the state at each frame, so a click or a
// shortcut that began and ended within a slow one would be lost.
#pragma once

#include "base/array.h"

#include <sinew/window.h>

typedef struct feed_event {
    sn_input_event event;
    char text[8];
} feed_event;

// Start from {.context = context}.
typedef struct feed {
    sn_context* context;
    SN_ARRAY(feed_event) waiting;
    uint32_t dealt_count; // those at the front, which `events` points into
    SN_ARRAY(sn_input_event) events;
    sn_input input; // of this frame
    bool held[SN_KEY_COUNT];
    sn_vec2 cursor;
    bool has_moved;  // the cursor, among this frame's events
    bool was_behind; // this frame's events are of an earlier poll
} feed;

// Fills `input` with this frame's share. While `typing`, many characters go into one frame. `hold` deals
// none.
void feed_deal(feed* f, const sn_input* polled, bool typing, bool hold);

// Takes the mouse or the keyboard out of `input`.
void feed_withhold(feed* f, bool mouse, bool keyboard);

bool feed_has_more(const feed* f);
void feed_free(feed* f);
