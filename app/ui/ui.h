// The program's user interface: Dear ImGui behind a C header. There is one at a time, on the main thread.
//
//     const sn_input* rest = ui_begin_frame(sn_window_wait(window, ui_get_patience()));
//     ... widgets, and the scene's own use of `rest` ...
//     ui_end_frame();
//     ... extract the frame ...
//     ui_draw(frame, &error);
//
// - Every label and text is shown as it is, so users' names are safe anywhere.
// - A label also tells widgets apart. Where two may be alike, put ui_push_id around them.
// - Places and sizes are in pixels; ui_em gives sizes that follow the display's density.
// - Call a ui_end_* only if its ui_begin_* returned true.
// - Widgets that edit a value return true when they have changed it.
#pragma once

#include "base/diagnostic.h"

#include <sinew/render.h>
#include <sinew/window.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ui_rect {
    float x, y, width, height;
} ui_rect;

typedef uint32_t ui_color; // sRGB

#define UI_RGBA(r, g, b, a) ((ui_color)(r) | (ui_color)(g) << 8 | (ui_color)(b) << 16 | (ui_color)(a) << 24)
#define UI_PLAIN UI_RGBA(226, 228, 232, 255)
#define UI_DIM UI_RGBA(146, 152, 163, 255)
#define UI_ACCENT UI_RGBA(96, 165, 250, 255)
#define UI_WARNING UI_RGBA(250, 200, 90, 255)
#define UI_ERROR UI_RGBA(255, 125, 115, 255)

// Frames

// The window and the renderer must outlive it. $SINEW_UI_SCALE overrides the display's own scale.
sn_status ui_start(sn_context* context, sn_window* window, sn_renderer* renderer, sn_diagnostic* error);
void ui_stop(void); // safe if it never started

// Returns the input that the interface has no use for: no mouse over a panel, no keys while a field or popup
// has them. Events that came together are dealt out over several frames, so that none is lost on a slow one.
const sn_input* ui_begin_frame(const sn_input* polled);
void ui_end_frame(void);

// Adds what the last frame showed to the overlay.
sn_status ui_draw(sn_frame* frame, sn_diagnostic* error);

// Seconds that may pass before the next frame if nothing happens: from 0 to INFINITY.
double ui_get_patience(void);

// Asks for a few more frames at once, after a change that did not come from input.
void ui_refresh(void);

// Keeps input waiting while the focus moves, so that what is typed next is not taken for shortcuts.
void ui_hold_input(void);

// The cursor of this frame wherever no widget sets one.
void ui_set_cursor(sn_cursor cursor);

// Adds a line to the map that tests read (see map.h), for what is no widget.
void ui_note(const char* name, ui_rect place, const char* format, ...) SN_PRINTF(3, 4);

// Panels and layout

float ui_em(float count);      // that many heights of the font
float ui_get_row_height(void); // of a button or field, with the gap below it

typedef enum ui_panel_flags {
    UI_PANEL_FLOATING = 1,  // rounded, in front of the others, and as tall as its content
    UI_PANEL_NO_SCROLL = 2, // for one whose regions scroll instead
} ui_panel_flags;

bool ui_begin_panel(const char* name, ui_rect place, unsigned flags);
void ui_end_panel(void);

// Makes one side of the present panel a handle that drags `*size`, its width or height.
typedef enum ui_side {
    UI_LEFT,
    UI_RIGHT,
    UI_TOP
} ui_side;
void ui_resize_handle(ui_side side, float* size, float least, float most);

// A part that scrolls. A height of 0 takes the rest, and one below 0 leaves that much.
bool ui_begin_region(const char* name, float height);
void ui_end_region(void);
void ui_follow_end(void); // after a region's content: stays at the end as that grows, unless scrolled away
void ui_reveal(void);     // scrolls to here, if this is out of sight

bool ui_begin_tabs(const char* name);
void ui_end_tabs(void);
bool ui_begin_tab(const char* label, bool bring_forward);
void ui_end_tab(void);

// A heading that folds. True while it is open. With `removed`, it has a cross that sets it.
bool ui_section(const char* label, bool starts_open, bool* removed);

// `headings` may be NULL. The first column takes what the others leave. Call ui_next_cell before each cell.
bool ui_begin_table(const char* name, uint32_t column_count, const char* const* headings);
void ui_next_cell(void);
void ui_end_table(void);

void ui_same_line(void);
void ui_separator(void);
void ui_space(void);
sn_vec2 ui_get_room(void); // from here to the panel's far corner
void ui_push_id(uint64_t id);
void ui_pop_id(void);
void ui_push_disabled(bool disabled);
void ui_pop_disabled(void);

// Fields have their label to the left and fill the line. After this the next has no label, and this width;
// below 0 it leaves that much of the line.
void ui_next_bare(float width);
void ui_focus_next(void);

// Text and buttons

void ui_text(ui_color color, const char* text);      // one line, cut off where it does not fit
void ui_paragraph(ui_color color, const char* text); // wrapped
void ui_textf(ui_color color, const char* format, ...) SN_PRINTF(2, 3);
void ui_fact(const char* label, const char* format, ...) SN_PRINTF(2, 3); // laid out like a field
void ui_progress(float fraction, const char* text);
void ui_image(sn_overlay_texture texture, sn_vec2 size);

