// The editor's frame: laying out the panels, running the world, and drawing only when there is need.
#include "editor/editor.h"

#include "base/location.h"
#include "base/path.h"
#include "base/system.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define IDLE_SECONDS 0.5 // between looks at the assets' files
#define COPY_DELAY 1.0   // seconds from an edit to its recovery copy, at least
#define COPY_SHARE 0.05  // of the time, at most, goes into recovery copies

enum {
    MAX_UNDRAWN_FRAMES = 12 // while the interface settles or catches up with input
};

typedef struct pacing {
    uint32_t undrawn_count;
    double copy_due, copy_seconds; // 0 while none is owed; what the last one took
    bool is_heard;
    char title[320];
} pacing;

bool editor_check(editor* e, sn_status status) {
    if (status != SN_OK) {
        journal_write_diagnostic(&e->journal, &e->error);
    }
    return status == SN_OK;
}

void editor_read_settings(editor* e) {
    char folder[SN_PATH_CAPACITY], path[SN_PATH_CAPACITY];
    sn_path_get_folder(e->storage.path, folder);
    e->settings = sn_settings_make();
    if (e->storage.path[0] && sn_path_join(folder, "settings.toml", path) && sn_file_get_stamp(path)) {
        editor_check(e, sn_settings_load(e->context, path, &e->settings, &e->error));
    }
}

sn_entity editor_get_selected(const editor* e) {
    return sn_world_contains(e->world, e->document.selected) ? e->document.selected : (sn_entity){0};
}

const char* editor_get_label(const editor* e, sn_entity entity) {
    const char* name = sn_world_get_name(e->world, entity);
    return name[0] ? name : sn_world_contains(e->world, entity) ? "(no name)" : "(none)";
}

static void show_panels(editor* e, float width, float height) {
    if (e->left_width == 0) {
        e->left_width = fminf(ui_em(15), width / 4);
        e->right_width = fminf(ui_em(21), width / 3);
        e->log_height = fminf(ui_em(10), height / 3);
    }
    commands_show_menus(e);
    float menu = ui_get_menu_bar_height(), top = menu + ui_get_row_height() + ui_em(0.8f);
    float left = fminf(e->left_width, width * 0.4f), right = fminf(e->right_width, width * 0.45f);
    float log = fminf(e->log_height, height * 0.6f), middle = width - left - right;
    e->viewport.place = (ui_rect){left, top, middle, fmaxf(height - top - log, 1)};
    if (ui_begin_panel("Tools", (ui_rect){0, menu, width, top - menu}, UI_PANEL_NO_SCROLL)) {
        commands_show_tools(e);
        ui_end_panel();
    }
    if (ui_begin_panel("Hierarchy", (ui_rect){0, top, left, height - top}, UI_PANEL_NO_SCROLL)) {
        ui_resize_handle(UI_RIGHT, &e->left_width, ui_em(8), width * 0.4f);
        hierarchy_show(e);
        ui_end_panel();
    }
    if (ui_begin_panel("Inspector", (ui_rect){width - right, top, right, height - top}, 0)) {
        ui_resize_handle(UI_LEFT, &e->right_width, ui_em(12), width * 0.45f);
        inspector_show(e);
        ui_end_panel();
    }
    if (ui_begin_panel("Log", (ui_rect){left, height - log, middle, log}, UI_PANEL_NO_SCROLL)) {
        ui_resize_handle(UI_TOP, &e->log_height, ui_em(6), height * 0.6f);
        journal_show_controls(&e->journal);
        journal_show_lines(&e->journal, -ui_get_row_height());
        console_show(e);
        ui_end_panel();
    }
}

static void update_title(editor* e, pacing* pace) {
    const document* d = &e->document;
    char name[256], title[sizeof pace->title];
    sn_text_escape(e->storage.path[0] ? sn_path_get_name(e->storage.path) : "untitled", name, sizeof name);
    const char* activity = d->is_running ? ", playing" : ", paused";
    snprintf(title, sizeof title, "Sinew editor - %s%s%s", name,
             storage_has_unsaved_work(&e->storage) ? "*" : "", d->before_play ? activity : "");
    if (strcmp(title, pace->title) != 0) {
        memcpy(pace->title, title, sizeof title);
        sn_window_set_title(e->window, title);
    }
    ui_note("title", e->viewport.place, "%s", title);
}

static const sn_input* run_interface(editor* e, const sn_input* polled, pacing* pace) {
    const sn_input* input = ui_begin_frame(polled);
    show_panels(e, (float)input->width, (float)input->height);
    viewport_update(e, input);
    commands_obey_keys(e, input);
    for (uint32_t i = 0; i < input->event_count; i++) {
        if (input->events[i].kind == SN_INPUT_DROP) {
            create_from_file(e, input->events[i].text, input->events[i].cursor);
        }
    }
    if (polled->close_requested) {
        dialogs_depart(e, DEPART_QUIT, NULL);
    }
    dialogs_show(e);
    if (!ui_is_any_active() && e->viewport.held_handle == SN_NONE) {
        document_settle(&e->document);
    }
    update_title(e, pace);
    ui_end_frame();
    return input;
}

