// What the parts of the JSON reader share.
#pragma once

#include "base/json.h"

// Some items of an array, parsed when a loop reached them.
typedef struct sn_json_page {
    sn_json_values values;      // the first stands for the array, and the last is a rest, which may be empty
    const sn_json_value* array; // in the document's values, or in another page
    uint32_t first_rest_offset; // which names the array among the document's `rests`
    uint32_t count_left;        // of the array's items, from this page's first on
    struct sn_json_page* next;
} sn_json_page;

// Fills the page from the start of `rest`.
sn_status sn_json_parse_page(sn_json* json, sn_json_value rest, sn_json_page* page, sn_diagnostic* error);

typedef struct sn_json_span {
    const char* closing; // the bracket; NULL if the text ends first
    uint32_t item_count; // one more than the commas between
} sn_json_span;

// From a place inside a container, and outside its strings and children, to its end. It checks no syntax.
sn_json_span sn_json_skim(const char* at, const char* end);
