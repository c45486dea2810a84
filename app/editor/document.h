// A world that is being edited: every change to it, undo and redo, and play. It knows no window.
#pragma once

#include "base/array.h"
#include "editor/edit.h"

typedef struct history {
    SN_ARRAY(edit) edits;
    uint32_t done_count; // the rest can be redone
} history;

// Start from {.world = world}.
typedef struct document {
    sn_world* world;
    sn_entity selected; // may be stale
    history kept;
    history in_play;          // forgotten when play stops
    sn_snapshot* before_play; // NULL unless it is playing
    bool is_running;          // playing, and not paused
    bool may_merge;
    uint64_t last_serial;
} document;

// Forgets all edits, and play. The world stays as it is.
void document_reset(document* d);

// Equal numbers mean equal worlds, whatever play has done since. It is 0 after a reset.
uint64_t document_get_version(const document* d);

// ---- Edits. One that fails changes nothing. Those that make an entity select it.

typedef struct document_part {
    sn_component component;
    const void* value; // NULL: the defaults
} document_part;

// `transform` may be NULL.
sn_status document_create(document* d, const char* name, sn_entity parent, const sn_transform* transform,
                          const document_part* parts, uint32_t part_count, sn_diagnostic* error);
sn_status document_duplicate(document* d, sn_entity entity, sn_diagnostic* error);
sn_status document_delete(document* d, sn_entity entity, sn_diagnostic* error);
sn_status document_rename(document* d, sn_entity entity, const char* name, sn_diagnostic* error);

// As sn_world_set_parent. The entity keeps its place in the world.
sn_status document_attach(document* d, sn_entity entity, sn_entity parent, sn_entity before,
                          sn_diagnostic* error);
sn_status document_remove(document* d, sn_entity entity, sn_component component, sn_diagnostic* error);

// Repeats of these two are one edit until document_settle, so that a drag is undone whole.
sn_status document_move(document* d, sn_entity entity, const sn_transform* transform, sn_diagnostic* error);
sn_status document_set(document* d, sn_entity entity, sn_component component, const void* value,
                       sn_diagnostic* error);
void document_settle(document* d);

// Makes one edit of whatever `change` does to the world, even if it then fails; none if it does nothing.
typedef sn_status document_change(void* user, sn_diagnostic* error);
sn_status document_run(document* d, document_change* change, void* user, sn_diagnostic* error);

// ---- Undo. During play it reaches only the edits made in play.

// NULL if there is nothing to undo or redo; the calls below then do nothing.
const char* document_get_undo_label(const document* d);
const char* document_get_redo_label(const document* d);
sn_status document_undo(document* d, sn_diagnostic* error);
sn_status document_redo(document* d, sn_diagnostic* error);

// ---- Play. While `is_running`, the caller steps the world.

sn_status document_play(document* d, sn_diagnostic* error);
void document_pause(document* d);

// Takes one step, and stays paused.
sn_status document_step(document* d, sn_diagnostic* error);

// Puts back the world of before play. If that fails it stays paused, and can be tried again.
sn_status document_stop(document* d, sn_diagnostic* error);
