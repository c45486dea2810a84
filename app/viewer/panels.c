// Where the panels lie, and the notices over the picture.
#include "viewer/viewer.h"

#include <math.h>

bool panels_are_shown(const viewer* v) {
    bool has_room = (float)v->stage.view.width >= ui_em(36) && (float)v->stage.view.height >= ui_em(20);
    return has_room && !v->panels.hidden;
}

static void show_tab(viewer* v, const char* label, bool bring_forward, void (*show)(viewer* v)) {
    if (ui_begin_tab(label, bring_forward)) {
        if (ui_begin_region(label, 0)) {
            show(v);
            ui_end_region();
        }
        ui_end_tab();
    }
}

static void add_handle(ui_side side, float* ems) {
    float width = ui_em(*ems), before = width;
    ui_resize_handle(side, &width, ui_em(10), ui_em(40));
    *ems = width != before ? width / ui_em(1) : *ems;
}

static void show_left(viewer* v) {
    add_handle(UI_RIGHT, &v->panels.left_ems);
    bool has_clips = sn_model_get_counts(v->shown->model.model)->clips > 0;
    if (has_clips && ui_section("Clips", true, NULL)) {
        show_clips(v);
    }
    if (ui_section("Nodes", true, NULL)) {
        show_nodes(v);
    }
}

static void show_right(viewer* v) {
    add_handle(UI_LEFT, &v->panels.right_ems);
    if (ui_begin_tabs("Topics")) {
        show_tab(v, "Model", false, show_model);
        show_tab(v, "Selected", v->panels.wants_inspector, show_inspector);
        show_tab(v, "Look", false, show_look);
        show_tab(v, "Time", false, show_times);
        v->panels.wants_inspector = false;
        ui_end_tabs();
    }
}

static void show_panel(viewer* v, const char* name, ui_rect place, void (*show)(viewer* v)) {
    if (ui_begin_panel(name, place, UI_PANEL_NO_SCROLL)) {
        if (v->shown) {
            show(v);
        }
        ui_end_panel();
    }
}

// Returns what they leave of the window.
static ui_rect show_docked(viewer* v, float width, float height) {
    if (ui_begin_menu_bar()) {
        actions_show_menus(v);
        ui_end_menu_bar();
    }
    float top = ui_get_menu_bar_height(), bottom = 2 * ui_get_row_height() + ui_em(1.5f);
    float left = fminf(ui_em(v->panels.left_ems), floorf(0.3f * width));
    float right = fminf(ui_em(v->panels.right_ems), floorf(0.4f * width));
    float middle = height - top - bottom;
    show_panel(v, "Left", (ui_rect){0, top, left, middle}, show_left);
    show_panel(v, "Right", (ui_rect){width - right, top, right, middle}, show_right);
    show_panel(v, "Timeline", (ui_rect){0, height - bottom, width, bottom}, show_timeline);
    return (ui_rect){left, top, width - left - right, middle};
}

void panels_show(viewer* v, const sn_input* input) {
    float width = (float)input->width, height = (float)input->height;
    v->viewport = panels_are_shown(v) ? show_docked(v, width, height) : (ui_rect){0, 0, width, height};
    v->camera.width = (uint32_t)v->viewport.width;
    v->camera.height = (uint32_t)v->viewport.height;
    show_notice(v);
    actions_show_keys(v);
    const char* path = chooser_show(&v->panels.files);
    if (path) {
        loader_ask(v, v->panels.chosen_kind, path);
    }
    sn_vec3 eye = v->camera.eye;
    ui_note("viewport", v->viewport, "%.4g %.4g %.4g", eye.x, eye.y, eye.z);
    ui_note("loads", v->viewport, "%u", v->load_count);
    ui_note("crowd", v->viewport, "%u", v->crowd.count);
    ui_note("notice", v->viewport, "%s", v->panels.notice);
}
