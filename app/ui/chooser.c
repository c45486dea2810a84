#include "ui/chooser.h"

#include "base/folder.h"
#include "base/path.h"
#include "ui/ui.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

bool chooser_admits(const char* extensions, const char* name) {
    const char* extension = sn_path_get_extension(name);
    size_t length = strlen(extension);
    for (const char* at = extensions; at && length > 0; at = strchr(at + 1, '.')) {
        if (strncasecmp(at, extension, length) == 0 && (at[length] == ' ' || at[length] == 0)) {
            return true;
        }
    }
    return extensions == NULL;
}

static int compare_entries(const void* first, const void* second) {
    const chooser_entry *a = first, *b = second;
    return a->is_folder != b->is_folder ? b->is_folder - a->is_folder : strcasecmp(a->name, b->name);
}

// False if it is too long.
static bool join(const chooser* c, const char* name, char path[SN_PATH_CAPACITY]) {
    const char* folder = name[0] == '/' ? "" : c->folder;
    const char* slash = name[0] == '/' || strcmp(folder, "/") == 0 ? "" : "/";
    return snprintf(path, SN_PATH_CAPACITY, "%s%s%s", folder, slash, name) < SN_PATH_CAPACITY;
}

static void enter_folder(chooser* c, const char* folder) {
    char path[SN_PATH_CAPACITY];
    DIR* listing = realpath(folder, path) ? opendir(path) : NULL;
    if (!listing) {
        snprintf(c->problem, sizeof c->problem, "That folder cannot be read: %s.", strerror(errno));
        return;
    }
    memcpy(c->folder, path, strlen(path) + 1);
    c->problem[0] = 0;
    c->entries.count = 0;
    sn_arena_free(&c->arena);
    for (const struct dirent* found = readdir(listing); found; found = readdir(listing)) {
        if (found->d_name[0] == '.' || !join(c, found->d_name, path)) {
            continue;
        }
        chooser_entry entry = {.is_folder = sn_path_is_folder(path)};
        if (entry.is_folder || chooser_admits(c->extensions, path)) {
            entry.name = sn_arena_copy_text(&c->arena, found->d_name, strlen(found->d_name));
            if (!entry.name || !SN_ARRAY_PUSH(c->arena.context, c->entries, entry)) {
                snprintf(c->problem, sizeof c->problem, "There is not enough memory to list it all.");
            }
        }
    }
    closedir(listing);
    if (c->entries.count > 0) {
        qsort(c->entries.items, c->entries.count, sizeof(chooser_entry), compare_entries);
    }
}

void chooser_open(chooser* c, const char* title, const char* extensions, const char* start, bool saving) {
    c->title = title;
    c->extensions = extensions;
    c->saving = saving;
    c->open = c->wants_focus = true;
    c->asks_to_replace = false;
    char folder[SN_PATH_CAPACITY];
    snprintf(folder, sizeof folder, "%s", start ? start : c->folder);
    c->name[0] = 0;
    if (!sn_path_is_folder(folder)) {
        sn_path_get_folder(start ? start : "", folder);
        snprintf(c->name, sizeof c->name, "%s", start && saving ? sn_path_get_name(start) : "");
    }
    enter_folder(c, sn_path_is_folder(folder) ? folder : ".");
}

static void show_entry(void* user, uint32_t row) {
    chooser* c = user;
    const chooser_entry* entry = &c->entries.items[row];
    ui_row shown = {.label = entry->name,
                    .detail = entry->is_folder ? "folder" : NULL,
                    .selected = strcmp(entry->name, c->name) == 0,
                    .color = entry->is_folder ? UI_ACCENT : UI_PLAIN};
    if (ui_tree_row(&shown) == UI_ROW_CLICKED && !(entry->is_folder && c->saving)) {
        snprintf(c->name, sizeof c->name, "%s", entry->name);
        c->asks_to_replace = false;
    }
    if (ui_was_double_clicked()) {
        c->taken = row;
    }
}

// Acts on a name, and returns whether it is the answer.
static bool take(chooser* c, const char* name) {
    if (!join(c, name, c->path)) {
        snprintf(c->problem, sizeof c->problem, "That name is too long.");
        return false;
    }
    if (sn_path_is_folder(c->path)) {
        if (strcmp(name, c->name) == 0) {
            c->name[0] = 0;
        }
        enter_folder(c, c->path);
        return false;
    }
    if (c->saving && c->extensions && !sn_path_get_extension(c->path)[0]) {
        size_t length = strlen(c->path);
        snprintf(c->path + length, sizeof c->path - length, "%.*s", (int)strcspn(c->extensions, " "),
                 c->extensions);
    }
    bool exists = access(c->path, F_OK) == 0;
    if (c->saving ? !exists || c->asks_to_replace : exists) {
        return true;
    }
    c->asks_to_replace = c->saving;
    snprintf(c->problem, sizeof c->problem, "%s",
             exists ? "That file exists. Replace it?" : "There is no such file.");
    return false;
}

const char* chooser_show(chooser* c) {
    if (!c->title || !ui_begin_modal(c->title, &c->open, ui_em(36))) {
        return NULL;
    }
    const char* name = ui_button("Up") ? ".." : NULL;
    ui_same_line();
    ui_paragraph(UI_DIM, c->folder);
    c->taken = SN_NONE;
    if (ui_begin_region("Files", ui_em(15))) {
        ui_rows(c->entries.count, SN_NONE, show_entry, c);
        ui_end_region();
    }
    name = c->taken != SN_NONE ? c->entries.items[c->taken].name : name;
    if (c->wants_focus) {
        ui_focus_next();
        c->wants_focus = false;
    }
    ui_next_bare(0);
    if (ui_text_input("Name", "A name or a path", c->name, sizeof c->name)) {
        c->asks_to_replace = false;
        c->problem[0] = 0;
    }
    bool entered = ui_key_pressed(SN_KEY_ENTER);
    if ((ui_button(c->asks_to_replace ? "Replace" : c->saving ? "Save" : "Open") || entered) && c->name[0]) {
        name = c->name;
    }
    ui_same_line();
    c->open &= !ui_button("Cancel");
    ui_same_line();
    ui_text(UI_WARNING, c->problem);
    bool chosen = c->open && name && take(c, name);
    c->wants_focus = entered && !chosen;
    c->open &= !chosen;
    ui_end_modal();
    return chosen ? c->path : NULL;
}

void chooser_free(chooser* c) {
    sn_free(c->arena.context, c->entries.items);
    sn_arena_free(&c->arena);
}
