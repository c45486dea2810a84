// Listing and making folders.
#include "base/folder.h"

#include "base/diagnostic.h"
#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct walker {
    bool (*is_wanted)(const char* name);
    sn_file_list* list;
    SN_ARRAY(const char*) pending; // folders, relative and with a final slash
} walker;

// `code` is an errno.
static sn_status fail(sn_status status, const char* action, const char* folder, int code,
                      sn_diagnostic* error) {
    char reason[128];
    sn_diagnostic_set(error, status, "cannot %s the folder: %s", action,
                      strerror_r(code, reason, sizeof reason));
    sn_diagnostic_set_file(error, folder);
    return status;
}

static const char* join(sn_arena* arena, const char* first, const char* second, const char* third) {
    size_t size = strlen(first) + strlen(second) + strlen(third) + 1;
    char* text = sn_arena_alloc(arena, size, 1);
    if (text) {
        snprintf(text, size, "%s%s%s", first, second, third);
    }
    return text;
}

// False if memory ran out.
static bool add_entries(walker* w, DIR* folder, const char* relative) {
    sn_arena* arena = &w->list->arena;
    for (const struct dirent* entry; (entry = readdir(folder)) != NULL;) {
        struct stat status;
        bool is_folder = fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
                         S_ISDIR(status.st_mode);
        if (entry->d_name[0] == '.' || (!is_folder && !w->is_wanted(entry->d_name))) {
            continue;
        }
        const char* path = join(arena, relative, entry->d_name, is_folder ? "/" : "");
        if (!path || !(is_folder ? SN_ARRAY_PUSH(arena->context, w->pending, path)
                                 : SN_ARRAY_PUSH(arena->context, w->list->paths, path))) {
            return false;
        }
    }
    return true;
}

static sn_status visit(walker* w, const char* top, const char* relative, sn_diagnostic* error) {
    const char* path = join(&w->list->arena, top, "/", relative);
    if (!path) {
        return sn_fail_memory(error);
    }
    DIR* folder = opendir(path);
    if (!folder && !relative[0]) {
        return fail(SN_ERROR_FILE_READ, "list", top, errno, error);
    }
    bool added = folder ? add_entries(w, folder, relative)
                        : SN_ARRAY_PUSH(w->list->arena.context, w->list->paths, relative);
    if (folder) {
        closedir(folder);
    }
    return added ? SN_OK : sn_fail_memory(error);
}

static int compare_paths(const void* a, const void* b) {
    return strcmp(*(const char* const*)a, *(const char* const*)b);
}

static sn_status walk(const char* folder, bool goes_below, bool (*is_wanted)(const char* name),
                      sn_file_list* list, sn_diagnostic* error) {
    walker w = {.is_wanted = is_wanted, .list = list};
    sn_status status = visit(&w, folder, "", error);
    while (status == SN_OK && goes_below && w.pending.count > 0) {
        status = visit(&w, folder, w.pending.items[--w.pending.count], error);
    }
    sn_free(list->arena.context, w.pending.items);
    if (list->paths.count > 1) {
        qsort(list->paths.items, list->paths.count, sizeof *list->paths.items, compare_paths);
    }
    return status;
}

sn_status sn_folder_list(const char* folder, bool (*is_wanted)(const char* name), sn_file_list* list,
                         sn_diagnostic* error) {
    return walk(folder, true, is_wanted, list, error);
}

sn_status sn_folder_list_top(const char* folder, bool (*is_wanted)(const char* name), sn_file_list* list,
                             sn_diagnostic* error) {
    return walk(folder, false, is_wanted, list, error);
}

void sn_file_list_free(sn_file_list* list) {
    sn_free(list->arena.context, list->paths.items);
    sn_arena_free(&list->arena);
}

void sn_folder_remove(const char* folder) {
    struct stat status;
    DIR* opened = lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) ? opendir(folder) : NULL;
    if (!opened) {
        unlink(folder);
        return;
    }
    for (const struct dirent* entry; (entry = readdir(opened)) != NULL;) {
        unlinkat(dirfd(opened), entry->d_name, 0);
    }
    closedir(opened);
    rmdir(folder);
}

bool sn_path_is_folder(const char* path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static sn_status make_folder(const char* path, sn_diagnostic* error) {
    int code = mkdir(path, 0777) == 0 ? 0 : errno;
    return code == 0 || sn_path_is_folder(path) ? SN_OK
                                                : fail(SN_ERROR_FILE_WRITE, "make", path, code, error);
}

sn_status sn_path_make_folders(const char* path, sn_diagnostic* error) {
    sn_status status = SN_OK;
    char part[SN_PATH_CAPACITY];
    for (const char* slash = strchr(path, '/'); slash && status == SN_OK; slash = strchr(slash + 1, '/')) {
        if (slash > path && slash - path < SN_PATH_CAPACITY) {
            snprintf(part, sizeof part, "%.*s", (int)(slash - path), path);
            status = make_folder(part, error);
        }
    }
    return status;
}
