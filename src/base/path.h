// Finding the files that a document names, without leaving the folder that it is allowed.
#pragma once

#include "base/file.h"

// Both are absolute and free of links, with no final slash: the file system's root is "".
typedef struct sn_path_scope {
    char folder[SN_PATH_CAPACITY]; // where relative paths start
    char root[SN_PATH_CAPACITY];   // nothing outside it is read or listed
} sn_path_scope;

typedef struct sn_found_file {
    char path[SN_PATH_CAPACITY]; // absolute and free of links
    uint64_t size;
    bool case_differs; // it was found only by ignoring the case of ASCII letters
} sn_found_file;

// The folder part of a file's path; "." if it has none.
void sn_path_get_folder(const char* path, char folder[SN_PATH_CAPACITY]);

// What follows the last slash.
const char* sn_path_get_name(const char* path);

// From the last dot of the name on; the path's end if the name has none, or only starts with one.
const char* sn_path_get_extension(const char* path);

// True if a relative path's ".." steps ever lead above where it starts, judged from its text alone.
bool sn_path_climbs_out(const char* path);

// A NULL `root` is `folder`.
sn_status sn_path_scope_init(sn_path_scope* scope, const char* folder, const char* root,
                             sn_diagnostic* error);

// Follows a relative path to a regular file: SN_ERROR_FILE_NOT_FOUND if there is none, SN_ERROR_FILE_READ if
// it is something else, and SN_ERROR_PATH_REFUSED if the path leads outside the root, whatever is there.
sn_status sn_path_find(const sn_path_scope* scope, const char* relative, sn_found_file* found,
                       sn_diagnostic* error);

// A short cut that needs no scope: true if `name` is one component that names a regular file, and not a link,
// in `folder`.
bool sn_path_find_beside(const char* folder, const char* name, sn_found_file* found);
