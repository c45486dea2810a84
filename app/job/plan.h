// What a job shows of one model: when each frame is, where the model stands, and where the camera is.
#pragma once

#include "job/names.h"

typedef struct plan {
    job* job;
    uint32_t take_count, frame_count; // frames of each take
    double frame_rate;
    bool turns;

    sn_box box;     // around all poses, in the file's own space
    float scale;    // from that space to the world
    sn_vec3 center; // where the box's centre is in the world
    sn_box lit_box; // in the world: around every turn, and the shadow on the ground

    sn_vec3 first_eye; // of the first view
} plan;

// Places the job's loaded model in a scene, and lights it, unless it has no geometry and the job needs some.
exit_status plan_open(plan* p, job* j);

sn_clip_id plan_get_clip(const plan* p, uint32_t take);

// Seconds from the clip's zero.
double plan_get_time(const plan* p, job_moment moment);

// Poses and turns the model.
sn_status plan_pose(const plan* p, job_moment moment, sn_diagnostic* error);

// Around the take's poses, in the file's own space.
sn_status plan_measure(const plan* p, uint32_t take, sn_box* box, sn_diagnostic* error);

// From the file's space to the world, after that share of a turn.
sn_mat4 plan_get_placement(const plan* p, float turn);

// Around all that a box of the file's space sweeps through in the world.
sn_box plan_sweep(const plan* p, sn_box box);

// Aims the stage's view, in framing.c. Takes must come in order.
exit_status plan_aim(plan* p, uint32_t take);
