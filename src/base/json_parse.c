// The JSON parser (RFC 8259): one pass, with its own stack in place of recursion.
//
// Each step takes the position of the next character and returns the position after what it read, or NULL
// once it has described a fault.
#include "base/json_parse.h"

#include "base/limit.h"
#include "base/simd.h"
#include "base/utf8.h"

#include <stdio.h>

typedef struct json_parser {
    sn_json* json;
    sn_json_values* values; // the document's, or a page's
    const char* start;
    const char* end;
    sn_status status;
    sn_diagnostic* error;
    const char* whole_until;                    // no array is cut short before here
    uint32_t count_at_growth, offset_at_growth; // when `values` last grew
} json_parser;

// What changes with each value. Only inlined functions see it, so that it stays in registers.
typedef struct json_tree {
    sn_json_value* next;
    sn_json_value* open; // the innermost open container; its `extent` is how far back the next one out is
    uint32_t depth;
    uint32_t outer_depth; // around the whole of this parse
} json_tree;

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

__attribute__((cold)) static const char* fail_depth(json_parser* parser, const char* at, uint32_t depth) {
    parser->status = sn_limits_check(&parser->json->options.limits, SN_MAX_JSON_DEPTH, depth,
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
        if (parser->end - at >= 16) { // most indentations at once
            __m128i text = _mm_loadu_si128((const void*)at);
            at += __builtin_ctz(~(unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(text, _mm_set1_epi8(' '))));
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
        string_place escaped; // so that `place` need not be in memory
        stop = read_escaped_string(parser, content, &escaped);
        *place = escaped;
        return stop;
    }
    *place = (string_place){(uint32_t)(content - parser->start), (uint32_t)(stop - content), false};
    return stop + 1;
}

static inline bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

SN_ALWAYS_INLINE const char* skip_digits(const json_parser* parser, const char* at) {
    while (is_digit(peek(parser, at))) {
        at++;
    }
    return at;
}

// For fractions, which are long where whole numbers are short.
SN_ALWAYS_INLINE const char* read_many_digits(json_parser* parser, const char* at) {
    if (!is_digit(peek(parser, at))) {
        return fail_syntax(parser, at, "a digit");
    }
    for (; parser->end - at >= 8; at += 8) {
        uint64_t values = load_word(at) ^ EACH_BYTE('0');
        uint64_t others = (values | (values + EACH_BYTE(0x80 - 10))) & EACH_BYTE(0x80);
        if (others) {
            return at + __builtin_ctzll(others) / 8;
        }
    }
    return skip_digits(parser, at);
}

static inline bool starts_number(char letter) {
    return is_digit(letter) || letter == '-';
}

// Sets `flags` if the number is only digits.
SN_ALWAYS_INLINE const char* read_number(json_parser* parser, const char* first, uint8_t* flags) {
    const char* at = first;
    if (*at == '-' && !is_digit(peek(parser, ++at))) {
        return fail_syntax(parser, at, "a digit");
    }
    at = *at == '0' ? at + 1 : skip_digits(parser, at + 1);
    if (peek(parser, at) == '.') {
        at = read_many_digits(parser, at + 1);
    } else if ((peek(parser, at) | 0x20) != 'e') {
        *flags |= *first == '-' ? 0 : SN_JSON_DIGITS;
        return at;
    }
    if (at && (peek(parser, at) | 0x20) == 'e') {
        char sign = peek(parser, at + 1);
        at = read_many_digits(parser, at + 1 + (sign == '+' || sign == '-'));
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

SN_ALWAYS_INLINE const char* read_key(json_parser* parser, const char* quote, sn_json_value* value) {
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
    if (peek(parser, at) != ':') {
        at = skip_space(parser, at);
        if (peek(parser, at) != ':') {
            return fail_syntax(parser, at, "':'");
        }
    }
    at++;
    return peek(parser, at) == ' ' && peek(parser, at + 1) > ' ' ? at + 1 : skip_space(parser, at);
}

// The position after an array that holds only numbers. Otherwise `bracket` itself, or NULL for a bad number.
static const char* skip_numbers(json_parser* parser, const char* bracket) {
    const char* at = bracket;
    do {
        at = skip_space(parser, at + 1);
        if (!starts_number(peek(parser, at))) {
            return bracket;
        }
        at = read_number(parser, at, &(uint8_t){0});
        if (!at) {
            return NULL;
        }
        at = skip_space(parser, at);
    } while (peek(parser, at) == ',');
    return peek(parser, at) == ']' ? at + 1 : bracket;
}

// Reads a packed array whole, and of any other container only the opening bracket.
SN_ALWAYS_INLINE const char* open_container(json_parser* parser, json_tree* tree, const char* bracket,
                                            sn_json_value* value) {
    const sn_json_options* options = &parser->json->options;
    if (tree->depth >= options->limits.json_depth) {
        return fail_depth(parser, bracket, tree->depth + 1);
    }
    value->type = *bracket == '{' ? SN_JSON_OBJECT : SN_JSON_ARRAY;
    if (*bracket == '[' && options->packs && options->packs(sn_json_get_key(parser->json, value))) {
        const char* at = skip_numbers(parser, bracket);
        if (at != bracket) {
            value->extent = 1;
            return at;
        }
    }
    value->extent = (uint32_t)(value - tree->open);
    tree->open = value;
    tree->depth++;
    return bracket + 1;
}

SN_ALWAYS_INLINE void close_container(json_tree* tree) {
    sn_json_value* container = tree->open;
    tree->open -= container->extent;
    container->extent = (uint32_t)(tree->next - container);
    tree->depth--;
}

SN_ALWAYS_INLINE const char* read_value(json_parser* parser, json_tree* tree, const char* first,
                                        sn_json_value* value) {
    char letter = peek(parser, first);
    value->offset = (uint32_t)(first - parser->start);
    const char* at;
    if (starts_number(letter)) {
        value->type = SN_JSON_NUMBER;
        at = read_number(parser, first, &value->flags);
    } else if (letter == '"') {
        string_place string;
        value->type = SN_JSON_STRING;
        at = read_string(parser, first, &string);
        if (string.unescaped) {
            value->flags |= SN_JSON_STRING_UNESCAPED;
            value->extent = string.offset;
            return at;
        }
    } else if (letter == '{' || letter == '[') {
        return open_container(parser, tree, first, value);
    } else if (letter == 't' || letter == 'f' || letter == 'n') {
        value->type = letter == 'n' ? SN_JSON_NULL : SN_JSON_BOOL;
        at = read_word(parser, first, letter == 't' ? "true" : letter == 'f' ? "false" : "null");
    } else {
        return fail_syntax(parser, first, "a value");
    }
    value->extent = (uint32_t)((uintptr_t)at - (uintptr_t)first);
    return at;
}

// Reads closing brackets, up to the next value or the end of the root.
SN_ALWAYS_INLINE const char* read_separators(json_parser* parser, json_tree* tree, const char* at) {
    while (tree->depth > tree->outer_depth) {
        bool is_empty = tree->next == tree->open + 1;
        if (peek(parser, at) != ',') {
            at = skip_space(parser, at);
        }
        if (peek(parser, at) == ',' && !is_empty) {
            return skip_space(parser, at + 1);
        }
        bool is_object = tree->open->type == SN_JSON_OBJECT;
        if (peek(parser, at) != (is_object ? '}' : ']')) {
            return is_empty ? at : fail_syntax(parser, at, is_object ? "',' or '}'" : "',' or ']'");
        }
        close_container(tree);
        at++;
    }
    return at;
}

// Room for the rest of the text at its latest density, so that a long document is seldom moved and leaves
// little spare. Where there are pages, it is for one of them and for the items that run over.
static bool grow_values(json_parser* parser, const char* at) {
    enum {
        FIRST_CAPACITY = 4096
    };
    sn_json* json = parser->json;
    sn_json_values* values = parser->values;
    uint32_t count = values->count, offset = (uint32_t)(at - parser->start);
    uint64_t added = SN_MIN(FIRST_CAPACITY, (json->text.length - offset) / 2);
    if (offset > parser->offset_at_growth && parser->count_at_growth < count && count > 1) {
        uint64_t expected = (uint64_t)(count - parser->count_at_growth) * (json->text.length - offset) /
                            (offset - parser->offset_at_growth);
        uint64_t most = json->options.pages ? SN_MAX(json->options.page_size, count) - count + count / 4
                                            : UINT64_C(3) * count;
        added = SN_MIN(expected + count / 8, most);
    }
    parser->count_at_growth = count;
    parser->offset_at_growth = offset;
    uint64_t capacity = SN_MIN(count + added + 2, UINT32_MAX);
    sn_json_value* grown = sn_alloc(json->context, capacity, sizeof *grown);
    if (!grown) {
        return false;
    }
    if (count > 0) {
        memcpy(grown, values->items, count * sizeof *grown);
    }
    sn_free(json->context, values->items);
    values->items = grown;
    values->capacity = (uint32_t)capacity;
    return true;
}

static sn_json_value make_rest(const json_parser* parser, const char* at, uint32_t count, uint32_t depth) {
    return (sn_json_value){(uint32_t)(at - parser->start), count, depth, 0, SN_JSON_NULL, SN_JSON_REST};
}

// Makes `*rest` stand for the array's items from `at` on, and returns their end. If they are to be parsed
// after all, returns `at`.
static const char* cut_array(json_parser* parser, const sn_json_value* array, const char* at, uint32_t depth,
                             sn_json_value* rest) {
    sn_json* json = parser->json;
    if (at < parser->whole_until || !json->options.pages(sn_json_get_key(json, array))) {
        return at;
    }
    sn_json_span span = sn_json_skim(at, parser->end);
    if (!span.closing || span.closing - at <= json->options.page_size / 16) {
        parser->whole_until = span.closing ? span.closing : parser->end;
        return at;
    }
    *rest = make_rest(parser, at, span.item_count, depth);
    if (sn_table_find(&json->rests, &rest->offset) == SN_NONE) {
        json->unread_count++;
        if (!sn_table_put(&json->rests, &rest->offset, false)) {
            return fail_memory(parser);
        }
    }
    return span.closing;
}

// Reads values after those that there are, which is none or a page's open array. Returns the position after
// the root, or that of the next item where the page is full.
static const char* parse_values(json_parser* parser, const char* at, uint32_t outer_depth,
                                bool* is_page_full) {
    sn_json_values* values = parser->values;
    const sn_json_options* options = &parser->json->options;
    bool is_page = values->count > 0;
    json_tree tree = {values->items + values->count, values->items, outer_depth + is_page, outer_depth};
    const sn_json_value* watched = tree.next; // from here on, the values may be full or fill a page
    bool needs_key = false;
    do {
        const char* rest_end = at;
        if (__builtin_expect(tree.next >= watched, false)) {
            values->count = (uint32_t)(tree.next - values->items);
            ptrdiff_t open = tree.open - values->items;
            // One value is always spare, for a page's last.
            if (values->capacity - values->count < 2 && !grow_values(parser, at)) {
                return fail_memory(parser);
            }
            tree.next = values->items + values->count;
            tree.open = values->items + open;
            uint32_t page_size = options->pages ? options->page_size : UINT32_MAX;
            watched = values->items + SN_MIN(values->capacity - 1, page_size);
            bool may_cut = values->count >= page_size && !needs_key && tree.next > tree.open + 1;
            if (may_cut && is_page && open == 0) {
                *is_page_full = true;
                break;
            }
            rest_end = may_cut ? cut_array(parser, tree.open, at, tree.depth, tree.next) : at;
        }
        sn_json_value* value = tree.next++;
        if (rest_end != at) {
            at = rest_end;
        } else {
            *value = (sn_json_value){0};
            at = needs_key ? read_key(parser, at, value) : at;
            at = at ? read_value(parser, &tree, at, value) : NULL;
        }
        at = at ? read_separators(parser, &tree, at) : NULL;
        needs_key = at && tree.open->type == SN_JSON_OBJECT;
    } while (at && tree.depth > tree.outer_depth);
    values->count = (uint32_t)(tree.next - values->items);
    return at;
}

static json_parser make_parser(sn_json* json, sn_json_values* values, sn_diagnostic* error) {
    const char* start = json->text.start;
    return (json_parser){json, values, start, start + json->text.length, SN_OK, error, start, 0, 0};
}

sn_status sn_json_parse_page(sn_json* json, sn_json_value rest, sn_json_page* page, sn_diagnostic* error) {
    json_parser parser = make_parser(json, &page->values, error);
    const char* at = parser.start + rest.offset;
    parser.offset_at_growth = rest.offset;
    page->values.count = 0;
    if (page->values.capacity == 0 && !grow_values(&parser, at)) {
        return sn_fail_memory(error);
    }
    page->values.items[page->values.count++] = (sn_json_value){.type = SN_JSON_ARRAY};
    bool is_full = false;
    at = parse_values(&parser, at, rest.key_offset - 1, &is_full);
    if (!at) {
        return parser.status;
    }
    page->values.items->extent = page->values.count;
    uint32_t count = sn_json_count_children(page->values.items);
    // Tables are sized by what skimming counted, and it can miscount only text that is not valid.
    if (is_full ? count >= rest.extent : count != rest.extent) {
        fail_syntax(&parser, at, "the items of an array");
        return parser.status;
    }
    page->values.items[page->values.count++] = make_rest(&parser, at, rest.extent - count, rest.key_offset);
    return SN_OK;
}

sn_status sn_json_parse_with(sn_context* context, sn_text text, const sn_json_options* options, sn_json* json,
                             sn_diagnostic* error) {
    *json = (sn_json){.context = context,
                      .text = text,
                      .options = *options,
                      .rests = {.context = context, .key_size = sizeof(uint32_t)}};
    if (text.length > INT32_MAX) {
        return SN_FAIL(error, SN_ERROR_LIMIT, "the JSON has %zu bytes, and the limit is %d", text.length,
                       INT32_MAX);
    }
    json_parser parser = make_parser(json, &json->values, error);
    const char* at = skip_space(&parser, text.start);
    if (!grow_values(&parser, at)) {
        return sn_fail_memory(error);
    }
    at = parse_values(&parser, at, 0, NULL);
    at = at ? skip_space(&parser, at) : NULL;
    if (at && at != parser.end) {
        fail_syntax(&parser, at, "the end of the text");
    }
    return parser.status;
}
