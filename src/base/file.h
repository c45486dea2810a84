// Whole files, and the folder for caches.
#pragma once

#include <sinew/base.h>

#define SN_PATH_CAPACITY 4096

// Owned by the context; free `bytes` with sn_free. SN_FILE_PADDING zeros follow the content.
typedef struct sn_file {
    uint8_t* bytes;
    size_t size;
} sn_file;

#define SN_FILE_PADDING 64

// Reads a regular file; refuses folders, pipes and devices without blocking on them.
sn_status sn_file_read(sn_context* context, const char* path, sn_file* file, sn_diagnostic* error);

// A regular file that is read in parts, by any number of threads.
typedef struct sn_open_file {
    int descriptor;
    uint64_t size; // when it was opened
} sn_open_file;

#define SN_OPEN_FILE_NONE ((sn_open_file){-1, 0})

// Refuses what sn_file_read does. Closing one that is not open does nothing.
sn_status sn_file_open(const char* path, sn_open_file* file, sn_diagnostic* error);
void sn_file_close(sn_open_file* file);

// Returns the bytes read. They are fewer where the file ends, and errno is then 0, or where reading fails.
size_t sn_file_read_part(const sn_open_file* file, uint64_t offset, void* bytes, size_t size);

// A file that is either mapped, which makes it read-only and leaves out the padding, or read.
typedef struct sn_held_file {
    sn_file content;
    bool is_mapped;
} sn_held_file;

// As sn_file_read, but maps a file of whose first few bytes `wants_map` approves, where that can be done. A
// mapping outlives the file's removal or its replacement by another, but shows what is written into it.
sn_status sn_file_hold(sn_context* context, const char* path,
                       bool (*wants_map)(const void* bytes, size_t size), sn_held_file* file,
                       sn_diagnostic* error);
void sn_file_let_go(sn_context* context, sn_held_file* file);

// The file appears whole or not at all, and an older one survives a failure and passes on its permissions.
sn_status sn_file_write(const char* path, const void* bytes, size_t size, sn_diagnostic* error);

// The same for a user's own work: the new file is on the disk before it replaces the old, in case power
// fails.
sn_status sn_file_write_durably(const char* path, const void* bytes, size_t size, sn_diagnostic* error);

typedef struct sn_file_change {
    const char* path;
    const void* bytes; // NULL: the file is removed
    size_t size;
} sn_file_change;

// Changes files that belong together, and are of no use without the last. All are written under hidden names
// before any is replaced, and the last is absent while the others change: old and new never make a whole set.
sn_status sn_file_write_set(const sn_file_change* changes, size_t count, sn_diagnostic* error);

// It is no fault if there is none.
sn_status sn_file_remove(const char* path, sn_diagnostic* error);

// The path of `name` in a cache folder, which is created if need be. A NULL `folder` is the user's own:
// $SINEW_CACHE_DIR, else $XDG_CACHE_HOME/sinew, else ~/.cache/sinew. False if there is none or it is "".
bool sn_cache_get_path(const char* folder, const char* name, char path[SN_PATH_CAPACITY]);

// Files that can be made again. They carry a checksum: a damaged one reads as absent. A failure to write is
// not reported, because it only costs time.
bool sn_cache_read(sn_context* context, const char* folder, const char* name, sn_file* file);
void sn_cache_write(sn_context* context, const char* folder, const char* name, const void* bytes,
                    size_t size);
