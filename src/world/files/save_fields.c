// From fields to TOML values. Recursion is as deep as a layout's lists.
// NOLINTBEGIN(misc-no-recursion)
#include "world/files/save.h"

#include "world/assets.h"

#include <inttypes.h>

void sn_save_reference(sn_saver* save, sn_entity entity) {
    if (sn_world_contains(save->world, entity) && save->ids[entity.index]) {
        sn_write_format(&save->out, "%u", save->ids[entity.index]);
    } else {
        sn_write_string(&save->out, sn_world_get_name(save->world, entity));
    }
}

static void write_path(sn_saver* save, sn_asset_id id) {
    const char* path = sn_assets_get_info(save->world->assets, id).path;
    char relative[SN_PATH_CAPACITY];
    bool is_relative = path[0] == '/' && save->folder[0] == '/' &&
                       sn_path_make_relative(save->folder, path, relative) && !sn_path_is_builtin(relative);
    if (!sn_text_is_utf8(is_relative ? relative : path)) {
        save->bad_path = path;
    }
    sn_write_string(&save->out, is_relative ? relative : path);
}

static void write_color(sn_writer* out, const float color[3]) {
    int bytes[3];
    if (sn_color_to_bytes(color, bytes)) {
        sn_write_format(out, "\"#%02x%02x%02x\"", bytes[0], bytes[1], bytes[2]);
    } else {
        sn_write_floats(out, color, 3);
    }
}

bool sn_save_needs_field(const sn_saver* save, const sn_layout* layout, const sn_field* field,
                         const void* value) {
    static const max_align_t zeros[2];
    const void* member = sn_field_locate(field, value);
    if (field->transient ||
        (field->type == SN_FIELD_ENTITY && !sn_world_contains(save->world, *(const sn_entity*)member))) {
        return false;
    }
    return !sn_field_is_equal(field, member,
                              layout->defaults ? sn_field_locate(field, layout->defaults) : zeros);
}

void sn_save_inline(sn_saver* save, const sn_layout* layout, const void* value) {
    bool is_first = true;
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const sn_field* field = &layout->fields[i];
        if (sn_save_needs_field(save, layout, field, value)) {
            sn_write(&save->out, is_first ? "{ " : ", ");
            sn_write_key(&save->out, field->name);
            sn_save_member(save, field, sn_field_locate(field, value), false);
            is_first = false;
        }
    }
    sn_write(&save->out, is_first ? "{}" : " }");
}

static void write_list(sn_saver* save, const sn_field* field, const sn_list* list, bool may_break) {
    const sn_layout* layout = field->items;
    bool is_bare = layout->field_count == 1 && !layout->fields->transient;
    bool breaks = may_break && !is_bare && list->count > 0;
    sn_write(&save->out, "[");
    for (uint32_t i = 0; i < list->count; i++) {
        const void* item = sn_list_get_item(field, list, i);
        sn_write(&save->out, breaks ? "\n    " : i > 0 ? ", " : "");
        if (is_bare) {
            sn_save_member(save, layout->fields, sn_field_locate(layout->fields, item), false);
        } else {
            sn_save_inline(save, layout, item);
        }
        sn_write(&save->out, breaks ? "," : "");
    }
    sn_write(&save->out, breaks ? "\n]" : "]");
}

void sn_save_member(sn_saver* save, const sn_field* field, const void* member, bool may_break) {
    sn_writer* out = &save->out;
    switch (field->type) {
    case SN_FIELD_BOOL:
        sn_write(out, *(const bool*)member ? "true" : "false");
        break;
    case SN_FIELD_INT:
        sn_write_format(out, "%" PRId32, *(const int32_t*)member);
        break;
    case SN_FIELD_MASK:
        sn_write_format(out, "0x%" PRIx32, *(const uint32_t*)member);
        break;
    case SN_FIELD_FLOAT:
        sn_write_number(out, sn_float_to_decimal(*(const float*)member));
        break;
    case SN_FIELD_ANGLE:
        sn_write_number(out, sn_angle_to_degrees(*(const float*)member));
        break;
    case SN_FIELD_COLOR:
        write_color(out, member);
        break;
    case SN_FIELD_CHOICE:
        sn_write_string(out, field->choices[*(const uint32_t*)member]);
        break;
    case SN_FIELD_TEXT:
        sn_write_string(out, *(const char* const*)member);
        break;
    case SN_FIELD_ENTITY:
        sn_save_reference(save, *(const sn_entity*)member);
        break;
    case SN_FIELD_ASSET:
        write_path(save, *(const sn_asset_id*)member);
        break;
    case SN_FIELD_LIST:
        write_list(save, field, member, may_break);
        break;
    default:
        sn_write_floats(out, member, sn_field_count_floats(field->type));
    }
}
// NOLINTEND(misc-no-recursion)
