// What the user can ask for, and the menus, the tool bar and the keys that ask for it.
#include "editor/editor.h"

#include <ctype.h>
#include <stdio.h>

typedef enum command {
    NEW,
    OPEN,
    SAVE,
    SAVE_AS,
    QUIT,
    UNDO,
    REDO,
    DUPLICATE,
    RENAME,
    DELETE,
    DETACH,
    ALIGN,
    EARLIER,
    LATER,
    FRAME,
    MOVE,
    ROTATE,
    SCALE,
    PLAY,
    STEP,
    STOP,
    KEYS,
    COMMAND_COUNT,
} command;

typedef struct shortcut {
    const char *label, *keys;
    int key;
    bool control, shift;
} shortcut;

static const shortcut shortcuts[COMMAND_COUNT] = {
    [NEW] = {"New", "Ctrl+N", 'N', true, false},
    [OPEN] = {"Open...", "Ctrl+O", 'O', true, false},
    [SAVE] = {"Save", "Ctrl+S", 'S', true, false},
    [SAVE_AS] = {"Save as...", "Ctrl+Shift+S", 'S', true, true},
    [QUIT] = {"Quit", "Ctrl+Q", 'Q', true, false},
    [UNDO] = {"Undo", "Ctrl+Z", 'Z', true, false},
    [REDO] = {"Redo", "Ctrl+Shift+Z", 'Z', true, true},
    [DUPLICATE] = {"Duplicate", "Ctrl+D", 'D', true, false},
    [RENAME] = {"Rename", "F2", SN_KEY_F2, false, false},
    [DELETE] = {"Delete", "Delete", SN_KEY_DELETE, false, false},
    [DETACH] = {"Detach", "Ctrl+Left", SN_KEY_LEFT, true, false},
    [ALIGN] = {"Align with parent", "Ctrl+R", 'R', true, false},
    [EARLIER] = {"Move up", "Ctrl+Up", SN_KEY_UP, true, false},
    [LATER] = {"Move down", "Ctrl+Down", SN_KEY_DOWN, true, false},
    [FRAME] = {"Look at selection", "F", 'F', false, false},
    [MOVE] = {"Move", "W", 'W', false, false},
    [ROTATE] = {"Rotate", "E", 'E', false, false},
    [SCALE] = {"Scale", "R", 'R', false, false},
    [PLAY] = {"Play or pause", "F5", SN_KEY_F5, false, false},
    [STEP] = {"Step", "F6", SN_KEY_F6, false, false},
    [STOP] = {"Stop", "Shift+F5", SN_KEY_F5, false, true},
    [KEYS] = {"Keys", "F1", SN_KEY_F1, false, false},
};

static bool is_possible(const editor* e, command which) {
    const sn_scene* scene = sn_world_get_scene(e->world);
    sn_entity selected = editor_get_selected(e), parent = sn_scene_get_parent(scene, selected);
    switch (which) {
    case UNDO:
        return document_get_undo_label(&e->document) != NULL;
    case REDO:
        return document_get_redo_label(&e->document) != NULL;
    case DUPLICATE:
    case RENAME:
    case DELETE:
    case ALIGN:
        return selected.generation != 0;
    case DETACH:
        return parent.generation != 0;
    case EARLIER:
        return selected.generation && !entity_is(sn_scene_get_first_child(scene, parent), selected);
    case LATER:
        return sn_scene_get_next_sibling(scene, selected).generation != 0;
    case STOP:
        return e->document.before_play != NULL;
    default:
        return true;
    }
}

static sn_status reorder(editor* e, sn_entity entity, bool earlier) {
    const sn_scene* scene = sn_world_get_scene(e->world);
    sn_entity parent = sn_scene_get_parent(scene, entity);
    sn_entity before = earlier ? sn_scene_get_first_child(scene, parent)
                               : sn_scene_get_next_sibling(scene, sn_scene_get_next_sibling(scene, entity));
    while (earlier && !entity_is(sn_scene_get_next_sibling(scene, before), entity)) {
        before = sn_scene_get_next_sibling(scene, before);
    }
    return document_attach(&e->document, entity, parent, before, &e->error);
}

static sn_status align(editor* e, sn_entity entity) {
    sn_transform transform = SN_TRANSFORM_IDENTITY;
    transform.scale = sn_world_get_transform(e->world, entity)->scale;
    document_settle(&e->document);
    return document_move(&e->document, entity, &transform, &e->error);
}

