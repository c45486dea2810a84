// The stage's options, a topic to a file. Each `add` function also sets its defaults.
#pragma once

#include "stage.h"

#include "base/file.h"

// As sn_debug_view counts them.
#define STAGE_DEBUG_VIEWS                                                                      \
    "none|normals|material|n-dot-l|depth|base-color|metallic|roughness|uvs|weights|wireframe|" \
    "oit-color|oit-coverage|bloom|occlusion|shadow-maps"

// Degrees.
#define STAGE_LEAST_FOV 0.01
#define STAGE_MOST_FOV 179

// The whole mask of a node that shows a screen, unless --mask names it. Screens' cameras lack it by default.
#define STAGE_SCREEN_MASK 0x80000000u

// These complete the stage's view and renderer options from what was parsed.
exit_status stage_apply_camera(stage* s);
exit_status stage_apply_lights(stage* s);
exit_status stage_apply_environment(stage* s);
exit_status stage_apply_look(stage* s);
exit_status stage_apply_effects(stage* s);
exit_status stage_apply_device(stage* s);
exit_status stage_apply_screens(stage* s);
exit_status stage_apply_masks(stage* s);
exit_status stage_apply_debug(stage* s); // once the model has loaded

void stage_add_camera_options(stage* s, cli* line);
void stage_add_size_option(stage* s, cli* line); // one of the camera's
void stage_add_environment_options(stage* s, cli* line);
void stage_add_light_options(stage* s, cli* line);
void stage_add_look_options(stage* s, cli* line);
void stage_add_effect_options(stage* s, cli* line);
void stage_add_debug_options(stage* s, cli* line);
void stage_add_device_options(stage* s, cli* line);
void stage_add_screen_option(stage* s, cli* line); // one of the masks'

// "WxH".
bool stage_parse_size(const char* text, sn_view* view);

// As stage_aim, where `eye` and `target` may be NaN. False if the eye is at the target.
bool stage_aim_view(sn_view* view, sn_box box, sn_vec3 eye, sn_vec3 target);

// The steps of stage_set_views, in order.
exit_status stage_find_screens(stage* s, const subject* model, sn_box box);
exit_status stage_show_screens(const stage* s, const subject* model);
exit_status stage_set_masks(const stage* s, const subject* model);

bool stage_shows_screen(const stage* s, const subject* model, sn_node_id node);
sn_status stage_extract_screens(stage* s, sn_scene* scene, sn_diagnostic* error);

// Aims the view through the camera of --camera, if any, as it is posed now.
sn_status stage_follow_camera(stage* s, sn_diagnostic* error);

// Adds the lines of --skeleton and --bounds to the frame.
sn_status stage_add_lines(stage* s, sn_scene* scene, sn_diagnostic* error);

// Returns `text`.
const char* stage_copy_text(stage_text part, char text[SN_PATH_CAPACITY]);

// These give the new renderer its effects, its environment and its screens' targets.
sn_status stage_make_screens(stage* s, sn_diagnostic* error);
sn_status stage_load_shaders(stage* s, sn_diagnostic* error);
sn_status stage_load_environment(stage* s, sn_diagnostic* error);
