// Reading and writing whole files, and the cache.
#include "base/file.h"

#include "base/diagnostic.h"
#include "base/folder.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/system.h"
#include "base/table.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static sn_status fail_with_errno(sn_diagnostic* error, sn_status code, const char* action) {
    char reason[128];
    return SN_FAIL(error, code, "cannot %s the file: %s", action, strerror_r(errno, reason, sizeof reason));
}

static sn_status measure_file(sn_open_file* file, sn_diagnostic* error) {
    struct stat status;
    if (fstat(file->descriptor, &status) != 0) {
        return fail_with_errno(error, SN_ERROR_FILE_READ, "read");
    }
    if (!S_ISREG(status.st_mode)) {
        return SN_FAIL(error, SN_ERROR_FILE_READ, "this is %s, not a regular file",
                       S_ISDIR(status.st_mode) ? "a folder" : "a pipe or device");
    }
    file->size = (uint64_t)status.st_size;
    return SN_OK;
}

sn_status sn_file_open(const char* path, sn_open_file* file, sn_diagnostic* error) {
    *file = (sn_open_file){.descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)};
    sn_status status;
    if (file->descriptor < 0) {
        bool absent = errno == ENOENT || errno == ENOTDIR;
        status = fail_with_errno(error, absent ? SN_ERROR_FILE_NOT_FOUND : SN_ERROR_FILE_READ, "open");
    } else {
        status = measure_file(file, error);
    }
    if (status != SN_OK) {
        sn_file_close(file);
        sn_diagnostic_set_file(error, path);
    }
    return status;
}

void sn_file_close(sn_open_file* file) {
    if (file->descriptor >= 0) {
        close(file->descriptor);
    }
    *file = SN_OPEN_FILE_NONE;
}

size_t sn_file_read_part(const sn_open_file* file, uint64_t offset, void* bytes, size_t size) {
    size_t done = 0;
    while (done < size) {
        errno = 0;
        ssize_t got = pread(file->descriptor, (uint8_t*)bytes + done, size - done, (off_t)(offset + done));
        if (got > 0) {
            done += (size_t)got;
        } else if (errno != EINTR) {
            break;
        }
    }
    return done;
}

static sn_status read_whole(sn_context* context, const sn_open_file* opened, sn_file* file,
                            sn_diagnostic* error) {
    uint8_t* bytes = sn_alloc(context, opened->size + SN_FILE_PADDING, 1);
    if (!bytes) {
        return sn_fail_memory(error);
    }
    size_t done = sn_file_read_part(opened, 0, bytes, opened->size);
    if (done < opened->size && errno != 0) {
        sn_status failure = fail_with_errno(error, SN_ERROR_FILE_READ, "read");
        sn_free(context, bytes);
        return failure;
    }
    memset(bytes + done, 0, SN_FILE_PADDING);
    *file = (sn_file){bytes, done};
    return SN_OK;
}

static bool map_whole(const sn_open_file* opened, bool (*wants_map)(const void* bytes, size_t size),
                      sn_held_file* file) {
    uint8_t first[8];
    if (!wants_map || sn_file_read_part(opened, 0, first, sizeof first) < sizeof first ||
        !wants_map(first, sizeof first)) {
        return false;
    }
    void* bytes = mmap(NULL, opened->size, PROT_READ, MAP_PRIVATE, opened->descriptor, 0);
    if (bytes != MAP_FAILED) {
        *file = (sn_held_file){{bytes, opened->size}, true};
    }
    return file->is_mapped;
}

sn_status sn_file_hold(sn_context* context, const char* path,
                       bool (*wants_map)(const void* bytes, size_t size), sn_held_file* file,
                       sn_diagnostic* error) {
    *file = (sn_held_file){0};
    sn_open_file opened;
    sn_status status = sn_file_open(path, &opened, error);
    if (status == SN_OK) {
        status =
            map_whole(&opened, wants_map, file) ? SN_OK : read_whole(context, &opened, &file->content, error);
        sn_file_close(&opened);
    }
    if (status != SN_OK) {
        sn_diagnostic_set_file(error, path);
    }
    return status;
}

void sn_file_let_go(sn_context* context, sn_held_file* file) {
    if (file->is_mapped) {
        munmap(file->content.bytes, file->content.size);
    } else {
        sn_free(context, file->content.bytes);
    }
    *file = (sn_held_file){0};
}

