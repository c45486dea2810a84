// Preparing in steps: when a step has compiled enough, and the work that goes on between steps.
#pragma once

#include "base/queue.h"
#include "model/detail.h"

#include <sinew/render.h>

// One primitive's levels, made on the queue's thread.
typedef struct sn_detail_job {
    sn_job job;
    const sn_primitive* primitive; // NULL while there is no job
    sn_detail_options options;     // its model is retained
    sn_detail detail;
    sn_status status;
} sn_detail_job;

// The present step. All zero outside one.
typedef struct sn_pace_step {
    bool is_limited;
    bool has_stopped; // the failure on its way up only means that the time is over
    double seconds;
    double deadline; // 0 until the first thing is compiled
} sn_pace_step;

typedef struct sn_pace {
    sn_pace_step step;
    sn_queue queue;
    sn_detail_job pending;
} sn_pace;

// Call it before starting to compile anything. It fails, with no diagnostic, once the step's time is over.
sn_status sn_pace_take_turn(sn_pace* pace);

// As sn_primitive_get_detail. Within a step it may fail as above, and have the result ready for a later one.
sn_status sn_pace_get_detail(sn_pace* pace, const sn_primitive* primitive, sn_detail_options options,
                             sn_detail* detail, sn_diagnostic* error);

// Waits for the pending job, if any, and throws its result away.
void sn_pace_drop_job(sn_pace* pace);
