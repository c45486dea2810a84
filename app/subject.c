// Loading a command's model and choosing its clip, time, scene and variant.
#include "subject.h"

#include "character_data.h"

#include <sinew/forge.h>

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_index(const char* text) {
    return text[0] != '\0' && strspn(text, "0123456789") == strlen(text);
}

static bool read_index_text(const cli_option* option, const char* text) {
    return cli_read_text(option, text) && is_index(text);
}

static bool read_limit(const cli_option* option, const char* text) {
    double number;
    if (!cli_parse_numbers(text, ',', &number, 1) || number < 0 || number > option->most ||
        number != floor(number)) {
        return false;
    }
    *(uint64_t*)option->target = (uint64_t)number;
    return true;
}

static void add_limit(cli* line, const char* name, void* target, const char* help) {
    cli_add(line, (cli_option){name, 0, "N", help, NULL, read_limit, target, 0, 1e15});
}

static void add_limits(sn_limits* limits, cli* line) {
    *limits = (sn_limits)SN_LIMITS_INIT;
    add_limit(line, "max-json-depth", &limits->json_depth, "Levels of nesting (default: 256)");
    add_limit(line, "max-objects", &limits->objects, "Objects of any one kind (default: 4000000)");
    add_limit(line, "max-joints", &limits->joints, "Joints in a skin (default: 65536)");
    add_limit(line, "max-morph-targets", &limits->morph_targets, "Morph targets in a mesh (default: 65536)");
    add_limit(line, "max-image-side", &limits->image_side, "An image's width or height (default: 32768)");
    add_limit(line, "max-image-pixels", &limits->image_pixels, "Pixels in an image (default: 268435456)");
    add_limit(line, "max-decoded-bytes", &limits->decoded_bytes, "Decoded data in all (default: 8589934592)");
    add_limit(line, "max-triangles", &limits->triangles, "Triangles after instancing (default: 1000000000)");
}

void subject_add_options(subject* s, cli* line) {
    line->topic = "Model";
    cli_add_text(line, "clip", "C", &s->clip_text, "A clip, by index or name");
    cli_add(line, (cli_option){"time", 0, "T", "Seconds into the clip, clamped to its length",
                               "a number of seconds", cli_read_number, &s->time, -DBL_MAX, DBL_MAX});
    cli_add(line, (cli_option){"scene", 0, "N", "One of the file's scenes (default: its own choice)",
                               "a scene's index", read_index_text, &s->scene_text, 0, 0});
    cli_add_text(line, "variant", "V", &s->variant_text, "A variant of the materials, by index or name");
    cli_add_text(line, "fanim", "FILE", &s->fanim,
                 "Add the clips of forge-gpu's .fanim or .fanims, by node number");
    donor_add_options(&s->donor, line);
    subject_add_load_options(s, line);
}

void subject_add_load_options(subject* s, cli* line) {
    line->topic = "Model";
    cli_add_text(line, "root", "DIR", &s->root, "Read nothing outside this folder");
    cli_add_flag(line, "strict", &s->strict, "Fail if the file gives any warning");
    line->topic = "Limits";
    add_limits(&s->limits, line);
    line->topic = NULL;
}

void subject_add_threads_option(subject* s, cli* line, const char* help) {
    cli_add_count(line, "threads", &s->thread_count, 1, 256, help);
}

exit_status subject_start(subject* s) {
    sn_context_options options = SN_CONTEXT_OPTIONS_INIT;
    options.thread_count = s->thread_count;
    options.log.write = report_diagnostic;
    sn_diagnostic error;
    return s->context ? EXIT_DONE : report_status(sn_context_create(&options, &s->context, &error), &error);
}

sn_load_options subject_get_load_options(const subject* s) {
    sn_load_options options = SN_LOAD_OPTIONS_INIT;
    options.root = s->root || s->is_confined ? s->root : "/";
    options.strict = s->strict;
    options.never_map = s->stays_open;
    options.limits = s->limits;
    options.observer = s->observer;
    options.progress = s->progress;
    return options;
}

// What an option chooses among, by index or by name.
typedef struct choices {
    const char* noun;
    uint32_t count;
    const char* (*get_name)(const sn_model* model, uint32_t index);
} choices;

