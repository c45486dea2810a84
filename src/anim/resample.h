// Restating a channel on a finer timeline, in double precision. The curve stays the same: a part of a line,
// an arc or a cubic is again one.
//
// The timeline holds every time of the channel. Where it holds a time twice, the first key takes the value
// just before that time and the second the value at it, which is how steps and jumps survive.
#pragma once

#include "anim/rig.h"

// A channel, and where its values go.
typedef struct sn_source {
    const sn_channel* channel;
    sn_target target;
} sn_source;

bool sn_source_is_constant(const sn_source* source);

// Writes the first key's value into the source's lane of `rows`.
void sn_source_write_constant(const sn_source* source, sn_row* rows);

// Writes a linear or stepped source's lane of `values`, as [key][row]. Each rotation gets the sign that puts
// it on the shorter arc from the one before.
void sn_source_write_keys(const sn_source* source, const sn_timeline* timeline, sn_row* values);

// Writes a cubic source's lane of `powers`, as [key][row][power of the fraction].
void sn_source_write_cubics(const sn_source* source, const sn_timeline* timeline, sn_row* powers);
