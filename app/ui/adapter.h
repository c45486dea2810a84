// What the adapter's C++ files share.
#pragma once

extern "C" {
#include "base/diagnostic.h"
#include "base/system.h"
#include "ui/feed.h"
#include "ui/map.h"
#include "ui/typefaces.h"
}

#include <imgui.h>
#include <imgui_internal.h>

// A private code point that is drawn as '#', which Dear ImGui would obey in a label.
#define UI_HASH_CODE 0xE023
#define UI_HASH_TEXT "\xEE\x80\xA3"

#define UI_TOOLTIP_DELAY 0.4f // seconds

struct ui_glyph {
    ImWchar code;
    uint32_t face;
};

struct ui_font {
    typefaces faces;
    bool has_faces;                  // else it is Dear ImGui's own, and cannot grow
    ImFontGlyphRangesBuilder sought; // the characters beyond Latin-1 that have been shown
    ImVector<ui_glyph> glyphs;       // those of them that were found
    bool is_stale;
    sn_overlay_texture texture;
    sn_status status; // of making that
    sn_diagnostic error;
};

struct ui_state {
    sn_window* window;
    sn_renderer* renderer;
    ui_font font;
    float scale;
    double frame_time; // when the last one began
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

void ui_apply_theme(float scale);

// Has the next frame's font hold this text's characters. ui_label calls it.
void ui_want_glyphs(const char* text);
void ui_build_font(ui_state& state); // only between frames

// Tells the map how many of the characters shown so far the font lacks.
void ui_note_missing_glyphs();