static const char* get_clip_name(const sn_model* model, uint32_t index) {
    return sn_model_get_clip(model, (sn_clip_id){index})->name;
}

static const char* get_variant_name(const sn_model* model, uint32_t index) {
    return sn_model_get_variant(model, (sn_variant_id){index})->name;
}

static const char* get_material_name(const sn_model* model, uint32_t index) {
    return sn_model_get_material(model, (sn_material_id){index})->name;
}

static const char* get_light_name(const sn_model* model, uint32_t index) {
    return sn_model_get_light(model, (sn_light_id){index})->name;
}

// Many files name only the camera's node.
static const char* get_camera_name(const sn_model* model, uint32_t index) {
    const char* name = sn_model_get_camera(model, (sn_camera_id){index})->name;
    for (uint32_t i = 0; !name[0] && i < sn_model_get_counts(model)->nodes; i++) {
        const sn_node* node = sn_model_get_node(model, (sn_node_id){i});
        name = node->camera.index == index ? node->name : name;
    }
    return name;
}

static exit_status refuse_choice(const subject* s, choices all, const char* text) {
    char list[1500] = "";
    size_t used = 0;
    for (uint32_t i = 0; i < all.count && used < sizeof list; i++) {
        const char* name = all.get_name(s->model, i);
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%u%s%s", i ? ", " : "", i,
                                 name[0] ? " " : "", name);
    }
    return report_error(EXIT_USAGE, "%s has no %s '%s'; it has %s%s",
                        all.get_name == get_clip_name && s->donor.file ? s->donor.file : s->name, all.noun,
                        text, all.count ? list : "none", used < sizeof list ? "" : "...");
}

// A NULL `text` chooses none.
static exit_status choose(const subject* s, choices all, const char* text, uint32_t* chosen) {
    double index = text && is_index(text) ? strtod(text, NULL) : INFINITY;
    *chosen = index < all.count ? (uint32_t)index : SN_NONE;
    for (uint32_t i = 0; text && *chosen == SN_NONE && i < all.count; i++) {
        *chosen = strcmp(all.get_name(s->model, i), text) == 0 ? i : SN_NONE;
    }
    return text && *chosen == SN_NONE ? refuse_choice(s, all, text) : EXIT_DONE;
}

static exit_status choose_content(subject* s) {
    const sn_model_counts* counts = sn_model_get_counts(s->model);
    s->model_scene.index = SN_NONE;
    exit_status status =
        choose(s, (choices){"clip", counts->clips, get_clip_name}, s->clip_text, &s->clip.index);
    if (status == EXIT_DONE) {
        status = choose(s, (choices){"variant", counts->variants, get_variant_name}, s->variant_text,
                        &s->variant.index);
    }
    if (status != EXIT_DONE) {
        return status;
    }
    if (s->scene_text) {
        double index = strtod(s->scene_text, NULL);
        if (index >= counts->scenes) {
            return report_error(EXIT_USAGE, "%s has no scene %s; its last is %u", s->name, s->scene_text,
                                counts->scenes - 1);
        }
        s->model_scene.index = (uint32_t)index;
    }
    return wardrobe_open(s);
}

exit_status subject_load(subject* s, const char* file) {
    exit_status status = subject_start(s);
    if (status != EXIT_DONE) {
        return status;
    }
    s->name = file ? file : "the built-in character";
    sn_load_options options = subject_get_load_options(s);
    sn_diagnostic error;
    sn_status loaded = file ? sn_model_load(s->context, file, &options, &s->model, &error)
                            : sn_model_load_memory(s->context, sn_character_glb, sn_character_glb_size, NULL,
                                                   &s->model, &error);
    if (loaded == SN_OK && s->fanim) {
        sn_model* plain = s->model;
        loaded = sn_model_load_forge_clips(plain, s->fanim, &options, &s->model, &error);
        sn_model_release(plain);
    }
    status = loaded == SN_OK ? donor_give_clips(&s->donor, s->context, &options, &s->model)
                             : report_status(loaded, &error);
    return status == EXIT_DONE ? choose_content(s) : status;
}

