// A dialog for choosing a file to open or to save.
#pragma once

#include "base/array.h"
#include "base/file.h"

typedef struct chooser_entry {
    const char* name;
    bool is_folder;
} chooser_entry;

// Start from {.arena.context = context}.
typedef struct chooser {
    sn_arena arena; // holds the entries' names
    SN_ARRAY(chooser_entry) entries;
    const char* title;
    const char* extensions;
    bool open, saving, wants_focus;
    bool asks_to_replace;
    uint32_t taken; // the entry that was double-clicked in this frame
    char folder[SN_PATH_CAPACITY];
    char name[SN_PATH_CAPACITY]; // as typed
    char problem[256];
    char path[SN_PATH_CAPACITY]; // the answer
} chooser;

// `extensions` is a list such as ".glb .gltf", or NULL for all files. It and `title` must outlive the dialog.
// `start` is a file or a folder, or NULL for where it last was. In saving, a name without an extension gets
// the first, and replacing a file is asked about.
void chooser_open(chooser* c, const char* title, const char* extensions, const char* start, bool saving);

// Call it in every frame, outside all panels. Returns the path, once, when the user has chosen; else NULL.
const char* chooser_show(chooser* c);

// Whether a dialog with these extensions would list the file.
bool chooser_admits(const char* extensions, const char* name);

void chooser_free(chooser* c);
