// Running another program.
#pragma once

#include "base/file.h"

// Free the bytes of both files with sn_free.
typedef struct sn_process_result {
    bool succeeded;
    sn_file output, messages; // its standard output and standard error
} sn_process_result;

// Finds `arguments[0]` on the PATH, with no shell, gives it the input, and waits for it to end. The arguments
// end with NULL. Fails with SN_ERROR_FILE_NOT_FOUND if there is no such program.
sn_status sn_process_run(sn_context* context, const char* const* arguments, const void* input,
                         size_t input_size, sn_process_result* result, sn_diagnostic* error);

// A program that is given its input a piece at a time, while it runs.
typedef struct sn_process {
    int id; // 0 unless it has been started
    int streams[3];
} sn_process;

// Finds the program as sn_process_run does. If it starts, it must be finished.
sn_status sn_process_start(const char* const* arguments, sn_process* process, sn_diagnostic* error);

// Waits while the program is behind. False if it reads no more; its result then says why.
bool sn_process_write(const sn_process* process, const void* bytes, size_t size);

// Ends the input and waits for the program. Its output is a file, in which it can seek.
sn_status sn_process_finish(sn_context* context, sn_process* process, sn_process_result* result,
                            sn_diagnostic* error);
