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

// Of the file or folder that a path leads to; zero if there is none. Unlike a stamp, they are the same on
// every machine that shares it, and in a copy that keeps times.
typedef struct sn_path_facts {
    bool exists;
    uint64_t size;
    uint64_t changed; // nanoseconds since 1970
} sn_path_facts;

sn_path_facts sn_path_get_facts(const char* path);

// Makes a path absolute, with no links among its folders as far as they exist. A folder gets a final slash; a
// link to a file is kept. False if it is too long.
bool sn_path_follow(const char* path, char resolved[SN_PATH_CAPACITY]);

// Renames a file within one file system. Whatever had the name, even a link, is replaced at one stroke.
sn_status sn_path_move(const char* from, const char* to, sn_diagnostic* error);
