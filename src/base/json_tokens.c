// The parser's rare steps: faults, and strings with escapes.
#include "base/json_tokens.h"

#include "base/limit.h"
#include "base/utf8.h"

#include <stdio.h>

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

enum {
    LONGEST_WORD = 16
};

// So that a message shows all of a word such as NaN, which some exporters write.
static int count_letters(const char* at, const char* end) {
    int count = 0;
    while (count < LONGEST_WORD && at + count < end && (at[count] | 0x20) >= 'a' &&
           (at[count] | 0x20) <= 'z') {
        count++;
    }
    return count;
}

const char* sn_json_fail_syntax(json_parser* parser, const char* at, const char* expected) {
    if (at == parser->end) {
        parser->status =
            SN_FAIL(parser->error, SN_ERROR_TRUNCATED, "the JSON is cut short: expected %s", expected);
    } else {
        char found[LONGEST_WORD + 3];
        if (*at >= ' ' && *at <= '~') {
            snprintf(found, sizeof found, "'%.*s'", SN_MAX(count_letters(at, parser->end), 1), at);
        } else {
            snprintf(found, sizeof found, "byte 0x%02x", (uint8_t)*at);
        }
        parser->status = SN_FAIL(parser->error, SN_ERROR_SYNTAX, "JSON syntax error: expected %s, found %s",
                                 expected, found);
    }
    set_place(parser, at);
    return NULL;
}

const char* sn_json_fail_key_length(json_parser* parser, const char* at, uint32_t length) {
    parser->status =
        SN_FAIL(parser->error, SN_ERROR_LIMIT, "%u bytes in a property name exceed the limit of %d", length,
                SN_LIMIT_JSON_KEY_LENGTH);
    set_place(parser, at);
    return NULL;
}

const char* sn_json_fail_depth(json_parser* parser, const char* at, uint32_t depth) {
    parser->status = sn_limits_check(&parser->json->options.limits, SN_MAX_JSON_DEPTH, depth,
                                     "levels of nesting in the JSON", parser->error);
    set_place(parser, at);
    return NULL;
}

const char* sn_json_fail_memory(json_parser* parser) {
    parser->status = sn_fail_memory(parser->error);
    return NULL;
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
        return sn_json_fail_syntax(parser, is_cut ? parser->end : at + 1,
                                   "an escape such as \\\\, \\n or \\u00e9");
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

const char* sn_json_read_escaped_string(json_parser* parser, const char* at, string_place* place) {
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
                                      : sn_json_fail_syntax(parser, at, "a closing quote");
        if (!at) {
            return NULL;
        }
        stored = append_character(json, code);
    }
    if (!stored) {
        return sn_json_fail_memory(parser);
    }
    place->length = json->unescaped.count - place->offset;
    memcpy(json->unescaped.items + place->offset - sizeof place->length, &place->length,
           sizeof place->length);
    return at + 1;
}
