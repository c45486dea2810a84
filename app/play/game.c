// Setting a game up, and writing what it leaves.
#include "play/game.h"

#include "base/location.h"
#include "base/path.h"
#include "play/courtyard.h"
#include "play/state.h"
#include "stage/topics.h"

#include <sinew/world_file.h>

#include <stdio.h>
#include <stdlib.h>

// The file that was asked for, or else one beside the world. Options win over either.
static sn_status read_settings(game* g, const char* file, sn_diagnostic* error) {
    char folder[SN_PATH_CAPACITY], beside[SN_PATH_CAPACITY + 16];
    sn_path_get_folder(file, folder);
    snprintf(beside, sizeof beside, "%s/settings.toml", folder);
    const char* path = g->settings_path ? g->settings_path : sn_file_get_stamp(beside) ? beside : NULL;
    g->settings = sn_settings_make();
    sn_status status = path ? sn_settings_load(g->host.context, path, &g->settings, error) : SN_OK;

    stage* s = &g->stage;
    if (s->view.width == 0) {
        s->view.width = (uint32_t)g->settings.width;
        s->view.height = (uint32_t)g->settings.height;
    }
    if (s->renderer_options.sample_count == 0) {
        s->renderer_options.sample_count = (uint32_t)g->settings.sample_count;
    }
    s->backend = s->backend == SN_NONE ? (uint32_t)g->settings.backend : s->backend;
    s->raster = s->raster == SN_NONE ? (uint32_t)g->settings.raster : s->raster;
    s->renderer_options.vsync = g->settings.vsync;
    stage_apply_device(s);
    return status;
}

static sn_status load_world(game* g, const char* file, sn_diagnostic* error) {
    sn_status status = sn_world_create(g->host.context, NULL, &g->world, error);
    status = status == SN_OK ? mount_courtyard(g->world, error) : status;
    status = status == SN_OK ? sn_world_load(g->world, file, error) : status;
    if (status == SN_OK && g->replay_path) {
        status = sn_recording_load(g->world, g->replay_path, &g->replay, error);
    }
    if (status == SN_OK && g->record_path) {
        status = sn_recording_create(g->world, &g->record, error);
    }
    g->last_step = g->step_limit != SN_NONE ? g->step_limit
                   : g->replay              ? sn_recording_get_step_count(g->replay)
                                            : UINT64_MAX;
    return status;
}

static sn_status open_window(game* g, sn_diagnostic* error) {
    sn_window_options options = SN_WINDOW_OPTIONS_INIT;
    options.title = g->settings.title;
    options.width = g->stage.view.width;
    options.height = g->stage.view.height;
    options.fullscreen = g->settings.fullscreen;
    sn_status status = sn_window_create(g->host.context, &options, &g->window, error);
    if (status == SN_ERROR_NO_DISPLAY) {
        return SN_FAIL(error, SN_ERROR_NO_DISPLAY, "%s; --headless needs no display", error->message);
    }
    if (status == SN_OK) {
        g->stage.renderer_options.surface = sn_window_get_surface(g->window);
    }
    return status;
}

static sn_status start_mixer(game* g, sn_diagnostic* error) {
    sn_mixer_options options = SN_MIXER_OPTIONS_INIT;
    options.output = g->sound_path ? SN_MIXER_RECORDING : SN_MIXER_DEVICE;
    sn_status status = sn_mixer_create(g->host.context, &options, &g->mixer, error);
    sn_world_set_mixer(g->world, g->mixer);
    return status;
}

static sn_status start_loop(game* g, sn_diagnostic* error) {
    stage* s = &g->stage;
    sn_status status = SN_OK;
    if (g->window || s->output || g->frame_rate > 0) {
        // Frames that nobody will see are still made, but not drawn.
        s->renderer_options.backend = g->window || s->output ? s->renderer_options.backend : SN_BACKEND_NULL;
        status = sn_renderer_create(g->host.context, &s->renderer_options, &s->renderer, error);
    }
    sn_loop_options options = SN_LOOP_OPTIONS_INIT;
    options.renderer = s->renderer;
    options.reloads = g->window && !g->record && !g->replay;
    options.last_step = g->last_step;
    options.record = g->record;
    options.replay = g->replay;
    return status == SN_OK ? sn_loop_create(g->world, &options, &g->loop, error) : status;
}

exit_status game_open(game* g, const char* file) {
    exit_status started = subject_start(&g->host);
    if (started != EXIT_DONE) {
        return started;
    }
    // The assets load in the background while the window and the renderer start.
    sn_diagnostic error;
    sn_status status = read_settings(g, file, &error);
    status = status == SN_OK ? load_world(g, file, &error) : status;
    status = status == SN_OK && !g->headless ? open_window(g, &error) : status;
    status = status == SN_OK && (g->window || g->sound_path) ? start_mixer(g, &error) : status;
    status = status == SN_OK ? start_loop(g, &error) : status;
    return report_status(status, &error);
}

sn_tick game_make_tick(const game* g) {
    sn_tick tick = SN_TICK_INIT;
    tick.width = g->stage.view.width;
    tick.height = g->stage.view.height;
    tick.shadows = g->settings.shadows;
    return tick;
}

static sn_status write_picture(game* g, sn_diagnostic* error) {
    sn_tick tick = game_make_tick(g);
    sn_status status = sn_loop_draw(g->loop, &tick, error);
    return status == SN_OK ? stage_save(&g->stage, error) : status;
}

exit_status game_write_outputs(game* g) {
    sn_diagnostic error;
    bool failed = false;
    sn_world_refresh(g->world, true);
    if (g->record) {
        failed |= report_status(sn_recording_save(g->record, g->record_path, &error), &error) != EXIT_DONE;
    }
    if (g->state_path) {
        failed |= write_state(g->world, g->state_path) != EXIT_DONE;
    }
    if (g->sound_path) {
        sn_samples samples = sn_mixer_get_recording(g->mixer);
        failed |= report_status(sn_samples_save(g->host.context, &samples, g->sound_path, &error), &error) !=
                  EXIT_DONE;
    }
    if (g->stage.output) {
        failed |= report_status(write_picture(g, &error), &error) != EXIT_DONE;
    }
    return failed ? EXIT_FAULT : EXIT_DONE;
}

void game_close(game* g) {
    sn_loop_destroy(g->loop);
    sn_recording_destroy(g->record);
    sn_recording_destroy(g->replay);
    sn_world_destroy(g->world);
    sn_mixer_destroy(g->mixer);
    stage_close(&g->stage);
    sn_window_destroy(g->window);
    subject_close(&g->host);
}
