// What the adapter's C++ files share.
#pragma once

extern "C" {
#include "base/diagnostic.h"
#include "ui/feed.h"
#include "ui/map.h"
}

#include <imgui.h>
#include <imgui_internal.h>

// A private code point that is drawn as '#', which Dear ImGui would obey in a label.
#define UI_HASH_CODE 0xE023
#define UI_HASH_TEXT "\xEE\x80\xA3"

#define UI_TOOLTIP_DELAY 0.4f // seconds

struct ui_state {
    sn_window* window;
    sn_renderer* renderer;
    sn_overlay_texture font;
    sn_status font_status;
    sn_diagnostic font_error;
    float scale;
    feed events;
    ui_map map;
    bool struck[SN_KEY_COUNT];
    sn_cursor cursor;
    int frames_owed;              // layout takes a few to settle
    int frames_held;              // without input, while the focus moves
    int frames_quiet;             // since the last input, up to the number that settle
    const bool* modal_is_open;    // the caller's flag, between the beginning and the end of a modal
    float bare_width;             // of the next field; 0 gives it a label
    uint32_t history_steps;       // back from the newest line
    ImVector<const char*> panels; // their names, the innermost last
    ImVector<uint32_t> indices;
    ImVector<sn_overlay_part> parts;
};

inline ui_state& ui_get_state() {
    return *static_cast<ui_state*>(ImGui::GetIO().UserData);
}

// A label that Dear ImGui shows as it is.
struct ui_label {
    char text[512];
    explicit ui_label(const char* label, const char* prefix = "");
};

// Puts the widget just before on the map.
void ui_record(const char* label, const char* value = "");
void ui_record_number(const char* label, double value);

// Notes the name of a panel that has begun, for the map. Returns `begun`.
bool ui_enter(bool begun, const char* name);
void ui_leave();

// Sets the style and builds the font.
void ui_apply_theme(float scale);
