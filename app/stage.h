// The renderer and the view of a command that draws, and their options.
#pragma once

#include "subject.h"

#include <sinew/render.h>

typedef struct stage {
    // Options. A command may change the defaults in `view` and `renderer_options` before parsing.
    sn_view view;
    sn_renderer_options renderer_options;
    const char* environment;
    const char* output;  // NULL unless given
    sn_vec3 eye, target; // NaN unless given
    double fov_degrees, exposure, lod_pixels;
    uint32_t tonemap, raster, backend;
    bool no_shadows;

    // Set by stage_open.
    sn_context* context;
    sn_renderer* renderer;
    sn_frame* frame;
} stage;

// Sets the defaults, and adds the options of every topic in stage/.
void stage_add_options(stage* s, cli* line);

// Adds -o, for a PNG file.
void stage_add_output_option(stage* s, cli* line, const char* help);

// Loads the subject while, on another thread, the renderer starts.
exit_status stage_open(stage* s, subject* model, const char* file);

// Sets the view's eye and target: as the options say, or to show the box.
exit_status stage_aim(stage* s, sn_box box);

// Extracts a frame with the stage's view, and draws it.
sn_status stage_draw(stage* s, sn_scene* scene, sn_diagnostic* error);

// Writes the last picture drawn to the output file.
sn_status stage_save(stage* s, sn_diagnostic* error);

void stage_close(stage* s);
