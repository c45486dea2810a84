// Looking things up in a parsed JSON document.
#include "base/json_parse.h"

#include <stdio.h>

uint32_t sn_json_count_children(const sn_json_value* container) {
    uint32_t count = 0;
    SN_JSON_FOR_EACH (child, container) {
        count += child->flags & SN_JSON_REST ? child->extent : 1;
    }
    return count;
}

bool sn_json_get_bool(const sn_json* json, const sn_json_value* value) {
    return json->text.start[value->offset] == 't';
}

sn_text sn_json_get_string(const sn_json* json, const sn_json_value* value) {
    if (value->flags & SN_JSON_STRING_UNESCAPED) {
        const char* start = json->unescaped.items + value->extent;
        uint32_t length;
        memcpy(&length, start - sizeof length, sizeof length);
        return (sn_text){start, length};
    }
    return (sn_text){json->text.start + value->offset + 1, value->extent - 2};
}

// From an opening quote to just after the closing one.
static const char* skip_string(const char* next) {
    for (next++; *next != '"'; next++) {
        next += *next == '\\';
    }
    return next + 1;
}

sn_text sn_json_get_source(const sn_json* json, const sn_json_value* value) {
    const char* start = json->text.start + value->offset;
    if (value->type < SN_JSON_STRING) {
        return (sn_text){start, value->extent};
    }
    const char* end = json->text.start + json->text.length;
    if (value->type == SN_JSON_STRING) {
        return (sn_text){start, (size_t)(skip_string(start) - start)};
    }
    // Only a rest that is not valid can hide the end.
    const char* closing = sn_json_skim(start + 1, end).closing;
    return (sn_text){start, (size_t)((closing ? closing + 1 : end) - start)};
}

static void append_text(char* pointer, size_t capacity, const char* text) {
    size_t length = strlen(pointer);
    snprintf(pointer + length, capacity - length, "%s", text);
}

static void append_key(char* pointer, size_t capacity, sn_text key) {
    append_text(pointer, capacity, "/");
    for (size_t i = 0; i < SN_MIN(key.length, capacity); i++) {
        char letter[] = {key.start[i], '\0'};
        append_text(pointer, capacity, letter[0] == '~' ? "~0" : letter[0] == '/' ? "~1" : letter);
    }
}

// `first_index` is that of the first child of `top`.
static void append_steps(const sn_json* json, const sn_json_value* top, uint32_t first_index,
                         const sn_json_value* value, char* pointer, size_t capacity) {
    for (const sn_json_value* parent = top; parent != value;) {
        const sn_json_value* child = parent + 1;
        uint32_t index = parent == top ? first_index : 0;
        for (; sn_json_skip(child) <= value; child = sn_json_skip(child)) {
            index++;
        }
        if (parent->type == SN_JSON_OBJECT) {
            append_key(pointer, capacity, sn_json_get_key(json, child));
        } else {
            char step[16];
            snprintf(step, sizeof step, "/%u", index);
            append_text(pointer, capacity, step);
        }
        parent = child;
    }
}

// NULL for the document's own values.
static const sn_json_page* find_page(const sn_json* json, const sn_json_value* value) {
    const sn_json_page* page = json->pages;
    while (page && (uintptr_t)value - (uintptr_t)page->values.items >= page->values.count * sizeof *value) {
        page = page->next;
    }
    return page;
}

// Each round goes through one page, from the outermost in.
void sn_json_get_pointer(const sn_json* json, const sn_json_value* value, char* pointer, size_t capacity) {
    pointer[0] = '\0';
    const sn_json_page* page = NULL;
    for (;;) {
        const sn_json_value* goal = value;
        const sn_json_page* inner = NULL;
        for (const sn_json_page* holder; (holder = find_page(json, goal)) != page; goal = holder->array) {
            inner = holder;
        }
        uint32_t first_index = page ? sn_json_count_children(page->array) - page->count_left : 0;
        append_steps(json, page ? page->values.items : json->values.items, first_index, goal, pointer,
                     capacity);
        if (!inner) {
            return;
        }
        page = inner;
    }
}
