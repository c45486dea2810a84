// A worker's standard input is a socket to its parent, and each message on it ends with a zero.
#include "base/worker.h"

#include "base/diagnostic.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// Returns 0, or an errno. In a process group of its own, a worker can be killed along with its children, and
// a Ctrl-C reaches only the parent, which would otherwise take it for a crash.
static int spawn(const char* const* arguments, int channel, pid_t* child) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int code = posix_spawn_file_actions_init(&actions);
    if (code != 0) {
        return code;
    }
    code = posix_spawnattr_init(&attributes);
    if (code == 0) {
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
        code = posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO);
        if (code == 0) {
            code =
                posix_spawn(child, "/proc/self/exe", &actions, &attributes, (char* const*)arguments, environ);
        }
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

sn_status sn_worker_start(const char* const* arguments, sn_worker* worker, sn_diagnostic* error) {
    *worker = (sn_worker){0};
    int ends[2];
    int code = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? 0 : errno;
    if (code == 0) {
        pid_t child = 0;
        code = spawn(arguments, ends[0], &child);
        close(ends[0]);
        if (code == 0) {
            *worker = (sn_worker){.id = child, .channel = ends[1]};
            return SN_OK;
        }
        close(ends[1]);
    }
    char reason[128];
    return SN_FAIL(error, SN_ERROR_FILE_READ, "cannot start a worker: %s",
                   strerror_r(code, reason, sizeof reason));
}

bool sn_worker_attach(sn_worker* parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "sinew-worker");
    *parent = (sn_worker){.id = getppid(), .channel = STDIN_FILENO};

    // A parent that ended before the signal was asked for is no longer the one that made the socket.
    struct ucred maker;
    socklen_t size = sizeof maker;
    return getsockopt(parent->channel, SOL_SOCKET, SO_PEERCRED, &maker, &size) == 0 &&
           maker.pid == parent->id;
}

bool sn_worker_send(const sn_worker* other, const char* text) {
    size_t size = strlen(text) + 1;
    for (size_t done = 0; done < size;) {
        ssize_t put = send(other->channel, text + done, size - done, MSG_NOSIGNAL);
        if (put < 0 && errno != EINTR) {
            return false;
        }
        done += put > 0 ? (size_t)put : 0;
    }
    return true;
}

bool sn_worker_receive(sn_context* context, sn_worker* other, bool waits, const char** text) {
    const size_t piece = 16384;
    *text = NULL;
    while (SN_ARRAY_RESERVE(context, other->inbox, other->inbox.count + piece)) {
        ssize_t got =
            recv(other->channel, other->inbox.items + other->inbox.count, piece, waits ? 0 : MSG_DONTWAIT);
        if (got < 0 && errno == EINTR) {
            continue;
        }
        if (got <= 0) {
            return got < 0 && errno == EAGAIN;
        }
        other->inbox.count += (uint32_t)got;
        if (other->inbox.items[other->inbox.count - 1] == '\0') {
            other->inbox.count = 0;
            *text = other->inbox.items;
            return true;
        }
    }
    return false;
}

void sn_worker_wait(const sn_worker* workers, uint32_t count, double seconds) {
    struct pollfd channels[SN_MAX_WORKERS];
    for (uint32_t i = 0; i < count; i++) {
        channels[i] = (struct pollfd){.fd = workers[i].id ? workers[i].channel : -1, .events = POLLIN};
    }
    poll(channels, count, (int)(seconds * 1000));
}

uint64_t sn_worker_get_memory(const sn_worker* worker) {
    char path[64], line[128];
    snprintf(path, sizeof path, "/proc/%d/statm", worker ? worker->id : getpid());
    FILE* stream = fopen(path, "re");
    if (!stream) {
        return 0;
    }
    char* at = fgets(line, sizeof line, stream);
    fclose(stream);
    uint64_t pages[3] = {0}; // all, resident, and resident of files
    for (size_t i = 0; at && i < SN_COUNT_OF(pages); i++) {
        pages[i] = strtoull(at, &at, 10);
    }
    return (pages[1] - SN_MIN(pages[1], pages[2])) * (uint64_t)sysconf(_SC_PAGESIZE);
}

void sn_worker_dismiss(const sn_worker* worker) {
    shutdown(worker->channel, SHUT_WR);
}

sn_worker_end sn_worker_stop(sn_context* context, sn_worker* worker) {
    int status = 0;
    if (worker->id > 0) {
        kill(-worker->id, SIGKILL);
        while (waitpid(worker->id, &status, 0) < 0 && errno == EINTR) {
        }
        close(worker->channel);
    }
    sn_free(context, worker->inbox.items);
    *worker = (sn_worker){0};

    sn_worker_end end;
    if (WIFSIGNALED(status)) {
        snprintf(end.text, sizeof end.text, "signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
    } else {
        snprintf(end.text, sizeof end.text, "exit status %d", WEXITSTATUS(status));
    }
    return end;
}
