// sinew view: a window on a model.
#include "commands/commands.h"

#include "grid.h"
#include "viewer/orbit.h"

#include <math.h>
#include <stdio.h>

#define CONTROLS                                                                                         \
    "Drag to orbit, drag with the right button or Shift to pan, scroll to zoom, F to frame the model.\n" \
    "Space plays and pauses, Right or N takes the next clip and Left the one before, Escape quits."

typedef struct viewer {
    subject model;
    stage stage;
    grid crowd;           // its count is 0 for the model alone
    uint32_t frame_limit; // 0 for none
    sn_window* window;
    sn_box bounds; // when first posed
    bool paused;
} viewer;

static void show_title(const viewer* v) {
    const sn_clip* clip = sn_model_get_clip(v->model.model, v->model.clip);
    char playing[300] = "", title[600];
    if (clip) {
        snprintf(playing, sizeof playing, " - %s%s(%u/%u)%s", make_safe(clip->name).text,
                 clip->name[0] ? " " : "clip ", v->model.clip.index + 1,
                 sn_model_get_counts(v->model.model)->clips, v->paused ? ", paused" : "");
    }
    snprintf(title, sizeof title, "Sinew - %s%s", make_safe(v->model.name).text, playing);
    sn_window_set_title(v->window, title);
}

static sn_status play_clip(viewer* v, sn_clip_id clip, double time, sn_diagnostic* error) {
    sn_animation animation = SN_ANIMATION_INIT;
    animation.first.clip = v->model.clip = clip;
    animation.first.time = time;
    show_title(v);
    return v->crowd.count > 0 ? grid_set_members(&v->crowd, error)
                              : sn_scene_set_animation(v->model.scene, v->model.entity, &animation, error);
}

static sn_status obey_keys(viewer* v, const sn_input* input, sn_diagnostic* error) {
    if (input->pressed[SN_KEY_SPACE]) {
        v->paused = !v->paused;
        show_title(v);
    }
    if (input->pressed['F']) {
        sn_view_fit(&v->stage.view, v->bounds);
    }
    uint32_t clip_count = sn_model_get_counts(v->model.model)->clips;
    bool next = input->pressed[SN_KEY_RIGHT] || input->pressed['N'];
    if (clip_count == 0 || !(next || input->pressed[SN_KEY_LEFT])) {
        return SN_OK;
    }
    // A crowd may start with no one clip.
    uint32_t from = v->model.clip.index != SN_NONE ? v->model.clip.index : next ? clip_count - 1 : 0;
    return play_clip(v, (sn_clip_id){(from + (next ? 1 : clip_count - 1)) % clip_count}, 0, error);
}

static sn_status run_loop(viewer* v, sn_diagnostic* error) {
    sn_view* view = &v->stage.view;
    float size = fmaxf(sn_box_get_diagonal(v->bounds), sn_vec3_length(sn_vec3_sub(view->eye, view->target)));
    // However wide a crowd is, its members are one unit long.
    orbit camera = {.nearest = v->crowd.count > 0 ? 0.01f : size / 1000, .farthest = size * 1000};
    sn_status status = SN_OK;
    for (uint32_t frame = 0; status == SN_OK && (v->frame_limit == 0 || frame < v->frame_limit); frame++) {
        const sn_input* input = sn_window_poll(v->window);
        if (!input || input->pressed[SN_KEY_ESCAPE]) {
            break;
        }
        view->width = input->width;
        view->height = input->height;
        orbit_update(&camera, view, input);
        status = obey_keys(v, input, error);
        // The first poll's time is that of loading.
        sn_scene_update(v->model.scene, v->paused || frame == 0 ? 0 : input->seconds);
        if (status == SN_OK) {
            status = stage_draw(&v->stage, v->model.scene, error);
        }
    }
    return status == SN_OK ? sn_renderer_wait(v->stage.renderer, error) : status;
}

