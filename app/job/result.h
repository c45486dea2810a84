// Filling in a job's result.
#pragma once

#include "job/job.h"

// Until it is stopped, all that the program would print goes into the result, from any thread.
void result_start_listening(job_result* result);
void result_stop_listening(void);

sn_status result_add_file(job_result* result, const char* path, sn_diagnostic* error);
