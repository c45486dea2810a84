// The model as a whole: warnings, totals, scenes, cameras, variants, morph targets and the crowd.
#include "viewer/viewer.h"

#include <math.h>

#define MEBIBYTE (1024.0 * 1024.0)
#define LARGEST_CROWD 100000.0f

static void show_warnings(const sn_model* model) {
    uint32_t count = sn_model_get_counts(model)->warnings;
    if (count == 0) {
        ui_text(UI_DIM, "It loaded without warnings.");
    } else if (ui_section("Warnings", true, NULL)) {
        for (uint32_t i = 0; i < count; i++) {
            const sn_diagnostic* warning = sn_model_get_warning(model, i);
            ui_paragraph(UI_WARNING, warning->message);
            ui_paragraph(UI_DIM, warning->pointer[0] ? warning->pointer : sn_status_get_name(warning->code));
        }
    }
}

static void show_counts(viewer* v) {
    const exhibit* e = v->shown;
    const sn_model_counts* counts = sn_model_get_counts(e->model.model);
    sn_frame_stats drawn = *sn_frame_get_stats(v->stage.frame);
    if (v->crowd.count > 0) {
        sn_renderer_count_drawn(v->stage.renderer, &drawn, NULL);
    }
    ui_fact("Triangles", "%llu", (unsigned long long)e->triangle_count);
    ui_fact("In view", "%llu", (unsigned long long)drawn.triangles);
    ui_fact("Draws", "%u", drawn.draws);
    ui_fact("Nodes", "%u", counts->nodes);
    ui_fact("Joints", "%u", e->joint_count);
    ui_fact("Materials", "%u", counts->materials);
    ui_fact("Textures", "%u, %.1f MiB", counts->images, (double)e->texture_bytes / MEBIBYTE);
    ui_fact("GPU memory", "%.1f MiB", (double)sn_renderer_get_stats(v->stage.renderer)->gpu_bytes / MEBIBYTE);
}

static title name_scene(const viewer* v, uint32_t index) {
    return make_title(sn_model_get_scene(v->shown->model.model, (sn_scene_id){index})->name, "Scene", index);
}

static title name_variant(const viewer* v, uint32_t index) {
    const sn_variant* variant = sn_model_get_variant(v->shown->model.model, (sn_variant_id){index});
    return make_title(variant ? variant->name : "None", "Variant", index);
}

static title name_camera(const viewer* v, uint32_t node) {
    return node == SN_NONE ? make_title("Orbit", "", 0) : exhibit_name_node(v->shown, node);
}

// One line of a combo. True if it has become the choice.
static bool offer(title name, uint32_t index, uint32_t* choice) {
    ui_push_id(index);
    bool taken = ui_selectable(name.text, index == *choice) && index != *choice;
    ui_pop_id();
    *choice = taken ? index : *choice;
    return taken;
}

static void show_scenes(viewer* v) {
    const sn_model* model = v->shown->model.model;
    uint32_t count = sn_model_get_counts(model)->scenes;
    uint32_t scene = v->wanted.scene.index < count ? v->wanted.scene.index
                                                   : sn_model_get_asset(model)->default_scene.index;
    if (count > 1 && ui_begin_combo("Scene", name_scene(v, scene).text)) {
        for (uint32_t i = 0; i < count; i++) {
            if (offer(name_scene(v, i), i, &scene)) {
                v->wanted.scene.index = scene;
                loader_ask(v, LOAD_ARRANGEMENT, "");
            }
        }
        ui_end_combo();
    }
}

