// Joining paths, making them relative, and stamping files.
#include "base/location.h"

#include "base/table.h"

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
