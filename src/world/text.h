// Strings that a world owns, and names that users may mistype.
#pragma once

#include <sinew/base.h>

// NULL if memory ran out. A NULL or empty `text` gives "", which takes no memory.
char* sn_text_copy(sn_context* context, const char* text);
void sn_text_free(sn_context* context, const char* text);

bool sn_text_is_utf8(const char* text);

// A hash of a text, too wide for two to be alike: a key for an sn_table.
typedef struct sn_text_key {
    uint64_t halves[2];
} sn_text_key;

sn_text_key sn_text_get_key(const char* text, uint64_t seed);

// Finds, among the names that it is offered, the one that was most likely meant. Start from {.typed = text}.
typedef struct sn_guess {
    const char* typed;
    uint32_t distance;
    bool found;
    char hint[96]; // `; did you mean "name"?`, or empty if none is close
} sn_guess;

void sn_guess_offer(sn_guess* guess, const char* name);
