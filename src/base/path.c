// Paths, followed one component at a time so that each link and each ".." is seen.
#include "base/path.h"

#include "base/diagnostic.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

_Static_assert(SN_PATH_CAPACITY >= PATH_MAX, "realpath writes up to PATH_MAX bytes");

void sn_path_get_folder(const char* path, char folder[SN_PATH_CAPACITY]) {
    int length = (int)(sn_path_get_name(path) - path);
    if (length == 0) {
        snprintf(folder, SN_PATH_CAPACITY, ".");
    } else {
        snprintf(folder, SN_PATH_CAPACITY, "%.*s", length > 1 ? length - 1 : 1, path);
    }
}

const char* sn_path_get_name(const char* path) {
    const char* slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char* sn_path_get_extension(const char* path) {
    const char* name = sn_path_get_name(path);
    const char* dot = strrchr(name, '.');
    return dot && dot > name ? dot : name + strlen(name);
}

// How many levels the first component of `path` descends: 1, 0 or -1.
static int get_descent(const char* path) {
    size_t length = strcspn(path, "/");
    if (length > 2 || strspn(path, ".") != length) {
        return 1;
    }
    return length == 2 ? -1 : 0;
}

static const char* skip_component(const char* path) {
    path += strcspn(path, "/");
    return *path ? path + 1 : path;
}

bool sn_path_climbs_out(const char* path) {
    long depth = 0;
    for (; *path && depth >= 0; path = skip_component(path)) {
        depth += get_descent(path);
    }
    return depth < 0;
}

// Leaves `resolved` alone and sets errno on failure. The two may be the same.
static bool resolve(const char* path, char resolved[SN_PATH_CAPACITY]) {
    char real[SN_PATH_CAPACITY];
    if (!realpath(path, real)) {
        return false;
    }
    snprintf(resolved, SN_PATH_CAPACITY, "%s", strcmp(real, "/") == 0 ? "" : real);
    return true;
}

static sn_status fail_to_open(const char* path, int reason, sn_diagnostic* error) {
    if (reason == ENOENT || reason == ENOTDIR) {
        return SN_FAIL(error, SN_ERROR_FILE_NOT_FOUND, "'%s' was not found", path);
    }
    char text[128];
    return SN_FAIL(error, SN_ERROR_FILE_READ, "'%s' cannot be opened: %s", path,
                   strerror_r(reason, text, sizeof text));
}

sn_status sn_path_scope_init(sn_path_scope* scope, const char* folder, const char* root,
                             sn_diagnostic* error) {
    if (!resolve(folder, scope->folder)) {
        return fail_to_open(folder, errno, error);
    }
    if (!root) {
        memcpy(scope->root, scope->folder, strlen(scope->folder) + 1);
    } else if (!resolve(root, scope->root)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the root folder '%s' cannot be opened", root);
    }
    return SN_OK;
}

static bool is_inside(const char* path, const char* root) {
    size_t length = strlen(root);
    return strncmp(path, root, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

// strcasecmp would follow the locale.
static bool equal_but_for_case(const char* a, const char* b) {
    for (; *a && *b; a++, b++) {
        int lower = *a | 0x20;
        if (*a != *b && !(lower >= 'a' && lower <= 'z' && lower == (*b | 0x20))) {
            return false;
        }
    }
    return *a == *b;
}

// Respells the last component of `path` as its folder does. Of several spellings it takes the first in byte
// order, so that the answer does not depend on the file system.
static bool respell(char* path) {
    char folder_path[SN_PATH_CAPACITY];
    sn_path_get_folder(path, folder_path);
    DIR* folder = opendir(folder_path);
    if (!folder) {
        return false;
    }
    char* name = strrchr(path, '/') + 1;
    bool found = false;
    for (const struct dirent* entry; (entry = readdir(folder)) != NULL;) {
        if (equal_but_for_case(entry->d_name, name) && (!found || strcmp(entry->d_name, name) < 0)) {
            memcpy(name, entry->d_name, strlen(name) + 1);
            found = true;
        }
    }
    closedir(folder);
    return found;
}

// Adds the first component of `relative` to the path. Returns 0 or an errno.
static int descend(const sn_path_scope* scope, const char* relative, sn_found_file* found) {
    char* path = found->path;
    size_t length = strlen(path), name_length = strcspn(relative, "/");
    if (length + 1 + name_length >= SN_PATH_CAPACITY) {
        return ENAMETOOLONG;
    }
    bool may_list = is_inside(path, scope->root);
    snprintf(path + length, SN_PATH_CAPACITY - length, "/%.*s", (int)name_length, relative);
    struct stat status;
    if (lstat(path, &status) != 0) {
        int reason = errno;
        if (reason != ENOENT || !may_list || !respell(path) || lstat(path, &status) != 0) {
            return reason;
        }
        found->case_differs = true;
    }
    return S_ISLNK(status.st_mode) && !resolve(path, path) ? errno : 0;
}

sn_status sn_path_find(const sn_path_scope* scope, const char* relative, sn_found_file* found,
                       sn_diagnostic* error) {
    memcpy(found->path, scope->folder, strlen(scope->folder) + 1);
    found->case_differs = false;
    int reason = 0;
    for (const char* rest = relative; *rest && reason == 0; rest = skip_component(rest)) {
        int descent = get_descent(rest);
        if (descent > 0) {
            reason = descend(scope, rest, found);
        } else if (descent < 0 && found->path[0]) {
            *strrchr(found->path, '/') = '\0';
        }
    }
    if (!is_inside(found->path, scope->root)) {
        return SN_FAIL(error, SN_ERROR_PATH_REFUSED, "'%s' leads outside the root folder '%s'", relative,
                       scope->root);
    }
    struct stat status;
    if (reason != 0 || stat(found->path[0] ? found->path : "/", &status) != 0) {
        return fail_to_open(relative, reason != 0 ? reason : errno, error);
    }
    if (!S_ISREG(status.st_mode)) {
        return SN_FAIL(error, SN_ERROR_FILE_READ, "'%s' is %snot a regular file", relative,
                       S_ISDIR(status.st_mode) ? "a folder, " : "");
    }
    found->size = (uint64_t)status.st_size;
    return SN_OK;
}

bool sn_path_find_beside(const char* folder, const char* name, sn_found_file* found) {
    struct stat status;
    if (!folder[0] || strchr(name, '/') ||
        snprintf(found->path, SN_PATH_CAPACITY, "%s/%s", folder, name) >= SN_PATH_CAPACITY ||
        lstat(found->path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return false;
    }
    found->size = (uint64_t)status.st_size;
    found->case_differs = false;
    return true;
}
