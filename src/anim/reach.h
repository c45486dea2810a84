// How far a model can reach in any pose of any clip, and in any blend of them.
//
// Each number of a pose stays between the least and the most that its keys allow, and so does a blend. A ball
// is carried from the leaves to the roots through those ranges; a node that turns at all may turn any way.
#pragma once

#include "model/model.h"

typedef struct sn_ball {
    sn_vec3 center;
    float radius; // negative: empty
} sn_ball;

typedef struct sn_interval {
    float low, high;
} sn_interval;

// Around some geometry, in the space of one node.
typedef struct sn_extent {
    sn_ball ball;
    float distance; // the farthest from the node's origin
} sn_extent;

typedef struct sn_node_reach {
    sn_interval* numbers; // those of its transform, in order, then its morph weights
    float magnification;  // from its space to the model's, at most
    sn_extent extent;
} sn_node_reach;

typedef struct sn_reach {
    const sn_model* model;
    sn_arena arena;
    sn_node_reach* nodes;
} sn_reach;

// False if memory ran out. Either way, free it with sn_arena_free(&reach->arena).
bool sn_reach_start(sn_reach* reach, sn_context* context, const sn_model* model);

// Adds a primitive of the node's mesh; `skin` is NULL unless it is skinned. Returns the most that any pose
// magnifies it.
float sn_reach_add_primitive(sn_reach* reach, sn_node_id node, sn_primitive_id primitive,
                             const sn_skin* skin);

// The same for one of the node's copies of a primitive that is not skinned.
float sn_reach_add_copy(sn_reach* reach, sn_node_id node, sn_primitive_id primitive, const sn_mat4* copy);

// In model space, around all that was added.
sn_ball sn_reach_finish(sn_reach* reach);
