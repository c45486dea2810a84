// Keeping a world: in a TOML file, which docs/worlds.md describes, or in memory as a snapshot.
//
// Both hold entities, their order, names and transforms, and the values of their components. Neither holds
// the state beside a component, or what was changed through the scene. None of these calls is for a system or
// a hook, but for sn_snapshot_create and sn_world_instantiate.
#ifndef SINEW_WORLD_FILE_H
#define SINEW_WORLD_FILE_H

#include <sinew/component.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SN_WORLD_FILE_VERSION 1

/// Replaces all entities with those of the file, starts time again, and makes the file's folder that of the
/// assets, which go on loading in the background. If it fails, the world keeps what it had, and the error
/// names the line and the key. Components of unknown types give a warning, and are kept for saving, as
/// comments are. `path` may be one that is mounted among the world's assets.
SN_API sn_status sn_world_load(sn_world* world, const char* path, sn_diagnostic* error);

/// The same for text, as if it were a file at `path`.
SN_API sn_status sn_world_load_text(sn_world* world, const char* text, size_t byte_count, const char* path,
                                    sn_diagnostic* error);

/// Loading the file gives the same bits again. It appears whole or not at all, and an older one survives a
/// failure. The paths in it are relative to it.
SN_API sn_status sn_world_save(const sn_world* world, const char* path, sn_diagnostic* error);

/// What saving at `path` would write, ending with a zero. Free it with sn_world_free_text.
SN_API sn_status sn_world_save_text(const sn_world* world, const char* path, char** text,
                                    sn_diagnostic* error);
SN_API void sn_world_free_text(const sn_world* world, char* text);

/// It belongs to its world, and must be destroyed first.
typedef struct sn_snapshot sn_snapshot;

/// Copies an entity and all below it, or with zero the whole world and its time.
SN_API sn_status sn_snapshot_create(sn_world* world, sn_entity top, sn_snapshot** snapshot,
                                    sn_diagnostic* error);
SN_API void sn_snapshot_destroy(sn_snapshot* snapshot);

/// Puts back what the snapshot holds, in place of what has become of it: for undo, and for the end of play.
/// Entities get their old handles, and so what refers to them is right again; only one whose slot an entity
/// outside the snapshot has taken gets a new one. The top goes to its old place, as far as that still exists,
/// and is returned in `top`, which may be NULL. If it fails, nothing has changed. A component whose `apply`
/// hook fails is put back all the same, with a warning and a state of zeros. Each refresh tries it again, and
/// until that succeeds sn_world_step returns the hook's error and takes no step.
SN_API sn_status sn_world_restore(sn_world* world, const sn_snapshot* snapshot, sn_entity* top,
                                  sn_diagnostic* error);

/// Adds a copy of the snapshot's entities below `parent`. What referred to one of them refers to its copy.
/// `top`, which may be NULL, is the first.
SN_API sn_status sn_world_instantiate(sn_world* world, const sn_snapshot* snapshot, sn_entity parent,
                                      sn_entity* top, sn_diagnostic* error);

/// Copies one component with its texts and lists, for sn_world_set to put back. `*value` is NULL if the
/// entity has none. Free it before the world.
SN_API sn_status sn_world_copy_value(sn_world* world, sn_entity entity, sn_component component, void** value,
                                     sn_diagnostic* error);
SN_API void sn_world_free_value(sn_world* world, sn_component component, void* value);

#ifdef __cplusplus
}
#endif

#endif
