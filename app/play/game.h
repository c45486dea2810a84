// What `sinew play` runs: a world, its loop, and the window, renderer and mixer around them.
#pragma once

#include "stage.h"

#include <sinew/loop.h>
#include <sinew/settings.h>
#include <sinew/sound.h>

typedef struct game {
    // Options. In the stage, a size or a sample count of 0 and a raster of SN_NONE leave them to the
    // settings.
    subject host; // only for its context
    stage stage;  // only for its size, device and output
    const char *settings_path, *record_path, *replay_path, *sound_path, *state_path;
    bool headless;
    uint32_t step_limit; // SN_NONE for none
    double frame_rate;   // 0 for the real one, or without a window for steps alone

    // Set by game_open.
    sn_settings settings;
    sn_world* world;
    sn_recording *record, *replay;
    sn_window* window;
    sn_mixer* mixer;
    sn_loop* loop;
    uint64_t last_step;
} game;

exit_status game_open(game* g, const char* file);

// Writes the files that the options ask for, each whatever became of the others.
exit_status game_write_outputs(game* g);

// The next frame's, but for its time and intent.
sn_tick game_make_tick(const game* g);

void game_close(game* g);
