// From TOML values to fields. Recursion is as deep as a layout's lists.
// NOLINTBEGIN(misc-no-recursion)
#include "world/files/document.h"

#include "world/assets.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static sn_status read_whole(const sn_document* document, const sn_toml* node, double least, double most,
                            void* member) {
    sn_status status = sn_document_expect(document, node, SN_TOML_FLOAT, "a whole number");
    if (status != SN_OK) {
        return status;
    }
    if (!(node->number >= least && node->number <= most) || node->number != floor(node->number)) {
        return sn_document_fail(document, node, SN_ERROR_INVALID_VALUE,
                                "%.15g is not a whole number from %.0f to %.0f", node->number, least, most);
    }
    *(uint32_t*)member = (uint32_t)(int64_t)node->number;
    return SN_OK;
}

static sn_status read_float(const sn_document* document, const sn_toml* node, bool is_angle, float* number) {
    sn_status status = sn_document_expect(document, node, SN_TOML_FLOAT, is_angle ? "degrees" : "a number");
    *number = is_angle ? sn_angle_from_degrees(node->number) : (float)node->number;
    if (status == SN_OK && isfinite(node->number) && !isfinite(*number)) {
        return sn_document_fail(document, node, SN_ERROR_INVALID_VALUE, "%g is too large", node->number);
    }
    return status;
}

static sn_status read_vector(const sn_document* document, const sn_toml* node, uint32_t count,
                             float* numbers) {
    if (node->type != SN_TOML_ARRAY || node->count != count) {
        return sn_document_fail(document, node, SN_ERROR_INVALID_VALUE, "expected an array of %u numbers",
                                count);
    }
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && i < count; i++) {
        status = read_float(document, &node->children[i], false, &numbers[i]);
    }
    return status;
}

static sn_status read_color(const sn_document* document, const sn_toml* node, float color[3]) {
    if (node->type == SN_TOML_ARRAY) {
        return read_vector(document, node, 3, color);
    }
    return node->type == SN_TOML_STRING && sn_color_from_text(node->text, color)
               ? SN_OK
               : sn_document_fail(document, node, SN_ERROR_INVALID_VALUE,
                                  "expected \"#rrggbb\", or an array of 3 linear numbers");
}

static sn_status read_choice(const sn_document* document, const sn_toml* node, const char* const* choices,
                             uint32_t* choice) {
    uint32_t switched =
        node->type == SN_TOML_BOOL ? sn_choices_find_switch(choices, node->integer != 0) : SN_NONE;
    if (switched != SN_NONE) {
        *choice = switched;
        return SN_OK;
    }
    sn_guess guess = {.typed = node->type == SN_TOML_STRING ? node->text : ""};
    char list[256] = "";
    for (uint32_t i = 0; choices[i]; i++) {
        if (strcmp(choices[i], guess.typed) == 0) {
            *choice = i;
            return SN_OK;
        }
        sn_guess_offer(&guess, choices[i]);
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s\"%s\"",
                 i == 0           ? ""
                 : choices[i + 1] ? ", "
                                  : " or ",
                 choices[i]);
    }
    return sn_document_fail(document, node, SN_ERROR_INVALID_VALUE, "expected %s%s", list, guess.hint);
}

static sn_status read_asset(sn_document* document, const sn_toml* node, const char* kind, sn_asset_id* id) {
    *id = (sn_asset_id){0};
    sn_status status = sn_document_expect(document, node, SN_TOML_STRING, "a path");
    if (status != SN_OK || !node->text[0]) {
        return status;
    }
    char located[SN_PATH_CAPACITY];
    status = sn_assets_locate(document->folder, node->text, located, document->error);
    if (status == SN_OK) {
        status = sn_assets_load(document->assets, kind, located, id, document->error);
    }
    if (status != SN_OK) {
        sn_document_place(document, node, document->error);
    }
    return status;
}

static sn_status read_list(sn_document* document, const sn_toml* node, const sn_field* field, sn_list* list) {
    sn_status status = sn_document_expect(document, node, SN_TOML_ARRAY, "an array");
    const sn_layout* layout = field->items;
    *list = (sn_list){0};
    if (status != SN_OK || node->count == 0) {
        return status;
    }
    *list = (sn_list){sn_arena_alloc(&document->arena, node->count, layout->byte_count), node->count};
    if (!list->items) {
        return sn_fail_memory(document->error);
    }
    for (uint32_t i = 0; status == SN_OK && i < node->count; i++) {
        void* item = sn_list_get_item(field, list, i);
        sn_layout_get_defaults(layout, item);
        // An item may be given as its first field alone.
        status = node->children[i].type == SN_TOML_TABLE || layout->field_count == 0
                     ? sn_document_read_value(document, &node->children[i], layout, item)
                     : sn_document_read_field(document, &node->children[i], layout->fields,
                                              sn_field_locate(layout->fields, item));
    }
    return status;
}

static sn_status read_unchecked(sn_document* document, const sn_toml* node, const sn_field* field,
                                void* member) {
    switch (field->type) {
    case SN_FIELD_BOOL:
        *(bool*)member = node->integer != 0;
        return sn_document_expect(document, node, SN_TOML_BOOL, "true or false");
    case SN_FIELD_INT:
        return read_whole(document, node, INT32_MIN, INT32_MAX, member);
    case SN_FIELD_MASK:
        return read_whole(document, node, 0, UINT32_MAX, member);
    case SN_FIELD_FLOAT:
    case SN_FIELD_ANGLE:
        return read_float(document, node, field->type == SN_FIELD_ANGLE, member);
    case SN_FIELD_COLOR:
        return read_color(document, node, member);
    case SN_FIELD_CHOICE:
        return read_choice(document, node, field->choices, member);
    case SN_FIELD_TEXT:
        *(const char**)member = node->text;
        return sn_document_expect(document, node, SN_TOML_STRING, "a string");
    case SN_FIELD_ENTITY:
        return document->find_entity(document->user, node, member);
    case SN_FIELD_ASSET:
        return read_asset(document, node, field->asset_kind, member);
    case SN_FIELD_LIST:
        return read_list(document, node, field, member);
    default:
        return read_vector(document, node, sn_field_count_floats(field->type), member);
    }
}

sn_status sn_document_read_field(sn_document* document, const sn_toml* node, const sn_field* field,
                                 void* member) {
    sn_status status = read_unchecked(document, node, field, member);
    if (status != SN_OK) {
        return status;
    }
    status = sn_field_check(document->assets, field, member, document->error);
    if (status != SN_OK) {
        sn_document_place(document, node, document->error);
    }
    return status;
}

sn_status sn_document_read_value(sn_document* document, const sn_toml* table, const sn_layout* layout,
                                 void* value) {
    sn_status status = sn_document_expect(document, table, SN_TOML_TABLE, "a table");
    for (uint32_t i = 0; status == SN_OK && i < table->count; i++) {
        const sn_toml* node = &table->children[i];
        const sn_field* field = sn_layout_find_field(layout, node->key);
        if (!field) {
            return sn_document_fail(document, node, SN_ERROR_UNKNOWN_KEY, "unknown key%s",
                                    sn_layout_guess_field(layout, node->key).hint);
        }
        if (field->transient) {
            return sn_document_fail(document, node, SN_ERROR_INVALID_VALUE,
                                    "this is worked out as the world runs, and cannot be set in a file");
        }
        status = sn_document_read_field(document, node, field, sn_field_locate(field, value));
    }
    return status;
}
// NOLINTEND(misc-no-recursion)
