// Loading a model from glTF 2.0 (.gltf or .glb), a cooked file or forge-gpu's files, which are told apart
// by content.
#ifndef SINEW_LOAD_H
#define SINEW_LOAD_H

#include <sinew/model.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Supplies a document's companion files in place of the file system. Both functions are called only on the
/// thread that loads.
typedef struct sn_reader {
    /// `path` is the decoded URI, relative to the document. Returns SN_OK with the bytes,
    /// SN_ERROR_FILE_NOT_FOUND, or another error.
    sn_status (*open)(void* user, const char* path, const void** bytes, size_t* byte_count);
    /// Called once for each successful open, when its bytes are no longer needed. May be NULL.
    void (*close)(void* user, const void* bytes, size_t byte_count);
    void* user;
} sn_reader;

/// Is told the path of each companion file just before it is read from the file system, on the thread that
/// loads: for those who reload a model when any of its files changes.
typedef struct sn_load_observer {
    void (*note)(void* user, const char* path);
    void* user;
} sn_load_observer;

/// The stages of a load, in their order. A file may lack any but the first and the last.
typedef enum sn_load_stage {
    SN_LOAD_READING = 0,
    SN_LOAD_MESHES = 1,
    SN_LOAD_CLIPS = 2,
    SN_LOAD_IMAGES = 3,
    SN_LOAD_FINISHING = 4, ///< Validating, and making tangents and bounds.
} sn_load_stage;

/// Is told the stage, and the share of it that is done. Calls do not overlap, but may come from any of the
/// context's threads.
typedef struct sn_load_progress {
    void (*report)(void* user, sn_load_stage stage, float fraction);
    void* user;
} sn_load_progress;

typedef struct sn_load_options {
    size_t size;
    /// No companion file outside this folder is read, judged after resolving links. NULL: the document's own
    /// folder. "/" allows every relative path. With a reader, any root lets ".." through for it to judge.
    const char* root;
    const char* base_folder; ///< For a document in memory: where its relative paths start.
    const char* name;        ///< For a document in memory: what diagnostics call it.
    sn_reader reader;        ///< If set, it is asked for every companion file.
    bool skip_images;        ///< Neither read nor decode images; each becomes one white pixel.
    bool strict;             ///< A file that gives any warning fails with SN_ERROR_STRICT.
    sn_limits limits;
    /// Read a cooked file into memory. Otherwise it is mapped, and while the model lives it may be removed or
    /// replaced by another, as cooking does, but must not be written into, as `cp` does.
    bool never_map;
    sn_load_observer observer;
    sn_load_progress progress;
} sn_load_options;

// clang-format off
#define SN_LOAD_OPTIONS_INIT {sizeof(sn_load_options), NULL, NULL, NULL, {NULL, NULL, NULL}, false, false, \
    SN_LIMITS_INIT, false, {NULL, NULL}, {NULL, NULL}}
// clang-format on

/// Gives a whole, validated model, or an error that names the cause and the place. Paths in the file resolve
/// against the file, never the working folder. Release the model with sn_model_release.
SN_API sn_status sn_model_load(sn_context* context, const char* path, const sn_load_options* options,
                               sn_model** model, sn_diagnostic* error);

/// The same from memory, which is not needed afterwards. With neither a base folder nor a reader, the
/// document must be self-contained.
SN_API sn_status sn_model_load_memory(sn_context* context, const void* bytes, size_t byte_count,
                                      const sn_load_options* options, sn_model** model, sn_diagnostic* error);

#ifdef __cplusplus
}
#endif

#endif
