// Loading the files of forge-gpu. sn_model_load takes the .fscene or .fmesh of a set whose files share a
// stem, or a .fanim or .fanims by itself; these calls are for the other cases. sn_model_cook writes a set.
#ifndef SINEW_FORGE_H
#define SINEW_FORGE_H

#include <sinew/load.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Only the mesh is required. Each is NULL where the set has no such file.
typedef struct sn_forge_paths {
    size_t size;
    const char* scene; ///< Without it, one node draws the whole mesh.
    const char* mesh;
    const char* materials; ///< Its images are found from its own folder.
    const char* skins;
    const char* clips; ///< A .fanim or a .fanims.
} sn_forge_paths;

// clang-format off
#define SN_FORGE_PATHS_INIT {sizeof(sn_forge_paths), NULL, NULL, NULL, NULL, NULL}
// clang-format on

SN_API sn_status sn_model_load_forge(sn_context* context, const sn_forge_paths* paths,
                                     const sn_load_options* options, sn_model** model, sn_diagnostic* error);

/// Makes a model that is `model`, from any format, with the clips of a .fanim or .fanims after its own. They
/// are bound by node number. The two models share their memory, and each is released by itself.
SN_API sn_status sn_model_load_forge_clips(const sn_model* model, const char* path,
                                           const sn_load_options* options, sn_model** with_clips,
                                           sn_diagnostic* error);

#ifdef __cplusplus
}
#endif

#endif
