// Culling and posing a crowd of the canvas's scene on the GPU, and checking it against the processor's poses.
#pragma once

#include "render/canvas.h"
#include "render/renderer.h"

#include <sinew/crowd.h>

// What the GPU wrote.
typedef struct muster {
    uint32_t count;
    sn_visible_member* members;
    sn_affine* transforms;
    sn_frame_morph* morphs;
} muster;

// Takes over the model, and adds a crowd of it whose members stand at the origin.
sn_entity add_crowd(const sn_model* model, uint32_t count);

// Gives the members random transforms within a unit of the origin, and random clips, times and blends.
void shuffle_members(sn_entity crowd, const sn_model* model, uint64_t* seed);

// Prepares the frame, and poses some members of its first crowd. Free the result with muster_free.
muster muster_take(sn_renderer* renderer, const sn_frame* frame, uint32_t first, uint32_t count);
void muster_free(muster* taken);

// Extracts a frame that has the whole crowd in view, and fails unless every member is posed as the processor
// poses it. Returns the largest error, as a share of a posed member's diagonal.
double check_poses(sn_entity crowd);