static void keep_copy(editor* e, pacing* pace) {
    double now = sn_clock_get_seconds();
    if (!storage_owes_copy(&e->storage)) {
        pace->copy_due = 0;
    } else if (pace->copy_due == 0) {
        pace->copy_due = now + fmax(COPY_DELAY, pace->copy_seconds / COPY_SHARE);
    } else if (now >= pace->copy_due && e->viewport.held_handle == SN_NONE) {
        if (!editor_check(e, storage_keep_copy(&e->storage, &e->error))) {
            journal_write(&e->journal, JOURNAL_WARNING, "There is no recovery copy of the latest edits.");
            ui_refresh();
        }
        pace->copy_seconds = sn_clock_get_seconds() - now;
        pace->copy_due = 0;
    }
}

static void update_sound(editor* e, pacing* pace) {
    if (pace->is_heard == e->document.is_running) {
        return;
    }
    pace->is_heard = e->document.is_running;
    if (!e->mixer) {
        editor_check(e, sn_mixer_create(e->context, NULL, &e->mixer, &e->error));
    }
    sn_world_set_mixer(e->world, pace->is_heard ? e->mixer : NULL);
}

static sn_status decorate(void* user, sn_frame* frame, sn_diagnostic* error) {
    sn_status status = viewport_add_lines(user, frame, error);
    return status == SN_OK ? ui_draw(frame, error) : status;
}

static sn_status advance(editor* e, const sn_input* input, bool was_running, sn_diagnostic* error) {
    sn_tick tick = SN_TICK_INIT;
    tick.view = &e->viewport.view;
    tick.paused = !e->document.is_running;
    tick.seconds = was_running ? input->seconds : 0;
    tick.decorate = decorate;
    tick.user = e;
    if (!tick.paused && !e->viewport.is_flying) {
        bool mouse_looks = e->viewport.uses_world_camera && input->down[SN_KEY_MOUSE_RIGHT];
        tick.intent = sn_settings_get_intent(&e->settings, e->world, input, mouse_looks);
    }
    sn_status status = sn_loop_advance(e->loop, &tick, error);
    if (status == SN_OK || status == SN_ERROR_VALIDATION) {
        return status;
    }
    journal_write_diagnostic(&e->journal, error);
    // What the world holds may be at fault, and only the panels can mend that: try them without it.
    document_pause(&e->document);
    e->viewport.uses_world_camera = false;
    sn_view blind = e->viewport.camera;
    blind.mask = 0;
    tick.view = &blind;
    tick.paused = true;
    return sn_loop_advance(e->loop, &tick, error);
}

static bool is_busy(const editor* e) {
    return e->document.is_running || e->viewport.is_flying || sn_loop_get_stats(e->loop)->loading > 0;
}

sn_status editor_run(editor* e, sn_diagnostic* error) {
    pacing pace = {0};
    e->viewport = (viewport){
        .camera = SN_VIEW_INIT, .fly_speed = 5, .steps = {0.5f, 15, 0.25f}, .held_handle = SN_NONE};
    e->viewport.camera.eye = (sn_vec3){4, 4, 7};
    e->viewport.camera.fov_y = 50 * SN_PI / 180;
    camera_frame(e, (sn_entity){0});
    sn_status status = SN_OK;
    while (status == SN_OK && !e->has_quit) {
        double patience = is_busy(e) ? 0 : ui_get_patience();
        const sn_input* polled = sn_window_wait(e->window, fmin(patience, IDLE_SECONDS));
        keep_copy(e, &pace);
        bool timed_out = polled->seconds >= IDLE_SECONDS && polled->event_count == 0 &&
                         !polled->close_requested && polled->width == e->viewport.view.width &&
                         polled->height == e->viewport.view.height;
        if (timed_out && patience > IDLE_SECONDS) {
            if (sn_assets_check_files(sn_world_get_assets(e->world)) == 0) {
                continue;
            }
            sn_world_refresh(e->world, true);
            ui_refresh();
        }
        if (polled->minimized) {
            document_pause(&e->document);
        }
        bool was_running = e->document.is_running, was_loading = sn_world_refresh(e->world, false) > 0;
        const sn_input* input = run_interface(e, polled, &pace);
        update_sound(e, &pace);
        if (!is_busy(e) && ui_get_patience() == 0 && ++pace.undrawn_count < MAX_UNDRAWN_FRAMES) {
            continue;
        }
        pace.undrawn_count = 0;
        status = e->has_quit ? SN_OK : advance(e, input, was_running, error);
        if (was_loading || was_running) {
            ui_refresh();
        }
    }
    if (status != SN_OK && document_stop(&e->document, NULL) == SN_OK) {
        storage_keep_copy(&e->storage, NULL);
    }
    return status == SN_OK ? sn_renderer_wait(e->renderer, error) : status;
}
