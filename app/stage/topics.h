// The stage's options, a topic to a file. Each `add` function also sets its defaults.
#pragma once

#include "stage.h"

// These complete the stage's view and renderer options from what was parsed.
exit_status stage_apply_camera(stage* s);
exit_status stage_apply_lights(stage* s);
void stage_apply_look(stage* s);
exit_status stage_apply_device(stage* s);

void stage_add_camera_options(stage* s, cli* line);
void stage_add_environment_options(stage* s, cli* line);
void stage_add_light_options(stage* s, cli* line);
void stage_add_look_options(stage* s, cli* line);
void stage_add_device_options(stage* s, cli* line);

// Aims the view through the camera of --camera, if any, as it is posed now.
sn_status stage_follow_camera(stage* s, sn_diagnostic* error);

// Gives the new renderer its environment.
sn_status stage_load_environment(stage* s, sn_diagnostic* error);
