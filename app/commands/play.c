// sinew play: runs a world, in a window or without one.
#include "commands/commands.h"

#include "base/folder.h"
#include "base/location.h"
#include "base/path.h"
#include "play/courtyard.h"
#include "play/game.h"
#include "stage/topics.h"

#include <signal.h>
#include <string.h>
#include <strings.h>

#define CONTROLS                                                                                      \
    "Unless the settings say otherwise: WASD moves, the mouse or the arrows look, Shift runs, Space " \
    "jumps,\n"                                                                                        \
    "V changes the view. Escape frees the mouse, and then quits. F11 fills the screen."

static volatile sig_atomic_t is_interrupted;

static void interrupt(int number) {
    is_interrupted = true;
    signal(number, SIG_DFL);
}

static bool is_over(const game* g) {
    return sn_world_get_step(g->world)->count >= g->last_step;
}

static sn_status run_in_window(game* g, sn_diagnostic* error) {
    bool is_captured = !g->replay, is_fullscreen = g->settings.fullscreen;
    sn_status status = SN_OK;
    // Ctrl+C in the terminal closes the window, so that the recording is not lost.
    signal(SIGINT, interrupt);
    for (bool is_first = true; status == SN_OK && !is_interrupted && !is_over(g); is_first = false) {
        sn_window_set_cursor(g->window, is_captured ? SN_CURSOR_CAPTURED : SN_CURSOR_ARROW);
        const sn_input* input = sn_window_poll(g->window);
        if (!input || (input->pressed[SN_KEY_ESCAPE] && !is_captured)) {
            break;
        }
        if (input->pressed[SN_KEY_F11]) {
            is_fullscreen = !is_fullscreen;
            sn_window_set_fullscreen(g->window, is_fullscreen);
        }
        g->stage.view.width = input->width;
        g->stage.view.height = input->height;
        sn_tick tick = game_make_tick(g);
        // The first poll's time is that of starting.
        tick.seconds = g->frame_rate > 0 ? 1 / g->frame_rate : is_first ? 0 : input->seconds;
        if (!is_first) {
            tick.intent = sn_settings_get_intent(&g->settings, g->world, input, is_captured);
        }
        is_captured = !input->pressed[SN_KEY_ESCAPE] &&
                      (is_captured || (input->pressed[SN_KEY_MOUSE_LEFT] && !g->replay));
        status = sn_loop_advance(g->loop, &tick, error);
    }
    return status == SN_OK ? sn_renderer_wait(g->stage.renderer, error) : status;
}

static sn_status run_headless(game* g, sn_diagnostic* error) {
    sn_tick tick = game_make_tick(g);
    tick.seconds = g->frame_rate > 0 ? 1 / g->frame_rate : 0;
    sn_status status = SN_OK;
    while (status == SN_OK && !is_over(g)) {
        sn_world_refresh(g->world, true);
        status =
            g->frame_rate > 0 ? sn_loop_advance(g->loop, &tick, error) : sn_loop_step(g->loop, NULL, error);
    }
    return status;
}

static bool is_same_file(const char* a, const char* b) {
    char first[SN_PATH_CAPACITY], second[SN_PATH_CAPACITY];
    return a && b && sn_path_resolve(a, first) && sn_path_resolve(b, second) && strcmp(first, second) == 0;
}

// They are written at the end, when a mistake in a name would lose all that was played.
static exit_status check_outputs(const game* g, const char* file) {
    const char* paths[] = {g->record_path, g->sound_path, g->state_path, g->stage.output};
    for (size_t i = 0; i < SN_COUNT_OF(paths); i++) {
        char folder[SN_PATH_CAPACITY];
        sn_path_get_folder(paths[i] ? paths[i] : "", folder);
        if (!sn_path_is_folder(folder)) {
            return report_error(EXIT_FAULT, "%s: cannot write the file: its folder does not exist", paths[i]);
        }
        if (is_same_file(paths[i], file) || is_same_file(paths[i], g->settings_path)) {
            return report_error(EXIT_USAGE,
                                "'%s' is the world or its settings, which an output would replace", paths[i]);
        }
    }
    return EXIT_DONE;
}

static bool read_sound_path(const cli_option* option, const char* text) {
    static const char* const endings[] = {".wav", ".flac", ".ogg", ".mp3"};
    bool is_known = false;
    for (size_t i = 0; i < SN_COUNT_OF(endings); i++) {
        is_known |= strcasecmp(sn_path_get_extension(text), endings[i]) == 0;
    }
    return cli_read_text(option, text) && is_known;
}

static exit_status play(game* g, const char* file) {
    if (g->headless && g->step_limit == SN_NONE && !g->replay_path) {
        return report_error(EXIT_USAGE, "--headless needs --steps or --replay, to know when to end");
    }
    exit_status status = check_outputs(g, file);
    status = status == EXIT_DONE ? game_open(g, file) : status;
    if (status != EXIT_DONE) {
        return status;
    }
    if (g->window && !g->replay) {
        fprintf(stderr, "%s\n", CONTROLS);
    }
    sn_diagnostic error;
    status = report_status(g->headless ? run_headless(g, &error) : run_in_window(g, &error), &error);
    // A recording of a run that failed is worth the most.
    exit_status written = game_write_outputs(g);
    return status == EXIT_DONE ? written : status;
}

static void add_options(game* g, cli* line) {
    stage* s = &g->stage;
    s->renderer_options = (sn_renderer_options)SN_RENDERER_OPTIONS_INIT;
    cli_add_text(line, "settings", "FILE", &g->settings_path,
                 "Window, graphics and bindings (default: settings.toml beside the world)");
    cli_add_text(line, "record", "FILE", &g->record_path, "Write each step's intent, at the end");
    cli_add_text(line, "replay", "FILE", &g->replay_path,
                 "Take the intents from a recording, and end with it");
    cli_add_flag(line, "headless", &g->headless, "Run with no window, as fast as possible");
    cli_add_count(line, "steps", &g->step_limit, 0, SN_NONE - 1, "End after this many steps");
    cli_add(line, (cli_option){"fps", 0, "RATE", "Make frames as if this many came each second",
                               "from 1 to 1000 frames a second", cli_read_number, &g->frame_rate, 1, 1000});
    subject_add_threads_option(&g->host, line, "Threads that work (default: one a processor)");
    stage_add_size_option(s, line);
    line->topic = "Output, at the end";
    stage_add_output_option(s, line, "Write a picture");
    cli_add(line, (cli_option){"sound", 0, "FILE", "Write all that was heard, as .wav, .flac, .ogg or .mp3",
                               "a name that ends in .wav, .flac, .ogg or .mp3", read_sound_path,
                               &g->sound_path, 0, 0});
    cli_add_text(line, "state", "FILE", &g->state_path, "Write every entity as JSON; - is standard output");
    stage_add_device_options(s, line);
    s->renderer_options.sample_count = 0;
    s->raster = s->backend = SN_NONE;
}

exit_status run_play(int argc, char** argv) {
    cli line = {
        .command = "play",
        .operands = "[WORLD.toml]",
        .about = "Runs a world. With no file, the built-in courtyard.\n\n" CONTROLS,
        .examples =
            "sinew play\n"
            "sinew play world.toml\n"
            "sinew play world.toml --record walk.toml\n"
            "sinew play world.toml --replay walk.toml --headless -o end.png --sound walk.wav --state -",
    };
    game g = {.step_limit = SN_NONE};
    add_options(&g, &line);
    exit_status status;
    if (cli_parse(&line, argc, argv, &status)) {
        status = play(&g, line.file ? line.file : COURTYARD_WORLD);
    }
    game_close(&g);
    return status;
}