static sn_status run_the_world(editor* e, command which) {
    document* d = &e->document;
    if (which == STOP) {
        e->viewport.uses_world_camera = false;
        return document_stop(d, &e->error);
    }
    if (!d->before_play) {
        editor_check(e, storage_keep_copy(&e->storage, &e->error));
        editor_read_settings(e);
        e->viewport.uses_world_camera = which == PLAY && sn_world_get_camera(e->world).generation;
    }
    if (which == PLAY && d->is_running) {
        document_pause(d);
        return SN_OK;
    }
    return which == PLAY ? document_play(d, &e->error) : document_step(d, &e->error);
}

static sn_status perform(editor* e, command which) {
    document* d = &e->document;
    sn_entity selected = editor_get_selected(e);
    switch (which) {
    case NEW:
    case OPEN:
    case QUIT:
        dialogs_depart(e, which == NEW ? DEPART_NEW : which == OPEN ? DEPART_OPEN : DEPART_QUIT, NULL);
        break;
    case SAVE:
    case SAVE_AS:
        dialogs_save(e, which == SAVE_AS);
        break;
    case UNDO:
        return document_undo(d, &e->error);
    case REDO:
        return document_redo(d, &e->error);
    case DUPLICATE:
        return document_duplicate(d, selected, &e->error);
    case RENAME:
        e->inspector.wants_name_focus = true;
        ui_hold_input();
        break;
    case DELETE:
        return document_delete(d, selected, &e->error);
    case DETACH:
        return document_attach(d, selected, (sn_entity){0}, (sn_entity){0}, &e->error);
    case ALIGN:
        return align(e, selected);
    case EARLIER:
    case LATER:
        return reorder(e, selected, which == EARLIER);
    case FRAME:
        camera_frame(e, selected);
        break;
    case MOVE:
    case ROTATE:
    case SCALE:
        e->viewport.mode = (gizmo_mode)(which - MOVE);
        break;
    case PLAY:
    case STEP:
    case STOP:
        return run_the_world(e, which);
    default:
        e->dialogs.shows_keys = true;
        break;
    }
    return SN_OK;
}

static void obey(editor* e, command which) {
    if (is_possible(e, which)) {
        editor_check(e, perform(e, which));
    }
}

// ---- Menus

static void show_items(editor* e, command first, command last) {
    for (command which = first; which <= last; which++) {
        const char* object = which == UNDO   ? document_get_undo_label(&e->document)
                             : which == REDO ? document_get_redo_label(&e->document)
                                             : NULL;
        char label[64];
        snprintf(label, sizeof label, "%s%s%s", shortcuts[which].label, object ? " " : "",
                 object ? object : "");
        ui_push_disabled(!is_possible(e, which));
        bool chosen = ui_menu_item(label, shortcuts[which].keys, false);
        ui_pop_disabled();
        if (chosen) {
            obey(e, which);
        }
    }
}

void commands_show_entity_items(editor* e) {
    show_items(e, DUPLICATE, FRAME);
}

void commands_show_menus(editor* e) {
    if (!ui_begin_menu_bar()) {
        return;
    }
    if (ui_begin_menu("File")) {
        show_items(e, NEW, QUIT);
        ui_end_menu();
    }
    if (ui_begin_menu("Edit")) {
        show_items(e, UNDO, REDO);
        ui_separator();
        commands_show_entity_items(e);
        ui_end_menu();
    }
    if (ui_begin_menu("Create")) {
        create_show_items(e, (sn_entity){0});
        ui_end_menu();
    }
    if (ui_begin_menu("Help")) {
        show_items(e, KEYS, KEYS);
        ui_end_menu();
    }
    ui_end_menu_bar();
}

// ---- The tool bar

static void end_tool(editor* e, command which, bool clicked) {
    char tip[64];
    snprintf(tip, sizeof tip, "%s (%s)", shortcuts[which].label, shortcuts[which].keys);
    ui_tooltip(tip);
    ui_same_line();
    if (clicked) {
        obey(e, which);
    }
}

static void show_option(const char* label, bool* on, const char* tip) {
    *on ^= ui_toggle(label, *on);
    ui_tooltip(tip);
    ui_same_line();
}

static void leave_gap(void) {
    ui_text(UI_DIM, "   ");
    ui_same_line();
}

