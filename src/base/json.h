// A strict JSON reader. A document becomes one flat array of values in the order of the text, which it
// borrows. Numbers are converted only when asked for.
#pragma once

#include "base/array.h"
#include "base/table.h"

#include <string.h>

#define SN_LIMIT_JSON_KEY_LENGTH UINT16_MAX
#define SN_JSON_LARGEST_INTEGER (UINT64_C(1) << 53) // up to here, doubles hold them all

// Bytes that need not end with a zero.
typedef struct sn_text {
    const char* start;
    size_t length;
} sn_text;

SN_ALWAYS_INLINE bool sn_text_equals(sn_text text, const char* other) {
    return text.length == strlen(other) && memcmp(text.start, other, strlen(other)) == 0;
}

// The value of two hexadecimal digits, or a negative number.
static inline int sn_text_read_hex_byte(const char digits[2]) {
    int value = 0;
    for (int i = 0; i < 2; i++) {
        int lower = digits[i] | 0x20;
        if (digits[i] >= '0' && digits[i] <= '9') {
            value = value * 16 + digits[i] - '0';
        } else if (lower >= 'a' && lower <= 'f') {
            value = value * 16 + lower - 'a' + 10;
        } else {
            return -1;
        }
    }
    return value;
}

typedef enum sn_json_type {
    SN_JSON_NULL,
    SN_JSON_BOOL,
    SN_JSON_NUMBER,
    SN_JSON_STRING,
    SN_JSON_ARRAY,
    SN_JSON_OBJECT,
} sn_json_type;

enum {
    SN_JSON_KEY_UNESCAPED = 1,
    SN_JSON_STRING_UNESCAPED = 2,
    // A null that stands for the items of an array that have not been parsed: see sn_json_options. Its
    // `extent` is their number, and its `key_offset` their depth.
    SN_JSON_REST = 4,
    SN_JSON_DIGITS = 8 // a number with no sign, fraction or exponent
};

// The children of an array or object follow it directly.
typedef struct sn_json_value {
    uint32_t offset; // of its first character in the text
    // A container: how many values it spans, itself included. An unescaped string: its place in `unescaped`.
    // Otherwise its length in the text.
    uint32_t extent;
    uint32_t key_offset; // in the text, or in `unescaped`
    uint16_t key_length;
    uint8_t type;
    uint8_t flags;
} sn_json_value;

typedef SN_ARRAY(sn_json_value) sn_json_values;

typedef struct sn_json_options {
    sn_limits limits;
    // Whether an array under this key, if it holds only numbers, takes one value and not one for each of
    // them. Only sn_json_get_floats can then read them. May be NULL.
    bool (*packs)(sn_text key);
    // Whether an array under this key may be cut short once there are `page_size` values, so that a document
    // of any length takes little memory. Its last child is then a rest, for sn_json_turn_page. May be NULL.
    bool (*pages)(sn_text key);
    uint32_t page_size;
} sn_json_options;

typedef struct sn_json {
    sn_context* context;
    sn_text text;
    sn_json_options options;
    sn_json_values values;      // the first is the root
    SN_ARRAY(char) unescaped;   // strings that had escapes, each after its length as a uint32_t
    struct sn_json_page* pages; // a list, with one for each loop that is inside a rest
    sn_table rests;             // from where each starts to whether it has been read to its end
    uint32_t unread_count;      // of those
} sn_json;

// An error has a line and a column, counted in characters. Free `json` whatever the outcome.
sn_status sn_json_parse_with(sn_context* context, sn_text text, const sn_json_options* options, sn_json* json,
                             sn_diagnostic* error);

static inline sn_status sn_json_parse(sn_context* context, sn_text text, sn_json* json,
                                      sn_diagnostic* error) {
    return sn_json_parse_with(context, text, &(sn_json_options){.limits = SN_LIMITS_INIT}, json, error);
}

void sn_json_free(sn_json* json);

// Moves `*item`, which is a rest of `array`, on to the next item; to NULL at the end, or after a failure.
// The items of the page before are then gone, and so is the text of strings that had escapes.
sn_status sn_json_turn_page(sn_json* json, const sn_json_value* array, const sn_json_value** item,
                            sn_diagnostic* error);

