// What the two halves of saving a world share.
#pragma once

#include "base/file.h"
#include "world/files/writer.h"
#include "world/world.h"

typedef struct sn_saver {
    const sn_world* world;
    sn_writer out;
    char folder[SN_PATH_CAPACITY];
    uint32_t* ids;        // by entity index; 0 for one that needs none
    const char* comments; // of what is being written
    const char* bad_path; // one that cannot be written
} sn_saver;

// The entity's name, or its id.
void sn_save_reference(sn_saver* save, sn_entity entity);

// False for a field that loading would give the same value without.
bool sn_save_needs_field(const sn_saver* save, const sn_layout* layout, const sn_field* field,
                         const void* value);

// With `may_break`, a list takes a line for each item.
void sn_save_member(sn_saver* save, const sn_field* field, const void* member, bool may_break);

// A table on one line.
void sn_save_inline(sn_saver* save, const sn_layout* layout, const void* value);