void commands_show_tools(editor* e) {
    static const char* const units[] = {"Metres to snap to", "Degrees to snap to", "Scale to snap to"};
    viewport* v = &e->viewport;
    const document* d = &e->document;
    end_tool(e, PLAY, ui_icon_button("Play", d->is_running ? UI_ICON_PAUSE : UI_ICON_PLAY));
    end_tool(e, STEP, ui_icon_button("Step", UI_ICON_FORWARD));
    ui_push_disabled(!d->before_play);
    end_tool(e, STOP, ui_icon_button("Stop", UI_ICON_STOP));
    ui_pop_disabled();
    leave_gap();
    for (command which = MOVE; which <= SCALE; which++) {
        end_tool(e, which, ui_toggle(shortcuts[which].label, v->mode == (gizmo_mode)(which - MOVE)));
    }
    leave_gap();
    show_option("Local", &v->is_local, "Use the entity's own axes");
    show_option("Snap", &v->snaps, "Holding Ctrl does the opposite");
    ui_next_bare(ui_em(3));
    ui_drag_floats("Snap step", &v->steps[v->mode], 1, 0.01f, 0.001f, 180);
    ui_tooltip(units[v->mode]);
    ui_same_line();
    leave_gap();
    v->hides_grid ^= ui_toggle("Grid", !v->hides_grid);
    ui_same_line();
    show_option("Camera", &v->uses_world_camera, "Look through the world's camera");
    if (d->before_play) {
        ui_textf(UI_WARNING, "  Step %llu. Stopping undoes all changes.",
                 (unsigned long long)sn_world_get_step(e->world)->count);
    }
}

// ---- Keys

static bool matches(const editor* e, const shortcut* keys, const sn_input_event* event) {
    // With Ctrl a letter goes by the user's layout. Without, it goes by its place, and a running game has it.
    bool is_letter = keys->key >= 'A' && keys->key <= 'Z';
    bool by_layout = keys->control && islower((unsigned char)event->text[0]);
    int key = by_layout ? toupper(event->text[0]) : (int)event->key;
    bool is_taken = is_letter && !keys->control && (e->document.is_running || e->viewport.is_flying);
    return key == keys->key && event->control == keys->control && event->shift == keys->shift && !is_taken;
}

static void select_neighbour(editor* e, bool is_above) {
    outline* o = &e->hierarchy.outline;
    uint32_t row = outline_reveal(o, e->world, editor_get_selected(e));
    row = row == SN_NONE ? 0 : is_above ? row - 1 : row + 1;
    if (row < o->rows.count) {
        e->document.selected = o->rows.items[row].entity;
    }
}

void commands_obey_keys(editor* e, const sn_input* input) {
    // Saving works even while a field has the keyboard.
    if (ui_shortcut_pressed('S') && ui_is_any_active() && input->event_count == 0 &&
        !e->dialogs.chooser.open) {
        obey(e, SAVE);
    }
    for (uint32_t i = 0; i < input->event_count && e->viewport.held_handle == SN_NONE; i++) {
        const sn_input_event* event = &input->events[i];
        if (event->kind != SN_INPUT_PRESS && event->kind != SN_INPUT_REPEAT) {
            continue;
        }
        for (command which = 0; which < COMMAND_COUNT; which++) {
            bool may_repeat = which == UNDO || which == REDO || which == STEP;
            if (matches(e, &shortcuts[which], event) && (event->kind == SN_INPUT_PRESS || may_repeat)) {
                obey(e, which);
            }
        }
        if ((event->key == SN_KEY_UP || event->key == SN_KEY_DOWN) && !event->control &&
            !e->document.is_running) {
            select_neighbour(e, event->key == SN_KEY_UP);
        }
    }
}

void commands_list_keys(void) {
    ui_fact("Click", "Select");
    ui_fact("Drag", "Orbit; with Shift or the middle button, pan");
    ui_fact("Wheel", "Zoom; in flight, change speed");
    ui_fact("Right button", "Fly, with W A S D, Q and E, and Shift");
    ui_fact("Up, Down", "Select in the tree");
    ui_fact("Ctrl, Escape", "Snap or cancel the drag of a handle");
    for (command which = UNDO; which < KEYS; which++) {
        ui_fact(shortcuts[which].keys, "%s", shortcuts[which].label);
    }
}
