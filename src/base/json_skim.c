// Finding where a container ends without parsing it: only quotes, backslashes, brackets and commas count.
#include "base/json_parse.h"
#include "base/simd.h"

enum {
    BLOCK = 64
};

typedef struct skimmer {
    int32_t depth;
    uint32_t comma_count;
    bool in_string, is_escaped;
} skimmer;

// For a character outside strings. True if it ends the container.
SN_ALWAYS_INLINE bool take_mark(skimmer* state, char letter) {
    static const int8_t steps[UINT8_MAX + 1] = {['['] = 1, ['{'] = 1, [']'] = -1, ['}'] = -1};
    state->comma_count += (uint32_t)((letter == ',') & (state->depth == 1));
    state->depth += steps[(uint8_t)letter];
    return state->depth == 0;
}

// These return the closing bracket, or NULL if they did not meet it.
SN_ALWAYS_INLINE const char* skim_letters(skimmer* state, const char* at, const char* end) {
    for (; at < end; at++) {
        if (state->is_escaped) {
            state->is_escaped = false;
        } else if (*at == '"') {
            state->in_string = !state->in_string;
        } else if (state->in_string) {
            state->is_escaped = *at == '\\';
        } else if (take_mark(state, *at)) {
            return at;
        }
    }
    return NULL;
}

#if defined(__SSE2__)
SN_ALWAYS_INLINE __m128i find_letter(__m128i text, char letter) {
    return _mm_cmpeq_epi8(text, _mm_set1_epi8(letter));
}

// Strings are masked out as in Langdale and Lemire, "Parsing Gigabytes of JSON per Second" (2019).
SN_ALWAYS_INLINE const char* skim_block(skimmer* state, const char* at) {
    uint64_t quotes = 0, marks = 0;
    __m128i backslashes = _mm_setzero_si128();
#pragma GCC unroll 4
    for (int i = 0; i < BLOCK; i += 16) {
        __m128i text = _mm_loadu_si128((const void*)(at + i));
        __m128i braced = text | _mm_set1_epi8('{' - '[');
        __m128i found = find_letter(braced, '{') | find_letter(braced, '}') | find_letter(text, ',');
        marks |= (uint64_t)_mm_movemask_epi8(found) << i;
        quotes |= (uint64_t)_mm_movemask_epi8(find_letter(text, '"')) << i;
        backslashes |= find_letter(text, '\\');
    }
    if (state->is_escaped || _mm_movemask_epi8(backslashes)) {
        return skim_letters(state, at, at + BLOCK);
    }
    uint64_t strings = quotes ^ state->in_string;
#pragma GCC unroll 6
    for (int shift = 1; shift < BLOCK; shift *= 2) {
        strings ^= strings << shift;
    }
    state->in_string = strings >> (BLOCK - 1);
    for (marks &= ~strings; marks; marks &= marks - 1) {
        const char* mark = at + __builtin_ctzll(marks);
        if (take_mark(state, *mark)) {
            return mark;
        }
    }
    return NULL;
}
#else
SN_ALWAYS_INLINE const char* skim_block(skimmer* state, const char* at) {
    return skim_letters(state, at, at + BLOCK);
}
#endif

sn_json_span sn_json_skim(const char* at, const char* end) {
    skimmer state = {.depth = 1};
    const char* closing = NULL;
    for (; !closing && end - at >= BLOCK; at += BLOCK) {
        closing = skim_block(&state, at);
    }
    closing = closing ? closing : skim_letters(&state, at, end);
    return (sn_json_span){closing, state.comma_count + 1};
}
