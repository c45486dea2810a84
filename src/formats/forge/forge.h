// The state of reading a set of forge-gpu's files. After a failure, each step does nothing.
#pragma once

#include "base/json.h"
#include "base/limit.h"
#include "base/path.h"
#include "formats/forge/layout.h"
#include "formats/load.h"

// One file. It has no bytes if it is absent.
typedef struct sn_forge_file {
    const char* name; // for diagnostics
    const uint8_t* bytes;
    size_t size;
    size_t offset; // of what has not been taken yet
    enum {
        SN_FORGE_BORROWED,
        SN_FORGE_FROM_CONTEXT,
        SN_FORGE_FROM_READER,
    } owner;
} sn_forge_file;

typedef struct sn_forge {
    sn_context* context;
    sn_builder* builder;
    sn_load_options options;
    sn_arena scratch;
    sn_status status;
    sn_diagnostic* error;
    const sn_forge_file* file; // the one at hand
    uint64_t charged_bytes;
    bool has_materials;
    sn_mesh morphs; // the targets' count, weights and names, which all meshes have
} sn_forge;

static inline bool sn_forge_is_sound(const sn_forge* forge) {
    return forge->status == SN_OK;
}

// ---- files.c

// These keep the first failure, as one of the file at hand, and return whether there has been none.
bool sn_forge_note(sn_forge* forge, sn_status status);
bool sn_forge_require(sn_forge* forge, bool holds, sn_status code, const char* format, ...) SN_PRINTF(4, 5);
bool sn_forge_check_limit(sn_forge* forge, sn_limit limit, uint64_t count, const char* what);
bool sn_forge_charge(sn_forge* forge, uint64_t bytes);

// Zeroed memory that the model keeps, or that lasts for the load. NULL after a failure.
void* sn_forge_alloc(sn_forge* forge, uint64_t count, size_t element_size);
void* sn_forge_alloc_scratch(sn_forge* forge, uint64_t count, size_t element_size);
const char* sn_forge_keep_text(sn_forge* forge, sn_text text);
const char* sn_forge_keep_name(sn_forge* forge, const sn_forge_name* name);

// Opens a path that is relative to the options' folder, by the rules for glTF's. A fault of that file is only
// described in `problem`. Close it whatever the outcome.
sn_status sn_forge_open(sn_forge* forge, sn_text path, sn_forge_file* file, sn_diagnostic* problem);
void sn_forge_close(sn_forge* forge, sn_forge_file* file);

// Takes up a binary file, and reads its mark. Returns its version, or 0 after a failure.
uint32_t sn_forge_begin(sn_forge* forge, sn_forge_file* file, const char* magic, uint32_t oldest,
                        uint32_t newest);

// Takes up a JSON file of version 1, and returns its member `key`, which must have that type. Free `json`
// whatever the outcome.
const sn_json_value* sn_forge_begin_json(sn_forge* forge, sn_forge_file* file, sn_json* json, const char* key,
                                         sn_json_type type);

// The file's next `count` elements, which may be unaligned. NULL after a failure. `what` is a plural.
const uint8_t* sn_forge_take(sn_forge* forge, sn_forge_file* file, uint64_t count, size_t element_size,
                             const char* what);

// The same as a copy in the model's memory, or in the scratch.
void* sn_forge_take_kept(sn_forge* forge, sn_forge_file* file, uint64_t count, size_t element_size,
                         const char* what);
void* sn_forge_take_copy(sn_forge* forge, sn_forge_file* file, uint64_t count, size_t element_size,
                         const char* what);

// One record, which is zero after a failure.
bool sn_forge_take_record(sn_forge* forge, sn_forge_file* file, void* record, size_t size, const char* what);

// ---- The steps, in their order. Each but the second accepts an absent file.

void sn_forge_read_materials(sn_forge* forge, sn_forge_file* file);
void sn_forge_read_mesh(sn_forge* forge, sn_forge_file* file);
void sn_forge_read_skins(sn_forge* forge, sn_forge_file* file);
void sn_forge_read_scene(sn_forge* forge, sn_forge_file* file);
void sn_forge_read_clips(sn_forge* forge, sn_forge_file* file);

// For clips by themselves: bare nodes, as many as they drive.
void sn_forge_add_driven_nodes(sn_forge* forge);

// ---- load.c

// A .fanim or .fanims and nothing else, as a model of such nodes.
sn_status sn_forge_load_clips(sn_context* context, const char* path, const sn_load_options* options,
                              sn_model** model, sn_diagnostic* error);
