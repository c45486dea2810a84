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
