// The viewer's loop. It draws only while something changes, and otherwise sleeps.
#include "viewer/viewer.h"

#include "base/path.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define WATCH_SECONDS 0.25
#define PROGRESS_SECONDS 0.05

static _Thread_local char last_error[1024];

static void print_and_keep(void* user, bool is_error, sn_status code, const char* text) {
    (void)user;
    (void)code;
    fprintf(stderr, "sinew: %s: %s\n", is_error ? "error" : "warning", text);
    if (is_error) {
        snprintf(last_error, sizeof last_error, "%s", text);
    }
}

const char* viewer_get_last_error(void) {
    return last_error;
}

bool viewer_check(viewer* v, sn_status status, const sn_diagnostic* error) {
    if (report_status(status, error) != EXIT_DONE) {
        viewer_notify(v, true, "%s", viewer_get_last_error());
    }
    return status == SN_OK;
}

static void show_title(viewer* v) {
    const subject* s = &v->shown->model;
    const sn_clip* clip = sn_model_get_clip(s->model, s->clip);
    char playing[300] = "", text[sizeof v->window_title];
    if (clip) {
        snprintf(playing, sizeof playing, " - %s%s(%u/%u)%s", make_safe(clip->name).text,
                 clip->name[0] ? " " : "clip ", s->clip.index + 1, sn_model_get_counts(s->model)->clips,
                 v->transport.paused ? ", paused" : "");
    }
    snprintf(text, sizeof text, "Sinew - %s%s", make_safe(s->name).text, playing);
    if (strcmp(text, v->window_title) != 0) {
        memcpy(v->window_title, text, sizeof text);
        sn_window_set_title(v->window, text);
    }
}

// The whole window without the panels, under the first free name in the working folder.
static void take_screenshot(viewer* v) {
    const char* file = v->shown->files.model[0] ? sn_path_get_name(v->shown->files.model) : "character";
    int stem = (int)SN_MIN(sn_path_get_extension(file) - file, 200);
    char path[256];
    uint32_t number = 1;
    do {
        snprintf(path, sizeof path, "%.*s-%03u.png", stem, file, number++);
    } while (access(path, F_OK) == 0);
    viewport_aim(v, (ui_rect){0, 0, (float)v->stage.view.width, (float)v->stage.view.height});
    sn_diagnostic error;
    sn_status status = stage_draw(&v->stage, v->shown->model.scene, &error);
    status = status == SN_OK ? sn_renderer_save_png(v->stage.renderer, path, &error) : status;
    if (viewer_check(v, status, &error)) {
        viewer_notify(v, false, "Saved %s", path);
    }
}

// Milliseconds since `*mark`, which moves on to now.
static double lap(double* mark) {
    double start = *mark;
    *mark = sn_clock_get_seconds();
    return 1000 * (*mark - start);
}

static sn_status extract(viewer* v, sn_diagnostic* error) {
    if (!v->shown) {
        return sn_scene_extract(v->blank, &v->stage.view, v->stage.frame, error);
    }
    if (v->wants_screenshot) {
        v->wants_screenshot = false;
        take_screenshot(v);
    }
    viewport_aim(v, v->viewport);
    sn_status status = stage_extract(&v->stage, v->shown->model.scene, error);
    return status == SN_OK ? viewport_add_guides(v, error) : status;
}

static sn_status run_frame(viewer* v, const sn_input* polled, double seconds, sn_diagnostic* error) {
    double mark = sn_clock_get_seconds();
    v->stage.view.width = polled->width;
    v->stage.view.height = polled->height;
    if (v->shown) {
        transport_advance(v, seconds);
    }
    double advance_ms = lap(&mark);
    const sn_input* input = ui_begin_frame(polled);
    actions_obey(v, input);
    panels_show(v, input);
    ui_end_frame();
    v->panels_ms = lap(&mark);
    if (v->shown) {
        transport_pose(v);
        viewport_obey(v, input);
        show_title(v);
    }
    v->animate_ms = advance_ms + lap(&mark);
    if (polled->minimized) {
        return SN_OK;
    }
    sn_status status = extract(v, error);
    status = status == SN_OK ? ui_draw(v->stage.frame, error) : status;
    v->extract_ms = lap(&mark);
    status = status == SN_OK ? stage_submit(&v->stage, error) : status;
    v->draw_ms = lap(&mark);
    return status;
}

// Seconds until the picture must be drawn again.
static double get_patience(const viewer* v) {
    const loader* l = &v->loader;
    if (l->phase == LOAD_IN_STEPS || (v->shown && (v->frame_limit > 0 || transport_is_moving(v)))) {
        return 0;
    }
    double patience = ui_get_patience();
    if (l->phase == LOAD_ON_THREAD && atomic_load(&l->progress) != v->panels.shown_progress) {
        patience = fmin(patience, PROGRESS_SECONDS);
    }
    if (v->panels.shows_notice) {
        patience = fmin(patience, fmax(v->panels.notice_end - sn_clock_get_seconds(), 0));
    }
    return patience;
}