exit_status subject_find_camera(const subject* s, const char* text, sn_node_id* node) {
    node->index = SN_NONE;
    uint32_t camera;
    exit_status status = choose(
        s, (choices){"camera", sn_model_get_counts(s->model)->cameras, get_camera_name}, text, &camera);
    if (status != EXIT_DONE || !text) {
        return status;
    }
    const sn_model_scene* scene = sn_model_get_scene(s->model, s->model_scene);
    for (uint32_t i = 0; i < scene->node_count; i++) {
        if (sn_model_get_node(s->model, scene->nodes[i])->camera.index == camera) {
            *node = scene->nodes[i];
            return EXIT_DONE;
        }
    }
    return report_error(EXIT_USAGE, "no node in this scene of %s carries camera '%s'", s->name, text);
}

exit_status subject_find_material(const subject* s, const char* text, sn_material_id* material) {
    choices all = {"material", sn_model_get_counts(s->model)->materials, get_material_name};
    return choose(s, all, text, &material->index);
}

exit_status subject_find_light(const subject* s, const char* text, sn_light_id* light) {
    return choose(s, (choices){"light", sn_model_get_counts(s->model)->lights, get_light_name}, text,
                  &light->index);
}

static const char* get_node_name(const sn_model* model, uint32_t index) {
    return sn_model_get_node(model, (sn_node_id){index})->name;
}

exit_status subject_find_node(const subject* s, const char* text, sn_node_id* node) {
    return choose(s, (choices){"node", sn_model_get_counts(s->model)->nodes, get_node_name}, text,
                  &node->index);
}

exit_status subject_find_joint(const subject* s, const char* text, sn_node_id* node) {
    const sn_model_counts* counts = sn_model_get_counts(s->model);
    exit_status status = subject_find_node(s, text, node);
    bool is_joint = false;
    for (uint32_t i = 0; i < counts->skins; i++) {
        const sn_skin* skin = sn_model_get_skin(s->model, (sn_skin_id){i});
        for (uint32_t joint = 0; joint < skin->joint_count; joint++) {
            is_joint |= skin->joints[joint].index == node->index;
        }
    }
    return status != EXIT_DONE || is_joint
               ? status
               : report_error(EXIT_USAGE, "node '%s' of %s is not a joint of any skin", text, s->name);
}

exit_status subject_place(subject* s, sn_measure* measure) {
    if (s->clip.index == SN_NONE && s->time != 0) {
        report_warning("--time has no effect without --clip");
    }
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = s->model;
    options.model_scene = s->model_scene;
    options.variant = s->variant;
    options.texture_layer = wardrobe_get_layer(&s->wardrobe, 0);
    options.animation.first = (sn_playback){.clip = s->clip, .loop = false, .speed = 0, .time = s->time};

    sn_diagnostic error;
    sn_status status = sn_scene_create(s->context, &s->scene, &error);
    if (status == SN_OK) {
        status = sn_scene_add(s->scene, &options, &s->entity, &error);
    }
    if (status == SN_OK) {
        status = wardrobe_dress(s, s->entity, &error);
    }
    if (status == SN_OK) {
        status = sn_scene_measure(s->scene, s->entity, measure, &error);
    }
    return report_status(status, &error);
}

void subject_unload(subject* s) {
    sn_scene_destroy(s->scene);
    wardrobe_close(s);
    sn_model_release(s->model);
    s->scene = NULL;
    s->model = NULL;
}

void subject_close(subject* s) {
    subject_unload(s);
    sn_context_destroy(s->context);
}

exit_status subject_inspect(cli* line, int argc, char** argv,
                            void (*show)(const subject* s, const sn_measure* measure, bool as_json)) {
    subject s = {0};
    bool as_json = false;
    subject_add_options(&s, line);
    cli_add_flag(line, "json", &as_json, "Print JSON");
    exit_status status;
    if (!cli_parse(line, argc, argv, &status)) {
        return status;
    }
    sn_measure measure;
    status = subject_load(&s, line->file);
    if (status == EXIT_DONE) {
        status = subject_place(&s, &measure);
    }
    if (status == EXIT_DONE) {
        show(&s, &measure, as_json);
    }
    subject_close(&s);
    return status;
}
