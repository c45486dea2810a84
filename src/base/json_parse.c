// The JSON parser (RFC 8259): one pass, with its own stack in place of recursion.
//
// Each step takes the position of the next character and returns the position after what it read, or NULL
// once it has described a fault.
#include "base/json.h"
#include "base/limit.h"
#include "base/simd.h"
#include "base/utf8.h"

#include <stdio.h>

typedef struct json_parser {
    sn_json* json;
    const char* start;
    const char* end;
    sn_status status;
    sn_diagnostic* error;
    const sn_json_options* options;
    uint32_t depth;
    uint32_t innermost; // of the open containers; each one's `extent` names the next one out
    uint32_t count_at_growth, offset_at_growth; // when `values` last grew
} json_parser;

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

static void set_place(const json_parser* parser, const char* at) {
    if (!parser->error) {
        return;
    }
    uint32_t line = 1, column = 1;
    for (const char* next = parser->start; next < at; next++) {
        bool continues_character = (*next & 0xc0) == 0x80;
        line += *next == '\n';
        column = *next == '\n' ? 1 : column + !continues_character;
    }
    parser->error->line = line;
    parser->error->column = column;
}

__attribute__((cold)) static const char* fail_syntax(json_parser* parser, const char* at,
                                                     const char* expected) {
    if (at == parser->end) {
        parser->status =
            SN_FAIL(parser->error, SN_ERROR_TRUNCATED, "the JSON is cut short: expected %s", expected);
    } else {
        char found[16];
        snprintf(found, sizeof found, *at >= ' ' && *at <= '~' ? "'%c'" : "byte 0x%02x", (uint8_t)*at);
        parser->status = SN_FAIL(parser->error, SN_ERROR_SYNTAX, "JSON syntax error: expected %s, found %s",
                                 expected, found);
    }
    set_place(parser, at);
    return NULL;
}

__attribute__((cold)) static const char* fail_key_length(json_parser* parser, const char* at,
                                                         uint32_t length) {
    parser->status =
        SN_FAIL(parser->error, SN_ERROR_LIMIT, "%u bytes in a property name exceed the limit of %d", length,
                SN_LIMIT_JSON_KEY_LENGTH);
    set_place(parser, at);
    return NULL;
}

__attribute__((cold)) static const char* fail_depth(json_parser* parser, const char* at) {
    parser->status = sn_limits_check(&parser->options->limits, SN_MAX_JSON_DEPTH, parser->depth,
                                     "levels of nesting in the JSON", parser->error);
    set_place(parser, at);
    return NULL;
}

__attribute__((cold)) static const char* fail_memory(json_parser* parser) {
    parser->status = sn_fail_memory(parser->error);
    return NULL;
}

// Zero at the end of the text.
static inline char peek(const json_parser* parser, const char* at) {
    return (char)(at < parser->end ? *at : '\0');
}

