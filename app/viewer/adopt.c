// Showing what has been loaded, with the user's choices carried over to it.
#include "viewer/viewer.h"

#include "stage/topics.h"

#include <math.h>
#include <string.h>

// NULL past the last.
typedef const char* name_getter(const sn_model* model, uint32_t index);

static const char* get_node_name(const sn_model* model, uint32_t index) {
    const sn_node* node = sn_model_get_node(model, (sn_node_id){index});
    return node ? node->name : NULL;
}

static const char* get_clip_name(const sn_model* model, uint32_t index) {
    const sn_clip* clip = sn_model_get_clip(model, (sn_clip_id){index});
    return clip ? clip->name : NULL;
}

static const char* get_variant_name(const sn_model* model, uint32_t index) {
    const sn_variant* variant = sn_model_get_variant(model, (sn_variant_id){index});
    return variant ? variant->name : NULL;
}

static const char* get_material_name(const sn_model* model, uint32_t index) {
    const sn_material* material = sn_model_get_material(model, (sn_material_id){index});
    return material ? material->name : NULL;
}

// The same thing in a new model: at its old index if the name there agrees, else by name.
static uint32_t follow(const subject* old, const subject* s, name_getter* get_name, uint32_t index) {
    if (index == SN_NONE) {
        return SN_NONE;
    }
    const char *wanted = get_name(old->model, index), *name = get_name(s->model, index);
    if (name && strcmp(name, wanted) == 0) {
        return index;
    }
    for (uint32_t i = 0; wanted[0] && (name = get_name(s->model, i)) != NULL; i++) {
        if (strcmp(name, wanted) == 0) {
            return i;
        }
    }
    return SN_NONE;
}

void carry_choices(const subject* old, subject* s, load_kind kind, bool is_crowd) {
    bool keeps_clip = kind == LOAD_AGAIN || kind == LOAD_ARRANGEMENT;
    if (keeps_clip) {
        s->clip.index = follow(old, s, get_clip_name, old->clip.index);
        s->time = s->clip.index == SN_NONE ? 0 : old->time;
    }
    if (load_keeps_model(kind)) {
        s->variant.index = follow(old, s, get_variant_name, old->variant.index);
    }
    // In a crowd, no clip means that each plays its own.
    bool wants_none =
        is_crowd || (keeps_clip && old->clip.index == SN_NONE && sn_model_get_counts(old->model)->clips > 0);
    if (s->clip.index == SN_NONE && sn_model_get_counts(s->model)->clips > 0 && !wants_none) {
        s->clip.index = 0;
    }
}

subject viewer_get_choices(const viewer* v) {
    subject choices = v->shown ? v->shown->model : (subject){0};
    choices.time = v->transport.now.time;
    choices.scene = NULL;
    return choices;
}

void viewer_select(viewer* v, uint32_t node, uint32_t material) {
    v->selected_node = node;
    v->selected_material = material;
    v->panels.has_marks = v->panels.has_thumbnails = false;
    ui_refresh();
}

static void keep_selection(viewer* v, const subject* old, const exhibit* e) {
    const subject* s = &e->model;
    viewer_select(v, follow(old, s, get_node_name, v->selected_node),
                  follow(old, s, get_material_name, v->selected_material));
    sn_node_id camera = {follow(old, s, get_node_name, v->stage.camera_node.index)};
    bool is_camera = camera.index != SN_NONE && e->places[camera.index].is_in_scene &&
                     sn_model_get_node(s->model, camera)->camera.index != SN_NONE;
    v->stage.camera_node.index = is_camera ? camera.index : SN_NONE;
    for (uint32_t i = 0; i < v->transport.morphs.count; i++) {
        morph_setting* morph = &v->transport.morphs.items[i];
        morph->node = follow(old, s, get_node_name, morph->node);
    }
}

static void forget_selection(viewer* v) {
    viewer_select(v, SN_NONE, SN_NONE);
    v->transport.morphs.count = 0;
    v->panels.clips.search[0] = v->panels.nodes.search[0] = '\0';
}

static exit_status apply_options(viewer* v, const subject* s) {
    if (v->stage.camera_text && v->crowd.count > 0) {
        return report_error(EXIT_USAGE, "a crowd has no cameras; leave out --camera or --crowd");
    }
    exit_status status = subject_find_camera(s, v->stage.camera_text, &v->stage.camera_node);
    status = status == EXIT_DONE ? stage_apply_debug(&v->stage) : status;
    v->selected_node = v->stage.view.debug_joint.index;
    v->stage.view.width = v->camera.width;
    v->stage.view.height = v->camera.height;
    status = status == EXIT_DONE ? stage_aim(&v->stage, v->bounds) : status;
    v->camera = v->stage.view;
    return status;
}

// The user may have chosen again while it was being built. Nothing that is shown changes here.
static exit_status catch_up(arrangement* a, const subject* old, load_kind kind) {
    subject* s = &a->model;
    uint32_t variant = s->variant.index;
    carry_choices(old, s, kind, a->crowd.count > 0);
    sn_diagnostic error;
    sn_status status =
        s->variant.index != variant ? sn_scene_set_variant(s->scene, s->entity, s->variant, &error) : SN_OK;
    return report_status(status == SN_OK ? grid_set_members(&a->crowd, &error) : status, &error);
}

// Returns whether the camera must frame it anew.
static bool take_arrangement(viewer* v, exhibit* e, arrangement* a) {
    subject* s = &e->model;
    bool differs = a->crowd.count != v->crowd.count || !v->shown ||
                   a->model.model_scene.index != v->shown->model.model_scene.index;
    sn_scene_destroy(s->scene);
    *s = a->model;
    a->model.scene = NULL;
    exhibit_mark_scene(e);
    v->crowd = a->crowd;
    v->crowd.model = s;
    v->stage.model = s;
    stage_take_names(&v->stage, &a->stage);
    v->stage.look.shows_skeleton |= a->is_bare;
    v->bounds = a->bounds;
    v->floor_height = a->floor_height;
    v->transport.needs_posing = a->crowd.count == 0;
    return differs;
}

static void restart_transport(viewer* v) {
    const subject* s = &v->shown->model;
    v->transport.now.clip = s->clip;
    v->transport.now.time = fmin(fmax(s->time, 0), transport_get_duration(v));
    v->transport.fade = 0;
    v->panels.clips.is_current = v->panels.nodes.is_current = false;
    v->panels.clips.reveals_choice = true;
}

exit_status viewer_adopt(viewer* v, exhibit** made, arrangement* a, load_kind kind) {
    subject old = viewer_get_choices(v);
    exit_status status = catch_up(a, &old, kind);
    if (status != EXIT_DONE) {
        return status;
    }
    exhibit* e = *made ? *made : v->shown;
    if (take_arrangement(v, e, a) || !load_keeps_model(kind)) {
        viewport_fit(v);
    }
    if (load_keeps_model(kind)) {
        keep_selection(v, &old, e);
    } else {
        forget_selection(v);
    }
    if (*made) {
        exhibit_destroy(v->shown);
        v->shown = *made;
        *made = NULL;
        v->load_count++;
    }
    if (!load_keeps_model(kind)) {
        viewer_reset_layout(v);
    }
    restart_transport(v);
    return kind == LOAD_FIRST ? apply_options(v, &e->model) : EXIT_DONE;
}

void viewer_reset_layout(viewer* v) {
    v->wanted = (layout){v->shown->model.model_scene, v->crowd.count};
}
