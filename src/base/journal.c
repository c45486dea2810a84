// Appending to a locked file.
#include "base/journal.h"

#include "base/diagnostic.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static sn_status fail(const char* path, const char* cause, sn_diagnostic* error) {
    char reason[128];
    sn_diagnostic_set(error, SN_ERROR_FILE_WRITE, "cannot write the file: %s",
                      cause ? cause : strerror_r(errno, reason, sizeof reason));
    sn_diagnostic_set_file(error, path);
    return SN_ERROR_FILE_WRITE;
}

sn_status sn_journal_open(const char* path, bool will_add, sn_journal* journal, sn_diagnostic* error) {
    *journal = (sn_journal){0};
    int descriptor = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor < 0) {
        return fail(path, errno == ELOOP ? "it is a link" : NULL, error);
    }
    if (flock(descriptor, (will_add ? LOCK_EX : LOCK_SH) | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(descriptor);
        return fail(path, "another run is writing it", error);
    }
    *journal = (sn_journal){path, descriptor};
    char last;
    off_t size = lseek(descriptor, 0, SEEK_END);
    bool is_cut = size > 0 && pread(descriptor, &last, 1, size - 1) == 1 && last != '\n';
    return is_cut ? sn_journal_add(journal, "\n", error) : SN_OK;
}

bool sn_journal_is_in_use(const char* path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return false;
    }
    bool is_locked = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(descriptor);
    return is_locked;
}

sn_status sn_journal_add(const sn_journal* journal, const char* line, sn_diagnostic* error) {
    for (size_t done = 0, size = strlen(line); done < size;) {
        ssize_t put = write(journal->descriptor, line + done, size - done);
        if (put < 0 && errno != EINTR) {
            return fail(journal->path, NULL, error);
        }
        done += put > 0 ? (size_t)put : 0;
    }
    return SN_OK;
}

void sn_journal_close(sn_journal* journal) {
    if (journal->path) {
        close(journal->descriptor);
    }
    *journal = (sn_journal){0};
}
