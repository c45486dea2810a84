// Layouts, and the values that they describe. Recursion is as deep as a layout's lists, which is checked.
// NOLINTBEGIN(misc-no-recursion)
#include "world/fields.h"

#include "world/assets.h"

#include <math.h>
#include <string.h>

enum {
    DEEPEST_LIST = 8
};

size_t sn_field_get_byte_count(sn_field_type type) {
    switch (type) {
    case SN_FIELD_BOOL:
        return sizeof(bool);
    case SN_FIELD_INT:
    case SN_FIELD_MASK:
    case SN_FIELD_CHOICE:
        return sizeof(uint32_t);
    case SN_FIELD_TEXT:
        return sizeof(const char*);
    case SN_FIELD_ENTITY:
        return sizeof(sn_entity);
    case SN_FIELD_ASSET:
        return sizeof(sn_asset_id);
    case SN_FIELD_LIST:
        return sizeof(sn_list);
    default:
        return sn_field_count_floats(type) * sizeof(float);
    }
}

uint32_t sn_field_count_floats(sn_field_type type) {
    static const uint8_t counts[SN_FIELD_LIST + 1] = {
        [SN_FIELD_FLOAT] = 1, [SN_FIELD_ANGLE] = 1, [SN_FIELD_VEC2] = 2,
        [SN_FIELD_VEC3] = 3,  [SN_FIELD_VEC4] = 4,  [SN_FIELD_COLOR] = 3};
    return (uint32_t)type <= SN_FIELD_LIST ? counts[type] : 0;
}

const sn_field* sn_layout_find_field(const sn_layout* layout, const char* name) {
    for (uint32_t i = 0; name && i < layout->field_count; i++) {
        if (strcmp(layout->fields[i].name, name) == 0) {
            return &layout->fields[i];
        }
    }
    return NULL;
}

sn_guess sn_layout_guess_field(const sn_layout* layout, const char* typed) {
    sn_guess guess = {.typed = typed};
    for (uint32_t i = 0; i < layout->field_count; i++) {
        sn_guess_offer(&guess, layout->fields[i].name);
    }
    return guess;
}

bool sn_name_is_plain(const char* name) {
    return name && name[0] > '9' &&
           !name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789")];
}

static const char* find_field_fault(const sn_layout* layout, const sn_field* field) {
    size_t size = sn_field_get_byte_count(field->type);
    if (size == 0) {
        return "has no known type";
    }
    if (field->reserved[0] | field->reserved[1] | field->reserved[2] | field->reserved[3]) {
        return "has a `reserved` that is not zero: start it from an initialiser";
    }
    if (field->offset > layout->byte_count || size > layout->byte_count - field->offset) {
        return "lies outside its struct";
    }
    for (const sn_field* other = layout->fields; other < field; other++) {
        if (strcmp(other->name, field->name) == 0 ||
            (other->offset < field->offset + size &&
             field->offset < other->offset + sn_field_get_byte_count(other->type))) {
            return "shares its name or its memory with another";
        }
    }
    bool lacks_details = (field->type == SN_FIELD_CHOICE && !(field->choices && field->choices[0])) ||
                         (field->type == SN_FIELD_ASSET && !field->asset_kind) ||
                         (field->type == SN_FIELD_LIST && !(field->items && field->items->byte_count > 0));
    return lacks_details ? "lacks its choices, its kind of asset or the layout of its items" : NULL;
}

static sn_status check_layout(const sn_layout* layout, uint32_t depth, sn_diagnostic* error) {
    if (depth > DEEPEST_LIST) {
        return SN_FAIL(error, SN_ERROR_LIMIT, "lists are nested over %d deep", DEEPEST_LIST);
    }
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && i < layout->field_count; i++) {
        const sn_field* field = layout->fields ? &layout->fields[i] : NULL;
        if (!field || !sn_name_is_plain(field->name)) {
            return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                           "field %u needs a name of letters, digits and underscores", i);
        }
        const char* fault = find_field_fault(layout, field);
        if (fault) {
            return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the field \"%s\" %s", field->name, fault);
        }
        status = field->type == SN_FIELD_LIST ? check_layout(field->items, depth + 1, error) : SN_OK;
    }
    return status;
}

sn_status sn_layout_check(const sn_layout* layout, sn_diagnostic* error) {
    return check_layout(layout, 0, error);
}

bool sn_layout_has_assets(const sn_layout* layout) {
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const sn_field* field = &layout->fields[i];
        if (field->type == SN_FIELD_ASSET ||
            (field->type == SN_FIELD_LIST && sn_layout_has_assets(field->items))) {
            return true;
        }
    }
    return false;
}

