// The asset manager: the one owner of a world's models, textures, cubemaps, sounds and scripts.
//
// Files are read on a thread of its own, but what has been read shows only at sn_assets_update. A world
// takes no step before the assets that it holds are there, so how long a load takes changes no outcome.
#ifndef SINEW_ASSETS_H
#define SINEW_ASSETS_H

#include <sinew/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/// For one thread at a time. Each world has one.
typedef struct sn_assets sn_assets;

/// Zero is none. It stays the same when the file is reloaded.
typedef struct sn_asset_id {
    uint32_t index, generation;
} sn_asset_id;

// The kinds that every manager has, and what sn_assets_get gives for each.
#define SN_ASSET_MODEL "model"     ///< An sn_model. The placeholder is a magenta cube.
#define SN_ASSET_TEXTURE "texture" ///< An RGBA8 sn_image. The placeholder is a checkerboard.
#define SN_ASSET_CUBEMAP "cubemap" ///< An RGBA32F sn_image, for sn_renderer_set_environment. Plain grey.

/// Paths that begin with this name no file, but bytes that were mounted or an object that was put.
#define SN_BUILTIN "builtin:"
#define SN_BUILTIN_CHARACTER SN_BUILTIN "character"

typedef struct sn_asset_source {
    sn_context* context;
    const char* path;
    const void* bytes; ///< NULL: read the file at `path`. Else they outlive the asset.
    size_t byte_count;
    /// A load may report each other file that it reads, so that a change to that one reloads it too.
    void (*depend)(const struct sn_asset_source* source, const char* path);
} sn_asset_source;

typedef struct sn_asset_kind {
    size_t size;
    const char* name; ///< It must outlive the manager.
    /// Called on any thread.
    sn_status (*load)(void* user, const sn_asset_source* source, void** object, sn_diagnostic* error);
    /// Makes what stands in for an asset that could not be loaded. NULL: nothing does.
    sn_status (*make_placeholder)(void* user, sn_context* context, void** object, sn_diagnostic* error);
    void (*destroy)(void* user, sn_context* context, void* object);
    void* user;
} sn_asset_kind;

// clang-format off
#define SN_ASSET_KIND_INIT {sizeof(sn_asset_kind), NULL, NULL, NULL, NULL, NULL}
// clang-format on

SN_API sn_status sn_assets_add_kind(sn_assets* assets, const sn_asset_kind* kind, sn_diagnostic* error);

/// Where relative paths start: the working folder, until it is set or a world file is loaded.
SN_API sn_status sn_assets_set_folder(sn_assets* assets, const char* folder, sn_diagnostic* error);

/// Makes bytes, which must outlive the manager, a file at a path that begins with SN_BUILTIN.
SN_API sn_status sn_assets_mount(sn_assets* assets, const char* path, const void* bytes, size_t byte_count,
                                 sn_diagnostic* error);

/// Starts to load a file, unless that kind and path, however it is spelt, have been asked for before. A file
/// that is missing or bad is no failure here: it gives a warning in the log, and the placeholder.
///
/// Nothing waits for an asset that nobody holds, so this also serves to load one ahead of its use.
SN_API sn_status sn_assets_load(sn_assets* assets, const char* kind, const char* path, sn_asset_id* id,
                                sn_diagnostic* error);

/// Hands over an object made in memory, even if the call fails. It replaces any at that path, which begins
/// with SN_BUILTIN. The caller holds it once, and it goes as soon as nobody does.
SN_API sn_status sn_assets_put(sn_assets* assets, const char* kind, const char* path, void* object,
                               sn_asset_id* id, sn_diagnostic* error);

/// None if it has been neither asked for nor put.
SN_API sn_asset_id sn_assets_find(const sn_assets* assets, const char* kind, const char* path);

/// The fields of components hold their assets by themselves.
SN_API void sn_assets_hold(sn_assets* assets, sn_asset_id id);
SN_API void sn_assets_drop(sn_assets* assets, sn_asset_id id);

/// Frees the assets that nobody holds. Their handles become stale.
SN_API void sn_assets_trim(sn_assets* assets);

/// The object, or the placeholder if it failed. NULL while it loads, and for a handle that is none or stale.
/// One that is replaced lives until the components that name it have been applied again.
SN_API const void* sn_assets_get(const sn_assets* assets, sn_asset_id id);

typedef enum sn_asset_state {
    SN_ASSET_NONE = 0, ///< The handle is none, or stale.
    SN_ASSET_LOADING = 1,
    SN_ASSET_READY = 2,
    SN_ASSET_FAILED = 3,
} sn_asset_state;

typedef struct sn_asset_info {
    sn_asset_state state;
    const char* kind;
    const char* path;  ///< Absolute, or built in. It lives as long as the asset; "" for none.
    uint64_t revision; ///< Grows whenever the object changes.
} sn_asset_info;

SN_API sn_asset_info sn_assets_get_info(const sn_assets* assets, sn_asset_id id);

/// The asset after `id`, in no particular order: from none to the first, and from the last to none.
SN_API sn_asset_id sn_assets_get_next(const sn_assets* assets, sn_asset_id id);

/// Shows the assets that are held, all together, once all have loaded; with `wait`, it waits for that.
/// Returns how many are still loading. A world does this by itself, in sn_world_refresh.
SN_API uint32_t sn_assets_update(sn_assets* assets, bool wait);

/// Starts to reload the assets whose files have changed, or have appeared. If the new file is bad, the old
/// object stays and the log has a warning. Returns how many reloads an update has yet to show.
SN_API uint32_t sn_assets_check_files(sn_assets* assets);

#ifdef __cplusplus
}
#endif

#endif