// `*is_needed` is false if it woke only to look at the files and the loader. NULL once the window is closed.
static const sn_input* wait_for_input(viewer* v, double patience, bool* is_needed) {
    double nap = v->loader.phase == LOAD_ON_THREAD ? PROGRESS_SECONDS : WATCH_SECONDS;
    double start = sn_clock_get_seconds();
    const sn_input* input =
        patience > 0 ? sn_window_wait(v->window, fmin(patience, nap)) : sn_window_poll(v->window);
    // A window that is uncovered or resized wakes early, with no event.
    *is_needed = patience <= nap || (input && input->event_count > 0) || sn_clock_get_seconds() < start + nap;
    return input;
}

static exit_status run_loop(viewer* v) {
    sn_diagnostic error;
    sn_status status = SN_OK;
    double last_frame = sn_clock_get_seconds();
    uint32_t frame_count = 0;
    while (status == SN_OK && !v->wants_to_quit && (v->frame_limit == 0 || frame_count < v->frame_limit)) {
        double patience = get_patience(v);
        bool is_needed;
        const sn_input* input = wait_for_input(v, patience, &is_needed);
        if (!input) {
            break;
        }
        uint32_t load_count = v->load_count;
        exit_status loaded = loader_update(v);
        if (loaded != EXIT_DONE) {
            return loaded;
        }
        // No clip moves on while the window sleeps, or takes in a new model.
        double seconds = lap(&last_frame) / 1000;
        seconds = patience > 0 || load_count != v->load_count ? 0 : fmin(seconds, input->seconds);
        if (is_needed) {
            status = run_frame(v, input, seconds, &error);
            frame_count += v->shown != NULL;
        }
    }
    return stage_report(status == SN_OK ? sn_renderer_wait(v->stage.renderer, &error) : status, &error);
}

static exit_status open_window(viewer* v) {
    sn_window_options options = SN_WINDOW_OPTIONS_INIT;
    options.width = v->stage.view.width;
    options.height = v->stage.view.height;
    sn_diagnostic error;
    sn_status status = sn_window_create(v->options.context, &options, &v->window, &error);
    if (status == SN_ERROR_NO_DISPLAY) {
        return report_error(EXIT_FAULT, "%s; 'sinew render' needs no display", error.message);
    }
    if (status == SN_OK) {
        v->stage.renderer_options.surface = sn_window_get_surface(v->window);
    }
    return report_status(status, &error);
}

exit_status viewer_run(viewer* v, const char* file) {
    report_set_listener(print_and_keep, NULL);
    exit_status status = subject_start(&v->options);
    status = status == EXIT_DONE ? open_window(v) : status;
    status = status == EXIT_DONE ? stage_start(&v->stage, v->options.context) : status;
    if (status != EXIT_DONE) {
        return status;
    }
    sn_context* context = v->options.context;
    v->transport = (transport){.now = SN_PLAYBACK_INIT, .fade_seconds = 0.2f, .frame_rate = 30};
    v->panels =
        (panels){.left_ems = 17, .right_ems = 20, .shown_progress = -1, .files.arena.context = context};
    v->selected_node = v->selected_material = SN_NONE;
    v->camera = v->stage.view;
    v->shows_grid = true;
    sn_diagnostic error;
    sn_status started = sn_scene_create(context, &v->blank, &error);
    started = started == SN_OK ? ui_start(context, v->window, v->stage.renderer, &error) : started;
    if (started != SN_OK) {
        return report_status(started, &error);
    }
    loader_ask(v, LOAD_FIRST, file ? file : "");
    // The first model is framed in the viewport, which only a frame of the panels can give.
    const sn_input* input = sn_window_poll(v->window);
    status = input ? report_status(run_frame(v, input, 0, &error), &error) : EXIT_DONE;
    return input && status == EXIT_DONE ? run_loop(v) : status;
}

void viewer_close(viewer* v) {
    sn_context* context = v->options.context;
    if (context) {
        ui_stop();
        chooser_free(&v->panels.files);
        sn_free(context, v->panels.clips.rows.items);
        sn_free(context, v->panels.nodes.rows.items);
        sn_free(context, v->transport.morphs.items);
    }
    stage_close(&v->stage);
    sn_window_destroy(v->window);
    loader_stop(v); // after the window has gone, because it may have to wait
    sn_scene_destroy(v->blank);
    exhibit_destroy(v->shown);
    subject_close(&v->options);
}
