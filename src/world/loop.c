// The loop: fixed steps from a clock that is not its own, and a logic thread beside the one that draws.
#include "world/picture.h"

#include "base/queue.h"

#include <math.h>

#define SECONDS_BETWEEN_FILE_CHECKS 0.5

// Of a step: frames that add up to whole steps take them, whatever rounding says.
#define SLACK 1e-6

struct sn_loop {
    sn_world* world;
    sn_loop_options options;
    sn_loop_stats stats;
    double owed;      // steps that are due and not yet taken; below 1 between frames
    sn_intent intent; // what no step has used yet
    double seconds_since_check;
    sn_asset_id environment; // that the renderer has
    uint64_t environment_revision;

    sn_screens screens;
    sn_picture pictures[2];
    uint32_t filling; // the other one is drawn meanwhile

    // The logic thread's work for one frame.
    sn_queue logic;
    sn_job job;
    sn_tick tick;
    sn_status status;
    sn_diagnostic error;
};

sn_status sn_loop_create(sn_world* world, const sn_loop_options* options, sn_loop** loop,
                         sn_diagnostic* error) {
    *loop = NULL;
    sn_loop_options chosen = SN_LOOP_OPTIONS_INIT;
    sn_status status = sn_options_read(&chosen, options, "sn_loop_options", error);
    if (status != SN_OK) {
        return status;
    }
    if (!(chosen.catch_up >= 0 && chosen.catch_up <= 3600)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                       "the cap on catching up must be from 0 to 3600 seconds");
    }
    sn_loop* made = *loop = sn_alloc_zeroed(world->context, 1, sizeof *made);
    if (!made) {
        return sn_fail_memory(error);
    }
    chosen.threaded = chosen.threaded && chosen.renderer && sn_context_get_thread_count(world->context) > 1;
    made->world = world;
    made->options = chosen;
    sn_queue_init(&made->logic);
    return SN_OK;
}

void sn_loop_destroy(sn_loop* loop) {
    if (loop) {
        sn_queue_stop(&loop->logic);
        sn_picture_free(&loop->pictures[0], loop->world->context);
        sn_picture_free(&loop->pictures[1], loop->world->context);
        sn_screens_free(&loop->screens, loop->world, loop->options.renderer);
        sn_free(loop->world->context, loop);
    }
}

const sn_loop_stats* sn_loop_get_stats(const sn_loop* loop) {
    return &loop->stats;
}

sn_status sn_loop_step(sn_loop* loop, const sn_intent* intent, sn_diagnostic* error) {
    sn_world* world = loop->world;
    if (world->step.count >= loop->options.last_step) {
        return SN_OK;
    }
    sn_intent chosen = loop->options.replay ? sn_recording_get_intent(loop->options.replay, world->step.count)
                                            : sn_world_tidy_intent(world, intent);
    sn_status status =
        loop->options.record ? sn_recording_append(loop->options.record, &chosen, error) : SN_OK;
    return status == SN_OK ? sn_world_step(world, &chosen, error) : status;
}

// Each step gets an equal share of the turn, and the first gets the presses.
static sn_intent take_intent(sn_loop* loop, uint32_t steps_left) {
    sn_intent* unused = &loop->intent;
    sn_intent taken = *unused;
    taken.look = (sn_vec2){unused->look.x / (float)steps_left, unused->look.y / (float)steps_left};
    unused->look = (sn_vec2){unused->look.x - taken.look.x, unused->look.y - taken.look.y};
    unused->pressed = 0;
    return taken;
}

static void note_tick(sn_loop* loop, const sn_tick* tick) {
    sn_intent given = sn_world_tidy_intent(loop->world, &tick->intent);
    given.look = (sn_vec2){loop->intent.look.x + given.look.x, loop->intent.look.y + given.look.y};
    given.pressed |= loop->intent.pressed;
    loop->intent = given;

    double seconds = tick->seconds > 0 && isfinite(tick->seconds) ? tick->seconds : 0;
    double allowed = fmin(seconds, fmax(loop->options.catch_up, loop->world->step.seconds));
    loop->stats.dropped_seconds += seconds - allowed;
    loop->owed += allowed * loop->world->steps_per_second;
}

static sn_status take_steps(sn_loop* loop, sn_diagnostic* error) {
    uint32_t due = (uint32_t)(loop->owed + SLACK);
    loop->owed -= due;
    sn_status status = SN_OK;
    for (; status == SN_OK && due > 0 && loop->world->step.count < loop->options.last_step; due--) {
        // The step before may have asked for an asset.
        loop->stats.loading = sn_world_refresh(loop->world, false);
        if (loop->stats.loading > 0) {
            break;
        }
        sn_intent intent = take_intent(loop, due);
        status = sn_loop_step(loop, &intent, error);
        loop->stats.steps++;
    }
    return status;
}

