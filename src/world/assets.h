// The inside of an asset manager.
#pragma once

#include "base/array.h"
#include "base/diagnostic.h"
#include "base/location.h"
#include "base/queue.h"
#include "base/table.h"
#include "world/text.h"

#include <sinew/assets.h>

typedef struct sn_watched_file {
    char* path;
    uint64_t stamp; // taken before it was read
} sn_watched_file;

typedef SN_ARRAY(sn_watched_file) sn_watched_files;

// One reading of a file. It belongs to the loading thread until its job is done.
typedef struct sn_asset_load {
    sn_asset_source source; // first, so that `depend` finds the rest
    sn_job job;
    sn_asset_kind kind;
    sn_watched_files files;
    void* object; // NULL if it failed
    sn_diagnostic error;
} sn_asset_load;

typedef struct sn_asset_slot {
    uint32_t generation; // odd while it is in use
    uint32_t next_free;
    uint32_t kind, hold_count;
    sn_asset_state state;
    bool was_put;
    sn_text_key keys[2]; // of its path, and of that with links resolved
    uint64_t revision;
    char* path;
    void* object;
    sn_asset_load* load; // NULL unless one is under way
    sn_watched_files files;
} sn_asset_slot;

typedef struct sn_mount {
    char* path;
    const void* bytes;
    size_t byte_count;
} sn_mount;

typedef struct sn_retired_asset {
    uint32_t kind;
    void* object;
} sn_retired_asset;

struct sn_assets {
    sn_context* context;
    char folder[SN_PATH_CAPACITY]; // absolute and free of links, or built in
    SN_ARRAY(sn_asset_kind) kinds;
    SN_ARRAY(sn_mount) mounts;
    SN_ARRAY(sn_asset_slot) slots;
    uint32_t first_free, load_count;
    sn_table table;    // from key to slot. It keeps keys that have gone, so check what it finds.
    uint64_t revision; // the newest of any asset
    SN_ARRAY(sn_retired_asset) retired;
    sn_queue queue;
};

// ---- assets.c

sn_status sn_assets_create(sn_context* context, sn_assets** assets, sn_diagnostic* error);
void sn_assets_destroy(sn_assets* assets);

bool sn_path_is_builtin(const char* path);

// Where a path leads from a folder. Either may be built in.
sn_status sn_assets_locate(const char* folder, const char* path, char located[SN_PATH_CAPACITY],
                           sn_diagnostic* error);

// The folder of a file, which need not exist itself: absolute and free of links, or built in.
sn_status sn_assets_find_folder(const char* path, char folder[SN_PATH_CAPACITY], sn_diagnostic* error);

// NULL if nothing is mounted there.
const sn_mount* sn_assets_find_mount(const sn_assets* assets, const char* path);

// Gives the slot another object, and retires the old one. False, changing nothing, if memory ran out.
bool sn_assets_replace(sn_assets* assets, sn_asset_slot* slot, void* object, sn_asset_state state);

// Destroys the objects that have been replaced, once nothing uses them.
void sn_assets_free_retired(sn_assets* assets);

// ---- asset_loads.c

// False if memory ran out.
bool sn_assets_start_load(sn_assets* assets, sn_asset_slot* slot);

// Abandons the slot's load, and forgets its files.
void sn_assets_stop_watching(sn_assets* assets, sn_asset_slot* slot);

// ---- asset_kinds.c

sn_status sn_assets_add_builtins(sn_assets* assets, sn_diagnostic* error);
