// What keys and menus do: one table gives both, and the list of keys.
#include "viewer/viewer.h"

#include <string.h>

typedef enum action {
    OPEN_MODEL,
    OPEN_CLIPS,
    OPEN_ENVIRONMENT,
    RELOAD,
    SCREENSHOT,
    QUIT,
    PLAY,
    NEXT_CLIP,
    PREVIOUS_CLIP,
    NEXT_FRAME,
    PREVIOUS_FRAME,
    NEXT_KEY,
    PREVIOUS_KEY,
    REWIND,
    LOOP,
    FRAME,
    SKELETON,
    WEIGHTS,
    BOUNDS,
    GRID,
    DEBUG_VIEW,
    PANELS,
    KEYS,
    ACTION_COUNT,
} action;

static const struct binding {
    const char *menu, *label, *shortcut;
    int key, other_key, modifier;
} bindings[ACTION_COUNT] = {
    [OPEN_MODEL] = {"File", "Open a model...", "Ctrl+O", 'O', 0, SN_KEY_CONTROL},
    [OPEN_CLIPS] = {"File", "Use clips from...", NULL, 0, 0, 0},
    [OPEN_ENVIRONMENT] = {"File", "Open an environment...", NULL, 0, 0, 0},
    [RELOAD] = {"File", "Reload", "F5", SN_KEY_F5, 0, 0},
    [SCREENSHOT] = {"File", "Save a screenshot", "F12 or P", SN_KEY_F12, 'P', 0},
    [QUIT] = {"File", "Quit", "Escape", SN_KEY_ESCAPE, 0, 0},
    [PLAY] = {"Clip", "Play or pause", "Space", SN_KEY_SPACE, 0, 0},
    [NEXT_CLIP] = {"Clip", "Next clip", "Right or N", SN_KEY_RIGHT, 'N', 0},
    [PREVIOUS_CLIP] = {"Clip", "Previous clip", "Left", SN_KEY_LEFT, 0, 0},
    [NEXT_FRAME] = {"Clip", "Next frame", "Period", '.', 0, 0},
    [PREVIOUS_FRAME] = {"Clip", "Previous frame", "Comma", ',', 0, 0},
    [NEXT_KEY] = {"Clip", "Next key", "Shift+Period", '.', 0, SN_KEY_SHIFT},
    [PREVIOUS_KEY] = {"Clip", "Previous key", "Shift+Comma", ',', 0, SN_KEY_SHIFT},
    [REWIND] = {"Clip", "Go to the start", "Home", SN_KEY_HOME, 0, 0},
    [LOOP] = {"Clip", "Loop", "L", 'L', 0, 0},
    [FRAME] = {"View", "Frame the model", "F", 'F', 0, 0},
    [SKELETON] = {"View", "Skeleton", "S", 'S', 0, 0},
    [WEIGHTS] = {"View", "Weights", "W", 'W', 0, 0},
    [BOUNDS] = {"View", "Bounds", "B", 'B', 0, 0},
    [GRID] = {"View", "Grid", "G", 'G', 0, 0},
    [DEBUG_VIEW] = {"View", "Next debug view", "D", 'D', 0, 0},
    [PANELS] = {"View", "Hide the panels", "Tab", SN_KEY_TAB, 0, 0},
    [KEYS] = {"Help", "Keys", "F1 or H", SN_KEY_F1, 'H', 0},
};

// NULL for an action that is no switch.
static bool* get_switch(viewer* v, action what) {
    bool* const switches[ACTION_COUNT] = {
        [QUIT] = &v->wants_to_quit,
        [SCREENSHOT] = &v->wants_screenshot,
        [LOOP] = &v->transport.now.loop,
        [SKELETON] = &v->stage.look.shows_skeleton,
        [BOUNDS] = &v->stage.look.shows_bounds,
        [GRID] = &v->shows_grid,
        [PANELS] = &v->panels.hidden,
        [KEYS] = &v->panels.shows_keys,
    };
    return switches[what];
}

void actions_choose_file(viewer* v, load_kind kind) {
    chooser* files = &v->panels.files;
    const char* start = !files->folder[0] && v->shown->files.model[0] ? v->shown->files.model : NULL;
    v->panels.chosen_kind = kind;
    if (kind == LOAD_ENVIRONMENT) {
        chooser_open(files, "Open an environment", SKY_FILES, start, false);
    } else if (kind == LOAD_CLIPS) {
        chooser_open(files, "Use clips from", MODEL_FILES " " FORGE_CLIP_FILES, start, false);
    } else {
        chooser_open(files, "Open a model", MODEL_FILES, start, false);
    }
}

