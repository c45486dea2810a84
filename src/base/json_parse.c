// The JSON parser (RFC 8259): one pass, with no recursion. Its steps are like those of json_tokens.h.
#include "base/json_parse.h"

#include "base/diagnostic.h"
#include "base/json_tokens.h"

// What changes with each value. Only inlined functions see it, so that it stays in registers.
typedef struct json_tree {
    sn_json_value* next;
    sn_json_value* open; // the innermost open container; its `extent` is how far back the next one out is
    uint32_t depth;
    uint32_t outer_depth; // around the whole of this parse
} json_tree;

SN_ALWAYS_INLINE const char* read_key(json_parser* parser, const char* quote, sn_json_value* value) {
    if (peek(parser, quote) != '"') {
        return sn_json_fail_syntax(parser, quote, "a property name in double quotes");
    }
    string_place key;
    const char* at = read_string(parser, quote, &key);
    if (!at) {
        return NULL;
    }
    if (key.length > SN_LIMIT_JSON_KEY_LENGTH) {
        return sn_json_fail_key_length(parser, quote, key.length);
    }
    value->key_offset = key.offset;
    value->key_length = (uint16_t)key.length;
    value->flags = key.unescaped ? SN_JSON_KEY_UNESCAPED : 0;
    if (peek(parser, at) != ':') {
        at = skip_space(parser, at);
        if (peek(parser, at) != ':') {
            return sn_json_fail_syntax(parser, at, "':'");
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
        return sn_json_fail_depth(parser, bracket, tree->depth + 1);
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
        return sn_json_fail_syntax(parser, first, "a value");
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
            return is_empty ? at : sn_json_fail_syntax(parser, at, is_object ? "',' or '}'" : "',' or ']'");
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
            return sn_json_fail_memory(parser);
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
                return sn_json_fail_memory(parser);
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
        sn_json_fail_syntax(&parser, at, "the items of an array");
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
        sn_json_fail_syntax(&parser, at, "the end of the text");
    }
    return parser.status;
}
