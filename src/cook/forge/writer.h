// The state of writing a set of forge-gpu's files. All are made in memory before any is written, so a model
// that is refused leaves nothing behind. After a failure, each step does nothing.
#pragma once

#include "cook/cook.h"
#include "formats/forge/layout.h"

typedef struct sn_forge_output {
    char suffix[24];         // what follows the stem in its name
    SN_ARRAY(uint8_t) bytes; // none: the set has no such file, and an old one is removed
} sn_forge_output;

typedef struct sn_forge_writer {
    sn_cook* cook;
    const sn_model* model;
    const char* path;
    const char* stem; // the name that the files share
    sn_status status;
    sn_diagnostic* error;
    SN_ARRAY(sn_forge_output) outputs;
    SN_ARRAY(const char*) warned; // the texts of the warnings so far
    bool* is_in_scene;            // by node

    // Set by the mesh.
    bool is_skinned;
    sn_forge_mesh meshes[SN_FORGE_MAX_MESHES];
    bool is_rigid[SN_FORGE_MAX_MESHES]; // by mesh: in a skinned set, it follows its node as its one joint
    uint32_t morphed_mesh;              // SN_NONE for none
} sn_forge_writer;

// These keep the first failure, and return whether there has been none. `what` is a plural.
bool sn_forge_check_memory(sn_forge_writer* w, bool is_there);
bool sn_forge_refuse_if(sn_forge_writer* w, bool condition, const char* what);
bool sn_forge_check_count(sn_forge_writer* w, uint64_t count, uint32_t most, const char* what);

// Logs "forge-gpu's files cannot hold ...", once for each text.
void sn_forge_warn_if(sn_forge_writer* w, bool condition, const char* text);

// Starts another file, which the puts then add to.
void sn_forge_start(sn_forge_writer* w, const char* suffix);
void sn_forge_put(sn_forge_writer* w, const void* bytes, size_t size);
#define SN_FORGE_PUT(w, record) sn_forge_put(w, &(record), sizeof(record))

// What a binary file starts with.
void sn_forge_put_mark(sn_forge_writer* w, const char* magic, uint32_t version);

// Cuts a long one between characters.
sn_forge_name sn_forge_make_name(sn_forge_writer* w, const char* name);

// The steps, in their order.
void sn_forge_write_materials(sn_forge_writer* w);
void sn_forge_write_mesh(sn_forge_writer* w);
void sn_forge_write_clips(sn_forge_writer* w);
void sn_forge_write_scene(sn_forge_writer* w);
