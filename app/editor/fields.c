// A widget for each type of field. Recursion is as deep as a layout's lists, which the world limits.
// NOLINTBEGIN(misc-no-recursion)
#include "editor/editor.h"

#include "base/location.h"
#include "base/path.h"
#include "image/levels.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool fields_end_widget(editor* e, bool changed) {
    if (ui_was_activated()) {
        document_settle(&e->document);
    }
    return changed;
}

static bool borrow_text(editor* e, const char* typed, const char** text) {
    const char* copy = sn_arena_copy_text(&e->inspector.scratch, typed, strlen(typed));
    bool changed = copy && strcmp(copy, *text ? *text : "") != 0;
    *text = changed ? copy : *text;
    return changed;
}

bool fields_show_text(editor* e, const char* label, const char* hint, const char** text) {
    inspector* in = &e->inspector;
    char shown[sizeof in->typed];
    if (snprintf(shown, sizeof shown, "%s", *text ? *text : "") >= (int)sizeof shown) {
        ui_fact(label, "(too long to edit here)");
        return false;
    }
    if (ui_text_input(label, hint, shown, sizeof shown)) {
        memcpy(in->typed, shown, sizeof shown);
        in->has_typed = true;
    }
    bool is_done = ui_was_deactivated() || (ui_is_active() && ui_shortcut_pressed('S'));
    if (!in->has_typed || !is_done) {
        return false;
    }
    in->has_typed = false;
    document_settle(&e->document);
    return !ui_key_pressed(SN_KEY_ESCAPE) && borrow_text(e, in->typed, text);
}

static bool show_numbers(const sn_field* field, float* values) {
    uint32_t count = (uint32_t)(sn_field_get_byte_count(field->type) / sizeof(float));
    float span = field->max - field->min;
    float speed = span > 0 && span <= 1 ? 0.005f : fmaxf(0.01f, fabsf(values[0]) / 200);
    return ui_drag_floats(field->name, values, count, speed, fmaxf(field->min, -FLT_MAX),
                          fminf(field->max, FLT_MAX));
}

static bool show_angle(const sn_field* field, float* angle) {
    float unit = SN_PI / 180, degrees = *angle / unit;
    if (!ui_drag_floats(field->name, &degrees, 1, 0.5f, 0, 0)) {
        return false;
    }
    *angle = (float)(degrees * (M_PI / 180));
    *angle = field->min < field->max ? fminf(fmaxf(*angle, field->min), field->max) : *angle;
    return true;
}

static bool show_integer(const sn_field* field, int32_t* value) {
    bool is_free = field->min == 0 && field->max == 0;
    int64_t number = *value, least = is_free ? INT32_MIN : (int64_t)fmax(field->min, INT32_MIN);
    int64_t most = is_free ? INT32_MAX : (int64_t)fmin(field->max, INT32_MAX);
    bool changed = ui_drag_integer(field->name, &number, least, most);
    *value = (int32_t)number;
    return changed;
}

static bool show_mask(editor* e, const sn_field* field, uint32_t* mask) {
    char digits[16];
    snprintf(digits, sizeof digits, "0x%x", *mask);
    const char* text = digits;
    if (!fields_show_text(e, field->name, NULL, &text)) {
        return false;
    }
    char* end;
    unsigned long long number = strtoull(text, &end, 0);
    if (*end || end == text || number > UINT32_MAX) {
        return editor_check(
            e, SN_FAIL(&e->error, SN_ERROR_INVALID_VALUE, "a mask has 32 bits, as in 5 or 0xff"));
    }
    *mask = (uint32_t)number;
    return true;
}

// One that is brighter than white keeps its brightness, and the picker has its hue.
static bool show_color(const sn_field* field, float* linear) {
    float brightness = fmaxf(fmaxf(linear[0], linear[1]), fmaxf(linear[2], 1)), encoded[3];
    for (int i = 0; i < 3; i++) {
        float value = linear[i] / brightness;
        encoded[i] = value <= 0.0031308f ? 12.92f * value : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
    }
    if (!ui_color_edit(field->name, encoded, 3)) {
        return false;
    }
    for (int i = 0; i < 3; i++) {
        linear[i] = brightness * (float)sn_decode_srgb(round(255.0 * encoded[i]) / 255);
    }
    return true;
}

static bool show_choice(const sn_field* field, uint32_t* choice) {
    uint32_t count = 0;
    while (field->choices[count]) {
        count++;
    }
    return ui_combo(field->name, choice, field->choices, count);
}

static bool show_text(editor* e, const sn_field* field, const char** text) {
    name_list list = names_find(e->world, e->inspector.at, field);
    if (list.count == 0) {
        return fields_show_text(e, field->name, NULL, text);
    }
    if (!ui_begin_combo(field->name, *text && **text ? *text : "(none)")) {
        return false;
    }
    bool changed = ui_selectable("(none)", false) && borrow_text(e, "", text);
    for (uint32_t i = 0; i < list.count; i++) {
        const char* name = names_get(&list, i);
        char digits[16];
        if (list.part == PART_CLIP && (!name[0] || sn_model_find_clip(list.model, name).index != i)) {
            snprintf(digits, sizeof digits, "%u", i);
            name = digits;
        }
        ui_push_id(i);
        if (name[0] && ui_selectable(name, *text && strcmp(name, *text) == 0)) {
            changed = borrow_text(e, name, text);
        }
        ui_pop_id();
    }
    ui_end_combo();
    return changed;
}

