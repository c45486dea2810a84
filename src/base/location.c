// Joining paths, making them relative, and stamping files.
#include "base/location.h"

#include "base/diagnostic.h"
#include "base/folder.h"
#include "base/table.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// Appends each component of `path` after a slash.
static bool append_components(const char* path, char joined[SN_PATH_CAPACITY], size_t* used) {
    while (*path) {
        size_t length = strcspn(path, "/");
        if (length == 2 && path[0] == '.' && path[1] == '.') {
            const char* slash = memrchr(joined, '/', *used);
            *used = slash ? (size_t)(slash - joined) : 0;
        } else if (length > 1 || (length == 1 && path[0] != '.')) {
            if (*used + length + 2 > SN_PATH_CAPACITY) {
                return false;
            }
            joined[*used] = '/';
            memcpy(joined + *used + 1, path, length);
            *used += length + 1;
        }
        path += length + (path[length] == '/');
    }
    return true;
}

bool sn_path_join(const char* folder, const char* path, char joined[SN_PATH_CAPACITY]) {
    size_t used = 0;
    bool fits = (path[0] == '/' || append_components(folder, joined, &used)) &&
                append_components(path, joined, &used);
    if (used == 0) {
        joined[used++] = '/';
    }
    joined[used] = '\0';
    return fits;
}

bool sn_path_resolve(const char* path, char resolved[SN_PATH_CAPACITY]) {
    return realpath(path, resolved) != NULL;
}

bool sn_path_make_relative(const char* folder, const char* path, char relative[SN_PATH_CAPACITY]) {
    // The slash after the last component that they share.
    size_t shared = 0;
    for (size_t i = 0; path[i]; i++) {
        if (path[i] == '/' && (folder[i] == '/' || !folder[i])) {
            shared = i;
        }
        if (path[i] != folder[i]) {
            break;
        }
    }
    size_t used = 0;
    for (const char* at = folder + shared; *at && used + 4 < SN_PATH_CAPACITY; at++) {
        if (at[0] == '/' && at[1]) {
            used += (size_t)snprintf(relative + used, 4, "../");
        }
    }
    return used + (size_t)snprintf(relative + used, SN_PATH_CAPACITY - used, "%s", path + shared + 1) + 4 <
           SN_PATH_CAPACITY;
}

uint64_t sn_file_get_stamp(const char* path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return 0;
    }
    const int64_t parts[] = {status.st_mtim.tv_sec,  status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                             status.st_ctim.tv_nsec, status.st_size,         (int64_t)status.st_ino};
    return sn_hash(parts, sizeof parts, 0) | 1;
}

sn_path_facts sn_path_get_facts(const char* path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return (sn_path_facts){0};
    }
    return (sn_path_facts){true, (uint64_t)status.st_size,
                           (uint64_t)status.st_mtim.tv_sec * 1000000000u + (uint64_t)status.st_mtim.tv_nsec};
}

// Of the longest start of `path` that is a folder. Returns that start's length; 0 stands for ".".
static size_t find_folder(const char* path, char folder[SN_PATH_CAPACITY]) {
    size_t length = (size_t)snprintf(folder, SN_PATH_CAPACITY, "%s", path);
    while (length > 0 && !sn_path_is_folder(folder)) {
        do {
            folder[--length] = '\0';
        } while (length > 0 && folder[length - 1] != '/');
    }
    return length;
}

bool sn_path_follow(const char* path, char resolved[SN_PATH_CAPACITY]) {
    char folder[SN_PATH_CAPACITY];
    if (strlen(path) >= SN_PATH_CAPACITY) {
        return false;
    }
    size_t taken = find_folder(path, folder);
    if (!realpath(taken > 0 ? folder : ".", resolved)) {
        return false;
    }
    size_t length = strlen(resolved);
    if (length + strlen(path + taken) + 2 > SN_PATH_CAPACITY) {
        return false;
    }
    if (resolved[length - 1] != '/') {
        resolved[length++] = '/';
    }
    for (const char* at = path + taken; *at; at++) {
        if (*at != '/' || resolved[length - 1] != '/') {
            resolved[length++] = *at;
        }
    }
    resolved[length] = '\0';
    return true;
}

sn_status sn_path_move(const char* from, const char* to, sn_diagnostic* error) {
    if (rename(from, to) == 0) {
        return SN_OK;
    }
    char reason[128];
    sn_diagnostic_set(error, SN_ERROR_FILE_WRITE, "cannot write the file: %s",
                      strerror_r(errno, reason, sizeof reason));
    sn_diagnostic_set_file(error, to);
    return SN_ERROR_FILE_WRITE;
}
