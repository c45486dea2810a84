// Owned strings, and suggestions.
#include "world/text.h"

#include "base/memory.h"
#include "base/table.h"
#include "base/utf8.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_GUESS = 63
};

char* sn_text_copy(sn_context* context, const char* text) {
    if (!text || !text[0]) {
        return (char*)"";
    }
    size_t size = strlen(text) + 1;
    char* copy = sn_alloc(context, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void sn_text_free(sn_context* context, const char* text) {
    if (text && text[0]) {
        sn_free(context, (void*)text);
    }
}

bool sn_text_is_utf8(const char* text) {
    size_t length = 1;
    for (uint32_t code; length > 0 && *text; text += length) {
        length = sn_utf8_decode((const uint8_t*)text, &code);
    }
    return length > 0;
}

sn_text_key sn_text_get_key(const char* text, uint64_t seed) {
    size_t length = strlen(text);
    return (sn_text_key){{sn_hash(text, length, seed), sn_hash(text, length, ~seed)}};
}

static bool is_alike(char a, char b) {
    bool is_letter = (a | 0x20) >= 'a' && (a | 0x20) <= 'z';
    return is_letter ? (a | 0x20) == (b | 0x20) : a == b;
}

// The fewest insertions, deletions, changes and swaps of neighbours that turn one into the other.
static uint32_t count_edits(const char* a, size_t a_length, const char* b, size_t b_length) {
    uint8_t edits[LONGEST_GUESS + 1][LONGEST_GUESS + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            int best = (int)(i + j);
            if (i > 0 && j > 0) {
                best = SN_MIN(edits[i - 1][j], edits[i][j - 1]) + 1;
                best = SN_MIN(best, edits[i - 1][j - 1] + !is_alike(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && is_alike(a[i - 1], b[j - 2]) && is_alike(a[i - 2], b[j - 1])) {
                best = SN_MIN(best, edits[i - 2][j - 2] + 1);
            }
            edits[i][j] = (uint8_t)best;
        }
    }
    return edits[a_length][b_length];
}

void sn_guess_offer(sn_guess* guess, const char* name) {
    size_t typed_length = strlen(guess->typed), length = strlen(name);
    if (typed_length > LONGEST_GUESS || length > LONGEST_GUESS) {
        return;
    }
    uint32_t distance = count_edits(guess->typed, typed_length, name, length);
    bool is_part =
        SN_MIN(typed_length, length) >= 3 && (strstr(name, guess->typed) || strstr(guess->typed, name));
    bool is_close = distance <= (SN_MAX(typed_length, length) + 1) / 3 || is_part;
    if (is_close && (!guess->found || distance < guess->distance)) {
        guess->found = true;
        guess->distance = distance;
        snprintf(guess->hint, sizeof guess->hint, "; did you mean \"%s\"?", name);
    }
}
