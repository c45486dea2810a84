// The pose benchmark: many instances of one model, each at its own time, through the public calls.
#pragma once

#include "commands/pose_graph.h"

typedef struct pose_benchmark_settings {
    uint32_t instance_count;
    sn_anim_path path;
    sn_clip_id clip; // the one that all play, or with `mixed` the first instance's
    bool mixed;      // each instance plays the clip after its neighbour's
    bool blend;      // with the next clip, at a time of its own
    bool random;     // a new time each frame
    bool graph;      // an animator each, with `clip` or none for the masked layer
} pose_benchmark_settings;

typedef struct pose_benchmark_result {
    const char* path_name;
    uint32_t joint_count;       // of all skins, or the nodes of a model with none
    double ns_per_joint;        // in the fastest round
    double median_ns_per_joint; // of the rounds
    double max_error;       // of any element of a resulting matrix, against double precision; not for a graph
    pose_graph_parts parts; // of a graph
} pose_benchmark_result;

sn_status pose_benchmark_run(sn_context* context, const sn_model* model,
                             const pose_benchmark_settings* settings, pose_benchmark_result* result,
                             sn_diagnostic* error);
