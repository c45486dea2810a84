// A child's three streams are files in memory, which unlike pipes can never fill up and block it.
#include "base/process.h"

#include "base/diagnostic.h"
#include "base/memory.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STREAM_COUNT = 3
};

// These return 0, or an errno.
static int open_streams(int streams[STREAM_COUNT], const void* input, size_t input_size) {
    for (int i = 0; i < STREAM_COUNT; i++) {
        streams[i] = memfd_create("sinew", MFD_CLOEXEC);
        if (streams[i] < 0) {
            return errno;
        }
    }
    return pwrite(streams[STDIN_FILENO], input, input_size, 0) == (ssize_t)input_size ? 0 : ENOSPC;
}

static int start(const char* const* arguments, const int streams[STREAM_COUNT], pid_t* child) {
    posix_spawn_file_actions_t actions;
    int code = posix_spawn_file_actions_init(&actions);
    if (code != 0) {
        return code;
    }
    for (int i = 0; code == 0 && i < STREAM_COUNT; i++) {
        code = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    }
    if (code == 0) {
        code = posix_spawnp(child, arguments[0], &actions, NULL, (char* const*)arguments, environ);
    }
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

static int read_stream(sn_context* context, int stream, sn_file* file) {
    off_t size = lseek(stream, 0, SEEK_END);
    if (size < 0) {
        return errno;
    }
    *file = (sn_file){sn_alloc_zeroed(context, (size_t)size + SN_FILE_PADDING, 1), (size_t)size};
    if (!file->bytes) {
        return ENOMEM;
    }
    return pread(stream, file->bytes, file->size, 0) == size ? 0 : EIO;
}

static int finish(sn_context* context, pid_t child, const int streams[STREAM_COUNT],
                  sn_process_result* result) {
    int status = 0;
    pid_t ended = waitpid(child, &status, 0);
    while (ended < 0 && errno == EINTR) {
        ended = waitpid(child, &status, 0);
    }
    int code = read_stream(context, streams[STDOUT_FILENO], &result->output);
    // A host that reaps all children itself leaves no status to go by.
    result->succeeded = ended == child ? status == 0 : result->output.size > 0;
    return code == 0 ? read_stream(context, streams[STDERR_FILENO], &result->messages) : code;
}

sn_status sn_process_run(sn_context* context, const char* const* arguments, const void* input,
                         size_t input_size, sn_process_result* result, sn_diagnostic* error) {
    *result = (sn_process_result){0};
    int streams[STREAM_COUNT] = {-1, -1, -1};
    pid_t child = 0;
    int code = open_streams(streams, input, input_size);
    code = code == 0 ? start(arguments, streams, &child) : code;
    code = code == 0 ? finish(context, child, streams, result) : code;
    for (int i = 0; i < STREAM_COUNT && streams[i] >= 0; i++) {
        close(streams[i]);
    }
    if (code == 0) {
        return SN_OK;
    }
    sn_free(context, result->output.bytes);
    sn_free(context, result->messages.bytes);
    *result = (sn_process_result){0};
    char reason[128];
    return code == ENOMEM
               ? sn_fail_memory(error)
               : SN_FAIL(error, code == ENOENT ? SN_ERROR_FILE_NOT_FOUND : SN_ERROR_FILE_READ,
                         "cannot run %s: %s", arguments[0], strerror_r(code, reason, sizeof reason));
}
