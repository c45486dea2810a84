// All that is taken at one moment, on its way to files.
#pragma once

#include "job/plan.h"

#include <sinew/readback.h>

// Start from zero.
typedef struct shot {
    job_moment moment;
    bool is_empty; // nothing was in view
    sn_image picture;
    sn_survey survey; // each tag has been replaced by the instance's number, below the material's
    char* annotation; // JSON, from malloc
    size_t annotation_size;
} shot;

// ---- passes.c

// For each node, the number of its first instance in masks; 0 if it has no mesh. Free it with sn_free. NULL
// if memory ran out.
uint32_t* shot_number_instances(const subject* model);

// Sets off what the job's passes need of the frame that the stage has just drawn.
sn_status shot_start_passes(shot* s, const plan* p, sn_readback* readback, const uint32_t* instance_numbers,
                            sn_diagnostic* error);

// Waits for those and for the picture. The scene may have been posed anew meanwhile.
sn_status shot_finish(shot* s, const job* j, sn_readback* readback, const uint32_t* instance_numbers,
                      sn_diagnostic* error);

// Any thread may call this.
sn_status shot_save(const shot* s, sn_context* context, job_pass pass, const char* path,
                    sn_diagnostic* error);

void shot_free(shot* s, sn_context* context);

// ---- annotation.c

sn_status shot_annotate(shot* s, const plan* p, const uint32_t* instance_numbers, sn_diagnostic* error);
