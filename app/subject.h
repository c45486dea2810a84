// The model that a command works on, and the options that choose a moment of it.
#pragma once

#include "cli.h"
#include "donor.h"
#include "wardrobe.h"

#include <sinew/load.h>
#include <sinew/scene.h>

// Zero is the default of every option.
struct subject {
    // Options.
    const char* clip_text;
    double time;
    const char* scene_text;
    const char* variant_text;
    const char* fanim;
    donor donor;
    const char* root;
    uint32_t thread_count;
    bool strict;
    bool is_confined;  // without --root, to the file's own folder
    bool stays_open;   // long enough for the user to copy something over the file
    sn_limits limits;  // subject_add_options sets the defaults
    wardrobe wardrobe; // of a command that draws
    sn_load_observer observer;
    sn_load_progress progress;

    // Set by subject_start.
    sn_context* context;

    // Set by subject_load.
    const char* name; // of the file
    sn_model* model;
    sn_scene_id model_scene; // none for the default
    sn_variant_id variant;   // none without --variant
    sn_clip_id clip;         // none without --clip

    // Set by subject_place.
    sn_scene* scene;
    sn_entity entity;
};

// Adds --clip, --time, --scene, --variant, --fanim, the donor's options, --root, --strict and the limits.
void subject_add_options(subject* s, cli* line);

// Only the last three, for a command that works on whole models.
void subject_add_load_options(subject* s, cli* line);
void subject_add_threads_option(subject* s, cli* line, const char* help);

// Makes the context, unless that is done. The other steps call it.
exit_status subject_start(subject* s);

sn_load_options subject_get_load_options(const subject* s);

// Loads the file, or the built-in character for NULL, and finds the chosen clip and scene in it.
exit_status subject_load(subject* s, const char* file);

// The node of the chosen scene that carries the camera of this index or name. A NULL `text` finds none.
exit_status subject_find_camera(const subject* s, const char* text, sn_node_id* node);

exit_status subject_find_material(const subject* s, const char* text, sn_material_id* material);
exit_status subject_find_light(const subject* s, const char* text, sn_light_id* light);
exit_status subject_find_node(const subject* s, const char* text, sn_node_id* node);

// The node of that index or name, which must be a joint.
exit_status subject_find_joint(const subject* s, const char* text, sn_node_id* node);

// Puts the loaded model into a new scene, held still at the chosen moment, and measures it.
exit_status subject_place(subject* s, sn_measure* measure);

// Frees the model and its scene, so that another file can be loaded.
void subject_unload(subject* s);

// Frees whatever the steps have made.
void subject_close(subject* s);

// The whole course of a command that prints something about the placed model, as text or with --json.
exit_status subject_inspect(cli* line, int argc, char** argv,
                            void (*show)(const subject* s, const sn_measure* measure, bool as_json));
