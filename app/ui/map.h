// Where the widgets are, for tests and scripts that drive the window. If $SINEW_UI_MAP names a file, that
// holds a line for each widget in view, once all input so far has had its effect:
//
//     PANEL/LABEL <tab> X Y WIDTH HEIGHT <tab> VALUE
//
// PANEL is the innermost panel, region or modal, or "menu" in the menu bar, menus, popups and combos' lists.
// Notes have their name alone.
#pragma once

#include "base/array.h"
#include "ui/ui.h"

// Start from {.context = context, .path = path}.
typedef struct ui_map {
    sn_context* context;
    const char* path; // NULL: no map is kept
    SN_ARRAY(char) text;
    SN_ARRAY(char) written;
} ui_map;

void ui_map_add(ui_map* map, const char* panel, const char* label, ui_rect place, const char* value);

// Replaces the file if it would differ.
void ui_map_write(ui_map* map);
void ui_map_free(ui_map* map);
