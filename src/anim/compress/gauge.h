// How far a changed clip takes a model from where one of its own clips does.
//
// Skinning is linear, so the difference of two palettes skins a vertex into its error. That error is a mean
// of the errors of its joints, which a ball for each node bounds cheaply.
#pragma once

#include "anim/reach.h"
#include "anim/rig.h"
#include "anim/times.h"

typedef struct sn_node_gauge {
    sn_ball ball;       // in its space, around the vertices that it moves; may be empty
    float probe_radius; // of a ball around its origin, for whatever a program attaches to it
    float levers[3];    // by property: about how far things move for an error of one
    float error;        // at most, of any point in its balls: see sn_gauge_bound
} sn_node_gauge;

typedef struct sn_gauge {
    const sn_model* model;
    sn_arena arena;
    float diagonal; // of the model at rest
    sn_node_gauge* nodes;
    sn_rig* rig;
    sn_pose* pose;
    sn_mat4 *world, *change; // by node
    sn_mat4* palette;
} sn_gauge;

// Either way, free it afterwards.
sn_status sn_gauge_start(sn_gauge* gauge, const sn_model* model, sn_diagnostic* error);
void sn_gauge_free(sn_gauge* gauge);

// Sets each node's `error` to its worst over the times, and returns the worst of all.
float sn_gauge_bound(sn_gauge* gauge, sn_clip_id original, const sn_clip* changed, const sn_times* times);

// The furthest that any morphed and skinned vertex is from its place at any of the times, or `least`.
float sn_gauge_measure(sn_gauge* gauge, sn_clip_id original, const sn_clip* changed, const sn_times* times,
                       float least);
