// The characters of `sinew bench pose --graph`: each has an animator with a blend space, a masked layer,
// events and foot IK, and crosses hilly ground at a speed that keeps changing.
#pragma once

#include <sinew/animator.h>

// What was chosen from the model.
typedef struct pose_graph_parts {
    sn_clip_id slow, fast, upper;
    sn_node_id mask, feet[2];
} pose_graph_parts;

typedef struct pose_graph {
    sn_context* context;
    pose_graph_parts parts;
    float size; // of the model's hills and strides
    uint32_t count;
    struct pose_graph_member* members;
} pose_graph;

// `upper` is the masked layer's clip, or none to choose one. Close the graph whatever the outcome.
sn_status pose_graph_open(pose_graph* graph, sn_context* context, const sn_model* model, sn_clip_id upper,
                          uint32_t count, sn_diagnostic* error);
void pose_graph_close(pose_graph* graph);

// One frame of one character, as a game would play it.
void pose_graph_step(const pose_graph* graph, size_t index, float seconds, sn_pose* pose, sn_mat4* placement);
