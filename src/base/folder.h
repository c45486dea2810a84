// Listing and making folders.
#pragma once

#include "base/array.h"

// Start from {.arena.context = context}.
typedef struct sn_file_list {
    sn_arena arena;
    SN_ARRAY(const char*) paths;
} sn_file_list;

// Lists the files in and below `folder` that `is_wanted` takes by name, relative to it and in byte order. It
// passes over hidden names and links to folders. A folder below that cannot be read is listed itself, with a
// final slash. Free the list whatever the outcome.
sn_status sn_folder_list(const char* folder, bool (*is_wanted)(const char* name), sn_file_list* list,
                         sn_diagnostic* error);

// The same, without what is below.
sn_status sn_folder_list_top(const char* folder, bool (*is_wanted)(const char* name), sn_file_list* list,
                             sn_diagnostic* error);
void sn_file_list_free(sn_file_list* list);

// Removes a folder that holds only files, with them, as far as it can. Of a link it removes only the link.
void sn_folder_remove(const char* folder);

bool sn_path_is_folder(const char* path);

// Makes the folders that lead to a file.
sn_status sn_path_make_folders(const char* path, sn_diagnostic* error);
