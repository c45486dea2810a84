// Putting a model on the stage, alone or as a crowd, and carrying the user's choices over to a new one.
#include "viewer/viewer.h"

#include "stage/topics.h"

#include <math.h>
#include <string.h>

// Where nothing is drawn, the nodes themselves.
static sn_box bound_nodes(const subject* s) {
    const sn_model_scene* scene = sn_model_get_scene(s->model, s->model_scene);
    const sn_mat4* matrices = sn_scene_get_node_matrices(s->scene, s->entity);
    sn_box box = SN_BOX_EMPTY;
    for (uint32_t i = 0; matrices && i < scene->node_count; i++) {
        box = sn_box_add_point(box,
                               sn_mat4_transform_point(&matrices[scene->nodes[i].index], (sn_vec3){0, 0, 0}));
    }
    return box;
}

static exit_status place(viewer* v, subject* s, grid* crowd, sn_box* bounds) {
    if (crowd->count > 0) {
        exit_status status = grid_start(crowd, s);
        *bounds = grid_get_bounds(crowd);
        return status;
    }
    sn_measure measure;
    exit_status status = subject_place(s, &measure);
    if (status == EXIT_DONE) {
        *bounds = sn_box_is_empty(measure.bounds) ? bound_nodes(s) : measure.bounds;
        v->stage.look.shows_skeleton |= sn_box_is_empty(measure.bounds);
    }
    return status;
}

// Gives the subject a new scene that the renderer is ready to draw, or leaves all as it was.
static exit_status arrange(viewer* v, subject* s) {
    sn_scene* old_scene = s->scene;
    sn_entity old_entity = s->entity;
    s->scene = NULL;
    grid crowd = v->crowd;
    sn_box bounds = SN_BOX_EMPTY;
    exit_status status = place(v, s, &crowd, &bounds);
    float lowest = bounds.min.y;
    status = status == EXIT_DONE ? stage_set_lights(&v->stage, s, &bounds) : status;
    if (status == EXIT_DONE) {
        sn_diagnostic error;
        sn_status ready = crowd.count > 0 ? grid_add_crowd(&crowd, &v->stage, &error) : SN_OK;
        ready = ready == SN_OK ? sn_scene_extract(s->scene, &v->stage.view, v->stage.frame, &error) : ready;
        ready = ready == SN_OK ? sn_renderer_prepare(v->stage.renderer, v->stage.frame, &error) : ready;
        status = report_status(ready, &error);
    }
    sn_scene_destroy(status == EXIT_DONE ? old_scene : s->scene);
    if (status != EXIT_DONE) {
        s->scene = old_scene;
        s->entity = old_entity;
        return status;
    }
    // Leave room for the clips to move in.
    bool is_empty = sn_box_is_empty(bounds);
    sn_vec3 room = sn_vec3_scale(sn_vec3_sub(bounds.max, bounds.min), crowd.count > 0 ? 0 : 0.1f);
    v->bounds = is_empty ? bounds : (sn_box){sn_vec3_sub(bounds.min, room), sn_vec3_add(bounds.max, room)};
    v->floor_height = is_empty || fabsf(lowest) < 0.05f * sn_box_get_diagonal(bounds) ? 0 : lowest;
    v->crowd = crowd;
    v->panels.crowd_count = (float)SN_MAX(crowd.count, 1);
    v->transport.needs_posing = crowd.count == 0;
    return EXIT_DONE;
}

void viewer_rearrange(viewer* v) {
    subject* s = &v->shown->model;
    s->time = s->clip.index == SN_NONE ? 0 : v->transport.now.time;
    if (arrange(v, s) != EXIT_DONE) {
        viewer_notify(v, true, "%s", viewer_get_last_error());
    }
}

void viewer_select(viewer* v, uint32_t node, uint32_t material) {
    v->selected_node = node;
    v->selected_material = material;
    v->panels.has_marks = v->panels.has_thumbnails = false;
    ui_refresh();
}

// The same node in a new model: at its old index if the name there agrees, else by name.
static uint32_t follow_node(const subject* old, const subject* s, uint32_t index) {
    const sn_node* was = sn_model_get_node(old->model, (sn_node_id){index});
    const sn_node* is = sn_model_get_node(s->model, (sn_node_id){index});
    if (!was || (is && strcmp(was->name, is->name) == 0)) {
        return was ? index : SN_NONE;
    }
    return was->name[0] ? sn_model_find_node(s->model, was->name).index : SN_NONE;
}