static inline uint64_t load_word(const char* at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

static inline bool is_space(char letter) {
    return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
}

SN_ALWAYS_INLINE const char* skip_space(const json_parser* parser, const char* at) {
    while (at < parser->end && (uint8_t)*at <= ' ' && is_space(*at)) {
        at++;
#if defined(__SSE2__)
        if (parser->end - at >= 32) { // a whole indentation at once
            __m128i low = _mm_loadu_si128((const void*)at), high = _mm_loadu_si128((const void*)(at + 16));
            uint64_t spaces = (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(low, _mm_set1_epi8(' '))) |
                              (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(high, _mm_set1_epi8(' '))) << 16;
            at += __builtin_ctzll(~spaces);
        }
#endif
    }
    return at;
}

// Stops at a quote, a backslash, a control character or the end.
static inline const char* skip_plain_text(const json_parser* parser, const char* at) {
#if defined(__SSE2__)
    for (; parser->end - at >= 16; at += 16) {
        __m128i text = _mm_loadu_si128((const void*)at);
        __m128i controls = _mm_cmpeq_epi8(_mm_min_epu8(text, _mm_set1_epi8(' ' - 1)), text);
        __m128i marks = _mm_cmpeq_epi8(text, _mm_set1_epi8('"')) | _mm_cmpeq_epi8(text, _mm_set1_epi8('\\'));
        unsigned stops = (unsigned)_mm_movemask_epi8(controls | marks);
        if (stops) {
            return at + __builtin_ctz(stops);
        }
    }
#endif
    while (at < parser->end && (uint8_t)*at >= ' ' && *at != '"' && *at != '\\') {
        at++;
    }
    return at;
}

static bool append_unescaped(sn_json* json, const void* bytes, size_t count) {
    size_t place = json->unescaped.count;
    if (!SN_ARRAY_RESIZE(json->context, json->unescaped, place + count)) {
        return false;
    }
    memcpy(json->unescaped.items + place, bytes, count);
    return true;
}

static bool append_character(sn_json* json, uint32_t code) {
    char bytes[4];
    size_t length = sn_utf8_encode(code, bytes);
    return append_unescaped(json, bytes, length);
}

// The UTF-16 unit of a \uXXXX at `at`, or SN_NONE.
static uint32_t read_unit(const json_parser* parser, const char* at) {
    if (parser->end - at < 6 || at[0] != '\\' || at[1] != 'u') {
        return SN_NONE;
    }
    int high = sn_text_read_hex_byte(at + 2), low = sn_text_read_hex_byte(at + 4);
    return high < 0 || low < 0 ? SN_NONE : (uint32_t)(high << 8 | low);
}

static const char* read_escape(json_parser* parser, const char* at, uint32_t* code) {
    static const char names[8] = "\"\\/bfnrt", meanings[8] = "\"\\/\b\f\n\r\t";
    const char* name = memchr(names, peek(parser, at + 1), sizeof names);
    if (name) {
        *code = (uint8_t)meanings[name - names];
        return at + 2;
    }
    *code = read_unit(parser, at);
    if (*code == SN_NONE) {
        bool is_cut = peek(parser, at + 1) == 'u' && parser->end - at < 6;
        return fail_syntax(parser, is_cut ? parser->end : at + 1, "an escape such as \\\\, \\n or \\u00e9");
    }
    uint32_t second = read_unit(parser, at + 6);
    if (*code >> 10 == 0xd800 >> 10 && second >> 10 == 0xdc00 >> 10) {
        *code = 0x10000 + ((*code & 0x3ff) << 10 | (second & 0x3ff));
        return at + 12;
    }
    if (*code >> 11 == 0xd800 >> 11) {
        *code = 0xfffd; // half a surrogate pair has no UTF-8 form
    }
    return at + 6;
}

// Where a string's content is, in the text or in `unescaped`.
typedef struct string_place {
    uint32_t offset, length;
    bool unescaped;
} string_place;

static const char* read_escaped_string(json_parser* parser, const char* at, string_place* place) {
    sn_json* json = parser->json;
    *place =
        (string_place){.offset = json->unescaped.count + (uint32_t)sizeof place->length, .unescaped = true};
    bool stored = append_unescaped(json, &place->length, sizeof place->length);
    while (stored && peek(parser, at) != '"') {
        const char* stop = skip_plain_text(parser, at);
        if (stop > at) {
            stored = append_unescaped(json, at, (size_t)(stop - at));
            at = stop;
            continue;
        }
        uint32_t code = 0;
        at = peek(parser, at) == '\\' ? read_escape(parser, at, &code)
                                      : fail_syntax(parser, at, "a closing quote");
        if (!at) {
            return NULL;
        }
        stored = append_character(json, code);
    }
    if (!stored) {
        return fail_memory(parser);
    }
    place->length = json->unescaped.count - place->offset;
    memcpy(json->unescaped.items + place->offset - sizeof place->length, &place->length,
           sizeof place->length);
    return at + 1;
}

SN_ALWAYS_INLINE const char* read_string(json_parser* parser, const char* quote, string_place* place) {
    const char* content = quote + 1;
    const char* stop = skip_plain_text(parser, content);
    if (peek(parser, stop) != '"') {
        return read_escaped_string(parser, content, place);
    }
    *place = (string_place){(uint32_t)(content - parser->start), (uint32_t)(stop - content), false};
    return stop + 1;
}

SN_ALWAYS_INLINE const char* read_digits(json_parser* parser, const char* at) {
    const char* first = at;
    for (; parser->end - at >= 8; at += 8) {
        uint64_t values = load_word(at) ^ EACH_BYTE('0');
        uint64_t others = (values | (values + EACH_BYTE(0x80 - 10))) & EACH_BYTE(0x80);
        if (others) {
            at += __builtin_ctzll(others) / 8;
            break;
        }
    }
    while (at < parser->end && *at >= '0' && *at <= '9') {
        at++;
    }
    return at > first ? at : fail_syntax(parser, at, "a digit");
}

static inline const char* read_number(json_parser* parser, const char* at) {
    at += *at == '-';
    at = peek(parser, at) == '0' ? at + 1 : read_digits(parser, at);
    if (at && peek(parser, at) == '.') {
        at = read_digits(parser, at + 1);
    }
    if (at && (peek(parser, at) == 'e' || peek(parser, at) == 'E')) {
        char sign = peek(parser, at + 1);
        at = read_digits(parser, at + 1 + (sign == '+' || sign == '-'));
    }
    return at;
}

static const char* read_word(json_parser* parser, const char* at, const char* word) {
    for (const char* letter = word; *letter; letter++, at++) {
        if (peek(parser, at) != *letter) {
            return fail_syntax(parser, at, word);
        }
    }
    return at;
}

static inline const char* read_key(json_parser* parser, const char* quote, sn_json_value* value) {
    if (peek(parser, quote) != '"') {
        return fail_syntax(parser, quote, "a property name in double quotes");
    }
    string_place key;
    const char* at = read_string(parser, quote, &key);
    if (!at) {
        return NULL;
    }
    if (key.length > SN_LIMIT_JSON_KEY_LENGTH) {
        return fail_key_length(parser, quote, key.length);
    }
    value->key_offset = key.offset;
    value->key_length = (uint16_t)key.length;
    value->flags = key.unescaped ? SN_JSON_KEY_UNESCAPED : 0;
    at = skip_space(parser, at);
    if (peek(parser, at) != ':') {
        return fail_syntax(parser, at, "':'");
    }
    return skip_space(parser, at + 1 + (peek(parser, at + 1) == ' '));
}

// Of a container, reads only the opening bracket.
static inline const char* read_value(json_parser* parser, const char* first, sn_json_value* value) {
    char letter = peek(parser, first);
    value->offset = (uint32_t)(first - parser->start);
    string_place string = {0};
    const char* at;
    if ((letter >= '0' && letter <= '9') || letter == '-') {
        value->type = SN_JSON_NUMBER;
        at = read_number(parser, first);
    } else if (letter == '"') {
        value->type = SN_JSON_STRING;
        at = read_string(parser, first, &string);
        value->flags |= string.unescaped ? SN_JSON_STRING_UNESCAPED : 0;
    } else if (letter == '{' || letter == '[') {
        if (++parser->depth > parser->options->limits.json_depth) {
            return fail_depth(parser, first);
        }
        value->type = letter == '{' ? SN_JSON_OBJECT : SN_JSON_ARRAY;
        value->extent = parser->innermost;
        parser->innermost = (uint32_t)(value - parser->json->values.items);
        return first + 1;
    } else if (letter == 't' || letter == 'f' || letter == 'n') {
        value->type = letter == 'n' ? SN_JSON_NULL : SN_JSON_BOOL;
        at = read_word(parser, first, letter == 't' ? "true" : letter == 'f' ? "false" : "null");
    } else {
        return fail_syntax(parser, first, "a value");
    }
    if (at) {
        value->extent = string.unescaped ? string.offset : (uint32_t)(at - first);
    }
    return at;
}

// For the array that was read last.
static void pack_numbers(const json_parser* parser, sn_json_value* array) {
    if (!parser->options->packs || !parser->options->packs(sn_json_get_key(parser->json, array))) {
        return;
    }
    for (uint32_t i = 1; i < array->extent; i++) {
        if (array[i].type != SN_JSON_NUMBER) {
            return;
        }
    }
    parser->json->values.count -= array->extent - 1;
    array->extent = 1;
    array->flags |= SN_JSON_PACKED;
}

// Reads closing brackets, up to the next value or the end of the root.
static inline const char* read_separators(json_parser* parser, const char* at, bool* needs_key) {
    for (at = skip_space(parser, at); parser->depth > 0; at = skip_space(parser, at + 1)) {
        uint32_t index = parser->innermost;
        sn_json_value* container = &parser->json->values.items[index];
        uint32_t extent = parser->json->values.count - index;
        *needs_key = container->type == SN_JSON_OBJECT;
        if (peek(parser, at) == (*needs_key ? '}' : ']')) {
            parser->innermost = container->extent;
            container->extent = extent;
            parser->depth--;
            if (container->type == SN_JSON_ARRAY) {
                pack_numbers(parser, container);
            }
        } else if (extent == 1) {
            return at;
        } else if (peek(parser, at) == ',') {
            return skip_space(parser, at + 1);
        } else {
            return fail_syntax(parser, at, *needs_key ? "',' or '}'" : "',' or ']'");
        }
    }
    return at == parser->end ? at : fail_syntax(parser, at, "the end of the text");
}

// Room for the rest of the text at its latest density, so that a long document is seldom moved and leaves
// little spare.
static bool grow_values(json_parser* parser, const char* at) {
    enum {
        FIRST_CAPACITY = 2048
    };
    sn_json* json = parser->json;
    uint32_t count = json->values.count, offset = (uint32_t)(at - parser->start);
    uint64_t added = SN_MIN(FIRST_CAPACITY, json->text.length / 2 + 2);
    if (offset > parser->offset_at_growth && count > 0) {
        uint64_t expected = (uint64_t)(count - parser->count_at_growth) * (json->text.length - offset) /
                            (offset - parser->offset_at_growth);
        added = SN_MIN(expected + count / 8 + 1, UINT64_C(3) * count);
    }
    parser->count_at_growth = count;
    parser->offset_at_growth = offset;
    sn_json_value* grown = sn_alloc(json->context, count + added, sizeof *grown);
    if (!grown) {
        return false;
    }
    if (count > 0) {
        memcpy(grown, json->values.items, count * sizeof *grown);
    }
    sn_free(json->context, json->values.items);
    json->values.items = grown;
    json->values.capacity = (uint32_t)SN_MIN(count + added, UINT32_MAX);
    return true;
}

sn_status sn_json_parse_with(sn_context* context, sn_text text, const sn_json_options* options, sn_json* json,
                             sn_diagnostic* error) {
    *json = (sn_json){.context = context, .text = text};
    if (text.length > INT32_MAX) {
        return SN_FAIL(error, SN_ERROR_LIMIT, "the JSON has %zu bytes, and the limit is %d", text.length,
                       INT32_MAX);
    }
    json_parser parser = {.json = json,
                          .start = text.start,
                          .end = text.start + text.length,
                          .error = error,
                          .options = options};
    const char* at = skip_space(&parser, text.start);
    bool needs_key = false;
    do {
        if (json->values.count == json->values.capacity && !grow_values(&parser, at)) {
            return sn_fail_memory(error);
        }
        sn_json_value* value = &json->values.items[json->values.count++];
        *value = (sn_json_value){0};
        at = needs_key ? read_key(&parser, at, value) : at;
        at = at ? read_value(&parser, at, value) : NULL;
        at = at ? read_separators(&parser, at, &needs_key) : NULL;
    } while (at && parser.depth > 0);
    return parser.status;
}
