// A child's three streams are files in memory, which unlike pipes can never fill up and block it. Input that
// comes in pieces takes a socket, which unlike a pipe can be written without the risk of SIGPIPE.
#include "base/process.h"

#include "base/diagnostic.h"
#include "base/memory.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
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
    code = code == 0 ? read_stream(context, streams[STDERR_FILENO], &result->messages) : code;
    if (code != 0) {
        sn_free(context, result->output.bytes);
        sn_free(context, result->messages.bytes);
        *result = (sn_process_result){0};
    }
    return code;
}

static void close_streams(const int streams[STREAM_COUNT]) {
    for (int i = 0; i < STREAM_COUNT && streams[i] >= 0; i++) {
        close(streams[i]);
    }
}

static sn_status describe(int code, const char* program, sn_diagnostic* error) {
    if (code == 0 || code == ENOMEM) {
        return code == 0 ? SN_OK : sn_fail_memory(error);
    }
    char reason[128];
    return SN_FAIL(error, code == ENOENT ? SN_ERROR_FILE_NOT_FOUND : SN_ERROR_FILE_READ, "cannot run %s: %s",
                   program, strerror_r(code, reason, sizeof reason));
}

sn_status sn_process_run(sn_context* context, const char* const* arguments, const void* input,
                         size_t input_size, sn_process_result* result, sn_diagnostic* error) {
    *result = (sn_process_result){0};
    int streams[STREAM_COUNT] = {-1, -1, -1};
    pid_t child = 0;
    int code = open_streams(streams, input, input_size);
    code = code == 0 ? start(arguments, streams, &child) : code;
    code = code == 0 ? finish(context, child, streams, result) : code;
    close_streams(streams);
    return describe(code, arguments[0], error);
}

sn_status sn_process_start(const char* const* arguments, sn_process* process, sn_diagnostic* error) {
    *process = (sn_process){.streams = {-1, -1, -1}};
    int ends[2];
    int code = open_streams(process->streams, "", 0);
    if (code == 0 && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        code = errno;
    } else if (code == 0) {
        close(process->streams[STDIN_FILENO]);
        process->streams[STDIN_FILENO] = ends[0];
        code = start(arguments, process->streams, &process->id);
        close(ends[0]);
        process->streams[STDIN_FILENO] = ends[1];
    }
    if (code != 0) {
        close_streams(process->streams);
        process->id = 0;
    }
    return describe(code, arguments[0], error);
}

bool sn_process_write(const sn_process* process, const void* bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t put =
            send(process->streams[STDIN_FILENO], (const uint8_t*)bytes + done, size - done, MSG_NOSIGNAL);
        if (put < 0 && errno != EINTR) {
            return false;
        }
        done += put > 0 ? (size_t)put : 0;
    }
    return true;
}

sn_status sn_process_finish(sn_context* context, sn_process* process, sn_process_result* result,
                            sn_diagnostic* error) {
    *result = (sn_process_result){0};
    shutdown(process->streams[STDIN_FILENO], SHUT_WR);
    int code = finish(context, process->id, process->streams, result);
    close_streams(process->streams);
    process->id = 0;
    return describe(code, "a program", error);
}
