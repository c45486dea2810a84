// Running a world in real time, and recording the intents that it is given.
//
// The application owns the window, its events and the clock, and calls sn_loop_advance once a frame. That
// takes the steps that are due and fills the next frame, on the logic thread, while the calling thread draws
// the frame before. Between calls, the world is the application's.
#ifndef SINEW_LOOP_H
#define SINEW_LOOP_H

#include <sinew/render.h>
#include <sinew/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The intent of each step, from the first. It belongs to its world, and must be destroyed first.
typedef struct sn_recording sn_recording;

#define SN_RECORDING_VERSION 1

SN_API sn_status sn_recording_create(sn_world* world, sn_recording** recording, sn_diagnostic* error);
SN_API void sn_recording_destroy(sn_recording* recording);

/// Fails if the file was recorded at another number of steps a second than the world takes.
SN_API sn_status sn_recording_load(sn_world* world, const char* path, sn_recording** recording,
                                   sn_diagnostic* error);

/// The file appears whole or not at all.
SN_API sn_status sn_recording_save(const sn_recording* recording, const char* path, sn_diagnostic* error);

SN_API sn_status sn_recording_append(sn_recording* recording, const sn_intent* intent, sn_diagnostic* error);
SN_API uint64_t sn_recording_get_step_count(const sn_recording* recording);

/// Steps count from 0. Beyond the last, nothing is wanted.
SN_API sn_intent sn_recording_get_intent(const sn_recording* recording, uint64_t step);

typedef struct sn_loop_options {
    size_t size;
    sn_renderer* renderer; ///< NULL: nothing is drawn.
    /// The most seconds that one frame makes up for. Beyond that, the world falls behind the clock.
    double catch_up;
    /// Use a logic thread, if the context has more than one thread. Pictures are then a frame behind.
    bool threaded;
    bool reloads;               ///< Look twice a second for assets whose files have changed.
    uint64_t last_step;         ///< No step is taken after this many.
    const sn_recording* replay; ///< Steps take their intents from this, whatever the loop is given.
    sn_recording* record;       ///< Steps append their intents to this.
} sn_loop_options;

/// What the application knows of one frame.
typedef struct sn_tick {
    size_t size;
    uint32_t width, height; ///< Of the picture.
    double seconds;         ///< Since the frame before.
    sn_intent intent;       ///< Its `look` is for all those seconds. No turn or press is lost between steps.
    bool paused;            ///< Time stands still, and the picture shows the world as it is.
    bool shadows;           ///< False: no light casts any.
    const sn_view* view;    ///< In place of the world's camera, and of the size above. May be NULL.
    /// Called on the calling thread just before a frame is drawn, to add lines or an overlay. It must leave
    /// the world alone if there is a logic thread. May be NULL.
    sn_status (*decorate)(void* user, sn_frame* frame, sn_diagnostic* error);
    void* user;
} sn_tick;

// clang-format off
#define SN_LOOP_OPTIONS_INIT {sizeof(sn_loop_options), NULL, 0.25, true, true, UINT64_MAX, NULL, NULL}
#define SN_TICK_INIT {sizeof(sn_tick), 1280, 720, 0.0, {{0.0f, 0.0f}, {0.0f, 0.0f}, 0, 0}, false, true, NULL, NULL, \
    NULL}
// clang-format on

/// For one thread at a time. The world, the renderer and the recordings must outlive it.
typedef struct sn_loop sn_loop;

SN_API sn_status sn_loop_create(sn_world* world, const sn_loop_options* options, sn_loop** loop,
                                sn_diagnostic* error);
SN_API void sn_loop_destroy(sn_loop* loop);

/// One frame. It shows the world between its last two steps, by the time that is left over. While assets that
/// the world holds are loading, it draws, but takes no step.
SN_API sn_status sn_loop_advance(sn_loop* loop, const sn_tick* tick, sn_diagnostic* error);

/// Takes one step at once, waiting for assets: for a debugger, or a run without a clock. `intent` may be
/// NULL.
SN_API sn_status sn_loop_step(sn_loop* loop, const sn_intent* intent, sn_diagnostic* error);

/// Draws the world as it is now, waiting for assets. It takes no step, and is not a frame behind.
SN_API sn_status sn_loop_draw(sn_loop* loop, const sn_tick* tick, sn_diagnostic* error);

typedef struct sn_loop_stats {
    uint32_t steps;         ///< In the last frame.
    uint32_t loading;       ///< Assets that the world was waiting for.
    float blend;            ///< From 0 to 1: how far the last picture was from the step before to the last.
    double dropped_seconds; ///< So far, by the cap on catching up.
} sn_loop_stats;

/// Lives in the loop.
SN_API const sn_loop_stats* sn_loop_get_stats(const sn_loop* loop);

#ifdef __cplusplus
}
#endif

#endif