static void show_cameras(viewer* v) {
    const subject* s = &v->shown->model;
    uint32_t* chosen = &v->stage.camera_node.index;
    if (sn_model_get_counts(s->model)->cameras > 0 && v->crowd.count == 0 &&
        ui_begin_combo("Camera", name_camera(v, *chosen).text)) {
        const sn_model_scene* scene = sn_model_get_scene(s->model, s->model_scene);
        offer(name_camera(v, SN_NONE), SN_NONE, chosen);
        for (uint32_t i = 0; i < scene->node_count; i++) {
            if (sn_model_get_node(s->model, scene->nodes[i])->camera.index != SN_NONE) {
                offer(name_camera(v, scene->nodes[i].index), scene->nodes[i].index, chosen);
            }
        }
        ui_end_combo();
    }
}

static void show_variants(viewer* v) {
    subject* s = &v->shown->model;
    uint32_t count = sn_model_get_counts(s->model)->variants;
    if (count > 0 && ui_begin_combo("Variant", name_variant(v, s->variant.index).text)) {
        bool changed = offer(name_variant(v, SN_NONE), SN_NONE, &s->variant.index);
        for (uint32_t i = 0; i < count; i++) {
            changed |= offer(name_variant(v, i), i, &s->variant.index);
        }
        ui_end_combo();
        if (changed) {
            sn_diagnostic error;
            viewer_check(v, sn_scene_set_variant(s->scene, s->entity, s->variant, &error), &error);
            viewer_select(v, v->selected_node, SN_NONE); // the node may have another material now
        }
    }
}

// The crowd is made when the slider is let go.
static void show_crowd(viewer* v) {
    float* count = &v->panels.crowd_count;
    ui_log_slider("Crowd", count, 1, fmaxf(LARGEST_CROWD, (float)v->wanted.crowd_count), "%.0f");
    uint32_t chosen = *count >= 2 ? (uint32_t)*count : 0;
    if (ui_was_deactivated() && chosen != v->wanted.crowd_count) {
        v->wanted.crowd_count = chosen;
        loader_ask(v, LOAD_ARRANGEMENT, "");
    }
    if (!ui_is_active()) {
        *count = (float)SN_MAX(v->wanted.crowd_count, 1);
    }
}

typedef struct morph_rows {
    viewer* viewer;
    uint32_t node;
    const sn_mesh* mesh;
} morph_rows;

static void show_morph(void* user, uint32_t target) {
    const morph_rows* rows = user;
    const float* weights = sn_pose_get_weights(rows->viewer->shown->pose, (sn_node_id){rows->node});
    morph_setting setting = {rows->node, target, weights[target]};
    title name =
        make_title(rows->mesh->target_names ? rows->mesh->target_names[target] : NULL, "Target", target);
    if (ui_slider(name.text, &setting.weight, 0, 1, "%.2f")) {
        transport_set_morph(rows->viewer, setting);
    }
}

static void show_morphs(viewer* v) {
    const exhibit* e = v->shown;
    for (uint32_t i = 0; i < e->morphed_nodes.count; i++) {
        morph_rows rows = {v, e->morphed_nodes.items[i], NULL};
        rows.mesh = sn_model_get_mesh(e->model.model,
                                      sn_model_get_node(e->model.model, (sn_node_id){rows.node})->mesh);
        ui_push_id(rows.node);
        ui_text(UI_PLAIN, exhibit_name_node(e, rows.node).text);
        ui_rows(rows.mesh->target_count, SN_NONE, show_morph, &rows);
        ui_pop_id();
    }
    ui_push_disabled(v->transport.morphs.count == 0);
    if (ui_button("Give back to the clip")) {
        v->transport.morphs.count = 0;
        v->transport.needs_posing = true;
    }
    ui_pop_disabled();
}

void show_model(viewer* v) {
    show_warnings(v->shown->model.model);
    if (ui_section("Totals", true, NULL)) {
        show_counts(v);
    }
    if (ui_section("Show", true, NULL)) {
        show_scenes(v);
        show_cameras(v);
        show_variants(v);
        show_crowd(v);
    }
    if (v->shown->morphed_nodes.count > 0 && v->crowd.count == 0 && ui_section("Morph targets", true, NULL)) {
        show_morphs(v);
    }
}