// A rest's syntax is checked only as it is read. If any has not been, this finds the document's first fault,
// which may be the cause of one that was reported.
sn_status sn_json_check_rests(const sn_json* json, sn_diagnostic* error);

// The value that follows `value` and all that it contains.
static inline const sn_json_value* sn_json_skip(const sn_json_value* value) {
    return value + (value->type >= SN_JSON_ARRAY ? value->extent : 1);
}

// Loops over the children of `container`. NULL and other types of value have none.
#define SN_JSON_FOR_EACH(child, container)                                            \
    for (const sn_json_value*(child) = sn_json_get_first(container); (child) != NULL; \
         (child) = sn_json_get_next(container, child))

static inline const sn_json_value* sn_json_get_first(const sn_json_value* container) {
    return container && container + 1 < sn_json_skip(container) ? container + 1 : NULL;
}

static inline const sn_json_value* sn_json_get_next(const sn_json_value* container,
                                                    const sn_json_value* child) {
    const sn_json_value* next = sn_json_skip(child);
    return next < container + container->extent ? next : NULL;
}

// Empty unless the value is a member of an object.
static inline sn_text sn_json_get_key(const sn_json* json, const sn_json_value* value) {
    const char* base = value->flags & SN_JSON_KEY_UNESCAPED ? json->unescaped.items : json->text.start;
    return (sn_text){base + value->key_offset, value->key_length};
}

// The first member with this key. NULL if there is none, or `object` is NULL or not an object.
// Inlined, a constant key is compared a word at a time.
SN_ALWAYS_INLINE const sn_json_value* sn_json_find_text(const sn_json* json, const sn_json_value* object,
                                                        sn_text key) {
    if (!object || object->type != SN_JSON_OBJECT) {
        return NULL;
    }
    const sn_json_value* end = object + object->extent;
    for (const sn_json_value* member = object + 1; member < end; member = sn_json_skip(member)) {
        if (member->key_length == key.length &&
            memcmp(sn_json_get_key(json, member).start, key.start, key.length) == 0) {
            return member;
        }
    }
    return NULL;
}

SN_ALWAYS_INLINE const sn_json_value* sn_json_find(const sn_json* json, const sn_json_value* object,
                                                   const char* key) {
    return sn_json_find_text(json, object, (sn_text){key, strlen(key)});
}

// Walks the children, and includes those of a rest.
uint32_t sn_json_count_children(const sn_json_value* container);

// Each of these needs a value of its type. Numbers are correctly rounded in every locale, and may be
// infinite.
bool sn_json_get_bool(const sn_json* json, const sn_json_value* value);
sn_text sn_json_get_string(const sn_json* json, const sn_json_value* value);
double sn_json_get_double(const sn_json* json, const sn_json_value* value);
float sn_json_get_float(const sn_json* json, const sn_json_value* value);

// Converts the first `capacity` numbers of an array that holds only numbers, and returns how many it has.
uint32_t sn_json_get_floats(const sn_json* json, const sn_json_value* array, float* floats,
                            uint32_t capacity);

// True for a value that is only digits, from 0 to 2^53. It may have any type.
static inline bool sn_json_get_digits(const sn_json* json, const sn_json_value* value, uint64_t* result) {
    if (!(value->flags & SN_JSON_DIGITS)) {
        return false;
    }
    const char* text = json->text.start + value->offset;
    uint64_t digits = 0;
    for (uint32_t i = 0; i < value->extent; i++) {
        digits = digits * 10 + (uint64_t)(text[i] - '0');
    }
    *result = digits;
    return value->extent <= 19 && digits <= SN_JSON_LARGEST_INTEGER;
}

// True for a whole number from 0 to 2^53, however it is written: 12, 12.0 or 1.2e1.
bool sn_json_get_unsigned(const sn_json* json, const sn_json_value* value, uint64_t* result);

// The value as it stands in the text.
sn_text sn_json_get_source(const sn_json* json, const sn_json_value* value);

// Writes the value's JSON pointer (RFC 6901), cut to `capacity`. It searches from the root, so keep it for
// reporting faults.
void sn_json_get_pointer(const sn_json* json, const sn_json_value* value, char* pointer, size_t capacity);