void sn_layout_get_defaults(const sn_layout* layout, void* value) {
    if (layout->defaults) {
        memcpy(value, layout->defaults, layout->byte_count);
    } else {
        memset(value, 0, layout->byte_count);
    }
}

// ---- Checking

static sn_status check_number(const sn_field* field, double number, sn_diagnostic* error) {
    if (!isfinite(number)) {
        return SN_FAIL(error, SN_ERROR_INVALID_VALUE, "%g is not a finite number", number);
    }
    if ((field->min == 0 && field->max == 0) || (number >= field->min && number <= field->max)) {
        return SN_OK;
    }
    double unit = field->type == SN_FIELD_ANGLE ? 180 / M_PI : 1;
    const char* suffix = field->type == SN_FIELD_ANGLE ? " degrees" : "";
    if (isinf(field->max)) {
        return SN_FAIL(error, SN_ERROR_INVALID_VALUE, "%g is below %g%s", number * unit, field->min * unit,
                       suffix);
    }
    return SN_FAIL(error, SN_ERROR_INVALID_VALUE, "%g is not between %g and %g%s", number * unit,
                   field->min * unit, field->max * unit, suffix);
}

static sn_status check_asset(const sn_assets* assets, const sn_field* field, sn_asset_id id,
                             sn_diagnostic* error) {
    if (id.generation == 0) {
        return SN_OK;
    }
    sn_asset_info info = sn_assets_get_info(assets, id);
    if (info.state == SN_ASSET_NONE) {
        return SN_FAIL(error, SN_ERROR_STALE_HANDLE, "the asset is gone");
    }
    return strcmp(info.kind, field->asset_kind) == 0
               ? SN_OK
               : SN_FAIL(error, SN_ERROR_INVALID_VALUE, "this is a %s, not a %s", info.kind,
                         field->asset_kind);
}

uint32_t sn_choices_find_switch(const char* const* choices, bool is_on) {
    for (uint32_t i = 0; choices[i]; i++) {
        if (strcmp(choices[i], is_on ? "on" : "off") == 0) {
            return i;
        }
    }
    return SN_NONE;
}

static sn_status check_choice(const sn_field* field, uint32_t choice, sn_diagnostic* error) {
    uint32_t count = 0;
    while (field->choices[count]) {
        count++;
    }
    return choice < count
               ? SN_OK
               : SN_FAIL(error, SN_ERROR_INVALID_VALUE, "there is no choice %u, only %u", choice, count);
}

static const char* get_text(const void* member) {
    const char* text = *(const char* const*)member;
    return text ? text : "";
}

sn_status sn_field_check(const sn_assets* assets, const sn_field* field, const void* member,
                         sn_diagnostic* error) {
    switch (field->type) {
    case SN_FIELD_INT:
        return check_number(field, *(const int32_t*)member, error);
    case SN_FIELD_CHOICE:
        return check_choice(field, *(const uint32_t*)member, error);
    case SN_FIELD_TEXT:
        return sn_text_is_utf8(get_text(member))
                   ? SN_OK
                   : SN_FAIL(error, SN_ERROR_INVALID_VALUE, "the text is not UTF-8");
    case SN_FIELD_ASSET:
        return check_asset(assets, field, *(const sn_asset_id*)member, error);
    case SN_FIELD_LIST: {
        const sn_list* list = member;
        return list->items || list->count == 0
                   ? SN_OK
                   : SN_FAIL(error, SN_ERROR_INVALID_VALUE, "the list's items are NULL");
    }
    default: {
        sn_status status = SN_OK;
        for (uint32_t i = 0; status == SN_OK && i < sn_field_count_floats(field->type); i++) {
            status = check_number(field, ((const float*)member)[i], error);
        }
        return status;
    }
    }
}

sn_status sn_value_check(const sn_assets* assets, const sn_layout* layout, const void* value,
                         sn_diagnostic* error) {
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const sn_field* field = &layout->fields[i];
        const void* member = sn_field_locate(field, value);
        sn_status status = sn_field_check(assets, field, member, error);
        if (status != SN_OK) {
            sn_diagnostic_set_pointer(error, "%s", field->name);
            return status;
        }
        const sn_list* list = field->type == SN_FIELD_LIST ? member : NULL;
        for (uint32_t item = 0; list && item < list->count; item++) {
            status = sn_value_check(assets, field->items, sn_list_get_item(field, list, item), error);
            if (status != SN_OK) {
                sn_diagnostic inner = error ? *error : (sn_diagnostic){0};
                sn_diagnostic_set_pointer(error, "%s[%u].%s", field->name, item, inner.pointer);
                return status;
            }
        }
    }
    return SN_OK;
}