static void keep_choices(const viewer* v, subject* s, bool keeps_clip) {
    const subject* old = &v->shown->model;
    const sn_clip* clip = sn_model_get_clip(old->model, old->clip);
    const sn_clip* same_place = sn_model_get_clip(s->model, old->clip);
    if (keeps_clip && clip) {
        bool has_stayed = same_place && strcmp(clip->name, same_place->name) == 0;
        s->clip = has_stayed ? old->clip : sn_model_find_clip(s->model, clip->name);
        s->time = s->clip.index == SN_NONE ? 0 : v->transport.now.time;
    }
    const sn_variant* variant = sn_model_get_variant(old->model, old->variant);
    s->variant = variant ? sn_model_find_variant(s->model, variant->name) : s->variant;
    if (old->model_scene.index < sn_model_get_counts(s->model)->scenes) {
        s->model_scene = old->model_scene;
    }
}

static void keep_selection(viewer* v, const subject* old, exhibit* made) {
    const subject* s = &made->model;
    const sn_material* material = sn_model_get_material(old->model, (sn_material_id){v->selected_material});
    viewer_select(v, follow_node(old, s, v->selected_node),
                  v->selected_material == SN_NONE ? SN_NONE
                                                  : sn_model_find_material(s->model, material->name).index);
    sn_node_id camera = {follow_node(old, s, v->stage.camera_node.index)};
    bool is_camera = camera.index != SN_NONE && sn_model_get_node(s->model, camera)->camera.index != SN_NONE;
    v->stage.camera_node.index = is_camera ? camera.index : SN_NONE;
    for (uint32_t i = 0; i < v->transport.morphs.count; i++) {
        v->transport.morphs.items[i].node = follow_node(old, s, v->transport.morphs.items[i].node);
    }
}

static exit_status apply_options(viewer* v, subject* s) {
    if (v->stage.camera_text && v->crowd.count > 0) {
        return report_error(EXIT_USAGE, "a crowd has no cameras; leave out --camera or --crowd");
    }
    exit_status status = subject_find_camera(s, v->stage.camera_text, &v->stage.camera_node);
    status = status == EXIT_DONE ? stage_apply_debug(&v->stage) : status;
    v->selected_node = v->stage.view.debug_joint.index;
    v->stage.view.width = v->camera.width;
    v->stage.view.height = v->camera.height;
    status = status == EXIT_DONE ? stage_aim(&v->stage, v->bounds) : status;
    viewport_fit(v);
    v->camera = v->stage.view;
    return status;
}

exit_status viewer_adopt(viewer* v, exhibit* made, load_kind kind) {
    subject* s = &made->model;
    exhibit* old = v->shown;
    bool is_same = kind == LOAD_AGAIN || kind == LOAD_CLIPS;
    if (is_same) {
        keep_choices(v, s, kind == LOAD_AGAIN);
    }
    // In a crowd, no clip means that each plays its own.
    bool was_at_rest = kind == LOAD_AGAIN && old->model.clip.index == SN_NONE &&
                       sn_model_get_counts(old->model.model)->clips > 0;
    if (s->clip.index == SN_NONE && sn_model_get_counts(s->model)->clips > 0 && v->crowd.count == 0 &&
        !was_at_rest) {
        s->clip.index = 0;
    }
    exit_status status = arrange(v, s);
    if (status != EXIT_DONE) {
        return status;
    }
    v->stage.model = s;
    if (kind == LOAD_FIRST) {
        status = apply_options(v, s);
    } else if (is_same) {
        keep_selection(v, &old->model, made);
    } else {
        viewer_select(v, SN_NONE, SN_NONE);
        v->transport.morphs.count = 0;
        v->panels.clips.search[0] = v->panels.nodes.search[0] = '\0';
        viewport_fit(v);
    }
    if (status != EXIT_DONE) {
        return status;
    }
    v->shown = made;
    v->load_count++;
    v->transport.now.clip = s->clip;
    v->transport.now.time = fmin(fmax(s->time, 0), transport_get_duration(v));
    v->transport.fade_left = 0;
    v->panels.clips.is_current = v->panels.nodes.is_current = false;
    v->panels.clips.reveals_choice = true;
    exhibit_destroy(old);
    return EXIT_DONE;
}