bool ui_button(const char* label);
bool ui_toggle(const char* label, bool on); // a button that is lit while on; true when clicked

typedef enum ui_icon {
    UI_ICON_PLAY,
    UI_ICON_PAUSE,
    UI_ICON_STOP,
    UI_ICON_BACK,
    UI_ICON_FORWARD,
    UI_ICON_KEY_BACK,
    UI_ICON_KEY_FORWARD,
} ui_icon;
bool ui_icon_button(const char* name, ui_icon icon);

// Fields

bool ui_checkbox(const char* label, bool* value); // its label follows it
bool ui_switch(const char* label, bool* value);   // the same, laid out like a field

// `format` is the program's own, such as "%.2f s". Ctrl and a click types a value.
bool ui_slider(const char* label, float* value, float least, float most, const char* format);
bool ui_log_slider(const char* label, float* value, float least, float most, const char* format);

// Dragged, or clicked and typed. `speed` is for each pixel; equal limits are none.
bool ui_drag_floats(const char* label, float* values, uint32_t count, float speed, float least, float most);
bool ui_drag_integer(const char* label, int64_t* value, int64_t least, int64_t most);

bool ui_color_edit(const char* label, float* channels, uint32_t count); // 3 or 4, in sRGB

bool ui_combo(const char* label, uint32_t* choice, const char* const* names, uint32_t count);
bool ui_begin_combo(const char* label, const char* shown); // holds ui_selectable
void ui_end_combo(void);

// `hint` shows while it is empty, and may be NULL.
bool ui_text_input(const char* label, const char* hint, char* text, size_t capacity);

// True on Enter, and keeps the focus. Up and Down go through `history`, whose last line is the newest.
bool ui_command_input(const char* label, const char* hint, char* text, size_t capacity,
                      const char* const* history, uint32_t history_count);

// A blank place for drawing in. True while the left button holds it; `*cursor` is where that is.
bool ui_canvas(const char* name, sn_vec2 size, ui_rect* place, sn_vec2* cursor);

// About the widget just before

bool ui_is_active(void); // being dragged or typed in
bool ui_was_activated(void);
bool ui_was_deactivated(void);
bool ui_was_double_clicked(void);
void ui_tooltip(const char* text);

bool ui_is_any_active(void);
bool ui_key_pressed(sn_key key);      // in this frame, even if the interface took it
bool ui_shortcut_pressed(sn_key key); // the same, with Ctrl

// `kind` has at most 32 characters. A target takes drops on the widget before it.
void ui_drag_source(const char* kind, const void* payload, size_t size, const char* text);
bool ui_drop_target(const char* kind, void* payload, size_t size);

// Lists and trees

bool ui_selectable(const char* label, bool selected);

// Calls `show` for only those of `count` equal rows that are in view, each under its own id. It scrolls to
// the row `reveal`, unless that is SN_NONE.
void ui_rows(uint32_t count, uint32_t reveal, void (*show)(void* user, uint32_t row), void* user);

typedef struct ui_row {
    const char* label;
    const char* detail; // dim, at the right; may be NULL
    uint32_t depth;
    bool has_children, open, selected;
    ui_color color; // 0: plain
} ui_row;

typedef enum ui_row_event {
    UI_ROW_NOTHING,
    UI_ROW_CLICKED,
    UI_ROW_TOGGLED, // its arrow was clicked
} ui_row_event;

// A row of a list, or of a tree that the caller keeps flat.
ui_row_event ui_tree_row(const ui_row* row);

// Menus and popups

bool ui_begin_menu_bar(void);
void ui_end_menu_bar(void);
float ui_get_menu_bar_height(void);
bool ui_begin_menu(const char* label);
void ui_end_menu(void);
bool ui_menu_item(const char* label, const char* shortcut, bool checked); // `shortcut` may be NULL

void ui_open_popup(const char* name);
bool ui_begin_popup(const char* name);
bool ui_begin_context_menu(void); // of the widget before; opened by the right button
void ui_end_popup(void);          // ends either

// Shown in the middle while `*open`, with all else out of reach. Escape and its cross clear `*open`.
bool ui_begin_modal(const char* title, bool* open, float width);
void ui_end_modal(void);

// Shapes: inside a panel they are part of it, and outside they lie over the scene and under all panels.

void ui_draw_line(sn_vec2 from, sn_vec2 to, ui_color color, float width);
void ui_draw_path(const sn_vec2* points, uint32_t count, bool closed, ui_color color, float width);
void ui_draw_polygon(const sn_vec2* points, uint32_t count, ui_color color);    // convex, filled
void ui_draw_rect(ui_rect rect, ui_color color, float rounding);                // filled
void ui_draw_circle(sn_vec2 center, float radius, ui_color color, float width); // a width of 0 fills it
void ui_draw_text(sn_vec2 top_left, ui_color color, const char* text);

#ifdef __cplusplus
}
#endif
