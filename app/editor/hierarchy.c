// The panel of the world's tree.
#include "editor/editor.h"

#include <stdio.h>

static void take_drop(editor* e, sn_entity parent) {
    sn_entity dropped;
    if (ui_drop_target(DRAGGED_ENTITY, &dropped, sizeof dropped) &&
        editor_check(e, document_attach(&e->document, dropped, parent, (sn_entity){0}, &e->error))) {
        e->document.selected = dropped;
        e->hierarchy.revealed = (sn_entity){0};
    }
}

// The name of its first component.
static const char* describe(const sn_world* world, sn_entity entity) {
    uint64_t mask = sn_world_get_component_bits(world, entity);
    return mask ? sn_world_get_type(world, (sn_component)__builtin_ctzll(mask))->name : NULL;
}

static void show_entity_menu(editor* e, sn_entity entity) {
    e->document.selected = entity;
    if (ui_begin_menu("Create child")) {
        create_show_items(e, entity);
        ui_end_menu();
    }
    commands_show_entity_items(e);
}

// An edit here leaves the other rows stale until the next frame, which calls that take entities allow.
static void show_row(void* user, uint32_t index) {
    editor* e = user;
    outline* o = &e->hierarchy.outline;
    sn_entity entity = o->rows.items[index].entity;
    sn_entity child = sn_scene_get_first_child(sn_world_get_scene(e->world), entity);
    ui_row row = {.label = editor_get_label(e, entity),
                  .detail = describe(e->world, entity),
                  .depth = o->rows.items[index].depth,
                  .has_children = child.generation && !o->filter[0],
                  .open = outline_is_open(o, entity),
                  .selected = entity_is(entity, e->document.selected)};
    ui_row_event event = ui_tree_row(&row);
    if (event == UI_ROW_TOGGLED) {
        outline_set_open(o, e->world, entity, !row.open);
    } else if (event == UI_ROW_CLICKED) {
        e->document.selected = entity;
    } else if (ui_was_double_clicked() && row.selected) {
        camera_frame(e, entity);
    }
    ui_drag_source(DRAGGED_ENTITY, &entity, sizeof entity, row.label);
    take_drop(e, entity);
    if (ui_begin_context_menu()) {
        show_entity_menu(e, entity);
        ui_end_popup();
    }
}

// What stands for the world: a drop here detaches.
static void end_root(editor* e, bool clicked) {
    if (clicked) {
        e->document.selected = (sn_entity){0};
    }
    take_drop(e, (sn_entity){0});
    if (ui_begin_context_menu()) {
        create_show_items(e, (sn_entity){0});
        ui_end_popup();
    }
}

void hierarchy_show(editor* e) {
    hierarchy* h = &e->hierarchy;
    ui_next_bare(0);
    if (ui_text_input("Search", "Search", h->outline.filter, sizeof h->outline.filter)) {
        h->outline.is_current = false;
        h->revealed = (sn_entity){0};
    }
    char count[16];
    snprintf(count, sizeof count, "%u", sn_world_get_entity_count(e->world));
    end_root(e,
             ui_tree_row(&(ui_row){.label = "World", .detail = count, .color = UI_ACCENT}) == UI_ROW_CLICKED);

    sn_entity selected = editor_get_selected(e);
    bool is_new = selected.generation && !entity_is(selected, h->revealed);
    uint32_t reveal = is_new ? outline_reveal(&h->outline, e->world, selected) : SN_NONE;
    h->revealed = selected;
    outline_update(&h->outline, e->world);
    if (ui_begin_region("Tree", 0)) {
        ui_rows(h->outline.rows.count, reveal, show_row, e);
        ui_rect place;
        sn_vec2 cursor;
        end_root(e, ui_canvas("(blank)", ui_get_room(), &place, &cursor));
        ui_end_region();
    }
}
