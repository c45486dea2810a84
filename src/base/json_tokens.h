// The parser's steps for white space, strings, numbers and words.
//
// Each step takes the position of the next character and returns the position after what it read, or NULL
// once it has described a fault.
#pragma once

#include "base/json.h"
#include "base/simd.h"

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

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

// Where a string's content is, in the text or in `unescaped`.
typedef struct string_place {
    uint32_t offset, length;
    bool unescaped;
} string_place;

const char* sn_json_fail_syntax(json_parser* parser, const char* at, const char* expected)
    __attribute__((cold));
const char* sn_json_fail_key_length(json_parser* parser, const char* at, uint32_t length)
    __attribute__((cold));
const char* sn_json_fail_depth(json_parser* parser, const char* at, uint32_t depth) __attribute__((cold));
const char* sn_json_fail_memory(json_parser* parser) __attribute__((cold));

// `at` is after the opening quote.
const char* sn_json_read_escaped_string(json_parser* parser, const char* at, string_place* place);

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

SN_ALWAYS_INLINE const char* read_string(json_parser* parser, const char* quote, string_place* place) {
    const char* content = quote + 1;
    const char* stop = skip_plain_text(parser, content);
    if (peek(parser, stop) != '"') {
        string_place escaped; // so that `place` need not be in memory
        stop = sn_json_read_escaped_string(parser, content, &escaped);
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
        return sn_json_fail_syntax(parser, at, "a digit");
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
        return sn_json_fail_syntax(parser, at, "a digit");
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

static inline const char* read_word(json_parser* parser, const char* at, const char* word) {
    for (const char* letter = word; *letter; letter++, at++) {
        if (peek(parser, at) != *letter) {
            return sn_json_fail_syntax(parser, at, word);
        }
    }
    return at;
}
