#include "editor/storage.h"

#include "base/diagnostic.h"
#include "base/location.h"
#include "base/path.h"
#include "base/table.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// The paths in a copy are relative to this, whatever becomes of the document's folder.
#define COPY_BASE "/copy.toml"

enum {
    MAX_COPIES = 16 // of one file
};

typedef struct lock_path {
    char text[SN_PATH_CAPACITY + 8];
} lock_path;

static lock_path get_lock_path(const storage* s) {
    lock_path path;
    snprintf(path.text, sizeof path.text, "%s.lock", s->copy_path);
    return path;
}

// Takes the first place that no running editor holds, and that has a copy or has none.
static bool take_place(storage* s, bool with_copy) {
    unsigned long long key = sn_hash(s->path, strlen(s->path), 0);
    for (int place = 0; place < MAX_COPIES; place++) {
        char name[64];
        snprintf(name, sizeof name, "recovery-%016llx-%d.toml", key, place);
        if (!sn_cache_get_path(NULL, name, s->copy_path) || (access(s->copy_path, F_OK) == 0) != with_copy) {
            continue;
        }
        s->lock = open(get_lock_path(s).text, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
        if (s->lock >= 0 && flock(s->lock, LOCK_EX | LOCK_NB) == 0) {
            return true;
        }
        if (s->lock >= 0) {
            close(s->lock);
        }
    }
    s->copy_path[0] = 0;
    return false;
}

void storage_close(storage* s) {
    if (s->copy_path[0]) {
        unlink(get_lock_path(s).text);
        close(s->lock);
        s->copy_path[0] = 0;
    }
}

void storage_drop_copy(storage* s) {
    if (s->copy_path[0]) {
        sn_file_remove(s->copy_path, NULL);
    }
    s->offers_copy = false;
    s->copied_version = s->saved_version;
}

// As after a crash between saving and dropping the copy.
static bool copy_is_needless(const storage* s) {
    sn_world* world = s->document->world;
    sn_context* context = sn_world_get_context(world);
    sn_file copy = {0};
    char* text = NULL;
    bool is_same = sn_file_read(context, s->copy_path, &copy, NULL) == SN_OK &&
                   sn_world_save_text(world, COPY_BASE, &text, NULL) == SN_OK &&
                   strcmp(text, (const char*)copy.bytes) == 0;
    sn_world_free_text(world, text);
    sn_free(context, copy.bytes);
    return is_same;
}

static sn_status find_absolute(const char* path, char absolute[SN_PATH_CAPACITY], sn_diagnostic* error) {
    char folder[SN_PATH_CAPACITY], resolved[SN_PATH_CAPACITY];
    sn_path_get_folder(path, folder);
    if (sn_path_resolve(folder, resolved) && sn_path_join(resolved, sn_path_get_name(path), absolute)) {
        return SN_OK;
    }
    sn_diagnostic_set(error, SN_ERROR_FILE_NOT_FOUND, "its folder does not exist");
    sn_diagnostic_set_file(error, path);
    return SN_ERROR_FILE_NOT_FOUND;
}

static sn_status point_assets_at_file(const storage* s, sn_diagnostic* error) {
    char folder[SN_PATH_CAPACITY];
    sn_path_get_folder(s->path, folder);
    return sn_assets_set_folder(sn_world_get_assets(s->document->world), folder, error);
}

// Of what the file holds, since its times also change when it is only made writable. 0 if it cannot be read.
static uint64_t hash_file(const storage* s) {
    sn_context* context = sn_world_get_context(s->document->world);
    sn_file file = {0};
    bool is_read = sn_file_read(context, s->path, &file, NULL) == SN_OK;
    uint64_t hash = is_read ? sn_hash(file.bytes, file.size, 0) : 0;
    sn_free(context, file.bytes);
    return hash;
}

// The world is now what the file holds.
static void adopt(storage* s, const char* path) {
    s->saved_version = document_get_version(s->document);
    if (s->offers_copy) {
        s->copied_version = s->saved_version;
    } else {
        storage_drop_copy(s);
    }
    storage_close(s);
    memmove(s->path, path, strlen(path) + 1);
    s->file_hash = hash_file(s);
    s->offers_copy = false;
}

sn_status storage_open(storage* s, const char* path, sn_diagnostic* error) {
    static const char empty[] = "version = 1\n";
    sn_world* world = s->document->world;
    char absolute[SN_PATH_CAPACITY] = "";
    sn_status status = path ? find_absolute(path, absolute, error) : SN_OK;
    if (status == SN_OK) {
        status = path && access(path, F_OK) == 0
                     ? sn_world_load(world, path, error)
                     : sn_world_load_text(world, empty, strlen(empty), path ? path : "untitled.toml", error);
    }
    if (status != SN_OK) {
        return status;
    }
    document_reset(s->document);
    sn_assets_trim(sn_world_get_assets(world));
    adopt(s, absolute);
    s->offers_copy = take_place(s, true);
    if (s->offers_copy && copy_is_needless(s)) {
        storage_drop_copy(s);
    }
    return SN_OK;
}

// Replacing a file needs no right to write it, so the system would not refuse.
static sn_status respect_read_only(const char* path, sn_diagnostic* error) {
    struct stat file;
    if (stat(path, &file) != 0 || (file.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH))) {
        return SN_OK;
    }
    sn_diagnostic_set(error, SN_ERROR_FILE_WRITE, "the file is read-only");
    sn_diagnostic_set_file(error, path);
    return SN_ERROR_FILE_WRITE;
}

