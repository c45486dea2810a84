// The state of `sinew view`, and what its files offer one another.
#pragma once

#include "base/system.h"
#include "grid.h"
#include "ui/chooser.h"
#include "ui/ui.h"
#include "viewer/exhibit.h"
#include "viewer/orbit.h"

#include <stdatomic.h>

enum {
    TIMELINE_MARK_COUNT = 1024
};

typedef enum load_kind {
    LOAD_FIRST,
    LOAD_AGAIN,
    LOAD_MODEL,
    LOAD_CLIPS,
    LOAD_DROPPED, // clips if it has those and no mesh, else a model
    LOAD_ENVIRONMENT,
} load_kind;

typedef struct load_request {
    load_kind kind;
    char path[SN_PATH_CAPACITY];
} load_request;

// While `is_busy` and not `is_done`, all from `request` on belongs to the thread.
typedef struct loader {
    SN_ARRAY(load_request) waiting;
    sn_thread thread;
    bool is_busy;
    atomic_bool is_done;
    double started, last_check;
    title label;
    load_request request;
    exhibit *made, *fallback; // the second: the present model with a dropped file's clips
    sn_image panorama;
    exit_status status;
    char problem[1024];
} loader;

typedef struct morph_setting {
    uint32_t node, target;
    float weight;
} morph_setting;

typedef struct transport {
    sn_playback now, fading;
    float fade_seconds, fade_left;
    uint32_t frame_rate;
    bool paused, is_scrubbing;
    bool needs_posing;
    SN_ARRAY(morph_setting) morphs; // set by hand, over what the clip says
} transport;

// The rows of a list that pass its search.
typedef struct listing {
    char search[128];
    SN_ARRAY(uint32_t) rows;
    bool is_current, reveals_choice, reveals_top;
} listing;

typedef struct panels {
    bool hidden, shows_keys, wants_inspector;
    float left_ems, right_ems;
    listing clips, nodes;
    bool marks[TIMELINE_MARK_COUNT]; // where the clip has keys
    bool has_marks;
    sn_overlay_texture thumbnails[SN_MAP_COUNT];
    bool has_thumbnails;
    float crowd_count;
    chooser files;
    load_kind chosen_kind;
    char notice[1200];
    bool notice_is_error;
    double notice_end;
} panels;

typedef struct viewer {
    // Options.
    subject options; // also owns the context
    stage stage;
    grid crowd;           // its count is 0 for the model alone
    uint32_t frame_limit; // 0 for none

    sn_window* window;
    char window_title[600];
    exhibit* shown;  // NULL until the first has loaded
    sn_scene* blank; // drawn until then
    uint32_t load_count;
    loader loader;
    transport transport;
    panels panels;

    ui_rect viewport; // what the panels leave
    sn_view camera;   // the orbit's, for a picture of the viewport's size
    orbit orbit;
    sn_box bounds; // when first posed
    float floor_height;
    float dragged; // pixels, since the left button went down
    bool shows_grid, wants_screenshot, wants_to_quit;
    uint32_t selected_node, selected_material;
    double animate_ms, panels_ms, extract_ms, draw_ms;
} viewer;

// viewer.c
exit_status viewer_run(viewer* v, const char* file);
void viewer_close(viewer* v);
void viewer_notify(viewer* v, bool is_error, const char* format, ...) SN_PRINTF(3, 4);
const char* viewer_get_last_error(void);                                    // that this thread reported
bool viewer_check(viewer* v, sn_status status, const sn_diagnostic* error); // shows a failure

// loader.c
void loader_ask(viewer* v, load_kind kind, const char* path);
exit_status loader_update(viewer* v); // only the first load can fail
void loader_stop(viewer* v);

// arrange.c
exit_status viewer_adopt(viewer* v, exhibit* made, load_kind kind); // takes `made` if it succeeds
void viewer_rearrange(viewer* v); // after the scene, the lights or the crowd's count has changed
void viewer_select(viewer* v, uint32_t node, uint32_t material);

// transport.c
float transport_get_duration(const viewer* v);
bool transport_is_moving(const viewer* v);
void transport_play(viewer* v, uint32_t clip);
void transport_step_clip(viewer* v, int way);
void transport_toggle(viewer* v);
void transport_seek(viewer* v, double time);
void transport_step_frame(viewer* v, int way);
void transport_step_key(viewer* v, int way);
void transport_mark_keys(const viewer* v, bool marks[TIMELINE_MARK_COUNT]);
void transport_set_morph(viewer* v, morph_setting setting);
void transport_advance(viewer* v, double seconds);
void transport_pose(viewer* v);

// viewport.c
void viewport_fit(viewer* v);
void viewport_obey(viewer* v, const sn_input* input);
void viewport_aim(viewer* v, ui_rect place); // sets the stage's view, whose size is the window's
sn_status viewport_add_guides(viewer* v, sn_diagnostic* error);

// actions.c
void actions_obey(viewer* v, const sn_input* input);
void actions_show_menus(viewer* v);
void actions_show_keys(viewer* v);

// The panels, a file to each.
void panels_show(viewer* v, const sn_input* input); // also sets the viewport
bool panels_are_shown(const viewer* v);
void show_clips(viewer* v);
void show_nodes(viewer* v);
void show_timeline(viewer* v);
void show_model(viewer* v);
void show_inspector(viewer* v);
void show_look(viewer* v);
void show_times(viewer* v);