static void run_logic(void* data) {
    sn_loop* loop = data;
    sn_world* world = loop->world;
    loop->stats.steps = 0;
    loop->status = SN_OK;
    if (loop->tick.paused || loop->stats.loading > 0) {
        loop->intent = (sn_intent){0};
    } else {
        note_tick(loop, &loop->tick);
        loop->status = take_steps(loop, &loop->error);
    }
    bool stands =
        loop->tick.paused || loop->stats.loading > 0 || world->step.count >= loop->options.last_step;
    loop->stats.blend = stands ? 1 : (float)fmax(loop->owed, 0);
    if (loop->status == SN_OK && loop->options.renderer) {
        loop->status = sn_picture_fill(&loop->pictures[loop->filling], world, &loop->screens, &loop->tick,
                                       loop->stats.blend, &loop->error);
    }
}

// One that the renderer refuses gives a warning, and the old one stays.
static void update_environment(sn_loop* loop) {
    const sn_assets* assets = loop->world->assets;
    const sn_environment_component* environment = sn_world_get_environment(loop->world);
    sn_asset_id id = environment ? environment->file : (sn_asset_id){0};
    sn_asset_info info = sn_assets_get_info(assets, id);
    bool is_same = sn_asset_is_equal(id, loop->environment) && info.revision == loop->environment_revision;
    if (is_same || info.state == SN_ASSET_LOADING) {
        return;
    }
    loop->environment = id;
    loop->environment_revision = info.revision;
    sn_diagnostic fault;
    if (sn_renderer_set_environment(loop->options.renderer, sn_assets_get(assets, id), &fault) != SN_OK) {
        fault.code = SN_WARNING_ASSET_KEPT;
        sn_diagnostic_set_file(&fault, info.path);
        sn_log_diagnostic(loop->world->context, &fault);
    }
}

// What the renderer must have before a picture is filled.
static sn_status prepare_renderer(sn_loop* loop, sn_diagnostic* error) {
    if (!loop->options.renderer) {
        return SN_OK;
    }
    update_environment(loop);
    return sn_screens_update(&loop->screens, loop->world, loop->options.renderer, error);
}

static void check_files(sn_loop* loop) {
    loop->seconds_since_check += loop->tick.seconds;
    if (loop->options.reloads && !(fabs(loop->seconds_since_check) < SECONDS_BETWEEN_FILE_CHECKS)) {
        loop->seconds_since_check = 0;
        sn_assets_check_files(loop->world->assets);
    }
}

static sn_status read_tick(sn_loop* loop, const sn_tick* tick, sn_diagnostic* error) {
    loop->tick = (sn_tick)SN_TICK_INIT;
    sn_status status = sn_options_read(&loop->tick, tick, "sn_tick", error);
    return status == SN_OK ? sn_world_check_idle(loop->world, error) : status;
}

sn_status sn_loop_advance(sn_loop* loop, const sn_tick* tick, sn_diagnostic* error) {
    sn_status status = read_tick(loop, tick, error);
    if (status != SN_OK) {
        return status;
    }
    check_files(loop);
    loop->stats.loading = sn_world_refresh(loop->world, false);
    loop->world->blends = loop->options.renderer != NULL;
    status = prepare_renderer(loop, error);
    if (status != SN_OK) {
        loop->pictures[!loop->filling].filled_count = 0; // its screens may go before it could be drawn
        return status;
    }

    if (loop->options.threaded) {
        loop->job = (sn_job){.run = run_logic, .data = loop};
        sn_queue_push(&loop->logic, &loop->job);
        status = sn_picture_draw(&loop->pictures[!loop->filling], loop->options.renderer, &loop->tick, error);
        sn_queue_wait(&loop->logic, &loop->job);
        loop->filling = !loop->filling;
    } else {
        run_logic(loop);
        status = sn_picture_draw(&loop->pictures[loop->filling], loop->options.renderer, &loop->tick, error);
    }
    if (loop->status != SN_OK && error) {
        *error = loop->error;
    }
    return loop->status != SN_OK ? loop->status : status;
}

sn_status sn_loop_draw(sn_loop* loop, const sn_tick* tick, sn_diagnostic* error) {
    sn_status status = read_tick(loop, tick, error);
    if (status != SN_OK || !loop->options.renderer) {
        return status;
    }
    sn_world_refresh(loop->world, true);
    sn_picture* picture = &loop->pictures[loop->filling];
    loop->pictures[!loop->filling].filled_count = 0; // it is older
    status = prepare_renderer(loop, error);
    status = status == SN_OK ? sn_picture_fill(picture, loop->world, &loop->screens, &loop->tick, 1, error)
                             : status;
    return status == SN_OK ? sn_picture_draw(picture, loop->options.renderer, &loop->tick, error) : status;
}