sn_status storage_save(storage* s, const char* path, sn_diagnostic* error) {
    if (s->document->before_play) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "stop playing first: what play changes is not kept");
    }
    storage_keep_copy(s, NULL); // in case this save never ends
    char absolute[SN_PATH_CAPACITY];
    sn_status status = find_absolute(path ? path : s->path, absolute, error);
    status = status == SN_OK ? respect_read_only(absolute, error) : status;
    status = status == SN_OK ? sn_world_save(s->document->world, absolute, error) : status;
    if (status == SN_OK) {
        document_settle(s->document);
        adopt(s, absolute);
        point_assets_at_file(s, NULL);
    }
    return status;
}

bool storage_has_unsaved_work(const storage* s) {
    return document_get_version(s->document) != s->saved_version;
}

bool storage_is_outdated(const storage* s) {
    uint64_t hash = hash_file(s);
    return hash != 0 && hash != s->file_hash;
}

bool storage_owes_copy(const storage* s) {
    return !s->offers_copy && !s->document->before_play &&
           document_get_version(s->document) != s->copied_version;
}

sn_status storage_keep_copy(storage* s, sn_diagnostic* error) {
    if (!storage_owes_copy(s)) {
        return SN_OK;
    }
    if (!storage_has_unsaved_work(s)) {
        storage_drop_copy(s);
        return SN_OK;
    }
    // A failure is not tried again before the next edit.
    s->copied_version = document_get_version(s->document);
    if (!s->copy_path[0] && !take_place(s, false)) {
        return SN_FAIL(error, SN_ERROR_FILE_WRITE, "the cache folder has no place for a recovery copy");
    }
    char* text;
    sn_status status = sn_world_save_text(s->document->world, COPY_BASE, &text, error);
    status = status == SN_OK ? sn_file_write_durably(s->copy_path, text, strlen(text), error) : status;
    sn_world_free_text(s->document->world, text);
    return status;
}

static sn_status load_copy(void* user, sn_diagnostic* error) {
    const storage* s = user;
    sn_world* world = s->document->world;
    sn_file copy = {0};
    sn_status status = sn_file_read(sn_world_get_context(world), s->copy_path, &copy, error);
    if (status == SN_OK) {
        status = sn_world_load_text(world, (const char*)copy.bytes, copy.size, COPY_BASE, error);
    }
    sn_free(sn_world_get_context(world), copy.bytes);
    if (status != SN_OK) {
        sn_diagnostic_set_file(error, s->copy_path);
        return status;
    }
    return point_assets_at_file(s, error);
}

sn_status storage_recover(storage* s, sn_diagnostic* error) {
    sn_status status = document_run(s->document, load_copy, s, error);
    if (status == SN_OK) {
        s->offers_copy = false;
        s->copied_version = document_get_version(s->document);
    }
    return status;
}