static exit_status open_window(viewer* v) {
    sn_window_options options = SN_WINDOW_OPTIONS_INIT;
    options.width = v->stage.view.width;
    options.height = v->stage.view.height;
    sn_diagnostic error;
    sn_status status = sn_window_create(v->model.context, &options, &v->window, &error);
    if (status == SN_ERROR_NO_DISPLAY) {
        return report_error(EXIT_FAULT, "%s; 'sinew render' needs no display", error.message);
    }
    if (status == SN_OK) {
        v->stage.renderer_options.surface = sn_window_get_surface(v->window);
    }
    return report_status(status, &error);
}

static exit_status place_model(viewer* v) {
    if (v->model.clip.index == SN_NONE && sn_model_get_counts(v->model.model)->clips > 0) {
        v->model.clip.index = 0;
    }
    sn_measure measure;
    exit_status status = subject_place(&v->model, &measure);
    if (status == EXIT_DONE) {
        status = stage_set_lights(&v->stage, &v->model, &measure.bounds);
    }
    if (status != EXIT_DONE) {
        return status;
    }
    // Leave room for the clips to move in.
    sn_vec3 room = sn_vec3_scale(sn_vec3_sub(measure.bounds.max, measure.bounds.min), 0.1f);
    v->bounds = sn_box_is_empty(measure.bounds)
                    ? measure.bounds
                    : (sn_box){sn_vec3_sub(measure.bounds.min, room), sn_vec3_add(measure.bounds.max, room)};
    double time = sn_scene_get_animation(v->model.scene, v->model.entity)->first.time;
    sn_diagnostic error;
    status = report_status(play_clip(v, v->model.clip, time, &error), &error);
    return status == EXIT_DONE ? stage_aim(&v->stage, v->bounds) : status;
}

static exit_status place_crowd(viewer* v) {
    if (v->stage.camera_text) {
        return report_error(EXIT_USAGE, "a crowd has no cameras; leave out --camera or --crowd");
    }
    exit_status status = grid_start(&v->crowd, &v->model);
    if (status == EXIT_DONE) {
        v->bounds = grid_get_bounds(&v->crowd);
        status = stage_set_lights(&v->stage, &v->model, &v->bounds);
    }
    if (status == EXIT_DONE) {
        status = stage_aim(&v->stage, v->bounds);
    }
    if (status == EXIT_DONE) {
        show_title(v);
        sn_diagnostic error;
        status = report_status(grid_add_crowd(&v->crowd, &v->stage, &error), &error);
    }
    return status;
}

static exit_status view(viewer* v, const char* file) {
    exit_status status = subject_start(&v->model);
    if (status == EXIT_DONE) {
        status = open_window(v);
    }
    if (status == EXIT_DONE) {
        status = stage_open(&v->stage, &v->model, file);
    }
    if (status == EXIT_DONE) {
        status = v->crowd.count > 0 ? place_crowd(v) : place_model(v);
    }
    if (status == EXIT_DONE) {
        fprintf(stderr, "%s\n", CONTROLS);
        sn_diagnostic error;
        status = report_status(run_loop(v, &error), &error);
    }
    return status;
}

exit_status run_view(int argc, char** argv) {
    cli line = {
        .command = "view",
        .operands = "[FILE]",
        .about = "Opens a window on the model, playing its first clip. Without FILE it shows the built-in "
                 "character.\n\n" CONTROLS,
        .examples = "sinew view\n"
                    "sinew view Fox.gltf --clip Run\n"
                    "sinew view Fox.gltf --crowd 10000\n"
                    "sinew view Helmet.glb --environment sunset.hdr --background sky",
    };
    viewer v = {0};
    v.model.stays_open = true;
    subject_add_options(&v.model, &line);
    wardrobe_add_options(&v.model.wardrobe, &line);
    stage_add_options(&v.stage, &line);
    cli_add_count(&line, "crowd", &v.crowd.count, 1, GRID_MAX_COUNT,
                  "Show this many on a grid, each with its own clip unless --clip is given");
    cli_add_count(&line, "frames", &v.frame_limit, 1, UINT32_MAX, "Close after this many frames");
    v.stage.view.width = 1280;
    v.stage.view.height = 800;
    exit_status status;
    if (cli_parse(&line, argc, argv, &status)) {
        status = view(&v, line.file);
    }
    stage_close(&v.stage);
    sn_window_destroy(v.window);
    subject_close(&v.model);
    return status;
}
