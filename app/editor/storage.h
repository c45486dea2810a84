// A document's file, and the recovery copy of its unsaved work.
//
// Copies are in the cache folder, so that a read-only folder has them too. An editor holds a lock beside its
// own, which tells the copy of one that is running from the copy of one that crashed.
#pragma once

#include "base/file.h"
#include "editor/document.h"

// Start from {.document = document}.
typedef struct storage {
    document* document;
    char path[SN_PATH_CAPACITY];      // absolute; "" until it has one
    char copy_path[SN_PATH_CAPACITY]; // "" if there is no place for a copy
    int lock;                         // a descriptor, while there is
    uint64_t file_hash;               // when it was last read or written
    uint64_t saved_version, copied_version;
    bool offers_copy; // one is left from a crash, and stays until storage_recover or storage_drop_copy
} storage;

// Gives up the present document, with its unsaved work; but if it fails, all stays. NULL, or a file that does
// not exist yet, is an empty world.
sn_status storage_open(storage* s, const char* path, sn_diagnostic* error);

// A NULL `path` is its own. It is refused during play. If it fails, the old file is whole.
sn_status storage_save(storage* s, const char* path, sn_diagnostic* error);

bool storage_has_unsaved_work(const storage* s);

// Whether something else has written the file, so that saving would lose that.
bool storage_is_outdated(const storage* s);

// Whether storage_keep_copy has anything to do.
bool storage_owes_copy(const storage* s);
sn_status storage_keep_copy(storage* s, sn_diagnostic* error);

// Loads the copy that is offered, as one edit.
sn_status storage_recover(storage* s, sn_diagnostic* error);
void storage_drop_copy(storage* s);

// Leaves the copy, if there is one.
void storage_close(storage* s);
