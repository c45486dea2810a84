// The renderer and the view of a command that draws, and their options.
#pragma once

#include "subject.h"

#include <sinew/light.h>
#include <sinew/render.h>

enum {
    STAGE_MAX_LIGHTS = 64, // on one command line
    STAGE_MAX_EFFECTS = 32,
    STAGE_FACE_COUNT = 6,
};

typedef struct stage_sun {
    double azimuth, elevation; // degrees
    double lux;                // 0 for no sun
} stage_sun;

typedef struct stage_light {
    sn_light light;
    sn_light_options options;
    sn_vec3 position, target;
} stage_light;

typedef struct stage_lighting {
    stage_sun sun;
    stage_light lights[STAGE_MAX_LIGHTS];
    uint32_t light_count;
    bool wants_shadows, all_cast, no_shadows, has_ground;
} stage_lighting;

// A file's name, within an argument.
typedef struct stage_path {
    const char* start; // NULL for none
    size_t length;
} stage_path;

typedef struct stage_sky {
    const char* panorama;
    stage_path faces[STAGE_FACE_COUNT];
    uint32_t face_count;
    sn_vec3 colors[3]; // of a gradient, linear
    bool has_colors;
    double degrees, intensity, blur;
} stage_sky;

typedef struct stage_look {
    sn_effect effects[STAGE_MAX_EFFECTS];
    stage_path shaders[STAGE_MAX_EFFECTS]; // one for each effect
    uint32_t effect_count;
    uint32_t transparency, debug;
    const char* joint_text;
    bool shows_skeleton, shows_bounds;
} stage_look;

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

    bool is_checked;

    // Set by stage_open.
    const subject* model;
    sn_node_id camera_node; // none without --camera
    sn_context* context;
    sn_renderer* renderer;
    sn_frame* frame;
} stage;

// Sets the defaults, and adds the options of every topic in stage/.
void stage_add_options(stage* s, cli* line);

// Adds -o, for a PNG file.
void stage_add_output_option(stage* s, cli* line, const char* help);

// Completes the view from the options, and refuses those that do not go together. stage_open calls it.
exit_status stage_check(stage* s);

// Starts the renderer alone, for a command that loads its subjects by itself.
exit_status stage_start(stage* s, sn_context* context);

// Loads the subject while, on another thread, the renderer starts, unless an earlier call has started it.
exit_status stage_open(stage* s, subject* model, const char* file);

// Adds the options' lights and ground to the subject's scene, once. `box` is around what is in it, and is
// widened to hold the sun's shadow on the ground.
exit_status stage_set_lights(stage* s, const subject* model, sn_box* box);

sn_status stage_add_light(sn_scene* scene, const stage_light* lamp, sn_diagnostic* error);

// Sets the view's eye and target: as the options say, or to show the box.
exit_status stage_aim(stage* s, sn_box box);

// Extracts a frame with the stage's view, or through the camera of --camera, and adds the options' lines.
sn_status stage_extract(stage* s, sn_scene* scene, sn_diagnostic* error);

// The same, and draws it.
sn_status stage_draw(stage* s, sn_scene* scene, sn_diagnostic* error);

// Writes the last picture drawn to the output file.
sn_status stage_save(stage* s, sn_diagnostic* error);

void stage_close(stage* s);
