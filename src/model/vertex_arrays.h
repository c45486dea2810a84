// Changing which vertices a primitive has.
#pragma once

#include "model/model.h"

// Gives the primitive new arrays in the arena, those of its morph targets and attributes too, in which vertex
// i is the old vertex sources[i]. The indices are the caller's to change. False if memory ran out.
bool sn_primitive_gather_vertices(sn_arena* arena, sn_primitive* primitive, const uint32_t* sources,
                                  uint32_t count);