typedef struct entity_choice {
    const editor* editor;
    sn_entity chosen;
} entity_choice;

static void offer_entity(void* user, uint32_t row) {
    entity_choice* choice = user;
    sn_entity entity = choice->editor->inspector.everything.rows.items[row].entity;
    if (ui_selectable(editor_get_label(choice->editor, entity), entity_is(entity, choice->chosen))) {
        choice->chosen = entity;
    }
}

static bool show_entity(editor* e, const sn_field* field, sn_entity* entity) {
    entity_choice choice = {e, *entity};
    if (ui_begin_combo(field->name, editor_get_label(e, *entity))) {
        choice.chosen = ui_selectable("(none)", false) ? (sn_entity){0} : choice.chosen;
        outline_update(&e->inspector.everything, e->world);
        ui_rows(e->inspector.everything.rows.count, SN_NONE, offer_entity, &choice);
        ui_end_combo();
    } else {
        ui_drop_target(DRAGGED_ENTITY, &choice.chosen, sizeof choice.chosen);
    }
    bool changed = !entity_is(*entity, choice.chosen);
    *entity = choice.chosen;
    return changed;
}

static bool show_asset(editor* e, const sn_field* field, sn_asset_id* id) {
    inspector* in = &e->inspector;
    sn_assets* assets = sn_world_get_assets(e->world);
    sn_asset_info info = sn_assets_get_info(assets, *id);
    char folder[SN_PATH_CAPACITY], relative[SN_PATH_CAPACITY];
    sn_path_get_folder(e->storage.path, folder);
    bool is_relative =
        info.path[0] == '/' && folder[0] == '/' && sn_path_make_relative(folder, info.path, relative);
    const char* path = is_relative ? relative : info.path;
    bool changed = fields_show_text(e, field->name, "A path", &path);

    in->at.number++;
    if (ui_button("Browse...")) {
        in->browsed = in->at;
        dialogs_choose_file(e, FILE_FOR_FIELD, "Choose a file", create_get_extensions(field->asset_kind));
    }
    if (info.state == SN_ASSET_FAILED || info.state == SN_ASSET_LOADING) {
        ui_same_line();
        ui_text(UI_WARNING, info.state == SN_ASSET_FAILED ? "Not loaded: see the log" : "Loading");
    }
    if (in->chosen && memcmp(&in->browsed, &in->at, sizeof in->at) == 0) {
        path = in->chosen;
        changed = true;
    }
    if (changed && !path[0]) {
        *id = (sn_asset_id){0};
        return true;
    }
    sn_asset_id loaded;
    changed = changed && editor_check(e, sn_assets_load(assets, field->asset_kind, path, &loaded, &e->error));
    *id = changed ? loaded : *id;
    return changed;
}

static bool show_list(editor* e, const sn_field* field, sn_list* list) {
    const sn_layout* layout = field->items;
    size_t size = layout->byte_count;
    char* items = sn_arena_alloc_zeroed(&e->inspector.scratch, (size_t)list->count + 1, size);
    if (!items) {
        return false;
    }
    if (list->count > 0) {
        memcpy(items, list->items, list->count * size);
    }
    if (layout->defaults) {
        memcpy(items + list->count * size, layout->defaults, size);
    }
    char label[128];
    snprintf(label, sizeof label, "Add to %s", field->name);
    bool is_added = ui_button(label), changed = is_added;
    uint32_t count = list->count + is_added, removed_item = SN_NONE;
    for (uint32_t i = 0; i < list->count; i++) {
        bool removed = false;
        snprintf(label, sizeof label, "    %s %u", field->name, i + 1);
        ui_push_id(i);
        changed |= ui_section(label, true, &removed) && fields_show(e, layout, items + i * size);
        ui_pop_id();
        removed_item = removed ? i : removed_item;
    }
    if (removed_item != SN_NONE) {
        count--;
        memmove(items + removed_item * size, items + (removed_item + 1) * size,
                (count - removed_item) * size);
    }
    *list = (sn_list){items, count};
    return changed || removed_item != SN_NONE;
}

static bool show_field(editor* e, const sn_field* field, void* member) {
    switch (field->type) {
    case SN_FIELD_BOOL:
        return ui_switch(field->name, member);
    case SN_FIELD_INT:
        return show_integer(field, member);
    case SN_FIELD_MASK:
        return show_mask(e, field, member);
    case SN_FIELD_ANGLE:
        return show_angle(field, member);
    case SN_FIELD_COLOR:
        return show_color(field, member);
    case SN_FIELD_CHOICE:
        return show_choice(field, member);
    case SN_FIELD_TEXT:
        return show_text(e, field, member);
    case SN_FIELD_ENTITY:
        return show_entity(e, field, member);
    case SN_FIELD_ASSET:
        return show_asset(e, field, member);
    case SN_FIELD_LIST:
        return show_list(e, field, member);
    default:
        return show_numbers(field, member);
    }
}

bool fields_show(editor* e, const sn_layout* layout, void* value) {
    bool changed = false;
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const sn_field* field = &layout->fields[i];
        ui_push_id(i);
        ui_push_disabled(field->transient && !e->document.before_play); // it would not be saved
        bool is_changed = show_field(e, field, (char*)value + field->offset);
        ui_pop_disabled();
        changed |= field->type == SN_FIELD_LIST ? is_changed : fields_end_widget(e, is_changed);
        if (field->help) {
            ui_tooltip(field->help);
        }
        ui_pop_id();
    }
    return changed;
}
// NOLINTEND(misc-no-recursion)
