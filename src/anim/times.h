// Gathering the key times of many channels into one list.
#pragma once

#include "model/model.h"

typedef SN_ARRAY(float) sn_times;

// False if memory ran out.
bool sn_times_add(sn_context* context, sn_times* times, const sn_channel* channel);

// Makes them rise, with none twice.
void sn_times_sort(sn_times* times);

// Splits each gap of a sorted list evenly: in at least `least` parts, and in up to `most` to bring it down to
// `interval`. False if memory ran out.
bool sn_times_subdivide(sn_context* context, sn_times* times, float interval, uint32_t least, uint32_t most);
