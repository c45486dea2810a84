// The world's tree as a flat list of rows, made again only when it changes. It knows no window.
#pragma once

#include "base/array.h"
#include "editor/edit.h"

typedef struct outline_row {
    sn_entity entity;
    uint32_t depth;
} outline_row;

// Zero is an empty one.
typedef struct outline {
    SN_ARRAY(outline_row) rows;
    SN_ARRAY(uint32_t) folded; // by entity index: the generation of one whose children are hidden
    char filter[128];          // unless it is empty, the rows are the entities whose names contain it
    uint64_t revision;
    bool is_current; // clear it after changing the filter
} outline;

// If memory runs out, rows are missing.
void outline_update(outline* o, const sn_world* world);

bool outline_is_open(const outline* o, sn_entity entity);
void outline_set_open(outline* o, const sn_world* world, sn_entity entity, bool open);

// Opens all above the entity, updates, and returns its row or SN_NONE.
uint32_t outline_reveal(outline* o, const sn_world* world, sn_entity entity);

void outline_free(outline* o, sn_context* context);
