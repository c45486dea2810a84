// The panel of the selected entity: its name, its transform and its components.
#include "editor/editor.h"

#include <string.h>

void* inspector_draft(editor* e, sn_entity entity, sn_component component) {
    size_t size = sn_world_get_type(e->world, component)->layout.byte_count;
    void* value = sn_arena_alloc(&e->inspector.scratch, 1, size + 1);
    const void* present = sn_world_get(e->world, entity, component);
    if (value && present) {
        memcpy(value, present, size);
    } else if (value) {
        sn_world_get_defaults(e->world, component, value);
    }
    return value;
}

static void show_name(editor* e, sn_entity entity) {
    if (e->inspector.wants_name_focus) {
        ui_focus_next();
    }
    const char* name = sn_world_get_name(e->world, entity);
    if (fields_show_text(e, "Name", NULL, &name)) {
        editor_check(e, document_rename(&e->document, entity, name, &e->error));
    }
}

static bool show_rotation(editor* e, sn_quat* rotation) {
    inspector* in = &e->inspector;
    double degrees[3];
    sn_quat shown = in->rotation;
    if (rotation->x != shown.x || rotation->y != shown.y || rotation->z != shown.z ||
        rotation->w != shown.w) {
        sn_quat_to_euler_degrees(*rotation, degrees);
        for (int i = 0; i < 3; i++) {
            in->degrees[i] = (float)(degrees[i] - (degrees[i] > 180 ? 360 : degrees[i] <= -180 ? -360 : 0));
        }
        in->rotation = *rotation;
    }
    if (!fields_end_widget(e, ui_drag_floats("Rotation", in->degrees, 3, 0.5f, 0, 0))) {
        return false;
    }
    for (int i = 0; i < 3; i++) {
        degrees[i] = in->degrees[i];
    }
    *rotation = in->rotation = sn_quat_from_euler_degrees(degrees);
    return true;
}

static void show_transform(editor* e, sn_entity entity) {
    sn_transform transform = *sn_world_get_transform(e->world, entity);
    bool changed = fields_end_widget(e, ui_drag_floats("Position", &transform.translation.x, 3, 0.02f, 0, 0));
    changed |= show_rotation(e, &transform.rotation);
    changed |= fields_end_widget(e, ui_drag_floats("Scale", &transform.scale.x, 3, 0.01f, 0, 0));
    if (changed) {
        editor_check(e, document_move(&e->document, entity, &transform, &e->error));
    }
}

static void show_component(editor* e, sn_entity entity, sn_component component) {
    const sn_component_type* type = sn_world_get_type(e->world, component);
    bool removed = false;
    bool open = ui_section(type->name, true, &removed);
    e->inspector.at = (field_address){entity, component, 0};
    void* draft = open ? inspector_draft(e, entity, component) : NULL;
    if (removed) {
        editor_check(e, document_remove(&e->document, entity, component, &e->error));
    } else if (draft && fields_show(e, &type->layout, draft)) {
        editor_check(e, document_set(&e->document, entity, component, draft, &e->error));
    }
}

static void offer_components(editor* e, sn_entity entity) {
    if (ui_button("Add component")) {
        ui_open_popup("Components");
    }
    if (!ui_begin_popup("Components")) {
        return;
    }
    uint64_t mask = sn_world_get_component_bits(e->world, entity);
    for (sn_component component = 0; sn_world_get_type(e->world, component); component++) {
        const sn_component_type* type = sn_world_get_type(e->world, component);
        ui_push_disabled((mask & (SN_COMPONENT_BIT(component) | type->excludes)) != 0);
        if (ui_menu_item(type->name, NULL, false)) {
            editor_check(e, document_set(&e->document, entity, component, NULL, &e->error));
        }
        ui_pop_disabled();
        if (type->help) {
            ui_tooltip(type->help);
        }
    }
    ui_end_popup();
}

void inspector_show(editor* e) {
    inspector* in = &e->inspector;
    sn_arena_free(&in->scratch);
    sn_entity entity = editor_get_selected(e);
    if (!entity_is(entity, in->at.entity)) {
        in->has_typed = false;
        ui_reveal();
        in->shown_mask = sn_world_get_component_bits(e->world, entity);
    }
    in->at.entity = entity;
    if (!entity.generation) {
        ui_paragraph(UI_DIM, "Select an entity, make one from the Create menu, or drop a model here.");
        return;
    }
    ui_push_id((uint64_t)entity.generation << 32 | entity.index);
    show_name(e, entity);
    show_transform(e, entity);
    offer_components(e, entity);
    uint64_t mask = sn_world_get_component_bits(e->world, entity);
    for (uint64_t left = mask; left; left &= left - 1) {
        sn_component component = (sn_component)__builtin_ctzll(left);
        ui_push_id(component);
        show_component(e, entity, component);
        ui_pop_id();
        if (!(in->shown_mask & SN_COMPONENT_BIT(component))) {
            ui_reveal();
        }
    }
    ui_pop_id();
    in->shown_mask = mask;
    in->wants_name_focus = false;
    in->chosen = NULL;
}
