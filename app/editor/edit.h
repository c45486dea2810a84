// An edit is one aspect of a world as it was. Exchanging it with what is there now undoes it, and exchanging
// it again redoes it.
#pragma once

#include <sinew/component.h>
#include <sinew/world_file.h>

typedef enum edit_kind {
    EDIT_EXISTENCE, // of an entity and all below it
    EDIT_NAME,
    EDIT_TRANSFORM,
    EDIT_PLACE, // in the tree, with the transform
    EDIT_COMPONENT,
    EDIT_WORLD, // anything at all
} edit_kind;

typedef struct edit {
    edit_kind kind;
    sn_entity entity;
    sn_component component;
    const char* label; // for menus; a literal
    uint64_t serial;   // tells the state after it from all others

    // What its kind keeps.
    sn_snapshot* snapshot; // NULL for an entity that did not exist
    char* name;
    sn_transform transform;
    sn_entity parent, follower;
    void* value; // NULL for a component that the entity did not have
} edit;

static inline bool entity_is(sn_entity a, sn_entity b) {
    return a.index == b.index && a.generation == b.generation;
}

// Fills in what the edit's kind keeps, from the world as it is.
sn_status edit_capture(sn_world* world, edit* e, sn_diagnostic* error);

// If it fails, the edit stays as it was.
sn_status edit_exchange(sn_world* world, edit* e, sn_diagnostic* error);

void edit_free(sn_world* world, edit* e);