bool sn_field_is_equal(const sn_field* field, const void* member, const void* other) {
    if (field->type == SN_FIELD_TEXT) {
        return strcmp(get_text(member), get_text(other)) == 0;
    }
    if (field->type != SN_FIELD_LIST) {
        return memcmp(member, other, sn_field_get_byte_count(field->type)) == 0;
    }
    const sn_list *a = member, *b = other;
    bool equal = a->count == b->count;
    for (uint32_t item = 0; equal && item < a->count; item++) {
        for (uint32_t i = 0; equal && i < field->items->field_count; i++) {
            const sn_field* inner = &field->items->fields[i];
            equal = sn_field_is_equal(inner, sn_field_locate(inner, sn_list_get_item(field, a, item)),
                                      sn_field_locate(inner, sn_list_get_item(field, b, item)));
        }
    }
    return equal;
}

uint64_t sn_value_hash(const sn_layout* layout, const void* value, uint64_t seed) {
    uint64_t hash = seed;
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const sn_field* field = &layout->fields[i];
        const void* member = sn_field_locate(field, value);
        const sn_list* list = member;
        if (field->type == SN_FIELD_TEXT) {
            hash = sn_hash(get_text(member), strlen(get_text(member)) + 1, hash);
        } else if (field->type == SN_FIELD_LIST) {
            hash = sn_hash(&list->count, sizeof list->count, hash);
            for (uint32_t item = 0; item < list->count; item++) {
                hash = sn_value_hash(field->items, sn_list_get_item(field, list, item), hash);
            }
        } else {
            hash = sn_hash(member, sn_field_get_byte_count(field->type), hash);
        }
    }
    return hash;
}

// ---- Owning

static void free_field(sn_assets* assets, const sn_field* field, void* member) {
    if (field->type == SN_FIELD_TEXT) {
        sn_text_free(assets->context, *(const char**)member);
    } else if (field->type == SN_FIELD_ASSET) {
        sn_assets_drop(assets, *(sn_asset_id*)member);
    } else if (field->type == SN_FIELD_LIST) {
        const sn_list* list = member;
        for (uint32_t item = 0; item < list->count; item++) {
            sn_value_free(assets, field->items, sn_list_get_item(field, list, item));
        }
        sn_free(assets->context, (void*)list->items);
    }
}

void sn_value_free(sn_assets* assets, const sn_layout* layout, void* value) {
    for (uint32_t i = 0; i < layout->field_count; i++) {
        free_field(assets, &layout->fields[i], sn_field_locate(&layout->fields[i], value));
    }
}

static bool own_list(sn_assets* assets, const sn_field* field, sn_list* list) {
    sn_list source = *list;
    *list = (sn_list){
        source.count > 0 ? sn_alloc(assets->context, source.count, field->items->byte_count) : NULL, 0};
    while (list->items && list->count < source.count &&
           sn_value_copy(assets, field->items, sn_list_get_item(field, &source, list->count),
                         sn_list_get_item(field, list, list->count))) {
        list->count++;
    }
    if (list->count < source.count) {
        free_field(assets, field, list);
        return false;
    }
    return true;
}

// Replaces what a member borrows with its own.
static bool own_field(sn_assets* assets, const sn_field* field, void* member) {
    if (field->type == SN_FIELD_TEXT) {
        const char** text = member;
        *text = sn_text_copy(assets->context, *text);
        return *text != NULL;
    }
    if (field->type == SN_FIELD_ASSET) {
        sn_assets_hold(assets, *(sn_asset_id*)member);
    }
    return field->type != SN_FIELD_LIST || own_list(assets, field, member);
}

bool sn_value_copy(sn_assets* assets, const sn_layout* layout, const void* value, void* copy) {
    memmove(copy, value, layout->byte_count);
    for (uint32_t i = 0; i < layout->field_count; i++) {
        if (!own_field(assets, &layout->fields[i], sn_field_locate(&layout->fields[i], copy))) {
            sn_layout owned = *layout;
            owned.field_count = i;
            sn_value_free(assets, &owned, copy);
            return false;
        }
    }
    return true;
}

void sn_value_walk(const sn_layout* layout, const void* value, sn_field_type type,
                   void (*function)(void* data, void* member), void* data) {
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const sn_field* field = &layout->fields[i];
        void* member = sn_field_locate(field, value);
        const sn_list* list = field->type == SN_FIELD_LIST ? member : NULL;
        if (field->type == type) {
            function(data, member);
        }
        for (uint32_t item = 0; list && item < list->count; item++) {
            sn_value_walk(field->items, sn_list_get_item(field, list, item), type, function, data);
        }
    }
}
// NOLINTEND(misc-no-recursion)
