// Checking, copying and walking values by their layouts.
#pragma once

#include "world/text.h"

#include <sinew/component.h>

static inline void* sn_field_locate(const sn_field* field, const void* value) {
    return (char*)value + field->offset;
}

static inline void* sn_list_get_item(const sn_field* field, const sn_list* list, uint32_t index) {
    return (char*)list->items + index * field->items->byte_count;
}

// The floats that a field of this type is made of; 0 for the other types.
uint32_t sn_field_count_floats(sn_field_type type);

// The position of the choice "on" or "off", for which true or false may be given; SN_NONE if there is none.
uint32_t sn_choices_find_switch(const char* const* choices, bool is_on);

// Letters, digits and underscores, and no digit first.
bool sn_name_is_plain(const char* name);

sn_status sn_layout_check(const sn_layout* layout, sn_diagnostic* error);
bool sn_layout_has_assets(const sn_layout* layout);
sn_guess sn_layout_guess_field(const sn_layout* layout, const char* typed);
void sn_layout_get_defaults(const sn_layout* layout, void* value);

// `member` is the field's own memory. A list's items are not checked. The message does not name the field.
sn_status sn_field_check(const sn_assets* assets, const sn_field* field, const void* member,
                         sn_diagnostic* error);
bool sn_field_is_equal(const sn_field* field, const void* member, const void* other);

// An error's pointer is the field's path, such as "events[2].time".
sn_status sn_value_check(const sn_assets* assets, const sn_layout* layout, const void* value,
                         sn_diagnostic* error);

// Of its fields, and what they point to.
uint64_t sn_value_hash(const sn_layout* layout, const void* value, uint64_t seed);

// The copy owns its texts and lists, and holds its assets. False, leaving nothing to free, if memory ran out.
bool sn_value_copy(sn_assets* assets, const sn_layout* layout, const void* value, void* copy);
void sn_value_free(sn_assets* assets, const sn_layout* layout, void* value);

// Calls `function` for each field of a type, those of lists' items too.
void sn_value_walk(const sn_layout* layout, const void* value, sn_field_type type,
                   void (*function)(void* data, void* member), void* data);
