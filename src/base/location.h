// Where a file is, said in other ways, and whether it has changed.
#pragma once

#include "base/file.h"

// The absolute form of `path`, with no "." or ".." or repeated slash, judged from the text alone. A relative
// one starts at `folder`, which is absolute. False if it is too long.
bool sn_path_join(const char* folder, const char* path, char joined[SN_PATH_CAPACITY]);

// Absolute and free of links. False if there is no such file or folder.
bool sn_path_resolve(const char* path, char resolved[SN_PATH_CAPACITY]);

// The way from `folder` to `path`, both as sn_path_join leaves them. False if it is too long.
bool sn_path_make_relative(const char* folder, const char* path, char relative[SN_PATH_CAPACITY]);

// A number that changes when the file is written or replaced. 0 if there is no such file.
uint64_t sn_file_get_stamp(const char* path);