static void perform(viewer* v, action what) {
    sn_debug_view* debug = &v->stage.view.debug;
    bool* flag = get_switch(v, what);
    if (flag) {
        *flag = !*flag;
        return;
    }
    switch (v->shown ? what : ACTION_COUNT) {
    case OPEN_MODEL:
        actions_choose_file(v, LOAD_MODEL);
        break;
    case OPEN_CLIPS:
        actions_choose_file(v, LOAD_CLIPS);
        break;
    case OPEN_ENVIRONMENT:
        actions_choose_file(v, LOAD_ENVIRONMENT);
        break;
    case RELOAD:
        loader_ask(v, LOAD_AGAIN, "");
        break;
    case PLAY:
        transport_toggle(v);
        break;
    case NEXT_CLIP:
    case PREVIOUS_CLIP:
        transport_step_clip(v, what == NEXT_CLIP ? 1 : -1);
        break;
    case NEXT_FRAME:
    case PREVIOUS_FRAME:
        transport_step_frame(v, what == NEXT_FRAME ? 1 : -1);
        break;
    case NEXT_KEY:
    case PREVIOUS_KEY:
        transport_step_key(v, what == NEXT_KEY ? 1 : -1);
        break;
    case REWIND:
        transport_seek(v, 0);
        break;
    case FRAME:
        viewport_fit(v);
        break;
    case WEIGHTS:
        *debug = *debug == SN_DEBUG_WEIGHTS ? SN_DEBUG_NONE : SN_DEBUG_WEIGHTS;
        break;
    case DEBUG_VIEW:
        *debug = (*debug + 1) % SN_DEBUG_VIEW_COUNT;
        break;
    default:
        break;
    }
}

static bool matches(action what, const sn_input_event* event) {
    const struct binding* binding = &bindings[what];
    bool repeats = what >= NEXT_FRAME && what <= PREVIOUS_KEY;
    int modifier = event->control ? SN_KEY_CONTROL
                   : event->shift ? SN_KEY_SHIFT
                   : event->alt   ? SN_KEY_ALT
                                  : 0;
    return (event->kind == SN_INPUT_PRESS || (repeats && event->kind == SN_INPUT_REPEAT)) &&
           event->key != SN_KEY_NONE && modifier == binding->modifier &&
           ((int)event->key == binding->key || (int)event->key == binding->other_key);
}

void actions_obey(viewer* v, const sn_input* input) {
    for (uint32_t i = 0; i < input->event_count; i++) {
        if (input->events[i].kind == SN_INPUT_DROP) {
            loader_ask(v, LOAD_DROPPED, input->events[i].text);
        }
        for (action what = 0; what < ACTION_COUNT; what++) {
            if (matches(what, &input->events[i])) {
                perform(v, what);
            }
        }
    }
}

void actions_show_menus(viewer* v) {
    for (action first = 0, end = 0; first < ACTION_COUNT; first = end) {
        bool open = ui_begin_menu(bindings[first].menu);
        for (; end < ACTION_COUNT && strcmp(bindings[end].menu, bindings[first].menu) == 0; end++) {
            const bool* flag = get_switch(v, end);
            bool checked = flag ? *flag : end == WEIGHTS && v->stage.view.debug == SN_DEBUG_WEIGHTS;
            if (open && ui_menu_item(bindings[end].label, bindings[end].shortcut, checked)) {
                perform(v, end);
            }
        }
        if (open) {
            ui_end_menu();
        }
    }
}

void actions_show_keys(viewer* v) {
    if (!ui_begin_modal("Keys", &v->panels.shows_keys, ui_em(38))) {
        return;
    }
    ui_paragraph(UI_PLAIN,
                 "Drag to orbit, drag with the right button or Shift to pan, scroll to zoom, and click to "
                 "select. Drop a model, a file of clips or an .hdr on the window to open it.");
    ui_space();
    if (ui_begin_table("Keys", 4, NULL)) {
        for (action what = 0; what < ACTION_COUNT; what++) {
            if (bindings[what].shortcut) {
                ui_next_cell();
                ui_text(UI_PLAIN, bindings[what].label);
                ui_next_cell();
                ui_textf(UI_ACCENT, "%s      ", bindings[what].shortcut);
            }
        }
        ui_end_table();
    }
    ui_end_modal();
}
