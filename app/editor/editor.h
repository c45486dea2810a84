// What the parts of the editor's window share. Each part shows itself once a frame, and edits the document.
#pragma once

#include "editor/gizmo.h"
#include "editor/journal.h"
#include "editor/outline.h"
#include "editor/storage.h"
#include "ui/chooser.h"
#include "ui/ui.h"

#include <sinew/loop.h>
#include <sinew/settings.h>
#include <sinew/sound.h>

// The payload of a dragged row is an sn_entity.
#define DRAGGED_ENTITY "entity"

typedef struct hierarchy {
    outline outline;
    sn_entity revealed; // the selection that was last scrolled to
} hierarchy;

// One field of one entity. Fields are numbered as the inspector comes to them.
typedef struct field_address {
    sn_entity entity;
    sn_component component;
    uint32_t number;
} field_address;

typedef enum model_part {
    PART_CLIP,
    PART_VARIANT,
    PART_MATERIAL,
    PART_NODE,
} model_part;

// What a field of text may name.
typedef struct name_list {
    const sn_model* model;
    model_part part;
    uint32_t count;
} name_list;

typedef struct inspector {
    sn_arena scratch; // of one frame
    field_address at;
    uint64_t shown_mask; // the components of the last frame
    outline everything;  // for the fields that name an entity
    bool wants_name_focus;
    char typed[SN_PATH_CAPACITY]; // text counts only when its field is left
    bool has_typed;
    field_address browsed; // the asset that the file dialog is for
    const char* chosen;    // its answer, for one frame
    sn_quat rotation;      // while this stays, so do the degrees that the user gave for it
    float degrees[3];
} inspector;

typedef struct viewport {
    ui_rect place; // what the panels leave
    sn_view view;  // of the whole window
    sn_view camera;
    bool uses_world_camera, hides_grid;
    bool is_flying, pans;
    float fly_speed; // metres a second

    gizmo_mode mode;
    bool is_local, snaps;
    float steps[GIZMO_MODE_COUNT];
    gizmo held;           // as it was when it was grabbed
    uint32_t held_handle; // SN_NONE for none
    bool is_pressed, has_dragged;
    sn_vec2 pressed_at;
} viewport;

enum {
    CONSOLE_HISTORY = 100,
    CONSOLE_LINE_CAPACITY = 1024,
};

typedef struct console {
    char line[CONSOLE_LINE_CAPACITY];
    char history[CONSOLE_HISTORY][CONSOLE_LINE_CAPACITY]; // the newest last
    uint32_t history_count;
} console;

// What would lose unsaved work.
typedef enum departure {
    DEPART_NOT,
    DEPART_NEW,
    DEPART_OPEN,
    DEPART_QUIT,
} departure;

typedef enum file_purpose {
    FILE_TO_OPEN,
    FILE_TO_SAVE,
    FILE_TO_PLACE,
    FILE_FOR_FIELD,
} file_purpose;

typedef struct dialogs {
    chooser chooser;
    file_purpose purpose;
    departure departure;              // that waits for an answer, or for a save
    char next_path[SN_PATH_CAPACITY]; // to open; "" asks for one
    bool asks_to_save, asks_to_overwrite, shows_keys;
    const char* failure_title;
    bool shows_failure;
    char failure[2048];
} dialogs;

typedef struct editor {
    sn_context* context;
    sn_window* window;
    sn_renderer* renderer;
    sn_world* world;
    sn_loop* loop;
    sn_mixer* mixer;      // from the first play on
    sn_settings settings; // read again when play starts
    document document;
    storage storage;
    sn_diagnostic error; // for editor_check
    bool has_quit;

    float left_width, right_width, log_height; // of the panels
    hierarchy hierarchy;
    inspector inspector;
    viewport viewport;
    console console;
    dialogs dialogs;
    journal journal;
} editor;

// ---- editor.c

// Runs until the user quits. The members up to `loop` are set, and the storage is open.
sn_status editor_run(editor* e, sn_diagnostic* error);

// Logs `e->error` unless the status is SN_OK, and returns whether it is.
bool editor_check(editor* e, sn_status status);

// From settings.toml beside the world, as `sinew play` does. A mistake in it is logged.
void editor_read_settings(editor* e);

// Zero unless the entity exists.
sn_entity editor_get_selected(const editor* e);

// The entity's name, or a stand-in for none.
const char* editor_get_label(const editor* e, sn_entity entity);

// ---- commands.c: the menus, the tool bar and the keys

void commands_show_menus(editor* e);
void commands_show_tools(editor* e);
void commands_show_entity_items(editor* e); // within a menu
void commands_obey_keys(editor* e, const sn_input* input);
void commands_list_keys(void);

// ---- create.c

void create_show_items(editor* e, sn_entity parent); // within a menu

// Places a model, a sound or a sky, attaches a script or a texture, or opens a world.
void create_from_file(editor* e, const char* path, sn_vec2 pixel);

// For a file dialog; NULL for a kind that is not built in.
const char* create_get_extensions(const char* asset_kind);

// ---- dialogs.c

// Asks first if work would be lost. `path` is for DEPART_OPEN, and may be NULL.
void dialogs_depart(editor* e, departure where, const char* path);
void dialogs_save(editor* e, bool asks_for_name);
void dialogs_choose_file(editor* e, file_purpose purpose, const char* title, const char* extensions);
void dialogs_show(editor* e);

// ---- The panels

void hierarchy_show(editor* e);
void inspector_show(editor* e);
void console_show(editor* e);

// The entity's component, or else the defaults, to change and set in this frame. NULL if memory runs out.
void* inspector_draft(editor* e, sn_entity entity, sn_component component);

// ---- fields.c. These return true when the user has changed the value, which then borrows from the scratch.

bool fields_show(editor* e, const sn_layout* layout, void* value);
bool fields_show_text(editor* e, const char* label, const char* hint, const char** text);

// After any other widget: makes each use of it an edit of its own. Returns `changed`.
bool fields_end_widget(editor* e, bool changed);

// ---- names.c

// It is empty for a field of free text.
name_list names_find(const sn_world* world, field_address at, const sn_field* field);
const char* names_get(const name_list* list, uint32_t index);

// ---- camera.c

// Orbits or flies, and sets the view. `may_orbit` is false while the left button does something else.
void camera_update(editor* e, const sn_input* input, bool may_orbit);

// Fills the viewport with the entity and all below it, or with zero the world.
void camera_frame(editor* e, sn_entity top);

// ---- viewport.c

void viewport_update(editor* e, const sn_input* input);
sn_status viewport_add_lines(editor* e, sn_frame* frame, sn_diagnostic* error);
sn_vec2 viewport_get_center(const viewport* v);

// Where something can stand at a pixel: on a level surface or the ground, else ahead of the eye.
sn_vec3 viewport_find_spot(editor* e, sn_vec2 pixel);