sn_status sn_file_read(sn_context* context, const char* path, sn_file* file, sn_diagnostic* error) {
    sn_held_file held;
    sn_status status = sn_file_hold(context, path, NULL, &held, error);
    *file = held.content;
    return status;
}

static bool write_all(int descriptor, const uint8_t* bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t put = write(descriptor, bytes + done, size - done);
        if (put >= 0) {
            done += (size_t)put;
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

// Leaves errno as the first failure set it.
static bool close_after(int descriptor, bool written) {
    int reason = errno;
    bool closed = close(descriptor) == 0;
    errno = written ? errno : reason;
    return written && closed;
}

typedef struct file_content {
    const void* bytes;
    size_t size;
    bool is_durable;
} file_content;

// A private file stays private. Where a file system has no permissions, there is nothing to keep.
static bool write_successor(int descriptor, const char* path, const file_content* data) {
    struct stat old;
    if (stat(path, &old) == 0) {
        fchmod(descriptor, old.st_mode & 0777);
    }
    return write_all(descriptor, data->bytes, data->size) && (!data->is_durable || fsync(descriptor) == 0);
}

// The file has no name until it is whole, so a process that is killed leaves no part of it behind. Not every
// file system can do that.
static bool write_unnamed(const char* path, const char* draft, const file_content* data) {
    char folder[SN_PATH_CAPACITY], link[64];
    sn_path_get_folder(path, folder);
    int descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return descriptor >= 0 &&
           close_after(descriptor, write_successor(descriptor, path, data) &&
                                       linkat(AT_FDCWD, link, AT_FDCWD, draft, AT_SYMLINK_FOLLOW) == 0);
}

static bool write_named(const char* path, const char* draft, const file_content* data) {
    int descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return descriptor >= 0 && close_after(descriptor, write_successor(descriptor, path, data));
}

// A file's place, and the hidden name beside it that its next content is written under.
typedef struct file_draft {
    char target[SN_PATH_CAPACITY];
    char path[SN_PATH_CAPACITY + 32];
} file_draft;

// Renaming would replace a link itself, so this goes through it. One `seed` always gives a file one name.
static void name_draft(const char* path, uint64_t seed, file_draft* draft) {
    if (!realpath(path, draft->target)) {
        snprintf(draft->target, sizeof draft->target, "%s", path);
    }
    const char* name = sn_path_get_name(draft->target);
    snprintf(draft->path, sizeof draft->path, "%.*s.sinew-%016llx.part", (int)(name - draft->target),
             draft->target, (unsigned long long)sn_hash(name, strlen(name), seed));
}

static bool write_draft(const file_draft* draft, const file_content* data) {
    return write_unnamed(draft->target, draft->path, data) || write_named(draft->target, draft->path, data);
}

// Sets errno on failure.
static bool replace_file(const char* path, const file_content* data) {
    double now = sn_clock_get_seconds();
    file_draft draft;
    name_draft(path, sn_hash(&now, sizeof now, (uint64_t)gettid()), &draft);
    if (write_draft(&draft, data) && rename(draft.path, draft.target) == 0) {
        return true;
    }
    int reason = errno;
    unlink(draft.path);
    errno = reason;
    return false;
}

static sn_status check_written(bool written, const char* path, sn_diagnostic* error) {
    if (written) {
        return SN_OK;
    }
    sn_status failure = errno == ENOENT ? SN_FAIL(error, SN_ERROR_FILE_WRITE,
                                                  "cannot write the file: its folder does not exist")
                                        : fail_with_errno(error, SN_ERROR_FILE_WRITE, "write");
    sn_diagnostic_set_file(error, path);
    return failure;
}

static sn_status write_file(const char* path, const file_content* data, sn_diagnostic* error) {
    struct stat status;
    if (stat(path, &status) == 0 ? S_ISREG(status.st_mode) : errno != ENAMETOOLONG) {
        return check_written(replace_file(path, data), path, error);
    }
    // Renaming would replace a pipe or a device itself.
    int descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    bool written = descriptor >= 0 && close_after(descriptor, write_all(descriptor, data->bytes, data->size));
    return check_written(written, path, error);
}

sn_status sn_file_write(const char* path, const void* bytes, size_t size, sn_diagnostic* error) {
    return write_file(path, &(file_content){bytes, size, false}, error);
}

sn_status sn_file_write_durably(const char* path, const void* bytes, size_t size, sn_diagnostic* error) {
    return write_file(path, &(file_content){bytes, size, true}, error);
}

// The draft's name is always the same, so this clears away that of a process that was killed.
static sn_status stage_change(const sn_file_change* change, sn_diagnostic* error) {
    file_draft draft;
    name_draft(change->path, 0, &draft);
    struct stat old;
    if (stat(draft.target, &old) == 0 && !S_ISREG(old.st_mode) && !S_ISDIR(old.st_mode)) {
        sn_diagnostic_set(error, SN_ERROR_FILE_WRITE, "cannot write the file: it is a pipe or a device");
        sn_diagnostic_set_file(error, change->path);
        return SN_ERROR_FILE_WRITE;
    }
    unlink(draft.path);
    bool written = !change->bytes || write_draft(&draft, &(file_content){change->bytes, change->size, false});
    return check_written(written, change->path, error);
}

sn_status sn_file_write_set(const sn_file_change* changes, size_t count, sn_diagnostic* error) {
    sn_status status = SN_OK;
    file_draft draft, last;
    name_draft(changes[count - 1].path, 0, &last);
    for (size_t i = 0; status == SN_OK && i < count; i++) {
        status = stage_change(&changes[i], error);
    }
    status = status == SN_OK ? sn_file_remove(last.target, error) : status;
    for (size_t i = 0; i + 1 < count; i++) {
        name_draft(changes[i].path, 0, &draft);
        if (status == SN_OK) {
            status = changes[i].bytes
                         ? check_written(rename(draft.path, draft.target) == 0, changes[i].path, error)
                         : sn_file_remove(changes[i].path, error);
        }
        unlink(draft.path);
    }
    if (status == SN_OK) {
        status = check_written(rename(last.path, last.target) == 0, changes[count - 1].path, error);
    }
    unlink(last.path);
    return status;
}

sn_status sn_file_remove(const char* path, sn_diagnostic* error) {
    if (unlink(path) == 0 || errno == ENOENT) {
        return SN_OK;
    }
    sn_status failure = fail_with_errno(error, SN_ERROR_FILE_WRITE, "remove");
    sn_diagnostic_set_file(error, path);
    return failure;
}

bool sn_cache_get_path(const char* folder, const char* name, char path[SN_PATH_CAPACITY]) {
    const char* below = "";
    if (!folder) {
        folder = getenv("SINEW_CACHE_DIR");
    }
    if (!folder) {
        folder = getenv("XDG_CACHE_HOME");
        below = "/sinew";
        if (!folder || !folder[0]) {
            folder = getenv("HOME");
            below = "/.cache/sinew";
        }
    }
    if (!folder || !folder[0] ||
        snprintf(path, SN_PATH_CAPACITY, "%s%s/%s", folder, below, name) >= SN_PATH_CAPACITY) {
        return false;
    }
    sn_path_make_folders(path, NULL);
    return true;
}

// A cache file is its content followed by the hash of that content.
bool sn_cache_read(sn_context* context, const char* folder, const char* name, sn_file* file) {
    *file = (sn_file){0};
    char path[SN_PATH_CAPACITY];
    if (!sn_cache_get_path(folder, name, path) || sn_file_read(context, path, file, NULL) != SN_OK) {
        return false;
    }
    uint64_t stored;
    if (file->size >= sizeof stored) {
        file->size -= sizeof stored;
        memcpy(&stored, file->bytes + file->size, sizeof stored);
        memset(file->bytes + file->size, 0, sizeof stored);
        if (stored == sn_hash(file->bytes, file->size, 0)) {
            return true;
        }
    }
    sn_free(context, file->bytes);
    *file = (sn_file){0};
    return false;
}

void sn_cache_write(sn_context* context, const char* folder, const char* name, const void* bytes,
                    size_t size) {
    char path[SN_PATH_CAPACITY];
    uint64_t hash = sn_hash(bytes, size, 0);
    uint8_t* content =
        sn_cache_get_path(folder, name, path) ? sn_alloc(context, size + sizeof hash, 1) : NULL;
    if (content) {
        memcpy(content, bytes, size);
        memcpy(content + size, &hash, sizeof hash);
        replace_file(path, &(file_content){content, size + sizeof hash, false});
        sn_free(context, content);
    }
}
