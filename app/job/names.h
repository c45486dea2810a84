// Which of a job's pictures is meant, and what its files are called.
#pragma once

#include "job/job.h"

// A take is a run of frames from one camera: one of the views, or a row of a contact sheet.
typedef struct job_moment {
    uint32_t take, frame;
} job_moment;

// False if each take is one still picture.
bool job_is_animated(const job* j);

sn_status job_name_file(const job* j, const char* stem, job_moment moment, job_pass pass,
                        char path[SN_PATH_CAPACITY], sn_diagnostic* error);
