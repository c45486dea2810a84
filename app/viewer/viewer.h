// The state of `sinew view`, and what its files offer one another.
#pragma once

#include "ui/chooser.h"
#include "ui/ui.h"
#include "viewer/loader.h"
#include "viewer/orbit.h"

enum {
    TIMELINE_MARK_COUNT = 1024
};

typedef struct morph_setting {
    uint32_t node, target;
    float weight;
} morph_setting;

typedef struct transport {
    sn_playback now, fading;
    float fade_seconds;
    float fade;            // the share that `fading` still has in the pose
    bool fades_from_still; // a fade was cut short, and its last pose stands in for `fading`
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
    float crowd_count; // under the slider
    chooser files;
    load_kind chosen_kind;
    char notice[1200]; // the last, even when it is no longer shown
    bool shows_notice, notice_is_error;
    double notice_end;
    float shown_progress; // the loader's, as the bar last showed it; below 0 without a bar
} panels;

typedef struct viewer {
    // Options.
    subject options; // also owns the context
    stage stage;
    layout wanted;        // what is shown follows, once it has been arranged
    uint32_t frame_limit; // 0 for none

    sn_window* window;
    char window_title[600];
    exhibit* shown;  // NULL until the first has loaded
    sn_scene* blank; // drawn until then
    grid crowd;      // its count is 0 for the model alone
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
const char* viewer_get_last_error(void);                                    // that this thread reported
bool viewer_check(viewer* v, sn_status status, const sn_diagnostic* error); // shows a failure

// loader.c
void loader_ask(viewer* v, load_kind kind, const char* path);
exit_status loader_update(viewer* v); // only the first load can fail
void loader_stop(viewer* v);

// adopt.c
subject viewer_get_choices(const viewer* v); // the subject shown, at the present time and without its scene
void carry_choices(const subject* old, subject* s, load_kind kind, bool is_crowd);
exit_status viewer_adopt(viewer* v, exhibit** made, arrangement* a, load_kind kind); // may take `*made`
void viewer_reset_layout(viewer* v);                                                 // wants what is shown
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
void transport_mark_keys(viewer* v);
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
void actions_choose_file(viewer* v, load_kind kind);
void actions_show_menus(viewer* v);
void actions_show_keys(viewer* v);

// The panels.
void panels_show(viewer* v, const sn_input* input); // also sets the viewport
bool panels_are_shown(const viewer* v);
void show_clips(viewer* v);
void show_nodes(viewer* v);
void show_timeline(viewer* v);
void show_model(viewer* v);
void show_inspector(viewer* v);
void show_look(viewer* v);
void show_times(viewer* v);

// notice.c
void viewer_notify(viewer* v, bool is_error, const char* format, ...) SN_PRINTF(3, 4);
void show_notice(viewer* v);
