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

// The file appears whole or not at all, and an older one survives a failure and passes on its permissions.
sn_status sn_file_write(const char* path, const void* bytes, size_t size, sn_diagnostic* error);

// The path of `name` in a cache folder, which is created if need be. A NULL `folder` is the user's own:
// $SINEW_CACHE_DIR, else $XDG_CACHE_HOME/sinew, else ~/.cache/sinew. False if there is none or it is "".
bool sn_cache_get_path(const char* folder, const char* name, char path[SN_PATH_CAPACITY]);

// Files that can be made again. They carry a checksum: a damaged one reads as absent. A failure to write is
// not reported, because it only costs time.
bool sn_cache_read(sn_context* context, const char* folder, const char* name, sn_file* file);
void sn_cache_write(sn_context* context, const char* folder, const char* name, const void* bytes,
                    size_t size);
