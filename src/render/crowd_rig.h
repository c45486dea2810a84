// A model's nodes and clips as the crowd shaders read them: an array of 16-byte cells, in this order.
//
//   ancestors   [round][node]: the three nodes that each round of linking multiplies by
//   transforms  [4][transform]: three rows of a fixed matrix, then the node whose matrix goes before it
//   morphs      [morph]: its track and its target
//   tracks      [rest pose, then each clip][track]: every node's translation, then the rotations, the scales,
//               and each morph weight, in lane `target % 4`. crowd_interface.h describes a track
//   keys        values: one cell a key, or three for a cubic, with tangents scaled to their interval
//               timelines: the first time and, if keys are evenly spaced, how many a second; then the times
//
// Node 0 is the member itself. The others are those that a clip moves and something drawn depends on, and one
// for each run of fixed nodes above such a node. Other fixed nodes are folded into the transforms' matrices.
#pragma once

#include "base/table.h"
#include "frame/crowd_layout.h"

typedef union sn_rig_cell {
    uint32_t words[4];
    float floats[4];
} sn_rig_cell;

// The twin of RigLayout.
typedef struct sn_rig_layout {
    uint32_t node_count, round_count, transform_count, morph_count;
    uint32_t track_count;                               // of one clip
    uint32_t first_transform, first_morph, first_track; // cells
    uint32_t members_per_group;                         // 0 if one member is too large for a workgroup
} sn_rig_layout;

typedef struct sn_packed_rig {
    sn_context* context;
    sn_rig_layout layout;
    SN_ARRAY(sn_rig_cell) cells;
    sn_table timelines; // the hash of some key times to their cell
} sn_packed_rig;

// ---- crowd_rig.c

// Fails if the cells would take more than `max_bytes`. Either way, free the rig afterwards.
sn_status sn_rig_pack(sn_context* context, const sn_crowd_layout* crowd, uint64_t max_bytes,
                      sn_packed_rig* rig, sn_diagnostic* error);
void sn_packed_rig_free(sn_packed_rig* rig);

// ---- crowd_tracks.c. These return false if memory ran out.

// Adds zeroed cells at the end.
bool sn_packed_rig_append(sn_packed_rig* rig, size_t count, uint32_t* first);

// Makes the track of up to four of the channel's `width` components, from `first` on, and appends its keys.
// That of a single morph weight has it in its target's lane.
bool sn_packed_rig_add_track(sn_packed_rig* rig, const sn_channel* channel, uint32_t width, uint32_t first,
                             sn_rig_cell* track);
