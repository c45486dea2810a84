// The list of clips and the tree of nodes. Their rows are worked out only when they change, and only those in
// view are drawn, so that their length costs nothing.
#include "viewer/viewer.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define JOINT_COLOR UI_RGBA(232, 214, 160, 255)

static void show_search(listing* list, const char* label) {
    ui_next_bare(0);
    if (ui_text_input(label, label, list->search, sizeof list->search)) {
        list->is_current = false;
        list->reveals_top = true;
    }
}

static void add_row(viewer* v, listing* list, uint32_t index, const char* name) {
    if (!list->search[0] || strcasestr(name, list->search)) {
        (void)SN_ARRAY_PUSH(v->options.context, list->rows, index);
    }
}

static void show_rows(viewer* v, listing* list, uint32_t choice, void (*show)(void* user, uint32_t row)) {
    uint32_t reveal = list->reveals_top ? 0 : SN_NONE;
    for (uint32_t i = 0; list->reveals_choice && i < list->rows.count; i++) {
        reveal = list->rows.items[i] == choice ? i : reveal;
    }
    list->reveals_choice = list->reveals_top = false;
    if (list->rows.count == 0) {
        ui_text(UI_DIM, list->search[0] ? "Nothing matches." : "There are none.");
    }
    ui_rows(list->rows.count, reveal, show, v);
}

static title name_clip(const viewer* v, uint32_t index) {
    const sn_clip* clip = sn_model_get_clip(v->shown->model.model, (sn_clip_id){index});
    return make_title(clip ? clip->name : v->crowd.count > 0 ? "Each its own" : "Rest pose", "Clip", index);
}

static void show_clip(void* user, uint32_t row) {
    viewer* v = user;
    uint32_t index = v->panels.clips.rows.items[row];
    const sn_clip* clip = sn_model_get_clip(v->shown->model.model, (sn_clip_id){index});
    char length[32];
    snprintf(length, sizeof length, "%.2f s", clip ? clip->duration : 0);
    title name = name_clip(v, index);
    ui_row shown = {.label = name.text,
                    .detail = clip ? length : NULL,
                    .selected = index == v->transport.now.clip.index,
                    .color = clip ? UI_PLAIN : UI_DIM};
    if (ui_tree_row(&shown) == UI_ROW_CLICKED) {
        transport_play(v, index);
    }
}

void show_clips(viewer* v) {
    listing* list = &v->panels.clips;
    uint32_t count = sn_model_get_counts(v->shown->model.model)->clips;
    show_search(list, "Search clips");
    if (!list->is_current) {
        list->is_current = true;
        list->rows.count = 0;
        add_row(v, list, SN_NONE, name_clip(v, SN_NONE).text);
        for (uint32_t i = 0; i < count; i++) {
            add_row(v, list, i, name_clip(v, i).text);
        }
    }
    if (ui_begin_region("Clip list",
                        floorf(fminf((float)(count + 1) * ui_em(1.36f), 0.42f * ui_get_room().y)))) {
        show_rows(v, list, v->transport.now.clip.index, show_clip);
        ui_end_region();
    }
}

static void show_node(void* user, uint32_t row) {
    viewer* v = user;
    listing* list = &v->panels.nodes;
    uint32_t index = list->rows.items[row];
    node_place* place = &v->shown->places[index];
    const sn_node* node = sn_model_get_node(v->shown->model.model, (sn_node_id){index});
    title name = exhibit_name_node(v->shown, index);
    ui_row shown = {.label = name.text,
                    .detail = node->mesh.index != SN_NONE     ? "mesh"
                              : node->camera.index != SN_NONE ? "camera"
                              : node->light.index != SN_NONE  ? "light"
                                                              : NULL,
                    .depth = list->search[0] ? 0 : place->depth,
                    .has_children = !list->search[0] && place->first_child != SN_NONE,
                    .open = !place->is_folded,
                    .selected = index == v->selected_node,
                    .color = !place->is_in_scene ? UI_DIM
                             : place->is_joint   ? JOINT_COLOR
                                                 : UI_PLAIN};
    ui_row_event event = ui_tree_row(&shown);
    if (event == UI_ROW_TOGGLED) {
        place->is_folded = !place->is_folded;
        list->is_current = false;
    } else if (event == UI_ROW_CLICKED) {
        viewer_select(v, index, SN_NONE);
        v->panels.wants_inspector = true;
    }
}

static void unfold_above(viewer* v, uint32_t node) {
    while (node != SN_NONE) {
        node = sn_model_get_node(v->shown->model.model, (sn_node_id){node})->parent.index;
        if (node != SN_NONE) {
            v->shown->places[node].is_folded = false;
        }
    }
    v->panels.nodes.is_current = false;
}

void show_nodes(viewer* v) {
    listing* list = &v->panels.nodes;
    const exhibit* e = v->shown;
    show_search(list, "Search nodes");
    if (list->reveals_choice) {
        unfold_above(v, v->selected_node);
    }
    if (!list->is_current) {
        list->is_current = true;
        list->rows.count = 0;
        bool searching = list->search[0];
        for (uint32_t i = e->first_root; i != SN_NONE;
             i = exhibit_get_next_node(e, i, !searching && e->places[i].is_folded)) {
            add_row(v, list, i, searching ? exhibit_name_node(e, i).text : "");
        }
    }
    if (ui_begin_region("Node tree", 0)) {
        show_rows(v, list, v->selected_node, show_node);
        ui_end_region();
    }
}
