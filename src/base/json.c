// Looking things up in a parsed JSON document.
#include "base/json.h"

#include <stdio.h>

void sn_json_free(sn_json* json) {
    sn_free(json->context, json->values.items);
    sn_free(json->context, json->unescaped.items);
    *json = (sn_json){.context = json->context};
}

bool sn_json_empty_members(sn_json* json, const sn_json_value* first, const sn_json_value* second) {
    const sn_json_value* root = json->values.items;
    uint32_t count = root->extent - (first ? first->extent - 1 : 0) - (second ? second->extent - 1 : 0);
    sn_json_value* kept = sn_alloc(json->context, count, sizeof *kept);
    if (!kept) {
        return false;
    }
    sn_json_value* next = kept;
    *next = *root;
    (next++)->extent = count;
    SN_JSON_FOR_EACH (member, root) {
        if (member == first || member == second) {
            *next = *member;
            (next++)->extent = 1;
        } else {
            size_t span = (size_t)(sn_json_skip(member) - member);
            next = (sn_json_value*)memcpy(next, member, span * sizeof *next) + span;
        }
    }
    sn_free(json->context, json->values.items);
    json->values.items = kept;
    json->values.count = json->values.capacity = count;
    return true;
}

uint32_t sn_json_count_children(const sn_json_value* container) {
    uint32_t count = 0;
    SN_JSON_FOR_EACH (child, container) {
        count++;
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
    const char* next = start;
    int depth = 0;
    do {
        depth += (*next == '[' || *next == '{') - (*next == ']' || *next == '}');
        next = *next == '"' ? skip_string(next) : next + 1;
    } while (depth > 0);
    return (sn_text){start, (size_t)(next - start)};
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

void sn_json_get_pointer(const sn_json* json, const sn_json_value* value, char* pointer, size_t capacity) {
    pointer[0] = '\0';
    for (const sn_json_value* parent = json->values.items; parent != value;) {
        const sn_json_value* child = parent + 1;
        uint32_t index = 0;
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
