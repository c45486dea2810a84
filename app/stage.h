// The renderer and the view of a command that draws, and their options.
#pragma once

#include "subject.h"

#include <sinew/light.h>
#include <sinew/render.h>

enum {
    STAGE_MAX_LIGHTS = 64, // on one command line
    STAGE_MAX_EFFECTS = 32,
    STAGE_MAX_MASKS = 64,
    STAGE_MAX_SCREENS = 8,
    STAGE_FACE_COUNT = 6,
};

// A name, within an argument.
typedef struct stage_text {
    const char* start; // NULL for none
    size_t length;
} stage_text;

typedef struct stage_sun {
    double azimuth, elevation; // degrees
    double lux;                // 0 for no sun
} stage_sun;

typedef struct stage_light {
    sn_light light;
    sn_light_options options;
    sn_vec3 position, target;
    bool has_mask; // in its options; else that of --shadow-mask counts
} stage_light;

// One of the file's.
typedef struct stage_own_light {
    stage_text name;
    stage_light lamp; // only its options
    sn_light_id id;   // set by stage_set_lights
} stage_own_light;

typedef struct stage_lighting {
    stage_sun sun;
    stage_light lights[STAGE_MAX_LIGHTS];
    stage_own_light own_lights[STAGE_MAX_LIGHTS];
    uint32_t light_count, own_light_count;
    double own_intensity; // a factor
    uint32_t shadow_mask;
    bool wants_shadows, all_cast, no_shadows, has_ground;
} stage_lighting;

typedef struct stage_sky {
    const char* panorama;
    stage_text faces[STAGE_FACE_COUNT];
    uint32_t face_count;
    sn_vec3 colors[3]; // of a gradient, linear
    bool has_colors;
    double degrees, intensity, blur;
} stage_sky;

typedef struct stage_look {
    sn_effect effects[STAGE_MAX_EFFECTS];
    stage_text shaders[STAGE_MAX_EFFECTS]; // one for each effect
    uint32_t effect_count;
    uint32_t transparency, debug;
    const char* joint_text;
    bool shows_skeleton, shows_bounds;
} stage_look;

typedef struct stage_node_mask {
    stage_text node;
    uint32_t bits;
} stage_node_mask;

typedef struct stage_masks {
    uint32_t model;
    stage_node_mask nodes[STAGE_MAX_MASKS];
    uint32_t node_count;
} stage_masks;

// A camera, and the material that shows its picture.
typedef struct stage_screen {
    // Options.
    stage_text material_text;
    char camera_text[CLI_SETTING_CAPACITY];
    sn_vec3 eye, target; // NaN unless given
    sn_view view;
    uint32_t debug;
    bool shows_depth;

    sn_frame* frame; // made with the renderer, as the view's output is

    // Set by stage_set_views.
    sn_material_id material;
    sn_node_id camera_node;
} stage_screen;

typedef struct stage_screens {
    stage_screen items[STAGE_MAX_SCREENS];
    uint32_t count;
} stage_screens;

typedef struct stage {
    // Options. A command may change the defaults in `view` and `renderer_options` before parsing.
    sn_view view;
    sn_renderer_options renderer_options;
    const char* output;  // NULL unless given
    sn_vec3 eye, target; // NaN unless given
    double fov_degrees, exposure, lod_pixels;
    uint32_t tonemap, raster, backend;
    const char* camera_text;
    stage_sky sky;
    stage_lighting lighting;
    stage_look look;
    stage_masks masks;
    stage_screens screens;

    bool is_checked;

    // Set by stage_open.
    const subject* model;
    sn_node_id camera_node; // none without --camera
    sn_context* context;
    sn_renderer* renderer;
    sn_frame* frame;
} stage;

// Sets the defaults, and adds the options of every topic in stage/ but masks and screens.
void stage_add_options(stage* s, cli* line);

// Adds those, for a command that calls stage_set_views.
void stage_add_mask_options(stage* s, cli* line);

// Adds -o, for a PNG file.
void stage_add_output_option(stage* s, cli* line, const char* help);

// Completes the view from the options, and refuses those that do not go together. stage_open calls it.
exit_status stage_check(stage* s);

// Starts the renderer alone, for a command that loads its subjects by itself.
exit_status stage_start(stage* s, sn_context* context);

// Loads the subject while, on another thread, the renderer starts, unless an earlier call has started it.
exit_status stage_open(stage* s, subject* model, const char* file);

// Adds the options' lights and ground to the subject's scene, once. `box` is around what is in it, and is
// widened to hold the sun's shadow on the ground, unless --eye is given.
exit_status stage_set_lights(stage* s, const subject* model, sn_box* box);

sn_status stage_add_light(sn_scene* scene, const stage_light* lamp, sn_diagnostic* error);

// Gives the subject's instance or crowd its masks and its screens, whose cameras by default show the box.
exit_status stage_set_views(stage* s, const subject* model, sn_box box);

// Gives the same masks and screens to another instance, which has since become the subject's entity.
exit_status stage_repeat_views(const stage* s, const subject* model);

// Drops the options that name parts of one model, before another is shown.
void stage_forget_names(stage* s);

// Takes those options, and what they were found to mean, from a copy that has set up a new scene.
void stage_take_names(stage* s, const stage* copy);

// Sets the view's eye and target: as the options say, or to show the box.
exit_status stage_aim(stage* s, sn_box box);

// Extracts a frame with the stage's view, or through the camera of --camera, and adds the options' lines. The
// screens get theirs too.
sn_status stage_extract(stage* s, sn_scene* scene, sn_diagnostic* error);

// Draws that frame, after those of the screens.
sn_status stage_submit(stage* s, sn_diagnostic* error);

// Both.
sn_status stage_draw(stage* s, sn_scene* scene, sn_diagnostic* error);

// As report_status, for what those return: screens that form a cycle are the command line's fault.
exit_status stage_report(sn_status status, const sn_diagnostic* error);

// Writes the last picture drawn to the output file.
sn_status stage_save(stage* s, sn_diagnostic* error);

void stage_close(stage* s);
