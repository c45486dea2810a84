// The stage's options, a topic to a file. Each `add` function also sets its defaults.
#pragma once

#include "stage.h"

#include "base/file.h"

// These complete the stage's view and renderer options from what was parsed.
exit_status stage_apply_camera(stage* s);
exit_status stage_apply_lights(stage* s);
exit_status stage_apply_environment(stage* s);
exit_status stage_apply_look(stage* s);
exit_status stage_apply_effects(stage* s);
exit_status stage_apply_device(stage* s);
exit_status stage_apply_debug(stage* s); // once the model has loaded

void stage_add_camera_options(stage* s, cli* line);
void stage_add_size_option(stage* s, cli* line); // one of the camera's
void stage_add_environment_options(stage* s, cli* line);
void stage_add_light_options(stage* s, cli* line);
void stage_add_look_options(stage* s, cli* line);
void stage_add_effect_options(stage* s, cli* line);
void stage_add_debug_options(stage* s, cli* line);
void stage_add_device_options(stage* s, cli* line);

// Aims the view through the camera of --camera, if any, as it is posed now.
sn_status stage_follow_camera(stage* s, sn_diagnostic* error);

// Adds the lines of --skeleton and --bounds to the frame.
sn_status stage_add_lines(stage* s, sn_scene* scene, sn_diagnostic* error);

// Returns `text`.
const char* stage_copy_path(stage_path path, char text[SN_PATH_CAPACITY]);

// These give the new renderer its effects and its environment.
sn_status stage_load_shaders(stage* s, sn_diagnostic* error);
sn_status stage_load_environment(stage* s, sn_diagnostic* error);
